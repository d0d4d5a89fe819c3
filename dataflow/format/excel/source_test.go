package excel

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"go.uber.org/goleak"

	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func at(path string) format.Table { return format.Table{File: format.File{Path: path}} }

// bookOf makes a workbook around some rows. Its styles from 1 on are a date, a
// datetime, a time, elapsed time and a five-digit code.
func bookOf(t *testing.T, rows, properties string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, part := range [][2]string{
		{"xl/workbook.xml", `<workbook xmlns:r="r"><workbookPr ` + properties + `/><sheets><sheet name="Data" r:id="a"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="a" Type="x/worksheet" Target="/xl/s.xml"/></Relationships>`},
		{"xl/styles.xml", `<styleSheet><numFmts><numFmt numFmtId="170" formatCode="00000"/></numFmts><cellXfs><xf/><xf numFmtId="14"/>` +
			`<xf numFmtId="22"/><xf numFmtId="21"/><xf numFmtId="46"/><xf numFmtId="170"/></cellXfs></styleSheet>`},
		{"xl/sharedStrings.xml", `<sst><si><t>a</t></si><si><r><rPr><b/></rPr><t>b</t></r><r><t>c</t></r><rPh><t>hint</t></rPh></si><si/></sst>`},
		{"xl/s.xml", `<worksheet><sheetData>` + rows + `</sheetData><rowBreaks/></worksheet>`},
	} {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: part[0]})
		if err == nil {
			_, err = w.Write([]byte(part[1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// rowsOf turns "a|1 / b|2" into rows without references.
func rowsOf(table string) string {
	var xml strings.Builder
	for row := range strings.SplitSeq(table, " / ") {
		xml.WriteString("<row>")
		for cell := range strings.SplitSeq(row, "|") {
			if cell != "" && strings.Trim(cell, "0123456789.") == "" {
				xml.WriteString("<c><v>" + cell + "</v></c>")
			} else {
				xml.WriteString(`<c t="inlineStr"><is><t>` + cell + "</t></is></c>")
			}
		}
		xml.WriteString("</row>")
	}
	return xml.String()
}

// FuzzCells reads a sheet with the layout that it proposes, in blocks of two sizes.
func FuzzCells(f *testing.F) {
	f.Add(rowsOf("Title / k|v / a|1.5 / b|2 / Total|3.5"))
	f.Add(rowsOf("k|v|w") + `<row r="3" hidden="1"><c r="A3" t="s"><v>1</v></c><c s="1"><v>45000</v></c><c t="b"><v>1</v></c></row>` +
		`<row><c t="e"><v>#N/A</v></c><c s="4"><f>A1</f><v>1.5E-2</v></c><c t="inlineStr"><is><r><t>_x000A_&amp;<![CDATA[<]]></t></r></is></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		source := Source{Table: at(formattest.File(t, bookOf(t, rows, "")))}
		proposal, err := source.Propose(t.Context(), format.Whole)
		if err != nil {
			return
		}
		source.Layout = proposal.Layout
		whole := formattest.Read(t, source, format.BlockSize)
		if got := formattest.Read(t, source, 16); whole.Err == nil && (got.Err != nil || got.String() != whole.String()) {
			t.Errorf("small blocks give %s, %v\nand one block %s", got, got.Err, whole)
		}
	})
}

func TestCells(t *testing.T) {
	for _, c := range []struct{ cell, field, properties, want, fault string }{
		{cell: `<c><v>32.380000000000003</v></c>`, field: ":decimal(2)", want: "32.38"},
		{cell: `<c><v>1.0</v></c>`, want: "1"},
		{cell: `<c><v>1.5E-2</v></c>`, want: "0.015"},
		{cell: `<c><v>1.234</v></c>`, field: ":decimal(3):#.##0,00", want: "1.234"},
		{cell: `<c t="str"><f>A1</f><v>1.234</v></c>`, field: ":decimal(3):#.##0,00", want: "1234.000"},
		{cell: `<c s="5"><v>2134</v></c>`, want: "02134"},
		{cell: `<c><v>2.75</v></c>`, field: ":integer", want: "∅", fault: "not an integer"},
		{cell: `<c s="1"><v>45322</v></c>`, field: ":date:MM/dd/yyyy", want: "2024-01-31"},
		{cell: `<c s="1"><v>43860</v></c>`, properties: `date1904="1"`, want: "2024-01-31"},
		{cell: `<c s="1"><v>45322.5</v></c>`, field: ":date", want: "∅", fault: "time of day"},
		{cell: `<c s="1"><v>59</v></c>`, want: "1900-02-28"},
		{cell: `<c s="1"><v>60</v></c>`, want: "∅", fault: "29 February 1900"},
		{cell: `<c s="1"><v>1E+20</v></c>`, want: "∅", fault: "is none"},
		{cell: `<c s="2"><v>45322.336805555555</v></c>`, want: "2024-01-31 08:05:00"},
		{cell: `<c s="3"><v>0.5000014236111</v></c>`, want: "12:00:00.123"},
		{cell: `<c s="4"><v>1.5</v></c>`, want: "36:00:00"},
		{cell: `<c t="d" s="1"><v>2024-01-31T00:00:00</v></c>`, want: "2024-01-31"},
		{cell: `<c t="b"><v>1</v></c>`, want: "true"},
		{cell: `<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`, want: "∅", fault: "2|v|#DIV/0!|"},
		{cell: `<c t="e"><v>#N/A</v></c>`, want: "∅"},
		{cell: `<c><f>1+1</f><v/></c>`, want: "∅", fault: "no saved result"},
		{cell: `<c t="inlineStr"><v>1.0</v><is><t>1.</t></is></c>`, want: "1."},
		{cell: `<c><f>1-1</f><v>0</v></c>`, want: "0"},
		{cell: `<c><f>1+1</f><v>0</v></c>`, properties: `/><calcPr calcId="124519" fullCalcOnLoad="1"`, want: "∅", fault: "no saved result"},
		{cell: `<c><f>1+1</f><v>2</v></c>`, properties: `/><calcPr calcId="124519" fullCalcOnLoad="1"`, want: "2"},
		{cell: `<c t="str"><f>""</f><v></v></c>`, want: "∅"},
		{cell: "<!-- c --><c\n t = 's' >\n<v>1</v>\n</c >", want: "bc"},
		{cell: `<c t="s"><v>2</v></c>`, want: "∅"},
		{cell: `<c t="inlineStr"><is><t>&lt;&#233;&#x20AC;<![CDATA[<&>]]>_x000D__x005F_x0041_</t></is></c>`, want: "<é€<&>\r_x0041_"},
	} {
		book := bookOf(t, rowsOf("k|v")+`<row><c t="s"><v>0</v></c>`+c.cell+"</row>", c.properties)
		source := Source{Table: format.Table{File: format.File{Path: formattest.File(t, book)}, Layout: formattest.Layout("k, v" + c.field), NullWords: []string{"#N/A"}}}
		got := formattest.Read(t, source, format.BlockSize)
		if got.String() != "a|"+c.want || got.Err != nil {
			t.Errorf("%s: got %q, %v; want %q", c.cell, got, got.Err, c.want)
		}
		formattest.Mentions(t, "faults of "+c.cell, got.Faults, c.fault)
	}
}

func TestTables(t *testing.T) {
	for _, c := range []struct {
		name, rows, layout, area string
		table                    format.Table
		want                     string
		lines                    []int64
		blank                    int
		warning, err             string
	}{
		{name: "by name", rows: rowsOf("B|extra|a / 1|2|3"), layout: "a, b", want: "3|1", warning: `"extra"`},
		{name: "missing column", rows: rowsOf("a|c / 1|2"), layout: "a, b", err: `no column "b"`},
		{name: "title and indent", rows: rowsOf("Sales /  / |a|b / |x|1"), layout: "a, b", want: "x|1", warning: "title", lines: []int64{4}},
		{name: "sparse rows are no title", rows: rowsOf("name|city / ann|Rome / bob|Oslo|x|y / joe|Bern|u|v"), want: "ann|Rome|∅|∅ / bob|Oslo|x|y / joe|Bern|u|v"},
		{name: "names below a table", rows: rowsOf("key|v / p|0 / k|v / c|3"), layout: "k, v", err: "start_cell: A3"},
		{name: "range", rows: rowsOf("n|n|n / n|a|b|n / n|x|1|n / n|n|n"), area: "B2:C3", want: "x|1"},
		{name: "no header", rows: rowsOf(" / |x|1 / |y|2"), layout: "a, b", table: format.Table{Header: new(false)}, want: "x|1 / y|2"},
		{name: "blank rows", rows: rowsOf("a|b / | ") + `<row r="5"><c r="B5"><v>1</v></c></row><row r="9"><c s="1"/></row>`, layout: "a, b", want: "∅|1", blank: 3},
		{name: "kept blank rows", rows: rowsOf("a|b") + `<row r="3"><c><v>1</v></c></row><row/>`, table: format.Table{KeepBlankRows: true}, want: "∅|∅ / 1|∅", lines: []int64{2, 3}},
		{name: "one column", rows: rowsOf("a / 1") + `<row r="4"><c><v>3</v></c></row>`, want: "1 / ∅ / 3"},
		{name: "empty", err: `the sheet "Data" is empty`},
		{name: "rows out of order", rows: `<row r="2"/><row r="1"/>`, err: "row 1 follows row 2"},
		{name: "a cell twice", rows: `<row><c r="A1"><v>1</v></c><c r="A1"><v>2</v></c></row>`, err: "damaged"},
		{name: "lost text", rows: `<row><c t="s"><v>3</v></c></row>`, err: "not there"},
		{name: "broken XML", rows: `<row><c><v>3</v>`, err: "not well formed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			area, _ := ParseArea(c.area)
			c.table.Layout = formattest.Layout(c.layout)
			c.table.Path = formattest.File(t, bookOf(t, c.rows, ""))
			got := formattest.Read(t, Source{Table: c.table, Area: area}, 1)
			if got.String() != c.want || got.Blank != c.blank || c.lines != nil && !slices.Equal(got.Lines, c.lines) {
				t.Errorf("got %q on rows %v, with %d blank; want %q, %v, %d", got, got.Lines, got.Blank, c.want, c.lines, c.blank)
			}
			formattest.Mentions(t, "warnings", got.Warnings, c.warning)
			formattest.Fails(t, got.Err, c.err)
		})
	}
}

func TestProposalsReadColumnsOfTextAndNumbers(t *testing.T) {
	for cells, want := range map[[2]string]string{
		{"1.234,5", "2.125"}: "1234.500 / 2.125", {"2,5", "1.5"}: "2.5 / 1.5", {"1,234", "1000.125"}: "1,234 / 1000.125", {"1.5", "0.25"}: "1.50 / 0.25",
		{"0.50", "1E+20"}: "0.5 / 100000000000000000000",
	} {
		rows := rowsOf("amount") + `<row><c t="str"><v>` + cells[0] + `</v></c></row><row><c><v>` + cells[1] + `</v></c></row>`
		source := Source{Table: at(formattest.File(t, bookOf(t, rows, "")))}
		proposal, err := source.Propose(t.Context(), format.Whole)
		source.Layout = proposal.Layout
		if got := formattest.Read(t, source, 100); got.String() != want || got.Faults != nil || err != nil {
			t.Errorf("%q: got %s with %q, %v; want %s", cells, got, got.Faults, err, want)
		}
	}
}

func TestLongSheetInBlocksOfAnySize(t *testing.T) {
	table := []string{"n|word"}
	for row := 2; row < 3000; row++ {
		table = append(table, fmt.Sprint(row, "|w"), "|")[:len(table)+1+row%2]
	}
	table = append(table, "0|w|late")
	source := Source{Table: at(formattest.File(t, bookOf(t, rowsOf(strings.Join(table, " / ")), "")))}
	proposal, err := source.Propose(t.Context(), format.Whole)
	if got := formattest.Describe(proposal.Layout); got != "n:integer, word, field_3" || err != nil {
		t.Fatalf("proposed %s, %v", got, err)
	}
	source.Layout = proposal.Layout
	for _, size := range []int{1, 700, format.BlockSize} {
		got := formattest.Read(t, source, size)
		if len(got.Rows) != 2999 || got.Blank != 1499 || got.Err != nil || got.Rows[2998][2] != "late" {
			t.Fatalf("blocks of %d: %d records, %d blank, %v", size, len(got.Rows), got.Blank, got.Err)
		}
		for i, row := range got.Rows {
			if !strings.HasPrefix(table[got.Lines[i]-1], row[0]+"|") {
				t.Fatalf("blocks of %d: %v is not row %d", size, row, got.Lines[i])
			}
		}
	}
	source.Layout = source.Layout[:2]
	formattest.Mentions(t, "warnings", formattest.Read(t, source, 700).Warnings, "to the right of the table")
}

// Whatever happens to a sheet's XML, the reader ends, and each record has every field.
func TestMangledSheets(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	rows := rowsOf("a|b / x&amp;_x0041_|1.50") + `<!-- --><row r="4"><c r="A4" t="s"><v>1</v></c><c s="2"><f>A1</f><v>45322.5</v></c></row>`
	for range 1000 {
		from, to := random.IntN(len(rows)), random.IntN(len(rows))
		mangled := rows[:from] + []string{"", "<", "/", `"`, "9", "-"}[random.IntN(6)] + rows[min(to, from+random.IntN(9)):]
		got := formattest.Read(t, Source{Table: format.Table{File: format.File{Path: formattest.File(t, bookOf(t, mangled, ""))}, Layout: formattest.Layout("a, b")}}, 50)
		if slices.ContainsFunc(got.Rows, func(row []string) bool { return len(row) != 2 }) {
			t.Fatalf("%s gave %q", mangled, got.Rows)
		}
	}
}

// archiveOf has one part, which claims that size.
func archiveOf(t *testing.T, part string, size uint64) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: part, UncompressedSize64: size})
	formattest.Fails(t, errors.Join(err, archive.Close()), "")
	return out.Bytes()
}

