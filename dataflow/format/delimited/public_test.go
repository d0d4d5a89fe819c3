package delimited

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

func TestSpectrum(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(formattest.Public(t, "csv/csv-spectrum"), "*.csv"))
	for _, path := range paths {
		if filepath.Base(path) == "location_coordinates.csv" { // its expected rows disagree with it
			continue
		}
		var want, got []map[string]string
		expected, err := os.ReadFile(strings.TrimSuffix(path, "csv") + "json")
		if err != nil || json.Unmarshal(expected, &want) != nil {
			t.Fatal(path, err)
		}
		proposal, _ := Source{Table: tableAt(path)}.Propose(t.Context(), format.Sample)
		for _, row := range formattest.Read(t, Source{Table: tableAt(path)}, 3).Rows {
			record := map[string]string{}
			for c, field := range proposal.Layout {
				record[field.Name] = row[c]
			}
			got = append(got, record)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestPublicFilesNeedNoSettings(t *testing.T) {
	for _, c := range []struct {
		file, firstName, start string
		faults                 int
	}{
		{"csv/premiere.win1252.csv", "première", "Quatrième|cinquième|sixième", 0},
		{"csv/shift_jis.csv", "名前", "名前|25 / 山田|30", 0},
		{"csv/utf-16le_encoded.csv", "Organisation_code", "5C1|Enfield PCT|", 0},
		{"csv/mac_newlines.csv", "a", "1|2|3 / Once upon\ra time|5|6", 0},
		{"csv/sep.csv", "A", "2|3", 0},
		{"csv/phonenumbers.csv", "phone", "+318855443322", 0},
		{"csv/table-with-accents.csv", "Classement", "3 stars|All|01-01-13|2013|0.611553068|", 0},
		{"csv/excel_pasting.csv", "Year", "Timber|2,666|", 0},
		{"csv/FY09_EDU_Recipients_by_State.csv", "State Name", "ALABAMA|AL|01|6,718|", 0},
		{"csv/MS_JANE_SMITH_01-12-2019_14-12-2019.csv", "Date Processed", "Pending|L'OLILO                 LONDON       GBR|67.40|∅", 0},
		{"csv/bad.csv", "column_a", "∅|∅|∅ / ∅|∅|∅ / 0|", 2},
		{"clover/employees.dat", "field_1", "1|Davolio|Nancy|Sales Representative|Ms.|1968-12-08 00:00:00|", 0},
		{"clover/customers_delimited.txt", "field_1", "ALFKI|", 1},
		{"clover/scd/daily.txt", "Country", "Australia|dollar|1|AUD|17.678", 0},
	} {
		source := Source{Table: tableAt(formattest.Public(t, c.file))}
		proposal, err := source.Propose(t.Context(), format.Whole)
		if err != nil {
			t.Fatal(c.file, err)
		}
		source.Layout = proposal.Layout
		got := formattest.Read(t, source, 1000)
		if source.Layout[0].Name != c.firstName || !strings.HasPrefix(got.String(), c.start) || len(got.Faults) != c.faults || got.Err != nil {
			t.Errorf("%s: %v, %.80q, %q, %v", c.file, source.Layout[0], got, got.Faults, got.Err)
		}
	}
}

// With no settings, every cell is the one that encoding/csv finds once it is told how the file is spelled.
func TestPublicFilesAgreeWithAnotherReader(t *testing.T) {
	western, utf16 := charmap.Windows1252, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for _, c := range []struct {
		files        string
		separator    rune
		encoding     encoding.Encoding
		above, below int // the rows with values that are no records
		faults       int
	}{
		{"northwind/*.csv", ',', nil, 1, 0, 0},
		{"clover/dwh/*.csv", ';', nil, 1, 0, 0},
		{"clover/dwh/*.tbl", ';', nil, 0, 0, 0},
		{"clover/employees.dat", ';', nil, 0, 0, 0},
		{"clover/employee.txt", ';', nil, 0, 0, 0},
		{"clover/employees.list.dat", ',', nil, 0, 0, 1},
		{"clover/friends.dat", ';', nil, 0, 0, 0},
		{"clover/city.dat", ';', nil, 0, 0, 0},
		{"clover/peoplesOnTour.dat", ';', nil, 0, 0, 0},
		{"clover/orders.[ds]*", '|', nil, 0, 0, 0},
		{"clover/customers.txt", '|', nil, 0, 0, 0},
		{"clover/scd/exchange_rates_DIM.txt", '|', nil, 0, 0, 0},
		{"clover/scd/[df]*.txt", '|', nil, 2, 0, 0},
		{"csv/FY09*", ',', nil, 1, 0, 0},
		{"csv/MS_JANE*", ',', nil, 1, 0, 0},
		{"csv/comma_decimal_null.csv", ',', nil, 1, 0, 0},
		{"csv/line_break*", ',', nil, 1, 0, 0},
		{"csv/phonenumbers.csv", ',', nil, 1, 0, 0},
		{"csv/excel_pasting.csv", ',', nil, 3, 3, 0},
		{"csv/export_BE*", ';', nil, 1, 0, 0},
		{"csv/weird_head_padding.csv", ';', nil, 7, 16, 0},
		{"csv/table-with-accents.csv", ';', western, 1, 0, 0},
		{"csv/sparse_with_column_errors.csv", ',', western, 1, 0, 0},
		{"csv/premiere.win1252.csv", ',', western, 1, 0, 0},
		{"csv/shift_jis.csv", ',', japanese.ShiftJIS, 1, 0, 0},
		{"csv/utf-16le_encoded.csv", ',', utf16, 1, 0, 0},
	} {
		paths, _ := filepath.Glob(filepath.Join(formattest.Public(t, ""), c.files))
		if paths == nil {
			t.Errorf("there is no %s", c.files)
		}
		for _, path := range paths {
			file, _ := os.ReadFile(path)
			if c.encoding != nil {
				file, _ = c.encoding.NewDecoder().Bytes(file)
			}
			theirs := csv.NewReader(bytes.NewReader(file))
			theirs.Comma, theirs.FieldsPerRecord, theirs.LazyQuotes = c.separator, -1, true
			want, err := theirs.ReadAll()
			want = slices.DeleteFunc(want, func(row []string) bool { return strings.TrimSpace(strings.Join(row, "")) == "" })
			want = want[c.above : len(want)-c.below]
			got := formattest.Read(t, Source{Table: tableAt(path)}, 5000)
			if err != nil || got.Err != nil || len(got.Rows) != len(want) || len(got.Faults) != c.faults {
				t.Errorf("%s: %d records, want %d; %q, %v, %v", path, len(got.Rows), len(want), got.Faults, got.Err, err)
				continue
			}
			plain, differing := strings.NewReplacer(formattest.Null, "", "\r\n", "\n"), []string{}
			for i, row := range got.Rows {
				if plain.Replace(strings.Join(row, "\x00")) != strings.Join(want[i], "\x00") {
					differing = append(differing, strings.Join(want[i], "|"))
				}
			}
			if len(differing) != c.faults {
				t.Errorf("%s: %d records differ, such as %q", path, len(differing), differing[:min(len(differing), 1)])
			}
		}
	}
}
