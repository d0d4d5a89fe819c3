package ui

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/canvas"
	"sluice/ui/kit/kittest"
)

// add adds an object from the toolbox's search, after the selected one.
func (u *user) add(search string) {
	u.Helper()
	u.shortcut(ctrl(fyne.KeyK))
	u.typeText(search)
	u.press(fyne.KeyReturn)
	u.waitForCheck()
}

// setUp opens the selected object's wizard, and waits until it knows its input.
func (u *user) setUp() {
	u.Helper()
	u.current.view.TakeFocus()
	u.press(fyne.KeyReturn)
	u.app.WaitFor("the wizard", func() bool { return !u.sees("Reading…") })
}

func (u *user) accept() {
	u.Helper()
	u.tap("OK")
	u.waitForCheck()
}

// tapFirst clicks the first text that reads so, where tap clicks the last.
func (u *user) tapFirst(text string) {
	u.Helper()
	at := kittest.FindAll(u.Canvas, text)
	if len(at) == 0 {
		u.Fatalf("%q is not among %q", text, kittest.Texts(u.Canvas))
	}
	u.Click(at[0])
}

func (u *user) enter(text string) { u.typeText(text); u.press(fyne.KeyReturn) }

// writeTo gives the selected object a delimited file, through its menu.
func (u *user) writeTo(file string, output ...string) {
	u.Helper()
	u.RightClick(u.header(u.current.selected()))
	for _, item := range slices.Concat([]string{"Write To"}, output, []string{"Delimited File"}) {
		u.tap(item)
	}
	u.typeText(file)
	u.accept()
}

func (u *user) expectFile(name, want string) {
	u.Helper()
	if got := u.read(name); got != want {
		u.Errorf("%s holds\n%swant\n%sfrom\n%s", name, got, want, u.current.flow().Bytes())
	}
}

func (u *user) node(object, input, field string) fyne.Position {
	u.Helper()
	return u.port(canvas.Anchor{Object: object, Port: input, Field: field}, false)
}

func TestUnionThenMergeOfTwoCustomerLists(t *testing.T) {
	u := newUser(t)
	u.write("sales.csv", "id,name,phone\n1,Ana,\n2,Bo,555-0102\n")
	u.write("marketing.csv", "id,phone,city\n1,555-0101,Lyon\n3,,Oslo\n")
	e := u.openFlow("sluice: 1\n")
	for _, file := range []string{"marketing.csv", "sales.csv"} {
		u.add("csv")
		u.setUp()
		u.typeText(file)
		u.accept() // which names it after its file
	}
	u.add("Concatenate")
	if _, shown := e.view.Board.Place(canvas.Anchor{Object: "Union", Port: "input-3"}, false); shown {
		t.Error("a third input shows before the second is linked")
	}
	u.Drag(u.output("marketing", ""), u.header("Union"))
	u.node("Union", "input-3", "")
	u.setUp()
	u.typeText("Sales, Marketing")
	u.waitToSee("4 rows")
	u.accept()
	u.expectText("from: {Sales: sales, Marketing: marketing}")

	u.add("merge")
	u.setUp()
	u.tapFirst("id")
	u.tap("+ Add row")
	u.enter("phone")
	u.tap("First")
	u.enter("Maximum")
	u.accept()
	u.writeTo("customers.csv")
	u.run("Finished")
	u.expectFile("customers.csv", "id,name,phone,city\n1,Ana,555-0101,\n2,Bo,555-0102,\n3,,,Oslo\n")
}

const taxes = "SSN,City,County,State,Federal\nA-1,10,20,30,40\nB-2,1,2,3,4\n"

