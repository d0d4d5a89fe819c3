package properties

import (
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/dataflow"
	"sluice/ui/kit/kittest"
)

func TestShowParameters(t *testing.T) {
	r := newRig(t)
	flow := r.parse("parameters:\n  - {name:  out,  default: a.csv} # where\nobjects:\n  - {name: It, kind: constant, value: '${out}'}\n")
	done := func(edited *dataflow.Flow) { r.edited = edited }
	ShowParameters(r.window, flow, done)
	if r.press(fyne.KeyReturn); string(r.edited.Bytes()) != string(flow.Bytes()) {
		t.Errorf("the file became\n%s", r.edited.Bytes())
	}
	ShowParameters(r.window, flow, done)
	r.typeText("put")
	r.typeText(" x")
	r.see(`No setting could use the parameter "output x"`)
	r.press(fyne.KeyBackspace, fyne.KeyBackspace)
	r.press(fyne.KeyTab)
	r.typeText("date")
	r.press(fyne.KeyReturn)
	r.see(`"a.csv" is not a date`)
	r.click("OK")
	if p := r.edited.Parameters[0]; p.Name != "output" || p.Type != "date" || flow.Parameters[0].Name != "out" {
		t.Errorf("the parameter is %+v", p)
	}
	ShowParameters(r.window, r.parse("objects:\n  - {name: It, kind: constant, value: '${out}'}\n"), done)
	r.see("It uses ${out}, which is not among these")
}

func TestAskParameters(t *testing.T) {
	r := newRig(t)
	flow := r.parse("parameters:\n  - {name: region}\n  - {name: known, default: x}\n  - {name: day, type: date}\nobjects: []\n")
	var got map[string]string
	AskParameters(r.window, flow, []string{"region", "day"}, nil, func(values map[string]string) { got = values })
	r.typeText("west")
	r.press(fyne.KeyReturn)
	r.see("It needs a value")
	r.typeText("2024-02-3")
	r.typeText("0")
	r.press(fyne.KeyReturn)
	r.see("2024-02-30")
	if got != nil {
		t.Fatalf("30 February was accepted: %v", got)
	}
	r.press(fyne.KeyBackspace, fyne.KeyBackspace)
	r.typeText("29")
	if r.press(fyne.KeyReturn); len(got) != 2 || got["region"] != "west" || got["day"] != "2024-02-29" {
		t.Errorf("the values are %v", got)
	}
}

func TestPickFile(t *testing.T) {
	r := newRig(t, "old.flow", "kept", "notes.txt", "", "sub/inner.flow", "")
	var picked string
	start := func(save bool) {
		picked = ""
		PickFile(r.window, Pick{Title: "Pick", Start: r.folder, Extensions: []string{".flow"}, Save: save}, func(path string) { picked = path })
		r.app.WaitFor("the folder", func() bool { return r.shows("old.flow") })
	}
	enter := func(text, until string) {
		r.surface.Focused().(fyne.Shortcutable).TypedShortcut(&fyne.ShortcutSelectAll{})
		r.typeText(text)
		r.press(fyne.KeyReturn)
		r.app.WaitFor(until, func() bool { return picked == filepath.Join(r.folder, until) || r.shows(until) })
	}
	start(false)
	if r.shows("notes.txt") {
		t.Error("a file of another kind is listed")
	}
	enter("missing.flow", "There is no file")
	enter("sub", "inner.flow")
	at, _ := kittest.Find(r.surface, "inner.flow")
	kittest.Pointer{Canvas: r.surface}.Click(at)
	kittest.Pointer{Canvas: r.surface}.Click(at)
	r.app.WaitFor("a double click", func() bool { return picked != "" })

	start(true)
	enter("nowhere/new", "There is no folder")
	enter("plan 2.1", "plan 2.1.flow")
	if _, err := os.Stat(picked); err == nil {
		t.Error("picking made the file")
	}
	start(true)
	enter("old", "Replace old.flow?")
	r.click("Replace")
	if content, _ := os.ReadFile(picked); string(content) != "kept" {
		t.Errorf("%q holds %q", picked, content)
	}
}

func TestNearPath(t *testing.T) {
	for path, want := range map[string]string{
		"/home/a/work/flows/in.csv": "in.csv", "/home/a/work/data/in.csv": "../data/in.csv", "/home/a/in.csv": "../../in.csv",
		"/home/b/in.csv": "/home/b/in.csv", "/srv/in.csv": "/srv/in.csv", "../typed.csv": "../typed.csv", "/home/a/work/${x}": "/home/a/work/${x}",
	} {
		if got := NearPath("/home/a/work/flows", path); got != want {
			t.Errorf("%s is stored as %s, want %s", path, got, want)
		}
	}
}
