package expr

import (
	"fmt"

	"sluice/dataflow/column"
)

func init() {
	define("Conversions", []*Function{
		converter(column.Text, "Writes a value as text, plainly or in a format. A format never rounds.", []string{"Text", "Format", "ToString"},
			Example{`ToText(1.50)`, "1.50"}, Example{`ToText(1234.5, "#,##0.00")`, "1,234.50"}, Example{`ToText(Date(2024, 1, 31), "dd/MM/yyyy")`, "31/01/2024"}),
		converter(column.Integer, "Converts to an integer. A fraction is an error: use Round first.", []string{"CInt"},
			Example{`ToInteger("007")`, "7"}, Example{`ToInteger(true)`, "1"}),
		converter(column.Decimal, "Converts to an exact decimal. Round gives it a scale.", []string{"Value", "ToNumber"},
			Example{`ToDecimal("12.50")`, "12.5"}, Example{`ToDecimal("1.234,5", "#.##0,00")`, "1234.5"}),
		converter(column.Float, "Converts to a float.", []string{"CDbl"}, Example{`ToFloat("1.5E3")`, "1500"}),
		converter(column.Boolean, "Converts true, yes or 1, and false, no or 0.", nil,
			Example{`ToBoolean("Yes")`, "true"}, Example{`ToBoolean("nein", "ja/nein")`, "false"}),
		converter(column.Date, "Converts to a date. A time of day is an error: DateOf drops it.", []string{"DateValue"},
			Example{`ToDate("31.01.2024", "dd.MM.yyyy")`, "2024-01-31"}),
		converter(column.Time, "Reads a time of day.", []string{"TimeValue"}, Example{`ToTime("8:05 PM", "h:mm a")`, "20:05:00"}),
		converter(column.DateTime, "Converts to a date and time without a zone. An instant gives its time in UTC.", nil,
			Example{`ToDateTime("2024-01-31T08:05")`, "2024-01-31 08:05:00"}),
		converter(column.Instant, "Converts to an instant. Text needs a zone; a datetime is taken to be in UTC.", nil,
			Example{`ToInstant("2024-01-31 08:05:00+01:00")`, "2024-01-31T07:05:00Z"}),
	})
}

func converter(to column.Kind, help string, aliases []string, examples ...Example) *Function {
	name := converters[to]
	return &Function{
		Name: name, Signature: name + "(value, [format])", Help: help, Aliases: aliases, Examples: examples,
		takes: []param{anyValue, aText}, defaults: []*Expr{Text("")},
		bind: func(e *Expr) error {
			from := e.Args[0].Type.Kind
			if !column.CanConvert(from, to) {
				return &argumentError{0, fmt.Sprintf("%s cannot be converted to %s", from.Phrase(), to.Phrase())}
			}
			format, err := constantText(e, 1, "format")
			if err != nil {
				return err
			}
			c, spelled := column.Conversion{To: to.Type()}, to
			if to == column.Text {
				spelled = from
			}
			if c.Spelling, err = column.NewSpelling(spelled, format); err != nil && from != column.Null {
				return &argumentError{1, err.Error()}
			}
			*e = *Convert(e.Args[0], c)
			return nil
		},
	}
}
