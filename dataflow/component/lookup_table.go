package component

import (
	"cmp"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// This file has what all lookups share.

// tableLookup says how to use a table that has fields of its own.
type tableLookup struct {
	Keys    []lookupKey    `key:"keys" label:"Keys" section:"Lookup" required:"true" help:"The fields that must match. A null key matches nothing."`
	Outputs []lookupOutput `key:"outputs" label:"Fields to add" help:"Left out, all the table's fields but its keys, with _2 behind a name that is taken."`
}

type lookupKey struct {
	Field      FieldName   `key:"field" label:"Field" required:"true" help:"A field of the record."`
	Operator   keyOperator `key:"operator" label:"Is" default:"=" help:"How the record's field must compare with the table's."`
	TableField FieldName   `key:"table_field" label:"Table field" input:"table" required:"true" help:"The table's field that must equal it, or be the start of its range."`
	To         FieldName   `key:"to" label:"Range up to" input:"table" when:"operator==" help:"The table's field that ends the range. A null start or end leaves the range open."`
	Bounds     rangeBounds `key:"bounds" label:"Range includes" default:"both" when:"operator==" help:"Which ends belong to a range."`
}

type lookupOutput struct {
	Field FieldName `key:"field" label:"Table field" input:"table" required:"true" help:"The field to take from the table."`
	As    string    `key:"as" label:"Output name" help:"It replaces an incoming field of that name."`
}

// lookupOptions are those of every lookup.
type lookupOptions struct {
	Matches   matchChoice   `key:"matches" label:"If several rows match" section:"Lookup options" help:"Left out, the first is taken, with a warning. all repeats the record for each."`
	OnMissing missingChoice `key:"on_missing" label:"If no row matches" default:"none" help:"The message for such a record. Either way it passes."`
	Assign    assignChoice  `key:"assign" label:"Then assign" default:"null" help:"What its added fields hold. The source value is that of the key in the same position, or of the first key."`
	Value     *string       `key:"value" label:"This value" when:"assign=value" help:"The value for every added field."`
	matching
}

type (
	keyOperator   string
	rangeBounds   string
	matchChoice   string
	missingChoice string
	assignChoice  string
)

func (keyOperator) Choices() []Choice {
	return choices("=", "=", "<>", "<>", "<", "<", "<=", "<=", ">", ">", ">=", ">=")
}

func (k lookupKey) isEquality() bool { return k.To == "" && cmp.Or(k.Operator, "=") == "=" }

func (rangeBounds) Choices() []Choice {
	return choices("both", "Both ends", "from", "Its start", "to", "Its end", "neither", "Neither end")
}

func (matchChoice) Choices() []Choice {
	return choices("", "Return the first, and warn", "first", "Return the first", "last", "Return the last", "all", "Return all")
}

func (missingChoice) Choices() []Choice {
	return choices("none", "No message", "warning", "Add warning", "error", "Add error")
}

func (c missingChoice) marking() (how marking, asked bool) {
	how, asked = map[missingChoice]marking{"warning": warning, "error": askedError}[c]
	return how, asked
}

func (assignChoice) Choices() []Choice {
	return choices("null", "Null", "source", "The source value", "value", "This value")
}

func (l tableLookup) summary() string {
	return "by " + listed(l.Keys, func(key lookupKey) string { return string(key.Field) })
}

func (o lookupOptions) lookUp(b *Builder, table Stream, l tableLookup) {
	in := b.Input("")
	p, sources := o.pairTable(b, in, table, l.Keys)
	o.addMatches(b, p, sources, l.added(in, table))
}

// addMatches ends a lookup. sources are the record's keys, and fields those of the table to add.
func (o lookupOptions) addMatches(b *Builder, p pairing, sources, fields []Field) {
	p.KeepLeft, p.Pick = true, map[matchChoice]plan.Pick{"": plan.FirstMatch, "first": plan.FirstMatch, "last": plan.LastMatch}[o.Matches]
	if o.Matches == "" {
		p.Repeats, p.Right = plan.WarnOfRepeats, "the table, and got the first; set matches to say which you want"
	}
	b.result.Repeats, p.right.Fields = o.Matches == "all", fields
	if b.Failed() {
		return
	}
	j := b.join(p)
	formulas := make([]plan.Formula, len(j.right.Fields))
	for i, field := range j.right.Fields {
		formulas[i] = plan.Formula{Field: field.Name, Value: o.orAssigned(b, j.matched, field, sources[i*int(column.Bool(i < len(sources)))])}
	}
	s, added := b.Compute(j.left, formulas...)
	if how, asked := o.OnMissing.marking(); asked {
		s = b.mark(s, not(j.matched), how, sources[0].Name, "%s is not in the lookup table", sources)
	}
	b.distinctNames(added)
	b.Output("", s.With(added...))
}

// pairTable prepares the join with a table, and returns the record's keys.
func (o lookupOptions) pairTable(b *Builder, in, table Stream, keys []lookupKey) (p pairing, sources []Field) {
	var own, theirs []Field
	var ranges []plan.Range
	for _, key := range keys {
		field, start := in.Field(key.Field), table.Field(key.TableField)
		if sources = append(sources, field); key.isEquality() {
			own, theirs = append(own, field), append(theirs, start)
			continue
		}
		end := table.Field(cmp.Or(key.To, key.TableField))
		if key.To == "" { // where a null is no open end
			table, _ = b.Split(table, isNotNull(start.Value()))
		}
		value, from := b.comparable("keys", field, start)
		_, to := b.comparable("keys", field, end)
		t, _ := column.Common(from.Value.Type, to.Value.Type)
		c := column.Conversion{To: t}
		var left Field
		var bounds []Field
		in, left = b.value(in, field.Name, o.folded(expr.Convert(value.Value, c)))
		table, bounds = b.Compute(table, plan.Formula{Value: o.folded(expr.Convert(from.Value, c))}, plan.Formula{Value: o.folded(expr.Convert(to.Value, c))})
		ranges = append(ranges, key.within(plan.Range{Left: left.Column, From: bounds[0].Column, To: bounds[1].Column, ByCodePoint: o.byCodePoint()}))
	}
	p = o.pair(b, in, table, own, theirs)
	p.Ranges = ranges
	return p, sources
}

// within narrows a range from the table's field to its end, or to itself, to what the key asks for.
func (k lookupKey) within(r plan.Range) plan.Range {
	switch k.Operator {
	case "<", "<=":
		r.From, r.WithoutTo = -1, k.Operator == "<"
	case ">", ">=", "<>":
		r.To, r.WithoutFrom, r.Differs = -1, k.Operator == ">", k.Operator == "<>"
	default:
		r.WithoutFrom, r.WithoutTo = k.Bounds == "to" || k.Bounds == "neither", k.Bounds == "from" || k.Bounds == "neither"
	}
	return r
}

// added lists the table's fields that are added, under their output names.
func (l tableLookup) added(in, table Stream) (fields []Field) {
	for _, output := range l.Outputs {
		fields = append(fields, table.Field(output.Field).Named(output.As))
	}
	if len(fields) == 0 {
		var keys []FieldName
		for _, key := range l.Keys {
			if key.isEquality() || key.To != "" {
				keys = append(keys, key.TableField, key.To)
			}
		}
		return in.Adding(table.Without(keys...)...).Fields[len(in.Fields):]
	}
	taken := slices.Concat(in.Layout(), Stream{Fields: fields}.Layout())
	for i, output := range l.Outputs {
		fields[i].Name = cmp.Or(output.As, taken.UnusedName(string(output.Field)))
		taken = append(taken, fields[i].Field)
	}
	return fields
}

func (o lookupOptions) orAssigned(b *Builder, matched *expr.Expr, field, source Field) *expr.Expr {
	switch {
	case o.Assign == "value" && o.Value != nil:
		return choose(matched, field.Value(), b.literal("value", field.Type, *o.Value))
	case o.Assign == "source":
		return choose(matched, field.Value(), b.converted("assign", source.Value(), field.Type))
	}
	return field.Value()
}
