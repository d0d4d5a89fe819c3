package job

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/engine"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

// A View says what becomes of a preview's records.
type View struct {
	// Target makes the way to write records of the port's layout to Stream.
	Target func(layout column.Layout) format.Target
	Stream io.Writer
	// Limit, unless it is zero, ends the preview after that many records.
	Limit int
	// Progress gets a report a few times a second, on another goroutine.
	Progress func(*Report)
}

// Preview runs only what one port needs, and has no effects. Records with errors
// are marked, and stop nothing. There is always a report, and errors are as Run's.
func (j *Job) Preview(ctx context.Context, port dataflow.Port, view View) (*Report, error) {
	if err := j.previewable(port); err != nil {
		return j.refused(ctx, err), err
	}
	s, ok := j.objects[port.Object].lowerings[0].Outputs[port.Output]
	if !ok { // the errors output, as it would be if it were linked
		options := j.options
		options.Only = port.Object
		return check(ctx, withoutKeepErrors(j.Flow, port.Object), options, port.Object).Preview(ctx, port, view)
	}
	return j.view(ctx, port.Object, s, view)
}

func withoutKeepErrors(flow *dataflow.Flow, object string) *dataflow.Flow {
	return flow.WithSettings(object, flow.Object(object).Settings.With("keep_errors", dataflow.Value{}))
}

func (j *Job) view(ctx context.Context, object string, s component.Stream, view View) (*Report, error) {
	target := view.Target(s.Layout())
	if view.Limit > 0 {
		target = limited{target, view.Limit}
	}
	write := plan.New(plan.Write{Target: target, Columns: s.Columns(), Stream: view.Stream}, s.Port)
	write.Object = object
	return j.execute(ctx, []*plan.Node{write}, engine.Options{Preview: true}, view.Progress)
}

// previewable returns the Problems of a port's object, of those that it reads, and of the flow as a whole.
func (j *Job) previewable(port dataflow.Port) error {
	refuse := func(cause string) error { return Problems{{Level: component.Invalid, Cause: cause}} }
	o := j.objects[port.Object]
	if o == nil {
		var names []string
		for _, object := range j.Flow.Objects {
			names = append(names, object.Name)
		}
		return refuse(component.Unknown("object", port.Object, names))
	}
	if err := j.blockingAmong(j.Flow.Upstream(port.Object)); err != nil {
		return err
	}
	if outputs := o.Kind.AllOutputs(); !slices.Contains(outputs, port.Output) {
		return refuse(port.Object + ": " + component.Unknown("output", port.Output, outputs[1:]))
	}
	return nil
}

func (j *Job) blockingAmong(objects map[string]bool) error {
	return j.blocking(func(p Problem) bool {
		return p.Level == component.Refused || p.Level != component.Unwritable && (p.Object == "" || objects[p.Object])
	})
}

// ProposeType reads all values of a field that arrives at an object, and returns
// the type and format that lose nothing. A doubt says why it stays text.
func (j *Job) ProposeType(ctx context.Context, object, field string) (proposed column.Field, doubt string, err error) {
	upstream := maps.Clone(j.Flow.Upstream(object))
	delete(upstream, object)
	if err := j.blockingAmong(upstream); err != nil {
		return proposed, "", err
	}
	s := j.objects[object].inputs[""]
	found, ok := s.Find(field)
	if !ok {
		return proposed, "", fmt.Errorf("no field %s arrives at %s", column.Quote(field), object)
	}
	s.Fields = []component.Field{found}
	var guess format.Guess
	_, err = j.view(ctx, object, s, View{Target: func(column.Layout) format.Target {
		return watcher(func(a *column.Arena, b *column.Batch) error {
			if guess.Add(a, column.Spelling{}.Write(a, b.Columns[0])); guess.IsText() {
				return engine.ErrEnough
			}
			return nil
		})
	}})
	proposed, doubt = guess.Field(field)
	return proposed, doubt, err
}

// A watcher is a target that writes nothing, and is shown each batch in order.
type watcher func(*column.Arena, *column.Batch) error

func (w watcher) Create(io.Writer, *io.SectionReader) (format.Writer, error) { return w, nil }
func (w watcher) Finish() error                                              { return nil }
func (w watcher) Close() error                                               { return nil }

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
