package engine_test

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

// A generator grows a plan, and works out its plain results as it goes.
type generator struct {
	*rand.Rand
	plain
	ports  []plan.Port
	phased bool
	// presorted is given to the operation that is being added, and to its checks of order.
	presorted *plan.Presorted
	// checks write all the columns of each aggregate, and the tallies.
	checks []*plan.Node
	// vague has the columns whose values the plain version gives only roughly, which nothing may build on.
	vague map[plan.Port][]bool
}

var samples = []struct {
	t     column.Type
	texts []string
}{
	{column.Integer.Type(), []string{"0", "1", "2", "3", "-1", "7", "oops"}},
	{column.Integer.Type(), []string{"1", "2", "256", "9223372036854775807", "-9223372036854775808", "4000000000"}},
	{column.DecimalType(2), []string{"0", "1.5", "-1.50", "2.25", "92233720368547758.07", "92233720368547758.08", "-999999999999999999999999999999999999.99", "1.005"}},
	{column.Decimal.Type(), []string{"1.5", "1.50", "0", "-0.001", "10", "123456789012345678901234.5", "-7"}},
	{column.Float.Type(), []string{"0", "-0", "0.5", "-2.25", "1024", "3"}},
	{column.Text.Type(), []string{"a", "A", "b", "Émile", "emile", "Zoe", `""`, "a\x01", `"x,` + "\n" + `y"`, "fifteen letters", "sixteen letters!", "sixteen letters?", strings.Repeat("long ", 60)}},
	{column.Date.Type(), []string{"2024-02-29", "1969-12-31", "0001-01-01", "2023-02-29"}},
	{column.Boolean.Type(), []string{"true", "false"}},
}

func newGenerator(t *testing.T, seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), vague: map[plan.Port][]bool{}}
	g.results, g.formulas = map[plan.Port][]row{}, map[*expr.Expr]func([]value) (value, bool){}
	for range 2 {
		g.addScan(t)
	}
	return g
}

func (g *generator) addScan(t *testing.T) {
	var layout column.Layout
	for i, sample := range samples {
		layout = append(layout, column.Field{Name: fmt.Sprint("field", i), Type: sample.t})
	}
	object := fmt.Sprint("Scan", len(g.ports))
	content := strings.Join(layout.Names(), ",") + "\n"
	var rows []row
	for range []int{0, 1, 8, 25, 70}[g.IntN(5)] {
		r := row{line: int64(strings.Count(content, "\n") + 1)}
		var cells []string
		for i, sample := range samples {
			text := sample.texts[g.IntN(len(sample.texts))]
			if g.IntN(6) == 0 && i != 1 { // never a blank line
				text = ""
			}
			v, bad := plainRead(text, sample.t)
			if cells, r = append(cells, text), r.with(v); bad {
				r = r.marked(column.Error, object)
			}
		}
		content, rows = content+strings.Join(cells, ",")+"\n", append(rows, r)
	}
	node := plan.New(scanOf(t, layout, content))
	node.Object, node.KeepErrors = object, true
	for i := range rows {
		rows[i].sources = []place{{node.Port(0), i}}
	}
	g.results[node.Port(0)], g.vague[node.Port(0)] = rows, make([]bool, len(layout))
	g.ports = append(g.ports, node.Port(0))
}

func plainRead(text string, t column.Type) (v value, bad bool) {
	switch {
	case text == "":
		return nil, false
	case text == "oops" || text == "1.005" || text == "2023-02-29":
		return nil, true
	case t.Kind == column.Float:
		f, _ := rat(text).Float64() // there is only one zero
		return f, false
	case t.Kind.IsNumber():
		return rat(text), false
	case t.Kind == column.Boolean:
		return text == "true", false
	}
	return strings.Trim(text, `"`), false
}

// port picks a port, more often a late one.
func (g *generator) port() plan.Port {
	return g.ports[max(g.IntN(len(g.ports)), g.IntN(len(g.ports)))]
}

func anyType(column.Type) bool { return true }

func ofType(t column.Type) func(column.Type) bool {
	return func(other column.Type) bool { return other == t }
}

// columns picks up to n columns of fitting types, which may repeat.
func (g *generator) columns(port plan.Port, n int, fitting func(column.Type) bool) (picked []int) {
	var all []int
	for c, t := range port.Types() {
		if fitting(t) && !g.vague[port][c] {
			all = append(all, c)
		}
	}
	for len(all) > 0 && len(picked) < n {
		picked = append(picked, all[g.IntN(len(all))])
	}
	return picked
}

func (g *generator) chance() bool { return g.IntN(2) == 0 }

