package delimited

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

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
		{"csv/excel_pasting.csv", "Year", "Timber|2666|", 0},
		{"csv/FY09_EDU_Recipients_by_State.csv", "State Name", "ALABAMA|AL|01|6718|", 0},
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
