package delimited

import (
	"bytes"
	"context"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// Shared is a file whose everyday lines another engine reads. It hands the others to Decode.
type Shared struct {
	format.Table
	format.Wiring
	// Separator is one character, and Quote one or none.
	Separator, Quote string
	// Body is the line of the first row after the header.
	Body int64

	reader *reader
}

// Share settles how the file is read. It returns nil unless that is UTF-8 on this machine's disk, and simply spelled.
func (s Source) Share(ctx context.Context) (*Shared, error) {
	r, err := s.open(ctx, format.BlockSize)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	x := r.syntax
	if len(x.separator) > 1 || x.separator[0] == ' ' || x.spaced || !x.loneLF || !x.loneCR || s.RestOfLine || r.text.Charset.Encoding != nil || len(r.text.Warnings) > 0 || !s.IsPlain() {
		return nil, nil
	}
	shared := &Shared{Table: r.table.Table, Wiring: r.table.Wiring(), Separator: string(x.separator), Body: r.line, reader: r}
	if x.quote >= 0 {
		shared.Quote = string(rune(x.quote))
	}
	return shared, nil
}

// IsAlike reports whether two files' lines become records in the same way.
func (s *Shared) IsAlike(other *Shared) bool {
	return s.Separator == other.Separator && s.Quote == other.Quote && slices.Equal(s.Layout, other.Layout) && s.Width == other.Width &&
		slices.Equal(s.Columns, other.Columns) && s.Heading == other.Heading && slices.Equal(s.Unnamed, other.Unnamed)
}

// IsRecord reports whether a line, without its end, is valid text and a whole record. If one is not, the file cannot be shared after all.
func (s *Shared) IsRecord(line []byte) bool {
	end, _ := s.reader.syntax.border(append(slices.Clip(line), '\n'))
	return end == len(line)+1 && format.FirstInvalid(line) >= len(line) && !bytes.Contains(line, []byte{0x1A})
}

// IsTail reports whether the file's last lines hold all the rows that may be a footer.
func (s *Shared) IsTail(data []byte) bool { return s.reader.syntax.hasRows(data, s.TailRows()) }

// Decode reads lines that follow one another, each with its end. It is told whether they start or end the table.
func (s *Shared) Decode(a *column.Arena, data []byte, line int64, first, last bool) (format.Records, error) {
	b := &block{reader: s.reader, arena: a, data: slices.Grow(data, format.Slack), lines: countLines(a, data), line: line, first: first, last: last}
	return b.decode()
}
