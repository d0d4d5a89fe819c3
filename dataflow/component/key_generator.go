package component

import (
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
)

var _ = declare[keyGenerator](Kind{
	Name: "key-generator", Title: "Key Generator", Group: Transformations, Page: "Key Parts",
	Help:    "Adds a matching key, made from parts of fields, so that records which are spelled differently can meet in a join. Each part is cleaned first, and then cut. A null counts as empty.",
	Aliases: []string{"blocking key", "match code", "KeyGenerator", "KEY_GEN"}, RecordLevel: true,
	Example: Example{
		Inputs:   []string{"name,phone\nO'Müller,555-0142\n"},
		Settings: "parts:\n  - {field: name, length: 4, keep: letters, remove_accents: true, case: upper}\n  - {field: phone, length: 3, from_end: true}",
		Result:   "name,phone,key\nO'Müller,555-0142,OMUL142\n",
	},
})

type keyGenerator struct {
	Parts []keyPart `key:"parts" label:"Parts" required:"true" help:"They are joined in this order."`
	As    string    `key:"as" label:"Output field" default:"key" help:"It replaces an incoming field of that name."`
}

type keyPart struct {
	Field         FieldName  `key:"field" label:"Field" required:"true" help:"The field to take characters from."`
	Start         int        `key:"start" label:"Start" default:"1" help:"The first character to take, counted from 1."`
	Length        *int       `key:"length" label:"Length" help:"How many to take. Left out, all the rest."`
	FromEnd       bool       `key:"from_end" label:"From the end" help:"Counts the start and the length from the end. The characters keep their order."`
	Keep          keepChoice `key:"keep" label:"Keep" help:"Which characters count."`
	RemoveAccents bool       `key:"remove_accents" label:"No accents" help:"Makes é an e."`
	Case          caseChoice `key:"case" label:"Case" help:"The letter case to give it."`
}

type (
	keepChoice string
	caseChoice string
)

func (keepChoice) Choices() []Choice {
	return choices("", "Everything", "letters", "Letters", "digits", "Digits", "letters-and-digits", "Letters and digits", "no-spaces", "All but spaces")
}

func (caseChoice) Choices() []Choice {
	return choices("", "As it is", "upper", "Upper", "lower", "Lower")
}

var unwanted = map[keepChoice]string{"letters": `[^\pL\pM]+`, "digits": `\P{Nd}+`, "letters-and-digits": `[^\pL\pM\p{Nd}]+`}

func (k keyGenerator) summary() string {
	return listed(k.Parts, func(part keyPart) string { return string(part.Field) })
}

func (k keyGenerator) lower(b *Builder) {
	in := b.Input("")
	parts := []*expr.Expr{expr.Text("")}
	for _, part := range k.Parts {
		if part.Start < 1 {
			b.Problem("parts", "the first character is number 1")
		}
		parts = append(parts, part.of(in.Field(part.Field)))
	}
	out, key := b.value(in, k.As, fold("+", nil, parts))
	b.Output("", out.With(key))
}

func (p keyPart) of(field Field) *expr.Expr {
	text := expr.Clean(as(field, column.Text.Type()).Value, expr.Cleaning{
		Accents: p.RemoveAccents, AllWhitespace: p.Keep != "",
		Case: map[caseChoice]expr.Case{"upper": expr.UpperCase, "lower": expr.LowerCase}[p.Case],
	})
	if pattern, ok := unwanted[p.Keep]; ok {
		text = call("RegexReplace", text, expr.Text(pattern), expr.Text(""))
	}
	cut := "Left"
	if p.FromEnd {
		cut = "Right"
	}
	if p.Start > 1 && p.FromEnd {
		text = call("Left", text, call("Max", call("-", call("Length", text), integer(p.Start-1)), integer(0)))
	} else if p.Start > 1 {
		text = call("Substring", text, integer(p.Start))
	}
	if p.Length != nil {
		text = call(cut, text, integer(*p.Length))
	}
	return text
}