func (g *generator) add(op plan.Op, inputs ...plan.Port) *plan.Node {
	node := plan.New(op, inputs...)
	node.Object, node.KeepErrors = fmt.Sprintf("%T#%d", op, len(g.ports)), true
	node.Phase, node.Presorted = node.Phase+int(column.Bool(g.phased && g.IntN(4) == 0)), g.presorted
	g.run(node)
	for i, types := range node.Outputs {
		vague := make([]bool, len(types))
		switch op := op.(type) {
		case plan.Series, plan.Values, plan.Union, plan.Aggregate:
		case plan.Join:
			copy(vague, g.vague[inputs[i/2]])
			for j, c := range op.Carried[:len(op.Carried)*int(column.Bool(i == 0))] {
				vague[len(inputs[0].Types())+j] = g.vague[inputs[1]][c]
			}
		case plan.Describe:
			copy(vague, slices.Concat(g.vague[inputs[0]], []bool{false, false, false, true, false, true, true, true, false}))
		default:
			copy(vague, g.vague[inputs[0]])
		}
		if g.vague[node.Port(i)] = vague; len(g.results[node.Port(i)]) <= 400 {
			g.ports = append(g.ports, node.Port(i))
		}
	}
	last := len(g.ports) - 1
	if i := slices.Index(g.ports, node.Port(0)); i >= 0 {
		g.ports[i], g.ports[last] = g.ports[last], g.ports[i]
	}
	return node
}

func (g *generator) addOperation() {
	in := g.port()
	defer func() { g.presorted = nil }()
	switch g.IntN(20) {
	case 0:
		g.compute(in)
	case 1:
		if conditions := g.columns(in, 1, ofType(column.Boolean.Type())); conditions != nil {
			g.add(plan.Filter{Column: conditions[0]}, in)
		}
	case 2:
		except := []string{"Scan0"}[:g.IntN(2)]
		g.add([]plan.Op{plan.Screen{Except: except}, plan.Unmark{Except: except}}[g.IntN(2)], in)
	case 3, 12:
		g.running(in)
	case 4, 5:
		ordering := g.ordering(in)
		if sorted := g.add(plan.Sort{Ordering: ordering}, in); g.chance() {
			g.add(plan.Ordered{Ordering: ordering}, sorted.Port(0))
		}
	case 6:
		g.union(in, g.port(), g.port())
	case 7, 8, 9, 17:
		other := g.port()
		if g.IntN(10) == 0 {
			numbers, _ := column.Conversion{To: column.Integer.Type()}.Read("2")
			other = g.add([]plan.Op{plan.Series{Count: g.IntN(4)}, plan.Values{Columns: []*column.Vector{numbers}}}[g.IntN(2)]).Port(0)
		}
		g.join(in, other)
	case 13:
		for _, c := range g.columns(in, 1, ofType(column.Boolean.Type())) {
			g.add(plan.Mark{Condition: c, Severity: column.Severity(g.IntN(2)), Cause: "%s", Shown: [][]int{g.columns(in, 2, anyType)}}, in)
		}
	case 18, 19:
		use := plan.Use{System: fmt.Sprint(g.IntN(2)), Effect: plan.Effect(g.IntN(4)), Locks: g.chance()}
		if g.IntN(3) == 0 {
			use = plan.Use{System: "steps", Effect: plan.Changes, Anywhere: true}
		}
		g.add(plan.Call{Service: numbering, Columns: g.columns(in, 1, anyType), Layout: column.Layout{{Type: column.Integer.Type()}}, Use: use}, in)
	case 14:
		g.add(plan.Describe{ErrorsOnly: g.chance()}, in)
	case 15:
		types, groups := g.sameTypes(in, in, in)
		g.add(plan.Stack{Types: types, Groups: groups}, in)
	case 16:
		for _, c := range g.columns(in, 1, ofType(column.Text.Type())) {
			g.add(plan.Split{Column: c, Separator: []string{"e", " l"}[g.IntN(2)]}, in)
		}
	default:
		g.aggregate(in)
	}
}

// clustered now and then sorts records by the keys that will group them.
func (g *generator) clustered(in plan.Port, keys []int) plan.Port {
	var ordering plan.Ordering
	for _, key := range keys {
		ordering.Keys = append(ordering.Keys, plan.SortKey{Column: key, Descending: g.chance()})
	}
	if len(keys) == 0 || g.IntN(3) > 0 {
		return in
	}
	if g.chance() {
		return g.promised([]plan.Port{in}, keys)[0]
	}
	return g.add(plan.Sort{Ordering: ordering}, in).Port(0)
}

