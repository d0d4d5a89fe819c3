package excel

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

var (
	invoiceLayout = formattest.Layout("name, amount:decimal(2), day:date")
	invoiceRows   = [][]string{{"bolt", "1.50", "2024-01-31"}, {"nut", "20.00", "∅"}}
)

// invoice has three lines, of which the first has a format and the last an old value, and formulas with old results.
func invoice(t *testing.T) string {
	return made(t, func(f *excelize.File) []error {
		const s = "Sheet1"
		price, err := f.NewStyle(&excelize.Style{CustomNumFmt: new("0.000"), Font: &excelize.Font{Italic: true}})
		return []error{
			err, addSheet(f, s, "A1", []any{"Invoice"}, []any{"Item", "Price", "Due"}, []any{nil, nil, nil, 7}, nil, []any{"old", 7}, []any{"Sum", 7}),
			addSheet(f, "Notes", "A1", []any{7}), f.SetCellFormula("Notes", "A1", `"first: "&Sheet1!A3`),
			f.SetCellStyle(s, "B3", "B3", price), f.SetCellFormula(s, "B6", "SUM(B3:B5)"), f.SetCellFormula(s, "D3", "2*B3"), f.MergeCell(s, "F3", "G3"),
			f.SetDefinedName(&excelize.DefinedName{Name: "Lines", RefersTo: "Sheet1!$A$3:$C$5"}),
		}
	})
}

func TestFillingATemplate(t *testing.T) {
	template := invoice(t)
	before, _ := os.ReadFile(template)
	file, book := write(t, Target{Layout: invoiceLayout, Template: template, Range: "Lines", NoHeader: true}, invoiceRows, nil)
	for cell, want := range map[string]string{"A1": "Invoice", "A3": "bolt", "B3": "1.500", "C3": "2024-01-31", "B4": "20.000", "A5": "", "B5": "", "A6": "Sum", "B6": "", "D3": ""} {
		if got, _ := book.GetCellValue("Sheet1", cell); got != want {
			t.Errorf("%s shows %q, want %q", cell, got, want)
		}
	}
	if sum, err := book.CalcCellValue("Sheet1", "B6"); sum != "21.5" {
		t.Errorf("the sum is %s, %v", sum, err)
	}
	notes := Source{Table: at(formattest.File(t, file)), Sheet: "Notes"}
	notes.Header, notes.Layout = new(false), formattest.Layout("a")
	formattest.Mentions(t, "faults", formattest.Read(t, notes, 100).Faults, "no saved result")
	if after, _ := os.ReadFile(template); !bytes.Equal(before, after) {
		t.Error("the template has changed")
	}
}

func TestWhatDoesNotFitATemplate(t *testing.T) {
	template, rows := invoice(t), slices.Concat(invoiceRows, invoiceRows)
	for cells, want := range map[string]string{
		"Lines": "more records than fit in A3:C5", "A3": "overwrite the template's value in A5", "A3:C9": "overwrite the template's formula in B6",
		"A3:B9": "room for 2", "F3": "merged cells F3:G3", "Other": `there is no named range or table "Other"`, "A7": "",
	} {
		_, err := formattest.Write(Target{Layout: invoiceLayout, Template: template, Range: cells, NoHeader: true}, invoiceLayout, rows, nil)
		formattest.Fails(t, err, want)
	}
	swapped := formattest.Layout("price, item")
	_, err := formattest.Write(Target{Layout: swapped, Template: template, Range: "A2:B5"}, swapped, nil, nil)
	formattest.Fails(t, err, `A2 has the heading "Item", and would get the field "price"`)
	_, book := write(t, Target{Layout: formattest.Layout("item"), Template: template, Range: "A2:A5"}, [][]string{{"x"}}, nil)
	if cells, _ := book.GetCols("Sheet1"); strings.Join(cells[0], "|") != "Invoice|Item|x|||Sum" {
		t.Errorf("below a heading, the column is %q", cells[0])
	}
}

// Workbooks of many programs take a new sheet and a filled range, and keep their cells.
func TestPublicWorkbooksAsTemplates(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(formattest.Public(t, "xlsx"), "*.xlsx"))
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			old, _ := os.ReadFile(path)
			added, book := write(t, Target{Layout: invoiceLayout, Sheet: "Added"}, invoiceRows, old)
			if day, err := book.GetCellValue("Added", "C2"); day != "2024-01-31" {
				t.Errorf("excelize shows the day as %q, %v", day, err)
			}
			first, _, _ := Source{Table: at(path)}.Sheets()
			had := cellsOf(t, path, first[0])
			if kept := cellsOf(t, formattest.File(t, added), first[0]); !slices.Equal(kept, had) {
				t.Errorf("the sheet has %q, and had %q", kept, had)
			}
			filled, _ := write(t, Target{Layout: invoiceLayout, Template: path, Sheet: first[0], Range: "A3000", NoHeader: true}, invoiceRows[:1], nil)
			got := formattest.Read(t, Source{Table: format.Table{File: format.File{Path: formattest.File(t, filled)}, Header: new(false), Layout: invoiceLayout}, Sheet: first[0], Range: "A3000:C3000"}, 100)
			if got.String() != "bolt|1.50|2024-01-31" {
				t.Errorf("the filled range has %s, %v", got, got.Err)
			}
		})
	}
}

func TestASheetForEachValue(t *testing.T) {
	layout := formattest.Layout("k, n:integer")
	rows := [][]string{{"a/b", "1"}, {"∅", "2"}, {"A/B", "3"}, {strings.Repeat("😀", 20), "4"}, {strings.Repeat("x", 40), "5"}, {strings.Repeat("x", 41), "6"}, {"History", "7"}, {"a/b", "8"}}
	_, book := write(t, Target{Layout: layout, SheetBy: "k"}, rows, nil)
	want := []string{"a_b", "(null)", "A_B (2)", strings.Repeat("😀", 15), strings.Repeat("x", 31), strings.Repeat("x", 27) + " (2)", "_History"}
	if columns, _ := book.GetCols("a_b"); !slices.Equal(book.GetSheetList(), want) || !slices.Equal(columns[1], []string{"n", "1", "8"}) {
		t.Errorf("the sheets are %q, and the first has %q", book.GetSheetList(), columns)
	}
	if _, book := write(t, Target{Layout: layout, SheetBy: "k", Sheet: "Of *"}, nil, nil); !slices.Equal(book.GetSheetList(), []string{"Sheet1"}) {
		t.Errorf("without records the sheets are %q", book.GetSheetList())
	}
}

func TestTwoDestinationsOfOnePlace(t *testing.T) {
	template := invoice(t)
	first, err := Target{Layout: invoiceLayout, Template: template, Range: "Lines"}.Create(io.Discard, nil)
	formattest.Fails(t, err, "")
	defer first.Close()
	_, err = Target{Layout: invoiceLayout, Template: invoice(t)}.CreateBeside(first)
	formattest.Fails(t, err, "another template")
	_, err = Target{Layout: invoiceLayout, Template: template, Range: "C5"}.CreateBeside(first)
	formattest.Fails(t, err, "")
	formattest.Fails(t, first.Finish(), "overlap")
}
