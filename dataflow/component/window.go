package component

import (
	"cmp"
	"slices"
	"strings"

	"sluice/dataflow/plan"
)

var _ = declare[window](Kind{
	Name: "window", Title: "Window", Group: Transformations, Page: "Window Functions", HandsOnFields: true,
	Help:    "Adds to each record something of the others in its group, taken in a chosen order: its rank, the previous value, a running total, the group's total. The records keep their input order.",
	Aliases: []string{"running total", "cumulative", "moving average", "lag", "lead", "rank", "fill down"},
	Example: Example{
		Inputs: []string{"shop,day,sold\neast,2,5\nwest,1,7\neast,1,3\n"},
		Settings: `group_by: [shop]
order_by:
  - {field: day}
fields:
  - {function: running-sum, field: sold, as: so_far}
  - {function: previous, field: sold, as: before}
  - {function: group-sum, field: sold, as: total}`,
		Result: "shop,day,sold,so_far,before,total\neast,2,5,8,3,8\nwest,1,7,7,,7\neast,1,3,3,,8\n",
	},
})

type window struct {
	GroupBy []FieldName   `key:"group_by" label:"Group by" help:"Left out, all records are one group."`
	OrderBy []sortKey     `key:"order_by" label:"Order by" help:"The order within a group. Ties, and all records if it is left out, are taken in input order."`
	Fields  []windowField `key:"fields" label:"Fields to add" required:"true" help:"One row for each."`
	Nulls   bool          `key:"nulls_lowest" label:"Treat null as the lowest value" help:"Nulls come first when ascending, and last when descending."`
	grouping
}

type windowField struct {
	Function windowFunction `key:"function" label:"Function" required:"true" help:"Running functions take all records up to this one, moving ones the last few, and group ones all. They pass over nulls. Tied records share a rank, and dense-rank leaves no gap after them."`
	Field    FieldName      `key:"field" label:"Field" help:"The field to work on. Numbers and ranks take none, and a count without one counts records."`
	Rows     *int           `key:"rows" label:"Rows" help:"For a moving function, how many records count, this one included. For previous and next, how far to look; left out, 1."`
	As       string         `key:"as" label:"Output name" help:"It replaces an incoming field of that name. Left out, fill-down replaces its field, and others are named after field and function."`
}

type windowFunction string

func (windowFunction) Choices() []Choice {
	values := []string{"row-number", "rank", "dense-rank", "previous", "next", "fill-down"}
	for _, reach := range []string{"running-", "moving-", "group-"} {
		for _, f := range []plan.Function{plan.Sum, plan.Count, plan.Average, plan.Min, plan.Max} {
			values = append(values, reach+string(f))
		}
	}
	return spelledOut(append(values, "group-count-distinct", "group-median", "group-first", "group-last"))
}

// split returns how far a function reaches (running, moving, group, next or nothing), and what it computes.
func (f windowFunction) split() (reach string, function plan.Function) {
	if f == "next" {
		return "next", plan.Previous
	}
	if reach, rest, _ := strings.Cut(string(f), "-"); reach == "running" || reach == "moving" || reach == "group" {
		return reach, plan.Function(rest)
	}
	return "", plan.Function(f)
}

func (w window) summary() string {
	return listed(w.Fields, func(f windowField) string { return string(f.Function) })
}

func (w window) lower(b *Builder) {
	in := b.Input("")
	s, keys := w.group(b, in, in.Named(w.GroupBy))
	ordering := sortOptions{w.Nulls, w.textOrder()}.ordering(b, in, w.OrderBy)
	forward, backward := plan.Running{Keys: keys, Peers: ordering.Columns(), ByCodePoint: w.byCodePoint()}, plan.Running{Keys: keys}
	whole := plan.Aggregate{Keys: keys, ByCodePoint: w.byCodePoint()}
	if len(ordering.Keys) > 0 && slices.ContainsFunc(w.Fields, func(f windowField) bool { return f.Function == "group-first" || f.Function == "group-last" }) {
		whole.Orders = []plan.Ordering{ordering}
	}
	var names []string
	for _, row := range w.Fields {
		tally := w.tally(b, in, row)
		switch reach, _ := row.Function.split(); reach {
		case "group":
			whole.Measures = append(whole.Measures, plan.Measure{Field: tally.Field, Function: tally.Function, Column: tally.Column, Order: len(whole.Orders)})
		case "next":
			backward.Tallies = append(backward.Tallies, tally)
		default:
			forward.Tallies = append(forward.Tallies, tally)
		}
		names = append(names, tally.Field)
	}
	if b.Failed() {
		return
	}
	s, added := w.compute(b, s, ordering, forward, backward, whole)
	if !b.distinctNames(added) {
		return
	}
	for _, name := range names {
		s = s.With(Stream{Fields: added}.Field(FieldName(name)))
	}
	b.Output("", s)
}

