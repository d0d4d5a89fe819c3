package fixed

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

func placed(t testing.TB, columns ...Column) []Column {
	columns, err := Place(columns, 0)
	formattest.Fails(t, err, "")
	return columns
}

func TestReading(t *testing.T) {
	usual := placed(t, Column{Name: "id", Width: 3}, Column{Name: "name", Width: 6}, Column{Name: "sum", Width: 5})
	two := usual[:2]
	for _, c := range []struct {
		name, file, layout        string
		columns                   []Column
		source                    Source
		want, fault, warning, err string
	}{
		{name: "line ends", columns: usual, file: "  1Zoë     1.5\r\n\n  2         -2\r  3Bo         \x1A", layout: "sum:decimal(1), id:integer, name", want: "1.5|1|Zoë / -2.0|2|∅ / ∅|3|Bo"},
		{name: "gaps and sides", columns: placed(t, Column{Name: "a", Start: 3, Width: 3, Align: Left}, Column{Name: "b", Start: 8, Width: 5, Pad: "0"}), file: "xx y xx-0012\nxxz  xx00000\nxxw  xx000.5\n", want: " y|-12 / z|0 / w|0.5"},
		{name: "bytes", columns: two, source: Source{Bytes: true}, file: "é1Zoë  \n", want: "é1|Zoë"},
		{name: "bytes of another encoding", columns: two, source: Source{Bytes: true, Encoding: "shift_jis"}, file: "\x8ER1\x93cabcd\n", want: "山1|田abcd"},
		{name: "a border in a character", columns: two, source: Source{Bytes: true}, file: "12éx\n", want: "∅|∅", fault: "inside a character"},
		{name: "no line ends", columns: two, file: "a  Zoë   b  Bo    c  Cy    \n", want: "a|Zoë / b|Bo / c|Cy"},
		{name: "no line ends, cut off", columns: two, file: "a  Al    b  Bo    c  C", want: "a|Al / b|Bo / ∅|∅", fault: "3||c  C|the last record is too short, 4 characters in place of 9"},
		{name: "stripped padding", columns: two, file: "a  Al\nb\nc  Cyrill\n", want: "a|Al / b|∅ / c|Cyrill"},
		{name: "cut off in padded lines", columns: two, file: "a  Al    \nb  Bo    \nc  C", want: "a|Al / b|Bo / ∅|∅", fault: "too short"},
		{name: "cut off in a number", columns: usual, file: "a  Al      100\nb  Bo      200\nc  Cy      3", want: "a|Al|100 / b|Bo|200 / ∅|∅|∅", fault: "too short, 12 characters in place of 14"},
		{name: "short lines allowed", columns: two, source: Source{ShortLines: new(true)}, file: "a  Al    \nb  Bo    \nc  C", want: "a|Al / b|Bo / c|C"},
		{name: "long", columns: two, file: "a  Al       \nb  Bo    x\n", want: "a|Al / ∅|∅", fault: "2||b  Bo    x|the line is too long, 10 characters in place of 9"},
		{name: "filler", columns: two, source: Source{Length: 11}, file: "a  Al    xx\n", want: "a|Al"},
		{name: "title and header", columns: usual, file: "Stock of 2024\nID NAME    SUM\n-- ----- -----\n1  Al        5\n", want: "1|Al|5", warning: "taken for a title"},
		{name: "another header", columns: usual, file: "No Wer   Summe\n1  Al        5\n2  Bo        5\n", want: "1|Al|5 / 2|Bo|5", warning: "looks like a header"},
		{name: "skip", columns: two, source: Source{Skip: new(2)}, file: "a\nb\nc  Cy\n", want: "c|Cy"},
		{name: "skip all", columns: two, source: Source{Skip: new(9)}, file: "a\nb\n"},
		{name: "total", columns: usual, file: "1  Al        5\n2  Bo        6\n   Total    11\n", want: "1|Al|5 / 2|Bo|6", warning: "a total"},
		{name: "gutters", file: "Stock\n\ncode name      price\n007  Al Lee     1.50\n012  Bo Ray   120.00\n", layout: "price:decimal(2), name, code", want: "1.50|Al Lee|007 / 120.00|Bo Ray|012", warning: "title"},
		{name: "a value in a gutter", file: "a  n\n" + strings.Repeat("x  1\n", 300) + "xyz1\n", want: strings.Repeat("x|1 / ", 300) + "∅|∅", fault: "runs over a border"},
		{name: "unknown field", columns: two, file: "a  Al\n", layout: "id, nom", err: `the layout has "nom"`},
		{name: "bad bytes", columns: two, source: Source{Encoding: "utf-8"}, file: "a  Al\nb  \xE9\n", want: "a|Al", err: "line 2: the text is not utf-8"},
		{name: "empty", err: "nothing to read"},
	} {
		for _, size := range []int{1, 100, format.BlockSize} {
			t.Run(fmt.Sprint(c.name, " ", size), func(t *testing.T) {
				s := c.source
				s.Path, s.Columns, s.Layout = formattest.File(t, []byte(c.file)), c.columns, formattest.Layout(c.layout)
				got := formattest.Read(t, s, size)
				if got.String() != c.want {
					t.Errorf("got %q, want %q", got, c.want)
				}
				formattest.Mentions(t, "faults", got.Faults, c.fault)
				formattest.Mentions(t, "warnings", got.Warnings, c.warning)
				formattest.Fails(t, got.Err, c.err)
			})
		}
	}
}

