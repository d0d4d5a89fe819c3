package engine_test

// This file is every plan operation again, row by row, on Go's own big numbers.

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// A value is nil, a *big.Rat, a float64, a bool, or a string, as text and dates are.
type value = any

type row struct {
	values []value
	marks  []mark
	line   int64
	// sources are the scans' rows that it was made of.
	sources []place
}

type place struct {
	port plan.Port
	row  int
}

type mark struct {
	severity column.Severity
	object   string
	line     int64
}

func (r row) with(values ...value) row {
	r.values = slices.Concat(r.values, values)
	return r
}

func (r row) marked(severity column.Severity, object string) row {
	r.marks = append(slices.Clone(r.marks), mark{severity, object, r.line})
	return r
}

func (r row) firstError() (mark, bool) {
	i := slices.IndexFunc(r.marks, func(m mark) bool { return m.severity == column.Error })
	if i < 0 {
		return mark{}, false
	}
	return r.marks[i], true
}

// plain knows what the test put into a plan: each scan's rows and each formula's meaning.
type plain struct {
	results  map[plan.Port][]row
	formulas map[*expr.Expr]func([]value) (v value, failed bool)
}

func (p *plain) run(n *plan.Node) {
	var in [][]row
	for _, port := range n.Inputs {
		in = append(in, p.results[port])
	}
	out := make([][]row, len(n.Outputs))
	switch op := n.Op.(type) {
	case plan.Series:
		for i := range op.Count {
			out[0] = append(out[0], row{}.with(big.NewRat(int64(i+1), 1)))
		}
	case plan.Values:
		for i := range op.Columns[0].Len() {
			var r row
			for _, v := range op.Columns {
				r = r.with(rat(v.String(i)))
			}
			out[0] = append(out[0], r)
		}
	case plan.Mark:
		for _, r := range in[0] {
			if r.values[op.Condition] == true {
				r = r.marked(op.Severity, n.Object)
			}
			out[0] = append(out[0], r)
		}
	case plan.Describe:
		for _, r := range in[0] {
			out[0] = append(out[0], plainDescription(op, r))
		}
	case plan.Stack:
		for _, r := range in[0] {
			for _, group := range op.Groups {
				out[0] = append(out[0], r.with(picked(r, group)...))
			}
		}
	case plan.Split:
		for _, r := range in[0] {
			text, known := r.values[op.Column].(string)
			for i, part := range strings.Split(text, op.Separator) {
				out[0] = append(out[0], r.with(map[bool]value{true: part}[known], big.NewRat(int64(i+1), 1)))
			}
		}
	case plan.Call: // see numbering
		for i, r := range in[0] {
			if r = r.with(big.NewRat(int64(i), 1)); i%7 == 6 {
				r = r.marked(column.Error, n.Object)
			}
			out[0] = append(out[0], r)
		}
	case plan.Compute:
		for _, r := range in[0] {
			for _, formula := range op.Formulas {
				v, failed := p.formulas[formula.Value](r.values)
				if r = r.with(v); failed {
					r = r.marked(column.Error, n.Object)
				}
			}
			out[0] = append(out[0], r)
		}
	case plan.Filter:
		for _, r := range in[0] {
			if r.values[op.Column] == true {
				out[0] = append(out[0], r)
			} else {
				out[1] = append(out[1], r)
			}
		}
	case plan.Screen:
		for _, r := range in[0] {
			if slices.ContainsFunc(r.marks, func(m mark) bool { return m.severity == column.Error && !slices.Contains(op.Except, m.object) }) {
				out[1] = append(out[1], r)
			} else {
				out[0] = append(out[0], r)
			}
		}
	case plan.Unmark:
		for _, r := range in[0] {
			r.marks = slices.DeleteFunc(slices.Clone(r.marks), func(m mark) bool { return !slices.Contains(op.Except, m.object) })
			out[0] = append(out[0], r)
		}
	case plan.Running:
		out[0] = plainRunning(n, op, in[0])
	case plan.Sort:
		out[0] = slices.Clone(in[0])
		slices.SortStableFunc(out[0], func(a, b row) int { return compareRows(op.Ordering, a, b) })
	case plan.Ordered:
		out[0] = in[0]
	case plan.Union:
		for i, rows := range in {
			for _, r := range rows {
				out[0] = append(out[0], row{picked(r, op.Columns[i]), r.marks, r.line, r.sources})
			}
		}
	case plan.Join:
		out = plainJoin(op, in[0], in[1], len(n.Inputs[0].Types()))
	case plan.Aggregate:
		out[0] = plainAggregate(n, op, in[0])
	}
	for i, rows := range out {
		p.results[n.Port(i)] = rows
	}
}

