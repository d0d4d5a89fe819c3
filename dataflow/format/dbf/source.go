package dbf

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

const (
	deletedMark = '*'
	endMark     = 0x1A
)

// A Source is a dBase table.
type Source struct {
	format.Table
	// Encoding is found for the file, if it is empty.
	Encoding string
	// DeletedField, if set, keeps the records that are marked as deleted, and names a last column that tells which.
	DeletedField string
}

// Open reads the header.
func (s Source) Open(_ context.Context, blockSize int) (format.Reader, error) {
	r, err := s.open(blockSize)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Inspect returns the name of the table's encoding.
func (s Source) Inspect() (encoding string, err error) {
	r, err := s.open(0)
	if err != nil {
		return "", err
	}
	return r.charset.Name, r.Close()
}

// Propose gives the fields the types that they declare. Many programs write
// numbers with more places or digits than that, so those go by their values.
func (s Source) Propose(ctx context.Context, extent format.Extent) (format.Proposal, error) {
	s.Layout = nil
	r, err := s.open(format.BlockSize)
	if err != nil {
		return format.Proposal{}, err
	}
	defer r.Close()
	isNumber := func(c int) bool { return c < len(r.fields) && (r.fields[c].kind == 'N' || r.fields[c].kind == 'F') }
	for c := range r.spellers {
		if !isNumber(c) {
			r.spellers[c] = nil
		}
	}
	seen, err := r.table.Propose(ctx, r, extent, "")
	proposal := format.Proposal{Sampled: seen.Sampled}
	for c, name := range r.table.Names {
		own := column.Field{Name: name, Type: r.types[c]}
		if at := seen.Layout.Index(name); at >= 0 && isNumber(c) && seen.Layout[at].Type.Kind.IsNumber() {
			own.Type = wider(own.Type, seen.Layout[at].Type)
		}
		proposal.Layout = append(proposal.Layout, own)
	}
	return proposal, err
}

func wider(declared, seen column.Type) column.Type {
	if seen.Kind == column.Integer || seen.Kind == declared.Kind && seen.Scale <= declared.Scale && seen.Scale != column.AnyScale {
		return declared
	}
	return seen
}

type reader struct {
	source Source
	*header
	content  *format.Content
	memos    *memoFile
	charset  format.Charset
	table    *format.Binding
	types    []column.Type
	spellers []speller // nil for a column that is not read

	perBlock      int64
	done, deleted int64
	ended         bool
}

func (s Source) open(blockSize int) (*reader, error) {
	content, err := s.File.Open()
	if err != nil {
		return nil, err
	}
	r := &reader{source: s, content: content}
	if err := r.bind(); err != nil {
		r.Close()
		if _, worded := err.(column.Message); !worded { //nolint:errorlint // none is wrapped
			err = s.Errorf(0, "%v", err)
		}
		return nil, err
	}
	if r.perBlock = int64(max(blockSize/r.size, 1)); r.memos != nil {
		r.perBlock = min(r.perBlock, 256) // whose values may be long
	}
	return r, nil
}

func (r *reader) bind() (err error) {
	s := r.source
	if r.header, err = readHeader(r.content); err != nil {
		return err
	}
	if slices.ContainsFunc(r.fields, r.isMemo) {
		if r.memos, err = openMemos(s.File, r.header); err != nil {
			return err
		}
	}
	head := format.Head{HasHeader: true}
	if head.Warnings, err = r.settleCharset(); err != nil {
		return err
	}
	d := r.decoder()
	for _, f := range r.fields {
		name, err := d.appendText(nil, f.name)
		if err != nil {
			return fmt.Errorf("in the name of field %d, %w", len(head.Names)+1, err)
		}
		t, spell := r.reading(f)
		head.Names, r.types, r.spellers = append(head.Names, string(name)), append(r.types, t), append(r.spellers, spell)
	}
	if s.DeletedField != "" {
		if slices.ContainsFunc(head.Names, func(name string) bool { return strings.EqualFold(name, s.DeletedField) }) {
			return fmt.Errorf("the table has a field %q of its own; give deleted_field another name", s.DeletedField)
		}
		head.Names, r.types = append(head.Names, s.DeletedField), append(r.types, column.Boolean.Type())
	}
	head.Widen(0) // which numbers repeated names
	s.Units, s.FooterRows = new(false), new(0)
	if r.table, err = s.Bind(head); err != nil {
		return err
	}
	for c := range r.spellers {
		if _, read := r.table.FieldOf(c); !read {
			r.spellers[c] = nil
		}
	}
	return nil
}

func (r *reader) settleCharset() (warnings []column.Message, err error) {
	var named bool
	if r.charset, named, err = r.source.namedCharset(r.header); named {
		return nil, err
	}
	sample, err := r.sampleText()
	if err != nil {
		return nil, err
	}
	var guessed bool
	if r.charset, guessed, err = proposeCharset(sample); guessed {
		warnings = append(warnings, r.source.Warningf(0, "the table names no known code page, and is read as %s; if letters look wrong, set encoding", r.charset.Name))
	}
	return warnings, err
}

func (r *reader) Close() error {
	if r.memos != nil && r.memos.missing == nil {
		r.memos.Close()
	}
	return r.content.Close()
}

func (r *reader) Progress() float64 {
	if r.ended {
		return 1
	}
	return float64(r.done) / float64(r.count+1)
}

func (r *reader) Next(a *column.Arena) (format.Block, error) {
	if r.ended {
		return nil, io.EOF
	}
	buffer, size := a.Buffer(), int(min(r.perBlock, r.count-r.done))*r.size
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	n, err := io.ReadFull(r.content, *buffer)
	data, before := (*buffer)[:n-n%r.size], r.done
	for at := 0; at < len(data); at += r.size {
		r.done, r.deleted = r.done+1, r.deleted+column.Bool(data[at] == deletedMark)
	}
	if err == io.EOF || err == io.ErrUnexpectedEOF { //nolint:errorlint // a wrapped EOF is a damaged file
		err = r.source.Errorf(r.done+1, "the file is cut off after %d of its %d records; copy it again", r.done, r.count)
	}
	var warnings []column.Message
	if r.ended = err != nil || r.done == r.count; r.ended && err == nil {
		warnings, err = r.finish()
	}
	return func() (format.Records, error) {
		records := r.table.Records(a, r.decoder().cells(a, data, before))
		records.Warnings = append(records.Warnings, warnings...)
		return records, err
	}, nil
}

// finish tells of the records that were left out.
func (r *reader) finish() (warnings []column.Message, err error) {
	if r.deleted > 0 && r.source.DeletedField == "" {
		warnings = append(warnings, r.source.Warningf(0, "records marked as deleted are left out: %d of %d; to keep them, set deleted_field", r.deleted, r.count))
	}
	next, _ := r.content.Peek(1)
	isRecord := len(next) > 0 && (next[0] == ' ' || next[0] == deletedMark)
	rest, err := io.Copy(io.Discard, r.content.Reader) // an archive's checksum comes last
	if more := rest / int64(r.size); isRecord && more > 0 {
		warnings = append(warnings, r.source.Warningf(0, "the header counts %d records, and %d more that follow them are left out; repair the table in the program that wrote it", r.count, more))
	}
	return warnings, err
}

// A decoder spells the values of one block.
type decoder struct {
	*reader
	text      *encoding.Decoder // nil for UTF-8
	memo      []byte
	memoBytes int // so far
	date      [10]byte
	one       column.Vector
}

func (r *reader) decoder() *decoder {
	d := &decoder{reader: r}
	if r.charset.Encoding != nil {
		d.text = r.charset.Encoding.NewDecoder()
	}
	return d
}

// cells spells the records that follow that many others. A record's line is its number.
func (d *decoder) cells(a *column.Arena, data []byte, before int64) format.Cells {
	cells := format.Cells{First: before == 0, Lines: a.Vector(column.Integer.Type(), 0)}
	for i := range len(data) / d.size {
		if data[i*d.size] != deletedMark || d.source.DeletedField != "" {
			cells.Lines.Values = append(cells.Lines.Values, before+int64(i)+1)
		}
	}
	for c := range d.table.Names {
		text := a.Vector(column.Text.Type(), cells.Lines.Len())
		for i, line := range cells.Lines.Values {
			record := data[int(line-before-1)*d.size:][:d.size]
			grown, err := d.appendCell(text.Bytes, record, c)
			if err == nil && len(grown) > len(text.Bytes) {
				text.SetAppended(i, grown)
				continue
			}
			if text.SetNull(i); err != nil {
				name, _ := d.table.FieldOf(c)
				cells.Faults = append(cells.Faults, format.Fault{Row: i, Field: name, Text: strings.ToValidUTF8(string(written(d.fields[c].of(record))), "\uFFFD"), Cause: err.Error()})
			}
		}
		if cells.Columns = append(cells.Columns, text); d.table.NeedsTyped() {
			typed := a.Vector(column.Boolean.Type(), text.Len())
			for i := range typed.Values {
				typed.Values[i] = column.Bool(d.types[c].Kind != column.Text)
			}
			cells.Typed = append(cells.Typed, typed)
		}
	}
	return cells
}

func (d *decoder) appendCell(dst, record []byte, c int) ([]byte, error) {
	if c == len(d.fields) {
		return fmt.Append(dst, record[0] == deletedMark), nil
	}
	f := &d.fields[c]
	if d.spellers[c] == nil || d.hasFlag(record, f.nullBit) {
		return dst, nil
	}
	raw := f.of(record)
	if d.hasFlag(record, f.shortBit) && len(raw) > 0 {
		raw = raw[:min(int(raw[len(raw)-1]), len(raw)-1)]
	}
	return d.spellers[c](d, dst, raw)
}
