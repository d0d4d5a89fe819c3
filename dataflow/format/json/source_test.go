package json_test

import (
	"fmt"
	"strings"
	"testing"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
	"sluice/dataflow/format/json"
	"sluice/dataflow/format/nest/nesttest"
)

type (
	cases = []nesttest.Case
	say   = []string
)

func run(t *testing.T, all cases) {
	for _, c := range all {
		c.Run(t, func(file format.File, layout column.Layout) nesttest.Source {
			return json.Source{File: file, Layout: layout, Records: c.Records}
		})
	}
}

func TestForms(t *testing.T) {
	const a, two = "a:integer", "1 / 2"
	long := strings.Repeat(`{"a":1},`, 40_000)
	run(t, cases{
		{Name: "array", Content: "[\n{\"a\":1},\n\n {\"a\":\n2}]", Proposed: a, Rows: two, Lines: []int64{2, 4}},
		{Name: "object", Content: `{"a":1}`, Proposed: a, Rows: "1"},
		{Name: "lines", Content: "{\"a\":1}\r\n\r\n{\"a\":2}", Proposed: a, Rows: two, Lines: []int64{1, 3}},
		{Name: "concatenated", Content: "{\"a\":1}{\n\"a\":2\n}", Proposed: a, Rows: two},
		{Name: "pages", Content: "[{\"a\":1}]\n[{\"a\":2}]\n", Proposed: a, Rows: two},
		{Name: "rows", Content: "[1,2]\n[3]\n", Proposed: "value[value:integer<.]<.", Rows: "[1,2] / [3]"},
		{Name: "scalars", Content: "[1,null,2]", Proposed: "value:integer<.", Rows: "1 / ∅ / 2"},
		{Name: "no records", Content: " [ ] ", Proposed: "value<."},
		{Name: "mark", Content: "\uFEFF[{\"a\":1}]", Proposed: a, Rows: "1"},
		{Name: "utf-16", Content: "\xFF\xFE{\x00\"\x00a\x00\"\x00:\x00\"\x00\xE9\x00\"\x00}\x00", Proposed: "a", Rows: "é"},
		{Name: "wrapped", Content: `{"n":2,"r":{"data":[{"a":1},{"a":2}]},"links":{}}`, Proposed: a, Rows: two, Doubts: say{`those at "r/data"`}, Warnings: say{`"n" stands beside`, `"links" stands beside`}},
		{Name: "long and wrapped", Content: `{"x":{},"d":[` + long + `{"a":1}],"y":[{"b":1}]}`, Proposed: a, Rows: strings.Repeat("1 / ", 40_000) + "1", Doubts: say{`"d"`}, Warnings: say{`"x"`, `"y"`}},
		{Name: "one with a collection", Content: `{"orderId":1,"l":[{"a":1}]}`, Proposed: "orderId:integer, l[a:integer]", Rows: `1|[{"a":1}]`},
		{Name: "two arrays", Content: `{"x":[{"a":1}],"y":[{"a":2}]}`, Proposed: "x[a:integer], y[a:integer]", Rows: `[{"a":1}]|[{"a":2}]`},
		{Name: "the top", Content: `{"x":[{"a":1}]}`, Records: ".", Proposed: "x[a:integer]", Rows: `[{"a":1}]`},
		{Name: "a path through arrays", Content: `[{"z":[1],"X":[{"a":1}]},{"x":null},{"x":{"a":2}}]`, Records: "x", Proposed: a, Rows: two},
		{Name: "a layout finds the records", Content: `{"x":[{"b":0}],"y":[{"a":1},{"a":2}]}`, Layout: a, Rows: two, Warnings: say{`"x"`}},
		{Name: "a layout finds the top", Content: `{"a":1,"x":[{"a":2}]}`, Layout: "a:integer, x[a:integer]", Rows: `1|[{"a":2}]`},
		{Name: "wrapped nothing", Content: `{"data":[]}`, Layout: a},
		{Name: "wrong path", Content: `{"data":[]}`, Records: "rows", Err: `nothing at "rows", where the records should be; some keys are "data"`},
	})
}

