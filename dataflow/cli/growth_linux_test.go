package cli_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
)

// wide is a delimited file of two records.
func wide(columns int) string {
	return joined("c#", ",", columns) + times("\n"+joined("end", ",", columns), 2)
}

// listed is few, as a setting finds each field that it names by a search. The square shows from about 5,000 on.
const listed = 200

// shapes has inputs within the limits, each of which brings the word "end" to the output.
var shapes = []struct {
	name string
	n    int
	// streams says that memory does not grow with n.
	streams bool
	input   func(n int) contents
}{
	{"flow/objects", 1000, false, func(n int) contents {
		return through("a\nend\n", strings.Split(strings.NewReplacer("from: P0|", "from: In|").Replace(numbered("name: P#, kind: passthru, from: P§|", n))+"name: Last, kind: passthru, from: In", "|")...)
	}},
	{"flow/inputs", 1000, false, func(n int) contents {
		return through("a\nend\n", "name: Last, kind: union, from: {"+joined("i#: In", ",", n)+"}")
	}},
	{"flow/mappings", listed, false, func(n int) contents {
		return through(wide(n), "name: Last, kind: passthru, from: In, map: ["+joined("{to: d#, field: c#}", ",", n)+"]")
	}},
	{"flow/layout on one line", 2000, false, func(n int) contents {
		return reading("delimited", "a.csv", wide(n), "layout: ["+joined("{name: c#, format: }", ",", n)+"]")
	}},
	{"flow/blank lines", 190_000, false, func(n int) contents {
		files := reading("delimited", "a.csv", wide(2))
		return files.with(contents{"a.flow": files["a.flow"] + times("\n", n)})
	}},
	{"flow/subflow depth", 4, false, func(n int) contents { return calling("subflow", n, 1) }},
	{"flow/subflow calls", 1000, false, func(n int) contents { return calling("subflow", 2, n) }},
	{"flow/generated records", 1_000_000, true, func(n int) contents {
		return writing("name: Last, kind: data-generator, fields: [{name: end}], records: " + strconv.Itoa(n))
	}},

	{"expression/operators", 199, true, func(n int) contents { return computing("end\n"+numbered("#\n", 100_000), "end"+numbered("+#", n)) }},
	{"expression/joins", 199, false, func(n int) contents { return computing(wide(n), joined("c#", "+", n)) }},
	{"expression/nesting", 19, false, func(n int) contents { return computing("end\n1\n", times("Mod(", n)+"end"+times(",7)", n)) }},
	{"expression/cases", 500, false, func(n int) contents {
		return computing("end\n"+numbered("#\n", 1000), "Switch(end"+numbered(",#,#", n)+")")
	}},
	{"expression/list", 1500, false, func(n int) contents {
		return computing("end\n"+numbered("#\n", 100_000), "end in ("+joined("#", ",", n)+")")
	}},
	{"expression/formulas", listed, false, func(n int) contents {
		return through(wide(n), "name: Last, kind: expression, from: In, fields: ["+joined("{name: d#, expression: Length(c#)}", ",", n)+"]")
	}},
	{"expression/backtracking", 200_000, false, func(n int) contents { return computing("end\n"+times("x", n), `Matches(end, "(x+x+)+y")`) }},

	{"files/count", 1000, false, func(n int) contents {
		files := writing("name: Last, kind: delimited-source, path: 'in/*.csv'")
		for i := range n {
			files["in/"+strconv.Itoa(i)+".csv"] = wide(2)
		}
		return files
	}},
	{"files/gzip", 10, true, func(n int) contents {
		return reading("delimited", "a.csv.gz", gzipped("a,b\n", 1)+gzipped(numbered("#,end\n", 100_000), n))
	}},
	{"files/values to split by", 200, false, func(n int) contents {
		return also("end\n"+numbered("#\n", n), "delimited-destination, path: 'out/*.csv', split_by: end")
	}},

	{"delimited/records", 1_000_000, true, func(n int) contents { return reading("delimited", "a.csv", "a,b\n"+times("1,end\n", n)) }},
	{"delimited/columns", 10_000, false, func(n int) contents { return reading("delimited", "a.csv", wide(n)) }},
	{"delimited/one name", 10_000, false, func(n int) contents {
		return reading("delimited", "a.csv", joined("end", ",", n)+"\n"+joined("#", ",", n))
	}},
	{"delimited/cell", 6 * mib, false, func(n int) contents { return reading("delimited", "a.csv", "a,end\n1,"+times("x", n)) }},
	{"delimited/quoted cell", mib, false, func(n int) contents { return reading("delimited", "a.csv", "a,end\n1,\""+times("\"\",\n", n)+`"`) }},
	{"delimited/blank lines", mib, false, func(n int) contents {
		return reading("delimited", "a.csv", "a,b\n"+times("1,x\n", 999)+times("\n", n)+"2,end")
	}},
	{"delimited/repeated headers", 50_000, true, func(n int) contents { return reading("delimited", "a.csv", times("a,b\n1,end\n", n)) }},
	{"delimited/errors", 100_000, true, func(n int) contents {
		files := reading("delimited", "a.csv", "end,b\n"+times("x,y\n", n), "layout: [{name: end, type: integer}, {name: b, type: date}]")
		return files.with(contents{"a.flow": files["a.flow"] + "  - {name: Bad, kind: trash, from: Last/errors}\n"})
	}},
	{"text/records", 500_000, true, func(n int) contents { return reading("fixed-length", "a.txt", "a  b\n"+times("1  end\n", n)) }},
	{"text/columns", 2000, false, func(n int) contents {
		return reading("fixed-length", "a.txt", times("a   ", n)+"\n"+times(times("1   ", n)+"\n", 3)+times("end ", n))
	}},
	{"text/columns to write", listed, false, func(n int) contents {
		return also(wide(n), "fixed-length-destination, path: out/a.txt, columns: ["+joined("{name: c#, width: 3}", ",", n)+"]")
	}},
	{"text/report", 200_000, true, func(n int) contents {
		return reading("report", "a.txt", times("H x\n 1\n", n), `lines: [{name: H, role: header, pattern: '^H (?P<end>.+)'}, {name: D, pattern: '^ (?P<b>\d)'}]`)
	}},
	{"text/levels", 300_000, true, func(n int) contents {
		return writing("name: In, kind: multi-level-source, path: a.txt, levels: [{name: H, prefix: H}, {name: D, prefix: D, parent: H, carry: [end]}], "+
			"fields: [{level: H, name: end, width: 1}, {level: D, name: b, width: 1}]", "name: Last, kind: passthru, from: In/D").with(contents{"a.txt": times("Hx\nD1\n", n)})
	}},
	{"text/template", 100, false, func(n int) contents {
		return also(wide(n), "template-destination, path: out/a.html, record: '"+numbered("<td>{{c#}}</td>", n)+"'")
	}},

	{"json/records", 500_000, true, func(n int) contents { return reading("json", "a.json", "["+times(`{"a":1,"b":[2]},`, n)+`{"end":1}]`) }},
	{"json/keys", 1000, false, func(n int) contents {
		return reading("json", "a.jsonl", times("{"+joined(`"k#":"end"`, ",", n)+"}\n", 50))
	}},
	{"json/keys within", 100_000, true, func(n int) contents { return reading("json", "a.jsonl", numbered(`{"end":{"k#":1}}`+"\n", 3*n)) }},
	{"json/items", 500_000, false, func(n int) contents { return reading("json", "a.jsonl", `{"end":[1`+times(",1", n)+"]}") }},
	{"json/depth", 9, false, func(n int) contents {
		return reading("json", "a.jsonl", times(times(`{"end":`, n)+"1"+times("}", n)+"\n", 20_000))
	}},
	{"json/cell", 6 * mib, false, func(n int) contents { return reading("json", "a.json", `[{"end":"`+times("x", n)+`"}]`) }},

	{"xml/records", 300_000, true, func(n int) contents { return reading("xml", "a.xml", "<r>"+times(`<a b="1"><c>end</c></a>`, n)+"</r>") }},
	{"xml/attributes", 1000, false, func(n int) contents {
		return reading("xml", "a.xml", "<r>"+times("<a"+numbered(` k#="end"`, n)+"/>", 20)+"</r>")
	}},
	{"xml/names", 1000, false, func(n int) contents {
		return reading("xml", "a.xml", "<r>"+times("<a>"+numbered("<k#>end</k#>", n)+"</a>", 20)+"</r>", "records: a")
	}},
	{"xml/items", 200_000, false, func(n int) contents {
		return reading("xml", "a.xml", "<a>"+times("<b>end</b>", n)+"</a>", "records: a")
	}},
	{"xml/depth", 9, false, func(n int) contents {
		return reading("xml", "a.xml", "<r>"+times(times("<a>", n)+"end"+times("</a>", n), 20_000)+"</r>")
	}},
	{"xml/cell", mib, false, func(n int) contents { return reading("xml", "a.xml", "<a><end>"+times("&lt;x", n)+"</end></a>") }},
	{"xml/schema", 1000, false, func(n int) contents {
		return readingBySchema(`<element name="a"><complexType><all>` + numbered(`<element ref="my:e#"/>`, n) + "</all></complexType></element>" + numbered(`<element name="e#"/>`, n))
	}},

	{"workbook/rows", 100_000, true, func(n int) contents { return readingBook(bookOf(1, times(row(cell("end")+"<c><v>1</v></c>"), n))) }},
	{"workbook/columns", 1600, false, func(n int) contents {
		return readingBook(bookOf(1, row(numbered(cell("end#"), n))+times(row(times("<c><v>1</v></c>", n)), 20)))
	}},
	{"workbook/a far column", 500, true, func(n int) contents {
		return readingBook(bookOf(1, row(cell("end")+`<c r="XFD1" t="str"><v>b</v></c>`)+times(row("<c><v>1</v></c>"), n)))
	}},
	{"workbook/sheets", 500, false, func(n int) contents {
		return readingBook(bookOf(n, row(cell("end"))+row("<c><v>1</v></c>")), "sheet: '*'")
	}},
	{"workbook/named ranges", 10_000, false, func(n int) contents {
		parts := bookOf(1, row(cell("end"))+row("<c><v>1</v></c>"))
		parts["xl/workbook.xml"] = strings.Replace(parts["xl/workbook.xml"], "</sheets>", "</sheets><definedNames>"+numbered(`<definedName name="n_#">S1!A1</definedName>`, n)+"</definedNames>", 1)
		return readingBook(parts)
	}},
	{"workbook/shared texts", 100_000, false, func(n int) contents {
		return readingBook(bookOf(1, numbered(row(`<c t="s"><v>§</v></c>`), n)).with(contents{"xl/sharedStrings.xml": "<sst>" + numbered("<si><t>end#</t></si>", n) + "</sst>"}))
	}},
	{"workbook/xls", 6000, false, func(n int) contents { return reading("excel", "a.xls", biffOf(n, "end"), "header: false") }},
	{"workbook/columns to write", 1600, false, func(n int) contents { return also(wide(n), "excel-destination, path: out/a.xlsx") }},
	{"workbook/sheets to write", 500, false, func(n int) contents {
		return also("end\n"+numbered("#\n", n), "excel-destination, path: out/a.xlsx, sheet_by: end")
	}},

	{"dbf/records", 1_000_000, true, func(n int) contents { return reading("dbf", "a.dbf", dbfOf('C', "end", n)) }},
	{"dbf/memo", 6 * mib, false, func(n int) contents { return readingMemos(1, times("x", n)+"end") }},

	{"parquet/rows", 1_000_000, true, func(n int) contents {
		return readingParquet(parquet.Group{"end": parquet.Int(64)}, n, parquet.ValueOf(1).Level(0, 0, 0))
	}},
	{"parquet/columns", 3000, false, wideParquet},
	{"parquet/depth", 9, false, func(n int) contents { return deepParquet(n, 20_000) }},
	{"parquet/columns to write", 3000, false, func(n int) contents { return also(wide(n), "parquet-destination, path: out/a.parquet") }},
}

// TestGrowth allows ten times the input twenty times the time, where a square would be a hundred.
func TestGrowth(t *testing.T) {
	if !*long {
		t.Skip("it needs -long")
	}
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			run := func(n int) cost {
				r, said, used, err := capped(t, shape.input(n), most)
				if err != nil || !strings.Contains(r.read("out")["a.csv"], "end") {
					t.Fatalf("with %d it ends with %v, and says %.1000s", n, err, said)
				}
				return used
			}
			small, large := run(shape.n), run(10*shape.n)
			allowed := cost{20*small.time + time.Second/4, 12 * small.mib}
			if shape.streams {
				allowed.mib = 2 * small.mib
			}
			if t.Logf("%d: %v; ten times that: %v", shape.n, small, large); large.time > allowed.time || large.mib > allowed.mib {
				t.Errorf("that is more than %v", allowed)
			}
		})
	}
}
