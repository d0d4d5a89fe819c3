package component

import (
	"cmp"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

var _ = declare[normalize](Kind{
	Name: "normalize", Title: "Normalize", Group: Transformations, Page: "One to Many",
	Help:      "Makes several records of one: one for each mapping group, or one for each part of a text.",
	Aliases:   []string{"one to many", "split rows", "explode", "Normalizer"},
	MorePorts: "The mapping groups are `group-1`, `group-2` and so on. A `map` entry names one as its `port`.",
	Example: Example{
		Inputs: []string{"payer,city,state\nAna,10,20\nBo,,5\n"},
		Settings: `map:
  - {port: group-1, to: tax, field: city, carries: name}
  - {port: group-1, to: amount, field: city}
  - {port: group-2, to: tax, field: state, carries: name}
  - {port: group-2, to: amount, field: state}
keep: [payer]
omit_if_null: amount`,
		Result: "payer,tax,amount\nAna,city,10\nAna,state,20\nBo,state,5\n",
	},
})

type normalize struct {
	Mode       normalizeMode `key:"mode" label:"Make one record" default:"groups" help:"What each record is made from."`
	Groups     int           `key:"groups" label:"Number of mapping groups" default:"2" when:"mode=groups" help:"Each is an input node that fields are mapped to. The output has the fields of all of them."`
	Keep       []FieldName   `key:"keep" label:"Fields for every record" when:"mode=groups" help:"They come first, and need no mapping."`
	OmitIfNull string        `key:"omit_if_null" label:"Omit a record if this field is null" help:"The name of an output field."`
	Field      FieldName     `key:"field" label:"Text to split" required:"true" when:"mode=split" help:"Each part takes its place. An empty part is null."`
	Separator  string        `key:"separator" label:"Separator" default:"," when:"mode=split" help:"What stands between the parts."`
	Trim       bool          `key:"trim" label:"Trim the parts" when:"mode=split" help:"Takes the spaces off both ends of each."`
	As         string        `key:"as" label:"Part as new field" when:"mode=split" help:"Adds the part as a last field of this name, and leaves the text as it is."`
	Number     string        `key:"number_as" label:"Add the part's number as" when:"mode=split" help:"The name of a last field that counts a record's parts from 1."`
}

type normalizeMode string

func (normalizeMode) Choices() []Choice {
	return choices("groups", "For each mapping group", "split", "For each part of a text")
}

func (n normalize) summary() string {
	if n.Mode == "split" {
		return "split " + string(n.Field)
	}
	return "one for each group"
}

func (n normalize) ports(p *Ports, _ *dataflow.Object, _ *Environment) {
	if n.Mode != "split" {
		p.Groups, p.Stacked = numbered("group", n.Groups), true
	}
}

func (n normalize) lower(b *Builder) {
	out := n.byGroups
	if n.Mode == "split" {
		out = n.byParts
	}
	s := out(b, b.Input(""))
	if b.Failed() {
		return
	}
	b.Offer("omit_if_null", s.Layout().Names())
	if field, found := s.Find(n.OmitIfNull); found {
		s, _ = b.Split(s, isNotNull(field.Value()))
	} else if n.OmitIfNull != "" {
		b.Problem("omit_if_null", "%s", Unknown("output field", n.OmitIfNull, s.Layout().Names()))
	}
	b.Output("", s)
}

func (n normalize) byGroups(b *Builder, in Stream) Stream {
	if n.Groups < 1 || n.Groups > mostPorts {
		b.Problem("groups", "there are 1 to %d groups", mostPorts)
	}
	groups := make([][]Field, len(b.ports.Groups))
	for i, name := range b.ports.Groups {
		if groups[i] = b.Input(name).Fields; len(groups[i]) == 0 {
			b.Problem("map", "nothing is mapped to %s", name)
		}
	}
	s, stacked := b.stack(in, "map", b.ports.Groups, groups)
	return Stream{Port: s.Port, Fields: slices.Concat(in.Named(n.Keep), stacked)}
}

func (n normalize) byParts(b *Builder, in Stream) Stream {
	field := in.Field(n.Field)
	if field.Type.Kind != column.Text {
		b.Problem("field", "%s is %s, and only text can be split", field.Name, field.Type.Kind.Phrase())
	}
	if n.Separator == "" {
		b.Problem("separator", "it cannot be empty")
	}
	s, added := b.appended(in, plan.Split{Column: field.Column, Separator: n.Separator}, "", n.Number)
	part := added[0].Value()
	if n.Trim {
		part = call("Trim", part)
	}
	s, field = b.value(s, cmp.Or(n.As, field.Name), call("NullIf", part, expr.Text("")))
	if n.As != "" {
		s.Fields = append(slices.Clip(s.Fields), field)
	} else {
		s = s.With(field)
	}
	if n.Number != "" {
		s.Fields = append(slices.Clip(s.Fields), added[1])
	}
	return s
}