// promised sorts some ports alike, each by its own keys, and starts a presorted part behind them.
func (g *generator) promised(ports []plan.Port, keys ...[]int) []plan.Port {
	orderings, descending := make([]plan.Ordering, len(ports)), g.chance()
	for i := range ports {
		for _, key := range keys[i] {
			orderings[i].Keys = append(orderings[i].Keys, plan.SortKey{Column: key, Descending: descending})
		}
		ports[i] = g.add(plan.Sort{Ordering: orderings[i]}, ports[i]).Port(0)
	}
	g.presorted = new(plan.Presorted)
	for i := range ports {
		ports[i] = g.add(plan.Ordered{Ordering: orderings[i]}, ports[i]).Port(0)
	}
	return ports
}

// numbering answers each record with its number, and refuses every seventh.
var numbering = format.ServiceFunc(func(context.Context, bool) (format.Session, error) {
	var count int64
	return format.InTurn{Call: func(a *column.Arena, b *column.Batch) (format.Answer, error) {
		answer := format.Answer{Columns: []*column.Vector{a.Vector(column.Integer.Type(), b.Len)}}
		for row := range b.Len {
			if answer.Columns[0].Values[row], count = count, count+1; count%7 == 0 {
				answer.Faults = append(answer.Faults, format.Fault{Row: row, Cause: "seventh"})
			}
		}
		return answer, nil
	}}, nil
})

func (g *generator) ordering(in plan.Port) plan.Ordering {
	ordering := plan.Ordering{NullsLowest: g.chance(), ByCodePoint: g.chance()}
	for _, c := range g.columns(in, 1+g.IntN(3), anyType) {
		ordering.Keys = append(ordering.Keys, plan.SortKey{Column: c, Descending: g.chance()})
	}
	return ordering
}

// compute adds a remainder, which can fail, and a comparison of it.
func (g *generator) compute(in plan.Port) *plan.Node {
	operands := g.columns(in, 2, ofType(column.Integer.Type()))
	if operands == nil {
		return in.Node
	}
	integer, next := column.Integer.Type(), len(in.Types())
	rest, _ := expr.Call("%", expr.Column(operands[0], integer), expr.Column(operands[1], integer))
	g.formulas[rest] = func(values []value) (value, bool) {
		a, _ := values[operands[0]].(*big.Rat)
		b, _ := values[operands[1]].(*big.Rat)
		if a == nil || b == nil || b.Sign() == 0 {
			return nil, a != nil && b != nil
		}
		return new(big.Rat).SetInt(new(big.Int).Rem(a.Num(), b.Num())), false
	}
	positive, _ := expr.Call(">", expr.Column(next, integer), expr.Integer(0))
	g.formulas[positive] = func(values []value) (value, bool) {
		return values[next] != nil && values[next].(*big.Rat).Sign() > 0, false
	}
	return g.add(plan.Compute{Formulas: []plan.Formula{{Value: rest}, {Value: positive}}}, in)
}

// comparisons adds formulas that cannot fail, of which many are alike or have a part of another.
func (g *generator) comparisons(in plan.Port) *plan.Node {
	var op plan.Compute
	for range 1 + g.IntN(3) {
		c, bound, negated := g.columns(in, 1, ofType(column.Integer.Type()))[0], g.Int64N(2), g.IntN(3) == 0
		formula := expr.Must(">", expr.Column(c, column.Integer.Type()), expr.Integer(bound))
		if negated {
			formula = expr.Must("not", formula)
		}
		g.formulas[formula] = func(values []value) (value, bool) {
			return (values[c] != nil && values[c].(*big.Rat).Cmp(big.NewRat(bound, 1)) > 0) != negated, false
		}
		op.Formulas = append(op.Formulas, plan.Formula{Value: formula})
	}
	return g.add(op, in)
}

func (g *generator) union(inputs ...plan.Port) {
	types, columns := g.sameTypes(inputs...)
	g.add(plan.Union{Types: types, Columns: columns}, inputs...)
}

// sameTypes picks a column of each type from each port, or now and then none.
func (g *generator) sameTypes(ports ...plan.Port) (types []column.Type, columns [][]int) {
	columns = make([][]int, len(ports))
	for _, sample := range samples {
		types = append(types, sample.t)
		for i, port := range ports {
			columns[i] = append(columns[i], append(g.columns(port, min(g.IntN(8), 1), ofType(sample.t)), -1)[0])
		}
	}
	return types, columns
}

