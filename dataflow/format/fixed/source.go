package fixed

import (
	"context"
	"fmt"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/lines"
)

// A Source is a file of fixed-length records.
type Source struct {
	format.Table
	// Columns have been placed. Without any, they are found from the blank gutters of the first lines.
	Columns  []Column
	Bytes    bool
	Encoding string
	// Skip is the number of lines above the table. Nil leaves it to the file.
	Skip *int
	// Length is that of a record. Zero is up to the end of the last column.
	Length int
	// LineEnds says whether they stand between records. Nil leaves it to the file.
	LineEnds *bool
	// ShortLines says whether a line may end early. Nil leaves it to the file.
	ShortLines *bool
}

// Found is how a file is read, whether the source said so or the file showed it.
type Found struct {
	// Lines are the first of the file, titles too. They are there even with an error.
	Lines            []string
	Columns          []Column
	Encoding         string
	Header, LineEnds bool
	Skip             int
	Units            bool
	Footer           *int
}

type reader struct {
	*lines.Reader
	source    Source // with its columns and length settled
	found     Found
	proposed  bool // the columns were
	endings   endings
	table     *format.Binding
	blockSize int
}

// Open settles how the file is laid out, from its first lines.
func (s Source) Open(ctx context.Context, blockSize int) (format.Reader, error) {
	r, err := s.open(ctx, blockSize)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (s Source) open(ctx context.Context, blockSize int) (r *reader, err error) {
	r = &reader{source: s, blockSize: blockSize, proposed: s.Columns == nil}
	if r.Reader, err = lines.Open(s.File, s.Encoding, "fixed-length text"); err != nil {
		return r, err
	}
	if err = r.settle(); err != nil {
		r.Close()
		return r, err
	}
	r.Hold = r.table.TailRows()
	r.table.Reread(ctx, func(t format.Table) format.Source {
		s.Table = t
		return s
	})
	return r, nil
}

// Inspect tells how the file is read, or why it cannot be. It reads on for the footer if that comes within some blocks.
func (s Source) Inspect(ctx context.Context, blocks int) (Found, error) {
	r, err := s.open(ctx, format.BlockSize)
	if err != nil {
		return Found{Lines: r.found.Lines}, err
	}
	r.found.Units, r.found.Footer, r.found.Encoding = r.table.UnitsLine > 0, r.table.FooterWithin(r, blocks), r.Charset().Name
	return r.found, r.Close()
}

// Propose finds a layout for the file, whatever layout the source has.
func (s Source) Propose(ctx context.Context, extent format.Extent) (format.Proposal, error) {
	s.Layout = nil
	r, err := s.open(ctx, format.BlockSize)
	if err != nil {
		return format.Proposal{}, err
	}
	defer r.Close()
	return r.table.Propose(ctx, r, extent, " ")
}

func (r *reader) Next(a *column.Arena) (format.Block, error) {
	b, err := r.Reader.Next(a, r.blockSize, len(r.source.Columns))
	if err != nil {
		return nil, err
	}
	return func() (format.Records, error) { return r.decode(a, &b) }, nil
}

func (r *reader) decode(a *column.Arena, b *lines.Block) (format.Records, error) {
	err := b.Check()
	columns := r.source.Columns
	cutter, spans := NewCutter(columns, NewRuler(r.source.Bytes, b.Charset)), make([]int64, len(columns))
	if r.proposed {
		cutter.Torn = func(before, after byte) bool { return before != ' ' && after != ' ' }
	}
	rows := lines.NewRows(a, b, b.Data, len(columns), len(b.Spans))
	rows.Split = looseCells
	for i, span := range b.Spans {
		start, length := column.Unspan(span)
		text, cause := b.Text(i), ""
		switch blank := lines.IsBlank(text); {
		case blank && (r.table.SkipsBlankRows() || !r.found.LineEnds && length < r.source.Length):
			rows.Blank++
			continue
		case blank:
			clear(spans)
		default:
			if cause = r.checkLength(cutter.Ruler, text); cause == "" {
				_, cause = cutter.Cut(b.Data, start, start+length, spans)
			}
		}
		rows.Add(b.Line+int64(i), spans, text, cause)
	}
	return rows.Records(a, r.table, b.Warnings), err
}

func (r *reader) checkLength(ruler *Ruler, line []byte) (cause string) {
	want := r.source.Length
	size, have := ruler.Advance(line, want)
	switch {
	case !lines.IsBlank(line[size:]):
		return fmt.Sprintf("the line is too long, %d %s in place of %d; if the rest is not wanted, set record_length", ruler.Measure(line), ruler.unit(), want)
	case have >= want:
	case !r.found.LineEnds:
		return fmt.Sprintf("the last record is too short, %d %s in place of %d; check the widths, and that the file is whole", have, ruler.unit(), want)
	case !r.endings.allow(have):
		return fmt.Sprintf("the line is too short, %d %s in place of %d; if only its padding is missing, set short_lines: true", have, ruler.unit(), want)
	}
	return ""
}
