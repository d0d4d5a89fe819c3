package sqlgen

import (
	"cmp"
	"fmt"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

func partition(keys []int) string {
	if len(keys) == 0 {
		return ""
	}
	return "PARTITION BY " + list(keys, ", ", name)
}

// A summary writes the functions that Aggregate and Running share.
type summary struct {
	// results has a row for each group, or in Running for each record.
	results     *sheet
	in          Shape
	byCodePoint bool
	// over makes a column of results from the call of an aggregate function.
	over func(call string) string
}

// of sums up a column, or for -1 the records.
func (m summary) of(f plan.Function, field string, c int) string {
	s, v := m.results, value{sql: "1"}
	if c >= 0 {
		v = m.in.value(c)
	}
	if v.Kind == column.Float && (f == plan.Sum || f == plan.Average || f == plan.Median || f == plan.Variance) || f == plan.StandardDeviation {
		s.refuse(statisticGap, f, v.Kind)
		return "NULL"
	}
	count := func() string { return m.over("count(" + v.sql + ")") }
	sum := func() string { return m.over(fmt.Sprintf("sum(CAST(%s AS DECIMAL(38, %d)))", v.sql, placesOf(v.Type))) }
	var sql string
	least := 1
	switch f {
	case plan.Count:
		return count()
	case plan.CountDistinct:
		return m.over("count(DISTINCT " + v.sql + ")")
	case plan.Min, plan.Max:
		if sql = m.over(string(f) + "(" + m.in.key(c, m.byCodePoint) + ")"); v.Kind == column.Text && !m.byCodePoint {
			sql += ".t"
		}
		return sql
	case plan.Sum:
		sql = sum()
	case plan.Average:
		sql = s.average(sum(), count())
	case plan.Variance:
		if least = 2; placesOf(v.Type) > 6 {
			s.refuse(statisticGap, f, v.Type)
		}
		exact := fmt.Sprintf("CAST(%s AS DECIMAL(38, %d))", v.sql, placesOf(v.Type))
		square := exact + " * " + exact
		spread := s.let("IF(%s = %s, %[1]s * %[3]s - %[4]s * %[4]s, NULL)", count(), m.over("count("+square+")"), m.over("sum("+square+")"), sum())
		sql = s.average(spread, s.let("try_multiply(%s, %[1]s - 1)", count()))
	case plan.Median:
		sorted := s.let("array_sort(%s)", m.over("collect_list("+v.sql+")"))
		middle := func(index string) string {
			return fmt.Sprintf("try_cast(get(%s, CAST(%s div 2 AS INT)) AS DECIMAL(38, %d))", sorted, index, placesOf(v.Type))
		}
		double := s.let("try_add(%s, %s)", middle("("+count()+" - 1)"), middle(count()))
		half := s.let("try_multiply(try_cast(%s AS DECIMAL(38, %d)), 0.5BD)", double, FreePlaces-1)
		sql = s.let("IF(try_subtract(try_add(%s, %[1]s), %s) = 0, %[1]s, NULL)", half, double)
	}
	result, _ := f.Result(v.Type)
	sql = s.fit(sql, result)
	s.stop(fmt.Sprintf("%s IS NULL AND %s >= %d", sql, count(), least), fmt.Sprintf("the %s for the field %s has more digits than Spark holds", f, field))
	return sql
}

// average rounds half away from zero to 12 places. It takes the remainder off first, so that Spark's division is exact.
func (s *sheet) average(sum, count string) string {
	step := s.let("CAST(%s AS DECIMAL(19, 0)) * 1E-12BD", count)
	rest := s.let("try_mod(%s, %s)", sum, step)
	whole := s.let("try_cast(try_divide(try_cast(try_subtract(%s, %s) AS DECIMAL(38, 12)), CAST(%s AS DECIMAL(19, 0))) AS DECIMAL(38, 12))", sum, rest, count)
	return s.let("%s + IF(abs(%s) + abs(%[2]s) - %s >= 0, IF(%[2]s < 0, -1E-12BD, 1E-12BD), 0)", whole, rest, step)
}

// Aggregate is the records of plan.Aggregate, without their marks.
func Aggregate(op plan.Aggregate, in Relation, out Shape) Relation {
	r, _ := aggregate(op, in, out)
	return r
}

func aggregate(op plan.Aggregate, in Relation, out Shape) (r Relation, gap string) {
	records, results := newSheet(), newSheet()
	calls := []string{"coalesce(min(o), 0L)"}
	values := make([]string, len(op.Measures))
	for i, measure := range op.Measures {
		if !slices.Contains(out.Columns, i) && !measure.Function.CanOverflow() {
			continue
		}
		m := summary{results, in.Shape, op.ByCodePoint, func(call string) string {
			if measure.Where.Is > 0 {
				call += fmt.Sprintf(" FILTER (WHERE CAST(%s AS BIGINT) = %d)", name(measure.Where.Column), measure.Where.Is)
			}
			if !slices.Contains(calls, call) {
				calls = append(calls, call)
			}
			return fmt.Sprint("a", slices.Index(calls, call))
		}}
		v, place := value{sql: "1"}, "o"
		if measure.Column >= 0 {
			v = in.value(measure.Column)
		}
		f := measure.Function
		if measure.Order > 0 && (f == plan.First || f == plan.Last || f == plan.Concatenate) {
			place = records.beside(records.let("row_number() OVER (%s ORDER BY %s)", partition(op.Keys), in.terms(op.Orders[measure.Order-1])))
		}
		switch {
		case f == plan.First && measure.Where.Is == 0 && slices.Contains(op.Keys, measure.Column):
			values[i] = m.over(v.sql)
		case f == plan.First:
			values[i] = m.over("min_by(" + v.sql + ", " + place + ")")
		case f == plan.Last:
			values[i] = m.over("max_by(" + v.sql + ", " + place + ")")
		case f == plan.Concatenate && v.Kind == column.Collection:
			parts := m.over(fmt.Sprintf("collect_list(IF(%s IS NULL, NULL, named_struct('o', %s, 't', %[1]s)))", v.sql, place))
			values[i] = fmt.Sprintf("IF(size(%s) = 0, NULL, flatten(sort_array(%[1]s).t))", parts)
		case f == plan.Concatenate:
			if hasKind(v.Type, column.Float) {
				results.refuse(statisticGap, f, column.Float)
			}
			parts := m.over(fmt.Sprintf("collect_list(IF(%s IS NULL, NULL, named_struct('o', %s, 't', %s)))", v.sql, place, records.beside(records.spell(v, ""))))
			values[i] = fmt.Sprintf("IF(size(%s) = 0, NULL, array_join(sort_array(%[1]s).t, %s))", parts, text(measure.Separator))
		default:
			values[i] = m.of(f, measure.Field, measure.Column)
		}
	}
	for i := range calls {
		calls[i] += fmt.Sprint(" AS a", i)
	}
	groups := "SELECT " + list(calls, ", ", func(call string) string { return call }) + " FROM (" + records.all(in.Query) + ")"
	if len(op.Keys) > 0 {
		groups += " GROUP BY " + list(op.Keys, ", ", name)
	}
	return Relation{Query: results.query(out.selection("a0", "0L", noMarks, func(c int) string { return values[c] }), groups), Shape: out}, cmp.Or(results.gap, records.gap)
}

// MarkedMembers is the keys of the records that have marks. Their o is that of their group, so it repeats.
func MarkedMembers(op plan.Aggregate, in Relation) Relation {
	in = in.Only(op.Keys)
	members := "SELECT " + in.selection("min(o) OVER ("+partition(op.Keys)+")", "g", "m", name) + " FROM (" + in.Query + ")"
	return Relation{Query: "SELECT * FROM (" + members + ") WHERE m IS NOT NULL", Shape: in.Shape, Marked: true}
}

// Running is the records of plan.Running.
func Running(op plan.Running, in Relation, out Shape) Relation {
	r, _ := running(op, in, out)
	return r
}

func running(op plan.Running, in Relation, out Shape) (r Relation, gap string) {
	s := newSheet()
	window := partition(op.Keys) + " ORDER BY o"
	within := func(rows int) func(string) string {
		start := "UNBOUNDED"
		if rows > 0 {
			start = fmt.Sprint(rows - 1)
		}
		return func(call string) string {
			return s.let("%s OVER (%s ROWS BETWEEN %s PRECEDING AND CURRENT ROW)", call, window, start)
		}
	}
	number := func() string { return s.let("CAST(row_number() OVER (%s) AS BIGINT)", window) }
	starts := func() string {
		return s.let("%s = 1%s", number(), list(op.Peers, "", func(c int) string {
			return fmt.Sprintf(" OR NOT (%s <=> %s)", name(c), s.let("lag(%s) OVER (%s)", name(c), window))
		}))
	}
	values := make([]string, len(out.Types))
	for c := range in.Types {
		values[c] = name(c)
	}
	for i, tally := range op.Tallies {
		c, v := len(in.Types)+i, value{sql: "1"}
		if !slices.Contains(out.Columns, c) && !tally.Function.CanOverflow() {
			continue
		} else if tally.Column >= 0 {
			v = in.value(tally.Column)
		}
		switch tally.Function {
		case plan.RowNumber:
			values[c] = number()
		case plan.Leader:
			values[c] = within(0)("first(" + v.sql + ")")
		case plan.Rank:
			values[c] = within(0)(fmt.Sprintf("max(IF(%s, %s, NULL))", starts(), number()))
		case plan.DenseRank:
			values[c] = within(0)("count_if(" + starts() + ")")
		case plan.Previous:
			values[c] = s.let("lag(%s, %d) OVER (%s)", v.sql, tally.Rows, window)
		case plan.FillDown:
			values[c] = within(0)("last(" + v.sql + ", true)")
		default:
			values[c] = summary{s, in.Shape, op.ByCodePoint, within(tally.Rows)}.of(tally.Function, tally.Field, tally.Column)
		}
	}
	return Relation{Query: s.query(out.selection("o", "g", "m", func(c int) string { return values[c] }), in.Query), Shape: out, Marked: in.Marked}, s.gap
}
