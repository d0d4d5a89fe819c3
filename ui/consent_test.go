package ui

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/dataflow"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/servertest"
	"sluice/dataflow/trust"
)

// Options without Trusts would trust everything.
func TestTheWindowMakesNoOptionsWithoutTrust(t *testing.T) {
	isOptions := func(node ast.Expr) bool {
		selector, _ := node.(*ast.SelectorExpr)
		return selector != nil && selector.Sel.Name == "Options" && selector.X.(*ast.Ident).Name == "job"
	}
	files, literals := token.NewFileSet(), 0
	for _, folder := range []string{".", "../properties", "../preview", "../canvas"} {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, 0)
			for node := range ast.Preorder(file) {
				unsafe := false
				switch n := node.(type) {
				case *ast.ValueSpec:
					unsafe = isOptions(n.Type)
				case *ast.CompositeLit:
					if isOptions(n.Type) {
						literals++
						unsafe = !slices.ContainsFunc(n.Elts, func(e ast.Expr) bool { return e.(*ast.KeyValueExpr).Key.(*ast.Ident).Name == "Trusts" })
					}
				}
				if unsafe {
					t.Errorf("%v: start from the editor's options, or set Trusts", files.Position(node.Pos()))
				}
			}
			return err
		})
		if err != nil || literals == 0 {
			t.Fatal(literals, err)
		}
	}
}

func receivedFlow(host string) string {
	return strings.ReplaceAll(`sluice: 1
objects:
  - {name: Table, kind: database-source, connection: "postgres://HOST/shop", table: t, expected: [{file: people.csv}]}
  - {name: People, kind: delimited-source, path: people.csv}
  - {name: Look, kind: database-lookup, from: People, connection: "mysql://HOST/shop", table: t, keys: [{field: id, table_field: id}]}
  - {name: Staff, kind: ldap-source, connection: "ldap://HOST", base: dc=org}
  - {name: Inbox, kind: queue-source, connection: "amqp://HOST", queue: q}
  - {name: Far, kind: delimited-source, path: "ftp://HOST/a.csv"}
  - {name: Tool, kind: system-execute, command: touch ran, read_only: true}
  - {name: Inner, kind: subflow, path: inner.flow}
  - {name: Child, kind: run-flow, path: inner.flow}
`, "HOST", host)
}

func TestAnUntrustedFlowReachesNothing(t *testing.T) {
	u, server := newUser(t), servertest.NewDoorbell(t, false)
	u.write("inner.flow", "sluice: 1\nobjects:\n  - {name: Files, kind: ftp-list-source, connection: 'ftp://"+server.Host+"'}\n")
	e := u.openFlow(receivedFlow(server.Host))
	u.waitToSee("This flow needs your trust")
	for _, object := range e.flow().Objects {
		e.view.Board.Select(object.Name)
		u.press(fyne.KeyF6)
		u.app.WaitFor("the preview", func() bool { return !e.panels.preview.Busy() })
		if object.Name == "People" {
			continue
		}
		u.waitToSee("Trust this flow?")
		u.press(fyne.KeyReturn) // which says no
		e.editProperties(object.Name)
		u.waitToSee("The result shows here once")
		u.tap("OK")
	}
	e.testPins()
	u.app.WaitFor("the tests", func() bool { return !e.panels.tests.Busy() })
	u.run("Trust this flow?")
	u.waitToSee("connect to postgres://" + server.Host + "/shop")
	u.tap("Not Now")
	if _, err := os.Stat("ran"); err == nil || server.Calls() > 0 || e.grants.Acts() != nil {
		t.Fatalf("the server had %d calls, the command ran (%v), and the flow may %q", server.Calls(), err == nil, e.grants.Acts())
	}

	u.tap("Review…")
	u.tap("Trust")
	u.app.WaitFor("the calls", func() bool { return server.Calls() >= 5 && !e.consent.Visible() })
}

func TestTrustLastsUntilAFlowGoesElsewhere(t *testing.T) {
	u, first, second := newUser(t), servertest.NewDoorbell(t, false), servertest.NewDoorbell(t, false)
	u.write(connect.BookName, "connections: {shop: 'postgres://"+first.Host+"'}")
	const text = "sluice: 1\nobjects:\n  - {name: Table, kind: database-source, connection: shop, table: t}\n"
	e := u.openFlow(text)
	u.tap("Review…")
	u.tap("Trust")
	u.app.WaitFor("the trust to be kept", func() bool { return trust.Of(e.doc.Path()).Acts() != nil })
	u.remove(e)
	if e = u.openFlow(text); e.consent.Visible() || first.Calls() == 0 {
		t.Errorf("it asks again, after %d calls", first.Calls())
	}

	u.write(connect.BookName, "connections: {shop: 'postgres://"+second.Host+"'}")
	u.press(fyne.KeyF7)
	u.waitToSee("needs your trust to connect to postgres://" + second.Host)
	u.write(connect.BookName, "connections: {shop: 'postgres://"+first.Host+"'}")
	e.view.Board.Select("Table")
	e.copy()
	u.newFlow()
	u.current.paste()
	u.waitToSee("needs your trust to connect to postgres://" + first.Host)

	u.show(e)
	u.invoke(u.commands.trust)
	u.waitToSee("What test.flow may do")
	u.tap("Take Back")
	u.app.WaitFor("the trust to go", func() bool { return trust.Of(e.doc.Path()).Acts() == nil })
	if u.waitToSee("needs your trust"); second.Calls() > 0 {
		t.Errorf("the second server had %d calls", second.Calls())
	}
}

