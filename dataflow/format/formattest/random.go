package formattest

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"sluice/dataflow/column"
)

// samples are each type's values at their extremes, plainly spelled.
var samples = []struct {
	column.Type
	values []string
}{
	{column.Text.Type(), []string{"a", "", " b ", "007", "Île 日本", "x\"y\\z\n", strings.Repeat("long ", 60)}},
	{column.Integer.Type(), []string{"0", "-1", "255", "9223372036854775807", "-9223372036854775808"}},
	{column.DecimalType(2), []string{"0.00", "-0.05", "12.50", "92233720368547758.08", "-999999999999999999999999999999999999.99"}},
	{column.Decimal.Type(), []string{"0", "3.5", "-0.333333333333", "12345678901234567890.123456789012345678"}},
	{column.Float.Type(), []string{"0", "0.1", "-2.5", "1.7976931348623157E+308", "5E-324"}},
	{column.Boolean.Type(), []string{"true", "false"}},
	{column.Date.Type(), []string{"0001-01-01", "1969-12-31", "2024-02-29", "9999-12-31"}},
	{column.Time.Type(), []string{"00:00:00", "08:05:00.5", "23:59:59.999999"}},
	{column.DateTime.Type(), []string{"0001-01-01 00:00:00", "1969-12-31 23:59:59.999999", "9999-12-31 23:59:59"}},
	{column.Instant.Type(), []string{"1970-01-01T00:00:00Z", "2024-01-31T08:05:00.000001Z"}},
	{column.Binary.Type(), []string{"00", "ff00fe"}},
}

// RandomLayout returns a few fields of any type, which nest up to a depth.
func RandomLayout(r *rand.Rand, depth int) column.Layout {
	layout := make(column.Layout, 1+r.IntN(4))
	for i := range layout {
		layout[i] = column.Field{Name: fmt.Sprint(string(rune('z'-i)), depth), Type: samples[r.IntN(len(samples))].Type}
		switch shape := r.IntN(6); {
		case depth == 0:
		case shape == 0:
			layout[i].Type = column.MemberType(RandomLayout(r, depth-1))
		case shape == 1:
			layout[i].Type = column.CollectionType(RandomLayout(r, depth-1))
		case shape == 2:
			if item := RandomLayout(r, depth-1)[0].Type; item.Kind != column.Member {
				layout[i].Type = column.CollectionType(column.Layout{{Name: column.BareName, Path: column.SelfPath, Type: item}})
			}
		}
	}
	return layout
}

// RandomRows returns rows for a layout of RandomLayout, as Write takes them and Read gives them.
func RandomRows(r *rand.Rand, layout column.Layout, count int) [][]string {
	rows := make([][]string, count)
	for i := range rows {
		for _, field := range layout {
			rows[i] = append(rows[i], randomValue(r, field.Type))
		}
	}
	return rows
}

func randomValue(r *rand.Rand, t column.Type) string {
	var parts []string
	switch {
	case r.IntN(5) == 0:
		return Null
	case t.Kind == column.Member:
		for _, field := range t.Fields() {
			parts = append(parts, fmt.Sprintf("%q:%s", field.Name, randomJSON(r, field.Type)))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case t.Kind == column.Collection:
		item := t.Item()
		if t.Fields().IsBare() {
			item = t.Fields()[0].Type
		}
		for range r.IntN(4) {
			parts = append(parts, randomJSON(r, item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	for _, sample := range samples {
		if sample.Type == t {
			parts = sample.values
		}
	}
	return parts[r.IntN(len(parts))]
}

func randomJSON(r *rand.Rand, t column.Type) string {
	switch value := randomValue(r, t); {
	case value == Null:
		return "null"
	case t.Kind.IsNested() || t.Kind.IsNumber() || t.Kind == column.Boolean:
		return value
	default:
		return fmt.Sprintf("%q", value)
	}
}
