package spark

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/engine"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/plan"
	"sluice/dataflow/sqlgen"
	"sluice/dataflow/staged"
)

// finish has the engine run a phase's destinations, so they succeed or fail together as they do in any run.
func (r *run) finish(phase *engine.Phase) error {
	l := r.local()
	written := map[plan.Port]int64{}
	for _, n := range r.nodes {
		if !r.here[n] || r.phaseOf(n) != phase.Number {
			continue
		}
		for _, input := range n.Inputs {
			if _, given := l.given[input]; !given && !r.here[input.Node] {
				l.give(input, r.stream(r.ports[input].Relation))
			}
		}
		c := l.copy(n)
		folder, statement := r.parts(n)
		if statement == "" {
			continue
		}
		write, empty := n.Op.(plan.Write), r.local()
		if err := r.writeThere(write.Path, folder, statement); err != nil {
			return column.Message{Object: n.Object, Cause: err.Error()}
		}
		written[n.Port(0)] = r.result.Counts[n.Inputs[0]]
		write.Target = joined{write.Target, r.ctx, filepath.Join(folder, "parts"), written[n.Port(0)]}
		empty.give(n.Inputs[0], sourceOf(nil))
		c.Op, c.Inputs[0] = write, empty.given[n.Inputs[0]]
	}
	options := r.options
	options.Progress, r.advance = nil, func(float64) {} // the engine's workers fetch
	result, err := l.execute(options)
	r.advance = r.tell
	l.count(result)
	for n, c := range l.copies {
		if r.done[n], r.result.Counts[n.Port(0)] = true, r.result.Counts[n.Port(0)]+written[n.Port(0)]; result.Split[c] != nil {
			r.result.Split[n] = result.Split[c]
		}
	}
	phase.Outcome, phase.Memory, r.result.Complete = result.Phases[0].Outcome, result.Phases[0].Memory, result.Complete
	return err
}

// stream is a source that fetches records as they are read.
func (r *run) stream(relation sqlgen.Relation) format.SourceFunc {
	files := r.files()
	return func(ctx context.Context, _ int) (format.Reader, error) {
		f, err := r.fetch(ctx, relation)
		if err != nil {
			return nil, err
		}
		return feed{close: f.Close, next: func(a *column.Arena) (format.Records, error) {
			b, err := f.next(a)
			return format.Records{Batch: b.Batch, Files: files}, err
		}}, nil
	}
}

// parts returns a hidden folder beside a large file of lines, and the statement with which Spark writes the file's parts there.
func (r *run) parts(n *plan.Node) (folder, statement string) {
	write, _ := n.Op.(plan.Write)
	if write.Path == "" || write.Split != nil || r.options.DryRun || r.options.Preview || r.here[n.Inputs[0].Node] || r.result.Counts[n.Inputs[0]] < r.large/100 {
		return "", ""
	}
	folder = filepath.Join(filepath.Dir(staged.Resolve(write.Path)), "."+r.newView())
	if _, err := os.Stat(filepath.Dir(folder)); err != nil || !sqlgen.CanName(filepath.Join(folder, "parts")) {
		return "", ""
	}
	return folder, sqlgen.Lines(write.Target, write.Columns, r.ports[n.Inputs[0]].Relation, filepath.Join(folder, "parts"))
}

// writeThere first makes sure that the cluster's folder of that name is this one.
func (r *run) writeThere(path, folder, statement string) error {
	probe, mode := filepath.Join(folder, "probe"), os.FileMode(0o777)
	if old, err := os.Stat(path); err == nil { // the parts are for those who may read the file
		mode = 0o700 | old.Mode()&0o044>>2*7
	}
	r.folders = append(r.folders, folder)
	if err := errors.Join(os.Mkdir(folder, mode), os.WriteFile(probe, []byte("\n"), 0o666)); err != nil {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(folder), err)
	}
	_, err := r.integers(r.ctx, sqlgen.Pieces(probe))
	if failure, ok := errors.AsType[*serverError](err); ok && failure.isUnseen() {
		return unseen(filepath.Dir(folder), r.Address)
	} else if err != nil {
		return err
	}
	return r.execute(r.ctx, statement)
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
