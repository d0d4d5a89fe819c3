package excel

import (
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

func TestNotesAboveAPublicTableAreATitle(t *testing.T) {
	if found, err := (Source{Table: at(formattest.Public(t, "xlsx/deaths.xlsx"))}).Inspect(t.Context(), 0); found.StartCell != "A5" {
		t.Errorf("the table starts at %s, with %v", found.StartCell, err)
	}
}

func TestHalfAPublicHeaderIsNoTitle(t *testing.T) {
	if found, err := (Source{Table: at(formattest.Public(t, "xlsx/shared_formulas.xlsx"))}).Inspect(t.Context(), 0); found.StartCell != "A1" || !found.Header {
		t.Errorf("the table starts at %s, with %v", found.StartCell, err)
	}
}

func TestPublicWorkbooksReadAsInExcelize(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(formattest.Public(t, "xlsx"), "*.xlsx"))
	compared := 0
	for _, path := range append(paths, formattest.Public(t, "clover/ORDERS.xlsx")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			book, err := excelize.OpenFile(path, excelize.Options{RawCellValue: true})
			if err != nil {
				t.Fatal(err)
			}
			defer book.Close()
			found, _ := Source{Table: at(path)}.Inspect(t.Context(), 0)
			if len(found.Sheets) == 0 {
				t.Fatal("no sheets")
			}
			for _, name := range found.Sheets {
				compared += compareSheet(t, book, Source{Sheet: name, Area: Area{}.orAll(), Table: format.Table{File: format.File{Path: path}, Header: new(false), FooterRows: new(0)}})
			}
		})
	}
	if compared < 10_000 {
		t.Errorf("only %d cells were compared", compared)
	}
}

func compareSheet(t *testing.T, book *excelize.File, source Source) (compared int) {
	theirs, err := book.GetRows(source.Sheet)
	if err != nil {
		t.Fatal(err)
	}
	proposal, err := source.Propose(t.Context(), format.Whole)
	if err != nil && len(theirs) == 0 {
		return 0
	}
	source.Layout = formattest.Layout(strings.Join(proposal.Layout.Names(), ", "))
	got := formattest.Read(t, source, 1000)
	formattest.Fails(t, got.Err, "")
	ours := map[string]string{}
	for i, row := range got.Rows {
		for c, value := range row {
			if value != formattest.Null {
				ours[cellName(c+1, int(got.Lines[i]))] = value
			}
		}
	}
	for _, fault := range got.Faults {
		parts := strings.Split(fault, "|")
		row, _ := strconv.Atoi(parts[0])
		ours[cellName(source.Layout.Index(parts[1])+1, row)] = parts[2]
	}
	properties, _ := book.GetWorkbookProps()
	for r, row := range theirs {
		for c, raw := range row {
			name := cellName(c+1, r+1)
			if !sameCell(ours[name], raw, properties.Date1904 != nil && *properties.Date1904) {
				t.Errorf("%s!%s is %q, and in excelize %q", source.Sheet, name, ours[name], raw)
			}
			delete(ours, name)
			compared++
		}
	}
	for name, value := range ours {
		if value != "" {
			t.Errorf("%s!%s is %q, and not in excelize", source.Sheet, name, value)
		}
	}
	return compared
}

func sameCell(ours, raw string, date1904 bool) bool {
	if ours == raw || ours == "" && strings.TrimSpace(raw) == "" || ours == strings.TrimSuffix(strings.Replace(raw, "T", " ", 1), " 00:00:00") {
		return true
	}
	number, err := strconv.ParseFloat(raw, 64)
	if err != nil {
		return false
	}
	if own, err := strconv.ParseFloat(ours, 64); err == nil {
		return math.Abs(own-number) <= 1e-14*math.Abs(number)
	}
	if ours == "true" || ours == "false" {
		return ours == strconv.FormatBool(number == 1)
	}
	if clock := strings.Split(ours, ":"); len(clock) == 3 && !strings.Contains(ours, "-") {
		seconds := 0.0
		for _, part := range clock {
			n, _ := strconv.ParseFloat(part, 64)
			seconds = 60*seconds + n
		}
		return math.Abs(seconds-86400*number) < 0.001
	}
	moment, err := excelize.ExcelDateToTime(number, date1904)
	if number < falseLeap && !date1904 { // day 1 is 1 January 1900, and excelize counts these from the day before
		moment = time.Date(1900, 1, 0, 0, 0, int(math.Round(86400*number)), 0, time.UTC)
	}
	text := moment.Format("2006-01-02 15:04:05")
	return err == nil && (strings.HasPrefix(ours, text) || ours+" 00:00:00" == text)
}
