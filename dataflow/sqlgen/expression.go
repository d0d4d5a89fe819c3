package sqlgen

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
)

// A value is the name or the literal of a column, and the doubt about it.
type value struct {
	sql, doubt string
	column.Type
}

// A translator writes expressions on the columns of one port.
type translator struct {
	*sheet
	column func(index int) string
	done   map[*expr.Expr]value
}

func (s *sheet) translate(e *expr.Expr, column func(int) string) value {
	return translator{s, column, map[*expr.Expr]value{}}.value(e)
}

func (t translator) value(e *expr.Expr) value {
	if _, known := t.done[e]; !known {
		t.done[e] = t.make(e)
	}
	return t.done[e]
}

func (t translator) make(e *expr.Expr) value {
	args := make([]value, len(e.Args))
	for i, arg := range e.Args {
		args[i] = t.value(arg)
	}
	switch e.Op {
	case expr.OpColumn:
		return value{sql: t.column(e.Index), Type: e.Type}
	case expr.OpLiteral:
		return value{sql: t.literal(e.Value, 0), Type: e.Type}
	case expr.OpConvert:
		return t.convert(args[0], e.Conversion)
	case expr.OpClean:
		return t.clean(args[0], e.Cleaning)
	case expr.OpReinterpret:
		return t.reinterpret(args[0], e.Type)
	case expr.OpVet:
		t.refuse(vetGap)
		return args[0]
	case expr.OpCall:
		return t.call(e, args)
	}
	return t.nested(e, args)
}

// from makes a value of another. It is in doubt where it is null although the other is not.
func (s *sheet) from(v value, t column.Type, format string, args ...any) value {
	sql := s.fit(s.let(format, args...), t)
	return value{sql, s.either(v.doubt, s.let("%s IS NULL AND %s IS NOT NULL", sql, v.sql)), t}
}

// fit gives a result its type, or null where it is out of that type's range.
func (s *sheet) fit(sql string, t column.Type) string {
	within := func(least, most int64) string {
		return s.let("CAST(IF(%s BETWEEN %dL AND %dL, %[1]s, NULL) AS BIGINT)", sql, least, most)
	}
	switch t.Kind {
	case column.Float:
		return s.let("IF(abs(%s) < double('Infinity'), %[1]s + 0D, NULL)", sql) // and never -0
	case column.Date:
		return within(column.FirstDay, column.LastDay)
	case column.DateTime, column.Instant:
		return within(column.FirstDay*column.Day, (column.LastDay+1)*column.Day-1)
	case column.Integer, column.Decimal, column.Time:
		return s.let("try_cast(%s AS %s)", sql, typeOf(t))
	}
	return sql
}

func (s *sheet) reinterpret(v value, t column.Type) value {
	switch t.Kind {
	case column.Boolean:
		return s.from(v, t, "(%s & 1) = 1", v.sql)
	case column.Time:
		return s.from(v, t, "pmod(%s, %dL)", v.sql, column.Day)
	case column.Decimal:
		return s.from(v, t, "%s * 1E-%dBD", v.sql, t.Scale)
	}
	return s.from(v, t, "%s", v.sql)
}

// A call is a function's template on its way to SQL.
type call struct {
	*sheet
	*expr.Expr
	args   []value
	doubts []string
}

func (s *sheet) call(e *expr.Expr, args []value) value {
	template := e.SQL()
	if template.Value == "" {
		s.refuse("the function %s: %s", e.Function.Name, template.Gap)
		return value{sql: "NULL", Type: e.Type}
	}
	c := &call{sheet: s, Expr: e, args: args}
	for i, arg := range args {
		if e.Type.Scale == column.AnyScale && arg.Scale > FreePlaces {
			args[i] = s.convert(arg, column.Conversion{To: e.Type})
		}
		c.doubts = append(c.doubts, s.when(c.taken(i), args[i].doubt))
	}
	given := list(slices.DeleteFunc(slices.Clone(args), func(v value) bool { return v.sql[0] == '\'' }), "", func(v value) string { return " AND " + v.sql + " IS NOT NULL" })
	sql := c.fill(template.Value)
	if template.Strict {
		sql = fmt.Sprintf("IF(true%s, %s, NULL)", given, sql)
	}
	switch sql = s.fit(s.let("%s", sql), e.Type); template.Doubt {
	case "":
		c.doubts = append(c.doubts, s.let("%s IS NULL%s", sql, given))
	case expr.Never:
	default:
		c.doubts = append(c.doubts, s.let("%s", c.fill(strings.ReplaceAll(template.Doubt, "$result", sql))))
	}
	return value{sql, s.either(c.doubts...), e.Type}
}

// taken is where an argument counts. Elsewhere no doubt about it matters.
func (c *call) taken(arg int) string {
	switch name, first := c.Function.Name, c.args[0].sql; {
	case arg == 0:
	case name == "and", name == "If" && arg == 1:
		return first
	case name == "or", name == "If":
		return first + " IS NOT TRUE"
	case name == "Coalesce":
		return list(c.args[:arg], " AND ", func(v value) string { return v.sql + " IS NULL" })
	}
	return "true"
}

