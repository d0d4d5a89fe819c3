package delimited

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

func TestReading(t *testing.T) {
	long := strings.Repeat("1,x\n", 20_000)
	for _, c := range []struct {
		name, file, layout string
		source             Source
		want               string
		lines              []int64
		blank              int
		fault, warning     string
		err                string
	}{
		{name: "quotes", file: "a,b\n\"x,y\",\"say \"\"hi\"\"\"\n12\" pipe,\"\"\n\"two\nlines\",\nz,z", want: "x,y|say \"hi\" / 12\" pipe| / two\nlines|∅ / z|z", lines: []int64{2, 3, 4, 6}},
		{name: "mixed line ends", file: "a,b\r\n1,2\r3,4\n5,\"6\"\r\n7,8\r", want: "1|2 / 3|4 / 5|6 / 7|8", lines: []int64{2, 3, 4, 5}},
		{name: "pinned line end", file: "a,b\r\nx\ny,2\r\n", source: Source{Dialect: Dialect{LineEnd: "\r\n"}}, want: "x\ny|2"},
		{name: "wrong line end", file: "a,b\n1,2\n", source: Source{Dialect: Dialect{LineEnd: "\r\n"}}, err: "line_end"},
		{name: "blank rows", file: "\na,b\n\n1,2\n , \n,,,\n3,4\n", want: "1|2 / 3|4", blank: 3, lines: []int64{4, 7}},
		{name: "kept blank rows", file: "a,b\n\n1,2\n , \n", source: Source{Table: format.Table{KeepBlankRows: true}}, want: "∅|∅ / 1|2 / ∅|∅"},
		{name: "one column", file: "a\n1\n\n3\n", layout: "a:integer", want: "1 / ∅ / 3"},
		{name: "one column of decimal commas", file: "amount\n1,5\n2,25\n", want: "1,5 / 2,25"},
		{name: "one column of names", file: "name\nLi, Wei\nSilva, Ana\n", want: "Li, Wei / Silva, Ana"},
		{name: "too many", file: "a,b\n1,2\n1,\"2\",3\n4,5\n", want: "1|2 / ∅|∅ / 4|5", fault: `3||1,"2",3|the row has too many fields, 3 in place of 2`},
		{name: "too few", file: "a,b\n1,2\n3\n", want: "1|2 / ∅|∅", fault: "3||3|the row has too few fields"},
		{name: "every row too long", file: "a,b\n1,2,3\n", want: "∅|∅", fault: "too many"},
		{name: "text after a quote", file: "a,b\n\"x\"\"\"y,2\n3,4\n", want: "∅|∅ / 3|4", fault: `2||"x"""y,2|field 1 has text after`},
		{name: "unclosed quote", file: "a,b\n1,2\n\"x\ny\",\"3\n4,5\n", want: "1|2", err: "line 4: a quote opens here and is never closed"},
		{name: "unclosed header", file: "a,\"b\n1,2\n", err: "line 1: a quote opens"},
		{name: "unclosed header among semicolons", file: "a;\"b\n1;2\n", err: "line 1: a quote opens"},
		{name: "units", file: "a,b\n,kg\nx,1\ny,2\n", want: "x|1 / y|2", warning: "line 2: the row with \"kg\" is taken for units"},
		{name: "units that are wanted", file: "a,b\n,kg\nx,1\n", source: Source{Table: format.Table{Units: new(false)}}, want: "∅|kg / x|1"},
		{name: "a rule below the header", file: "a,b\n---,--\nx,y\n", want: "x|y", warning: "dashes"},
		{name: "a rule with plus signs", file: "a|b\n---+---\n1|y\n", want: "1|y", warning: "dashes"},
		{name: "the end mark of DOS", file: "a,b\r\n1,x\r\n\x1A", want: "1|x"},
		{name: "joined files", file: "a,b\n1,x\n2,y\na,b\n3,z\n", layout: "a:integer, b", want: "1|x / 2|y / 3|z", warning: "line 4: the header stands here again"},
		{name: "joined files with marks", file: "\uFEFF\"a\",b\nw,x\n\uFEFF\"a\",b\ny,z\n", want: "w|x / y|z", warning: "line 3: the header stands here again"},
		{name: "joined files of words", file: "a,b\nw,x\na,b\n", want: "w|x / a|b", warning: "line 3: this looks like the header again"},
		{name: "a page in its place", file: "<!DOCTYPE html>\n<p>Please log in</p>\n", err: "this is a web page"},
		{name: "JSON in its place", file: `{"error":"no such report"}`, err: "this is JSON"},
		{name: "JSON as lines", file: "{\"a\":1}\n", source: Source{Table: format.Table{Header: new(false)}, Dialect: Dialect{Delimiter: "\t"}}, want: `{"a":1}`},
		{name: "half a header", file: "kind,\nx,x\ny,y\n", want: "x|x / y|y"},
		{name: "a title above words", file: "Staff,\nname,city\nAnn,Oslo\n", want: "Ann|Oslo", warning: "if the table starts with it, set skip_rows: 0"},
		{name: "cut off below one record", file: "a,b,c\n1,2,3\nOnce upon a time", want: "1|2|3 / ∅|∅|∅", fault: "too few"},
		{name: "pinned units", file: "a,b\nname,sort\nx,y\n", source: Source{Table: format.Table{Units: new(true)}}, want: "x|y"},
		{name: "a word is no unit", file: "a,b\nx,pending\ny,1\nz,2\n", want: "x|pending / y|1 / z|2", warning: "units_row: true"},
		{name: "single quotes", file: "'a','b'\n'x,y','it''s'\n", want: "x,y|it's", warning: "single quotes are taken off"},
		{name: "single quotes where needed", file: "a,b\n'x,y',1\nz,2\n", want: "x,y|1 / z|2", warning: "single quotes"},
		{name: "apostrophes", file: "a,b\n't Hart,'007\n'x',2\n", want: "'t Hart|'007 / 'x'|2"},
		{name: "quotes as text", file: "a\tb\n\"Weird Al\" Y\t1\nz\t2\n", want: `"Weird Al" Y|1 / z|2`, warning: "plain text"},
		{name: "cut off in quotes", file: "a\tb\nx\t1\ny\t\"ab", want: "x|1", err: "never closed"},
		{name: "some trailing separators", file: "a,b\n1,2,\n3,4\n5,6,,\n", want: "1|2 / 3|4 / 5|6"},
		{name: "a separator in a value", file: "a,b,c\n1,Li, Wei,\n2,Bo,\n3,Al,x\n", want: "∅|∅|∅ / 2|Bo|∅ / 3|Al|x", fault: "too many"},
		{name: "some rows lack the trailing separator", file: "a,b,\n1,2\n3,4,\n", layout: "a, b", want: "1|2 / 3|4"},
		{name: "words without a header", file: "Lyon,France\nRome,Italy\nNice,France\nMetz,France\n", want: "Lyon|France / Rome|Italy / Nice|France / Metz|France", warning: "by position"},
		{name: "addresses without a header", file: "Al,a@x.org\nBo,b@x.org\nCy,c@y.org\n", want: "Al|a@x.org / Bo|b@x.org / Cy|c@y.org", warning: "by position"},
		{name: "note", file: "a,b\nx,1\n\nSource: us,\n", want: "x|1", blank: 1, warning: "taken for a note"},
		{name: "no quote", file: "a,b\n\"1,2\n", source: Source{Dialect: Dialect{Quote: NoQuote}}, want: `"1|2`},
		{name: "other quote", file: "a,b\n'1,''',2\n", source: Source{Dialect: Dialect{Quote: "'"}}, want: "1,'|2"},
		{name: "long delimiter", file: "a||b\nx|y|||\"z\n\"||\"||2\n", source: Source{Dialect: Dialect{Delimiter: "||"}}, want: `x|y||"z / |||2`},
		{name: "spaced", file: "a, b\nx, \"y,z\"\nw,  v\nu,\n", want: "x|y,z / w| v / u|∅"},
		{name: "spaced but for quotes", file: "a, b\nx,\"y,z\"\nw, v\n", want: "x|y,z / w|v"},
		{name: "header not spaced", file: "\"a\",\"b\"\nx, y\n", want: "x| y"},
		{name: "not all spaced", file: "a,b\nx, y\n", want: "x| y"},
		{name: "rest of line", file: "a,b\n1,x,y\n2,\"z\"\n3,\"q\" r\n", source: Source{RestOfLine: true}, want: `1|x,y / 2|z / 3|"q" r`},
		{name: "trim and null words", file: "a,b\n x , NA\n\"\",  \n", source: Source{Table: format.Table{Trim: true, NullWords: []string{"NA"}}}, want: "x|∅ / |∅"},
		{name: "strict values", file: "a,b\n 7 ,x\n2.75,y\n", layout: "a:integer, b", want: "7|x / ∅|y", fault: "3|a|2.75|"},
		{name: "by name", file: " B ,extra,A\n1,2,3\n", layout: "a, b", want: "3|1", warning: `"extra" is not in the layout`},
		{name: "names that differ in case", file: "A,a\n1,2\n", layout: "a, A", want: "2|1"},
		{name: "missing column", file: "a,c\n1,2\n", layout: "a, b", err: `line 1: there is no column "b"`},
		{name: "no column at all", file: "x,y\n1,2\n", layout: "a, b", err: "header: false"},
		{name: "repeated and empty names", file: "a,a,,a_2\n1,2,3,4\n", layout: "a, a_3, field_3, a_2", want: "1|2|3|4"},
		{name: "values without a heading", file: "a,b,\n1,2,\n3,4,x\n", layout: "a, b", want: "1|2 / 3|4", warning: "column 3 has values"},
		{name: "trailing separators", file: "a,b\n1,2,\n3,4,\n", layout: "a, b", want: "1|2 / 3|4"},
		{name: "no header", file: "x,1\ny,2\n", layout: "a, b:integer", want: "x|1 / y|2", warning: "by position"},
		{name: "pinned no header", file: "x,y\n", layout: "a, b", source: Source{Table: format.Table{Header: new(false)}}, want: "x|y"},
		{name: "title", file: "Sales, by item\n\nitem;n;note\nx;1;y\n", want: "x|1|y", warning: "taken for a title", lines: []int64{4}},
		{name: "padded title", file: "Sales,,\n,,\nitem,kind,note\nx,y,z\n", want: "x|y|z", warning: "title"},
		{name: "title and layout", file: "Made by,me\nitem,n\nx,1\n", layout: "item, n", want: "x|1", warning: "title"},
		{name: "sparse rows are no title", file: "name,city,,\nann,paris,,\nbob,rome,x,y\njoe,oslo,,\n", layout: "name, city, field_3, field_4", want: "ann|paris|∅|∅ / bob|rome|x|y / joe|oslo|∅|∅"},
		{name: "nor without a layout", file: "name,city,,\nann,paris,,\nbob,rome,x,y\njoe,oslo,u,v\n", want: "ann|paris|∅|∅ / bob|rome|x|y / joe|oslo|u|v"},
		{name: "names below a table", file: "key,v\np,0\nq,1\nk,v\nc,3\n", layout: "k, v", err: `line 1: there is no column "k"; the header has "key", "v"; if the table starts on line 4, below these rows, set skip_rows: 3`},
		{name: "a name below a list", file: "key\np\nq\nk\nc\n", layout: "k", err: `no column "k"`},
		{name: "short header", file: "name,city\np,Rome,it,x\n", want: "∅|∅", fault: "too many fields", warning: "if it is a title, set skip_rows: 1"},
		{name: "two tables", file: "name,city\nann,Rome\n\nid,n,note,more\n1,2,x,y\n3,4,x,y\n", err: "set skip_rows: 0 for the first, or skip_rows: 3 for the second"},
		{name: "lone values", file: "name,,\nann,,\nbob,x,y\njoe,u,v\n", err: "may start here"},
		{name: "keys and values", file: "Account;Main\nFrom;2024-01-01\nBalance;12\n\nday;n;note\n2024-01-02;1;x\n", want: "2024-01-02|1|x", warning: "taken for a title"},
		{name: "labels", file: "Region:;North\nUnit:;kg\nitem;kind;note\nx;y;z\n", want: "x|y|z", warning: "taken for a title"},
		{name: "stray quote", file: "k,v\na,1\n\"b,2\nc,3\n\"d\",4\ne,5\n", want: "a|1", err: "line 3: a quote opens here and runs on to line 5"},
		{name: "stray quotes that pair", file: "k,v\n\"b,2\nc,3\nd,4\"\ne,5\n", want: "∅|∅ / e|5", fault: "one row of the lines 2 to 4"},
		{name: "unnamed first column", file: ",name\nx,y\nz,w\n", want: "x|y / z|w"},
		{name: "skip", file: "a \"title\n\"more\na,b\n1,2\n", source: Source{Skip: new(2)}, want: "1|2", lines: []int64{4}},
		{name: "skip far", file: long + "a,b\n1,2\n", source: Source{Skip: new(20_000)}, want: "1|2", lines: []int64{20_002}},
		{name: "sep line", file: "sep=:\na:b\n1,5:2\n", want: "1,5|2", lines: []int64{3}},
		{name: "semicolons and decimal commas", file: "a;b\n1,5;2,5\n3,5;4,5\n", want: "1,5|2,5 / 3,5|4,5"},
		{name: "semicolons in values", file: "a,b\nx;y;z,1\nu;v;w,2\n", want: "x;y;z|1 / u;v;w|2"},
		{name: "total", file: "a,b\nx,1\ny,2\nTotal,3\n", want: "x|1 / y|2", warning: `line 4: "Total" is taken for a total`},
		{name: "UTF-8 mark", file: "\xEF\xBB\xBF\"a\",b\né,2\n", layout: "a, b", want: "é|2"},
		{name: "UTF-16", file: "\xFF\xFEa\x00\t\x00b\x00\n\x00\xE9\x00\t\x00\xFD\xFF", want: "é|\uFFFD"},
		{name: "broken UTF-16", file: "\xFE\xFF\x00a\x00\n\x00x\x00\n\xD8\x00\x00y", want: "x", err: "line 3: the text is not utf-16be"},
		{name: "named encoding", file: "a\n\x80\n", source: Source{Dialect: Dialect{Encoding: "windows-1252"}}, want: "€"},
		{name: "bytes that the encoding lacks", file: "a\nx\n\x81\n", source: Source{Dialect: Dialect{Encoding: "windows-1252"}}, want: "x", err: "line 3"},
		{name: "a bad byte in UTF-8", file: "a\néé\n\xE9\nx\n", want: "éé", err: "line 3: the text is not utf-8; set encoding"},
		{name: "empty", err: "nothing to read"},
		{name: "empty without a header", layout: "a", source: Source{Table: format.Table{Header: new(false)}}},
		{name: "header alone", file: "a,b", layout: "a, b:date"},
		{name: "a workbook", file: "PK\x03\x04", err: "workbook"},
	} {
		for _, blockSize := range []int{1, 5, format.BlockSize} {
			t.Run(fmt.Sprint(c.name, " ", blockSize), func(t *testing.T) {
				c.source.Path, c.source.Layout = formattest.File(t, []byte(c.file)), formattest.Layout(c.layout)
				got := formattest.Read(t, c.source, blockSize)
				if got.String() != c.want || got.Blank != c.blank || c.lines != nil && !slices.Equal(got.Lines, c.lines) {
					t.Errorf("got %q on lines %v, with %d blank; want %q, %v, %d", got, got.Lines, got.Blank, c.want, c.lines, c.blank)
				}
				formattest.Mentions(t, "faults", got.Faults, c.fault)
				formattest.Mentions(t, "warnings", got.Warnings, c.warning)
				formattest.Fails(t, got.Err, c.err)
			})
		}
	}
}