func TestATaxTableIsNormalizedAndDenormalizedBack(t *testing.T) {
	u := newUser(t)
	u.window.Resize(fyne.NewSize(1600, 1100))
	u.write("taxes.csv", taxes)
	u.openFlow("sluice: 1\nobjects:\n  - {name: Taxes, kind: delimited-source, path: taxes.csv}\n")
	u.Click(u.header("Taxes"))
	u.add("normalize")
	u.setUp()
	u.tapFirst("SSN")
	u.tap("2") // the number of groups, which is only a placeholder
	u.typeText("4")
	u.accept()

	row := func(group, field string) fyne.Position { return u.node("Normalize", group, field).AddXY(40, 0) }
	for _, name := range []string{"Tax", "Amount"} {
		u.Drag(u.output("Taxes", "City"), row("group-1", ""))
		u.Click(row("group-1", "City"))
		u.Click(row("group-1", "City"))
		u.enter(name)
	}
	u.RightClick(row("group-1", "Tax"))
	u.tap("Change Map Type")
	u.tap("Field Name")
	u.waitToSee("Tax field name")
	for group, tax := range map[string]string{"group-2": "County", "group-3": "State", "group-4": "Federal"} {
		u.Drag(u.output("Taxes", tax), row(group, "Tax"))
		u.Drag(u.output("Taxes", tax), row(group, "Amount"))
	}
	u.Drag(u.output("Taxes", ""), u.node("Normalize", "group-1", ""))
	u.waitToSee("A mapping group takes single fields")
	u.Click(u.header("Normalize"))
	u.writeTo("long.csv")

	u.Click(u.header("Normalize").AddXY(20, 0))
	u.add("denormalize")
	u.setUp()
	u.tapFirst("SSN")
	u.tap("Choose…")
	u.enter("Tax")
	u.waitToSee("City, County, State, Federal")
	u.accept()
	u.writeTo("wide.csv")
	u.run("Finished")
	u.expectFile("long.csv", "SSN,Tax,Amount\nA-1,City,10\nA-1,County,20\nA-1,State,30\nA-1,Federal,40\nB-2,City,1\nB-2,County,2\nB-2,State,3\nB-2,Federal,4\n")
	u.expectFile("wide.csv", taxes)
}

func TestAFieldOnAGroupMakesTheMainLink(t *testing.T) {
	u := newUser(t)
	u.openFlow(`sluice: 1
objects:
  - {name: People, kind: delimited-source, path: people.csv}
  - {name: Dept, kind: constant, value: Sales}
  - {name: Long, kind: normalize}
  - {name: Out, kind: delimited-destination, from: Long, path: out.csv}
canvas:
  People: {x: 20, y: 20, expanded: true}
  Dept: {x: 20, y: 220, expanded: true}
  Long: {x: 300, y: 20}
  Out: {x: 600, y: 20}
`)
	u.Drag(u.output("Dept", "Value"), u.node("Long", "group-1", ""))
	u.current.expand(true, "Long")
	u.Drag(u.output("People", "name"), u.node("Long", "group-2", "Value"))
	u.run("Finished")
	u.expectFile("out.csv", "Value\nSales\nAl\nSales\nBo\nSales\nCy\n")
}

func TestARouteIntoASubflow(t *testing.T) {
	u := newUser(t)
	main := u.openFlow("sluice: 1\nobjects:\n  - {name: People, kind: delimited-source, path: people.csv}\n")
	if u.sees("Subflow Input") {
		t.Error("a plain flow's toolbox has the ends of a subflow")
	}
	u.window.MainMenu().Items[0].Items[0].ChildMenu.Items[1].Action() // File > New > Subflow
	u.waitToSee("SUBFLOW Subflow Input")
	u.saveTo("greet.flow")
	u.shortcut(ctrl(fyne.KeyW))

	u.Click(u.header("People"))
	u.add("route")
	u.setUp()
	u.typeText("Late")
	u.Canvas.FocusNext()
	u.typeText("id > 1")
	u.waitToSee("2 rows Output: Late")
	u.accept()
	u.add("subflow")
	u.setUp()
	u.typeText("greet.flow")
	u.accept()
	u.expectText("from: Route/Late")
	u.writeTo("late.csv")
	u.Click(u.header("Route"))
	u.writeTo("rest.csv", "default")

	body := u.header("greet").AddXY(0, 28)
	u.Click(body)
	u.Click(body)
	u.waitToSee("Records and parameters come from greet in test.flow")
	u.Click(u.header("Input"))
	u.add("filter")
	u.setUp()
	u.typeText(`name = "Cy"`)
	u.waitToSee("1 row")
	u.accept()
	u.Drag(u.output("Filter", ""), u.input("Output", ""))
	u.Click(u.header("Input"))
	u.press(fyne.KeyF6)
	u.waitToSee("Input · 2 rows")

	// An edit of the caller reaches the subflow's tab unsaved, and a renamed rule keeps its link.
	u.tap("Show the caller")
	u.Click(u.header("Route"))
	u.setUp()
	u.typeText("r")
	u.Canvas.FocusNext()
	u.typeText(" + 1")
	u.accept()
	u.expectText("from: Route/Later")
	u.shortcut(ctrl(fyne.KeyPageDown))
	u.waitToSee("Input · 1 row")

	before := main.job
	u.shortcut(ctrl(fyne.KeyS))
	u.app.WaitFor("the caller to be checked again", func() bool { return main.job != before && !u.current.saving })
	u.tap("Show the caller")
	u.run("greet > Filter 1")
	u.expectFile("late.csv", "id,name\n3,Cy\n")
	u.expectFile("rest.csv", "id,name\n1,Al\n2,Bo\n")
}

