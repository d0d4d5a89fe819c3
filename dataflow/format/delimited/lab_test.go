package delimited_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"sluice/dataflow"
	"sluice/dataflow/format"
	"sluice/dataflow/format/excel"
	"sluice/dataflow/format/formattest"
	"sluice/dataflow/job"
)

const summary = `sluice: 1
objects:
  - {name: Transactions, kind: delimited-source, path: transactions.txt%s}
  - {name: Customers, kind: delimited-source, path: customers.csv%s}
  - {name: Clean, kind: cleanse, from: Customers, fields: [region], remove: [outer-whitespace, duplicate-whitespace, accents], case: upper}
  - {name: Joined, kind: join, from: {left: Transactions, right: Clean}, keys: [{left: customer_id, right: customer_id}]}
  - {name: Approved, kind: filter, from: Joined, condition: status = "APPROVED"}
  - name: Totals
    kind: aggregate
    from: Approved
    fields: [{field: region, function: group-by, as: sales_region}, {field: amount, function: sum, as: approved_total}]
  - {name: Ranked, kind: sort, from: Totals, keys: [{field: approved_total, order: descending}]}
  - {name: Output, kind: delimited-destination, from: Ranked, path: out.csv}
`

// A saving is one way to save a table. With a layout or without, it gives the clean result, or else stops with those words.
type saving struct {
	name            string
	save            func(rows [][]string) string
	saved, proposed string
}

func joined(separator, end string) func([][]string) string {
	return func(rows [][]string) string {
		var text strings.Builder
		for _, row := range rows {
			text.WriteString(strings.Join(row, separator) + end)
		}
		return text.String()
	}
}

func eachRow(change func(i int, row []string) []string) func([][]string) string {
	return func(rows [][]string) string {
		changed := make([][]string, len(rows))
		for i, row := range rows {
			changed[i] = change(i, slices.Clone(row))
		}
		return joined(";", "\r\n")(changed)
	}
}

func edited(change func(text string) string) func([][]string) string {
	return func(rows [][]string) string { return change(joined(";", "\n")(rows)) }
}

func replaced(pattern, with string) func([][]string) string {
	return edited(func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, with) })
}

const amount = `;(\d+)\.(\d\d);`

var savings = []saving{
	{name: "commas", save: joined(",", "\n")},
	{name: "tabs and CR", save: joined("\t", "\r")},
	{name: "pipes", save: joined("|", "\r\n")},
	{name: "spaced commas", save: joined(", ", "\n")},
	{name: "trailing separators", save: joined(";", ";;\n")},
	{name: "blank rows", save: joined(";", "\n;;\n\n")},
	{name: "no last line end", save: replaced(`\n$`, "")},
	{name: "sep line", save: replaced(`^`, "sep=;\r\n")},
	{name: "byte order mark", save: replaced(`^`, "\uFEFF")},
	{name: "title", save: replaced(`^`, "Export of March;;\nPrinted: 2024-04-02;;\n;;\n")},
	{name: "total", save: replaced(`$`, "Total;123456.78;\n")},
	{name: "notes", save: replaced(`$`, "\nSource: the till\n* provisional;;\n(1000 rows affected)\n")},
	{name: "units", save: replaced(`^.*\n`, "${0}[no.];[USD];\n")},
	{name: "double quotes", save: replaced(`[^;\n]+`, `"$0"`)},
	{name: "single quotes", save: edited(func(text string) string {
		return regexp.MustCompile(`[^;\n]+`).ReplaceAllString(strings.ReplaceAll(text, "'", "''"), `'$0'`)
	})},
	{name: "empty columns", save: eachRow(func(_ int, row []string) []string { return []string{"", row[0], "", row[1], row[2]} })},
	{name: "other order", save: eachRow(func(_ int, row []string) []string { return []string{row[2], row[0], row[1]} })},
	{name: "capitals", save: edited(func(text string) string {
		header, rest, _ := strings.Cut(text, "\n")
		return strings.ToUpper(header) + "\n" + rest
	}), proposed: `there is no field "region"`},
	{name: "no header", save: replaced(`^.*\n`, ""), proposed: `there is no field "region"`},
	{name: "windows-1252", save: edited(func(text string) string {
		text, _ = encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(norm.NFC.String(text))
		return text
	})},
	{name: "UTF-16", save: edited(func(text string) string {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return text
	})},
	{name: "decimal commas", save: replaced(amount, ";$1,$2;"), saved: "for a decimal comma"},
	{name: "dollars", save: replaced(amount, ";$$$1.$2;"), saved: `"$401.33" is not a decimal; set the field's format to $#,##0.00`},
	{name: "euros", save: replaced(amount, ";$1,$2 €;"), saved: `"401,33 €" is not a decimal; for a decimal comma, set the field's format to #.##0,00 €`},
	{name: "cut off", save: replaced(`;[^;]*\n$`, ""), saved: "too few fields", proposed: "too few fields"},
}

func TestTheLabSavedInEveryWay(t *testing.T) {
	lab := formattest.Public(t, "../lab2")
	want, _ := os.ReadFile(filepath.Join(lab, "expected/regional_approved_totals.csv"))
	text, _ := os.ReadFile(filepath.Join(lab, "transactions.txt"))
	tables := map[string][][]string{}
	for line := range strings.Lines(string(text)) {
		tables["transactions.txt"] = append(tables["transactions.txt"], strings.Split(strings.TrimSpace(line), "|"))
	}
	book := excel.Source{Table: format.Table{File: format.File{Path: filepath.Join(lab, "customers.xlsx")}, Layout: formattest.Layout("customer_id, customer_name, region")}}
	tables["customers.csv"] = append([][]string{book.Layout.Names()}, formattest.Read(t, book, format.BlockSize).Rows...)
	for _, s := range savings {
		folder := t.TempDir()
		for name, rows := range tables {
			formattest.Fails(t, os.WriteFile(filepath.Join(folder, name), []byte(s.save(rows)), 0o600), "")
		}
		for _, c := range []struct{ name, flow, cause string }{
			{"proposed", fmt.Sprintf(summary, "", ""), s.proposed},
			{"saved", fmt.Sprintf(summary, ", layout: [{name: customer_id, type: integer}, {name: amount, type: decimal, scale: 2}, {name: status}]",
				", layout: [{name: customer_id, type: integer}, {name: customer_name}, {name: region}]"), s.saved},
		} {
			t.Run(s.name+" "+c.name, func(t *testing.T) {
				flow, err := dataflow.Parse([]byte(c.flow))
				formattest.Fails(t, err, "")
				_, err = job.Check(t.Context(), flow, job.Options{Folder: folder, BlockSize: 4096}).Run(t.Context(), job.RunOptions{})
				got, _ := os.ReadFile(filepath.Join(folder, "out.csv"))
				if formattest.Fails(t, err, c.cause); err == nil && string(got) != string(want) {
					t.Errorf("got\n%swant\n%s", got, want)
				}
			})
		}
	}
}
