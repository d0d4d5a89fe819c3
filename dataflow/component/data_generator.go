package component

import (
	"github.com/dustin/go-humanize"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

var _ = declare[dataGenerator](Kind{
	Name: "data-generator", Title: "Data Generator", Group: Sources, Page: "Test Data",
	Help:    "Makes records for tests. The same seed gives the same records, on every machine.",
	Aliases: []string{"test data", "random", "series", "calendar", "DataGenerator", "DATA_GENERATOR"},
	Example: Example{
		Settings: `records: 3
fields:
  - {name: day, type: date, from: 2024-02-28}
  - {name: unit, method: one-of, values: [piece]}
  - {name: label, method: expression, expression: '"No. " + ToText($Row)'}`,
		Result: "day,unit,label\n2024-02-28,piece,No. 1\n2024-02-29,piece,No. 2\n2024-03-01,piece,No. 3\n",
	},
})

type dataGenerator struct {
	Records int              `key:"records" label:"Records" default:"100" help:"How many to make."`
	Seed    int              `key:"seed" label:"Seed" default:"1" help:"Another seed gives other random values."`
	Fields  []generatedField `key:"fields" label:"Fields" required:"true" help:"One row for each."`
}

type generatedField struct {
	Name       string     `key:"name" label:"Name" required:"true" defines:"true" help:"The field's name."`
	Method     generation `key:"method" label:"Values" default:"sequence" help:"How its values are made. A sequence and a random value go in steps of 1, of a decimal's last place, of a day for dates, or of a second for times."`
	Type       *typeName  `key:"type" label:"Type" when:"method!=expression" help:"Left out, integer; or for one-of, text."`
	Scale      *int       `key:"scale" label:"Scale" when:"type=decimal" help:"The places of a decimal."`
	From       string     `key:"from" label:"From" default:"1" when:"method=sequence,random" help:"The first or least value."`
	To         string     `key:"to" label:"To" required:"true" when:"method=random" help:"The greatest value."`
	Values     []string   `key:"values" label:"One of" required:"true" when:"method=one-of" help:"Each is as likely as the others."`
	Expression Expression `key:"expression" label:"Expression" names:"$Row" required:"true" when:"method=expression" help:"It can use the fields above it, and $Row, the record's number from 1."`
	Nulls      string     `key:"nulls" label:"Share of nulls" help:"Each value's chance of being null, from 0 to 1."`
}

type generation string

func (generation) Choices() []Choice {
	return choices("sequence", "Sequence", "random", "Random", "one-of", "One of a list", "expression", "Expression")
}

func (g dataGenerator) summary() string { return humanize.Comma(int64(g.Records)) + " records" }

func (g dataGenerator) lower(b *Builder) {
	s := Stream{Port: b.Add(plan.Series{Count: g.Records}).Port(0)}
	row := expr.Column(0, column.Integer.Type())
	for _, f := range g.Fields {
		seeds := func(use string) []*expr.Expr { return []*expr.Expr{integer(g.Seed), expr.Text(use + f.Name), row} }
		var value *expr.Expr
		switch f.Method {
		case "expression":
			scope := b.Scope(s)
			scope.Fields = append(scope.Fields, expr.Field{Name: "$Row", Value: row})
			value = typed(b.Compile(f.Expression, scope))
		case "one-of":
			s, value = f.oneOf(b, s, seeds("one of "))
		default:
			value = f.stepped(b, row, seeds("random "))
		}
		if f.Nulls != "" {
			value = call("If", not(chance(b.share("fields", f.Nulls), seeds("null ")...)), value)
		}
		var field Field
		s, field = b.value(s, f.Name, value)
		s.Fields = append(s.Fields, field)
	}
	b.Output("", s)
}

func (f generatedField) fieldType(b *Builder, usual typeName) column.Type {
	if f.Type != nil {
		usual = *f.Type
	}
	t, err := fieldType{Type: usual, Scale: f.Scale}.resolve()
	if err != nil {
		b.Problem("fields", "%s: %v", f.Name, err)
	}
	return t
}

func (f generatedField) oneOf(b *Builder, s Stream, seeds []*expr.Expr) (Stream, *expr.Expr) {
	rows := make([][]*string, len(f.Values))
	for i := range rows {
		rows[i] = []*string{&f.Values[i]}
	}
	list, position := b.number(b.table("fields", column.Layout{{Type: f.fieldType(b, "text")}}, rows), plan.RowNumber)
	s, pick := b.value(s, f.Name, call("+", pseudoRandom(integer(len(rows)), seeds...), integer(1)))
	j := b.join(pairing{s, list, plan.Join{LeftKeys: []int{pick.Column}, RightKeys: []int{position.Column}}})
	return j.left, j.right.Fields[0].Value()
}

// stepped is a sequence or a random value: some steps on from the first.
func (f generatedField) stepped(b *Builder, row *expr.Expr, seeds []*expr.Expr) *expr.Expr {
	t := f.fieldType(b, "integer")
	step, fits := map[column.Kind]int64{column.Integer: 1, column.Decimal: 1, column.Date: 1, column.Boolean: 1, column.Time: column.Second, column.DateTime: column.Second, column.Instant: column.Second}[t.Kind]
	if !fits || t.Scale == column.AnyScale {
		b.Problem("fields", "%s: a %s goes in steps, so it cannot be %s; a decimal needs a scale", f.Name, f.Method, t)
		return expr.Null(t)
	}
	first, steps := b.literal("fields", t, f.From).Value, call("-", row, integer(1))
	if f.Method == "random" {
		last := b.literal("fields", t, f.To).Value
		count := (last.Values[0]-first.Values[0])/step + 1
		if !b.Failed() && (count < 1 || last.Values[0] < first.Values[0] || last.Wide) {
			b.Problem("fields", "%s: to is below from, or too far above it", f.Name)
		}
		steps = pseudoRandom(expr.Integer(count), seeds...)
	}
	if first.Wide || first.IsNull(0) && !b.Failed() {
		b.Problem("fields", "%s: from is missing, or has more than 18 digits", f.Name)
	}
	return expr.Reinterpret(call("+", expr.Integer(first.Values[0]), call("*", steps, expr.Integer(step))), t)
}
