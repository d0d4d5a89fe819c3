package excel

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sluice/dataflow/format/formattest"
)

// converted returns what LibreOffice makes of a file. Without that program it skips the test if it is needed, or returns "".
func converted(t *testing.T, path, filter string, needed bool) string {
	t.Helper()
	program, err := exec.LookPath("soffice")
	if err != nil && needed {
		t.Skip("LibreOffice is not installed")
	} else if err != nil {
		t.Log("LibreOffice is not installed")
		return ""
	}
	folder := t.TempDir()
	profile := "-env:UserInstallation=file://" + filepath.ToSlash(t.TempDir())
	if out, err := exec.CommandContext(t.Context(), program, profile, "--headless", "--convert-to", filter, "--outdir", folder, path).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	extension, _, _ := strings.Cut(filter, ":")
	return filepath.Join(folder, strings.TrimSuffix(filepath.Base(path), ".xlsx")+"."+extension)
}

// One workbook has a filled template, formulas on it and a new sheet of every type.
func TestLibreOfficeShowsWhatWasWritten(t *testing.T) {
	filled, err := formattest.Write(Target{Layout: invoiceLayout, Template: invoice(t), Range: "Lines", NoHeader: true}, invoiceLayout, invoiceRows, nil)
	formattest.Fails(t, err, "")
	layout := formattest.Layout("t, n:integer, d:decimal(2):#,##0.00, f:float, b:boolean, day:date, at:time, both:datetime")
	file, _ := write(t, Target{Layout: layout, Sheet: "A & B"}, [][]string{
		{"=A1", "999999999999999", "1234.50", "0.1", "true", "2024-01-31", "08:05:00", "2024-01-31 08:05:00.123"},
		{" <a&b>\n_x0041_ 😀", "-1", "∅", "∅", "false", "1900-03-01", "∅", "∅"},
	}, filled)
	path := t.TempDir() + "/out.xlsx"
	formattest.Fails(t, os.WriteFile(path, file, 0o600), "")
	const everySheetAsShown = "csv:Text - txt - csv (StarCalc):124,34,76,1,,1033,true,true,true,false,false,-1" // with text in quotes
	stem := strings.TrimSuffix(converted(t, path, everySheetAsShown, true), ".csv")
	for sheet, want := range map[string]string{
		"Sheet1": "\"Invoice\"|||\n\"Item\"|\"Price\"|\"Due\"|\n\"bolt\"|1.500|2024-01-31|3\n\"nut\"|20.000||\n|||\n\"Sum\"|21.5||\n",
		"Notes":  "\"first: bolt\"\n",
		"A & B": "\"t\"|\"n\"|\"d\"|\"f\"|\"b\"|\"day\"|\"at\"|\"both\"\n\"=A1\"|999999999999999|1,234.50|0.1|TRUE|2024-01-31|08:05:00|2024-01-31 08:05:00.123\n" +
			"\" <a&b>\n_x0041_ 😀\"|-1|||FALSE|1900-03-01||\n",
	} {
		if got, err := os.ReadFile(stem + "-" + sheet + ".csv"); string(got) != want {
			t.Errorf("%s shows\n%swant\n%s%v", sheet, got, want, err)
		}
	}
}