func picked(r row, columns []int) []value {
	values := make([]value, len(columns))
	for i, c := range columns {
		if c >= 0 {
			values[i] = r.values[c]
		}
	}
	return values
}

// plainDescription gives the status, the counts, the object and the line. The other fields are not compared.
func plainDescription(op plan.Describe, r row) row {
	var counts [2]int64
	var object, line value
	at := r.line
	for _, m := range slices.Backward(r.marks) {
		if counts[m.severity]++; m.severity == column.Error || !op.ErrorsOnly {
			object, at = m.object, m.line
		}
	}
	status := "ok"
	if counts[column.Error] > 0 {
		status = "error"
	} else if counts[column.Warning] > 0 {
		status = "warning"
	}
	if at > 0 {
		line = big.NewRat(at, 1)
	}
	return r.with(status, big.NewRat(counts[0], 1), big.NewRat(counts[1], 1), nil, object, nil, nil, nil, line)
}

func plainRunning(n *plan.Node, op plan.Running, in []row) (out []row) {
	var groups [][]row
	for _, r := range in {
		number := slices.IndexFunc(groups, func(g []row) bool { return sameKeys(g[0], op.Keys, r, op.Keys, true) })
		if number < 0 {
			number, groups = len(groups), append(groups, nil)
		}
		groups[number] = append(groups[number], r)
		for _, tally := range op.Tallies {
			v := plainTally(n, op, tally, groups[number])
			if !fits(v, n.Outputs[0][len(r.values)]) {
				v, r = nil, r.marked(column.Error, n.Object)
			}
			r = r.with(v)
			for _, used := range usedRows(tally, groups[number]) {
				r.sources = slices.Concat(r.sources, used.sources)
			}
		}
		out = append(out, r)
	}
	return out
}

// usedRows lists those whose values the last one's tally has.
func usedRows(tally plan.Tally, sofar []row) []row {
	switch tally.Function {
	case plan.RowNumber, plan.Leader, plan.Rank, plan.DenseRank:
		return nil
	case plan.Previous:
		sofar = sofar[:max(len(sofar)-tally.Rows, 0)]
		return sofar[max(len(sofar)-1, 0):]
	case plan.FillDown:
		sofar = slices.DeleteFunc(slices.Clone(sofar), func(r row) bool { return r.values[tally.Column] == nil })
		return sofar[max(len(sofar)-1, 0):]
	}
	return sofar[max(len(sofar)-cmp.Or(tally.Rows, len(sofar)), 0):]
}

func plainTally(n *plan.Node, op plan.Running, tally plan.Tally, sofar []row) value {
	if tally.Function == plan.Leader {
		return sofar[0].values[tally.Column]
	}
	values, of := valuesOf(n, sofar, tally.Column)
	rank, dense := 1, 1
	for i := 1; i < len(sofar); i++ {
		if !sameKeys(sofar[i-1], op.Peers, sofar[i], op.Peers, true) {
			rank, dense = i+1, dense+1
		}
	}
	if number, ok := map[plan.Function]int{plan.RowNumber: len(sofar), plan.Rank: rank, plan.DenseRank: dense}[tally.Function]; ok {
		return big.NewRat(int64(number), 1)
	}
	switch {
	case tally.Function == plan.Previous:
		return append(make([]value, tally.Rows), values...)[len(values)-1]
	case tally.Function == plan.FillDown:
		known := slices.DeleteFunc(append([]value{nil}, values...), func(v value) bool { return v == nil })
		return append([]value{nil}, known...)[len(known)]
	case tally.Rows > 0:
		values = values[max(len(values)-tally.Rows, 0):]
	}
	return plainMeasure(plan.Measure{Function: tally.Function}, values, of, op.ByCodePoint)
}

