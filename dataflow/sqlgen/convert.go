package sqlgen

import (
	"fmt"
	"regexp"
	"strings"

	"sluice/dataflow/column"
)

// convert vouches for the everyday values of a conversion.
func (s *sheet) convert(v value, c column.Conversion) value {
	from, to := v.Kind, c.To
	switch {
	case v.Type == to:
		return v
	case from == column.Null:
		return value{null(to), v.doubt, to}
	case to.Kind == column.Text:
		return s.from(v, to, "%s", s.spell(v, c.Spelling.Pattern()))
	case from.IsNested():
		return s.reshape(v, c)
	case to.Kind.IsNested():
		s.refuse(nestedGap)
		return value{sql: null(to), Type: to}
	case from == column.Text:
		return s.from(v, to, "%s", s.read(v.sql, c))
	case from == column.Date:
		return s.from(v, to, "%s * %dL", v.sql, column.Day)
	case to.Kind == column.Date:
		return s.from(v, to, "IF(%t OR pmod(%s, %dL) = 0, (%[2]s - pmod(%[2]s, %[3]dL)) div %[3]dL, NULL)", c.Round, v.sql, column.Day)
	case from.IsTemporal():
		return value{v.sql, v.doubt, to}
	case from == column.Boolean:
		return s.from(v, to, "%s", cast("CAST("+v.sql+" AS INT)", to))
	case to.Kind == column.Boolean:
		return s.from(v, to, "CASE WHEN %s = 0 THEN false WHEN try_subtract(%[1]s, 1) = 0 THEN true END", v.sql)
	case to.Kind == column.Float:
		digits := s.let("%s", s.spell(v, ""))
		return s.from(v, to, "IF(%t OR length(%s) <= 15, CAST(%[2]s AS DOUBLE), NULL)", c.Round, digits)
	case from == column.Float && c.Round && to.Scale != column.AnyScale:
		// Java may spell a float with other last digits, so its neighbours must round alike.
		near := func(factor string) string {
			return s.let("try_cast(%s * %s AS DECIMAL(38, %d))", v.sql, factor, to.Scale)
		}
		short := s.convert(value{sql: s.shortest(v.sql), Type: column.Decimal.Type()}, c)
		return s.from(v, to, "IF(%s = %s, %[1]s, %[3]s)", near("0.999999999999999D"), near("1.000000000000001D"), cast(short.sql, column.DecimalType(to.Scale)))
	case from == column.Float:
		return s.convert(s.from(v, column.Decimal.Type(), "%s", s.shortest(v.sql)), c)
	case placesOf(to) >= placesOf(v.Type):
		return s.from(v, to, "%s", v.sql)
	}
	rounded := s.let("try_cast(%s AS DECIMAL(38, %d))", v.sql, placesOf(to))
	return s.from(v, to, "IF(%t OR %s - %s = 0, %[2]s, NULL)", c.Round && to.Scale != column.AnyScale, rounded, v.sql)
}

// shortest is a float as a decimal if that has up to 15 digits, which no other decimal of that length reads back as.
func (s *sheet) shortest(float string) string {
	exact := s.let("try_cast(%s AS DECIMAL(38, %d))", float, FreePlaces)
	digits := s.let("try_cast(%s AS STRING)", exact)
	return s.let("IF(CAST(%s AS DOUBLE) = %s AND length(trim(BOTH '-0' FROM replace(%[1]s, '.'))) <= 15, %[3]s, NULL)", digits, float, exact)
}

func withoutZeros(sql string) string {
	return "trim(TRAILING '.' FROM trim(TRAILING '0' FROM " + sql + "))"
}

// spell is a value as text. Only for a float, or what holds one, can it be null where the value is not.
func (s *sheet) spell(v value, pattern string) string {
	if v.Kind.IsNested() {
		return fmt.Sprintf("IF(%s IS NULL, NULL, %s)", v.sql, s.json(v, ""))
	}
	moment := "timestamp_micros(" + v.sql + ")"
	if v.Kind == column.Date {
		moment = "date_from_unix_date(CAST(" + v.sql + " AS INT))"
	}
	yes, no, _ := strings.Cut(pattern, "/")
	switch _, plain := shapeOf(pattern); {
	case pattern == "":
	case v.Kind == column.Boolean:
		return fmt.Sprintf("CASE %s WHEN true THEN %s WHEN false THEN %s END", v.sql, text(yes), text(no))
	case v.Kind.IsTemporal() && plain:
		return fmt.Sprintf("date_format(%s, %s)", moment, text(pattern))
	default:
		s.refuse(formatGap, column.Quote(pattern))
	}
	switch v.Kind {
	case column.Text:
		return v.sql
	case column.Float:
		return fmt.Sprintf("IF(abs(%s) >= 1E-6D OR CAST(%[1]s AS STRING) = '0.0', %s, NULL)", v.sql, withoutZeros("try_cast("+s.shortest(v.sql)+" AS STRING)"))
	case column.Binary:
		return "lower(hex(" + v.sql + "))"
	case column.Date, column.DateTime:
		return "CAST(" + moment + " AS STRING)"
	case column.Time:
		return "substr(CAST(" + moment + " AS STRING), 12)"
	case column.Instant:
		return "replace(CAST(" + moment + " AS STRING), ' ', 'T') || 'Z'"
	}
	if v.Scale == column.AnyScale {
		return withoutZeros("try_cast(" + v.sql + " AS STRING)")
	}
	return "try_cast(" + v.sql + " AS STRING)"
}

