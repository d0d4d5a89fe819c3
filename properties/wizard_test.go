package properties

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/ui/kit/kittest"
)

// sales opens the wizard of an object that reads three sales, all of whose fields are text but the first.
func sales(t *testing.T, object string) (*rig, *dataflow.Flow) {
	r := newRig(t, "sales.csv", "shop_id,item,net amount\n7,bolt,1.5\n9,nut,0.25\n7,nut,10\n", "shops.csv", "Shop ID,city\n7,Lyon\n8,Graz\n")
	flow := r.parse(`objects:
  - {name: Sales, kind: delimited-source, path: sales.csv, layout: [{name: shop_id, type: integer}, {name: item}, {name: net amount}]}
  - {name: Shops, kind: delimited-source, path: shops.csv}
  - {name: It, ` + object + "}\n")
	r.open(flow)
	return r, flow
}

func TestCancelChangesNothing(t *testing.T) {
	r, flow := sales(t, "kind: filter, from: Sales, condition: shop_id = 7")
	written := string(flow.Bytes())
	r.typeText(" or true")
	r.press(fyne.KeyEscape)
	r.see("Discard your changes?")
	r.press(fyne.KeyReturn)
	r.see("Keep records where")
	r.click("Cancel")
	if r.edited != nil || string(flow.Bytes()) != written || r.surface.Overlays().Top() != nil {
		t.Errorf("after Cancel, the flow is\n%s", flow.Bytes())
	}
	r.open(flow)
	if r.press(fyne.KeyEscape); r.edited != nil || r.surface.Overlays().Top() != nil {
		t.Error("without edits, Escape should close the wizard at once")
	}
}

func TestJoinProposesItsKeys(t *testing.T) {
	r, flow := sales(t, "kind: join, from: {left: Sales, right: Shops}")
	r.see("Left: Sales", "Right: Shops")
	r.expectResult("shop_id,item,net amount,Shop ID,city\n7,bolt,1.5,7,Lyon\n7,nut,10,7,Lyon\n")
	r.click("Left outer")
	r.expectResult("shop_id,item,net amount,Shop ID,city\n7,bolt,1.5,7,Lyon\n9,nut,0.25,,\n7,nut,10,7,Lyon\n")
	r.choose(r.cell("keys", 0, 1), "city")
	r.settle()
	r.see("shop_id is an integer on one side, but city is text on the other")
	r.choose(r.cell("keys", 0, 1), "shop")
	r.click("+ Add row")
	r.accept("type: left, keys: [{left: shop_id, right: Shop ID}]")

	r.open(r.edited)
	if r.click("Cross"); r.shows("Left: Sales") {
		t.Error("a cross join shows keys")
	}
	r.accept("type: cross")

	r.open(flow)
	if r.press(fyne.KeyEscape); r.surface.Overlays().Top() != nil {
		t.Error("proposed keys count as an edit")
	}
}

func TestADefaultThatWasWrittenStays(t *testing.T) {
	r, _ := sales(t, "kind: join, from: {left: Sales, right: Shops}, nulls_equal: no, type: inner, keys: [{right: Shop ID, left: shop_id}]")
	r.click("Full outer")
	r.click("Inner")
	r.click("Sort left input")
	r.click("Sort right input")
	r.click("Sort right input")
	r.accept("nulls_equal: no, type: inner, keys: [{right: Shop ID, left: shop_id}], sort_left: true")
}

func TestConvertProposesTypeAndScale(t *testing.T) {
	r, flow := sales(t, "kind: convert, from: Sales")
	r.choose(r.cell("fields", 0, 0), "net")
	r.expectResult("shop_id,item,net amount\n7,bolt,1.50\n9,nut,0.25\n7,nut,10.00\n")
	r.accept("fields: [{field: net amount, type: decimal, scale: 2}]")

	r.open(flow.WithSettings("It", r.parse("objects: [{name: A, kind: a, fields: [{field: net amount, type: float}]}]").Objects[0].Settings))
	r.choose(r.cell("fields", 0, 1), "decimal")
	r.settle()
	r.accept("fields: [{field: net amount, type: decimal, scale: 2}]")
}