// valuesOf lists one column of some rows. The column -1 is true in each.
func valuesOf(n *plan.Node, rows []row, c int) (values []value, of column.Type) {
	for _, r := range rows {
		if c < 0 {
			values = append(values, true)
		} else {
			values, of = append(values, r.values[c]), n.Inputs[0].Types()[c]
		}
	}
	return values, of
}

func inRanges(ranges []plan.Range, l, r row) bool {
	for _, span := range ranges {
		v, bounds := l.values[span.Left], picked(r, []int{span.From, span.To})
		if span.Differs {
			if v == nil || bounds[0] != nil && compareValues(v, bounds[0], span.ByCodePoint) == 0 {
				return false
			}
		} else if v == nil ||
			bounds[0] != nil && compareValues(v, bounds[0], span.ByCodePoint) < int(column.Bool(span.WithoutFrom)) ||
			bounds[1] != nil && compareValues(bounds[1], v, span.ByCodePoint) < int(column.Bool(span.WithoutTo)) {
			return false
		}
	}
	return true
}

var dictionary = collate.New(language.Und)

func compareValues(a, b value, byCodePoint bool) int {
	switch a := a.(type) {
	case *big.Rat:
		return a.Cmp(b.(*big.Rat))
	case float64:
		return cmp.Compare(a, b.(float64))
	case bool:
		return cmp.Compare(column.Bool(a), column.Bool(b.(bool)))
	}
	if byCodePoint {
		return strings.Compare(a.(string), b.(string))
	}
	return cmp.Or(dictionary.CompareString(a.(string), b.(string)), strings.Compare(a.(string), b.(string)))
}

