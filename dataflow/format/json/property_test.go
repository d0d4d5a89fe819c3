package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
	"sluice/dataflow/format/json"
	"sluice/dataflow/format/nest/nesttest"
)

func TestMain(m *testing.M) {
	formattest.Seed()
	m.Run()
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		d := formattest.Drawing{T: r, Text: rapid.String()}
		layout := d.Layout(3)
		rows, style := d.Rows(layout), json.Style(rapid.IntRange(0, 3).Draw(r, "style"))
		written, err := formattest.Write(json.Target{Layout: layout, Style: style}, layout, rows, nil)
		if _, invalid := values(written); err != nil || invalid != nil {
			r.Fatalf("%v, %v in %s", err, invalid, written)
		}
		var indented bytes.Buffer
		if style == json.Indented && (stdjson.Indent(&indented, written, "", "  ") != nil || indented.String() != string(written)) {
			r.Fatalf("indented as %s", written)
		}
		got := formattest.Read(t, json.Source{File: format.File{Path: formattest.File(t, written)}, Layout: layout}, rapid.IntRange(1, 500).Draw(r, "block"))
		if diff := cmp.Diff(rows, got.Rows); diff != "" || got.Err != nil || got.Faults != nil || got.Warnings != nil {
			r.Fatalf("%s\n%v %v %v\n%s", diff, got.Err, got.Faults, got.Warnings, written)
		}
	})
}

// values are those that the standard library finds in a text, one after another.
func values(text []byte) (all []any, err error) {
	decoder := stdjson.NewDecoder(bytes.NewReader(text))
	for decoder.UseNumber(); ; {
		var value any
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		all = append(all, value)
	}
}

// same reports whether we have the library's value. Ours may have more keys, which are null, and text for any value.
func same(ours, theirs any) bool {
	text, isText := ours.(string)
	if _, wasText := theirs.(string); isText && !wasText {
		within, err := values([]byte(text))
		return err == nil && len(within) == 1 && cmp.Equal(within[0], theirs)
	}
	switch theirs := theirs.(type) {
	case map[string]any:
		object, _ := ours.(map[string]any)
		found := 0
		for key, value := range object {
			if _, has := theirs[key]; !same(value, theirs[key]) {
				return false
			} else if has {
				found++
			}
		}
		return object != nil && found == len(theirs)
	case []any:
		array, ok := ours.([]any)
		return ok && len(array) == len(theirs) && !func() (differs bool) {
			for i := range array {
				differs = differs || !same(array[i], theirs[i])
			}
			return differs
		}()
	case stdjson.Number:
		number, _ := ours.(stdjson.Number)
		x, ok := new(big.Rat).SetString(string(number))
		y, _ := new(big.Rat).SetString(string(theirs))
		return ok && x.Cmp(y) == 0
	case string:
		for _, spelling := range []string{time.RFC3339, time.DateTime} {
			x, errX := time.Parse(spelling, text)
			if y, errY := time.Parse(spelling, theirs); errX == nil && errY == nil {
				return x.Equal(y)
			}
		}
	}
	return ours == theirs
}

// agree checks that a file's records, read with their proposed layout, are the library's.
func agree(t *testing.T, path string, theirs []any) {
	p, err := json.Source{File: format.File{Path: path}}.Propose(t.Context(), format.Whole)
	if err != nil {
		t.Fatal(err)
	}
	var ours []any
	err = formattest.Each(t, p.Source(p.Layout), 300, func(a *column.Arena, records format.Records) {
		some, err := values(column.JSONObjects(a, p.Layout, records.Batch.Columns, records.Batch.Len).Bytes)
		if ours = append(ours, some...); err != nil || records.Faults != nil || records.Warnings != nil {
			t.Fatal(err, records.Faults, records.Warnings)
		}
	})
	if err != nil || !same(ours, theirs) {
		t.Fatalf("%v\n%s", err, cmp.Diff(theirs, ours))
	}
}

