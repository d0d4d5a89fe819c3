package engine

import (
	"context"
	"errors"
	"fmt"
	"io"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

type write struct {
	*step
	op     plan.Write
	writer format.Writer
	file   *staged.File // nil for a stream, and in a dry run
	old    io.Closer
}

func (x *write) push(w *worker, _ int, c chunk) error {
	c.Columns = pick(c.Columns, x.op.Columns)
	write := x.writer.Encode(&w.arena, &c.Batch)
	return x.turn.take(w, c, func() error {
		x.outputs[0].count.Add(int64(c.Len))
		return x.failed(write())
	})
}

func (x *write) failed(err error) error {
	var message column.Message
	switch {
	case err == nil, errors.Is(err, ErrEnough):
		return err
	case x.op.Path != "" && !errors.As(err, &message):
		err = fmt.Errorf("cannot write %s: %w", x.op.Path, err)
	}
	return x.fail(err)
}

func (x *write) open(dryRun bool) (err error) {
	to, old := x.op.Stream, io.NewSectionReader(nil, 0, 0)
	if to == nil {
		to = io.Discard
	}
	if x.op.Path != "" {
		if old, x.old, err = staged.Old(x.op.Path); err != nil {
			return err
		}
		if !dryRun {
			if x.file, err = staged.Create(x.op.Path); err != nil {
				return err
			}
			to = x.file
		}
	}
	x.writer, err = x.op.Target.Create(to, old)
	return err
}

// outputs are writes, which succeed or fail together.
type outputs []*write

func (o *outputs) add(s *step, op plan.Write) *write {
	s.inputs[0].add(op.Columns...)
	x := &write{step: s, op: op}
	*o = append(outputs{x}, *o...) // steps come backwards
	return x
}

func (o outputs) open(dryRun bool) error {
	for _, x := range o {
		if err := x.open(dryRun); err != nil {
			return x.failed(err)
		}
	}
	return nil
}

func (o outputs) commit(ctx context.Context) error {
	var files []*staged.File
	var owners outputs
	for _, x := range o {
		if err := x.writer.Finish(); err != nil {
			return x.failed(err)
		}
		if x.file != nil {
			x.old.Close() // some systems cannot replace an open file
			files, owners = append(files, x.file), append(owners, x)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if failed := (*staged.Error)(nil); errors.As(staged.Commit(files...), &failed) {
		return owners[failed.Index].failed(failed.Err)
	}
	return nil
}

func (o outputs) close() {
	for _, x := range o {
		if x.writer != nil {
			x.writer.Close()
		}
		if x.old != nil {
			x.old.Close()
		}
		if x.file != nil {
			x.file.Discard()
		}
	}
}
