package cli_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sluice/dataflow"
	"sluice/dataflow/cli"
)

var long = flag.Bool("long", false, "kill 1,000 times, fail every kind of call on files, and try the large inputs")

func init() {
	// strace counts calls for each thread, so the steps of a commit stay on one.
	programs["sluice-on-a-thread"] = func() {
		runtime.LockOSThread()
		os.Exit(cli.Main(os.Args[1:], nil))
	}
	// save-flows TARGET FLOW... saves each flow in turn, as the designer does, after a line of output.
	programs["save-flows"] = func() {
		runtime.LockOSThread()
		fmt.Println("saving")
		for _, path := range os.Args[2:] {
			flow, err := dataflow.Load(path)
			if err == nil {
				err = flow.Save(os.Args[1])
			}
			if err != nil {
				fmt.Fprintln(os.Stderr, err)
				os.Exit(1)
			}
		}
	}
}

// A rig is a folder in which a command turns the files of out from their old contents to their next.
type rig struct {
	*testing.T
	folder    string
	line      []string
	old, next contents
}

// contents has a folder's files by their paths, and its hidden folders as empty files.
type contents map[string]string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRig(t *testing.T, files contents, line ...string) *rig {
	r := &rig{T: t, folder: must(filepath.EvalSymlinks(t.TempDir())), line: line}
	r.write(".", files)
	r.check(os.MkdirAll(r.path("tmp"), 0o777))
	return r
}

// closing is a run that reads three formats, and replaces, appends to, makes and adds a sheet to a file.
func closing(t *testing.T) *rig {
	const records = 2000
	sales := "id,amount\n"
	for i := range records {
		sales += fmt.Sprintf("%d,1.25\n", i+1)
	}
	r := newRig(t, contents{"in/sales.csv": sales, "out/copy.csv": "old\n", "out/log.csv": "total\n1.00\n", "prepare.flow": `sluice: 1
objects:
  - {name: Sales, kind: delimited-source, path: in/sales.csv}
  - {name: Book, kind: excel-destination, from: Sales, path: in/sales.xlsx}
  - {name: Columns, kind: parquet-destination, from: Sales, path: in/sales.parquet}
  - {name: Old, kind: excel-destination, from: Sales, path: out/book.xlsx, sheet: Old}
`, "close.flow": `sluice: 1
objects:
  - {name: Text, kind: delimited-source, path: in/*.csv}
  - {name: Book, kind: excel-source, path: in/sales.xlsx}
  - {name: Columns, kind: parquet-source, path: in/sales.parquet}
  - {name: All, kind: union, from: {a: Text, b: Book, c: Columns}}
  - {name: Total, kind: aggregate, from: All, fields: [{field: amount, function: sum, as: total}]}
  - {name: Copy, kind: delimited-destination, from: Text, path: out/copy.csv}
  - {name: Log, kind: delimited-destination, from: Total, path: out/log.csv, append: true}
  - {name: New, kind: json-destination, from: Total, path: out/new.jsonl}
  - {name: Sheet, kind: excel-destination, from: Total, path: out/book.xlsx, sheet: Total}
`}, "sluice-on-a-thread", "run", "close.flow")
	r.succeed("sluice", "run", "prepare.flow")
	if r.learn(); r.next["copy.csv"] != sales || r.next["log.csv"] != "total\n1.00\n7500.00\n" || !strings.Contains(r.next["new.jsonl"], "7500.00") || r.next["book.xlsx"] == r.old["book.xlsx"] {
		t.Fatalf("an undisturbed run logs %q", r.next["log.csv"])
	}
	return r
}

// saving is the save of a flow over an older one.
func saving(t *testing.T) *rig {
	flow := func(word string) string { return "sluice: 1\n" + strings.Repeat("# "+word+"\n", 500) }
	r := newRig(t, contents{"out/a.flow": flow("old"), "old.flow": flow("old"), "next.flow": flow("the next")}, "save-flows", "out/a.flow", "next.flow")
	if r.learn(); r.next["a.flow"] != flow("the next") {
		t.Fatalf("an undisturbed save gives %q", r.next["a.flow"])
	}
	return r
}

func (r *rig) learn() {
	r.old = r.read("out")
	r.succeed(r.line...)
	r.next = r.read("out")
	r.reset()
}

func (r *rig) check(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.folder, name) }

func (r *rig) write(folder string, files contents) {
	for name, text := range files {
		path := r.path(filepath.Join(folder, name))
		r.check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)))
	}
}

func (r *rig) read(folder string) contents {
	files := contents{}
	for _, entry := range must(os.ReadDir(r.path(folder))) {
		data, _ := os.ReadFile(r.path(filepath.Join(folder, entry.Name())))
		files[entry.Name()] = string(data)
	}
	return files
}

func (r *rig) reset() {
	r.check(os.RemoveAll(r.path("out")))
	r.write("out", r.old)
}

func (r *rig) command(line ...string) *exec.Cmd {
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Dir, cmd.Env = r.folder, append(os.Environ(), "XDG_CONFIG_HOME="+r.path("settings"), "TMPDIR="+r.path("tmp"))
	return cmd
}

func (r *rig) succeed(line ...string) {
	if said, err := r.command(line...).CombinedOutput(); err != nil {
		r.Fatalf("%v: %v\n%s", line, err, said)
	}
}

// fail runs a command that must fail with some words, and change nothing.
func (r *rig) fail(words string, line ...string) {
	r.Helper()
	if said, err := r.command(line...).CombinedOutput(); err == nil || !strings.Contains(string(said), words) {
		r.Errorf("it ends with %v, and says %s", err, said)
	} else if !maps.Equal(r.read("out"), r.old) {
		r.Errorf("the outputs have changed, and are %v", slices.Sorted(maps.Keys(r.read("out"))))
	}
}

// litter lists what is neither an input nor an output.
func (r *rig) litter() (names []string) {
	for name := range r.read("out") {
		if _, isOutput := r.next[name]; !isOutput {
			names = append(names, name)
		}
	}
	return slices.AppendSeq(names, maps.Keys(r.read("tmp")))
}

// recover makes sure that each output is whole, and that the next run clears up. It reports whether that had to.
func (r *rig) recover(after string) (littered bool) {
	now := r.read("out")
	for name, next := range r.next {
		text, is := now[name]
		if old, was := r.old[name]; text != next && (text != old || is != was) {
			r.Fatalf("after %s, %s is neither the old file nor the new one: %.200q", after, name, text)
		}
	}
	if littered = r.litter() != nil; littered {
		if r.succeed(r.line...); r.litter() != nil {
			r.Fatalf("after %s, the next run leaves %v", after, r.litter())
		}
	}
	r.reset()
	return littered
}