func TestAggregateByKeysAlone(t *testing.T) {
	r, _ := sales(t, "kind: aggregate, from: Sales")
	for _, typed := range []string{"item\t", "group\t", "\t\t\n", "shop\t", "sum\t", "total"} {
		r.typeText(strings.TrimRight(typed, "\t\n"))
		for _, key := range typed[len(strings.TrimRight(typed, "\t\n")):] {
			r.press(map[rune]fyne.KeyName{'\t': fyne.KeyTab, '\n': fyne.KeyReturn}[key])
		}
	}
	r.expectResult("item,total\nbolt,7\nnut,16\n")
	r.click("+ Add row")
	r.choose(r.cell("fields", 2, 0), "item")
	r.settle()
	r.see("Row 3: a row has no function")
	r.accept("fields: [{field: item, function: group-by}, {field: shop_id, function: sum, as: total}, {field: item}]")
}

func TestFieldListTicksAndOrders(t *testing.T) {
	r, _ := sales(t, "kind: select, from: Sales, fields: [item, gone]")
	r.see("missing", `There is no field "gone"`)
	r.click("gone")
	r.click("net amount")
	r.press(fyne.KeyTab, fyne.KeySpace, fyne.KeySpace) // up, twice
	r.expectResult("net amount,item\n1.5,bolt\n0.25,nut\n10,nut\n")
	r.click("All")
	r.accept("fields: [net amount, item, shop_id]")
}

func TestExpressionBuilder(t *testing.T) {
	r, _ := sales(t, "kind: filter, from: Sales")
	r.typeText("upp")
	r.press(fyne.KeyTab)
	r.typeText("itme")
	r.typeText(")")
	r.see("did you mean item")
	r.replace(r.form().editors["condition"], "[n")
	r.press(fyne.KeyReturn)
	r.typeText(` = "10"`)
	r.see("Compiles, and gives a boolean")
	r.expectResult("shop_id,item,net amount\n7,nut,10\n")
	r.typeText(" or ")
	r.press(fyne.KeyTab)
	r.typeText("startsw")
	r.see("StartsWith(")
	r.press(fyne.KeyReturn)
	r.typeText(`item, "b")`)
	r.expectResult("shop_id,item,net amount\n7,bolt,1.5\n7,nut,10\n")
	r.accept(`condition: '[net amount] = "10" or StartsWith(item, "b")'`)
}

func TestExpressionBuilderKnowsTheObjectsOwnNames(t *testing.T) {
	r, _ := sales(t, "kind: expression, from: Sales, fields: [{name: twice, expression: shop_id * 2, variable: true}, {name: more}]")
	r.surface.Focus(focusables(r.cell("fields", 1, 1))[1])
	r.press(fyne.KeySpace)
	r.surface.Focused().TypedRune(' ') // of the same key
	r.typeText("tw")
	r.press(fyne.KeyTab)
	r.typeText(" + nothing")
	r.settle()
	r.see("more: position 9: there is no field nothing")
	r.press(slices.Repeat([]fyne.KeyName{fyne.KeyBackspace}, len("nothing"))...)
	r.typeText("1")
	r.settle()
	r.see("Compiles")
	r.press(fyne.KeyReturn)
	r.expectResult("shop_id,item,net amount,more\n7,bolt,1.5,15\n9,nut,0.25,19\n7,nut,10,15\n")
	r.accept("fields: [{name: twice, expression: shop_id * 2, variable: true}, {name: more, expression: twice + 1}]")
}

func TestEmptyTextDiffersFromNull(t *testing.T) {
	r, _ := sales(t, "kind: constant")
	r.press(fyne.KeyDown)
	r.click("Empty text")
	r.accept(`value: ""`)
}

