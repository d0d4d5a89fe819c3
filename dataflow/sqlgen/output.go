package sqlgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/format/json"
	"sluice/dataflow/format/parquet"
)

// An Output is what Spark writes as a folder of parts, which are in order by their names.
type Output struct {
	Query, Format, Compression string
}

// HeaderSettings are for Parts with a header. Spark would put that before records that were sent, and only then cut them into parts.
func HeaderSettings() map[string]string {
	return map[string]string{"spark.sql.optimizer.excludedRules": "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation"}
}

// Parts is the output for a target's records. Each part of a delimited file starts with the header, which may be empty.
// It reports false where Spark cannot write them alike.
func Parts(target format.Target, columns []int, in Relation, header string) (Output, bool) {
	s := newSheet()
	if t, isParquet := target.(parquet.Target); isParquet {
		fields := make([]string, len(columns))
		for i, field := range t.Layout {
			fields[i] = s.stored(in.value(columns[i])) + " AS " + quoted(field.Name)
		}
		in.Query = s.query("o, struct("+strings.Join(fields, ", ")+") AS record", in.Query)
		return Output{in.inOrder("record.*"), "parquet", cmp.Or(t.Compression, "snappy")}, s.gap == ""
	}
	line := s.line(target, columns, in.value)
	if line == "" {
		return Output{}, false
	}
	in.Query = s.query("o, "+line+" AS line", in.Query)
	query := in.inOrder("line")
	if header != "" {
		query = fmt.Sprintf("SELECT IF(%s = 0, %s || line, line) FROM (%s)", rowInPart, text(header), query)
	}
	return Output{query, "text", "none"}, true
}

// line is that of each record, without its end. It is empty where Spark cannot spell it alike.
func (s *sheet) line(target format.Target, columns []int, column func(c int) value) (line string) {
	values := make([]value, len(columns))
	for i, c := range columns {
		values[i] = column(c)
	}
	switch t := target.(type) {
	case delimited.Target:
		line = s.row(t, values)
	case json.Target:
		if t.Style == json.Lines {
			line = s.object(t.Layout, func(i int) value { return values[i] })
		}
	}
	if s.gap != "" || slices.ContainsFunc(values, value.isSpelledOtherwise) {
		return ""
	}
	return line
}

func (v value) isSpelledOtherwise() bool {
	return hasKind(v.Type, column.Float) || hasKind(v.Type, column.Binary)
}

// Line is the output of one line.
func Line(line string) Output { return Output{"SELECT " + text(line), "text", "none"} }

// Failure is an output that fails once Spark has begun to write it.
func Failure() Output {
	return Output{"SELECT IF(id = 0, " + raise("") + ", '') FROM range(0, 1, 1, 1)", "text", "none"}
}

// stored is a value with the type that it has in Parquet.
func (s *sheet) stored(v value) string {
	switch v.Kind {
	case column.Date:
		return "date_from_unix_date(CAST(" + v.sql + " AS INT))"
	case column.DateTime:
		return "CAST(timestamp_micros(" + v.sql + ") AS TIMESTAMP_NTZ)"
	case column.Instant:
		return "timestamp_micros(" + v.sql + ")"
	case column.Time:
		s.refuse("Spark writes no time of day")
	case column.Decimal:
		if v.Scale == column.AnyScale {
			s.refuse("it would read back with %d places", FreePlaces)
		}
	case column.Member:
		return fmt.Sprintf("IF(%s IS NULL, NULL, named_struct(%s))", v.sql, eachField(v.Type, func(i int, f column.Field) string { return text(f.Name) + ", " + s.stored(v.field(i)) }))
	case column.Collection:
		return s.each(v.sql, func(inner *sheet, sql string) string {
			item := value{sql: sql, Type: v.Item()}
			if hasBareItems(v.Type) {
				item = item.field(0)
			}
			return inner.stored(item)
		})
	}
	return v.sql
}

func (s *sheet) row(t delimited.Target, values []value) string {
	separator := cmp.Or(t.Delimiter, ",")
	if t.Append || t.NoHeader || t.NullWord != "" || t.Encoding != "" && t.Encoding != "utf-8" || t.Quote != "" && t.Quote != `"` || t.LineEnd == "\r" ||
		len(separator) > 1 || !strings.ContainsAny(separator, ",;|\t") {
		return ""
	}
	var cells []string
	for i, v := range values {
		cell := s.let("%s", s.spell(v, t.Layout[i].Format))
		if v.Kind == column.Text || v.Kind.IsNested() || t.Layout[i].Format != "" {
			special := list([]string{separator, `"`, "\n", "\r"}, "", func(r string) string { return " OR contains(" + cell + ", " + text(r) + ")" })
			cell = s.let(`IF(%s = ''%s, '"' || replace(%[1]s, '"', '""') || '"', %[1]s)`, cell, special)
		}
		cells = append(cells, cell)
	}
	line := s.let("concat_ws(%s, %s)", text(separator), list(cells, ", ", func(cell string) string { return "coalesce(" + cell + ", '')" }))
	if len(cells) > 1 { // spaces alone would read back as a blank line
		line = fmt.Sprintf(`IF(%s, regexp_replace(%s, %s, '"$1"'), %[2]s)`, isBlank(line, separator), line, text("([^"+escaped(separator)+"]+)"))
	}
	if t.LineEnd == "\r\n" {
		line += " || " + text("\r")
	}
	return line
}
