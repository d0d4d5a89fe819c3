package job

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/engine"
	"sluice/dataflow/expr"
	"sluice/dataflow/kept"
	"sluice/dataflow/plan"
)

// A Trace tells where a row came from, or where it went. Tracing has no effects, as a preview has none.
type Trace struct {
	// Steps are the outputs on its way, each after those that it reads.
	Steps []Step
	// Sources has, in a backward trace, a record for each source row: its file, line and object, and then its fields.
	Sources *Table
}

// A Step is an output, or an object that dropped a row. An object in a subflow has its whole path as its name.
type Step struct {
	dataflow.Port
	// Rows counts the output's rows that the traced one has to do with, and First is the first of them, from 0. A drop has neither.
	Rows, First int
	Outcome     Outcome
	// Reason says why a row was dropped or stops a run, or where a run would write it.
	Reason string
}

// An Outcome is what an object does with a row.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "passed"
	Dropped Outcome = "dropped"
	Written Outcome = "written"
	// Stops says that an error of the row would stop a run.
	Stops Outcome = "stops"
)

// TraceBack finds the source rows that a port's row, counted from 0, was made of.
func (j *Job) TraceBack(ctx context.Context, port dataflow.Port, row int) (*Trace, error) {
	p, err := j.whole(ctx).previewOf(ctx, port)
	if err != nil {
		return nil, err
	}
	traced, err := p.traced(ctx, row, nil)
	if err != nil {
		return nil, err
	}
	path, trace := traced.Back(p.Port, row), new(Trace)
	p.eachAmong(p.Flow.Upstream(port.Object), func(owner *Job, o *Object) {
		for _, step := range o.steps(owner, path) {
			if step.Object != port.Object || step.Output == port.Output {
				trace.Steps = append(trace.Steps, step)
			}
		}
	})
	trace.Sources, err = p.sourceRows(ctx, path)
	return trace, err
}

// traced runs the port and some others, and makes sure that it has the row.
func (p preview) traced(ctx context.Context, row int, others []plan.Port) (*engine.Trace, error) {
	var ends []*plan.Node
	for _, port := range append(others, p.Port) {
		ends = append(ends, watch(port, nil, func(*column.Batch) {}))
	}
	result, err := engine.Run(ctx, ends, engine.Options{Preview: true, Trace: true, BlockSize: p.options.BlockSize})
	if count := result.Counts[p.Port]; err == nil && int64(row) >= count {
		err = fmt.Errorf("%s has no row %s, as it has only %s", p.at, humanize.Comma(int64(row+1)), humanize.Comma(count))
	}
	return result.Trace, err
}

// eachAmong visits some objects, each after those that it reads and after those of its subflow.
func (j *Job) eachAmong(names map[string]bool, visit func(*Job, *Object)) {
	seen := map[string]bool{}
	var reach func(name string)
	reach = func(name string) {
		o := j.objects[name]
		if seen[name] || names != nil && !names[name] || o == nil || len(o.lowerings) == 0 {
			return
		}
		seen[name] = true
		for _, port := range j.Flow.Object(name).Sources() {
			reach(port.Object)
		}
		if o.called != nil {
			o.called.eachAmong(nil, visit)
		}
		visit(j, o)
	}
	for _, object := range j.Flow.Objects {
		reach(object.Name)
	}
}

// steps lists the object's outputs that are on a path.
func (o *Object) steps(owner *Job, path engine.Path) (steps []Step) {
	for _, output := range o.OutputNames() {
		for _, lowered := range o.lowerings {
			if rows := path.At(lowered.Outputs[output].Port); rows != nil {
				port := dataflow.Port{Object: owner.env.Prefix + o.Name, Output: output}
				steps = append(steps, Step{Port: port, Rows: rows.Len(), First: rows.First(), Outcome: Passed})
				break
			}
		}
	}
	return steps
}

// A reading is the rows on a path that one object has read.
type reading struct {
	port   plan.Port
	layout column.Layout
	rows   []int
}

// readings has one for each object, though it may read its file for several links.
func readings(path engine.Path, end *plan.Node) (all []*reading) {
	for _, n := range plan.Order(end) {
		var layout column.Layout
		switch op := n.Op.(type) {
		case plan.Scan:
			layout = op.Layout
		case plan.Read:
			layout = op.Layout
		}
		if layout == nil || path.At(n.Port(0)) == nil {
			continue
		}
		i := slices.IndexFunc(all, func(r *reading) bool { return r.port.Node.Object == n.Object })
		if i < 0 {
			i, all = len(all), append(all, &reading{port: n.Port(0), layout: layout})
		}
		all[i].rows = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(all[i].rows, path.At(n.Port(0)).All()))))
	}
	return all
}

// sourceRows reads the sources again for the rows of a path. Fields of one name share a column, as text if their types differ.
func (p preview) sourceRows(ctx context.Context, path engine.Path) (*Table, error) {
	all := readings(path, p.Port.Node)
	var fields column.Layout
	for _, r := range all {
		for _, field := range r.layout {
			if at := fields.Index(field.Name); at < 0 {
				fields = append(fields, field.Plain())
			} else if fields[at].Type != field.Type {
				fields[at].Type = column.Text.Type()
			}
		}
	}
	file, line := plan.Description.Index("file"), plan.Description.Index("line")
	layout := column.Layout{plan.Description[file], plan.Description[line], {Name: "object", Type: column.Text.Type()}}
	for _, field := range fields {
		field.Name = layout.UnusedName(field.Name)
		layout = append(layout, field)
	}
	union, inputs := plan.Union{Types: typesOf(layout)}, []plan.Port{}
	for _, r := range all {
		port := plan.New(plan.Unmark{}, picked(r.port, r.rows)).Port(0) // so that the place described is the record's own
		first, described := len(r.port.Types())-len(r.layout), len(port.Types())
		port = plan.New(plan.Describe{}, port).Port(0)
		values := []*expr.Expr{valueAt(port, described+file), valueAt(port, described+line), expr.Text(r.port.Node.Object)}
		for _, field := range fields {
			value := expr.Null(field.Type)
			if at := r.layout.Index(field.Name); at >= 0 {
				value = expr.Convert(valueAt(port, first+at), column.Conversion{To: field.Type})
			}
			values = append(values, value)
		}
		port, columns := computed(port, values...)
		union.Columns, inputs = append(union.Columns, columns), append(inputs, port)
	}
	share := p.options.Results.share()
	records := kept.New(union.Types, share.Memory/4, share.Disk)
	var ends []*plan.Node
	if len(all) > 0 {
		ends = append(ends, plan.New(plan.Write{Target: records, Columns: firstColumns(len(layout))}, plan.New(union, inputs...).Port(0)))
	}
	_, err := engine.Run(ctx, ends, p.previewing())
	return newTable(layout, records), err
}