func (g *generator) running(in plan.Port) {
	op := plan.Running{Keys: g.columns(in, g.IntN(3), anyType), Peers: g.columns(in, g.IntN(3), anyType), ByCodePoint: g.chance()}
	if in = g.clustered(in, op.Keys); g.chance() && g.presorted == nil { // where row numbers start anew
		op.Tallies, in = []plan.Tally{{Function: plan.Leader, Column: len(in.Types())}}, g.add(rank(), in).Port(0)
	}
	for _, f := range []plan.Function{plan.RowNumber, plan.Rank, plan.DenseRank, plan.Count} {
		op.Tallies = append(op.Tallies, plan.Tally{Function: f, Column: -1})
	}
	for _, f := range []plan.Function{plan.Previous, plan.FillDown, plan.Sum, plan.Count, plan.Average, plan.Min, plan.Max} {
		for _, c := range g.columns(in, g.IntN(3), func(t column.Type) bool { _, ok := f.Result(t); return ok }) {
			op.Tallies = append(op.Tallies, plan.Tally{Function: f, Column: c, Rows: g.IntN(4) + int(column.Bool(f == plan.Previous))})
		}
	}
	g.check(g.add(op, in), len(in.Types()))
}

// check has a node's columns from first on compared.
func (g *generator) check(node *plan.Node, first int) {
	var columns []int
	for c := first; c < len(node.Outputs[0]); c++ {
		columns, g.vague[node.Port(0)][c] = append(columns, c), node.Outputs[0][c].Kind == column.Float
	}
	g.checks = append(g.checks, plan.New(plan.Write{Target: new(recorder), Columns: columns}, node.Port(0)))
}

func (g *generator) join(left, right plan.Port) {
	op := plan.Join{KeepLeft: g.chance(), KeepRight: g.chance(), Unmatched: g.chance(), NullsEqual: g.chance(), Repeats: plan.Repeats(g.IntN(2))}
	for _, key := range g.columns(left, []int{0, 1, 1, 1, 2, 3}[g.IntN(6)], anyType) {
		if partner := g.columns(right, 1, ofType(left.Types()[key])); partner != nil {
			op.LeftKeys, op.RightKeys = append(op.LeftKeys, key), append(op.RightKeys, partner[0])
		}
	}
	if g.IntN(3) == 0 && op.RightKeys != nil { // without repeats, as most are
		ranked := g.add(rank(op.RightKeys...), right).Port(0)
		number := len(right.Types())
		first, _ := expr.Call("=", expr.Column(number, column.Integer.Type()), expr.Integer(1))
		g.formulas[first] = func(values []value) (value, bool) { return values[number].(*big.Rat).Cmp(rat("1")) == 0, false }
		right = g.add(plan.Filter{Column: number + 1}, g.add(plan.Compute{Formulas: []plan.Formula{{Value: first}}}, ranked).Port(0)).Port(0)
	}
	op.Carried, op.Pick = g.columns(right, g.IntN(9), anyType), plan.Pick(max(g.IntN(5)-2, 0))
	for _, c := range g.columns(left, max(g.IntN(5)-2, 0), anyType) {
		if bounds := g.columns(right, 2, ofType(left.Types()[c])); bounds != nil {
			op.Ranges = append(op.Ranges, plan.Range{Left: c, From: append(bounds, -1)[g.IntN(3)], To: append(bounds, -1)[g.IntN(3)], WithoutFrom: g.chance(), WithoutTo: g.chance(), ByCodePoint: g.chance()})
			if last := &op.Ranges[len(op.Ranges)-1]; g.IntN(4) == 0 {
				last.To, last.Differs = -1, true
			}
		}
	}
	if len(g.results[left])*len(g.results[right]) > 5000 {
		return
	} else if op.LeftKeys != nil && g.IntN(3) == 0 {
		g.add(op, g.promised([]plan.Port{left, right}, op.LeftKeys, op.RightKeys)...)
		return
	}
	g.add(op, left, right)
}

func (g *generator) aggregate(in plan.Port) {
	op := plan.Aggregate{Keys: g.columns(in, g.IntN(3), anyType), ByCodePoint: g.chance()}
	in, grows := g.clustered(in, op.Keys), g.chance()
	op.Measures, op.Orders = []plan.Measure{{Function: plan.Count, Column: -1}}, []plan.Ordering{g.ordering(in), g.ordering(in)}
	for _, f := range []plan.Function{
		plan.Sum, plan.Count, plan.CountDistinct, plan.First, plan.Last, plan.Min, plan.Max,
		plan.Average, plan.Variance, plan.StandardDeviation, plan.Median, plan.Concatenate,
	} {
		if !grows && (f == plan.CountDistinct || f == plan.Median || f == plan.Concatenate) { // which spill in another way
			continue
		}
		for _, c := range g.columns(in, g.IntN(3), func(t column.Type) bool { _, ok := f.Result(t); return ok }) {
			measure := plan.Measure{Function: f, Column: c, Separator: "; ", Order: g.IntN(3)}
			for _, selector := range g.columns(in, g.IntN(2), ofType(column.Integer.Type())) {
				measure.Where = plan.Selector{Column: selector, Is: 1 + g.IntN(3)}
			}
			op.Measures = append(op.Measures, measure)
		}
	}
	g.check(g.add(op, in), 0)
}
