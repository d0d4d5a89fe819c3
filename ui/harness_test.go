package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/ui/kit"
	"sluice/ui/kit/kittest"
)

// A user works a designer under Fyne's test driver, in a folder of their own.
type user struct {
	*designer
	testing.TB
	kittest.Pointer
	app    *kittest.App
	folder string
}

func newUser(t testing.TB) *user {
	app := kittest.NewApp(t)
	for _, variable := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} { // where runs are kept
		t.Setenv(variable, t.TempDir())
	}
	u := &user{designer: newDesigner(app), TB: t, app: app, folder: t.TempDir()}
	u.Canvas = u.window.Canvas()
	t.Chdir(u.folder)
	t.Cleanup(func() {
		for _, e := range u.editors {
			u.app.WaitFor("the background to end", func() bool { return !e.saving && !e.running() })
			e.dispose()
		}
	})
	return u
}

func (u *user) write(name, content string) string {
	u.Helper()
	path := filepath.Join(u.folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		u.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		u.Fatal(err)
	}
	return path
}

func (u *user) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(u.folder, name))
	return string(data)
}

// openFlow writes a flow beside people.csv, opens it, and waits for its check.
func (u *user) openFlow(text string) *editor {
	u.Helper()
	u.write("people.csv", "id,name\n1,Al\n2,Bo\n3,Cy\n")
	u.open(u.write("test.flow", text))
	u.app.WaitFor("the flow to open", func() bool { return u.current != nil })
	u.waitForCheck()
	return u.current
}

func (u *user) waitForCheck() {
	u.Helper()
	e := u.current
	u.app.WaitFor("the check", func() bool { return e.job != nil && !e.job.Sampled && e.job.Flow.SameWork(e.flow()) })
}

// sees reports whether some text in front holds the words, across wrapped lines too.
func (u *user) sees(words string) bool {
	return strings.Contains(strings.Join(strings.Fields(strings.Join(kittest.Texts(u.Canvas), " ")), " "), words)
}

func (u *user) waitToSee(words string) {
	u.Helper()
	defer func() {
		if u.Failed() {
			u.Logf("on the screen: %q", kittest.Texts(u.Canvas))
		}
	}()
	u.app.WaitFor(words, func() bool { return u.sees(words) })
}

func (u *user) at(text string) fyne.Position {
	u.Helper()
	place, found := kittest.Find(u.Canvas, text)
	if !found {
		u.Fatalf("%q is not among %q", text, kittest.Texts(u.Canvas))
	}
	return place
}

func (u *user) tap(text string) { u.Helper(); u.Click(u.at(text)) }

// onCanvas returns the place in the window of a point of the diagram.
func (d *designer) onCanvas(point canvas.Point) fyne.Position {
	on := d.current.view.Board.Camera.ToScreen(point)
	return kit.PlaceOf(d.current.view).AddXY(on.X, on.Y)
}

func (u *user) port(anchor canvas.Anchor, output bool) fyne.Position {
	u.Helper()
	point, shown := u.current.view.Board.Place(anchor, output)
	if !shown {
		u.Fatalf("%v is not shown", anchor)
	}
	return u.onCanvas(point)
}

func (u *user) output(object, field string) fyne.Position {
	u.Helper()
	return u.port(canvas.Anchor{Object: object, Field: field}, true)
}

func (u *user) input(object, field string) fyne.Position {
	u.Helper()
	return u.port(canvas.Anchor{Object: object, Field: field}, false)
}

func (u *user) header(object string) fyne.Position {
	return u.onCanvas(u.current.view.Board.Bounds(object).Min.Add(canvas.Point{X: 60, Y: 14}))
}

func (u *user) press(name fyne.KeyName) {
	if focused := u.Canvas.Focused(); focused != nil {
		focused.TypedKey(&fyne.KeyEvent{Name: name})
		return
	}
	u.Canvas.OnTypedKey()(&fyne.KeyEvent{Name: name})
}

func (u *user) typeText(text string) {
	for _, char := range text { // a key may move the focus, as into a menu
		u.Canvas.Focused().TypedRune(char)
	}
}

// shortcut does what Fyne does with one: it fires the menu's item, enabled or not.
func (u *user) shortcut(shortcut fyne.Shortcut) {
	u.Helper()
	for _, menu := range u.window.MainMenu().Items {
		if i := slices.IndexFunc(menu.Items, func(item *fyne.MenuItem) bool {
			return item.Shortcut != nil && item.Shortcut.ShortcutName() == shortcut.ShortcutName()
		}); i >= 0 {
			menu.Items[i].Action()
			return
		}
	}
	u.Fatalf("no menu has the shortcut %s", shortcut.ShortcutName())
}

// expectText checks that the flow's file would hold some lines.
func (u *user) expectText(lines ...string) {
	u.Helper()
	text := string(u.current.flow().Bytes())
	if _, err := dataflow.Parse([]byte(text)); err != nil || !strings.Contains(text, strings.Join(lines, "\n")) {
		u.Fatalf("want\n%s\nin\n%s\n%v", strings.Join(lines, "\n"), text, err)
	}
}

func (u *user) run(outcome string) {
	u.Helper()
	u.press(fyne.KeyF5)
	u.app.WaitFor("the run", func() bool { return !u.current.running() })
	u.waitToSee(outcome)
}