func TestFilesThatAreNoWorkbooks(t *testing.T) {
	good := bookOf(t, rowsOf("a|b / 12345|2"), "")
	encrypted, err := excelize.Encrypt(good, &excelize.Options{Password: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	for want, file := range map[string][]byte{
		"empty": nil, "delimited source": []byte("a,b\n1,2\n"), "encrypted": encrypted, "cut short": good[:len(good)/2],
		"an HTML page": []byte("\n<TABLE><tr><td>1"), "XML Spreadsheet 2003": []byte(`<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Table>`),
		"a PDF document": []byte("%PDF-1.7"), ".xlsb": archiveOf(t, "xl/workbook.bin", 1), ".ods": archiveOf(t, "content.xml", 1), "500 times its size": archiveOf(t, "xl/s.xml", 1<<30),
		"checksum": bytes.Replace(good, []byte("12345"), []byte("12346"), 1),
	} {
		formattest.Fails(t, formattest.Read(t, Source{Table: at(formattest.File(t, file))}, 100).Err, want)
	}
	_, err = Source{Table: at(formattest.File(t, good)), Sheet: "Sales"}.Inspect(t.Context(), 0)
	formattest.Fails(t, err, `there is no sheet "Sales"; the workbook has "Data"`)
}

func TestNumberFormats(t *testing.T) {
	for code, want := range map[string]style{
		"General": {}, `0.00 "days"`: {}, `[Red]#,##0;[Blue]-#,##0`: {}, `0.00E+00`: {}, `_("$"* #,##0_)`: {}, `\d@`: {}, `#,##0.00 USD`: {},
		"mmm-yy": {date: true}, `[$-409]mmmm`: {date: true}, `yyyy"年"m"月"`: {date: true}, "d/m/yy h:mm AM/PM": {date: true, clock: true},
		"mm:ss.00": {clock: true}, "[h]:mm": {clock: true, elapsed: true},
	} {
		if got := styleOf(code); got != want {
			t.Errorf("%s is %+v, want %+v", code, got, want)
		}
	}
}