func anyValue(r *rapid.T, depth int) any {
	switch rapid.IntRange(0, 3+3*min(depth, 1)).Draw(r, "sort") {
	case 0:
		return rapid.SampledFrom([]any{nil, true, false}).Draw(r, "word")
	case 1:
		return rapid.String().Draw(r, "string")
	case 2, 3:
		return stdjson.Number(rapid.StringMatching(`-?(0|[1-9]\d{0,22})(\.\d{1,20})?([eE][-+]?\d{1,2})?`).Draw(r, "number"))
	case 4:
		return rapid.SliceOfN(rapid.Custom(func(r *rapid.T) any { return anyValue(r, depth-1) }), 0, 3).Draw(r, "array")
	}
	return rapid.MapOfN(rapid.SampledFrom([]string{"a", "A", "b<", "é\n"}), rapid.Custom(func(r *rapid.T) any { return anyValue(r, depth-1) }), 0, 3).Draw(r, "object")
}

func TestProposalsLoseNothing(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		records := rapid.SliceOfN(rapid.Custom(func(r *rapid.T) any { return map[string]any{"v": anyValue(r, 3)} }), 1, 4).Draw(r, "records")
		text, _ := stdjson.MarshalIndent(records, "", rapid.SampledFrom([]string{"", "\t"}).Draw(r, "indent"))
		theirs, _ := values(text)
		agree(t, formattest.File(t, text), theirs[0].([]any))
	})
}

func TestPublicFiles(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(formattest.Public(t, "csv/csv-spectrum"), "*.json"))
	for _, path := range append(paths, formattest.Public(t, "xml-json/northwind-orders.json"), formattest.Public(t, "xml-json/shopify-order.json")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, _ := os.ReadFile(path)
			theirs, _ := values(text)
			if records, isArray := theirs[0].([]any); isArray {
				theirs = records
			}
			agree(t, path, theirs)
		})
	}
}

// FuzzSource checks that a file is refused just when the standard library refuses it.
func FuzzSource(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":"\u00e9"}],"c":-0.5e+3}`, `"\ud83d\ude00"`, `tru`, `1.`, `{"a":1,}`, `[[],{}]`, `{"a":{"b":[null]},"A":2}`, "\"\t\""} {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), "fuzz.json")
	f.Fuzz(func(t *testing.T, value string) {
		text := "[{\n\"v\":" + value + "}]"
		if !utf8.ValidString(text) || strings.Count(text, "[")+strings.Count(text, "{") > column.MaxDepth || strings.Count(text, "\x00") > 7 {
			return
		}
		all, theirs := values([]byte(text))
		if len(all) > 1 || os.WriteFile(path, []byte(text), 0o600) != nil {
			return
		}
		source := json.Source{File: format.File{Path: path}, Layout: nesttest.Tree("v{a[b], c:float}, w<v/a/0")}
		p, err := source.Propose(t.Context(), format.Whole)
		if ours := formattest.Read(t, source, 5).Err; (ours == nil) != (theirs == nil) || (err == nil) != (theirs == nil) {
			t.Fatalf("the errors are %v and %v, and the library's is %v", ours, err, theirs)
		} else if err == nil {
			formattest.Fails(t, formattest.Read(t, p.Source(p.Layout), 5).Err, "")
		}
	})
}

func BenchmarkLines(b *testing.B) {
	const line = `{"id":1234567,"day":"2024-01-31","status":"shipped","customer":{"name":"Ann Berg","city":"Oslo"},"lines":[{"sku":"A-100","qty":2,"price":19.99},{"sku":"B-7","qty":1,"price":5.5}]}` + "\n"
	content := strings.Repeat(line, 50_000)
	source := json.Source{
		File:   format.File{Path: formattest.File(b, []byte(content))},
		Layout: nesttest.Tree("id:integer, day:date, status, customer{name, city}, lines[sku, qty:integer, price:decimal(2)]"),
	}
	for name, use := range map[string]func(*column.Arena, format.Records){
		"read": func(*column.Arena, format.Records) {},
		"copy": func(a *column.Arena, r format.Records) {
			column.JSONObjects(a, source.Layout, r.Batch.Columns, r.Batch.Len)
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.SetBytes(int64(len(content))); b.Loop(); {
				formattest.Fails(b, formattest.Each(b, source, format.BlockSize, use), "")
			}
		})
	}
}
