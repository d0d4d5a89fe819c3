package component

// This file has the steps that kinds are composed of, each one or a few plan operations.

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// Split returns the records for which a condition holds, and the others.
func (b *Builder) Split(s Stream, condition *expr.Expr) (kept, rejected Stream) {
	s, field := b.value(s, "", condition)
	node := b.Add(plan.Filter{Column: field.Column}, s.Port)
	return s.At(node.Port(0)), s.At(node.Port(plan.Rejected))
}

// value is Compute for one formula.
func (b *Builder) value(s Stream, name string, e *expr.Expr) (Stream, Field) {
	s, fields := b.Compute(s, plan.Formula{Field: name, Value: e})
	return s, fields[0]
}

// project returns a stream of exactly the formulas' fields.
func (b *Builder) project(s Stream, formulas ...plan.Formula) Stream {
	s, fields := b.Compute(s, formulas...)
	return Stream{Port: s.Port, Fields: fields}
}

// appended adds an operation that appends columns, and returns them as fields.
func (b *Builder) appended(s Stream, op plan.Op, names ...string) (Stream, []Field) {
	first := len(s.Port.Types())
	s.Port = b.Add(op, s.Port).Port(0)
	layout := column.Unnamed(s.Port.Types()[first:])
	for i := range min(len(layout), len(names)) {
		layout[i].Name = names[i]
	}
	return s, fieldsFrom(first, layout)
}

func (b *Builder) sort(s Stream, ordering plan.Ordering) Stream {
	return s.At(b.Add(plan.Sort{Ordering: ordering}, s.Port).Port(0))
}

func (b *Builder) describe(s Stream, op plan.Describe) (Stream, []Field) {
	return b.appended(s, op, plan.Description.Names()...)
}

// unmarked is for a branch that rejoins its stream, whose records keep their messages there.
func (b *Builder) unmarked(s Stream) Stream { return s.At(b.Add(plan.Unmark{}, s.Port).Port(0)) }

// number gives each record its RowNumber among those with equal keys.
func (b *Builder) number(s Stream, f plan.Function, keys ...int) (Stream, Field) {
	s, fields := b.appended(s, plan.Running{Keys: keys, Tallies: []plan.Tally{{Function: f, Column: -1}}})
	return s, fields[0]
}

// leader gives each record the number of the first one with equal keys, which stands for their group.
func (b *Builder) leader(s Stream, number Field, keys []int) (Stream, Field) {
	s, fields := b.appended(s, plan.Running{Keys: keys, Tallies: []plan.Tally{{Function: plan.Leader, Column: number.Column}}})
	return s, fields[0]
}

// rank numbers the records of s within their groups, from 1.
func (b *Builder) rank(s Stream, keys []int) (Stream, *expr.Expr) {
	s, field := b.number(s, plan.RowNumber, keys...)
	return s, field.Value()
}

// measure returns a function of a field, under a name. The field of a count of records has the column -1.
func (b *Builder) measure(setting string, f plan.Function, of Field, name string) plan.Measure {
	if _, fits := f.Result(of.Type); !fits {
		b.Problem(setting, "%s needs numbers, but %s is %s; convert it first", f, of.Name, of.Type.Kind.Phrase())
	}
	return plan.Measure{Field: name, Function: f, Column: of.Column, Separator: ", "}
}

var recordCount = plan.Measure{Function: plan.Count, Column: -1}

// firsts are the measures that give a group's keys.
func firsts(fields []Field) []plan.Measure {
	measures := make([]plan.Measure, len(fields))
	for i, field := range fields {
		measures[i] = plan.Measure{Field: field.Name, Function: plan.First, Column: field.Column}
	}
	return measures
}

// aggregate returns a stream with a field for each measure.
func (b *Builder) aggregate(s Stream, op plan.Aggregate) Stream {
	port := b.Add(op, s.Port).Port(0)
	layout := make(column.Layout, len(op.Measures))
	for i, measure := range op.Measures {
		layout[i] = column.Field{Name: measure.Field, Type: port.Types()[i]}
	}
	out := Stream{Port: port, Fields: fieldsFrom(0, layout)}
	if slices.ContainsFunc(op.Measures, func(m plan.Measure) bool { return m.Function.CanOverflow() }) {
		return b.Screen(out)
	}
	return out
}

// overGroups gives each record of s measures of its whole group among some
// records that have the same key columns. An error in one comes back on each
// record of the group, so the caller screens them.
func (b *Builder) overGroups(s, among Stream, op plan.Aggregate) (Stream, []Field) {
	p := pairing{left: s, Join: plan.Join{LeftKeys: op.Keys, NullsEqual: true}}
	count := len(op.Measures)
	for _, key := range op.Keys {
		p.RightKeys = append(p.RightKeys, len(op.Measures))
		op.Measures = append(op.Measures, plan.Measure{Function: plan.First, Column: key})
	}
	port := b.Add(op, b.unmarked(among).Port).Port(0)
	for i, measure := range op.Measures[:count] {
		p.right.Fields = append(p.right.Fields, Field{column.Field{Name: measure.Field, Type: port.Types()[i]}, i})
	}
	p.right.Port = port
	j := b.join(p)
	return j.left, j.right.Fields
}

// groupSize gives each record of s the number of records in its group.
func (b *Builder) groupSize(s Stream, keys []int) (Stream, *expr.Expr) {
	s, size := b.overGroups(s, s, plan.Aggregate{Keys: keys, Measures: []plan.Measure{recordCount}})
	join := s.Port.Node.Op.(plan.Join)
	join.Informs = true
	s.Port.Node.Op = join
	return s, size[0].Value()
}

// joined is the outputs of a join. left and right are the same records, with either side's fields.
type joined struct {
	left, right                   Stream
	unmatchedLeft, unmatchedRight Stream
	keepsRight                    bool
	// matched is true where there is a right record.
	matched *expr.Expr
}

func (b *Builder) join(p pairing) joined {
	right, present := b.value(p.right, "", truth(true))
	p.Carried = append(p.right.Columns(), present.Column)
	node := b.Add(p.Join, p.left.Port, right.Port)
	first := len(p.left.Port.Types())
	return joined{
		left: p.left.At(node.Port(0)), right: Stream{Port: node.Port(0), Fields: fieldsFrom(first, p.right.Layout())},
		unmatchedLeft: p.left.At(node.Port(plan.UnmatchedLeft)), unmatchedRight: p.right.At(node.Port(plan.UnmatchedRight)),
		keepsRight: p.KeepRight, matched: isNotNull(expr.Column(first+len(p.right.Fields), present.Type)),
	}
}

// as converts a field to a type that column.CanConvert allows.
func as(field Field, t column.Type) plan.Formula {
	return plan.Formula{Field: field.Name, Value: expr.Convert(field.Value(), column.Conversion{To: t})}
}
