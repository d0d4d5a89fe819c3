package properties

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/zalando/go-keyring"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/dataflow/trust"
	"sluice/ui/kit/kittest"
)

// A rig is a window with a folder of files, and a user at its pointer and keys.
type rig struct {
	testing.TB
	app     *kittest.App
	window  fyne.Window
	surface fyne.Canvas
	folder  string
	grants  *trust.Grants

	wizard *wizard
	edited *dataflow.Flow
}

func newRig(t testing.TB, files ...string) *rig {
	r := &rig{TB: t, app: kittest.NewApp(t), folder: t.TempDir(), grants: trust.Of("")}
	keyring.MockInit()
	for _, variable := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(variable, t.TempDir())
	}
	r.window = r.app.NewWindow("")
	r.window.SetContent(container.NewStack())
	r.window.Resize(fyne.NewSize(1280, 720))
	r.surface = r.window.Canvas()
	t.Cleanup(r.window.Close)
	for pair := range slices.Chunk(files, 2) {
		r.write(pair[0], pair[1])
	}
	return r
}

func (r *rig) write(name, content string) {
	path := filepath.Join(r.folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) parse(text string) *dataflow.Flow {
	r.Helper()
	flow, err := dataflow.Parse([]byte("sluice: 1\n" + text))
	if err != nil {
		r.Fatalf("%v in\n%s", err, text)
	}
	return flow
}

// open opens the wizard of the object called It.
func (r *rig) open(flow *dataflow.Flow) { r.openAs(flow, component.Find(flow.Object("It").Kind)) }

func (r *rig) openAs(flow *dataflow.Flow, kind *component.Kind) {
	r.edited = nil
	r.wizard = open(r.window, newDraft(flow, flow.Object("It"), kind, r.folder), r.setup(), func(edited *dataflow.Flow) { r.edited = edited })
	r.Cleanup(r.wizard.stop)
	r.settle()
}

// setup trusts only what the rig has been granted.
func (r *rig) setup() Setup {
	return Setup{Options: job.Options{Folder: r.folder, Path: filepath.Join(r.folder, "test.flow"), Trusts: r.grants.Trusts}, Grant: r.grants.Grant, Recheck: func() {}}
}

func (r *rig) settle() {
	r.Helper()
	r.app.WaitFor("the check", func() bool {
		return !r.wizard.busy && !r.wizard.join.busy && !r.wizard.isReading && len(r.wizard.types) == 0
	})
}

func (r *rig) form() *form { return r.wizard.pages[r.wizard.page].form }

func (r *rig) click(text string) {
	r.Helper()
	at, found := kittest.Find(r.surface, text)
	if !found {
		r.Fatalf("there is no %q among %q", text, kittest.Texts(r.surface))
	}
	kittest.Pointer{Canvas: r.surface}.Click(at)
}

func (r *rig) shows(text string) bool {
	return strings.Contains(strings.Join(kittest.Texts(r.surface), " "), text)
}

func (r *rig) see(texts ...string) {
	r.Helper()
	for _, text := range texts {
		if !r.shows(text) {
			r.Fatalf("there is no %q among %q", text, kittest.Texts(r.surface))
		}
	}
}

func (r *rig) press(keys ...fyne.KeyName) {
	for _, key := range keys {
		if tabbable, ok := r.surface.Focused().(fyne.Tabbable); key == fyne.KeyTab && (!ok || !tabbable.AcceptsTab()) {
			r.surface.FocusNext()
		} else {
			r.surface.Focused().TypedKey(&fyne.KeyEvent{Name: key})
		}
	}
}

func (r *rig) typeText(text string) {
	for _, char := range text {
		if char == ' ' {
			r.press(fyne.KeySpace)
		}
		r.surface.Focused().TypedRune(char)
	}
}

// replace types over the text of an entry.
func (r *rig) replace(in fyne.CanvasObject, text string) {
	r.wizard.focus(in)
	r.surface.Focused().(fyne.Shortcutable).TypedShortcut(&fyne.ShortcutSelectAll{})
	r.press(fyne.KeyBackspace)
	r.typeText(text)
}

// choose picks from a control's menu by typing.
func (r *rig) choose(in fyne.CanvasObject, label string) {
	r.wizard.focus(in)
	r.typeText(label)
	r.press(fyne.KeyReturn)
}

// cell returns the editor in a row of a table, whose column -1 is its tick.
func (r *rig) cell(key string, row, column int) fyne.CanvasObject {
	r.Helper()
	var find func(fyne.CanvasObject) *lane
	find = func(object fyne.CanvasObject) *lane {
		switch o := object.(type) {
		case *container.Scroll:
			return o.Content.(*fyne.Container).Layout.(*lane)
		case *fyne.Container:
			for _, child := range o.Objects {
				if l := find(child); l != nil {
					return l
				}
			}
		}
		return nil
	}
	l := find(r.form().editors[key])
	l.reveal(row)
	return l.rows[row].object.(*fyne.Container).Objects[column+1]
}

// result is what the wizard previews, with commas between cells.
func (r *rig) result() string {
	r.settle()
	table := r.wizard.result.Grid.Table()
	lines := []string{strings.Join(table.Layout().Names(), ",")}
	for i := range table.Len() {
		var cells []string
		for _, c := range table.Record(i).Cells {
			cells = append(cells, c.Text)
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.Join(lines, "\n") + "\n"
}

func (r *rig) expectResult(want string) {
	r.Helper()
	if got := r.result(); got != want {
		r.Errorf("the result is\n%swant\n%s%q", got, want, kittest.Texts(r.surface))
	}
}

// accept presses OK, and compares the object's settings with some YAML.
func (r *rig) accept(settings string) {
	r.Helper()
	if r.click("OK"); r.shows("Remove what no longer applies?") {
		r.click("Remove")
	}
	if r.edited == nil {
		r.Fatal("OK did not end the wizard")
	}
	want := r.parse("objects:\n  - {name: It, kind: any, " + settings + "}").Objects[0].Settings
	if !r.edited.Object("It").Settings.Equal(want) {
		r.Errorf("want %s in\n%s", settings, r.edited.Bytes())
	}
}
