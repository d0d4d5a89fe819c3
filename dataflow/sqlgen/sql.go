// Package sqlgen writes a plan as Spark SQL, once for each operation.
//
// The SQL never words a message, and never guesses. Beside each value it computes a doubt, which
// is true where Spark might not give what the engine gives: at an error, or at a rare spelling.
// Whoever runs the SQL hands those records to the engine.
package sqlgen

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"sluice/dataflow/column"
)

// Settings are those of the session that the SQL relies on.
func Settings() map[string]string {
	settings := map[string]string{
		"spark.sql.ansi.enabled":                                "false", // a value in doubt is null, and stops no job
		"spark.sql.decimalOperations.allowPrecisionLoss":        "false",
		"spark.sql.session.timeZone":                            "UTC",
		"spark.sql.legacy.timeParserPolicy":                     "CORRECTED",
		"spark.sql.variable.substitute":                         "false",
		"spark.sql.files.ignoreCorruptFiles":                    "false",
		"spark.sql.files.ignoreMissingFiles":                    "false",
		"spark.sql.files.maxPartitionNum":                       strconv.Itoa(1<<31 - 1),
		"spark.sql.files.maxRecordsPerFile":                     "0",
		"spark.sql.inMemoryColumnarStorage.compressed":          "false",
		"spark.sql.codegen.hugeMethodLimit":                     "8000", // Java does not compile a longer method
		"spark.sql.json.enableExactStringParsing":               "true",
		"spark.sql.parquet.outputTimestampType":                 "TIMESTAMP_MICROS",
		"spark.sql.parquet.datetimeRebaseModeInWrite":           "CORRECTED",
		"spark.sql.constraintPropagation.enabled":               "false", // it is exponential in wide projections
		"spark.sql.maxPlanStringLength":                         "4096",
		"spark.sql.optimizer.maxIterations":                     "1000",
		"spark.sql.analyzer.maxIterations":                      "1000",
		"spark.sql.execution.arrow.useLargeVarTypes":            "false",
		"spark.sql.lateralColumnAlias.enableImplicitResolution": "false",
	}
	maps.Copy(settings, PieceSettings(PieceSize))
	return settings
}

// PieceSettings have each task read that many bytes of one file, however many executors live.
func PieceSettings(size int64) map[string]string {
	return map[string]string{"spark.sql.files.maxPartitionBytes": fmt.Sprint(size), "spark.sql.files.openCostInBytes": fmt.Sprint(size)}
}

// FreePlaces is the scale at which Spark holds a decimal that has none.
const FreePlaces = 18

func placesOf(t column.Type) int {
	if t.Scale == column.AnyScale {
		return FreePlaces
	}
	return t.Scale
}

// typeOf is a type's name in Spark. Dates and times are the numbers that a vector holds.
func typeOf(t column.Type) string { return treeOf(t, flatTypeOf) }

// treeOf names a type, given the names of flat ones. The fields of a member are f0, f1 and so on.
func treeOf(t column.Type, flat func(column.Type) string) string {
	switch t.Kind {
	case column.Collection:
		return "ARRAY<" + treeOf(t.Item(), flat) + ">"
	case column.Member:
		return "STRUCT<" + eachField(t, func(i int, f column.Field) string { return fmt.Sprintf("f%d: %s", i, treeOf(f.Type, flat)) }) + ">"
	}
	return flat(t)
}

func flatTypeOf(t column.Type) string {
	switch t.Kind {
	case column.Text:
		return "STRING"
	case column.Binary:
		return "BINARY"
	case column.Float:
		return "DOUBLE"
	case column.Boolean:
		return "BOOLEAN"
	case column.Decimal:
		return fmt.Sprintf("DECIMAL(38, %d)", placesOf(t))
	}
	return "BIGINT"
}

// Holds reports whether Spark can hold value i of a flat vector.
func Holds(v *column.Vector, i int) bool {
	if v.Type.Scale != column.AnyScale || v.IsNull(i) {
		return true
	}
	_, exact, fits := v.Dec(i).Rescale(FreePlaces)
	return exact && fits
}

// TooWide is the cause for a value that Spark cannot hold.
func TooWide(value string) string {
	return fmt.Sprintf("Spark cannot hold %s: there a decimal without a scale has at most %d digits before its point and %d after it; round it, or give it a scale", value, column.MaxDigits-FreePlaces, FreePlaces)
}

// Carrier is the kind in which flat values travel to and from Spark: Integer, Float or Binary. Decimals are spelled out.
func Carrier(t column.Type) column.Kind {
	switch {
	case t.Kind == column.Float:
		return column.Float
	case t.Kind == column.Decimal || t.Kind.HasBytes():
		return column.Binary
	}
	return column.Integer
}

// spelledOut is a flat type on its way to or from its carrier.
func spelledOut(t column.Type) string {
	if t.Kind == column.Decimal {
		return "STRING"
	}
	return flatTypeOf(t)
}

// carried uses try_cast which, unlike CAST, writes no exponent.
func carried(sql string, t column.Type) string {
	return fmt.Sprintf("CAST(try_cast(%s AS %s) AS %s)", sql, treeOf(t, spelledOut), treeOf(t, func(flat column.Type) string { return flatTypeOf(Carrier(flat).Type()) }))
}

func arrived(sql string, t column.Type) string {
	return cast("CAST("+sql+" AS "+treeOf(t, spelledOut)+")", t)
}

func cast(sql string, t column.Type) string { return "CAST(" + sql + " AS " + typeOf(t) + ")" }
func null(t column.Type) string             { return cast("NULL", t) }

// text is a literal. Whatever could be taken for SQL is written in hexadecimal.
func text(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`'\$`, r) }) {
		return fmt.Sprintf("CAST(X'%x' AS STRING)", s)
	}
	return "'" + s + "'"
}

func (b *book) literal(v *column.Vector, i int) string {
	switch kind := v.Type.Kind; {
	case v.IsNull(i):
		return null(v.Type)
	case kind == column.Member:
		fields := column.Fields(new(column.Arena), v)
		return member(v.Type, func(f int) string { return b.literal(fields[f], i) })
	case kind == column.Collection:
		items, ends := column.Items(new(column.Arena), v)
		var all []string
		for item := append([]int32{0}, ends...)[i]; item < ends[i]; item++ {
			all = append(all, b.literal(items, int(item)))
		}
		return cast("array("+strings.Join(all, ", ")+")", v.Type)
	case kind == column.Text:
		return text(v.String(i))
	case kind == column.Binary:
		return fmt.Sprintf("X'%x'", v.Text(i))
	case kind == column.Boolean:
		return v.String(i)
	case kind == column.Decimal || kind == column.Float:
		if !Holds(v, i) {
			b.refuse("%s", TooWide(v.String(i)))
		}
		return cast(text(v.String(i)), v.Type)
	}
	return fmt.Sprintf("(%dL)", v.Values[i])
}

// quoted is a name.
func quoted(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// escaped is a pattern that matches just that text, also inside square brackets.
func escaped(s string) (pattern string) {
	for _, r := range s {
		switch r {
		case ',', ';': // Java splits at these, and at the next, without a pattern
			pattern += string(r)
		case '|', '.':
			pattern += `\` + string(r)
		default:
			pattern += fmt.Sprintf(`\x{%x}`, r)
		}
	}
	return pattern
}

// matches is true where a pattern fits all of a text.
func matches(sql, pattern string) string {
	return "(" + sql + " RLIKE " + text(`^(?:`+pattern+`)\z`) + ")"
}

func list[T any](items []T, separator string, each func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = each(item)
	}
	return strings.Join(parts, separator)
}
