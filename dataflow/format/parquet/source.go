package parquet

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	schemas "github.com/parquet-go/parquet-go/format"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Source is a Parquet file. Fields find their columns by name, as under a header.
type Source struct {
	format.File
	Layout column.Layout
	Options
}

// Options say what becomes of values that Sluice's types have no room for. Left alone, each is a record error.
type Options struct {
	NaNAsNull, DropNanoseconds bool
	// BinaryAsText reads the binary columns as UTF-8, as older writers meant them.
	BinaryAsText bool
}

type reader struct {
	Source
	section format.Section
	file    *parquet.File
	nodes   []*node // those of the file, and once bound those of the layout's fields

	conversions []column.Conversion
	warnings    []column.Message
	cutters     []*cutter
	stop        context.CancelFunc
	working     sync.WaitGroup

	groups               []parquet.RowGroup
	rows, left, position int64 // of a block, of the row group, and in the file
	started              bool
}

func (s Source) open() (r *reader, err error) {
	r = &reader{Source: s, stop: func() {}}
	if r.section, err = s.OpenSection(); err != nil {
		return nil, err
	}
	defer func() {
		if cause := recover(); cause != nil { // the library trusts some of a damaged file
			err = s.Errorf(0, "the file is damaged: %v", cause)
		}
		if err != nil {
			r.Close()
		}
	}()
	if err := r.checkEnds(); err != nil {
		return r, err
	}
	if r.file, err = parquet.OpenFile(r.section, r.section.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(64<<10)); err != nil && strings.Contains(err.Error(), "Decryption") {
		return r, s.Errorf(0, encrypted)
	} else if err != nil {
		return r, s.Errorf(0, "the file is damaged: %v", err)
	}
	if r.nodes, err = s.nodesOf(r.file); err != nil {
		return r, s.Errorf(0, "%v", err)
	}
	return r, nil
}

const encrypted = "the file is encrypted; save it without encryption"

func (r *reader) checkEnds() error {
	start, end := make([]byte, 16), make([]byte, 4)
	_, atStart := r.section.ReadAt(start, 0)
	_, atEnd := r.section.ReadAt(end, r.section.Size()-int64(len(end)))
	switch what := format.Recognize(start); {
	case format.Failed(atStart, atEnd) != nil: // too short a file only has neither
		return r.ReadError(format.Failed(atStart, atEnd))
	case string(end) == "PARE":
		return r.Errorf(0, encrypted)
	case !bytes.HasPrefix(start, []byte(magic)) && what != "":
		return r.Errorf(0, "this is %s, and not a Parquet file", what)
	case !bytes.HasPrefix(start, []byte(magic)):
		return r.Errorf(0, "this is no Parquet file, as it does not start with PAR1")
	case string(end) != magic:
		return r.Errorf(0, "the file is cut off, and lacks the footer that describes it; copy it again")
	}
	return nil
}

func (r *reader) fileLayout() column.Layout {
	layout := make(column.Layout, len(r.nodes))
	for i, n := range r.nodes {
		layout[i] = n.Field
	}
	return layout
}

// Propose returns the layout that the file describes.
func (s Source) Propose() (format.Proposal, error) {
	r, err := s.open()
	if err != nil {
		return format.Proposal{}, err
	}
	s.Layout = r.fileLayout()
	return format.Proposal{Layout: s.Layout, Source: func(adopted column.Layout) format.Source {
		if slices.Equal(adopted, s.Layout) {
			return s
		}
		return format.Fitted(s, adopted)
	}}, r.Close()
}

// Inspect says why the file cannot be read with the layout, if there is one.
func (s Source) Inspect() error {
	r, err := s.open()
	if err != nil {
		return err
	}
	defer r.Close()
	return r.bind()
}

func (r *reader) bind() error {
	columns, err := r.match("", r.Layout, r.fileLayout())
	if err != nil {
		return err
	}
	nodes := make([]*node, len(columns))
	for i, c := range columns {
		conversion, err := column.FieldConversion(r.nodes[c].Type, r.Layout[i])
		if err != nil {
			return column.Message{File: r.Label(), Field: r.Layout[i].Name, Cause: err.Error()}
		}
		nodes[i], r.conversions = r.nodes[c], append(r.conversions, conversion)
	}
	r.nodes = nodes
	return nil
}

// match finds each field's column, at any depth. Within a member or a collection the names must be exact.
func (r *reader) match(within string, layout, has column.Layout) ([]int, error) {
	columns, used := format.MatchNames(layout, has.Names()), make([]bool, len(has))
	for i, c := range columns {
		field := layout[i]
		if c < 0 || within != "" && has[c].Name != field.Name {
			return nil, r.Errorf(0, "there is no column %s; the file has %s", column.Quote(within+field.Name), format.List(has.Names()))
		} else if used[c] = true; !column.CanConvert(has[c].Type.Kind, field.Type.Kind) {
			return nil, r.Errorf(0, "the column %s is %s, which cannot become %s", column.Quote(within+field.Name), has[c].Type.Kind.Phrase(), field.Type.Kind.Phrase())
		}
		if field.Type.Kind.IsNested() && has[c].Type.Kind.IsNested() {
			if _, err := r.match(within+field.Name+".", field.Type.Fields(), has[c].Type.Fields()); err != nil {
				return nil, err
			}
		}
	}
	for c, field := range has {
		if !used[c] {
			r.warnings = append(r.warnings, r.Warningf(0, "the column %s is not in the layout, and is left out", column.Quote(within+field.Name)))
		}
	}
	return columns, nil
}

