package properties

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/zalando/go-keyring"

	"sluice/dataflow"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/database"
	"sluice/dataflow/connect/servertest"
	"sluice/ui/kit/kittest"
)

func (r *rig) waitToSee(text string) {
	r.Helper()
	defer func() {
		if r.Failed() {
			r.Logf("on the screen: %q", kittest.Texts(r.surface))
		}
	}()
	r.app.WaitFor(text, func() bool { return r.shows(text) })
}

// fill types into the control that has the keys and into those after it. A text that ends a line is chosen from a menu.
func (r *rig) fill(texts ...string) {
	for _, text := range texts {
		if e, isText := r.surface.Focused().(*entry); isText && text != "" {
			e.TypedShortcut(&fyne.ShortcutSelectAll{})
		}
		if r.typeText(strings.TrimSuffix(text, "\n")); strings.HasSuffix(text, "\n") {
			r.press(fyne.KeyReturn)
		}
		r.press(fyne.KeyTab)
	}
}

func (r *rig) expectGrants(want ...string) {
	r.Helper()
	if got := r.grants.Acts(); !slices.Equal(got, want) {
		r.Errorf("the flow is trusted to %q, want %q", got, want)
	}
}

func (r *rig) ownBook() string {
	folder, _ := connect.UserFolder()
	data, _ := os.ReadFile(filepath.Join(folder, connect.BookName))
	return string(data)
}

const newSource = "objects:\n  - {name: It, kind: database-source}\n"

func TestANewConnectionNeedsNoQuestionAndItsTablesArePicked(t *testing.T) {
	r := newRig(t)
	servertest.MakeSQLite(t, filepath.Join(r.folder, "shop.db"), "CREATE TABLE stock (n INTEGER); CREATE TABLE items (name TEXT); INSERT INTO items VALUES ('bolt')")
	r.open(r.parse(newSource))
	r.click("New…")
	r.press(fyne.KeyReturn)
	r.see("It needs a name", "It needs a file")
	r.fill("shop", "", "Beside\n", "shop.db")
	r.click("Test Connection")
	r.waitToSee("tables and views: 2")
	if _, err := os.Stat(filepath.Join(r.folder, connect.BookName)); err == nil {
		t.Error("the test has saved the connection")
	}
	r.click("OK")
	r.waitToSee("sqlite:shop.db")
	r.settle()
	r.replace(r.form().editors["table"], "tem")
	r.press(fyne.KeyDown, fyne.KeyReturn)
	r.expectResult("name\nbolt\n")
	r.accept("connection: shop, table: items, layout: [{name: name, type: text}]")
	if book, _ := connect.OpenBook(r.folder); book.Addresses["shop"] != "sqlite:shop.db" {
		t.Errorf("the book has %q", book.Addresses)
	}
}

func TestATypedPasswordGoesToTheKeyringAndNotToTheFlow(t *testing.T) {
	r, server := newRig(t), servertest.NewDoorbell(t, false)
	r.open(r.parse(newSource))
	r.choose(r.form().editors["connection"], "postgres://ana:p@ss w0rd@"+server.Host+"/shop")
	r.see("In this flow, without a name")
	c, _ := connect.Parse("postgres://ana@" + server.Host + "/shop")
	if password, _ := c.Password(); password != "" || server.Calls() > 0 {
		t.Errorf("before OK the keyring has %q, and the server had %d calls", password, server.Calls())
	}
	r.click("OK")
	r.waitToSee(c.Address())
	r.expectGrants()
	r.accept(`connection: "` + c.Address() + `"`)
	r.expectGrants("connect to " + c.Address())
	if password, _ := keyring.Get("Sluice", "postgres://ana@"+server.Host); password != "p@ss w0rd" {
		t.Errorf("the keyring has %q", password)
	}
}

func TestWithoutAKeyringThereIsAWayOn(t *testing.T) {
	r, server := newRig(t), servertest.NewDoorbell(t, false)
	keyring.MockInitWithError(errors.New("no bus"))
	host, port, _ := strings.Cut(server.Host, ":")
	r.open(r.parse(newSource))
	r.click("New…")
	r.fill("shop", "Postg\n", "", host, port, "db", "ana", "", "secret")
	r.click("OK")
	if r.waitToSee("There is no keyring"); r.ownBook() != "" {
		t.Errorf("it saved %s", r.ownBook())
	}
	r.click("Keep Until Closed")
	r.waitToSee("postgres://ana@" + server.Host)
	c, _ := connect.Shelf{}.Find("shop")
	if password, _ := c.Password(); password != "secret" || strings.Contains(r.ownBook(), "secret") {
		t.Errorf("the password is %q, and the book\n%s", password, r.ownBook())
	}
}

