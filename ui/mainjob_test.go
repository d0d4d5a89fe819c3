package ui

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sluice/assets"
	"sluice/assets/examples"
)

// A step is one object of the regional summary, as an analyst would make it.
type step struct {
	name        string
	tool, group string            // in the toolbox
	column, row float32           // on the canvas
	links       map[string]string // from objects, by input
	setUp       func(d *desk)     // in its wizard
	rows        string            // that its preview must count
}

const sources, transformations, destinations = "SOURCES", "TRANSFORMATIONS", "DESTINATIONS"

func from(object string) map[string]string { return map[string]string{"": object} }

var regionalSummary = []step{
	{"Transactions", "Delimited File", sources, 0, 0, nil, func(d *desk) {
		d.browse("transactions.txt")
	}, "1,000 rows"},
	{"Amounts", "Convert", transformations, 1, 0, from("Transactions"), func(d *desk) {
		d.pick("amount")
		d.waitToSee("Scale") // the wizard has proposed a decimal
		d.fill("As new field", "amount_number")
	}, "1,000 rows"},
	{"Customers", "Excel Workbook", sources, 0, 1, nil, func(d *desk) {
		d.browse("customers.xlsx")
	}, "1,000 rows"},
	{"Clean", "Data Cleanse", transformations, 1, 1, from("Customers"), func(d *desk) {
		for _, box := range []string{"customer_name", "region", "Leading and trailing whitespace", "Duplicate whitespace", "Accents"} {
			d.tap(box)
		}
		d.scrollTo("No change")
		d.tap("No change")
		d.tap("UPPER")
	}, "1,000 rows"},
	{"Joined", "Join", transformations, 2, 0.4, map[string]string{"left": "Amounts", "right": "Clean"}, func(d *desk) {
		d.waitToSee("customer_id") // the proposed key
	}, "1,000 rows"},
	{"Approved", "Filter", transformations, 3, 0, from("Joined"), func(d *desk) {
		d.typeText(`status = "APPROVED"`)
	}, "800 rows"},
	{"Totals", "Aggregate", transformations, 4, 0, from("Approved"), func(d *desk) {
		d.pick("region")
		d.pick("Group by")
		d.tap("+ Add row")
		d.pick("amount_number")
		d.pick("Sum")
		d.fill("Output name", "total_amount")
	}, "4 rows"},
	{"Ranked", "Sort", transformations, 1, 2.4, from("Totals"), func(d *desk) {
		d.pick("total_amount")
		d.tap("Ascending")
		d.tap("Descending")
	}, "4 rows"},
	{"Renamed", "Rename", transformations, 2, 2.4, from("Ranked"), func(d *desk) {
		d.pick("region")
		d.fill("New name", "sales_region")
		d.tap("+ Add row")
		d.pick("total_amount")
		d.fill("New name", "approved_total")
	}, "4 rows"},
	{"Final", "Select", transformations, 3, 2.4, from("Renamed"), func(d *desk) {
		d.tap("sales_region")
		d.tap("approved_total")
	}, "4 rows"},
	{"Output", "Delimited File", destinations, 4, 2.4, from("Final"), func(d *desk) {
		d.browse("totals.csv")
	}, "4 rows"},
}

// TestTheMainJob builds the regional summary in a real window, from an empty
// canvas and with pointer and keyboard alone, and then saves, reopens and runs it.
func TestTheMainJob(t *testing.T) {
	want, err := os.ReadFile("testdata/regional_approved_totals.csv")
	if err != nil {
		t.Fatal(err)
	}
	d := newDesk(t)
	example, err := examples.All()[0].Write(d.folder) // for its data
	d.must(err)
	d.must(os.Remove(example))
	d.folder = filepath.Dir(example)
	expectOutput := func(by string) {
		t.Helper()
		path := filepath.Join(d.folder, "totals.csv")
		if got, err := os.ReadFile(path); string(got) != string(want) {
			t.Fatalf("%s wrote\n%s%v\nwant\n%s", by, got, err, want)
		}
		d.must(os.Remove(path))
	}

	d.start()
	d.screenshot("start")
	d.tap("New flow")
	d.screenshot("empty")
	for _, step := range regionalSummary {
		d.build(step)
	}
	d.waitToSee("11 objects · no problems")
	if _, err := os.Stat(filepath.Join(d.folder, "totals.csv")); err == nil {
		t.Fatal("setting up or previewing the destination made its file")
	}
	d.keys("ctrl+s")
	d.waitToSee("Save the flow")
	d.enterPath(filepath.Join(d.folder, "summary.flow"))
	d.waitFor("the flow to be saved", func(s screen) bool { return s.Title == "summary.flow - Sluice" })
	d.quit()

	d.start()
	d.tap("summary.flow")
	d.waitToSee("11 objects · no problems")
	d.tap("Run")
	d.waitToSee("totals.csv 4 records")
	d.screenshot("run")
	d.quit()
	expectOutput("the window")

	d.execute(d.sluice(), "run", filepath.Join(d.folder, "summary.flow"))
	expectOutput("sluice run")
}

