package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

type write struct {
	*step
	op plan.Write
	// files has one, unless the records are split.
	files    []*format.Output
	splitter *fileSplitter
}

func (x *write) push(w *worker, _ int, c chunk) error {
	if x.splitter != nil {
		return x.splitter.push(w, c)
	}
	c.Columns = pick(c.Columns, x.op.Columns)
	write := x.files[0].Encode(&w.arena, &c.Batch)
	return x.turn.take(w, c, func() error {
		x.outputs[0].count.Add(int64(c.Len))
		return x.failed(x.op.Path, write())
	})
}

func (x *write) failed(path string, err error) error {
	var message column.Message
	switch {
	case err == nil, errors.Is(err, ErrEnough):
		return err
	case path != "" && !errors.As(err, &message):
		err = fmt.Errorf("cannot write %s: %w", path, err)
	}
	return x.fail(err)
}

func (x *write) create(path string) (*format.Output, error) {
	file, err := format.Create(x.op.Target, path, x.run.DryRun)
	if err == nil {
		x.files = append(x.files, file)
	}
	return file, x.failed(path, err)
}

// open starts the output, in the file of an earlier write if that has its path.
func (x *write) open(earlier outputs) (err error) {
	file := new(format.Output)
	part, isPart := x.op.Target.(format.PartTarget)
	first := slices.IndexFunc(earlier, func(y *write) bool {
		return y.splitter == nil && y.op.Path != "" && staged.Resolve(y.op.Path) == staged.Resolve(x.op.Path)
	})
	switch {
	case x.splitter != nil:
		return nil
	case x.op.Path == "":
		stream := x.op.Stream
		if stream == nil {
			stream = io.Discard
		}
		file.Writer, err = x.op.Target.Create(stream, io.NewSectionReader(nil, 0, 0))
	case isPart && first >= 0:
		file.Writer, err = part.CreateBeside(earlier[first].files[0].Writer)
	default:
		if file, err = x.create(x.op.Path); err == nil && file.Staged != nil && x.run.reads(x.op.Path) {
			file.Staged.Guard()
		}
		return err
	}
	if err == nil {
		x.files = append(x.files, file)
	}
	return x.failed(x.op.Path, err)
}

// reads reports whether a source of this phase names a file.
func (r *run) reads(path string) bool {
	return slices.ContainsFunc(r.steps, func(s *step) bool {
		scan, isScan := s.Op.(plan.Scan)
		return isScan && s.Phase == r.phase && scan.Path != "" && staged.Resolve(scan.Path) == staged.Resolve(path)
	})
}

// outputs are writes, which succeed or fail together.
type outputs []*write

func (o *outputs) add(s *step, op plan.Write) *write {
	s.inputs[0].add(op.Columns...)
	s.inputs[0].origins = op.Origins
	x := &write{step: s, op: op}
	if op.Split != nil {
		x.splitter = newFileSplitter(x)
	}
	*o = append(outputs{x}, *o...) // steps come backwards
	return x
}

func (o outputs) open() error {
	for i, x := range o {
		if err := x.open(o[:i]); err != nil {
			return err
		}
	}
	return nil
}

// commit finishes the writes from the last, as one may have its part in the file of an earlier one.
func (o outputs) commit(ctx context.Context, work *staged.Work) error {
	var files []*staged.File
	var failures []func(error) error
	for _, x := range slices.Backward(o) {
		if x.splitter != nil {
			if err := x.splitter.vet(); err != nil {
				return err
			}
		}
		for _, file := range x.files {
			if err := file.Finish(); err != nil {
				return x.failed(x.pathOf(file), err)
			} else if file.Staged != nil {
				files, failures = append(files, file.Staged), append(failures, func(err error) error { return x.failed(file.Path, err) })
			}
		}
	}
	err := work.Commit(ctx, files...)
	for _, x := range o {
		if x.splitter != nil && work.Outcome().Placed {
			x.splitter.report()
		}
	}
	if failed, ok := errors.AsType[*staged.Error](err); ok {
		return failures[failed.Index](failed.Err)
	} else if failed, ok := errors.AsType[*staged.ChangeError](err); ok && !errors.Is(err, context.Canceled) {
		return &failure{Message: column.Message{Object: failed.Object, Cause: failed.Error()}}
	}
	return err
}

func (x *write) pathOf(file *format.Output) string {
	if file.Path == "" {
		return x.op.Path
	}
	return file.Path
}

func (o outputs) close() {
	for _, x := range slices.Backward(o) {
		for _, file := range x.files {
			file.Close()
		}
	}
}
