package delimited

import (
	"context"

	"github.com/segmentio/asm/utf8"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Source is a delimited file.
type Source struct {
	format.Table
	Dialect
	// Skip is the number of lines above the table. Nil leaves it to the file.
	Skip *int
	// RestOfLine gives the last field all that remains of its line.
	RestOfLine bool

	quoting string // the warning that goes with a Quote that a proposal chose
}

// Found is how a file is read, whether the source said so or the file showed it.
type Found struct {
	Dialect
	Header bool
	Skip   int
	Units  bool
	// Footer counts the rows below the table, if Inspect read that far.
	Footer *int
}

// Open settles how the file is spelled, from its first bytes.
func (s Source) Open(ctx context.Context, blockSize int) (format.Reader, error) {
	r, err := s.open(ctx, blockSize)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Inspect tells how the file is read, or why it cannot be. It reads on for the footer
// if that comes within some blocks.
func (s Source) Inspect(ctx context.Context, blocks int) (Found, error) {
	r, err := s.open(ctx, format.BlockSize)
	if err != nil {
		return Found{}, err
	}
	found := Found{Dialect: s.Dialect, Header: r.table.HasHeader, Skip: int(max(r.table.Line-1, 0)), Units: r.table.UnitsLine > 0}
	found.Footer = r.table.FooterWithin(r, blocks)
	found.Delimiter, found.Encoding, found.Quote = string(r.syntax.separator), r.text.Charset.Name, r.quote()
	return found, r.Close()
}

// Propose finds a layout for the file, whatever layout the source has.
func (s Source) Propose(ctx context.Context, extent format.Extent) (format.Proposal, error) {
	s.Layout = nil
	r, err := s.open(ctx, format.BlockSize)
	if err != nil {
		return format.Proposal{}, err
	}
	defer r.Close()
	s.Delimiter, s.Quote, s.quoting = string(r.syntax.separator), r.quote(), r.quoting
	proposal, err := r.table.Propose(ctx, r, extent, s.Delimiter)
	if r.unsplit != "" {
		proposal.Doubts = append(proposal.Doubts, s.Warningf(0, "this is read as one column, though %s", r.unsplit))
	}
	proposal.Source = func(layout column.Layout) format.Source { // so that the names cannot lead to another reading
		pinned := s
		pinned.Layout = layout
		return pinned
	}
	return proposal, err
}

type reader struct {
	source Source
	text   *format.Text
	syntax *syntax
	table  *format.Binding
	widths widths
	// unsplit is for a proposal to say; see reading.unsplit.
	unsplit string
	quoting string

	blockSize int
	rowSize   int    // in the sample
	pending   []byte // read, and not yet in a block
	line      int64  // of the first pending byte
	held      int    // how many bytes have been enough to hold the rows that may be a footer
	started   bool
}

func (s Source) open(ctx context.Context, blockSize int) (*reader, error) {
	if err := s.Check(); err != nil {
		return nil, s.Errorf(0, "%v", err)
	}
	text, err := s.OpenText(s.Encoding, "delimited text")
	if err != nil {
		return nil, err
	}
	r := &reader{source: s, text: text, syntax: s.syntax(), blockSize: max(blockSize, 1), line: 1, held: 1 << 10}
	if err := r.settle(); err != nil {
		text.Close()
		return nil, err
	}
	r.table.Reread(ctx, func(t format.Table) format.Source {
		again := s
		again.Table = t
		return again
	})
	return r, nil
}

// quote is as a Dialect names it.
func (r *reader) quote() string {
	if r.syntax.quote < 0 {
		return NoQuote
	}
	return string(rune(r.syntax.quote))
}

func (r *reader) Close() error { return r.text.Close() }

func (r *reader) Progress() float64 { return r.text.Passed(r.pending) }

// checkText returns the whole records of data that come before any bytes which
// do not fit the encoding, and an error for those.
func (r *reader) checkText(a *column.Arena, data []byte, line int64) ([]byte, error) {
	if utf8.Valid(data) {
		return data, nil
	}
	at := format.FirstInvalid(data)
	end, _ := r.syntax.border(data[:at+1])
	return data[:end], r.text.Invalid(line + int64(countLines(a, data[:at])))
}
