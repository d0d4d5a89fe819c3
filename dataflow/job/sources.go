package job

// This file fetches the source rows of a backward trace.

import (
	"context"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/engine"
	"sluice/dataflow/expr"
	"sluice/dataflow/kept"
	"sluice/dataflow/plan"
)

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
	union, inputs := plan.Union{Types: layout.Types()}, []plan.Port{}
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
