package delimited

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

// Each ending follows a short table and a long one, whose amounts add up to SUM.
func TestFooters(t *testing.T) {
	for _, c := range []struct {
		name, end      string
		pinned         *int
		more           int // records or faulty rows after the table's own
		fault          string
		warning, other string
	}{
		{name: "total", end: "Total,,SUM\n", warning: "as it is the sum"},
		{name: "total with a currency", end: "\nTOTAL:,,$SUM\n,,\n", warning: "as it is the sum"},
		{name: "total in another column", end: ",Summe,SUM\n", warning: "as it is the sum"},
		{name: "short total", end: "Total,SUM", warning: "as it is the sum"},
		{name: "total without a label", end: ",,SUM\n", warning: "as it is the sum"},
		{name: "wrong total", end: "Grand total,,1.00\n", warning: "though it is not the sum"},
		{name: "total and note", end: "Total,,SUM\n\nAll amounts are net\n", warning: "a total", other: `"All amounts are net" stands below`},
		{name: "source", end: "Source: our books,,\n", warning: "a note"},
		{name: "count", end: "\n(12 rows affected)\n", warning: "a note"},
		{name: "sentence with commas", end: "\nGenerated on May 3, 2024, by Ann\n", warning: "a note"},
		{name: "note above many blank rows", end: "* estimated,,\n" + strings.Repeat(",,\n", 5000), warning: "a note"},
		{name: "a customer named Total", end: "Total,Paris,7.00\n", more: 1},
		{name: "the same, whose amount is the sum", end: "Total,Paris,SUM\n", more: 1},
		{name: "the same, without a city", end: "Total,,7.00\n", more: 1, warning: "set footer_rows: 1"},
		{name: "a longer name", end: "Total Energies,,7.00\n", more: 1},
		{name: "sparse record", end: "Ann Smith,,\n", more: 1},
		{name: "sparse record apart", end: "\nAnn Smith,,\n", more: 1, warning: "read as a record"},
		{name: "amount alone", end: ",,7.00\n", more: 1},
		{name: "truncated", end: "Ann Smith,Par", more: 1, fault: "too few"},
		{name: "truncated in a long name", end: "The Very Old Cheese Compa", more: 1, fault: "too few"},
		{name: "truncated Total", end: "Total,Par", more: 1, fault: "too few"},
		{name: "a record below a note", end: "Note: late,,\nAnn,Rome,1.00\n", more: 2},
		{name: "a sparse record above a note", end: "Ann Smith,,\nSource: us,,\n", more: 1, warning: "a note"},
		{name: "sparse records", end: "Ann,,\nBo,,\nCy,,\n", more: 3},
		{name: "turned off", end: "Total,,SUM\n", pinned: new(0), more: 1},
		{name: "pinned", end: "Ann,Rome,1.00\n\nanything\n", pinned: new(2)},
	} {
		for _, rows := range []int{4, 3000} {
			t.Run(fmt.Sprint(c.name, " ", rows), func(t *testing.T) {
				file := []byte("customer,city,amount\n")
				for i := range rows {
					file = fmt.Appendf(file, "Shop %c,Lyon,%d.50\n", 'A'+i%26, i)
				}
				file = append(file, strings.ReplaceAll(c.end, "SUM", fmt.Sprint(rows*rows/2, ".00"))...)
				source := Source{Table: tableAt(formattest.File(t, file))}
				source.Layout, source.FooterRows = formattest.Layout("customer, city, amount:decimal(2)"), c.pinned
				got := formattest.Read(t, source, format.BlockSize)
				if formattest.Fails(t, got.Err, ""); len(got.Rows) != rows+c.more {
					t.Errorf("got %d records, want %d", len(got.Rows), rows+c.more)
				}
				formattest.Mentions(t, "faults", got.Faults, c.fault)
				formattest.Mentions(t, "warnings", got.Warnings, c.warning, c.other)
				for _, size := range []int{1, 3000} {
					if other := formattest.Read(t, source, size); !reflect.DeepEqual(other, got) {
						t.Errorf("blocks of %d give %d records, with %q", size, len(other.Rows), other.Warnings)
					}
				}
			})
		}
	}
}

func TestInspectionFindsEverySetting(t *testing.T) {
	file := "Stock\n\n'item';'weight'\n;kg\n'bolt';1,5\n'nut';2\nTotal;3,5\nSource: the scales\n"
	got, err := Source{Table: tableAt(formattest.File(t, []byte(file)))}.Inspect(t.Context(), 1)
	want := Found{Dialect: Dialect{Delimiter: ";", Quote: "'", Encoding: "utf-8"}, Header: true, Skip: 2, Units: true, Footer: new(2)}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzReading(f *testing.F) {
	f.Add("Title\n\na;b\n;kg\nx;1,5 €\n'y';(2)\nTotal;3\n* note")
	f.Add("a,b,\n\"1\",2%\n3 janv. 2024,\xE9\n,5\n")
	f.Add(";b;\nx;z\n;5\ny;(2)\n';*\nnote';(92)\nTotal;3\n* n") // the proposed names favour another quote
	f.Fuzz(func(t *testing.T, file string) {
		source := Source{Table: tableAt(formattest.File(t, []byte(file)))}
		proposal, err := source.Propose(t.Context(), format.Whole)
		if err != nil {
			return
		}
		for _, fault := range formattest.Read(t, proposal.Source(proposal.Layout), 16).Faults {
			if strings.Split(fault, "|")[1] != "" {
				t.Errorf("a value does not fit what was proposed: %s", fault)
			}
		}
	})
}