var liveResult = regexp.MustCompile(`Result (First )?[\d,]+ rows`)

// build drags an object in, names it, links it, sets it up and previews it.
func (d *desk) build(step step) {
	if step.group == destinations { // which are below the toolbox's fold
		d.moveTo(d.find(transformations).centre())
		d.xdotool("click", "--repeat", 30, "--delay", 10, 5)
		d.waitToSee("More Destinations")
	}
	section, seen := d.find(step.group), d.look()
	tool := d.find(step.tool, below(section), func(s sight) bool { return s.Max.X <= seen.Canvas.Min.X })
	d.drag(tool.centre(), seen.Canvas.Min.AddXY(110+230*step.column, 40+130*step.row))
	d.waitFor("a new object", func(s screen) bool { return len(s.Boxes) > len(seen.Boxes) })
	d.keys("F2")
	d.enter(step.name)
	seen = d.waitFor("the new name", func(s screen) bool { return s.Boxes[step.name].Text != "" })
	for input, from := range step.links {
		d.drag(seen.Ports[from+">"], seen.Ports[strings.TrimSuffix(">"+step.name+"/"+input, "/")])
	}

	d.choose(step.name, "Properties…")
	d.waitFor("the wizard to know its input", func(s screen) bool {
		return strings.Contains(s.words(), "General Options") && !strings.Contains(s.words(), "Reading…")
	})
	step.setUp(d)
	d.waitFor("the result in the wizard", func(s screen) bool { return liveResult.MatchString(s.words()) })
	d.screenshot(step.name + "-wizard")
	d.tap("OK")
	d.waitFor("the wizard to close", func(s screen) bool { return !s.Dialog })

	d.choose(step.name, "Preview Output")
	d.waitToSee(step.name + " · " + step.rows)
	d.screenshot(step.name + "-preview")
}

// choose picks a command from an object's context menu.
func (d *desk) choose(object, command string) {
	d.rightClick(d.look().Boxes[object].centre())
	d.tap(command)
}

// enterPath answers the file picker.
func (d *desk) enterPath(path string) {
	d.keys("ctrl+a")
	d.enter(path)
}

func below(other sight) func(sight) bool {
	return func(s sight) bool { return s.centre().Y > other.Max.Y }
}

// pick chooses from the first list that has no choice yet.
func (d *desk) pick(choice string) {
	d.tap("Choose…")
	d.enter(choice)
}

// fill types into the lowest entry under a column's caption.
func (d *desk) fill(caption, text string) {
	above, result := d.find(caption), d.find("Result")
	var lowest sight
	for _, entry := range d.look().Entries {
		if below(above)(entry) && !below(result)(entry) && entry.Min.X <= above.Min.X+8 && above.Min.X+8 < entry.Max.X && entry.Min.Y > lowest.Min.Y {
			lowest = entry
		}
	}
	d.click(lowest.centre())
	d.typeText(text)
}

// scrollTo turns the wheel over the wizard's page until a text is in sight.
func (d *desk) scrollTo(text string) {
	d.moveTo(d.find("Result").centre().SubtractXY(0, 60))
	d.waitFor(text, func(screen) bool {
		d.xdotool("click", 5)
		return slices.ContainsFunc(d.look().Texts, func(s sight) bool { return s.Text == text && s.Max.Y-s.Min.Y >= assets.TextSize })
	})
}

func (d *desk) browse(file string) {
	d.tap("Browse…")
	d.waitToSee("All files")
	d.enterPath(filepath.Join(d.folder, file))
	d.waitToSee("General Options")
}
