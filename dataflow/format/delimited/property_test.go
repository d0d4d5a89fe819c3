package delimited

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

func randomText(random *rand.Rand, most int, pieces ...string) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestSearchesAgree(t *testing.T) {
	random, set := rand.New(rand.NewPCG(1, 1)), byteSet{'"', ',', '\n', '\r'}
	for range 2000 {
		data := []byte(randomText(random, 200, `"`, ",", "\n", "\r", "\x00", "\xAC", "-", "plain text that is long enough"[:random.IntN(30)]))
		var a column.Arena
		want := []int32{}
		for i, c := range data {
			if slices.Contains(set[:], c) {
				want = append(want, int32(i))
			}
		}
		if got, words := index(&a, data, set), indexWords(data, 0, set, nil); !slices.Equal(got, want) || !slices.Equal(words, want) {
			t.Fatalf("%q: got %v and %v, want %v", data, got, words, want)
		}
		cells, findings := a.View(column.Text.Type(), 20, data), make([]int32, 20)
		for i := range cells.Values {
			start := random.IntN(len(data) + 1)
			cells.Values[i] = column.Span(start, start+random.IntN(min(len(data)-start, 80)+1))
		}
		examine(cells, set, findings)
		for i, got := range findings {
			cell := cells.Text(i)
			want := int32(column.Bool(bytes.ContainsAny(cell, string(set[:])))*hasAny | column.Bool(bytes.Contains(cell, set[:1]))*hasFirst)
			if got != want || examineWords(cell, set) != want {
				t.Fatalf("%q: got %d and %d, want %d", cell, got, examineWords(cell, set), want)
			}
		}
	}
}

func TestQuotesInLongTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 5000 {
		text := randomText(random, 60, `"`, `"`, "x", "\n", "plain text that is long enough"[:random.IntN(30)])
		want, out := strings.ReplaceAll(text, `"`, `""`), make([]byte, 2*len(text))
		if got := out[:double(out, []byte(text), '"')]; string(got) != want {
			t.Fatalf("%q is doubled as %q", text, got)
		}
		data := []byte(want + `",` + randomText(random, 40, `"`, "y"))
		if end, doubled := closingQuote(data, 0, '"'); end != len(want) || doubled != (want != text) {
			t.Fatalf("%q closes at %d, %t", data, end, doubled)
		}
		rest := string(data[len(want):])
		if n := (Dialect{}).syntax().undouble(data[:len(want)]); string(data[:n]) != text || string(data[len(want):]) != rest {
			t.Fatalf("%q is undoubled as %q", want, data)
		}
	}
}

func TestWithoutWideInstructions(t *testing.T) {
	defer func(had bool) { column.HasAVX2 = had }(column.HasAVX2)
	column.HasAVX2 = false
	TestWhatIsWrittenReadsBack(t)
	TestBlocksDoNotMatter(t)
	TestQuotesInLongTexts(t)
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	random, layout := rand.New(rand.NewPCG(2, 2)), formattest.Layout("a, b, n:decimal(2)")
	for range 300 {
		d := Dialect{
			Delimiter: []string{",", ",", ".", "||", "§", "\t"}[random.IntN(6)], LineEnd: []string{"", "\r\n", "\r"}[random.IntN(3)],
			Encoding: []string{"", "", "utf-8-bom", "utf-16be", "windows-1252"}[random.IntN(5)],
		}
		var rows [][]string
		for range 1 + random.IntN(60) {
			cell := func() string {
				if random.IntN(8) == 0 {
					return formattest.Null
				}
				return randomText(random, 4, "x", "é", "©", "§", `"`, ",", "|", "\n", "\r", " ", "a cell of more than thirty-two bytes")
			}
			rows = append(rows, []string{cell(), cell(), column.NewDec(random.Int64N(2000)-1000, 2).String()})
		}
		file, err := formattest.Write(Target{Layout: layout, Dialect: d}, layout, rows, nil)
		if err != nil {
			t.Fatal(err)
		}
		source := Source{Table: format.Table{File: format.File{Path: formattest.File(t, file)}, Layout: layout}, Dialect: Dialect{Delimiter: d.Delimiter, Encoding: d.Encoding}}
		if got := formattest.Read(t, source, 1<<random.IntN(13)); !reflect.DeepEqual(got.Rows, rows) || got.Err != nil {
			t.Fatalf("%+v wrote %q\n got %q, %v\nwant %q", d, file, got.Rows, got.Err, rows)
		}
		if d != (Dialect{Delimiter: ","}) {
			continue
		}
		theirs, err := csv.NewReader(bytes.NewReader(file)).ReadAll()
		same := func(got, want string) bool {
			return got == strings.NewReplacer("\r\n", "\n", formattest.Null, "").Replace(want)
		}
		if err != nil || !slices.EqualFunc(theirs[1:], rows, func(got, want []string) bool { return slices.EqualFunc(got, want, same) }) {
			t.Fatalf("encoding/csv reads %q as %q, %v", file, theirs, err)
		}
	}
}

