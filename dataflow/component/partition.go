package component

import (
	"fmt"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
)

var _ = declare[partition](Kind{
	Name: "partition", Title: "Partition", Group: Transformations, Page: "Partitions",
	Help:    "Sends each record to one of several outputs: in turn, by a hash of its keys, by ranges, or by an expression. A record that fits none goes to rejected.",
	Aliases: []string{"shard", "bucket", "bands", "split"},
	NoMain:  true, Outputs: []string{"rejected"}, MorePorts: "The parts are the outputs `part-1`, `part-2` and so on.", KeepsFields: true,
	Example: Example{
		Inputs:   []string{"name,age\nAna,17\nBo,18\nCy,64\nDi,70\n"},
		Settings: "method: ranges\nfield: age\nbounds: [17, 64]\nopen_end: true",
		Output:   "part-2", Result: "name,age\nBo,18\nCy,64\n",
	},
})

type partition struct {
	Method     partitionMethod `key:"method" label:"Method" default:"round-robin" help:"How a record's part is chosen."`
	Parts      int             `key:"parts" label:"Number of parts" default:"2" when:"method!=ranges" help:"Each is an output."`
	Keys       []FieldName     `key:"keys" label:"Key fields" required:"true" when:"method=hash" help:"Equal keys go to the same part, on every machine: HashCode of them, modulo the parts, plus 1."`
	Field      FieldName       `key:"field" label:"Field" required:"true" when:"method=ranges" help:"The field whose ranges are the parts."`
	Bounds     []string        `key:"bounds" label:"Upper bounds" required:"true" when:"method=ranges" help:"The last value of each part, in ascending order."`
	OpenEnd    bool            `key:"open_end" label:"One more part for all above" when:"method=ranges" help:"Otherwise values above the last bound are rejected, as nulls are."`
	Expression Expression      `key:"expression" label:"Part" required:"true" when:"method=expression" help:"An integer, from 1."`
	textOrder
}

type partitionMethod string

func (partitionMethod) Choices() []Choice {
	return choices("round-robin", "Round robin", "hash", "Hash of keys", "ranges", "Ranges", "expression", "Expression")
}

func (p partition) count() int {
	if p.Method == "ranges" {
		return len(p.Bounds) + int(column.Bool(p.OpenEnd))
	}
	return p.Parts
}

func (p partition) summary() string { return fmt.Sprintf("%d by %s", p.count(), p.Method) }

func (p partition) ports(ports *Ports, _ *dataflow.Object, _ *Environment) {
	ports.Outputs = slices.Concat(numbered("part", p.count()), ports.Outputs)
}

func (p partition) lower(b *Builder) {
	if p.count() < 1 || p.count() > mostPorts {
		b.Problem("parts", "there are 1 to %d parts", mostPorts)
		return
	}
	s := b.Input("")
	// upTo is true for the records of the first n parts, and fits for those of any.
	var upTo func(n int) *expr.Expr
	var fits *expr.Expr
	if p.Method == "ranges" {
		upTo, fits = p.byRanges(b, s)
	} else {
		var part Field
		s, part = p.numbers(b, s)
		upTo = func(n int) *expr.Expr { return call("<=", part.Value(), integer(n)) }
		fits = allOf(not(upTo(0)), upTo(p.count()))
	}
	if b.Failed() {
		return
	}
	// Halving takes a record through ten tests at most.
	var divide func(s Stream, first, last int)
	divide = func(s Stream, first, last int) {
		if first == last {
			b.Output(b.ports.Outputs[first-1], s)
			return
		}
		low, high := b.Split(s, upTo((first+last)/2))
		divide(low, first, (first+last)/2)
		divide(high, (first+last)/2+1, last)
	}
	s, rejected := b.Split(s, fits)
	divide(s, 1, p.count())
	b.Output("rejected", rejected)
}

func (p partition) numbers(b *Builder, s Stream) (Stream, Field) {
	var part *expr.Expr
	switch p.Method {
	case "round-robin":
		s, part = b.rank(s, nil)
		part = call("+", call("%", call("-", part, integer(1)), integer(p.Parts)), integer(1))
	case "hash":
		var keys []*expr.Expr
		for _, field := range s.Named(p.Keys) {
			keys = append(keys, field.Value())
		}
		part = call("+", pseudoRandom(integer(p.Parts), keys...), integer(1))
	default:
		if part = b.Compile(p.Expression, p.scope(b, s)); !part.Type.Kind.IsNumber() && !b.Failed() {
			b.Problem("expression", "this gives %s, not a part's number", part.Type.Kind.Phrase())
		}
		part = b.converted("expression", part, column.Integer.Type())
	}
	return b.value(s, "", part)
}

func (p partition) byRanges(b *Builder, s Stream) (upTo func(int) *expr.Expr, fits *expr.Expr) {
	field, scope := s.Field(p.Field), p.scope(b, s)
	t := field.Type
	if t.Kind == column.Decimal {
		t = column.Decimal.Type()
	}
	order := column.Order{ByCodePoint: p.CaseSensitive}
	var bounds []*expr.Expr
	for i, text := range p.Bounds {
		bounds = append(bounds, b.literal("bounds", t, text))
		if !b.Failed() && (bounds[i].Value.IsNull(0) || i > 0 && order.Compare(bounds[i-1].Value, 0, bounds[i].Value, 0) >= 0) {
			b.Problem("bounds", "%s is not above the bound before it", column.Quote(text))
		}
	}
	upTo = func(n int) *expr.Expr { return b.try("bounds", scope, "<=", field.Value(), bounds[n-1]) }
	if p.OpenEnd {
		return upTo, isNotNull(field.Value())
	}
	return upTo, upTo(len(bounds))
}
