package sqlgen

import (
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// A Relation is the records of a port. Its query has c0, c1 and so on for Columns, and three hidden ones:
// o, which no two records share, puts them in order; g is the column.Origin; m is the marks, or null.
type Relation struct {
	Query string
	Shape
	// Marked says that some record may have marks, and InOrder that Spark keeps the records sorted by o.
	Marked, InOrder bool
}

// A Shape is the types of a port, and those of its columns that are read.
type Shape struct {
	Types   []column.Type
	Columns []int
	// ranked are the columns of text that have their place in a dictionary beside them.
	ranked []int
}

const noMarks = "CAST(NULL AS BINARY)"

func name(c int) string { return fmt.Sprint("c", c) }

func (s Shape) value(c int) value { return value{sql: name(c), Type: s.Types[c]} }

// selection lists the hidden columns and the others.
func (s Shape) selection(o, g, m string, each func(c int) string) string {
	return fmt.Sprintf("%s AS o, %s AS g, %s AS m", o, g, m) + list(s.Columns, "", func(c int) string { return ", " + each(c) + " AS " + name(c) })
}

// Only leaves out the other columns.
func (r Relation) Only(columns []int) Relation {
	r.Columns = slices.Compact(slices.Sorted(slices.Values(columns)))
	return r
}

// Count is a query for the number of records.
func (r Relation) Count() string { return "SELECT count(*) FROM (" + r.Query + ")" }

// Fetch is a query for o, g, m and the columns, in order, each in its Carrier.
func (r Relation) Fetch() string {
	return r.inOrder(r.selection("o", "g", "m", func(c int) string { return carried(name(c), r.Types[c]) }))
}

func (r Relation) inOrder(selection string) string {
	if r.InOrder {
		return "SELECT " + selection + " FROM (" + r.Query + ")"
	}
	return "SELECT " + selection + " FROM (" + r.Query + ") ORDER BY o"
}

// Sent is the records of some views, which hold what Fetch gives.
func Sent(views []string, s Shape, marked bool) Relation {
	all := list(views, " UNION ALL ", func(view string) string { return "SELECT * FROM " + view })
	return Relation{"SELECT " + s.selection("o", "g", "m", func(c int) string { return arrived(name(c), s.Types[c]) }) + " FROM (" + all + ")", s, marked, true}
}

// Nothing has no records.
func Nothing(s Shape) Relation {
	return Relation{"SELECT " + s.selection("0L", "0L", noMarks, func(c int) string { return null(s.Types[c]) }) + " WHERE false", s, false, true}
}

// Before keeps the records before a place in the order.
func (r Relation) Before(o int64) Relation {
	r.Query = fmt.Sprintf("SELECT * FROM (%s) WHERE o < %dL", r.Query, o)
	return r
}

// First keeps some records from the start.
func (r Relation) First(count int) Relation {
	r.Query, r.InOrder = fmt.Sprintf("SELECT * FROM (%s) ORDER BY o LIMIT %d", r.Query, count), true
	return r
}

// Renumbered gives a few records places from 0 on, in any order.
func (r Relation) Renumbered() Relation {
	r.Query = fmt.Sprintf("SELECT %s FROM (%s)", r.selection("monotonically_increasing_id()", "g", "m", name), inOnePart(r.Query))
	return r
}

// WithMarks gives records the marks of those with the same o in a small relation.
func (r Relation) WithMarks(marks Relation) Relation {
	r.Query = fmt.Sprintf("SELECT /*+ BROADCAST(p) */ %s FROM (%s) r LEFT JOIN (%s) p ON r.o = p.o",
		r.selection("r.o", "r.g", "p.m", func(c int) string { return "r." + name(c) }), r.Query, marks.Query)
	r.Marked = true
	return r
}

// numbered sorts a query that has g, m and the columns, and numbers its records. The numbers
// differ from one execution to the next, so the result must be cached before it is read twice.
func numbered(query, order string, s Shape, marked bool) Relation {
	return Relation{fmt.Sprintf("SELECT %s FROM (SELECT * FROM (%s) ORDER BY %s)", s.selection("monotonically_increasing_id()", "g", "m", name), query, order), s, marked, true}
}

// Series is the records of plan.Series.
func Series(op plan.Series, out Shape) Relation {
	return Relation{fmt.Sprintf("SELECT %s FROM range(1, %dL, 1, %d)", out.selection("id", "0L", noMarks, func(int) string { return "id" }), op.Count+1, min(1+op.Count>>20, 2000)), out, false, true}
}

// Sort is the records of plan.Sort.
func Sort(op plan.Sort, in Relation, out Shape) Relation {
	return numbered(in.Query, in.terms(op.Ordering), out, in.Marked)
}

// Disorder is the first record that breaks the promise of plan.Ordered, and the one before it.
func Disorder(op plan.Ordered, in Relation) Relation {
	s := newSheet()
	broken := fmt.Sprint(op.Strict)
	for _, key := range slices.Backward(op.Keys) {
		own := s.let("%s", in.key(key.Column, op.ByCodePoint))
		before, wrong := s.let("lag(%s) OVER (ORDER BY o)", own), ">"
		if key.Descending {
			wrong = "<"
		}
		late := before // the one that may not be null
		if op.NullsLowest && !key.Descending {
			late = own
		}
		broken = fmt.Sprintf("IF(%s <=> %s, %s, coalesce(%[1]s %[4]s %[2]s, %[5]s IS NULL))", before, own, broken, wrong, late)
	}
	previous := s.let("lag(o) OVER (ORDER BY o)")
	first := s.query(fmt.Sprintf("o AS place, %s AS previous, %s AS broken", previous, broken), in.Query)
	in.Query = fmt.Sprintf("SELECT r.* FROM (%s) r JOIN (SELECT * FROM (%s) WHERE broken AND previous IS NOT NULL ORDER BY place LIMIT 1) ON o IN (place, previous)", in.Query, first)
	in.InOrder = false
	return in
}

func picked(columns []int, offset int, types []column.Type) func(int) string {
	return func(c int) string {
		if c < offset {
			return name(c)
		} else if columns[c-offset] < 0 {
			return null(types[c])
		}
		return name(columns[c-offset])
	}
}

// Union is the records of plan.Union.
func Union(op plan.Union, in []Relation, out Shape) Relation {
	var parts []string
	marked := false
	for i, r := range in {
		parts, marked = append(parts, fmt.Sprintf("SELECT %d AS part, %s FROM (%s)", i, out.selection("o", "g", "m", picked(op.Columns[i], 0, out.Types)), r.Query)), marked || r.Marked
	}
	return numbered(strings.Join(parts, " UNION ALL "), "part, o", out, marked)
}

// Stack is the records of plan.Stack.
func Stack(op plan.Stack, in Relation, out Shape) Relation {
	width := len(in.Types)
	selection := out.selection("o", "g", "m", func(c int) string {
		if c < width {
			return name(c)
		}
		return "array(" + list(op.Groups, ", ", func(group []int) string { return picked(group, width, out.Types)(c) }) + ")[part]"
	})
	return numbered(fmt.Sprintf("SELECT part, %s FROM (%s) LATERAL VIEW explode(slice(sequence(0, %d), 1, %[3]d)) AS part", selection, in.Query, len(op.Groups)), "o, part", out, in.Marked)
}

// Split is the records of plan.Split.
func Split(op plan.Split, in Relation, out Shape) Relation {
	selection := out.selection("o", "g", "m", func(c int) string {
		return []string{name(c), "piece", "coalesce(part, 0) + 1L"}[max(c+1-len(in.Types), 0)]
	})
	return numbered(fmt.Sprintf("SELECT part, %s FROM (%s) LATERAL VIEW OUTER posexplode(split(%s, %s, -1)) AS part, piece",
		selection, in.Query, name(op.Column), text(escaped(op.Separator))), "o, part", out, in.Marked)
}

// Unnest is the records of plan.Unnest.
func Unnest(op plan.Unnest, in Relation, out Shape) Relation {
	selection := out.selection("o", "g", "m", func(c int) string {
		if c < len(in.Types) {
			return name(c)
		}
		return fmt.Sprint("item.f", c-len(in.Types))
	})
	return numbered(fmt.Sprintf("SELECT part, %s FROM (%s) LATERAL VIEW posexplode(%s) AS part, item", selection, in.Query, name(op.Column)), "o, part", out, in.Marked)
}
