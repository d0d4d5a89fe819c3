package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"sluice/assets/examples"
)

// A lab is the regional summary in a real window, with its result pinned.
type lab struct {
	*desk
	sound map[string]string // its files, without a fault
}

const labFlow, labTransactions, labCustomers = "regional.flow", "transactions.txt", "customers.xlsx"

// TestTheFourFaults plants each of the summary's usual faults, and finds and fixes
// it from the preview and the join check. docs/troubleshooting.md has its pictures.
func TestTheFourFaults(t *testing.T) {
	want, err := os.ReadFile("testdata/regional_approved_totals.csv")
	if err != nil {
		t.Fatal(err)
	}
	l := &lab{newDesk(t), map[string]string{}}
	path, err := examples.All()[0].Write(l.folder)
	l.must(err)
	l.folder = filepath.Dir(path)
	l.start(path)
	l.waitToSee("11 objects · no problems")
	l.choose("Output", "Pin as Expected Result")
	l.waitToSee("pinned Output")
	l.save()
	for _, name := range []string{labFlow, labTransactions, labCustomers} {
		l.sound[name] = l.read(name)
	}
	l.keys("F5")
	l.waitToSee("Finished")

	for _, fault := range []func(*lab){tooFewRegions, inflatedTotals, splitRegions, strayField} {
		fault(l)
		l.keys("F9")
		l.waitToSee("Passed: 1 pinned result")
		l.must(os.Remove(filepath.Join(l.folder, "regional_approved_totals.csv")))
		l.keys("F5")
		l.waitToSee("regional_approved_totals.csv 4 records")
		if got := l.read("regional_approved_totals.csv"); got != string(want) {
			t.Fatalf("after the fix the run wrote\n%s\nwant\n%s", got, want)
		}
		l.save()
	}
	l.quit()
	l.execute(l.sluice(), "test", path)
}

func (l *lab) read(name string) string {
	data, err := os.ReadFile(filepath.Join(l.folder, name))
	l.must(err)
	return string(data)
}

func (l *lab) save() {
	before := l.read(labFlow)
	l.keys("ctrl+s")
	l.waitFor("the flow to be saved", func(s screen) bool { return l.read(labFlow) != before && !strings.Contains(s.words(), "saving…") })
}

// plant writes the sound files but for some, with replacements in the flow. The window reloads it, and its test fails.
func (l *lab) plant(files map[string]string, replacements ...string) {
	for _, name := range []string{labTransactions, labCustomers, labFlow} {
		content, changed := files[name]
		if !changed {
			content = l.sound[name]
		}
		if name == labFlow {
			content = strings.NewReplacer(replacements...).Replace(content) + "\n"
		}
		l.must(os.WriteFile(filepath.Join(l.folder, name), []byte(content), 0o600))
	}
	l.waitToSee("11 objects · no problems · reloaded from disk")
	l.keys("ctrl+1", "ctrl+9")
}

func (l *lab) test() {
	l.keys("F9")
	l.waitToSee("Failed: 1 of 1")
}

func (l *lab) customers() (*excelize.File, [][]string) {
	book, err := excelize.OpenReader(strings.NewReader(l.sound[labCustomers]))
	l.must(err)
	l.Cleanup(func() { book.Close() })
	rows, err := book.GetRows("Customers")
	l.must(err)
	return book, rows
}

func (l *lab) selectObject(name, summary string) {
	l.keys("ctrl+1")
	l.click(l.look().Boxes[name].centre())
	l.waitToSee(name + " · " + summary)
	l.waitToSee("distinct")
}

func (l *lab) inPanel(s sight) bool { return s.Min.Y >= l.look().Canvas.Max.Y }

