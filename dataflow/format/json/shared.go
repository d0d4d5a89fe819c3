package json

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/nest"
)

// Shared is a file of JSON Lines whose everyday lines another engine reads. It hands the others to Decode.
type Shared struct{ reader *reader }

// Share returns nil unless the file is JSON Lines in UTF-8 on this machine's disk, and each field is a key of its name.
func (s Source) Share() *Shared {
	r, err := s.open(format.BlockSize)
	if err != nil {
		return nil
	}
	defer r.Close()
	if !r.lines || r.path != nil || r.Text.Charset.Encoding != nil || len(r.Text.Warnings) > 0 || len(s.NullWords) > 0 || !s.IsPlain() ||
		slices.ContainsFunc(s.Layout, func(f column.Field) bool { return f.Path != "" }) {
		return nil
	}
	return &Shared{r}
}

// IsRecord reports whether a line, without its end, is blank or one value. If one is not, the file cannot be
// shared after all, as the other engine may have ended the line at a lone CR.
func (*Shared) IsRecord(line []byte) bool {
	s := scanner{data: line}
	return utf8.Valid(line) && (len(bytes.TrimSpace(line)) == 0 || s.space(s.skip(s.space(0))) == len(line))
}

// IsTail is true, as JSON has no footer.
func (*Shared) IsTail([]byte) bool { return true }

// Decode reads lines that follow one another, each with its end.
func (s *Shared) Decode(a *column.Arena, data []byte, line int64, _, _ bool) (format.Records, error) {
	b := &block{reader: s.reader, text: &data, pieces: []piece{{Place: nest.Place{Line: line, Column: 1}, end: len(data)}}}
	return b.Decode(a)
}