func TestSourceFollowsItsFileUntilItsLayoutIsEdited(t *testing.T) {
	r := newRig(t, "data/a.txt", "id|price\n1|2.50\n", "b.csv", "code,day\n007,2024-01-31\n")
	r.open(r.parse("objects: [{name: It, kind: delimited-source}]"))
	r.typeText(filepath.Join(r.folder, "data", "a.txt"))
	r.expectResult("id,price\n1,2.50\n")
	r.see("Automatic (|)", "Automatic (Yes)")
	r.accept("path: data/a.txt, layout: [{name: id, type: integer}, {name: price, type: decimal, scale: 2}]")
	first := r.edited

	r.open(first)
	r.click("Browse…")
	r.app.WaitFor("the folder", func() bool { return r.shows("a.txt") })
	r.typeText("../b.csv")
	r.press(fyne.KeyReturn)
	r.app.WaitFor("the other file", func() bool { return r.shows("007") && r.wizard.draft.confirmed })
	r.accept("path: b.csv, layout: [{name: code, type: text}, {name: day, type: date}]")

	r.open(first)
	r.replace(r.form().editors["path"], "next month.csv")
	r.app.WaitFor("the layout to give way", func() bool { return !r.wizard.draft.released.IsAbsent() })
	r.settle()
	r.accept("path: next month.csv, layout: [{name: id, type: integer}, {name: price, type: decimal, scale: 2}]")

	r.open(first)
	r.click("Layout Builder")
	r.choose(r.cell(layoutKey, 0, 1), "float")
	r.click("OK")
	r.open(r.edited)
	r.replace(r.form().editors["path"], "b.csv")
	r.settle()
	r.see(`there is no column "id"`)
	r.click("Layout Builder")
	r.click("Propose again")
	r.expectResult("code,day\n007,2024-01-31\n")
	r.click("Save this layout")
	r.accept("path: b.csv")
}

func TestALayoutFromASampleIsNotSaved(t *testing.T) {
	r := newRig(t, "big.csv", "id,n\n"+strings.Repeat("1,22222222\n", 400_000)+"A7,2\n")
	flow := r.parse("objects: [{name: It, kind: delimited-source}]")
	r.open(flow)
	r.typeText("big.csv")
	trial := r.wizard.draft.trial()
	r.wizard.showCheck(job.Check(t.Context(), trial, r.wizard.optionsFor(trial))) // the first of its two checks
	r.click("Layout Builder")
	r.see("integer", "Confirming against all of it")
	r.click("OK")
	if layout := r.edited.Object("It").Settings.Get(layoutKey); !layout.IsAbsent() {
		t.Errorf("a layout was saved before the file was read: %+v", layout)
	}
	r.open(flow)
	r.typeText("big.csv")
	r.settle()
	r.accept("path: big.csv, layout: [{name: id, type: text}, {name: n, type: integer}]")
}

func TestLayoutBuilderOfATransformation(t *testing.T) {
	r, _ := sales(t, "kind: sort, from: Sales, keys: [{field: item}]")
	r.click("Layout Builder")
	r.see("All fields are handed on")
	r.replace(r.cell(layoutKey, 2, 0), "price")
	r.expectResult("shop_id,item,price\n7,bolt,1.5\n9,nut,0.25\n7,nut,10\n")
	r.click("+ Add field")
	r.typeText("tax")
	r.see(`Nothing feeds "tax", so it is null.`)
	r.click("Hand on all fields")
	r.settle()
	for _, row := range []int{0, 2} {
		r.wizard.focus(r.cell(layoutKey, row, -1))
		r.press(fyne.KeySpace)
	}
	r.choose(r.cell(layoutKey, 2, 1), "decimal")
	r.replace(r.cell(layoutKey, 0, 2), "2")
	r.click("Move up")
	r.expectResult("shop_id,net amount,item\n7.00,1.50,bolt\n9.00,0.25,nut\n7.00,10.00,nut\n")
	r.click("Remove")
	r.click("+ Add field")
	r.typeText("unit")
	r.replace(r.cell(layoutKey, 1, 4), "kg")
	r.click("Sort Keys")
	r.choose(r.cell("keys", 0, 0), "unit")
	r.expectResult("item,unit\nbolt,kg\nnut,kg\nnut,kg\n")
	r.accept("keys: [{field: unit}], layout: [{name: item, type: text}, {name: unit, default: kg}]")
}