func TestWriting(t *testing.T) {
	for _, c := range []struct {
		layout, value string
		column        Column
		target        Target
		want, err     string
	}{
		{"amount:integer", "-5", Column{Start: 2, Width: 4}, Target{Header: true, LineEnd: "\r\n", Length: 6}, " amou \r\n   -5 \r\n", ""},
		{"a:decimal(2):0,00", "-5", Column{Width: 7, Pad: "0"}, Target{}, "-005,00", ""},
		{"a:integer", "∅", Column{Width: 2, Pad: "0"}, Target{}, "  ", ""},
		{"a:integer", "5", Column{Width: 2, Pad: "0", Align: Left}, Target{}, "", "would change the numbers"},
		{"a", "é", Column{Width: 3, Pad: "*"}, Target{Bytes: true}, "é*", ""},
		{"a", "é", Column{Width: 2}, Target{Bytes: true, Encoding: "windows-1252"}, "\xE9 ", ""},
		{"a", "éé", Column{Width: 3}, Target{Bytes: true}, "", "has 4 bytes, and its column holds 3"},
		{"a", "x*", Column{Width: 3, Pad: "*"}, Target{}, "", "its padding"},
		{"a", "x\ny", Column{Width: 3}, Target{}, "", "line end"},
	} {
		c.target.Layout = formattest.Layout(c.layout)
		c.column.Name = c.target.Layout[0].Name
		c.target.Columns = placed(t, c.column)
		got, err := formattest.Write(c.target, c.target.Layout, [][]string{{c.value}}, nil)
		if formattest.Fails(t, err, c.err); string(got) != c.want {
			t.Errorf("%q as %s: got %q, want %q", c.value, c.layout, got, c.want)
		}
	}
}

func TestEveryFlatTypeReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	layout := formattest.Layout("key:integer, t, d:decimal(3), w:decimal, f:float, b:boolean, day:date, at:time, dt:datetime, i:instant, x:binary")
	for range 60 {
		var columns []Column
		for _, field := range layout {
			c := Column{Name: field.Name, Width: 40 + random.IntN(3), Align: []Align{"", Left, Right}[random.IntN(3)]}
			if field.Type.Kind.IsNumber() && c.Align != Left && random.IntN(2) == 0 {
				c.Pad = "0"
			}
			columns = append(columns, c)
		}
		target := Target{
			Layout: layout, Columns: placed(t, columns...), Bytes: random.IntN(2) == 0, Header: random.IntN(2) == 0,
			Encoding: []string{"utf-8", "utf-8-bom", "shift_jis"}[random.IntN(3)], LineEnd: []string{"\n", "\r\n", "\r", ""}[random.IntN(4)],
		}
		rows := make([][]string, 1+random.IntN(250))
		for r := range rows {
			at := time.Unix(random.Int64N(1<<32), 0).UTC()
			rows[r] = []string{
				strconv.FormatInt(int64(random.Uint64()), 10), []string{"x", "山 田", `a,"b"`, "007"}[random.IntN(4)], column.NewDec(random.Int64N(2e6)-1e6, 3).String(),
				fmt.Sprintf("%d%d.5", 1+random.Int64N(1e18), random.Int64N(1e9)),
				strconv.FormatFloat(random.Float64()*200-100, 'f', -1, 64), strconv.FormatBool(random.IntN(2) == 0),
				at.Format(time.DateOnly), at.Format(time.TimeOnly), at.Format(time.DateTime), at.Format(time.RFC3339), fmt.Sprintf("%08x", random.Uint32()),
			}
			rows[r][1+random.IntN(len(layout)-1)] = formattest.Null
		}
		file, err := formattest.Write(target, layout, rows, nil)
		formattest.Fails(t, err, "")
		source := Source{Columns: target.Columns, Bytes: target.Bytes, Encoding: target.Encoding}
		source.Path, source.Layout = formattest.File(t, file), layout
		if got := formattest.Read(t, source, 1<<random.IntN(17)); !reflect.DeepEqual(got.Rows, rows) || got.Err != nil || got.Warnings != nil {
			t.Fatalf("%+v: got %.300q with %.300q, %q, %v\nwant %q", target, got, got.Faults, got.Warnings, got.Err, rows[0])
		}
	}
}

func FuzzReading(f *testing.F) {
	f.Add("Stock\n\nid name\n-- ----\n1  Zoë\n-0  Total 1\n", 3, true)
	f.Add("abcdefghijklmnopqrstuvwxyz\r", 0, false)
	f.Fuzz(func(t *testing.T, file string, width int, inBytes bool) {
		s := Source{Bytes: inBytes}
		s.Columns, _ = Place([]Column{{Name: "id", Width: width % 9, Pad: "0"}, {Name: "name", Width: 4}}, 0)
		s.Path = formattest.File(t, []byte(file))
		if whole, small := formattest.Read(t, s, format.BlockSize), formattest.Read(t, s, 1); whole.Err == nil && !reflect.DeepEqual(whole, small) {
			t.Errorf("whole: %#v\nsmall: %#v", whole, small)
		}
	})
}