func TestLateErrorsNameTheirLines(t *testing.T) {
	start := "a,b\n" + strings.Repeat("1,x\r\n", 30_000)
	for end, want := range map[string]string{
		"2,éé\xE9\n": "line 30002: the text is not utf-8",
		"2,\"" + strings.Repeat("no end\n", format.MaxRecord/7+1000): "line 30002: a quote opens here and is not closed within 64 MiB",
	} {
		rows := 0
		err := formattest.Each(t, Source{Table: tableAt(formattest.File(t, []byte(start+end)))}, 4096, func(_ *column.Arena, r format.Records) { rows += r.Batch.Len })
		if formattest.Fails(t, err, want); rows != 30_000 {
			t.Errorf("%d records came before the error", rows)
		}
	}
}

func TestLateEncoding(t *testing.T) {
	file := "a,b\n" + strings.Repeat("1,x\n", 30_000) + "2,Fran\xE7ois est all\xE9 \xE0 l'\xE9cole\n"
	for _, size := range []int{1000, format.BlockSize} {
		got := formattest.Read(t, Source{Table: tableAt(formattest.File(t, []byte(file)))}, size)
		if formattest.Fails(t, got.Err, ""); len(got.Rows) != 30_001 || got.Rows[30_000][1] != "François est allé à l'école" {
			t.Errorf("the last of %d records is %q", len(got.Rows), got.Rows[len(got.Rows)-1])
		}
		formattest.Mentions(t, "warnings", got.Warnings, "read as windows-1252")
	}
}

