package spark

// This file has Spark write a large file on a shared drive as parts, which are then joined.

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/plan"
	"sluice/dataflow/sqlgen"
	"sluice/dataflow/staged"
)

// takesParts reports whether a node writes one file, in a folder that Spark can name.
func (r *run) takesParts(n *plan.Node) bool {
	write, _ := n.Op.(plan.Write)
	if write.Path == "" || format.IsRemote(write.Path) || write.Split != nil || r.options.DryRun || r.options.Preview {
		return false
	}
	beside := filepath.Dir(staged.Resolve(write.Path))
	_, err := os.Stat(beside)
	return err == nil && addressOf(filepath.Join(beside, "parts")) != ""
}

// A partsFolder is hidden beside a file. It holds the folder of the parts, and a probe with this machine's name, which is made once it is locked.
type partsFolder struct {
	path, object string
	lock         *flock.Flock
}

func partsFolderAt(path, object string) partsFolder {
	return partsFolder{path, object, flock.New(filepath.Join(path, "lock"))}
}

func (f partsFolder) parts() string { return filepath.Join(f.path, "parts") }
func (f partsFolder) probe() string { return filepath.Join(f.path, "probe") }

func probeText() []byte {
	host, _ := os.Hostname()
	return []byte(host + "\n")
}

// make opens it, whatever the umask, to those who may write beside the file and read that, as Spark may be another user.
func (f partsFolder) make(file string) error {
	beside, err := os.Stat(filepath.Dir(f.path))
	if err != nil {
		return err
	}
	others := beside.Mode() & 0o022 >> 1
	if old, err := os.Stat(file); err == nil {
		others &= old.Mode() >> 2
	}
	const sharing = fs.ModeSetgid | fs.ModeSticky
	for _, folder := range []string{f.path, f.parts()} {
		if err := os.Mkdir(folder, 0o700); err != nil {
			return err
		}
		_ = os.Chmod(folder, 0o700|others*7|beside.Mode()&sharing) // some file systems have no permissions
	}
	_ = f.lock.Lock() // where there are no locks, nothing is swept
	return os.WriteFile(f.probe(), probeText(), 0o666)
}

func (f partsFolder) remove() error {
	_ = f.lock.Unlock() // it ends with the program anyway
	return os.RemoveAll(f.path)
}

// sweep removes what killed runs have left in a folder. Only those of this machine, as not every shared drive shares its locks.
func sweep(beside string) {
	names, _ := fs.Glob(os.DirFS(beside), ".sluice_*_*")
	for _, name := range names {
		left := partsFolderAt(filepath.Join(beside, name), "")
		if text, _ := os.ReadFile(left.probe()); !bytes.Equal(text, probeText()) {
			continue
		} else if free, _ := left.lock.TryLock(); free {
			_ = left.remove() // it may be another user's
		}
	}
}

// writeParts returns the hidden folder that has them. It first makes sure that the cluster's folder of that name is this one.
func (r *run) writeParts(n *plan.Node, out sqlgen.Output, observations ...observation) (parts string, observed map[string][]int64, err error) {
	path := n.Op.(plan.Write).Path
	beside := filepath.Dir(staged.Resolve(path))
	sweep(beside)
	folder := partsFolderAt(filepath.Join(beside, "."+r.newView()), n.Object)
	r.folders = append(r.folders, folder)
	if err := folder.make(path); err != nil {
		return "", nil, fmt.Errorf("cannot write in %s: %w", beside, err)
	}
	if _, err = r.list(r.ctx, addressOf(folder.probe())); errors.Is(err, fs.ErrNotExist) {
		return "", nil, unseen(beside, r.Address)
	} else if err == nil {
		observed, err = r.save(r.ctx, out, addressOf(folder.parts()), addToFolder, observations...)
	}
	return folder.parts(), observed, err
}

// joined is a target that is given no records, and ends with the parts that Spark wrote.
type joined struct {
	format.Target
	ctx     context.Context
	folder  string
	records int64
}

type joinedWriter struct {
	format.Writer
	joined
	out io.Writer
	// lines counts the line ends outside quotes.
	lines  int64
	quoted bool
}

func (j joined) Create(out io.Writer, old *io.SectionReader) (format.Writer, error) {
	writer, err := j.Target.Create(out, old)
	if err != nil {
		return nil, err
	}
	return &joinedWriter{Writer: writer, joined: j, out: out}, nil
}

func (w *joinedWriter) Finish() error {
	entries, err := os.ReadDir(w.folder)
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !strings.HasPrefix(e.Name(), "part-") })
	slices.SortStableFunc(entries, func(a, b os.DirEntry) int { return cmp.Compare(len(a.Name()), len(b.Name())) }) // part-100000 follows part-99999
	for i := 0; i < len(entries) && err == nil; i++ {
		err = w.append(filepath.Join(w.folder, entries[i].Name()))
	}
	if err == nil && w.lines != w.records {
		err = fmt.Errorf("only %d of the %d records that Spark wrote are here; all of the cluster's machines must share the folder", w.lines, w.records)
	}
	return cmp.Or(err, w.Writer.Finish())
}

func (w *joinedWriter) append(path string) error {
	part, err := os.Open(path)
	if err != nil {
		return err
	}
	defer part.Close()
	_, err = io.CopyBuffer(w, struct{ io.Reader }{part}, make([]byte, 1<<20))
	return err
}

func (w *joinedWriter) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	if _, quotesLineEnds := w.Target.(delimited.Target); !quotesLineEnds {
		w.lines += int64(bytes.Count(data, []byte{'\n'}))
		return w.out.Write(data)
	}
	for stretch := range bytes.SplitSeq(data, []byte{'"'}) {
		if !w.quoted {
			w.lines += int64(bytes.Count(stretch, []byte{'\n'}))
		}
		w.quoted = !w.quoted
	}
	w.quoted = !w.quoted
	return w.out.Write(data)
}
