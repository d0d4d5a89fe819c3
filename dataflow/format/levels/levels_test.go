package levels

import (
	"reflect"
	"testing"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/fixed"
	"sluice/dataflow/format/formattest"
)

// read reads a file in blocks of several sizes, which must agree.
func read(t *testing.T, g *Grammar, layout column.Layout, file string) formattest.Result {
	t.Helper()
	s := Source{Table: format.Table{File: format.File{Path: formattest.File(t, []byte(file))}, Layout: layout}, Grammar: g}
	whole := formattest.Read(t, s, format.BlockSize)
	for _, size := range []int{1, 30} {
		if got := formattest.Read(t, s, size); whole.Err == nil && !reflect.DeepEqual(got, whole) {
			t.Errorf("blocks of %d give %#v\nand one block %#v", size, got, whole)
		}
	}
	return whole
}

func orders(t testing.TB) (*Grammar, column.Layout) {
	g, layout, err := MultiLevel([]Level{
		{Name: "O", Prefix: "H", Delimiter: ",", Fields: []Field{{Field: formattest.Layout("id")[0]}}},
		{Name: "I", Prefix: "D", Parent: "O", Carry: []string{"id"}, Fields: []Field{{Field: formattest.Layout("n:integer")[0], Width: 3}}},
		{Name: "S", Prefix: "DS", Parent: "I", Carry: []string{"id"}, ParentLine: "item"},
	}, false)
	formattest.Fails(t, err, "")
	return g, layout
}

func TestMultiLevel(t *testing.T) {
	g, layout := orders(t)
	got := read(t, g, layout, "D  1\n"+`H,"a""b"`+"\r\nD002\n\nDS\nH,c\nDS\nX\nD 3\nD1234\nH,d,e\nD  4\n")
	const none = "∅|∅|∅|∅|∅|∅"
	want := none + ` / O|a"b|∅|∅|∅|∅ / I|∅|2|a"b|∅|∅ / S|∅|∅|∅|a"b|3 / O|c|∅|∅|∅|∅ / ` + none + " / " + none + " / " + none + " / " + none + " / " + none + " / " + none
	if got.String() != want || got.Blank != 1 {
		t.Errorf("got %s\nwant %s", got, want)
	}
	formattest.Mentions(t, "faults", got.Faults, "1||D  1|this line of I has no line of O", "7||DS|this line of S has no line of I", "8||X|no level takes",
		"too short", "too long", "3 fields in place of 2", "12||D  4|it takes values from line 11")
}

func report(t testing.TB, unmatched Unmatched) *Grammar {
	g, err := Report([]Line{
		{Name: "Page", Role: Header, Pattern: `^SALES +Page (?P<page>\d+)`},
		{Name: "Region", Role: Header, Pattern: `^Region:(?P<region>.*)`},
		{Name: "Shop", Role: Header, Pattern: `^ Shop (?P<shop>\S+)`, Within: "Region"},
		{Name: "Sum", Role: Ignore, Pattern: `^ +Total`},
		{Name: "Sale", Role: Detail, Pattern: `^  \S+ +[\d.]+$`, Columns: []fixed.Column{{Name: "item", Start: 3, Width: 5}, {Name: "amount", Start: 9, Width: 5}}},
	}, unmatched)
	formattest.Fails(t, err, "")
	return g
}

const printed = "SALES  Page 1\n-------\nRegion: Süd\n Shop A\n  bolt   1.50\n  nüt    2.00\fSALES  Page 2\n  Item Amount\n  pin    3.00\n  Total  6.50\n" +
	"\fRegion: Nord\n  cog    4.00\n  cog    4,5x\n  axle 100.00\n"

func TestReport(t *testing.T) {
	got := read(t, report(t, ""), nil, printed)
	if want := "1|Süd|A|bolt|1.50 / 1|Süd|A|nüt|2.00 / 2|Süd|A|pin|3.00 / 2|Nord|∅|cog|4.00 / ∅|∅|∅|∅|∅ / ∅|∅|∅|∅|∅"; got.String() != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	formattest.Mentions(t, "faults", got.Faults, "12||  cog    4,5x|no pattern matches", "13||  axle 100.00|a value runs over a border")
	formattest.Mentions(t, "warnings", got.Warnings, `line 7: "Item Amount" matches no pattern`)
	formattest.Mentions(t, "warnings", read(t, report(t, Warn), nil, printed).Warnings, "line 7", "line 12")
	formattest.Mentions(t, "faults", read(t, report(t, Refuse), nil, printed).Faults, "7|", "12|", "13|")
}

func FuzzReading(f *testing.F) {
	f.Add(printed)
	f.Add("H,\"a\"\"\"\nD001\nDS\n\"H\",1,\r")
	f.Fuzz(func(t *testing.T, file string) {
		g, layout := orders(t)
		read(t, g, layout, file)
		read(t, report(t, ""), nil, file)
	})
}
