package component

import (
	"cmp"
	"fmt"
	"slices"

	"sluice/dataflow/plan"
)

var _ = declare[assertion](Kind{
	Name: "assert", Title: "Assert", Group: Transformations, Page: "Control Totals",
	Help:    "Passes records on, and fails the run before anything is written if there are none, too few or too many, or if a condition is false. skip_errors does not soften that. A preview only reports it.",
	Aliases: []string{"control total", "expect", "guard", "fail"}, KeepsFields: true,
	Example: Example{
		Inputs:   []string{"account,amount\ncash,100\nsales,-100\n"},
		Settings: "totals:\n  - {field: amount, function: sum, as: balance}\ncondition: balance = 0",
		Result:   "account,amount\ncash,100\nsales,-100\n",
	},
})

type assertion struct {
	Least     int        `key:"min_records" label:"At least this many records" default:"1" help:"0 allows an input without records."`
	Most      *int       `key:"max_records" label:"At most this many records" help:"Left out, any number."`
	Each      Expression `key:"each" label:"Must hold for each record" help:"An expression on a record's fields."`
	Totals    []measure  `key:"totals" label:"Totals" section:"Totals" help:"As the fields of an aggregate. With group-by, the condition must hold for each group."`
	Condition Expression `key:"condition" label:"Must hold for the totals" input:"totals" help:"An expression on the totals and on records, their count."`
	Message   string     `key:"message" label:"Message" help:"Words to put before the cause of a failure."`
	textOrder
}

func (a assertion) summary() string {
	return cmp.Or(a.Condition.Text, a.Each.Text, fmt.Sprintf("%d or more records", a.Least))
}

func (a assertion) lower(b *Builder) {
	s, before := b.Input(""), ""
	if a.Message != "" {
		before = plainly(a.Message) + ": "
	}
	if a.Each.Text != "" {
		s = b.mark(s, not(b.Condition(a.Each, a.scope(b, s))), fatal, "", before+plainly(a.Each.Text)+" is false")
	}
	b.Output("", s)

	// The totals are no records of this object, so none is skipped or kept.
	b.under(Rule{}, func() { a.checkTotals(b, s, before) })
}

func (a assertion) checkTotals(b *Builder, s Stream, before string) {
	records := measure{Function: function(plan.Count), As: "records", Separator: new(string)}
	count := aggregate{Fields: []measure{records}}.totals(b, b.unmarked(s), "totals")
	count = b.mark(count, call("<", count.Fields[0].Value(), integer(a.Least)), fatal, "", fmt.Sprintf("%sthe count of records is %%s, and must be at least %d", before, a.Least), count.Fields)
	if a.Most != nil {
		count = b.mark(count, call(">", count.Fields[0].Value(), integer(*a.Most)), fatal, "", fmt.Sprintf("%sthe count of records is %%s, and must be at most %d", before, *a.Most), count.Fields)
	}
	b.result.Checks = []*plan.Node{count.Port.Node}
	if a.Condition.Text == "" {
		if len(a.Totals) > 0 {
			b.Problem("totals", "they count only with a condition")
		}
	} else {
		totals := aggregate{Fields: slices.Concat(a.Totals, []measure{records})}.totals(b, b.unmarked(s), "totals")
		b.distinctNames(totals.Fields)
		b.result.Tables["totals"] = totals
		cause, shown := before+plainly(a.Condition.Text)+" is false, with", [][]Field{}
		for i, field := range totals.Fields {
			cause, shown = cause+[]string{" ", ", "}[min(i, 1)]+plainly(field.Name)+" %s", append(shown, []Field{field})
		}
		totals = b.mark(totals, not(b.Condition(a.Condition, a.scope(b, totals))), fatal, "", cause, shown...)
		b.result.Checks = append(b.result.Checks, totals.Port.Node)
	}
}
