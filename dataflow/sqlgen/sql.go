// Package sqlgen writes a plan as Spark SQL, once for each operation.
//
// The SQL never words a message, and never guesses. Beside each value it computes a doubt, which
// is true where Spark might not give what the engine gives: at an error, or at a rare spelling.
// Whoever runs the SQL hands those records to the engine.
package sqlgen

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"sluice/dataflow/column"
)

// Settings are those of the session that the SQL relies on.
func Settings() map[string]string {
	return map[string]string{
		"spark.sql.ansi.enabled":                                "false", // a value in doubt is null, and stops no job
		"spark.sql.decimalOperations.allowPrecisionLoss":        "false",
		"spark.sql.session.timeZone":                            "UTC",
		"spark.sql.legacy.timeParserPolicy":                     "CORRECTED",
		"spark.sql.variable.substitute":                         "false",
		"spark.sql.files.ignoreCorruptFiles":                    "false",
		"spark.sql.files.ignoreMissingFiles":                    "false",
		"spark.sql.files.maxPartitionBytes":                     strconv.Itoa(pieceSize),
		"spark.sql.files.openCostInBytes":                       strconv.Itoa(pieceSize), // so pieces do not depend on how many executors live
		"spark.sql.files.maxPartitionNum":                       strconv.Itoa(1<<31 - 1),
		"spark.sql.files.maxRecordsPerFile":                     "0",
		"spark.sql.inMemoryColumnarStorage.compressed":          "false",
		"spark.sql.constraintPropagation.enabled":               "false", // it is exponential in wide projections
		"spark.sql.maxPlanStringLength":                         "4096",
		"spark.sql.optimizer.maxIterations":                     "1000",
		"spark.sql.analyzer.maxIterations":                      "1000",
		"spark.sql.execution.arrow.useLargeVarTypes":            "false",
		"spark.sql.lateralColumnAlias.enableImplicitResolution": "false",
	}
}

// freePlaces is the scale at which Spark holds a decimal that has none.
const freePlaces = 18

func placesOf(t column.Type) int {
	if t.Scale == column.AnyScale {
		return freePlaces
	}
	return t.Scale
}

// typeOf is a type's name in Spark. Dates and times are the numbers that a vector holds.
func typeOf(t column.Type) string {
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

// Holds reports whether Spark can hold value i of a vector.
func Holds(v *column.Vector, i int) bool {
	if v.Type.Scale != column.AnyScale || v.IsNull(i) {
		return true
	}
	_, exact, fits := v.Dec(i).Rescale(freePlaces)
	return exact && fits
}

// TooWide is the cause for a value that Spark cannot hold.
func TooWide(value string) string {
	return fmt.Sprintf("Spark cannot hold %s: there a decimal without a scale has at most %d digits before its point and %d after it", value, column.MaxDigits-freePlaces, freePlaces)
}

// Carrier is the kind in which values of a type travel to and from Spark: Integer, Float or Binary. Decimals are spelled out.
func Carrier(t column.Type) column.Kind {
	switch {
	case t.Kind == column.Float:
		return column.Float
	case t.Kind == column.Decimal || t.Kind.HasBytes():
		return column.Binary
	}
	return column.Integer
}

func carried(sql string, t column.Type) string {
	if t.Kind == column.Decimal {
		sql = "try_cast(" + sql + " AS STRING)" // which, unlike CAST, writes no exponent
	}
	return cast(sql, Carrier(t).Type())
}

func arrived(sql string, t column.Type) string {
	if t.Kind == column.Decimal {
		sql = cast(sql, column.Text.Type())
	}
	return cast(sql, t)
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

func literal(v *column.Vector) string {
	switch kind := v.Type.Kind; {
	case v.IsNull(0):
		return null(v.Type)
	case kind == column.Text:
		return text(v.String(0))
	case kind == column.Binary:
		return fmt.Sprintf("X'%x'", v.Text(0))
	case kind == column.Boolean:
		return v.String(0)
	case kind == column.Decimal || kind == column.Float:
		return cast(text(v.String(0)), v.Type)
	}
	return fmt.Sprintf("(%dL)", v.Values[0])
}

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

// A sheet appends named columns to a query, so that no formula is written or computed twice.
type sheet struct {
	layers [][]string
	names  map[string]string // by formula
	depths map[string]int    // by name
	// stops end the job with a cause, for operations that cannot hand single records to the engine.
	stops []string
	// gap is the first thing met that Spark cannot do alike.
	gap string
}

func newSheet() *sheet { return &sheet{names: map[string]string{}, depths: map[string]int{}} }

var sheetName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bv\d+\b`) })

// let names a formula.
func (s *sheet) let(format string, args ...any) string {
	formula := fmt.Sprintf(format, args...)
	if s.depths[formula] > 0 {
		return formula
	} else if name, known := s.names[formula]; known {
		return name
	}
	name, depth := fmt.Sprint("v", len(s.names)), 0
	for _, used := range sheetName().FindAllString(formula, -1) {
		depth = max(depth, s.depths[used])
	}
	if depth == len(s.layers) {
		s.layers = append(s.layers, nil)
	}
	s.layers[depth] = append(s.layers[depth], formula+" AS "+name)
	s.names[formula], s.depths[name] = name, depth+1
	return name
}

func (s *sheet) refuse(format string, args ...any) {
	if s.gap == "" {
		s.gap = fmt.Sprintf(format, args...)
	}
}

// StopMark stands on both sides of the cause in the error of a job that the SQL itself ends.
const StopMark = "<sluice>"

// stop ends the job where a condition holds. The cause is SQL.
func (s *sheet) stop(condition, cause string) {
	if condition != "" {
		s.stops = append(s.stops, fmt.Sprintf("IF(%s, raise_error(concat('%s', %s, '%[2]s')), true)", condition, StopMark, cause))
	}
}

// query selects from the sheet's columns and those of another query.
func (s *sheet) query(selection, from string) string {
	for _, layer := range s.layers {
		from = "SELECT *, " + strings.Join(layer, ", ") + " FROM (" + from + ")"
	}
	if from = "SELECT " + selection + " FROM (" + from + ")"; s.stops != nil {
		from += " WHERE " + strings.Join(s.stops, " AND ")
	}
	return from
}

// either joins doubts. A doubt is empty where there can be none, and may be null for false.
func (s *sheet) either(doubts ...string) string {
	var some []string
	seen := map[string]bool{"": true}
	for _, doubt := range doubts {
		if !seen[doubt] {
			seen[doubt], some = true, append(some, doubt)
		}
	}
	if some == nil {
		return ""
	}
	return s.let("%s", strings.Join(some, " OR "))
}

// when limits a doubt to where a condition holds.
func (s *sheet) when(condition, doubt string) string {
	if doubt == "" || condition == "true" {
		return doubt
	}
	return s.let("(%s) AND (%s)", condition, doubt)
}