func (w window) tally(b *Builder, in Stream, row windowField) plan.Tally {
	reach, function := row.Function.split()
	field, name := Field{Column: -1}, strings.ReplaceAll(string(row.Function), "-", "_")
	numbers := function == plan.RowNumber || function == plan.Rank || function == plan.DenseRank
	switch {
	case row.Field != "" && !numbers:
		field = in.Field(row.Field)
		if name = field.Name + "_" + name; function == plan.FillDown {
			name = field.Name
		}
	case row.Field != "":
		b.Problem("fields", "%s takes no field; it follows order_by", row.Function)
	case !numbers && function != plan.Count:
		b.Problem("fields", "%s needs a field", row.Function)
		return plan.Tally{}
	case numbers && function != plan.RowNumber && len(w.OrderBy) == 0:
		b.Problem("order_by", "%s needs an order", row.Function)
	}
	tally := plan.Tally{Field: cmp.Or(row.As, name), Function: function, Column: b.measure("fields", function, field, "").Column}
	switch takesRows := reach == "moving" || function == plan.Previous; {
	case !takesRows && row.Rows != nil:
		b.Problem("fields", "%s takes no rows", row.Function)
	case takesRows && row.Rows != nil && *row.Rows > 0:
		tally.Rows = *row.Rows
	case function == plan.Previous && row.Rows == nil:
		tally.Rows = 1
	case takesRows:
		b.Problem("fields", "%s needs rows, from 1 up", row.Function)
	}
	return tally
}

// compute returns the records in input order, and the new fields.
func (window) compute(b *Builder, s Stream, ordering plan.Ordering, forward, backward plan.Running, whole plan.Aggregate) (Stream, []Field) {
	var added []Field
	run := func(s Stream, op plan.Running) Stream {
		if len(op.Tallies) == 0 {
			return s
		}
		s, fields := b.appended(s, op)
		for i, tally := range op.Tallies {
			added = append(added, fields[i].Named(tally.Field))
		}
		return s
	}
	in := s
	if len(backward.Tallies) == 0 && (len(ordering.Keys) == 0 || len(forward.Tallies) == 0) {
		s = run(s, forward)
	} else {
		// Only the fields in use take the way through another order, and then join their records again.
		var number, position Field
		s, number = b.number(s, plan.RowNumber)
		// With each group's records together, its state stays in the processor's cache.
		work, group := b.leader(b.unmarked(s), number, forward.Keys)
		ordering.Keys = append([]plan.SortKey{{Column: group.Column}}, ordering.Keys...)
		forward.Keys, backward.Keys = []int{group.Column}, []int{group.Column}
		work = run(b.sort(work, ordering), forward)
		if len(backward.Tallies) > 0 {
			work, position = b.number(work, plan.RowNumber)
			work = run(b.sort(work, plan.Ordering{Keys: []plan.SortKey{{Column: position.Column, Descending: true}}}), backward)
		}
		j := b.join(pairing{s, Stream{Port: work.Port, Fields: added}, plan.Join{LeftKeys: []int{number.Column}, RightKeys: []int{number.Column}}})
		s, added = j.left, j.right.Fields
	}
	if len(whole.Measures) > 0 {
		var measures []Field
		s, measures = b.overGroups(s, in, whole)
		added = append(added, measures...)
	}
	return b.Screen(s), added
}
