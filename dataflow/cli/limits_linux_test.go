package cli_test

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"sluice/dataflow/cli"
)

func init() {
	// A child's usage has the memory of its parent too, so this one tells its own.
	programs["sluice-with-its-status"] = func() {
		code := cli.Main(os.Args[1:], nil)
		fmt.Printf("%s", must(os.ReadFile("/proc/self/status")))
		os.Exit(code)
	}
}

// A cost is the time of all cores, and the most memory.
type cost struct {
	time time.Duration
	mib  int
}

func (c cost) String() string { return fmt.Sprintf("%.2f s, %d MiB", c.time.Seconds(), c.mib) }

var peak = regexp.MustCompile(`(?s)Name:\t.*VmHWM:\s*(\d+).*`)

// capped runs a.flow on two threads. The system ends it past a cost.
func capped(t *testing.T, files contents, most cost) (r *rig, said string, used cost, err error) {
	old := contents{"a.csv": "old\n"}
	r = newRig(t, files)
	r.write("out", old)
	r.old = old
	cmd := r.command("prlimit", fmt.Sprint("--cpu=", int(most.time.Seconds())), fmt.Sprint("--data=", most.mib*mib), "sluice-with-its-status", "run", "a.flow")
	cmd.Env = append(cmd.Env, "GOMAXPROCS=2")
	output, err := cmd.CombinedOutput()
	status := peak.FindSubmatch(output)
	if status == nil {
		t.Fatalf("it does not end by itself within %v: %v\n%.1500s", most, err, output)
	}
	used = cost{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), must(strconv.Atoi(string(status[1]))) >> 10}
	return r, string(peak.ReplaceAll(output, nil)), used, err
}

// What a refusal may cost. The memory is all that the program has asked for, which is more than it uses.
var (
	little = cost{5 * time.Second, 512}
	much   = cost{30 * time.Second, 1536}
	most   = cost{60 * time.Second, 6144}
)

