// Package formattest drives sources and targets in tests, as the engine would.
package formattest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// Null stands for a null among texts.
const Null = "∅"

// A Result is all that a source gave.
type Result struct {
	Rows     [][]string
	Lines    []int64
	Faults   []string // line, field, text and cause, between bars
	Warnings []string
	Blank    int
	Err      error
}

// String has the rows with a bar between values, and a slash between rows.
func (r Result) String() string {
	rows := make([]string, len(r.Rows))
	for i, row := range r.Rows {
		rows[i] = strings.Join(row, "|")
	}
	return strings.Join(rows, " / ")
}

// Each hands over the records of each block, up to the first error.
func Each(t testing.TB, source format.Source, blockSize int, use func(*column.Arena, format.Records)) error {
	r, err := source.Open(t.Context(), blockSize)
	if err != nil {
		return err
	}
	defer r.Close()
	for a := new(column.Arena); ; a.Release(column.Level{}) {
		block, err := r.Next(a)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		records, err := block()
		if use(a, records); err != nil {
			return err
		}
	}
}

// Read reads a whole source.
func Read(t testing.TB, source format.Source, blockSize int) (r Result) {
	r.Err = Each(t, source, blockSize, func(_ *column.Arena, records format.Records) {
		b := records.Batch
		for i := range b.Len {
			row := slices.Repeat([]string{Null}, len(b.Columns))
			for c, v := range b.Columns {
				if !v.IsNull(i) {
					row[c] = v.String(i)
				}
			}
			r.Rows, r.Lines = append(r.Rows, row), append(r.Lines, b.Origin(i).Line())
		}
		slices.SortStableFunc(records.Faults, func(f, g format.Fault) int { return f.Row - g.Row })
		for _, f := range records.Faults {
			r.Faults = append(r.Faults, fmt.Sprintf("%d|%s|%s|%s", b.Origin(f.Row).Line(), f.Field, f.Text, f.Cause))
		}
		for _, w := range records.Warnings {
			r.Warnings = append(r.Warnings, w.Detail())
		}
		for _, w := range records.Omissions {
			if !slices.ContainsFunc(r.Warnings, func(told string) bool { return strings.HasSuffix(told, w.Cause) }) {
				r.Warnings = append(r.Warnings, w.Detail())
			}
		}
		r.Blank += records.Blank
	})
	return r
}

// Write returns the file that a target makes of plainly spelled rows, in place of old.
func Write(target format.Target, layout column.Layout, rows [][]string, old []byte) ([]byte, error) {
	var out bytes.Buffer
	w, err := target.Create(&out, io.NewSectionReader(bytes.NewReader(old), 0, int64(len(old))))
	if err != nil {
		return nil, err
	}
	defer w.Close()
	for some := range slices.Chunk(rows, 7) {
		var a column.Arena
		b := column.Batch{Len: len(some)}
		for c, field := range layout {
			text := a.Vector(column.Text.Type(), len(some))
			for i, row := range some {
				if text.SetText(i, []byte(row[c])); row[c] == Null {
					text.SetNull(i)
				}
			}
			b.Columns = append(b.Columns, column.Conversion{To: field.Type}.Apply(&a, text, func(_ int, _, cause string) { panic(cause) }))
		}
		if err := w.Encode(&a, &b)(); err != nil {
			return nil, err
		}
	}
	err = w.Finish()
	return out.Bytes(), err
}

// Layout reads fields such as "name, price:decimal(2), day:date:dd/MM/yyyy". It is nil for "".
func Layout(fields string) (layout column.Layout) {
	if fields == "" {
		return nil
	}
	for field := range strings.SplitSeq(fields, ", ") {
		parts := append(strings.SplitN(field, ":", 3), "", "")
		name, scale, scaled := strings.Cut(parts[1], "(")
		kind, _ := column.KindNamed(name)
		t := max(kind, column.Text).Type()
		if scaled {
			t.Scale, _ = strconv.Atoi(strings.TrimSuffix(scale, ")"))
		}
		layout = append(layout, column.Field{Name: parts[0], Type: t, Format: parts[2]})
	}
	return layout
}

// Describe is the reverse of Layout.
func Describe(layout column.Layout) string {
	fields := make([]string, len(layout))
	for i, f := range layout {
		fields[i] = strings.TrimSuffix(strings.TrimSuffix(fmt.Sprintf("%s:%s:%s", f.Name, f.Type, f.Format), ":"), ":text")
	}
	return strings.Join(fields, ", ")
}

// File writes a temporary file, and returns its path.
func File(t testing.TB, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Public returns the path of a public test file, or skips the test without it.
func Public(t testing.TB, name string) string {
	_, here, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(here), "../../../../shared/data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the public test files are not in ../shared/data: %v", err)
	}
	return path
}

// Mentions checks that there is one message for each phrase, and that it holds the phrase.
func Mentions(t testing.TB, what string, messages []string, phrases ...string) {
	t.Helper()
	phrases = slices.DeleteFunc(phrases, func(phrase string) bool { return phrase == "" })
	if !slices.EqualFunc(messages, phrases, strings.Contains) {
		t.Errorf("%s are %q, and should mention %q", what, messages, phrases)
	}
}

// Fails checks that an error holds a phrase, or for "" that there is none.
func Fails(t testing.TB, err error, phrase string) {
	t.Helper()
	if (err == nil) != (phrase == "") || err != nil && !strings.Contains(err.Error(), phrase) {
		t.Errorf("the error is %v, and should mention %q", err, phrase)
	}
}