func wideLayout(t testing.TB) *rig {
	var names []string
	for i := range 300 {
		names = append(names, fmt.Sprint("field", i))
	}
	r := newRig(t, "wide.csv", strings.Join(names, ",")+"\n"+strings.Repeat("1,", 299)+"1\n")
	r.open(r.parse("objects: [{name: It, kind: delimited-source, path: wide.csv}]"))
	r.click("Layout Builder")
	return r
}

func TestLayoutBuilderKeepsWidgetsOnlyForRowsInSight(t *testing.T) {
	r := wideLayout(t)
	r.choose(r.cell(layoutKey, 299, 1), "float")
	if n := len(focusables(r.form().body)); n > 200 {
		t.Errorf("the page has %d controls", n)
	}
	r.click("OK")
	if rows := r.edited.Object("It").Settings.Get(layoutKey).Items; len(rows) != 300 || rows[299].Get("type").Text != "float" || rows[298].Get("type").Text != "integer" {
		t.Errorf("the layout ends in %+v", rows[len(rows)-2:])
	}
}

func TestConfigParameters(t *testing.T) {
	r, _ := sales(t, "kind: distinct, from: Sales")
	r.click("Config Parameters")
	r.click("+ Add row")
	r.typeText("b y")
	r.click("OK")
	if r.edited != nil {
		t.Fatalf("a name with a space was accepted:\n%s", r.edited.Bytes())
	}
	r.replace(r.cell("parameters", 0, 0), "by")
	r.replace(r.cell("parameters", 0, 2), "item")
	r.choose(r.form().editors["keys"], "${by}")
	r.expectResult("shop_id,item,net amount\n7,bolt,1.5\n9,nut,0.25\n")
	r.accept(`keys: "${by}"`)
	if p := r.edited.Parameters; len(p) != 1 || p[0].Name != "by" || p[0].Default.Text != "item" {
		t.Errorf("the parameters are %+v", p)
	}
}

func TestTabReachesEverything(t *testing.T) {
	r, _ := sales(t, "kind: cleanse, from: Sales")
	reached := map[fyne.Focusable]bool{}
	for range 80 {
		r.press(fyne.KeyTab)
		focused := r.surface.Focused()
		reached[focused] = true
		if e, ok := focused.(*entry); ok && !slices.ContainsFunc(kittest.Front(r.surface), func(s kittest.Shown) bool { return s.Object == e }) {
			t.Error("an entry has the keys, and is out of sight")
		}
	}
	for _, control := range append(focusables(r.form().body), r.wizard.back, r.wizard.pages[0].step) {
		if !reached[control] {
			t.Errorf("Tab does not reach a %T", control)
		}
	}
}

// BenchmarkTypingInAWideLayout is what one key costs the window's goroutine, without painting.
func BenchmarkTypingInAWideLayout(b *testing.B) {
	r := wideLayout(b)
	r.wizard.focus(r.cell(layoutKey, 150, 0))
	for b.Loop() {
		r.typeText("x")
		r.press(fyne.KeyBackspace)
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(2*b.N), "ms/key")
}

func TestCancellingNestedFieldsLeavesTheLayoutProposed(t *testing.T) {
	r := newRig(t, "in.jsonl", `{"id": 1, "address": {"town": "Graz", "code": "A"}}`)
	r.open(r.parse("objects:\n  - {name: It, kind: json-source, path: in.jsonl}"))
	r.click("Layout Builder")
	r.click("2 fields")
	r.typeText("x")
	r.click("Cancel")
	r.settle()
	r.see("proposed from the whole file")
	if r.wizard.draft.edited() {
		t.Error("the cancelled dialog counts as an edit")
	}
}
