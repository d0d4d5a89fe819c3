package excel

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

// cellsOf lists a sheet's values, as "A1=value" on a line each.
func cellsOf(t *testing.T, path, sheet string) (cells []string) {
	source := Source{Table: at(path), Sheet: sheet, Area: Area{}.orAll()}
	source.Header, source.FooterRows = new(false), new(0)
	got := formattest.Read(t, source, 1000)
	formattest.Fails(t, got.Err, "")
	for i, row := range got.Rows {
		for c, value := range row {
			if value != formattest.Null {
				cells = append(cells, cellName(c+1, int(got.Lines[i]))+"="+strings.TrimSuffix(value, " 00:00:00")+"\n")
			}
		}
	}
	return cells
}

// The counts and the digests are those of the same lists made with xlrd 2.0.2.
func TestPublicLegacyWorkbooksReadAsInXlrd(t *testing.T) {
	for _, c := range []struct {
		file, sheet string
		count       int
		digest      string
	}{
		{"clover/ORDERS.xls", "Sheet1", 11087, "e861955835167940"},
		{"clover/TourSchedule.xls", "Sheet1", 161, "4bb9c34244adf233"},
		{"xlsx/biff5-label-records.xls", "worksheet1", 62, "84b20738bec9780b"},
		{"xlsx/dates-1904.xls", "Sheet1", 5, "9282aade75df85d1"},
		{"xlsx/deaths.xls", "arts", 82, "4850674ffe3d533f"},
		{"xlsx/deaths.xls", "other", 81, "d1740ec4777592b4"},
		{"xlsx/sst_continue.xls", "Sheet1", 136, "bacafedbc106371e"},
	} {
		cells := cellsOf(t, formattest.Public(t, c.file), c.sheet)
		if digest := fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(cells, "")))); len(cells) != c.count || digest != c.digest {
			t.Errorf("%s %s has %d cells, want %d, or other values: %.300q", c.file, c.sheet, len(cells), c.count, strings.Join(cells, ""))
		}
	}
}

func TestDeathsHasTenRecordsInAnyBlockSize(t *testing.T) {
	for _, sheet := range []string{"arts", "other"} {
		var twin string
		for _, name := range []string{"xlsx/deaths.xlsx", "xlsx/deaths.xls"} {
			for _, size := range []int{1, format.BlockSize} {
				got := formattest.Read(t, Source{Table: at(formattest.Public(t, name)), Sheet: sheet}, size)
				if len(got.Rows) != 10 || got.Lines[0] != 6 || twin != "" && got.String() != twin {
					t.Errorf("%s %s has %d records: %s, %v", name, sheet, len(got.Rows), got, got.Err)
				}
				twin = got.String()
			}
		}
	}
}

// recordOf makes a record of bytes, texts, 16-bit numbers and floats.
func recordOf(kind int, fields ...any) []byte {
	var data []byte
	for _, field := range fields {
		switch field := field.(type) {
		case string:
			data = append(data, field...)
		case int:
			data = binary.LittleEndian.AppendUint16(data, uint16(field))
		case float64:
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(field))
		}
	}
	return append([]byte{byte(kind), byte(kind >> 8), byte(len(data)), byte(len(data) >> 8)}, data...)
}

func legacyBook(version int, globals []byte, cells ...[]byte) []byte {
	name := map[int]string{0x600: "\x01\x00S", 0x500: "\x01S"}[version]
	start, end := recordOf(0x809, version, 5), recordOf(0x0A)
	offset := len(start) + 10 + len(name) + len(globals) + len(end)
	return slices.Concat(start, recordOf(0x85, offset, 0, 0, name), globals, end, recordOf(0x809, version, 0x10), slices.Concat(cells...), end)
}

