package job

// This file has the targets by which a job looks at records.

import (
	"io"

	"sluice/dataflow/column"
	"sluice/dataflow/engine"
	"sluice/dataflow/format"
)

// A watcher is a target that writes nothing, and is shown each batch in order.
type watcher func(*column.Arena, *column.Batch) error

func (w watcher) Create(io.Writer, *io.SectionReader) (format.Writer, error) { return w, nil }

func (w watcher) Finish() error { return nil }

func (w watcher) Close() error { return nil }

func (w watcher) Encode(a *column.Arena, b *column.Batch) func() error {
	return func() error { return w(a, b) }
}

// limited passes the first records to a target, and then ends the run.
type limited struct {
	target format.Target
	limit  int
}

type limitedWriter struct {
	format.Writer
	left int
}

func (l limited) Create(w io.Writer, old *io.SectionReader) (format.Writer, error) {
	writer, err := l.target.Create(w, old)
	if err != nil {
		return nil, err
	}
	return &limitedWriter{writer, l.limit}, nil
}

func (l *limitedWriter) Encode(a *column.Arena, b *column.Batch) func() error {
	return func() error {
		if b.Len <= l.left {
			l.left -= b.Len
			return l.Writer.Encode(a, b)()
		}
		first := a.Rows(l.left)
		for i := range first {
			first[i] = int32(i)
		}
		head := column.Batch{Len: l.left, Marks: a.Gather(b.Marks, first)}
		for _, v := range b.Columns {
			head.Columns = append(head.Columns, a.Gather(v, first))
		}
		if err := l.Writer.Encode(a, &head)(); err != nil {
			return err
		}
		if err := l.Finish(); err != nil {
			return err
		}
		return engine.ErrEnough
	}
}

// followed is a target that tells of each batch once it is written.
type followed struct {
	format.Target
	written func()
}

type followedWriter struct {
	format.Writer
	written func()
}

func (f followed) Create(w io.Writer, old *io.SectionReader) (format.Writer, error) {
	writer, err := f.Target.Create(w, old)
	return followedWriter{writer, f.written}, err
}

func (f followedWriter) Encode(a *column.Arena, b *column.Batch) func() error {
	write := f.Writer.Encode(a, b)
	return func() error {
		defer f.written()
		return write()
	}
}