func TestProposals(t *testing.T) {
	var keys []string
	for i := range 10_001 {
		keys = append(keys, fmt.Sprintf(`"k%d":1`, i))
	}
	crowd := "{" + strings.Join(keys[:1001], ",") + "}"
	run(t, cases{
		{
			Name: "numbers", Content: `[{"i":-9007199254740993,"l":123456789012345678901,"d":1.5,"f":1e3,"x":1.2345678901234567891e2},{"d":0.125,"f":2.5}]`,
			Proposed: "i:integer, l:decimal(0), d:decimal(3), f:float, x:decimal", Rows: "-9007199254740993|123456789012345678901|1.500|1000|123.45678901234567891 / ∅|∅|0.125|2.5|∅",
		},
		{Name: "too long", Content: `{"a":` + strings.Repeat("9", 39) + `}`, Proposed: "a", Rows: strings.Repeat("9", 39), Doubts: say{"38 digits"}},
		{
			Name: "strings", Content: `[{"c":"007","n":"12","b":"true","m":1.50,"d":"2024-01-31","i":"2024-01-31T08:05:00+01:00","e":"31/01/2024"},{"m":"x"}]`,
			Proposed: "c, n, b, m, d:date, i:instant, e", Rows: "007|12|true|1.50|2024-01-31|2024-01-31T07:05:00Z|31/01/2024 / ∅|∅|∅|x|∅|∅|∅",
		},
		{Name: "empty date", Content: `[{"d":"2024-01-31"},{"d":""}]`, Proposed: "d", Rows: "2024-01-31 / ", Doubts: say{"null_words"}},
		{Name: "empty and null", Content: `[{"o":{},"l":[],"e":{}},{"o":null,"l":null},{"o":{"a":true},"l":[null,{"b":1}]}]`, Proposed: "o{a:boolean}, l[b:integer], e{}", Rows: `{"a":null}|[]|{} / ∅|∅|∅ / {"a":true}|[null,{"b":1}]|∅`},
		{Name: "arrays of arrays", Content: `{"a":[[1,2],[],null,[null]],"b":["x"]}`, Proposed: "a[value[value:integer<.]<.], b[value<.]", Rows: `[[1,2],[],null,[null]]|["x"]`},
		{Name: "several sorts", Content: `[{"a":{ "b" : [1, "x y"] }},{"a":3}]`, Proposed: "a", Rows: `{"b":[1,"x y"]} / 3`, Doubts: say{"field a: stays text"}},
		{Name: "odd keys", Content: `{"":1,"a/b":2,"A/B":3,"\u0061":4}`, Proposed: "field_1:integer</, a/b:integer, A/B:integer, a:integer", Rows: "1|2|3|4"},
		{Name: "a map", Content: `[{"m":` + crowd + `}]`, Proposed: "m", Rows: crowd, Doubts: say{"more than 1000 different keys"}},
		{Name: "a map at the top", Content: "{" + strings.Join(keys, ",") + "}", Err: "more than 10000 different names"},
	})
}

func TestLayouts(t *testing.T) {
	run(t, cases{
		{Name: "case", Content: `[{"ID":1},{"ID":2,"id":3},{"Id":4,"iD":5}]`, Layout: "id:integer", Rows: "1 / 3 / ∅", Warnings: say{`"ID" is not in the layout`}, Faults: say{"twice"}},
		{Name: "other keys", Content: `[{"a":1,"x":1,"m":{"y":1}},{"x":2}]`, Layout: "a, m{b}", Rows: `1|{"b":null} / ∅|∅`, Warnings: say{`"x"`, `"m/y"`}},
		{Name: "twice", Content: "{\"l\":[{\"a\":1}]}\n{\"l\":[{\"a\":2,\"a\":3}]}\n{\"l\":[{\"a\":4}]}", Layout: "l[a:integer]", Rows: `[{"a":1}] / ∅ / [{"a":4}]`, Faults: say{`2||{"l":[{"a":2,"a":3}]}|the key "l/a" stands twice`}},
		{Name: "paths", Content: `{"a":{"b":{"c":1}},"p":[7,8],"x/y":2}`, Layout: "c:integer<a/b/c, all<a, y:integer<p/1, p[value<.], s<x~1y", Rows: `1|{"b":{"c":1}}|8|["7","8"]|2`},
		{Name: "faults within", Content: "{\"l\":[]}\n{\"l\":[{\"q\":1},{\"q\":2.5}]}\n{\"l\":[3]}", Layout: "l[q:integer]", Rows: `[] / [{"q":1},{"q":null}] / [null]`, Faults: say{"2|l.q|2.5|", `3|l|3|"3" is not an object`}},
		{Name: "one item", Content: `[{"l":{"q":1}}]`, Layout: "l[q:integer]", Rows: `[{"q":1}]`},
		{Name: "no object", Content: `[{"a":1},2]`, Layout: "a", Rows: "1 / ∅", Faults: say{"not an object"}},
		{Name: "formats are for strings", Content: `[{"n":"1.234,5"},{"n":1.234},{}]`, Layout: "n:decimal:#.##0,##", Rows: "1234.5 / 1.234 / ∅"},
		{Name: "escapes", Content: `[{"s":"\"\\\/\n\u00e9\ud83d\ude00"},{"s":"\ud83dx"}]`, Layout: "s", Rows: "\"\\/\né😀 / ∅", Faults: say{"half of a surrogate pair"}},
	})
}

