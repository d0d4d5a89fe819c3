package job

import (
	"context"
	"io"
	"slices"
	"strings"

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
	p, err := j.previewOf(ctx, port)
	if err != nil {
		return j.refused(ctx, err), err
	}
	return p.run(ctx, newRecall(p, view.Limit == 0), view.Progress, p.write(view.write(p.Layout())))
}

func (v View) write(layout column.Layout) plan.Write {
	op := plan.Write{Target: v.Target(layout), Stream: v.Stream, Columns: firstColumns(len(layout))}
	if v.Limit > 0 {
		op.Target = limited{op.Target, v.Limit}
	}
	return op
}

// A preview is a port that can be shown, in the job that has it.
type preview struct {
	*Job
	component.Stream
	at dataflow.Port
}

// noOutput is that of a preview of what arrives at an object.
const noOutput = "\x00"

func (j *Job) previewing() engine.Options {
	return engine.Options{Preview: true, Threads: j.options.Threads, BlockSize: j.options.BlockSize}
}

func (j *Job) previewOf(ctx context.Context, port dataflow.Port) (preview, error) {
	if err := j.previewable(port); err != nil {
		return preview{}, err
	}
	if s, ok := j.objects[port.Object].own().Outputs[port.Output]; ok {
		return preview{j, s, port}, nil
	} else if port.Output != component.ErrorsOutput || j.diverts == port.Object {
		return preview{}, Problems{{Level: component.Invalid, Object: port.Object, Cause: "it has no records to show at this output"}}
	}
	options := j.options // for the errors output, as it would be if it were linked
	options.Only = port.Object
	return check(ctx, withoutKeepErrors(j.Flow, port.Object), options, port.Object).previewOf(ctx, port)
}

// write sends the port's fields to a target.
func (p preview) write(op plan.Write) *plan.Node {
	op.Columns = p.Columns()
	write := plan.New(op, p.Port)
	write.Object = p.at.Object
	return write
}

// ends lists what must run for the port's records and their messages.
func (p preview) ends() []*plan.Node {
	return append(p.checksOf(p.Flow.Upstream(p.at.Object)), p.Port.Node)
}

// run previews the port, and executes some nodes that read it.
func (p preview) run(ctx context.Context, from *recall, progress func(*Report), readers ...*plan.Node) (*Report, error) {
	report, err := p.execute(ctx, append(p.ends(), readers...), p.onEngine(from.run), engine.Options{Preview: true}, progress)
	for o := range p.all() {
		read := func(file File) bool { return file.Object == o.path }
		if o.own().Awaits && slices.ContainsFunc(report.Inputs, read) {
			report.warn(o.path, "an earlier phase writes what it reads, and a preview shows it as the last run left it")
		}
	}
	return report, err
}

// checksOf lists the checks of some objects, and of the subflows that they call.
func (j *Job) checksOf(objects map[string]bool) (checks []*plan.Node) {
	for o := range j.all() {
		if outer, _, _ := strings.Cut(o.path, component.PathSeparator); objects[outer] {
			checks = slices.Concat(checks, o.own().Checks, o.originals)
		}
	}
	return checks
}

func withoutKeepErrors(flow *dataflow.Flow, object string) *dataflow.Flow {
	return flow.WithSettings(object, flow.Object(object).Settings.With("keep_errors", dataflow.Value{}))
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
	if !slices.Contains(o.OutputNames(), port.Output) {
		return refuse(o.lacks(port.Output))
	}
	return nil
}