// limits has an input past each. Those that cost little are tried always.
var limits = []struct {
	name, words string
	cost        cost
	input       func() contents
}{
	{"flow/size", "larger than 16 MB", little, func() contents { return contents{"a.flow": "sluice: 1" + times("\n", 16*mib)} }},
	{"flow/depth", "nested more than 64 deep", little, func() contents { return writing("a: " + times("[", 65) + times("]", 65)) }},
	{"flow/far more depth", "depth", little, func() contents { return writing("a: " + times("[", mib)) }},
	{"flow/values", "2000000 lines and commas", little, func() contents { return writing("a: [" + times("a,", 7*mib) + "]") }},
	{"flow/aliases", "2000000 values", little, func() contents { return writing("a0: &a0 [a]" + numbered(", a#: &a# [*a§, *a§, *a§, *a§]", 20)) }},
	{"flow/aliased text", "64 MB", little, func() contents { return writing("a: &a " + times("a", mib) + ", b: [" + times("*a,", 65) + "]") }},
	{"flow/name", "at most 200 characters", little, func() contents { return writing("kind: trash, name: " + times("a", 201)) }},
	{"flow/subflow depth", "more than 50 deep", little, func() contents { return calling("subflow", 51, 1) }},
	{"flow/subflow objects", "100000 objects", much, func() contents { return calling("subflow", 10, 10) }},
	{"flow/workflow depth", "more than 50 deep", little, func() contents { return calling("run-flow", 51, 1) }},
	{"flow/workflow objects", "100000 objects", much, func() contents { return calling("run-flow", 10, 10) }},
	{"flow/ports", "1 to 1000 parts", little, func() contents { return through("a\n1\n", "name: Last, kind: partition, from: In, parts: 2000000000") }},
	{"flow/flattened fields", "at most 10000 fields", little, func() contents {
		return writing("name: In, kind: json-source, path: a.jsonl", "name: Last, kind: tree-transform, from: In, collections: [{name: a, action: flatten, count: 2000000000}]").
			with(contents{"a.jsonl": `{"a":[1]}`})
	}},

	{"expression/length", "at most 100000 characters", little, func() contents { return computing("a\n1\n", `"`+times("a", 100_000)+`"`) }},
	{"expression/nesting", "at most 200 deep", little, func() contents { return computing("a\n1\n", times("(", 200)+"a"+times(")", 200)) }},
	{"expression/operators", "at most 2000 operators", little, func() contents { return computing("a\n1\n", "a"+times("+a", 2001)) }},
	{"expression/list", "at most 2000 values", little, func() contents { return computing("a\n1\n", "a in (a"+times(",a", 2000)+")") }},
	{"expression/padding", "at most 100000 characters", little, func() contents { return computing("a\n9000000000000\n", `PadLeft("a", a)`) }},
	{"expression/text", "at most 256 MiB of text", little, func() contents { return computing("a\n"+times("x", 20_000), `Replace(a, "x", a)`) }},
	{"expression/text of a block", "at most 256 MiB of text", most, func() contents { return computing("a\n"+times("100000\n", 20_000), `Repeat("x", a)`) }},
	{"expression/compared text", "limit is 10,000 bytes", little, func() contents { return computing("a\n"+times("x", 10_001), "EditDistance(a, a)") }},
	{"expression/pattern", "at most 100000 bytes", little, func() contents { return computing("a\n"+times("x", 100_001), "Matches(a, a)") }},
	{"expression/repeats in a pattern", "invalid repeat count", little, func() contents { return computing("a\nx\n", `Matches(a, "((x{100}){100}){100}")`) }},
	{"value/digits", "38 digits", little, func() contents {
		return reading("delimited", "a.csv", "a\n"+times("9", mib), "layout: [{name: a, type: decimal}]")
	}},
	{"value/group", "more than 256 MiB", much, func() contents {
		return writing("name: In, kind: delimited-source, path: a.csv.gz", "name: Last, kind: aggregate, from: In, fields: [{field: a, function: concatenate}]").
			with(contents{"a.csv.gz": gzipped("a\n", 1) + gzipped(numbered(times("x", 500)+"#\n", 1000), 600)})
	}},

	{"files/gzip", "500 times its size", much, func() contents {
		return reading("delimited", "a.csv.gz", gzipped(times(times("x", 9999)+"\n", 1000), 40))
	}},
	{"files/zip", "500 times its size", little, func() contents { return reading("delimited", "a.zip", zipped(nil, claim{"a.csv", 257 * mib, 501})) }},
	{"files/count", "more than 1000000 files", much, func() contents {
		members := contents{}
		for i := range 1_000_001 {
			members[fmt.Sprint(i, ".csv")] = ""
		}
		return reading("delimited", "a.zip", zipped(members))
	}},
	{"files/folder depth", "more than 200 deep", little, func() contents {
		return writing("name: Last, kind: delimited-source, path: 'in/**/a.csv'").with(contents{"in/" + times("a/", 201) + "a.csv": "a\n1\n"})
	}},
	{"files/values to split by", "more than 5000 values", much, func() contents {
		return also("a\n"+numbered("#\n", 5001), "delimited-destination, path: 'out/*.csv', split_by: a")
	}},

	{"delimited/record", "longer than 64 MiB", much, func() contents { return reading("delimited", "a.csv", "a,b\n1,"+times("x", 65*mib)) }},
	{"delimited/later record", "longer than 64 MiB", much, func() contents { return reading("delimited", "a.csv", "a,b\n"+times("1,x\n", 99)+times("x", 65*mib)) }},
	{"delimited/open quote", "not closed within 64 MiB", much, func() contents { return reading("delimited", "a.csv", "a,b\n1,\""+times("x,y\n", 17*mib)) }},
	{"delimited/later open quote", "not closed within 64 MiB", much, func() contents {
		return reading("delimited", "a.csv", "a,b\n"+times("1,x\n", 100_000)+`2,"`+times("x,y\n", 50*mib))
	}},
	{"delimited/columns", "may have is 100000", little, func() contents { return reading("delimited", "a.csv", joined("c#", ",", 100_001)) }},
	{"delimited/far more columns", "may have is 100000", much, func() contents { return reading("delimited", "a.csv", times("a,", 30*mib)) }},
	{"delimited/far more fields", "62914561 in place of 2", much, func() contents {
		return reading("delimited", "a.csv", "a,b\n"+times("1,x\n", 99)+"1"+times(",", 60*mib-1)+",x\n"+times("1,x\n", 99))
	}},
	{"text/line", "longer than 64 MiB", much, func() contents { return reading("fixed-length", "a.txt", times("x", 65*mib)) }},
	{"text/position", "past position 67108864", little, func() contents {
		return reading("fixed-length", "a.txt", "x", "columns: [{name: a, width: 900000000}]")
	}},
	{"text/length to write", "67108864", little, func() contents {
		return also("a\n1\n", "fixed-length-destination, path: out/a.txt, columns: [{name: a, width: 1}], record_length: 900000000")
	}},

	{"json/record", "longer than 64 MiB", much, func() contents { return reading("json", "a.json", `[{"a":"`+times("x", 64*mib)+`"}]`) }},
	{"json/line", "longer than 64 MiB", little, func() contents { return reading("json", "a.jsonl", `{"a":"`+times("x", 64*mib)+`"}`) }},
	{"json/depth", "more than 100 deep", little, func() contents { return reading("json", "a.json", times(`{"a":`, mib)) }},
	{"json/keys", "more than 10000 different names", little, func() contents { return reading("json", "a.jsonl", numbered(`{"k#":1}`+"\n", 10_001)) }},
	{"json/keys in all", "100000 in all", little, func() contents {
		return reading("json", "a.jsonl", numbered(`{"k#":{`+joined(`"k#":1`, ",", 1000)+"}}\n", 101))
	}},

	{"xml/record", "longer than 64 MiB", much, func() contents {
		return reading("xml", "a.xml", "<r><a>"+times("<b>x</b>", 9*mib)+"</a></r>", "records: /r/a")
	}},
	{"xml/comment", "does not end within 64 MiB", much, func() contents { return reading("xml", "a.xml", "<r><a>1</a><a>2</a><!--"+times("x", 65*mib)) }},
	{"xml/depth", "more than 100 deep", little, func() contents { return reading("xml", "a.xml", times("<a>", mib)) }},
	{"xml/names", "more than 10000 different names", little, func() contents { return reading("xml", "a.xml", "<r>"+numbered("<a><k#>1</k#></a>", 10_001)+"</r>") }},
	{"xml/attributes", "more than 10000 attributes", little, func() contents { return reading("xml", "a.xml", "<a"+numbered(` k#="1"`, 10_001)+"/>") }},
	{"xml/namespaces", "1000 namespaces", little, func() contents { return reading("xml", "a.xml", "<a"+numbered(` xmlns:k#="a"`, 1001)+"/>") }},
	{"xml/entity text", "more than 8 MiB of text", little, func() contents {
		return reading("xml", "a.xml", `<!DOCTYPE a [<!ENTITY e0 "x">`+numbered(`<!ENTITY e# "`+times("&e§;", 10)+`">`, 15)+"]><a>&e15;</a>")
	}},
	{"xml/entity depth", "more than 20 deep", little, func() contents { return reading("xml", "a.xml", `<!DOCTYPE a [<!ENTITY e "&e;">]><a>&e;</a>`) }},
	{"xml/around a record", "more than 100000 elements", little, func() contents {
		return reading("xml", "a.xml", "<r>"+times("<b/>", 100_001)+"<a/></r>", "records: /r/a", "layout: [{name: b, path: 'count(../b)'}]")
	}},
	{"xml/schema files", "more than 1000 files", little, func() contents {
		files := readingBySchema(numbered(`<include schemaLocation="#.xsd"/>`, 1000))
		for i := range 1000 {
			files[fmt.Sprint(i+1, ".xsd")] = schemaOf("")
		}
		return files
	}},
	{"xml/schema size", "longer than 64 MiB", much, func() contents { return readingBySchema(times(" ", 64*mib)) }},
	{"xml/schema fields", "more than 100000 fields", much, func() contents {
		return readingBySchema(`<element name="a" type="my:t15"/><complexType name="t0"/>` +
			numbered(strings.ReplaceAll(`<complexType name="t#"><all>`+numbered(`<element name="e#" type="my:t!"/>`, 10)+"</all></complexType>", "!", "§"), 15))
	}},

	{"workbook/rows", "1048576", little, func() contents { return readingBook(bookOf(1, row(cell("a"))+`<row r="1048577"/>`)) }},
	{"workbook/columns", "16384", little, func() contents { return readingBook(bookOf(1, row(times(cell("a"), 16_385)))) }},
	{"workbook/row", "more than 64 MiB", much, func() contents { return readingBook(bookOf(1, row(cell(times("x", 200*mib))))) }},
	{"workbook/ratio", "500 times its size", little, func() contents {
		return reading("excel", "a.xlsx", zipped(bookOf(1, ""), claim{"xl/2.xml", 257 * mib, 501}))
	}},
	{"workbook/styles", "more than 256 MiB", little, func() contents {
		return reading("excel", "a.xlsx", zipped(bookOf(1, ""), claim{"xl/styles.xml", 257 * mib, 400}))
	}},
	{"workbook/shared texts", "more than 2 GiB", little, func() contents {
		return reading("excel", "a.xlsx", zipped(bookOf(1, row(`<c t="s"><v>0</v></c>`)), claim{"xl/sharedStrings.xml", 2049 * mib, 400}))
	}},
	{"workbook/repeats of a text", "more than 512 MiB", most, func() contents {
		return readingBook(bookOf(1, row(times(`<c t="s"><v>0</v></c>`, 10_000))).with(contents{"xl/sharedStrings.xml": "<sst><si><t>" + times("x", 4*mib) + "</t></si></sst>"}))
	}},
	{"workbook/blank rows", "too large to read as records", most, func() contents {
		return readingBook(bookOf(1, row(numbered(cell("c#"), 10_000))+numbered(`<row r="#000">`+cell("x")+"</row>", 1000)), "keep_blank_rows: true")
	}},
	{"workbook/rows to write", "1048576 rows", little, func() contents { return also("a\n"+times("1\n", 1<<20), "excel-destination, path: out/a.xlsx") }},
	{"workbook/columns to write", "room for 16384", little, func() contents { return also(joined("c#", ",", 16_385), "excel-destination, path: out/a.xlsx") }},
	{"workbook/sheets to write", "more than 5000 values", little, func() contents {
		return also("a\n"+numbered("#\n", 5001), "excel-destination, path: out/a.xlsx, sheet_by: a")
	}},
	{"workbook/text to write", "a cell holds 32767", little, func() contents { return also("a\n"+times("x", 32_768), "excel-destination, path: out/a.xlsx") }},
	{"workbook/xls", "at most 1 GiB", much, func() contents { return reading("excel", "a.xls", biffOf(1, "a")+times("\x00", 1024*mib)) }},

	{"dbf/memo", "more than 64 MiB", much, func() contents { return readingMemos(1, times("x", 65*mib)) }},
	{"dbf/repeats of a memo", "more than 512 MiB", most, func() contents { return readingMemos(256, times("x", 60*mib)) }},
	{"dbf/count", "cut off after 1 of its 4294967295", little, func() contents {
		table := dbfOf('C', "a", 1)
		return reading("dbf", "a.dbf", table[:4]+"\xFF\xFF\xFF\xFF"+table[8:])
	}},

	{"parquet/depth", "more than 100 deep", little, func() contents { return deepParquet(201, 1) }},
	{"parquet/columns to write", "at most 65535", much, func() contents { return also(joined("c#", ",", 65_536), "parquet-destination, path: out/a.parquet") }},
	{"parquet/ratio", "500 times its size", much, func() contents {
		return readingParquet(parquet.Group{"a": parquet.String()}, 3000, parquet.ValueOf(times("x", 100_000)).Level(0, 0, 0))
	}},
	{"parquet/row", "more than 1024 MiB", most, func() contents {
		values := make([]parquet.Value, 1100)
		for i, text := 0, times("x", mib); i < len(values); i++ {
			values[i] = parquet.ValueOf(text).Level(min(i, 1), 1, 0)
		}
		return readingParquet(parquet.Group{"a": parquet.Repeated(parquet.Encoded(parquet.String(), &parquet.RLEDictionary))}, 1, values...)
	}},
}

func TestLimits(t *testing.T) {
	for _, limit := range limits {
		if limit.cost != little && !*long {
			continue
		}
		t.Run(limit.name, func(t *testing.T) {
			r, said, used, err := capped(t, limit.input(), limit.cost)
			if err == nil || !strings.Contains(said, limit.words) {
				t.Errorf("it ends with %v, and says %.1000s", err, said)
			} else if !maps.Equal(r.read("out"), r.old) || len(r.read("tmp")) > 0 {
				t.Error("it has changed the outputs, or left temporary files")
			}
			t.Log(used)
		})
	}
}