// read is the value of a text in an everyday spelling, and null for any other.
func (s *sheet) read(sql string, c column.Conversion) string {
	const date, clock = `\d{4}-\d\d-\d\d`, `(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,6})?)?`
	sql = s.let("trim(%s)", sql)
	as := func(shape, format string) string {
		return fmt.Sprintf("IF(%s, %s, NULL)", matches(sql, shape), strings.ReplaceAll(format, "?", sql))
	}
	pattern, kind := c.Spelling.Pattern(), c.To.Kind
	yes, no, _ := strings.Cut(pattern, "/")
	switch shape, plain := shapeOf(pattern); {
	case pattern == "":
	case kind == column.Boolean:
		return fmt.Sprintf("CASE %s WHEN %s THEN true WHEN %s THEN false END", sql, text(yes), text(no))
	case plain && (kind == column.Date || kind == column.DateTime) && strings.Contains(pattern, "y") && strings.Contains(pattern, "M") && strings.Contains(pattern, "d"):
		if !strings.HasPrefix(pattern, "yyyyMMdd") {
			pattern = strings.NewReplacer("MM", "M", "dd", "d").Replace(pattern) // leading zeros may be missing
			shape, _ = shapeOf(pattern)
		}
		read := s.let("%s", as(shape, "try_to_timestamp(?, "+text(pattern)+")"))
		if !strings.Contains(pattern, "yyyy") { // Spark takes two digits for a year from 2000 on
			read = fmt.Sprintf("IF(year(%s) > %d, %[1]s - INTERVAL 100 YEARS, %[1]s)", read, column.LastShortYear)
		}
		moment := value{sql: s.let("unix_micros(%s)", read), Type: column.DateTime.Type()}
		return s.convert(moment, column.Conversion{To: c.To, Round: c.Round}).sql
	case kind.IsNumber() && isGrouped(pattern):
		point, group := ".", ","
		if strings.HasPrefix(pattern, "#.") || strings.HasPrefix(pattern, "0,") {
			point, group = group, point
		}
		whole := `\d+`
		if pattern[0] == '#' {
			whole += `|[1-9]\d{0,2}(?:` + escaped(group) + `\d{3})+`
		}
		return s.read(s.let("%s", as(`-?(?:`+whole+`)(?:`+escaped(point)+`\d+)?`, "replace(replace(?, '"+group+"'), '"+point+"', '.')")), column.Conversion{To: c.To, Round: c.Round})
	default:
		s.refuse(formatGap, column.Quote(pattern))
	}
	switch kind {
	case column.Integer:
		number := s.let("CAST(%s AS BIGINT)", sql) // to write it again is quicker than a pattern
		return fmt.Sprintf("IF(CAST(%s AS STRING) = %s, %[1]s, %[3]s)", number, sql, as(`-?\d{1,18}`, number))
	case column.Decimal:
		if c.Round && c.To.Scale != column.AnyScale {
			return as(`-?\d{1,19}(?:\.\d{1,19})?`, cast("?", c.To))
		} else if c.To.Scale == 0 {
			return as(`-?\d{1,20}`, cast("?", c.To))
		}
		return as(fmt.Sprintf(`-?\d{1,20}(?:\.\d{1,%d})?`, placesOf(c.To)), cast("?", c.To))
	case column.Float:
		return as(`(?:-(?=.*[1-9])(?!0*\.?0*[eE]))?\d{1,15}(?:\.\d{1,20})?(?:[eE][-+]?\d\d?)?`, "CAST(? AS DOUBLE)")
	case column.Boolean:
		return as(`(?i:true|false|yes|no|[01ynft])`, "CAST(? AS BOOLEAN)")
	case column.Date:
		day := s.let("CAST(%s AS DATE)", sql)
		return fmt.Sprintf("IF(length(%s) = 10 AND substr(%[1]s, 5, 1) = '-' AND CAST(%s AS STRING) = %[1]s, unix_date(%[2]s), NULL)", sql, day)
	case column.Time:
		return as(clock, "unix_micros(CAST('1970-01-01 ' || ? AS TIMESTAMP))")
	case column.DateTime:
		return as(date+`(?:[ T]`+clock+`)?`, "unix_micros(CAST(? AS TIMESTAMP))")
	case column.Instant:
		return as(`[1-9]\d{3}-\d\d-\d\d[ T]`+clock+`(?:Z|[-+](?:0\d|1[0-3]):[0-5]\d)`, "unix_micros(CAST(? AS TIMESTAMP))")
	}
	return as(`(?:\p{XDigit}\p{XDigit})+`, "unhex(?)")
}

// shapeOf is what texts look like in a date format of numbers alone, which means the same to Spark.
func shapeOf(pattern string) (shape string, plain bool) {
	const between = `[-./, ]`
	if plain, _ := regexp.MatchString(`^(`+between+`*(yyyy|yy|MM?|dd?)(`+between+`+(yyyy|yy|MM?|dd?))*`+between+`*|yyyyMMdd|`+between+`+)?(( |^)HH:mm(:ss)?)?$`, pattern); !plain || pattern == "" {
		return "", false
	}
	return strings.NewReplacer("yyyy", `\d{4}`, "yy", `\d\d`, "MM", `\d\d`, "dd", `\d\d`, "M", `\d\d?`, "d", `\d\d?`, "HH", `(?:[01]\d|2[0-3])`, "mm", `[0-5]\d`, "ss", `[0-5]\d`, ".", `\.`).Replace(pattern), true
}

func isGrouped(pattern string) bool {
	grouped, _ := regexp.MatchString(`^(#,##0(\.[0#]+)?|#\.##0(,[0#]+)?|0[.,][0#]+)$`, pattern)
	return grouped
}