func TestMissingFile(t *testing.T) {
	_, err := Source{Table: tableAt("nowhere.csv")}.Inspect(t.Context(), 0)
	formattest.Fails(t, err, "nowhere.csv: there is no such file")
}

func TestProposing(t *testing.T) {
	for _, c := range []struct{ file, want, doubt string }{
		{file: "a,b,\n1,x,\n", want: "a:integer, b", doubt: `neither heading nor values is left out; to read it, add "field_3"`},
		{file: "\"id,n\"\n\"1,x\"\n", want: "id,n", doubt: "whole lines stand in quotes"},
		{file: "id  n\n1   2\n", want: "id  n", doubt: "fixed-length"},
		{file: "a b c\n1 x 2\n", want: "a b c", doubt: `set delimiter: " "`},
		{file: "full name\nAnn Lee\n", want: "full name"},
		{file: "a,field_2\n1,\n", want: "a:integer, field_2"},
		{file: "1,x\n2,y\n", want: "field_1:integer, field_2"},
		{file: "item,2023,2024\nx,1,2\n", want: "item, 2023:integer, 2024:integer"},
		{file: "a;b\n1,5;1,234\n", want: "a:decimal(1):#.##0,##, b:decimal(3):#.##0,##"},
		{file: "a;b\n1,5;1.234\n", want: "a:decimal(1):#.##0,##, b:integer:#.##0,##", doubt: "read as thousands"},
		{file: "a;b\nx;379\ny;1.234\n", want: "a, b", doubt: "decimals or thousands"},
		{file: "a;b\n" + strings.Repeat("2.590;1.200\n", 10) + "379;3.400\n", want: "a, b", doubt: "field a: stays text|field b: stays text"},
		{file: "a,b\nx,379\ny,1.234\n", want: "a, b:decimal(3)"},
		{file: "a;b\n1.5;1,234\n", want: "a:decimal(1), b", doubt: "field b: stays text"},
		{file: "a,b\n" + strings.Repeat("1,01/02/2024\n", 200_000) + "1.25,13/02/2024\n", want: "a:decimal(2), b:date:dd/MM/yyyy"},
	} {
		got, err := Source{Table: tableAt(formattest.File(t, []byte(c.file)))}.Propose(t.Context(), format.Whole)
		if layout := formattest.Describe(got.Layout); err != nil || layout != c.want {
			t.Errorf("%.30q: got %s, %v; want %s", c.file, layout, err, c.want)
		}
		var doubts []string
		for _, doubt := range got.Doubts {
			doubts = append(doubts, doubt.Detail())
		}
		formattest.Mentions(t, "doubts", doubts, strings.Split(c.doubt, "|")...)
	}
}

func TestSampleSaysThatItIsOne(t *testing.T) {
	for rows, want := range map[int]bool{10: false, 1_000_000: true} {
		got, err := Source{Table: tableAt(formattest.File(t, []byte("a,b\n"+strings.Repeat("1,2\n", rows))))}.Propose(t.Context(), format.Sample)
		if err != nil || got.Sampled != want {
			t.Errorf("%d rows: sampled is %v, with %v", rows, got.Sampled, err)
		}
	}
}

func tableAt(path string) format.Table { return format.Table{File: format.File{Path: path}} }