func TestNestedValuesReadBack(t *testing.T) {
	random, item := rand.New(rand.NewPCG(4, 4)), formattest.Layout("s, n:integer")
	layout := column.Layout{{Name: "one", Type: column.MemberType(item)}, {Name: "many", Type: column.CollectionType(item)}}
	member := func() string {
		text, _ := json.Marshal(randomText(random, 5, "x", "é", `"`, `\`, ",", "\n", "]", " "))
		return fmt.Sprintf(`{"s":%s,"n":%d}`, text, random.Int64())
	}
	var rows [][]string
	for range 300 {
		items := make([]string, random.IntN(4))
		for i := range items {
			items[i] = member()
		}
		rows = append(rows, []string{member(), []string{"[" + strings.Join(items, ",") + "]", formattest.Null}[random.IntN(9)/8]})
	}
	file, err := formattest.Write(Target{Layout: layout}, layout, rows, nil)
	source := Source{Table: tableAt(formattest.File(t, file))}
	source.Layout = layout
	if got := formattest.Read(t, source, 2000); !reflect.DeepEqual(got.Rows, rows) || err != nil || got.Err != nil {
		t.Errorf("got %.300q, %v, %v; want %q", got, err, got.Err, rows[0])
	}
}

// Any bytes at all give the same records in blocks of any size, and as the byte-by-byte splitter has them.
func TestBlocksDoNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 600 {
		separator := []string{",", ",", ",,"}[random.IntN(3)]
		file := "a" + separator + "b\n" + randomText(random, 4<<random.IntN(10), "x", "yz", ",", ",", `"`, "\n", "\n", "\r", " ", "x,y\n", `"x","y"`+"\r\n") + "x\"\n"
		source := Source{Table: format.Table{File: format.File{Path: formattest.File(t, []byte(file))}, Header: new(true), Units: new(false), FooterRows: new(0)}, Dialect: Dialect{Delimiter: separator, Quote: `"`}, Skip: new(0)}
		whole := formattest.Read(t, source, format.BlockSize)
		if whole.Warnings = nil; whole.Err != nil && !strings.Contains(whole.Err.Error(), "runs on to line") {
			t.Fatalf("%q: %v", file, whole.Err)
		}
		for _, size := range []int{1, 1 + random.IntN(50), 1100} {
			got := formattest.Read(t, source, size)
			if got.Warnings = nil; !reflect.DeepEqual(got, whole) {
				t.Fatalf("%q in blocks of %d:\n got %#v\nwant %#v", file, size, got, whole)
			}
		}
		var r record
		s, data, row := source.syntax(), []byte(file), 0
		for s.split(data, 0, &r); r.next < len(data) && (whole.Err == nil || row < len(whole.Rows)); {
			at := r.next
			if s.split(data, at, &r); s.isBlank(data[at:r.end]) {
				continue
			}
			for c, f := range r.fields {
				want := file[f.start:f.end]
				if f.quoted {
					want = strings.ReplaceAll(want, `""`, `"`)
				}
				if len(r.fields) == len(whole.Rows[row]) && r.stray == 0 && strings.TrimSuffix(whole.Rows[row][c], formattest.Null) != want {
					t.Fatalf("%q: record %d is %q", file, row, whole.Rows[row])
				}
			}
			row++
		}
		if row != len(whole.Rows) {
			t.Fatalf("%q: %d records in place of %d", file, len(whole.Rows), row)
		}
	}
}
