package formattest

import (
	"encoding/hex"
	"encoding/json"
	"flag"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"pgregory.net/rapid"

	"sluice/dataflow/column"
)

// Seed makes property tests repeat themselves, unless the command line gives another seed.
func Seed() {
	_ = flag.Set("rapid.seed", "1") // rapid declares both
	_ = flag.Set("rapid.nofailfile", "true")
}

// A Drawing makes random layouts of every type, and their records.
type Drawing struct {
	*rapid.T
	// Text gives the values of text fields.
	Text *rapid.Generator[string]
	// XML adds attributes, and leaves out null collections, which XML cannot tell from empty ones.
	XML bool
	// Parquet keeps decimals without a scale to the 20 whole digits that it has room for.
	Parquet bool
}

var names = []string{"a", "b", "A", "Unit Price", "Unit_Price", "größe", "1st", `q"\`, "x/y", "p:q", "名", "xmlns"}

// Layout draws one that nests at most that deep.
func (d Drawing) Layout(depth int) (layout column.Layout) {
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(names), 1, 5, rapid.ID).Draw(d.T, "names") {
		field := column.Field{Name: name, Type: d.typeOf(depth)}
		if d.XML && !field.Type.Kind.IsNested() && rapid.Bool().Draw(d.T, "attribute") {
			field.Path = column.AttributePath
		}
		layout = append(layout, field)
	}
	return layout
}

func (d Drawing) typeOf(depth int) column.Type {
	switch sort := rapid.IntRange(0, 5).Draw(d.T, "sort"); {
	case depth > 0 && sort == 3:
		return column.MemberType(d.Layout(depth - 1))
	case depth > 0 && sort == 4:
		return column.CollectionType(d.Layout(depth - 1))
	case depth > 0 && sort == 5:
		item := d.typeOf(depth - 1)
		if item.Kind == column.Member { // which would be no bare value
			return item.Collection()
		}
		return column.CollectionType(column.Layout{{Name: column.BareName, Type: item, Path: column.SelfPath}})
	}
	types := []column.Type{column.DecimalType(0), column.DecimalType(3)}
	for _, kind := range column.Kinds() {
		types = append(types, kind.Type())
	}
	return rapid.SampledFrom(types).Draw(d.T, "type")
}

// Rows draws records as Write takes them and Read gives them.
func (d Drawing) Rows(layout column.Layout) [][]string {
	rows := make([][]string, rapid.IntRange(1, 12).Draw(d.T, "rows"))
	for i := range rows {
		for _, field := range layout {
			rows[i] = append(rows[i], d.value(field.Type, true, true))
		}
	}
	return rows
}

func (d Drawing) nested(t column.Type, nullable bool) string {
	value := d.value(t, nullable, false)
	switch {
	case value == Null:
		return "null"
	case t.Kind.IsNested() || t.Kind.IsNumber() || t.Kind == column.Boolean:
		return value
	}
	return quote(value)
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

func (d Drawing) value(t column.Type, nullable, top bool) string {
	if nullable && (!d.XML || t.Kind != column.Collection) && rapid.IntRange(0, 5).Draw(d.T, "null") == 5 {
		return Null
	}
	var parts []string
	switch t.Kind {
	case column.Member:
		for _, field := range t.Fields() {
			parts = append(parts, quote(field.Name)+":"+d.nested(field.Type, true))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case column.Collection:
		item := t.Item()
		if t.Fields().IsBare() {
			item = t.Fields()[0].Type
		}
		for range rapid.IntRange(0, 3).Draw(d.T, "items") {
			parts = append(parts, d.nested(item, true))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case column.Text:
		return d.Text.Filter(func(text string) bool {
			return text != Null && (top || !strings.ContainsAny(text, "\b\f\u2028\u2029")) // which have two spellings
		}).Draw(d.T, "text")
	}
	return d.flat(t)
}

// extremes are values at the ends of each type.
var extremes = map[column.Type][]string{
	column.Integer.Type():  {"9223372036854775807", "-9223372036854775808"},
	column.DecimalType(3):  {"0.000", "-0.005", "9223372036854775.808", "-99999999999999999999999999999999999.999"},
	column.Decimal.Type():  {"0", "-0.333333333333", "12345678901234567890.123456789012345678"},
	column.Float.Type():    {"0", "1.7976931348623157E+308", "5E-324"},
	column.Date.Type():     {"0001-01-01", "1969-12-31", "2024-02-29", "9999-12-31"},
	column.Time.Type():     {"00:00:00", "23:59:59.999999"},
	column.DateTime.Type(): {"0001-01-01 00:00:00", "1969-12-31 23:59:59.999999", "9999-12-31 23:59:59"},
	column.Instant.Type():  {"1970-01-01T00:00:00Z"},
}

func (d Drawing) flat(t column.Type) string {
	if extremes[t] != nil && rapid.IntRange(0, 3).Draw(d.T, "extreme") == 3 {
		return rapid.SampledFrom(extremes[t]).Draw(d.T, "value")
	}
	moment := time.UnixMicro(rapid.Int64Range(-5e16, 2e17).Draw(d.T, "moment")).UTC()
	if moment.Nanosecond()%10_000 == 0 {
		moment = moment.Truncate(time.Second)
	}
	switch t.Kind {
	case column.Integer:
		return strconv.FormatInt(rapid.Int64().Draw(d.T, "integer"), 10)
	case column.Decimal:
		whole := `-?[1-9]\d{0,29}`
		if d.Parquet && t.Scale == column.AnyScale {
			whole = `-?[1-9]\d{0,19}`
		}
		return rapid.StringMatching(whole+map[int]string{3: `\.\d{3}`, column.AnyScale: `(\.\d{0,6}[1-9])?`}[t.Scale]).Draw(d.T, "decimal")
	case column.Float:
		return string(column.AppendFloat(nil, rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64).Filter(func(f float64) bool { return f != 0 }).Draw(d.T, "float")))
	case column.Boolean:
		return strconv.FormatBool(rapid.Bool().Draw(d.T, "boolean"))
	case column.Binary:
		return hex.EncodeToString(rapid.SliceOfN(rapid.Byte(), 1, 5).Draw(d.T, "binary"))
	}
	spellings := []string{time.DateOnly, "15:04:05.999999", "2006-01-02 15:04:05.999999", "2006-01-02T15:04:05.999999Z"}
	return moment.Format(spellings[slices.Index([]column.Kind{column.Date, column.Time, column.DateTime, column.Instant}, t.Kind)])
}
