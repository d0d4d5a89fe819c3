package format_test

import (
	"strings"
	"testing"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

func TestGuess(t *testing.T) {
	for _, c := range [][3]string{ // values, type, doubt
		{"|  ", ""},
		{"1| -20 |0|", "integer"},
		{"9223372036854775807", "integer"},
		{"9223372036854775808", ""},
		{"12345678901234567890|1.5", ""},
		{"1|007", ""},
		{"+4912", ""},
		{"1E5|2E3", ""},
		{"1.5E3|1E+05|2", "float"},
		{"1.2345678901234567E3", "decimal"},
		{"1.5E999", ""},
		{"1|2.5|-0.125|.5", "decimal(3)"},
		{"1.234", "decimal(3)"},
		{"1.|2.", ""},
		{"1.2.3", ""},
		{"10.100.100.100|192.168.100.200", "", "codes"},
		{"555 123 456|600 700 800", "", "codes"},
		{"1,234|12", "", "thousands or decimals"},
		{"379|2,590|1,234", "", "thousands or decimals"},
		{"379|2,590" + strings.Repeat("|1,234", 9), "", "thousands or decimals"},
		{"379" + strings.Repeat("|1,234", 10), "", "thousands or decimals"},
		{"1,234|1,234,567", "integer:#,##0.##"},
		{"1,234|2.50", "decimal(2):#,##0.##"},
		{"12,34,567.5", "decimal(1):#,##0.##"},
		{"1,234|0,125", "decimal(3):#.##0,##"},
		{"1.234|2,5", "decimal(1):#.##0,##"},
		{"1 234,50|1\u00A0000", "decimal(2):# ##0,##"},
		{"1'234.50", "decimal(2):#'##0.##"},
		{"1.5|2,5", "", "commas and points"},
		{"$5|6%", "", "signs"},
		{"1|NA", "", `"NA"`},
		{"NA|word", ""},
		{"true|FALSE", "boolean"},
		{"yes|no", ""},
		{"2024-01-31", "date"},
		{"2024-02-30", "", "one spelling"},
		{"2024-01-31|2024-01-31 00:00:00", "datetime"},
		{"2024-01-31T08:05:00+01:00", "instant"},
		{"2024-01-31T08:05:00Z|2024-01-31T08:05:00", "", "one spelling"},
		{"08:05|23:59:59", "time"},
		{"1:30", ""},
		{"20240131", "integer"},
		{"01/02/2024|03/04/2024", "", "dd/MM/yyyy or MM/dd/yyyy"},
		{"01/02/2024|13/4/2024|2024-05-06", "date:dd/MM/yyyy"},
		{"1/2/2024 8:05 PM|1/13/2024 9:00 AM", "datetime:MM/dd/yyyy h:mm a"},
		{"13/01/2024|01/13/2024", "", "one spelling"},
		{"31.01.24", "date:dd.MM.yy", "1970 to 2029"},
		{"31.01.24|01.02.55", "", "either century"},
		{"1/31/24", "date:MM/dd/yy", "two digits"},
		{"24/01/15|24/02/16", "", "dd/MM/yy"},
		{"13/01/24|14/01/24|02/02/25", "date:dd/MM/yy", "two digits"},
		{"3. März 2024|15. Okt. 2024", "date:d. MMM yyyy"},
		{"3 févr. 2024|1 AOÛT 2024", "date:dd MMM yyyy"},
		{"5 de enero de 2024", "date:d 'de' MMM 'de' yyyy"},
		{"£67.40|+ £1,100.00|-£5|£-6", "decimal(2):£#,##0.##"},
		{"$5.50|($6.25)", "decimal(2):$#,##0.##", "negative"},
		{"$5|6", "integer:$0.##", "read alike"},
		{"1.234,50 €|7,00€", "decimal(2):#.##0,## €"},
		{"EUR 5.50|EUR 7", "decimal(2):EUR #,##0.##"},
		{"$5|€6", "", "two currencies"},
		{"5 USD|6 CAD", "", "two currencies"},
		{"TOP 10|TOP 20", ""},
		{"$007", ""},
		{"1.200 €|340 €", "", "for thousands the format #.##0,## €"},
		{"$3.459|$3.999", "decimal(3):$0.##"},
		{" $1,234.50 | $(12.00)| $-   ", "decimal(2):$#,##0.##", "dash is read as zero"},
		{"7,50 €|-   €", "decimal(2):#.##0,## €", "dash is read as zero"},
		{"2024-01-31 08:05:00 UTC|2024-01-31 09:05:00.123 UTC", "instant"},
		{"2024-01-31 08:05:00.1234567", "", "finer than the microseconds"},
		{"$1,234", "", "thousands or decimals"},
		{"12.5%|-3 %", "decimal(3):#,##0.##%", "fractions"},
		{"5%|6", "", "signs"},
		{"12,50-|3,00", "decimal(2):#.##0,##", "negative"},
		{"(1)|(2)", "", "brackets"},
		{"(1)|-2|3", "", "brackets"},
		{"−5|3", "integer:0.##"},
		{"--5|(-5)|$", ""},
		{"12-Dec-2019", "date:dd-MMM-yyyy"},
		{"Sat Aug 26 1961", "date:EEE MMM d yyyy"},
		{"January 5, 2024", "date:MMM d, yyyy"},
	} {
		var (
			a             column.Arena
			whole, merged format.Guess
		)
		values := strings.Split(c[0], "|")
		text := a.Vector(column.Text.Type(), len(values))
		for i, value := range values {
			text.SetText(i, []byte(value))
			var one format.Guess
			one.Add(&a, a.Gather(text, []int32{int32(i)}))
			merged.Merge(&one)
		}
		whole.Add(&a, text)
		for _, g := range []*format.Guess{&whole, &merged} {
			field, doubt := g.Field("")
			if got := strings.TrimPrefix(formattest.Describe(column.Layout{field}), ":"); got != c[1] || !strings.Contains(doubt, c[2]) || c[2] == "" && doubt != "" {
				t.Errorf("%s: got %q with the doubt %q, want %q and %q", c[0], got, doubt, c[1], c[2])
			}
			spelling, _ := column.NewSpelling(field.Type.Kind, field.Format)
			column.Conversion{To: field.Type, Spelling: spelling}.Apply(&a, text, func(_ int, _, cause string) { t.Errorf("%s: %s", c[0], cause) })
		}
	}
}

func TestEightDigitsAreDatesOnlyByName(t *testing.T) {
	for _, c := range [][3]string{
		{"order_date", "20240131", "date"}, {"ShipDate", "20240131", "date"}, {"Buchungsdatum", "20240131", "date"},
		{"date", "20240230", "integer"}, {"date_key", "20240131", "integer"}, {"candidate", "20240131", "integer"}, {"invoice", "20240131", "integer"},
	} {
		var (
			a column.Arena
			g format.Guess
		)
		text := a.Vector(column.Text.Type(), 1)
		text.SetText(0, []byte(c[1]))
		g.Add(&a, text)
		if field, _ := g.Field(c[0]); field.Type.String() != c[2] {
			t.Errorf("%s with %s is %s, want %s", c[0], c[1], field.Type, c[2])
		}
	}
}
