package excel

import (
	"errors"
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"

	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

// usersBook has the sheets Data, Sum and Own, the last two with a formula and its saved result.
func usersBook(t *testing.T, change func(*excelize.File) error) []byte {
	t.Helper()
	book := excelize.NewFile()
	defer book.Close()
	errs := []error{book.SetSheetName("Sheet1", "Data"), book.SetSheetCol("Data", "A1", &[]any{"n", 1, 2})}
	for _, sheet := range [][2]string{{"Sum", "SUM(vals)"}, {"Own", "1+2"}} {
		_, err := book.NewSheet(sheet[0])
		errs = append(errs, err, book.SetSheetCol(sheet[0], "A1", &[]any{"total", 3}), book.SetCellFormula(sheet[0], "A2", sheet[1]))
	}
	errs = append(errs, change(book),
		book.SetDefinedName(&excelize.DefinedName{Name: "vals", RefersTo: "Data!$A$2:$A$9"}),
		book.SetDefinedName(&excelize.DefinedName{Name: "_xlnm.Print_Area", RefersTo: "Sum!$A$1:$A$2", Scope: "Sum"}))
	file, err := book.WriteToBuffer()
	if err := errors.Join(append(errs, err)...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func unchanged(*excelize.File) error { return nil }

func TestReplacingASheetLeavesNoOldResult(t *testing.T) {
	file, book := write(t, Target{Layout: formattest.Layout("n:integer"), Sheet: "Data"}, [][]string{{"40"}}, usersBook(t, unchanged))
	path := formattest.File(t, file)
	for sheet, want := range map[string][2]string{"Data": {"40"}, "Own": {"3"}, "Sum": {"∅", "no saved result"}} {
		got := formattest.Read(t, Source{Sheet: sheet, Table: format.Table{File: format.File{Path: path}, Header: new(true)}}, 100)
		if formattest.Mentions(t, "faults", got.Faults, want[1]); got.String() != want[0] {
			t.Errorf("%s has %s, want %s", sheet, got, want[0])
		}
	}
	if total, err := book.CalcCellValue("Sum", "A2"); total != "40" {
		t.Errorf("the formula now gives %s, %v", total, err)
	}
	if props, _ := book.GetCalcProps(); !*props.FullCalcOnLoad {
		t.Error("the workbook is not calculated when it is opened")
	}
	if names := book.GetDefinedName(); len(names) != 2 || names[1].Scope != "Sum" {
		t.Errorf("the names are %+v", names)
	}
}

func TestAnOnlySheetIsKept(t *testing.T) {
	layout := formattest.Layout("a")
	old, _ := write(t, Target{Layout: layout, Sheet: "Budget"}, nil, nil)
	if _, book := write(t, Target{Layout: layout}, nil, old); !slices.Equal(book.GetSheetList(), []string{"Budget", "Sheet1"}) {
		t.Errorf("the sheets are %q", book.GetSheetList())
	}
}

func TestWhatReplacingWouldDestroy(t *testing.T) {
	layout := formattest.Layout("n")
	for want, change := range map[string]func(*excelize.File) error{
		"an Excel table": func(f *excelize.File) error { return f.AddTable("Data", &excelize.Table{Range: "A1:A3"}) },
		"comments":       func(f *excelize.File) error { return f.AddComment("Data", excelize.Comment{Cell: "A1", Text: "net"}) },
		"several cells": func(f *excelize.File) error {
			return f.SetCellFormula("Sum", "B1", "Data!A2:A3", excelize.FormulaOpts{Type: new("array"), Ref: new("B1:B2")})
		},
		"pivot table": func(f *excelize.File) error {
			return f.AddPivotTable(&excelize.PivotTableOptions{DataRange: "Data!A1:A3", PivotTableRange: "Own!C1:D4", Data: []excelize.PivotTableField{{Data: "n"}}})
		},
	} {
		_, err := formattest.Write(Target{Layout: layout, Sheet: "Data"}, layout, nil, usersBook(t, change))
		formattest.Fails(t, err, want)
	}
	old := usersBook(t, unchanged)
	below, _ := ParseArea("A3")
	_, err := formattest.Write(Target{Layout: layout, Sheet: "Data", Area: below}, layout, nil, old)
	formattest.Fails(t, err, "a value in A1")
	_, err = formattest.Write(Target{Layout: layout}, layout, nil, old[:len(old)/2])
	formattest.Fails(t, err, "cannot be kept")
	ours, _ := write(t, Target{Layout: layout, Area: below}, [][]string{{"x"}}, nil)
	write(t, Target{Layout: layout, Area: below}, [][]string{{"y"}}, ours)
}
