package excel

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

// made returns the path of a workbook that excelize writes.
func made(t *testing.T, fill func(*excelize.File) []error) string {
	t.Helper()
	book := excelize.NewFile()
	defer book.Close()
	path := t.TempDir() + "/made.xlsx"
	if err := errors.Join(append(fill(book), book.SaveAs(path))...); err != nil {
		t.Fatal(err)
	}
	return path
}

func addSheet(f *excelize.File, name, cell string, rows ...[]any) error {
	_, err := f.NewSheet(name)
	area, _ := ParseArea(cell)
	for i, row := range rows {
		err = errors.Join(err, f.SetSheetRow(name, cellName(area.Left, area.Top+i), &row))
	}
	return err
}

func namedBook(t *testing.T) string {
	return made(t, func(f *excelize.File) []error {
		name := func(name, cells, scope string) error {
			return f.SetDefinedName(&excelize.DefinedName{Name: name, RefersTo: cells, Scope: scope})
		}
		return []error{
			addSheet(f, "Q1 '24", "B2", []any{"item", "n", "", "code", "rate"}, []any{"bolt", 1, "", "EUR", 2}, []any{"Total", 1}),
			addSheet(f, "Q2", "A1", []any{"item", "n"}, []any{"nut", 5}), addSheet(f, "Q3", "A1", []any{"old"}), f.SetSheetVisible("Q3", false),
			f.AddTable("Q1 '24", &excelize.Table{Name: "Rates", Range: "E2:F3"}),
			name("Sales", "'Q1 ''24'!$B$2:$C$4", ""), name("Own", "'Q1 ''24'!$B$2:$C$3", "Q1 '24"), name("Own", "Q2!$A:$B", "Q2"), name("Tax", "0.2", ""),
		}
	})
}

func TestATableMarksItsTotals(t *testing.T) {
	path := made(t, func(f *excelize.File) []error {
		errs := []error{addSheet(f, "Sheet1", "B2", []any{"a", "b"}, []any{1, 2}, []any{3, 4}, []any{2, 3}), f.AddTable("Sheet1", &excelize.Table{Name: "T", Range: "B2:C5"})}
		f.Pkg.Store("xl/tables/table1.xml", []byte(`<table name="T" ref="B2:C5" totalsRowCount="1"/>`))
		return errs
	})
	source := Source{Table: at(path)}
	source.Layout = formattest.Layout("a, b")
	got := formattest.Read(t, source, 100)
	if formattest.Mentions(t, "warnings", got.Warnings, "line 5: this is the row of totals"); got.String() != "1|2 / 3|4" {
		t.Errorf("got %s, %v", got, got.Err)
	}
	source.FooterRows = new(0)
	if got = formattest.Read(t, source, 100); got.String() != "1|2 / 3|4 / 2|3" {
		t.Errorf("with footer_rows: 0, got %s, %v", got, got.Err)
	}
}

func TestRanges(t *testing.T) {
	paths := []string{namedBook(t)}
	if legacy := converted(t, paths[0], "xls", false); legacy != "" {
		paths = append(paths, legacy)
	}
	for _, path := range paths {
		for _, c := range []struct{ sheet, name, want, err string }{
			{name: "sales", want: "bolt|1 / Total|1"}, {name: "Rates", want: "EUR|2"}, {name: "'Q1 ''24'!E2:F3", want: "EUR|2"},
			{sheet: "Q2", name: "Own", want: "nut|5"}, {name: "Q2!Own", want: "nut|5"}, {name: "Own", err: "several sheets"},
			{name: "Tax", err: "a formula"}, {name: "No such", err: `"Sales"`}, {sheet: "Q2", name: "Sales", err: "leave sheet out"},
		} {
			if c.name == "Rates" && path != paths[0] {
				continue // an .xls workbook has no tables
			}
			got := formattest.Read(t, Source{Table: at(path), Sheet: c.sheet, Range: c.name}, 100)
			if formattest.Fails(t, got.Err, c.err); got.String() != c.want {
				t.Errorf("%s of %s is %s, want %s", c.name, path, got, c.want)
			}
		}
	}
}

func TestSheetsByWildcard(t *testing.T) {
	path := namedBook(t)
	for pattern, want := range map[string]string{"*": "[Q1 '24 Q2] [Sheet1 Q3]", "q?": "[Q2] [Q3]", "q2": "[Q2] []", "": "[Q1 '24] []"} {
		if read, left, err := (Source{Table: at(path), Sheet: pattern}).Sheets(); fmt.Sprint(read, left) != want {
			t.Errorf("%q gives %q and %q, %v", pattern, read, left, err)
		}
	}
	_, _, err := Source{Table: at(path), Sheet: "x*"}.Sheets()
	formattest.Fails(t, err, `no visible sheet with values matches "x*"`)
}

func TestAreas(t *testing.T) {
	for text, want := range map[string]string{"b3": "B3:XFD1048576", "$B$3:$AA$9": "B3:AA9", "B:C": "B1:C1048576", "3:4": "A3:XFD4", "A5:F": "A5:F1048576", "B": "", "B0": "", "C3:B4": "", "XFE1": "", "A1:": ""} {
		if area, err := ParseArea(text); err == nil && area.String() != want || err != nil && want != "" {
			t.Errorf("%s is %s, %v", text, area, err)
		}
	}
}

func TestAFooterIsFoundInBlocksOfAnySize(t *testing.T) {
	table := slices.Concat([]string{"item|n"}, slices.Repeat([]string{"bolt|2"}, 2000), []string{"Total|4000", "", "Source: stock"}, slices.Repeat([]string{"|"}, 900))
	path := formattest.File(t, bookOf(t, rowsOf(strings.Join(table, " / ")), ""))
	for _, size := range []int{1, 5000, format.BlockSize} {
		got := formattest.Read(t, Source{Table: at(path)}, size)
		if formattest.Mentions(t, "warnings", got.Warnings, "it is the sum", "Source: stock"); len(got.Rows) != 2000 {
			t.Errorf("blocks of %d give %d records, %v", size, len(got.Rows), got.Err)
		}
		if got := formattest.Read(t, Source{Table: at(path), Range: "A1:B900"}, size); len(got.Rows) != 899 || got.Err != nil {
			t.Errorf("blocks of %d give %d records of a range, %v", size, len(got.Rows), got.Err)
		}
	}
}