func TestBadInput(t *testing.T) {
	run(t, cases{
		{Name: "bad lines", Content: "{\"a\":1\n{\"a\":2}\n{\"a\":NaN}\n{\"a\":4} x\n{\"a\":5}\n{\"a\":\"", Proposed: "a:integer", Rows: "∅ / 2 / ∅ / ∅ / 5 / ∅", Faults: say{
			`1||{"a":1|the JSON is malformed at column 7: it is cut off`, `column 6: "NaN" stands where a value should be`, `"x" stands where the end`, "a closing quote",
		}},
		{Name: "bad pages", Content: "{\"d\":[{\"a\":1},{\"a\":2}]}\n{\"d\":[{\"a\":3},\r\n{\"d\":[{\"a\":4}]} x\n{\"d\":[{\"a\":5}]}\n{\"d\":[", Records: "d", Proposed: "a:integer",
			Rows: "1 / 2 / ∅ / ∅ / 5 / ∅", Lines: []int64{1, 1, 2, 3, 4, 5}, Faults: say{`2||{"d":[{"a":3},|the JSON is malformed`, `column 17: "x" stands`, "cut off"}},
		{Name: "a bad array of a line", Content: "[{\"a\":1}]\n[{\"a\":2}\n[{\"a\":3}]\n", Proposed: "a:integer", Rows: "1 / ∅ / 3", Faults: say{"cut off where a comma or ]"}},
		{Name: "no comma", Content: "[{\"a\":1},\n {\"é\":1 \"b\":2}]", Layout: "a", Rows: "1", Warnings: say{"é"}, Err: `line 2: the JSON is malformed at column 9: "\"" stands where a comma or } should be`},
		{Name: "wrong twice in a line", Content: "{\"a\":1}\n{\"a\":2}\n0*\n{\"a\":3}\n", Layout: "a", Rows: "1 / 2 / ∅ / 3", Faults: say{`3||0*|the JSON is malformed at column 2`}},
		{Name: "wrong twice in an array", Content: "[{\"a\":1},0*]", Layout: "a", Rows: "1", Err: "line 1: the JSON is malformed at column 11"},
		{Name: "no comma between", Content: "[{\"a\":1}\n{\"a\":2}]", Err: "line 2: the JSON is malformed at column 1"},
		{Name: "last comma", Content: `[{"a":1},]`, Err: `column 10: "]" stands where a value`},
		{Name: "cut off in a record", Content: "[{\"a\":1},\n{\"a\":", Layout: "a", Rows: "1", Err: "line 2: the JSON is malformed at column 6: it is cut off"},
		{Name: "cut off after one", Content: `[{"a":1}`, Err: "cut off where a comma or ]"},
		{Name: "cut off after the array", Content: `{"d":[{"a":1}]`, Err: "cut off where a comma or }"},
		{Name: "open string", Content: "[{\"a\":\"x},\n{\"a\":1}]", Err: "line 1: the JSON is malformed at column 11: a string is not closed"},
		{Name: "zero", Content: `[007]`, Err: "cannot start with a zero"},
		{Name: "beside the records", Content: `{"x":[1 2],"d":[]}`, Records: "d", Err: "column 9"},
		{Name: "deep", Content: strings.Repeat("[", 100_000), Err: "nests more than 100 deep"},
		{Name: "bytes", Content: "{\"a\":\"éééé\"}\n{\"a\":\"\xFF\"}\n", Layout: "a", Rows: "éééé", Err: "line 2: the text is not utf-8"},
		{Name: "empty", Content: "\n", Err: "the file is empty"},
		{Name: "csv", Content: "a,b\n1,2\n", Err: "this is not JSON"},
		{Name: "xml", Content: "<a/>", Err: "this is XML"},
		{Name: "parquet", Content: "PAR1\x15", Err: "a Parquet file"},
	})
}

func TestLongRecord(t *testing.T) {
	long := `{"a":"` + strings.Repeat("x", format.MaxRecord) + `"}`
	for _, content := range []string{"[" + long + "]", "{}\n{}\n" + long} {
		source := json.Source{File: format.File{Path: formattest.File(t, []byte(content))}, Layout: nesttest.Tree("a")}
		formattest.Fails(t, formattest.Read(t, source, format.BlockSize).Err, "longer than 64 MiB")
	}
}
