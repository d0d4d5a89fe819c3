package ui

import (
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"sluice/assets/examples"
	"sluice/canvas"
	"sluice/ui/kit/kittest"
)

// newAnalyst has the regional summary's two files and no flow. check compares totals.csv with the expected result.
func newAnalyst(t *testing.T) (u *user, transactions, customers string, check func()) {
	want, err := os.ReadFile("testdata/regional_approved_totals.csv")
	if err != nil {
		t.Fatal(err)
	}
	u = newUser(t)
	example, err := examples.All()[0].Write(u.folder)
	if err != nil || os.Remove(example) != nil {
		t.Fatal("cannot write the example's data", err)
	}
	data := filepath.Dir(example)
	return u, filepath.Join(data, labTransactions), filepath.Join(data, labCustomers), func() {
		u.waitToSee("totals.csv 4 records")
		u.expectFile("totals.csv", string(want))
	}
}

// keys types a text in which a tab and a new line are those keys.
func (u *user) keys(text string) {
	for _, char := range text {
		switch tabbable, ok := u.Canvas.Focused().(fyne.Tabbable); {
		case char == '\n':
			u.press(fyne.KeyReturn)
		case char != '\t':
			u.typeText(string(char))
		case ok && tabbable.AcceptsTab():
			u.press(fyne.KeyTab)
		default:
			u.Canvas.FocusNext()
		}
	}
}

// waitForRows waits for a preview and its profiles.
func (u *user) waitForRows(summary string) {
	u.Helper()
	u.waitToSee(summary)
	u.waitToSee("distinct")
	u.waitForCheck()
}

// TestTheShortWay follows docs/first-flow.md, and counts its clicks and drags.
func TestTheShortWay(t *testing.T) {
	u, transactions, customers, check := newAnalyst(t)
	count := 2 // a drag for each file
	click := func(at fyne.Position) { count++; u.Click(at) }
	drag := func(from, to fyne.Position) { count++; u.Drag(from, to) }
	last := func(text string) fyne.Position {
		u.Helper()
		u.waitToSee(text)
		all := kittest.FindAll(u.Canvas, text)
		return all[len(all)-1]
	}
	tap := func(texts ...string) {
		u.Helper()
		for _, text := range texts {
			click(last(text))
		}
	}
	onCell := func(text, command string) { count++; u.RightClick(last(text)); tap(command) }
	open := func(object string) {
		u.waitForCheck()
		body := u.header(object).AddXY(0, 30)
		click(body)
		click(body)
	}
	addAfter := func(object, search string) {
		drag(u.output(object, ""), u.output(object, "").AddXY(60, 0))
		u.keys(search + "\n")
	}

	u.drop(transactions, customers)
	u.waitForRows("customers · 1,000 rows")
	tap("≈ lookalikes", "Even Out the Spelling")
	u.waitForRows("Cleanse · 1,000 rows")
	open("Cleanse")
	test.Scroll(u.Canvas, last("Replace nulls"), 0, -1000)
	tap("Title", "UPPER", "OK")

	click(u.header("transactions"))
	u.waitForRows("transactions · 1,000 rows")
	onCell("APPROVED", "Filter on This Value")
	u.waitForRows("Filter · 800 rows")
	addAfter("Filter", "join")
	drag(u.output("Cleanse", ""), u.port(canvas.Anchor{Object: "Join", Port: "right"}, false))
	open("Join")
	u.waitToSee("800 of 800 match")
	tap("OK")

	addAfter("Join", "aggregate")
	open("Aggregate")
	u.waitToSee("Not set yet")
	u.keys("region\tgroup\tsales_region")
	tap("+ Add row")
	u.keys("amount\tsum\tapproved_total")
	tap("OK")
	u.waitForRows("Aggregate · 4 rows")
	onCell("85254.68", "Sort Descending")
	u.waitForRows("Sort · 4 rows")

	u.keys("csv\n")
	open("Output")
	u.keys("totals.csv")
	tap("OK", "Run")
	check()
	if want := 28; count != want {
		t.Errorf("%d clicks and drags, want %d", count, want)
	}
}

func TestTheShortWayByKeyboardAlone(t *testing.T) {
	u, _, customers, check := newAnalyst(t)
	onLastField := func(command string) {
		u.shortcut(ctrl(fyne.Key1))
		u.press(fyne.KeyDown)
		u.press(fyne.KeyEnd)
		u.fromMenu(command)
	}

	u.shortcut(ctrl(fyne.KeyI))
	u.keys(customers + "\n")
	u.waitForRows("customers · 1,000 rows")
	onLastField("Even")
	u.waitForRows("Cleanse · 1,000 rows")
	u.keys("\n")
	u.waitToSee("1 of 3 chosen")
	for tabs := 0; !u.sees("The letter case to give text"); tabs++ {
		if u.keys("\t"); tabs > 40 {
			t.Fatal("Tab does not reach the letter case")
		}
	}
	u.keys("upper\n\n")

	u.shortcut(ctrl(fyne.KeyI))
	u.waitToSee(labTransactions)
	u.keys(labTransactions + "\n")
	u.waitForRows("transactions · 1,000 rows")
	onLastField("Filter")
	u.waitForRows("Filter · 800 rows")
	u.keys("join\n")
	u.fromMenu("Link", "Right", "Cleanse")
	u.waitForCheck()
	u.keys("\n")
	u.waitToSee("800 of 800 match")
	u.keys("\naggregate\n")
	u.waitForCheck()
	u.keys("\n")
	u.waitToSee("Not set yet")
	u.keys("region\tgroup\tsales_region\t\t\namount\tsum\tapproved_total\n")
	u.waitForRows("Aggregate · 4 rows")
	onLastField("Sort D")
	u.waitForRows("Sort · 4 rows")
	u.keys("csv\n\ntotals.csv\n")
	u.press(fyne.KeyF5)
	check()
}