func TestASilentServerHoldsUpNoEdit(t *testing.T) {
	u, server := newUser(t), servertest.NewDoorbell(t, true)
	u.write("people.csv", "id,name\n1,Al\n")
	u.open(u.write("test.flow", "sluice: 1\nobjects:\n  - {name: Table, kind: database-source, connection: 'postgres://"+server.Host+"', table: t}\n  - {name: People, kind: delimited-source, path: people.csv}\n"))
	u.waitToSee("Review…")
	u.tap("Review…")
	u.tap("Trust")
	e := u.current
	waits := func() bool {
		return e.job.Flow == e.flow() && len(e.job.Problems) == 1 && strings.HasPrefix(e.job.Problems[0].Cause, "waiting for postgres://")
	}
	u.app.WaitFor("the quick check", waits)
	renamed, _ := e.flow().Rename("People", "Staff")
	e.commit("Rename", renamed)
	if u.app.WaitFor("the next one", waits); !e.job.Object("Staff").Output("").Known {
		t.Error("the other object's fields are not known")
	}
}

func TestNoPasswordReachesAFlowADraftOrTheClipboard(t *testing.T) {
	u := newUser(t)
	const leaky = "sluice: 1\nobjects:\n  - {name: Far, kind: database-source, connection: 'postgres://ana:hunter2@db.example.org/shop'}\n"
	e := u.openFlow(leaky)
	e.selectAll()
	e.copy()
	if copied := u.app.Clipboard().Content(); !strings.Contains(copied, "ana:***@") || strings.Contains(copied+textToKeep(e.flow()), "hunter2") {
		t.Errorf("the clipboard has\n%s", copied)
	}
	e.commit("Add", e.flow().WithNotes([]dataflow.Note{{Text: "use ftp://bo:swordfish@files.example.org"}}))
	u.expectText("hunter2") // which is the file's own
	u.expectText("ftp://bo:***@files")
	u.waitToSee("A flow never holds a password")
	u.newFlow()
	u.app.Clipboard().SetContent(leaky)
	u.current.paste()
	u.expectText("postgres://ana:***@db")
}

func TestADroppedDatabaseOffersItsTablesAndIsEmptiedOnlyAfterAQuestion(t *testing.T) {
	u := newUser(t)
	file := filepath.Join(u.folder, "shop.bin")
	servertest.MakeSQLite(t, file, "CREATE TABLE items (name TEXT); CREATE TABLE old_items (name TEXT); INSERT INTO items VALUES ('bolt')")
	e := u.openFlow("sluice: 1\n")
	u.addFiles(nil, file)
	u.waitToSee("old_items")
	u.tap("items")
	u.waitToSee("bolt")
	u.tap("OK")
	u.expectText("  - name: items", "    kind: database-source", "    connection: sqlite:shop.bin", "    table: items")

	flow, out := e.flow().Add("Out", "database-destination", dataflow.Place{})
	flow, _ = flow.Link(dataflow.Port{Object: "items"}, out, "")
	into := func(table, empty string) {
		e.commit("Add", flow.WithSettings(out, dataflow.Value{}.With("connection", dataflow.Text("sqlite:shop.bin")).With("table", dataflow.Text(table)).With("empty", dataflow.Text(empty))))
	}
	into("old_items", "true")
	if u.run("old_items in shop.bin"); u.sees("Show folder") {
		t.Error("a table is shown as a file")
	}
	into("ITEMS", "true")
	u.run("Overwrite ITEMS in shop.bin?")
	u.tap("Run and Overwrite")
	u.waitToSee("Finished")

	e.saveTo(u.write("below/moved.flow", ""), func() {})
	u.app.WaitFor("the save", func() bool { return !e.saving })
	u.expectText("connection: sqlite:../shop.bin")
}

func TestAMissingModelIsOfferedAndNotFetchedUnasked(t *testing.T) {
	u, hub := newUser(t), servertest.NewDoorbell(t, false)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HF_ENDPOINT", "http://"+hub.Host)
	u.openFlow("sluice: 1\nobjects:\n  - {name: In, kind: delimited-source, path: people.csv}\n  - {name: Match, kind: ai-match, from: In, path: people.csv, field: name, table_field: name}\n")
	u.run("None of your data leaves the machine")
	u.waitToSee("http://" + hub.Host)
	u.tap("Run Without")
	if u.waitToSee("Finished"); hub.Calls() > 0 {
		t.Error("it fetched without consent")
	}
	u.tap("Download…")
	u.tap("Download")
	if u.waitToSee("Try Again"); hub.Calls() == 0 {
		t.Error("it did not try to fetch")
	}
}

func TestAnAddressIsPastedAsAConnection(t *testing.T) {
	u := newUser(t)
	e := u.openFlow("sluice: 1\nobjects:\n  - {name: Table, kind: database-source}\n")
	e.editProperties("Table")
	u.app.Clipboard().SetContent(" sqlite:shop.db\n")
	u.shortcut(&fyne.ShortcutPaste{})
	u.press(fyne.KeyReturn)
	u.tap("OK")
	u.expectText("sqlite:shop.db")
}