var everyRecord = legacyBook(0x600, slices.Concat(
	recordOf(0xE0, 0, 0), recordOf(0xE0, 0, 14), recordOf(0x22, 1),
	recordOf(0xFC, 2, 0, 2, 0, 5, "\x08", 1, "ab"), recordOf(0x3C, "\x01", 0x416, 0xD83D), recordOf(0x3C, "\x01", 0xDE00, "ru"), recordOf(0x3C, "ns", 1, "\x00\xE9")),
	recordOf(0xBD, 1, 0, 0, 0xFFE2, 0xFFFF, 0, 1234<<2|3, 0, 0, 0, 0x3FF8, 2), // out of order
	recordOf(0xFD, 0, 0, 0, 0, 0), recordOf(0xFD, 0, 1, 0, 1, 0), recordOf(0x203, 0, 2, 1, 43860.0),
	recordOf(0x809, 0x600, 0x20), recordOf(0x203, 0, 0, 0, 9.0), recordOf(0x0A), // a chart
	recordOf(0x06, 2, 0, 0, 0, 0, 0, 0xFFFF), recordOf(0x4BC), recordOf(0x207, 3, "\x00sum"), recordOf(0x06, 2, 1, 0, 1, 1, 0, 0xFFFF), recordOf(0x06, 2, 2, 0, 0.1+math.Nextafter(0.2, 1)),
	recordOf(0x205, 3, 0, 0, "\x00\x00"), recordOf(0x205, 3, 1, 0, "\x07\x01"), recordOf(0x06, 3, 2, 0, 0, 0, 0, 0xFFFF))

func TestLegacyRecords(t *testing.T) {
	for name, c := range map[string]struct {
		file      []byte
		want, err string
		faults    []string
	}{
		"Excel 97":     {file: everyRecord, want: "abЖ😀|é|2024-01-31 / -8|12.34|1.5 / sum|true|0.3 / false|∅|∅", faults: []string{"#DIV/0!", "no saved result"}},
		"Excel 95":     {file: legacyBook(0x500, recordOf(0x42, 1251), recordOf(0x204, 0, 0, 0, 2, "\xE4\xE0")), want: "да"},
		"a lone sheet": {file: slices.Concat(recordOf(0x809, 0, 0x10), recordOf(0x204, 0, 0, 0, 4, "caf\xE9"), recordOf(0x0A)), want: "café"},
		"Excel 2":      {file: slices.Concat(recordOf(0x09, 2, 0x10), recordOf(0x04, 0, 0, "\x00\x00\x00\x01a"), recordOf(0x02, 0, 1, "\x00\x00\x00", 7), recordOf(0x0A)), want: "a|7"},
		"encrypted":    {file: legacyBook(0x600, recordOf(0x2F, 1)), err: "encrypted"},
		"cut off":      {file: everyRecord[:len(everyRecord)-9], err: "cut short"},
		"lost text":    {file: legacyBook(0x600, nil, recordOf(0xFD, 0, 0, 0, 0, 0)), err: "not there"},
	} {
		t.Run(name, func(t *testing.T) {
			source := Source{Table: at(formattest.File(t, c.file))}
			source.Header, source.FooterRows = new(false), new(0)
			got := formattest.Read(t, source, 100)
			if got.String() != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			formattest.Mentions(t, "faults", got.Faults, c.faults...)
			formattest.Fails(t, got.Err, c.err)
		})
	}
}

func TestALegacyWorkbookCutOffAnywhere(t *testing.T) {
	whole, err := os.ReadFile(formattest.Public(t, "xlsx/deaths.xls"))
	formattest.Fails(t, err, "")
	for size := 100; size < len(whole)*3/4; size += 997 {
		formattest.Fails(t, formattest.Read(t, Source{Table: at(formattest.File(t, whole[:size]))}, 100).Err, "cut short")
	}
}

func FuzzLegacy(f *testing.F) {
	f.Add(everyRecord)
	f.Add(legacyBook(0x500, slices.Concat(recordOf(0x41E, 164, "\x01d"), recordOf(0x18, "\x00\x00\x00\x01", 21, 0, 0, 0, 0, "n\x3B", -1, 0, 0, 0, 0, 0, 0, 0, 1, 0))))
	if real, err := os.ReadFile("../../../../shared/data/xlsx/biff5-label-records.xls"); err == nil {
		f.Add(real)
	}
	f.Fuzz(func(_ *testing.T, file []byte) {
		book, err := openWorkbook(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			return
		}
		for _, s := range book.sheets[:min(len(book.sheets), 3)] {
			_, _ = book.findCell(s, MaxRows, func(int, int, []byte) bool { return false })
		}
	})
}