func TestALookupStandsBesideALinkAndFeedsADenormalizeGroup(t *testing.T) {
	u := newUser(t)
	u.window.Resize(fyne.NewSize(1600, 1100))
	u.write("phones.csv", "id,phone\n1,111\n2,222\n3,333\n")
	u.openFlow(`sluice: 1
objects:
  - {name: People, kind: delimited-source, path: people.csv}
  - {name: Book, kind: delimited-source, path: phones.csv}
  - {name: Phones, kind: lookup, from: {records: People, table: Book}, keys: [{field: id, table_field: id}]}
  - {name: Wide, kind: denormalize, from: People, keys: [id], driver: name, values: [Al, Bo, Cy]}
  - {name: Out, kind: delimited-destination, from: Wide, path: out.csv}
canvas:
  People: {x: 20, y: 20, expanded: true}
  Book: {x: 20, y: 220}
  Phones: {x: 250, y: 220, expanded: true}
  Wide: {x: 500, y: 20, expanded: true}
  Out: {x: 750, y: 20}
`)
	for _, group := range []string{"Al", "Bo", "Cy"} {
		u.Drag(u.output("Phones", "phone"), u.node("Wide", group, ""))
	}
	u.Drag(u.output("People", "name"), u.node("Wide", "Cy", ""))
	u.run("Finished")
	u.expectFile("out.csv", "id,Al,Bo,Cy,Cy_name\n1,111,,,\n2,,222,,\n3,,,333,Cy\n")
}

func TestASavedSubflowGivesItsCallerNewPorts(t *testing.T) {
	u := newUser(t)
	u.write("sub.flow", "sluice: 1\nparameters: [{name: who}]\nobjects:\n  - {name: In, kind: subflow-input}\n"+
		"  - {name: Some, kind: filter, from: In, condition: 'name = ${who}'}\n  - {name: Kept, kind: subflow-output, from: Some}\n")
	main := u.openFlow(`sluice: 1
objects:
  - {name: People, kind: delimited-source, path: people.csv}
  - {name: Call, kind: subflow, from: People, path: sub.flow, parameters: [{name: who, value: Bo}]}
`)
	u.RightClick(u.header("Call"))
	u.tap("Open Subflow")
	u.waitToSee("come from Call in test.flow")
	u.press(fyne.KeyF6) // which need not ask for the parameter
	u.waitToSee("Kept · 1 row")
	u.Click(u.header("In"))
	u.add("subflow output")
	u.shortcut(ctrl(fyne.KeyS))
	u.app.WaitFor("the new outputs", func() bool { return slices.Equal(main.handedOn("Call"), []string{"Kept", "Subflow Output"}) })

	u.remove(main)
	u.waitToSee("give it a layout, or open this subflow from a flow that calls it")
	if u.sees("come from") {
		t.Error("the note of a closed caller still shows")
	}
}

func TestATraceInASubflowGoesOnInItsCaller(t *testing.T) {
	u := newUser(t)
	u.write("sub.flow", "sluice: 1\nobjects:\n  - {name: In, kind: subflow-input}\n  - {name: Kept, kind: subflow-output, from: In}\n")
	main := u.openFlow(strings.Replace(shortFlow, "filter, from: People, condition: id > 1", "subflow, from: People, path: sub.flow", 1))
	main.enter("Later")
	u.waitToSee("come from Later in test.flow")
	u.look("In", "3 rows")
	u.onCell("Cy", "Where Did This Row Go?")
	u.waitToSee("Row 3 of In reaches test.flow > Out")
	u.tap("test.flow > Out")
	u.expectLit("In", "Kept")
}