// Open starts reading ahead. A record's line is its number.
func (s Source) Open(ctx context.Context, blockSize int) (format.Reader, error) {
	r, err := s.open()
	if err != nil {
		return nil, err
	}
	if err = r.bind(); err == nil {
		err = r.start(ctx, blockSize)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *reader) start(ctx context.Context, blockSize int) error {
	var unpacked, values, repeated int64
	for _, group := range r.file.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			unpacked, values = unpacked+chunk.MetaData.TotalUncompressedSize, values+chunk.MetaData.NumValues
			repeated += r.entrySize(&chunk.MetaData) * chunk.MetaData.NumValues
		}
	}
	if err := format.CheckRatio(r.section.Size(), unpacked); err != nil {
		return r.Errorf(0, "%v", err)
	}
	r.groups, r.rows = r.file.RowGroups(), max(int64(2*blockSize)/max((unpacked+8*values+repeated)/max(r.file.NumRows(), 1), 1), 1)
	ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	for _, n := range r.nodes {
		for _, l := range n.leaves() {
			c, groups := newCutter(l, r.Options), r.groups
			r.cutters = append(r.cutters, c)
			r.working.Go(func() { c.run(ctx, groups, r.rows) })
		}
	}
	return nil
}

// entrySize is how long the texts in a chunk's dictionary are on average. Its
// stored size counts each only once, however many rows have it.
func (r *reader) entrySize(chunk *schemas.ColumnMetaData) int64 {
	const longestHeader = 64
	if chunk.Type != schemas.ByteArray && chunk.Type != schemas.FixedLenByteArray {
		return 0
	}
	var header schemas.PageHeader
	first := bufio.NewReaderSize(io.NewSectionReader(r.section, cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset), longestHeader), longestHeader)
	if thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(first)).Decode(&header) != nil || header.Type != schemas.DictionaryPage {
		return 0 // reading the pages tells of any damage
	}
	return int64(max(header.UncompressedPageSize, 0) / max(header.DictionaryPageHeader.V.NumValues, 1))
}

func (r *reader) Next(a *column.Arena) (format.Block, error) {
	for r.left <= 0 && len(r.groups) > 0 {
		r.left, r.groups = r.groups[0].NumRows(), r.groups[1:]
	}
	records := format.Records{File: r.Label()}
	if !r.started {
		records.Warnings, r.started = r.warnings, true
	} else if r.left <= 0 {
		return nil, io.EOF
	}
	if r.left <= 0 {
		return func() (format.Records, error) { return records, nil }, nil
	}
	first, pieces := r.position+1, make([]*piece, len(r.cutters))
	records.Batch.Len = int(min(r.left, r.rows))
	r.left, r.position = r.left-r.rows, r.position+int64(records.Batch.Len)
	for i, c := range r.cutters {
		if pieces[i] = <-c.pieces; pieces[i].err != nil {
			return nil, r.Errorf(first, "the column %s cannot be read: %v", column.Quote(strings.Join(c.source.Path(), ".")), pieces[i].err)
		}
	}
	return func() (format.Records, error) { return r.decode(a, records, first, pieces) }, nil
}

func (r *reader) decode(a *column.Arena, records format.Records, first int64, pieces []*piece) (_ format.Records, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the columns of a damaged file may disagree
			err = r.Errorf(first, "the file is damaged: %v", cause)
		}
	}()
	b, rest := &records.Batch, pieces
	b.Origins = a.Vector(column.Integer.Type(), b.Len)
	for i := range b.Origins.Values {
		b.Origins.Values[i] = first + int64(i)
	}
	for i, n := range r.nodes {
		fail := func(row int, text, cause string) {
			records.Faults = append(records.Faults, format.Fault{Row: row, Field: r.Layout[i].Name, Text: text, Cause: cause})
		}
		v, after := n.assemble(a, rest)
		if v.Len() != b.Len {
			panic(fmt.Sprintf("the column %s has %d rows in place of %d", n.Name, v.Len(), b.Len))
		}
		for _, p := range rest[:len(rest)-len(after)] {
			for _, fault := range p.faults {
				fail(fault.Row, fault.Text, fault.Cause)
			}
		}
		b.Columns, rest = append(b.Columns, r.conversions[i].Apply(a, v, fail)), after
	}
	for _, p := range pieces {
		select {
		case p.spare <- p:
		default:
		}
	}
	return records, nil
}

func (r *reader) Progress() float64 {
	return min(float64(r.position)/float64(max(r.file.NumRows(), 1)), 1)
}

func (r *reader) Close() error {
	r.stop()
	r.working.Wait()
	return r.section.Close()
}