func TestAWizardVouchesOnlyForWhatTheUserSetsUp(t *testing.T) {
	server := servertest.NewDoorbell(t, false)
	t.Setenv("SOME_SECRET", "x")
	r := newRig(t, connect.BookName, "connections: {a: 'postgres://a@"+server.Host+"', b: 'postgres://b@"+server.Host+"?password_env=SOME_SECRET'}")
	flow := r.parse("objects:\n  - {name: It, kind: database-source, connection: a}\n")
	open := func(flow *dataflow.Flow) {
		r.open(flow)
		r.app.WaitFor("the books", func() bool { return len(r.wizard.entries) == 2 })
	}
	open(flow)
	r.replace(r.form().editors["table"], "items")
	r.settle()
	r.choose(r.form().editors["connection"], "b")
	r.settle()
	r.see("needs your trust to connect to postgres://b@")
	r.accept("connection: b, table: items")
	if r.expectGrants(); server.Calls() > 0 {
		t.Errorf("the server had %d calls", server.Calls())
	}

	open(r.edited)
	r.choose(r.form().editors["connection"], "a")
	r.app.WaitFor("a call", func() bool { return server.Calls() > 0 })
	r.click("Cancel")
	r.expectGrants()

	open(r.parse(newSource))
	noteRecent(r.wizard.entries[1].Connection)
	if items := r.wizard.connectionItems(connect.Database); len(items) != 2 || items[0].label != "b" {
		t.Errorf("the last one used is not the first of %v", items)
	}
}

func TestATypedCommandRunsOnlyOnRequest(t *testing.T) {
	r := newRig(t)
	r.open(r.parse("objects:\n  - {name: It, kind: system-execute, read_only: true, command: touch theirs}\n"))
	r.replace(r.form().editors["command"], "touch theirs too")
	r.settle()
	r.see("needs your trust to run the command touch theirs too")
	r.click("OK")
	r.open(r.parse("objects:\n  - {name: It, kind: system-execute, read_only: true}\n"))
	r.replace(r.form().editors["command"], "touch ha")
	r.settle()
	r.typeText("lf")
	r.settle()
	r.click("Try It")
	r.settle()
	if r.surface.Focused() != r.wizard.modal {
		t.Errorf("the keys are with %T", r.surface.Focused())
	}
	r.replace(r.form().editors["command"], "touch halfway")
	r.click("OK")
	r.app.WaitFor("the grant", func() bool { return len(r.grants.Acts()) > 0 })
	made, _ := filepath.Glob(filepath.Join(r.folder, "*"))
	if acts := r.grants.Acts(); len(made) != 1 || filepath.Base(made[0]) != "half" || len(acts) != 1 || !strings.HasPrefix(acts[0], "run the command touch halfway in ") {
		t.Errorf("it made %q, and is trusted to %q", made, acts)
	}
}

func TestAPasswordInAnySettingStopsOK(t *testing.T) {
	r := newRig(t)
	r.open(r.parse("objects:\n  - {name: It, kind: constant}\n"))
	r.replace(r.form().editors["value"], "ftp://ana:secret@files.example.org/a.csv")
	if r.click("OK"); r.edited != nil {
		t.Fatalf("it saved\n%s", r.edited.Bytes())
	}
	r.see("A flow never holds a password")
}

func TestFieldsAndParametersAreInsertedIntoSQL(t *testing.T) {
	r := newRig(t, "in.csv", "Unit Price\n2\n")
	servertest.MakeSQLite(t, filepath.Join(r.folder, "shop.db"), "CREATE TABLE t (n INTEGER)")
	r.open(r.parse("parameters: [{name: k, type: integer, default: 3}]\nobjects:\n  - {name: In, kind: delimited-source, path: in.csv}\n  - {name: It, kind: sql-lookup, from: In, connection: 'sqlite:shop.db'}\n"))
	r.replace(r.form().editors["query"], "SELECT ")
	r.click("+ Insert a field")
	r.click(":[Unit Price]")
	r.typeText(" * ")
	r.click("+ Insert a parameter")
	r.click("${k}")
	r.typeText(" AS total")
	if query := r.wizard.draft.settings.Get("query").Text; query != "SELECT :[Unit Price] * ${k} AS total" {
		t.Fatal(query)
	}
	r.expectResult("Unit Price,total\n2,6\n")
}

func TestToolsManageConnectionsAndSequences(t *testing.T) {
	r := newRig(t, connect.BookName, "connections: {shop: 'sqlite:shop.db', was: 'mysql://ana:secret@db.example.org/x'}")
	ShowConnections(r.window, r.setup(), func(_, _ connect.Connection) {})
	r.waitToSee("has a password in it")
	r.click("Edit…")
	r.fill("", "", "For all\n")
	r.click("OK")
	r.waitToSee("mysql://ana@db.example.org/x")
	beside, _ := connect.OpenBook(r.folder)
	if password, _ := keyring.Get("Sluice", "mysql://ana@db.example.org:3306"); password != "secret" || len(beside.Addresses) != 1 || !strings.Contains(r.ownBook(), "was: mysql://ana@db.example.org/x") {
		t.Errorf("the keyring has %q, the folder %q, and the user\n%s", password, beside.Addresses, r.ownBook())
	}
	r.click("Close")

	ShowSequences(r.window, r.setup())
	r.fill("sqlite:shop.db\n")
	r.waitToSee("None yet")
	r.click("New sequence…")
	r.fill("invoices", "100", "0")
	r.click("OK")
	r.see("not 0")
	r.click("Cancel")
	r.click("New sequence…")
	r.fill("invoices", "100", "5")
	r.click("OK")
	r.waitToSee("Next value 100  ·  step 5")
	c, _ := beside.Find("shop")
	if err := database.At(c).SetCounter(t.Context(), database.Counter{Name: "invoices", Next: 150, Step: 5}); err != nil { // as a run would
		t.Fatal(err)
	}
	r.click("Change…")
	r.fill("", "2")
	r.click("OK")
	r.waitToSee("Next value 150  ·  step 2")
	r.click("Remove")
	r.click("Remove")
	r.waitToSee("None yet")
}
