package delimited

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Target is a delimited file to write.
type Target struct {
	// Layout gives the names and types, and the formats to write values in.
	Layout column.Layout
	Dialect
	NoHeader bool
	// NullWord is written for a null.
	NullWord string
	// Append keeps the records that the file has.
	Append bool
}

type writer struct {
	Target
	out       io.Writer
	syntax    *syntax
	charset   format.Charset
	spellings []column.Spelling
}

// KeepsOld reports whether the target appends.
func (t Target) KeepsOld() bool { return t.Append }

// Create writes the header, or with Append the old file.
func (t Target) Create(out io.Writer, old *io.SectionReader) (format.Writer, error) {
	w, err := t.writer()
	if err != nil {
		return nil, err
	}
	w.out = out
	if t.Append && old != nil && old.Size() > 0 {
		if continued, err := w.continueFrom(old); continued || err != nil {
			return w, err
		}
	}
	if _, err := io.WriteString(out, w.charset.Mark); err != nil || t.NoHeader {
		return w, err
	}
	var a column.Arena
	names := make([]*column.Vector, len(t.Layout))
	for c, field := range t.Layout {
		names[c] = a.Vector(column.Text.Type(), 1)
		names[c].SetText(0, []byte(field.Name))
	}
	return w, w.encode(&a, &column.Batch{Len: 1, Columns: names}, true)()
}

func (t Target) writer() (*writer, error) {
	if err := t.Check(); err != nil {
		return nil, err
	}
	w := &writer{Target: t, syntax: t.syntax()}
	w.charset, _ = format.CharsetNamed(t.Encoding)
	if w.needsQuotes([]byte(t.NullWord)) {
		return nil, errors.New("the null word cannot hold the delimiter, a quote or a line end")
	}
	for _, field := range t.Layout {
		spelling, err := column.NewSpelling(field.Type.Kind, field.Format)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Name, err)
		}
		w.spellings = append(w.spellings, spelling)
	}
	return w, nil
}

// CheckOf returns the check for a field's values, or nil if all can be written.
func (t Target) CheckOf(field int) format.Check {
	t.Layout = t.Layout[field : field+1]
	w, err := t.writer()
	isPlain := t.Layout[0].Format == "" && !t.Layout[0].Type.Kind.HasBytes() // which every encoding can spell
	if err != nil || w.syntax.quote >= 0 && (w.charset.Encoding == nil || w.charset.Mark != "" || isPlain) {
		return nil
	}
	return func(v *column.Vector, i int) string {
		text := w.spellings[0].Text(v, i)
		if w.syntax.quote < 0 && w.needsQuotes(text) {
			return unquotable(text).Error()
		}
		if err := w.charset.Check(text); err != nil {
			return err.Error()
		}
		return ""
	}
}

func unquotable(text []byte) error {
	return fmt.Errorf("%s holds the delimiter or a line end, which cannot be written with quote: none", column.Quote(string(text)))
}

// continueFrom copies the old file, if it has any text, and takes on its
// encoding and line end where the target names none.
func (w *writer) continueFrom(old *io.SectionReader) (continued bool, err error) {
	start := make([]byte, min(sampleSize, old.Size()))
	if _, err := old.ReadAt(start, 0); err != nil {
		return false, err
	}
	had, guessed, err := format.SettleCharset(w.Encoding, start)
	eitherOrder := strings.EqualFold(w.Encoding, "utf-16") && had.Mark != "" && had.Encoding != nil
	switch {
	case err != nil || guessed:
		return false, errors.New("the file to append to is not UTF-8; set encoding to the one that it was saved in")
	case w.Encoding != "" && had.Encoding != w.charset.Encoding && !eitherOrder:
		return false, fmt.Errorf("the file to append to is %s, and not %s", had.Name, w.Encoding)
	}
	const longestHeader = 4 << 20
	text, err := io.ReadAll(had.Decode(io.NewSectionReader(old, int64(len(had.Mark)), longestHeader)))
	if err != nil || len(bytes.TrimSpace(text)) == 0 && !w.NoHeader || len(text) == 0 {
		return false, err
	}
	anyEnd := *w.syntax
	anyEnd.loneLF, anyEnd.loneCR = true, true
	var first record
	anyEnd.split(text, 0, &first)
	w.charset, w.LineEnd = had, cmp.Or(w.LineEnd, string(text[first.end:first.next]))
	if err := w.checkOld(text, first.fields); err != nil {
		return false, err
	}
	if _, err := io.Copy(w.out, io.NewSectionReader(old, 0, old.Size())); err != nil {
		return false, err
	}
	return true, w.mendLastLine(old)
}

// checkOld compares the old file's first row with the layout.
func (w *writer) checkOld(text []byte, fields []field) error {
	var names []string
	for _, f := range fields {
		if f.doubled {
			f.end = f.start + w.syntax.undouble(text[f.start:f.end])
		}
		names = append(names, string(text[f.start:f.end]))
	}
	same := func(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }
	switch {
	case w.NoHeader && len(names) != len(w.Layout):
		return fmt.Errorf("cannot append records of %d fields to a file whose rows have %d", len(w.Layout), len(names))
	case !w.NoHeader && !slices.EqualFunc(names, w.Layout.Names(), same):
		return fmt.Errorf("cannot append: the file's header has %s, and the records have %s", format.List(names), format.List(w.Layout.Names()))
	}
	return nil
}

func (w *writer) mendLastLine(old *io.SectionReader) error {
	for _, end := range []string{"\n", "\r"} {
		want, _ := w.charset.Encode([]byte(end))
		last := make([]byte, len(want))
		if _, err := old.ReadAt(last, old.Size()-int64(len(last))); format.Failed(err) != nil || bytes.Equal(last, want) {
			return format.Failed(err)
		}
	}
	end, _ := w.charset.Encode([]byte(cmp.Or(w.LineEnd, "\n")))
	_, err := w.out.Write(end)
	return err
}

func (w *writer) Finish() error { return nil }
func (w *writer) Close() error  { return nil }
