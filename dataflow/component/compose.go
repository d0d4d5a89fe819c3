package component

// This file has the steps that kinds are composed of, each one or a few plan operations.

import (
	"fmt"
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
	layout := make(column.Layout, len(s.Port.Types())-first)
	for i := range layout {
		if layout[i].Type = s.Port.Types()[first+i]; i < len(names) {
			layout[i].Name = names[i]
		}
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
	s, size := b.overGroups(s, s, plan.Aggregate{Keys: keys, Measures: []plan.Measure{{Function: plan.Count, Column: -1}}})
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

// union hands on the records of several streams, with their fields matched by
// name. Fields of one name but another type stay apart.
func (b *Builder) union(streams []Stream) Stream {
	if len(streams) == 1 {
		return streams[0]
	}
	var layout column.Layout
	var op plan.Union
	var ports []plan.Port
	targets := make([][]int, len(streams))
	for i, s := range streams {
		for _, field := range s.Fields {
			at := layout.Index(field.Name)
			if at < 0 || layout[at].Type != field.Type || slices.Contains(targets[i], at) {
				at = len(layout)
				layout = append(layout, column.Field{Name: layout.UnusedName(field.Name), Type: field.Type})
				op.Types = append(op.Types, field.Type)
			}
			targets[i] = append(targets[i], at)
		}
	}
	for i, s := range streams {
		columns := slices.Repeat([]int{-1}, len(layout))
		for j, field := range s.Fields {
			columns[targets[i][j]] = field.Column
		}
		op.Columns, ports = append(op.Columns, columns), append(ports, s.Port)
	}
	return Stream{Port: b.Add(op, ports...).Port(0), Fields: fieldsFrom(0, layout)}
}

// commonLayout returns the fields of several named lists, matched by name, each in the type that holds them all.
func (b *Builder) commonLayout(setting string, names []string, lists [][]Field) column.Layout {
	var layout column.Layout
	var firstIn []string
	for i, fields := range lists {
		for _, field := range fields {
			at := layout.Index(field.Name)
			own := column.Field{Name: field.Name, Type: field.Type, Empty: field.Empty}
			switch {
			case at < 0:
				layout, firstIn = append(layout, own), append(firstIn, names[i])
			case own.Empty:
			case layout[at].Empty:
				layout[at], firstIn[at] = own, names[i]
			default:
				common, ok := column.ExactCommon(layout[at].Type, own.Type)
				if !ok && own.Type.Kind == layout[at].Type.Kind {
					b.Problem(setting, "%s is %s in %s, but %[2]s in %[4]s whose fields have other types; give one of them a layout", own.Name, own.Type.Kind.Phrase(), firstIn[at], names[i])
					continue
				} else if !ok {
					b.Problem(setting, "%s is %s in %s, but %s in %s; convert one of them first", own.Name, layout[at].Type.Kind.Phrase(), firstIn[at], own.Type.Kind.Phrase(), names[i])
					continue
				}
				layout[at].Type = common
			}
		}
	}
	return layout
}

// as converts a field to a type that column.CanConvert allows.
func as(field Field, t column.Type) plan.Formula {
	return plan.Formula{Field: field.Name, Value: expr.Convert(field.Value(), column.Conversion{To: t})}
}

// A marking is what becomes of a record that meets some condition.
type marking uint8

const (
	warning    marking = iota
	askedError         // it passes, marked, as the flow asked for the error
	fault              // a record error, under the object's rule for errors
	fatal              // it stops the run, whatever the rule
)

// mark gives a message to the records that meet a condition. cause has a %s for each list of fields to show.
func (b *Builder) mark(s Stream, condition *expr.Expr, how marking, field, cause string, shown ...[]Field) Stream {
	s, met := b.value(s, field, condition)
	op := plan.Mark{Condition: met.Column, Field: field, Cause: cause}
	for _, fields := range shown {
		op.Shown = append(op.Shown, columnsOf(fields))
	}
	if how == warning {
		op.Severity = column.Warning
	}
	node := b.Add(op, s.Port)
	node.KeepErrors = how == askedError || how == fault && node.KeepErrors
	if s.Port = node.Port(0); how == askedError || how == fault {
		return b.Screen(s)
	}
	return s
}

// table makes a stream of values that settings hold as text, row by row. A nil text is null.
func (b *Builder) table(setting string, layout column.Layout, rows [][]*string) Stream {
	op := plan.Values{Columns: make([]*column.Vector, len(layout))}
	for c, field := range layout {
		a := new(column.Arena)
		texts := a.Vector(column.Text.Type(), len(rows))
		for i, row := range rows {
			if row[c] == nil {
				texts.SetNull(i)
			} else {
				texts.SetText(i, []byte(*row[c]))
			}
		}
		op.Columns[c] = column.Conversion{To: field.Type}.Apply(a, texts, func(row int, _, cause string) {
			b.Problem(setting, "row %d: %s", row+1, cause)
		})
	}
	return Stream{Port: b.Add(op).Port(0), Fields: fieldsFrom(0, layout)}
}

// requireDistinct reports a value that stands twice in the first column of a table.
func (m matching) requireDistinct(b *Builder, setting string, table Stream) {
	values := table.Port.Node.Op.(plan.Values).Columns[0]
	folded := m.folded(table.Fields[0].Value()).Evaluator().Eval(new(column.Arena), &column.Batch{Len: values.Len(), Columns: []*column.Vector{values}}, nil)
	seen := map[string]bool{}
	for i := range values.Len() {
		key := fmt.Sprint(folded.IsNull(i), folded.String(i))
		if seen[key] && !b.Failed() {
			b.Problem(setting, "%s is listed twice", column.Quote(values.String(i)))
		}
		seen[key] = true
	}
}

// positionIn gives each record the number, from 1, of the listed value that a field has, or null.
func (m matching) positionIn(b *Builder, s Stream, field Field, setting string, values []string) (Stream, Field) {
	rows := make([][]*string, len(values))
	for i := range values {
		rows[i] = []*string{&values[i]}
	}
	list := b.table(setting, column.Layout{field.Field}, rows)
	m.requireDistinct(b, setting, list)
	list, position := b.number(list, plan.RowNumber)
	p := m.pair(b, s, Stream{Port: list.Port, Fields: []Field{position}}, []Field{field}, list.Fields)
	p.KeepLeft = true
	j := b.join(p)
	return j.left, j.right.Fields[0]
}
