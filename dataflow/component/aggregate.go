package component

import (
	"cmp"
	"strings"

	"sluice/dataflow/plan"
)

var _ = declare[aggregate](Kind{
	Name: "aggregate", Title: "Aggregate", Group: Transformations, Page: "Functions",
	Help:    "Sums up groups of records, in the order in which they first appear. All functions but first and last pass over nulls. Without a group-by field there is always exactly one record.",
	Aliases: []string{"group by", "sum", "total", "count", "summarize", "Denormalizer"},
	Example: Example{
		Inputs: []string{"shop,amount\nwest,0.10\neast,5.00\nwest,0.25\n"},
		Settings: `fields:
  - {field: shop, function: group-by}
  - {field: amount, function: sum, as: total}
  - {function: count, as: sales}`,
		Result: "shop,total,sales\nwest,0.35,2\neast,5.00,1\n",
	},
})

type aggregate struct {
	Fields []measure `key:"fields" label:"Output fields" required:"true" help:"A function for each output field. One field may be used many times."`
	grouping
}

type measure struct {
	Field     FieldName `key:"field" members:"true" label:"Field" help:"The field to sum up. count without one counts records."`
	Function  function  `key:"function" label:"Function" required:"true" help:"What to compute. Variance and standard deviation are those of a sample."`
	As        string    `key:"as" label:"Output name" help:"Without one, the field's own name; or the field and the function, where the field is used more than once."`
	Separator *string   `key:"separator" label:"Separator" default:", " when:"function=concatenate" help:"What stands between concatenated values."`
}

type function plan.Function

const groupBy function = "group-by"

func (function) Choices() []Choice {
	return spelledOut([]plan.Function{
		plan.Function(groupBy), plan.Sum, plan.Count, plan.CountDistinct, plan.First, plan.Last, plan.Min, plan.Max,
		plan.Average, plan.Variance, plan.StandardDeviation, plan.Median, plan.Concatenate,
	})
}

func (a aggregate) summary() string {
	var functions, keys []string
	for _, m := range a.Fields {
		if m.Function == groupBy {
			keys = append(keys, string(m.Field))
		} else {
			functions = append(functions, string(m.Function))
		}
	}
	if len(keys) == 0 {
		return strings.Join(functions, ", ")
	}
	return cmp.Or(strings.Join(functions, ", "), "group") + " by " + strings.Join(keys, ", ")
}

func (a aggregate) lower(b *Builder) { b.Output("", a.totals(b, b.Input(""), "fields")) }

func (a aggregate) totals(b *Builder, in Stream, setting string) Stream {
	op := plan.Aggregate{ByCodePoint: a.byCodePoint()}
	var keyFields []Field
	for _, m := range a.Fields {
		field, function := Field{Column: -1}, plan.Function(m.Function)
		if m.Field != "" {
			field = in.Field(m.Field)
		} else if function != plan.Count {
			b.Problem(setting, "%s needs a field", function)
			continue
		}
		if m.Function == groupBy {
			keyFields, function = append(keyFields, field), plan.First
		}
		measure := b.measure(setting, function, field, a.nameOf(m))
		measure.Separator = *m.Separator
		op.Measures = append(op.Measures, measure)
	}
	in, op.Keys = a.group(b, in, keyFields)
	return b.aggregate(in, op)
}

func (a aggregate) nameOf(m measure) string {
	uses := 0
	for _, other := range a.Fields {
		if other.Field == m.Field && other.As == "" {
			uses++
		}
	}
	if m.As != "" || m.Field == "" || m.Function == groupBy || uses == 1 {
		return cmp.Or(m.As, string(m.Field), string(m.Function))
	}
	return string(m.Field) + "_" + strings.ReplaceAll(string(m.Function), "-", "_")
}
