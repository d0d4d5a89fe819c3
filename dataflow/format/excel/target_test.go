package excel

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

func write(t *testing.T, target Target, rows [][]string, old []byte) ([]byte, *excelize.File) {
	t.Helper()
	file, err := formattest.Write(target, target.Layout, rows, old)
	if err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { book.Close() })
	return file, book
}

func TestEveryTypeReadsBack(t *testing.T) {
	layout := formattest.Layout("t, n:integer, d:decimal(2), f:float, b:boolean, day:date, at:time, both:datetime, utc:instant, raw:binary")
	rows := [][]string{
		{"=A1", "999999999999999", "1.50", "0.1", "true", "2024-01-31", "08:05:00", "2024-01-31 08:05:00", "2024-01-31T08:05:00Z", "00ff"},
		{" <a&b>\r\n_x0041_ 😀", "-1", "-9999999999999.99", "1E+300", "false", "1900-02-28", "00:00:00", "9999-12-31 23:59:59", "∅", "∅"},
		{"007", "∅", "∅", "∅", "∅", "1900-03-01", "∅", "1900-01-01 00:00:00", "∅", "∅"},
	}
	for i := range 2000 {
		rows = append(rows, slices.Concat([]string{fmt.Sprint("row ", i)}, rows[0][1:6], []string{fmt.Sprintf("23:59:59.%02d1", i%100)}, rows[0][7:]))
	}
	target := Target{Layout: layout, Sheet: "Sales"}
	file, book := write(t, target, rows, nil)
	got := formattest.Read(t, Source{Table: format.Table{File: format.File{Path: formattest.File(t, file)}, Layout: layout}}, 5000)
	if !reflect.DeepEqual(got.Rows, rows) {
		t.Errorf("got %.400q with %v, %v", got, got.Faults, got.Err)
	}
	if again, _ := write(t, target, rows, file); !bytes.Equal(again, file) {
		t.Error("the same records gave other bytes")
	}

	shown, _ := book.GetRows("Sales")
	if want := "=A1|999999999999999|1.50|0.1|TRUE|2024-01-31|08:05:00.000|2024-01-31 08:05:00|2024-01-31T08:05:00Z|00ff"; strings.Join(shown[1], "|") != want {
		t.Errorf("excelize shows %q", shown[1])
	}
	if size, _ := book.GetSheetDimension("Sales"); size != "A1:J2004" {
		t.Errorf("the sheet claims the size %s", size)
	}
	formula, _ := book.GetCellFormula("Sales", "A2")
	panes, _ := book.GetPanes("Sales")
	id, _ := book.GetCellStyle("Sales", "A1")
	header, _ := book.GetStyle(id)
	width, _ := book.GetColWidth("Sales", "H")
	if formula != "" || !panes.Freeze || panes.YSplit != 1 || !header.Font.Bold || width < 19 {
		t.Errorf("formula %q, panes %+v, font %+v, width %v", formula, panes, header.Font, width)
	}
}

func TestFormatsAndStartCell(t *testing.T) {
	area, _ := ParseArea("b3")
	layout := formattest.Layout("a:decimal(2):#.##0,00 €, b:decimal(3):0.0%, c:datetime:dd/MM/yyyy HH:mm")
	_, book := write(t, Target{Layout: layout, NoHeader: true, Area: area}, [][]string{{"1234.5", "0.125", "2024-01-31 08:05"}}, nil)
	if shown, _ := book.GetRows("Sheet1"); len(shown) != 3 || strings.Join(shown[2], "|") != "|1,234.50 €|12.5%|31/01/2024 08:05" {
		t.Errorf("excelize shows %q", shown)
	}
}

func TestOtherSheetsAreKept(t *testing.T) {
	var (
		file []byte
		book *excelize.File
	)
	for _, step := range [][2]string{{"One", "old"}, {"Two", "kept"}, {"one", "new"}} {
		file, book = write(t, Target{Layout: formattest.Layout("a"), Sheet: step[0]}, [][]string{{step[1]}}, file)
	}
	one, _ := book.GetCellValue("one", "A2")
	two, _ := book.GetCellValue("Two", "A2")
	if names := book.GetSheetList(); !slices.Equal(names, []string{"One", "Two"}) || one != "new" || two != "kept" {
		t.Errorf("the sheets %q have %q and %q", names, one, two)
	}
}

func TestWhatASheetCannotHold(t *testing.T) {
	for _, c := range [][3]string{
		{"a", strings.Repeat("😀", 16384), "32768 characters"},
		{"a", "bell\a", "U+0007"},
		{"a", "_x0041_x0042_", "escape"},
		{"a:integer", "1234567890123456", "15 digits"},
		{"a:decimal", "0.1234567890123456", "15 digits"},
		{"a:decimal(20)", "1.5", ""},
		{"a:float", "0.30000000000000004", "15 digits"},
		{"a:date", "1899-12-31", "before 1900"},
		{"a:time", "08:05:00.0001", "millisecond"},
	} {
		layout := formattest.Layout(c[0])
		value, err := column.Conversion{To: layout[0].Type}.Read(c[1])
		if cause := (Target{Layout: layout}).CheckOf(0)(value, 0); cause != "" {
			err = errors.New(cause)
		}
		formattest.Fails(t, err, c[2])
	}
	layout := formattest.Layout("a")
	last, _ := ParseArea("A1048575")
	_, err := formattest.Write(Target{Layout: layout, Area: last}, layout, [][]string{{"fits"}, {"does not"}}, nil)
	formattest.Fails(t, err, "more records than fit")
	formattest.Fails(t, Target{Sheet: "a/b"}.Check(), "cannot name a sheet")
}