// tooFewRegions has keys of text, and those of one region come with leading zeros.
func tooFewRegions(l *lab) {
	_, customers := l.customers()
	inQuebec := map[string]bool{}
	for _, row := range customers {
		inQuebec[row[0]] = strings.Contains(strings.ToLower(row[2]), "bec")
	}
	var transactions string
	for line := range strings.Lines(l.sound[labTransactions]) {
		if id, _, _ := strings.Cut(line, "|"); inQuebec[id] {
			transactions += strings.Repeat("0", 6-len(id))
		}
		transactions += line
	}
	l.plant(map[string]string{labTransactions: transactions}, "      - {field: customer_id, type: integer}\n", "", "{name: customer_id, type: integer}", "{name: customer_id, type: text}")
	l.test()
	l.selectObject("Totals", "3 rows")
	l.selectObject("Transactions", "1,000 rows")
	l.keys("ctrl+shift+f")
	l.enter("0000")
	l.waitToSee("Showing")
	l.keys("Down", "ctrl+shift+t")
	l.waitToSee("is dropped by Joined: it has no match")
	l.picture("dropped", l.work().above(l.find("Joined", l.inPanel).Max.Y+24))
	l.tap("Close")

	l.choose("Joined", "Properties…")
	l.waitToSee("92 rows would match but for leading zeros")
	l.picture("near-misses", l.look().Card)
	l.tap("Insert Cleanse")
	l.waitToSee("1,000 of 1,000 match")
	l.tap("OK")
	l.waitToSee("Joined · 1,000 rows")
}

// inflatedTotals has half of the customers twice.
func inflatedTotals(l *lab) {
	book, customers := l.customers()
	for i, row := range customers[1:501] {
		l.must(book.SetSheetRow("Customers", fmt.Sprint("A", len(customers)+1+i), &row))
	}
	data, err := book.WriteToBuffer()
	l.must(err)
	l.plant(map[string]string{labCustomers: data.String()})
	l.test()
	l.keys("F5")
	l.waitToSee("Customers has 1,500 records, and had 1,000 in the last run.")
	l.picture("last-run", l.panel().from(l.find("OUTPUT").Min.SubtractXY(14, 7)))
	l.selectObject("Joined", "1,")
	l.waitToSee("multiplied")
	l.picture("multiplied", l.panel())

	l.choose("Joined", "Properties…")
	l.waitToSee("keys repeat on the right")
	l.tap("Show Rows")
	l.waitToSee("Right rows whose key repeats First 200 rows")
	l.waitToSee("Join check all rows")
	l.picture("repeated-keys", l.look().Card.from(l.find("Join check").Min.SubtractXY(38, 16)).above(l.find("OK").Min.Y-14))
	l.tap("Insert Distinct")
	l.waitToSee("OK also adds Distinct Keys")
	l.tap("OK")
	l.waitToSee("Joined · 1,000 rows")
}

// splitRegions has a cleanse that leaves accents and inner spaces.
func splitRegions(l *lab) {
	l.plant(nil, "[outer-whitespace, duplicate-whitespace, accents]", "[outer-whitespace]")
	l.test()
	l.selectObject("Totals", "11 rows")
	l.waitToSee("≈ lookalikes")
	l.rightClick(l.find("SAO   PAULO", l.inPanel).centre())
	l.tap("Where Did This Row Come From?")
	l.waitToSee("source rows")
	l.picture("sources", l.work())
	l.tap("Clean", l.inPanel)
	l.waitToSee("Clean · 1,000 rows")
	l.tap("≈ lookalikes", func(s sight) bool { return s.Min.X > l.find("region", l.inPanel).Min.X })
	l.waitToSee("These differ only in case, spaces or accents")
	l.picture("lookalikes", l.look().Card)
	l.tap("Even Out the Spelling")
	l.waitToSee("Cleanse · 1,000 rows")
	l.waitToSee("4 distinct")
}

// strayField has a count that reaches the file.
func strayField(l *lab) {
	const sum = "      - {field: amount_number, function: sum, as: total_amount}\n"
	l.plant(nil, sum, sum+"      - {field: status, function: count, as: orders}\n", "[sales_region, approved_total]", "[sales_region, orders, approved_total]")
	l.test()
	l.picture("differences", l.panel().cutTo(800, 120))
	l.tap("Output", l.inPanel)
	l.waitToSee("Output · 4 rows")
	panel := l.panel() // a menu hides all else from look
	l.rightClick(l.find("orders", l.inPanel).centre())
	l.picture("remove-field", panel.cutTo(700, 320))
	l.tap("Remove Field")
	l.waitToSee("changed Final")
}