// fill puts in the placeholders that expr.SQL describes.
func (c *call) fill(template string) string {
	placeholder := regexp.MustCompile(`\$(\$|[a-z]*)(\d*)`)
	return placeholder.ReplaceAllStringFunc(template, func(found string) string {
		parts := placeholder.FindStringSubmatch(found)
		if parts[1] == "$" {
			return "$" + parts[2]
		}
		switch parts[1] + "/" + parts[2] {
		case "all/":
			return list(c.args, ", ", func(v value) string { return v.sql })
		case "rest/":
			return list(c.args[1:], ", ", func(v value) string { return v.sql })
		case "least/", "greatest/":
			return c.extreme(parts[1])
		case "product/":
			return c.product(c.args[0], c.args[1])
		case "quotient/":
			return c.quotient(c.args[0], c.args[1])
		case "space/":
			return spaces
		case "sin/", "cos/", "tan/", "asin/", "acos/", "atan/", "angle/", "distance/":
			return c.trigonometry(parts[1])
		}
		number, _ := strconv.Atoi(parts[2])
		if slices.Contains([]string{"pattern", "solid", "group", "groups"}, parts[1]) {
			return c.pattern(parts[1], c.Args[number-1])
		}
		return c.form(parts[1], c.args[number-1])
	})
}

func (c *call) form(name string, v value) string {
	switch name {
	case "days":
		if v.Kind != column.Date {
			return c.let("(%s - %s) div %dL", v.sql, c.form("clock", v), column.Day)
		}
	case "date":
		return c.let("date_from_unix_date(CAST(%s AS INT))", c.form("days", v))
	case "clock":
		if v.Kind == column.Date {
			return "0L"
		}
		return c.let("pmod(%s, %dL)", v.sql, column.Day)
	case "day":
		return map[bool]string{true: "1L", false: fmt.Sprint(column.Day, "L")}[v.Kind == column.Date]
	case "int":
		return c.let("CAST(greatest(least(%s, 1000000000), IF(%[1]s IS NULL, NULL, -1000000000)) AS INT)", v.sql)
	case "text":
		return c.keep(c.convert(v, column.Conversion{To: column.Text.Type()}))
	case "same":
		return c.keep(c.alike(v))
	case "order":
		v = c.alike(v)
		key, doubt := orderKey(v, c.ByCodePoint)
		c.doubts = append(c.doubts, doubt, v.doubt)
		return key
	}
	return v.sql
}

func (c *call) keep(v value) string {
	c.doubts = append(c.doubts, v.doubt)
	return v.sql
}

// alike gives an exact number the largest scale among the arguments, as Spark would round to compare.
func (c *call) alike(v value) value {
	if !slices.ContainsFunc(c.args, func(arg value) bool { return arg.Kind == column.Decimal }) || v.Kind == column.Float {
		return v
	}
	places := 0
	for _, arg := range c.args {
		places = max(places, placesOf(arg.Type))
	}
	if v.Kind == column.Decimal && placesOf(v.Type) == places {
		return v
	}
	return c.from(v, column.DecimalType(places), "%s", v.sql)
}

func (c *call) extreme(function string) string {
	if c.Type.Kind != column.Text || c.ByCodePoint {
		return function + "(" + c.fill("$all") + ")"
	}
	return function + "(" + list(c.args, ", ", func(v value) string { return c.form("order", v) }) + ").t"
}

// product keeps the places of its factors within those of the result. It is null where that cannot be done.
func (c *call) product(a, b value) string {
	if c.Type.Kind != column.Decimal || placesOf(a.Type)+placesOf(b.Type) <= placesOf(c.Type) {
		return fmt.Sprintf("try_multiply(%s, %s)", a.sql, b.sql)
	}
	at := func(v value, places int) string {
		return c.let("IF(try_cast(%s AS DECIMAL(38, %d)) - %[1]s = 0, try_cast(%[1]s AS DECIMAL(38, %[2]d)), NULL)", v.sql, places)
	}
	shares := []int{6, 12, 0, 18}
	if a.Scale != column.AnyScale {
		shares = []int{a.Scale}
	} else if b.Scale != column.AnyScale {
		shares = []int{FreePlaces - b.Scale}
	}
	return "coalesce(" + list(shares, ", ", func(places int) string {
		return fmt.Sprintf("try_multiply(%s, %s)", at(a, places), at(b, FreePlaces-places))
	}) + ")"
}

// quotient rounds to 12 places. Spark has rounded to more before, so a result that ends in a half is unsure, and null.
func (c *call) quotient(a, b value) string {
	if c.Type.Kind == column.Float {
		return fmt.Sprintf("try_divide(%s, %s)", a.sql, b.sql)
	}
	q := c.let("try_divide(try_cast(%s AS DECIMAL(38, %d)), try_cast(%s AS DECIMAL(38, %d)))", a.sql, placesOf(a.Type), b.sql, placesOf(b.Type))
	return fmt.Sprintf("IF(abs(%s - round(%[1]s, 12)) = 5E-13BD, NULL, round(%[1]s, 12))", q)
}

// spaces is the whitespace, for square brackets.
const spaces = `\t-\r \x85\xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}`