func compareRows(ordering plan.Ordering, a, b row) int {
	for _, key := range ordering.Keys {
		x, y := a.values[key.Column], b.values[key.Column]
		order := int(column.Bool(x == nil) - column.Bool(y == nil))
		if x != nil && y != nil {
			if order = compareValues(x, y, ordering.ByCodePoint); key.Descending {
				order = -order
			}
		} else if ordering.NullsLowest && !key.Descending {
			order = -order
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

func sameKeys(a row, aKeys []int, b row, bKeys []int, nullsEqual bool) bool {
	for i := range aKeys {
		x, y := a.values[aKeys[i]], b.values[bKeys[i]]
		if x == nil || y == nil {
			if !nullsEqual || x != nil || y != nil {
				return false
			}
		} else if compareValues(x, y, true) != 0 {
			return false
		}
	}
	return true
}

func plainJoin(op plan.Join, left, right []row, leftWidth int) [][]row {
	out, matched := make([][]row, 3), make([]bool, len(right))
	for _, l := range left {
		var pairs []row
		for i, r := range right {
			if sameKeys(l, op.LeftKeys, r, op.RightKeys, op.NullsEqual) && inRanges(op.Ranges, l, r) {
				matched[i] = true
				pairs = append(pairs, row{slices.Concat(l.values, picked(r, op.Carried)), slices.Concat(l.marks, r.marks), l.line, slices.Concat(l.sources, r.sources)})
			}
		}
		switch {
		case pairs == nil:
			if out[1] = append(out[1], l); op.KeepLeft {
				pairs = []row{l.with(make([]value, len(op.Carried))...)}
			}
		case op.Pick == plan.FirstMatch:
			pairs = pairs[:1]
		case op.Pick == plan.LastMatch:
			pairs = pairs[len(pairs)-1:]
		}
		out[0] = append(out[0], pairs...)
	}
	for i, r := range right {
		if !matched[i] && (op.Unmatched || op.KeepRight) {
			if out[2] = append(out[2], r); op.KeepRight {
				out[0] = append(out[0], row{slices.Concat(make([]value, leftWidth), picked(r, op.Carried)), r.marks, r.line, r.sources})
			}
		}
	}
	return out
}

func plainAggregate(n *plan.Node, op plan.Aggregate, in []row) (out []row) {
	var groups [][]row
	for _, r := range in {
		i := slices.IndexFunc(groups, func(g []row) bool { return sameKeys(g[0], op.Keys, r, op.Keys, true) })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	if len(op.Keys) == 0 && groups == nil {
		groups = [][]row{nil}
	}
	for _, group := range groups {
		var r row
		for _, member := range group {
			r.sources = append(r.sources, member.sources...)
		}
		if slices.ContainsFunc(group, func(r row) bool { return len(r.marks) > 0 }) {
			r = r.marked(column.Warning, n.Object)
		}
		for i, measure := range op.Measures {
			ordered := slices.Clone(group)
			if f := measure.Function; measure.Order > 0 && (f == plan.First || f == plan.Last || f == plan.Concatenate) {
				slices.SortStableFunc(ordered, func(a, b row) int { return compareRows(op.Orders[measure.Order-1], a, b) })
			}
			values, of := valuesOf(n, slices.DeleteFunc(ordered, func(r row) bool {
				where := measure.Where
				return where.Is > 0 && show(r.values[where.Column], column.Type{}) != fmt.Sprint(where.Is)
			}), measure.Column)
			v := plainMeasure(measure, values, of, op.ByCodePoint)
			if !fits(v, n.Outputs[0][i]) {
				v, r = nil, r.marked(column.Error, n.Object)
			}
			r = r.with(v)
		}
		out = append(out, r)
	}
	return out
}

func plainMeasure(m plan.Measure, all []value, of column.Type, byCodePoint bool) value {
	values := slices.DeleteFunc(slices.Clone(all), func(v value) bool { return v == nil })
	order := func(a, b value) int { return compareValues(a, b, byCodePoint) }
	sorted := slices.SortedStableFunc(slices.Values(values), order)
	switch {
	case m.Function == plan.Count:
		return big.NewRat(int64(len(values)), 1)
	case m.Function == plan.CountDistinct:
		return big.NewRat(int64(len(slices.CompactFunc(sorted, func(a, b value) bool { return order(a, b) == 0 }))), 1)
	case len(values) == 0:
		return nil
	case m.Function == plan.First:
		return all[0]
	case m.Function == plan.Last:
		return all[len(all)-1]
	case m.Function == plan.Min:
		return slices.MinFunc(values, order)
	case m.Function == plan.Max:
		return slices.MaxFunc(values, order)
	case m.Function == plan.Concatenate:
		var texts []string
		for _, v := range values {
			texts = append(texts, show(v, of))
		}
		return strings.Join(texts, m.Separator)
	}
	exact := statistic(m.Function, sorted)
	switch {
	case exact == nil:
		return nil
	case of.Kind == column.Float:
		f, _ := exact.Float64()
		return f
	case m.Function == plan.Sum || m.Function == plan.Median:
		return exact
	}
	return rat(exact.FloatString(12))
}

func statistic(f plan.Function, sorted []value) *big.Rat {
	numbers, sum := make([]*big.Rat, len(sorted)), new(big.Rat)
	for i, v := range sorted {
		if numbers[i], _ = v.(*big.Rat); numbers[i] == nil {
			numbers[i] = new(big.Rat).SetFloat64(v.(float64))
		}
		sum.Add(sum, numbers[i])
	}
	n := int64(len(numbers))
	mean, spread := new(big.Rat).Quo(sum, big.NewRat(n, 1)), new(big.Rat)
	switch {
	case f == plan.Sum:
		return sum
	case f == plan.Average:
		return mean
	case f == plan.Median:
		return spread.Add(numbers[(n-1)/2], numbers[n/2]).Quo(spread, big.NewRat(2, 1))
	case n == 1:
		return nil
	}
	for _, number := range numbers {
		off := new(big.Rat).Sub(number, mean)
		spread.Add(spread, off.Mul(off, off))
	}
	if spread.Quo(spread, big.NewRat(n-1, 1)); f == plan.StandardDeviation {
		root := new(big.Float).SetPrec(1000).SetRat(spread)
		spread, _ = root.Sqrt(root).Rat(nil)
	}
	return spread
}

func rat(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

// fits reports whether a value is in the range of its type.
func fits(v value, t column.Type) bool {
	r, isNumber := v.(*big.Rat)
	switch {
	case !isNumber:
		return true
	case t.Kind == column.Integer:
		return r.Num().IsInt64()
	}
	return len(strings.TrimLeft(strings.NewReplacer("-", "", ".", "").Replace(show(v, t)), "0")) <= 38
}

func show(v value, t column.Type) string {
	switch v := v.(type) {
	case nil:
		return "<null>"
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case *big.Rat:
		if t.Scale == column.AnyScale {
			places, _ := v.FloatPrec()
			return v.FloatString(places)
		}
		return v.FloatString(t.Scale)
	}
	return fmt.Sprint(v)
}
