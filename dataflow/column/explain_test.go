package column_test

import (
	"strings"
	"testing"

	"sluice/dataflow/column"
)

func TestThreePlacesMayBeThousands(t *testing.T) {
	for text, want := range map[string]bool{"1.234": true, "0.234": false, "1234.567": false} {
		if _, err := (column.Conversion{To: column.DecimalType(2)}).Read(text); err == nil || strings.Contains(err.Error(), "marks thousands") != want {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAFaultNamesTheFormatThatReadsIt(t *testing.T) {
	for _, c := range []struct{ text, saved, advice, advised, value string }{
		{"$401.33", "", "; set the field's format to $#,##0.00", "$#,##0.00", "401.33"},
		{"1,234.50", "", "; set the field's format to #,##0.00", "#,##0.00", "1234.5"},
		{"(12.50)", "", "; set the field's format to #,##0.00", "#,##0.00", "-12.5"},
		{"12%", "", "; set the field's format to #,##0.00%", "#,##0.00%", "0.12"},
		{"-1 234,50 €", "", "; for a decimal comma, set the field's format to # ##0,00 €", "# ##0,00 €", "-1234.5"},
		{"401.33", "#.##0,00", " in the format #.##0,00; set the field's format to #,##0.00", "#,##0.00", "401.33"},
		{"1,234", "", "; set the field's format to #,##0.00 if that is 1234, or to #.##0,00 if it is 1.234", "#.##0,00", "1.234"},
		{"$ -", "", "", "$#,##0.00", "0"},
		{text: "12 apples"},
		{text: "1,2,3"},
	} {
		read := func(format string) (*column.Vector, error) {
			spelling, _ := column.NewSpelling(column.Decimal, format)
			return column.Conversion{To: column.Decimal.Type(), Spelling: spelling}.Read(c.text)
		}
		want := `"` + c.text + `" is not a decimal` + c.advice
		if _, err := read(c.saved); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
		if got, err := read(c.advised); c.advised != "" && (err != nil || got.String(0) != c.value) {
			t.Errorf("%s in the format %s is %s, %v; want %s", c.text, c.advised, got.String(0), err, c.value)
		}
	}
}
