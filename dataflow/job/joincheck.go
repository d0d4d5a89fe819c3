package job

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// A JoinCheck tells how well the keys of a join or a lookup match, over all records.
type JoinCheck struct {
	Left, Right JoinSide
	// Added counts the records that keys which repeat on the right add to the left ones.
	Added int64
	// Gathers says that the right records of a key become one, as in a collection, so that repeats are meant.
	Gathers bool
	// NearMisses are the unmatched left keys that would match but for their spelling, by what differs.
	NearMisses []NearMiss
}

// A JoinSide is one input's share of a check.
type JoinSide struct {
	// Input is the object's, and Fields are its keys there. A table that the object reads by itself has no fields.
	Input  string
	Fields []string

	Records, Matched int64
	// RepeatedKeys counts the matched keys that several of its records have.
	RepeatedKeys int64
	// Repeated and Unmatched are examples, the commonest first.
	Repeated, Unmatched []KeyCount
}

// Share words the part of its records that match. Only all of them are 100%, and only none 0%.
func (s JoinSide) Share() string {
	if s.Matched == 0 || s.Matched == s.Records {
		return fmt.Sprintf("%d%%", 100*min(s.Matched, 1))
	}
	return fmt.Sprintf("%.1f%%", min(max(100*float64(s.Matched)/float64(s.Records), 0.1), 99.9))
}

// A KeyCount is a key, as in a sentence, and how many records have it.
type KeyCount struct {
	Key     string
	Records int64
}

// A NearMiss is one way in which keys differ that are otherwise equal.
type NearMiss struct {
	Spelling Spelling
	// Records counts the left ones. Left and Right are the commonest such keys.
	Records     int64
	Left, Right string
	// OnLeft and OnRight say which side has keys that are not plain in this way. If keys that
	// match are among those, both have: evening out one side alone would part them.
	OnLeft, OnRight bool
}

// A Spelling is a way in which texts may differ and mean the same.
type Spelling struct {
	Name string
	// Remove is the setting of cleanse that evens it out. Letter case has none: the join can ignore it.
	Remove []string
	plain  func(*expr.Expr) *expr.Expr
}

func cleaning(c expr.Cleaning) func(*expr.Expr) *expr.Expr {
	return func(text *expr.Expr) *expr.Expr { return expr.Clean(text, c) }
}

var spellings = []Spelling{
	{"spaces", []string{"outer-whitespace", "duplicate-whitespace"}, cleaning(expr.Cleaning{LeadingWhitespace: true, TrailingWhitespace: true, DuplicateWhitespace: true})},
	{"accents", []string{"accents"}, cleaning(expr.Cleaning{Accents: true})},
	{"leading zeros", []string{"leading-zeros"}, expr.WithoutLeadingZeros},
	{"letter case", nil, expr.Fold},
}

// HasJoin reports whether CheckJoin has something to check. A Pivot, say, only has a join inside it.
func (o *Object) HasJoin() bool {
	return (len(o.Ports.Inputs) > 1 || o.Kind != nil && o.Kind.RecordLevel) && o.join() != nil
}

// join returns the operation that matches the object's first input with other records.
func (o *Object) join() *plan.Node {
	first := o.mainInput().Port.Node
	for _, n := range o.nodes() {
		if op, ok := n.Op.(plan.Join); ok && len(op.LeftKeys) > 0 && len(op.Ranges) == 0 && !op.Informs && o.called == nil {
			own := func(port plan.Port) bool { return slices.Contains(plan.Order(port.Node), first) }
			if len(o.Ports.Inputs) > 1 || own(n.Inputs[0]) && !own(n.Inputs[1]) {
				return n
			}
		}
	}
	return nil
}

// CheckJoin reads both inputs of an object, and compares their keys. It has no effects.
func (j *Job) CheckJoin(ctx context.Context, object string) (*JoinCheck, error) {
	j = j.whole(ctx)
	o := j.objects[object]
	if o == nil {
		return nil, j.previewable(dataflow.Port{Object: object})
	} else if err := j.blockingAmong(j.Flow.Upstream(object)); err != nil {
		return nil, err
	} else if !o.HasJoin() {
		return nil, Problems{{Level: component.Invalid, Object: object, Cause: "it does not match two inputs by equal keys"}}
	}
	n := o.join()
	op := n.Op.(plan.Join)
	port, keys, grouped := o.ungrouped(n.Inputs[1], op.RightKeys)
	if grouped { // these count one by one, and multiply nothing
		op.RightKeys, op.Pick, n = keys, plan.FirstMatch, &plan.Node{Inputs: []plan.Port{n.Inputs[0], port}}
	}
	c := &joinChecker{keys: len(op.LeftKeys), repeats: op.Pick == plan.EveryMatch}
	c.Gathers = grouped
	c.Left.Input, c.Left.Fields = o.fieldsBehind(n.Inputs[0], op.LeftKeys, o.Ports.Inputs[:1])
	c.Right.Input, c.Right.Fields = o.fieldsBehind(n.Inputs[1], op.RightKeys, o.Ports.Inputs[1:])

	left, right, own := counted(n.Inputs[0], op.LeftKeys), counted(n.Inputs[1], op.RightKeys), firstColumns(c.keys+1)
	matched := plan.New(plan.Join{LeftKeys: own[:c.keys], RightKeys: own[:c.keys], Carried: own[c.keys:], Unmatched: true, NullsEqual: op.NullsEqual}, left, right)
	ends := append(c.nearMisses(matched.Port(0), matched.Port(plan.UnmatchedLeft), right),
		watch(matched.Port(0), firstColumns(c.keys+2), c.seeMatched),
		watch(matched.Port(plan.UnmatchedLeft), own, c.seeUnmatched(&c.Left)),
		watch(matched.Port(plan.UnmatchedRight), own, c.seeUnmatched(&c.Right)))
	from := newRecall(preview{Job: j, at: dataflow.Port{Object: object, Output: noOutput}}, false)
	if _, err := from.run(ctx, ends, j.previewing()); err != nil {
		return nil, err
	}
	return c.finish(), nil
}

// ungrouped returns the records that the object has grouped under some key columns, and their keys.
func (o *Object) ungrouped(port plan.Port, keys []int) (plan.Port, []int, bool) {
	n := port.Node
	for n.KeepsRecords() {
		n = n.Inputs[0].Node
	}
	op, groups := n.Op.(plan.Aggregate)
	if !groups || !slices.Contains(o.nodes(), n) {
		return port, keys, false
	}
	return n.Inputs[0], op.Keys, slices.EqualFunc(keys, op.Keys, func(a, b int) bool { return port.Types()[a] == n.Inputs[0].Types()[b] })
}

// fieldsBehind returns the input, among some, and the fields that key columns are made of.
func (o *Object) fieldsBehind(port plan.Port, keys []int, inputs []string) (input string, fields []string) {
	var rise func(plan.Cell)
	rise = func(cell plan.Cell) {
		for _, name := range inputs {
			if s := o.inputs[name]; s.Port == cell.Port {
				if i := slices.Index(s.Columns(), cell.Column); i >= 0 {
					input, fields = name, append(fields, s.Fields[i].Name)
				}
				return
			}
		}
		for _, from := range cell.Feeds() {
			rise(from)
		}
	}
	for _, key := range keys {
		rise(plan.Cell{Port: port, Column: key})
	}
	return input, fields
}

// counted has a record for each key: its columns, and the count of its records.
func counted(port plan.Port, keys []int) plan.Port {
	op := plan.Aggregate{Keys: keys}
	for _, key := range keys {
		op.Measures = append(op.Measures, plan.Measure{Function: plan.First, Column: key})
	}
	op.Measures = append(op.Measures, plan.Measure{Function: plan.Count, Column: -1})
	return plan.New(op, plan.New(plan.Unmark{}, port).Port(0)).Port(0)
}

// A joinChecker has a part for each of its watchers, as those may be called at once.
type joinChecker struct {
	JoinCheck
	keys    int
	repeats bool
	misses  []nearMiss
}

type nearMiss struct {
	NearMiss
	example      int64 // how many records have the keys shown
	amongMatched bool
}

func (c *joinChecker) seeMatched(b *column.Batch) {
	for row := range b.Len {
		counts := [...]int64{b.Columns[c.keys].Values[row], b.Columns[c.keys+1].Values[row]}
		for i, side := range [...]*JoinSide{&c.Left, &c.Right} {
			if side.Matched += counts[i]; counts[i] > 1 {
				side.RepeatedKeys++
				side.Repeated = withExample(side.Repeated, counts[i], b.Columns[:c.keys], row)
			}
		}
		c.Added += counts[0] * (counts[1] - 1) * column.Bool(c.repeats)
	}
}

func (c *joinChecker) seeUnmatched(side *JoinSide) func(*column.Batch) {
	return func(b *column.Batch) {
		for row := range b.Len {
			count := b.Columns[c.keys].Values[row]
			side.Records += count
			side.Unmatched = withExample(side.Unmatched, count, b.Columns[:c.keys], row)
		}
	}
}

func withExample(examples []KeyCount, count int64, keys []*column.Vector, row int) []KeyCount {
	const most = 5
	at, _ := slices.BinarySearchFunc(examples, count, func(e KeyCount, count int64) int { return cmp.Or(cmp.Compare(count, e.Records), -1) })
	if at == most {
		return examples
	}
	return slices.Insert(examples, at, KeyCount{keyAt(keys, row), count})[:min(len(examples)+1, most)]
}

func keyAt(keys []*column.Vector, row int) string {
	words := make([]string, len(keys))
	for i, key := range keys {
		words[i] = shown(key, row)
	}
	return strings.Join(words, ", ")
}

// plainKeys returns the keys from a column on, with each spelling evened out that is wanted.
func (c *joinChecker) plainKeys(port plan.Port, first int, wanted func(spelling int) bool) (keys []*expr.Expr) {
	for i := range c.keys {
		key := valueAt(port, first+i)
		for s, spelling := range spellings {
			if key.Type.Kind == column.Text && wanted(s) {
				key = spelling.plain(key)
			}
		}
		keys = append(keys, key)
	}
	return keys
}

func differ(xs, ys []*expr.Expr) *expr.Expr {
	differs := expr.Must("<>", xs[0], ys[0])
	if len(xs) > 1 {
		differs = expr.Must("or", differs, differ(xs[1:], ys[1:]))
	}
	return differs
}

// nearMisses matches plain keys. A spelling is to blame for a pair that differs while all others are evened out.
func (c *joinChecker) nearMisses(matched, unmatched, right plan.Port) []*plan.Node {
	if !slices.Contains(right.Types(), column.Text.Type()) {
		return nil
	}
	all, none := func(int) bool { return true }, func(int) bool { return false }
	left, leftKeys := computed(unmatched, c.plainKeys(unmatched, 0, all)...)
	right, rightKeys := computed(right, c.plainKeys(right, 0, all)...)
	pairs := plan.New(plan.Join{LeftKeys: leftKeys, RightKeys: rightKeys, Carried: firstColumns(c.keys), Pick: plan.FirstMatch}, left, right).Port(0)
	other := len(left.Types())
	values := slices.Concat(c.plainKeys(pairs, 0, none), c.plainKeys(pairs, other, none), []*expr.Expr{valueAt(pairs, c.keys)})
	var spelled []*expr.Expr
	for s, spelling := range spellings {
		only, others := func(t int) bool { return t == s }, func(t int) bool { return t != s }
		values = append(values, differ(c.plainKeys(pairs, 0, others), c.plainKeys(pairs, other, others)),
			differ(c.plainKeys(pairs, 0, none), c.plainKeys(pairs, 0, only)), differ(c.plainKeys(pairs, other, none), c.plainKeys(pairs, other, only)))
		spelled = append(spelled, differ(c.plainKeys(matched, 0, none), c.plainKeys(matched, 0, only)))
		c.misses = append(c.misses, nearMiss{NearMiss: NearMiss{Spelling: spelling}})
	}
	pairs, columns := computed(pairs, values...)
	matched, flags := computed(matched, spelled...)
	return []*plan.Node{watch(pairs, columns, c.seeNearMisses), watch(matched, flags, func(b *column.Batch) {
		for s, flag := range b.Columns {
			c.misses[s].amongMatched = c.misses[s].amongMatched || slices.Contains(flag.Values, 1)
		}
	})}
}

func (c *joinChecker) seeNearMisses(b *column.Batch) {
	for row := range b.Len {
		count := b.Columns[2*c.keys].Values[row]
		for s := range c.misses {
			m, flags := &c.misses[s], b.Columns[2*c.keys+1+3*s:]
			if flags[0].Values[row] == 0 {
				continue
			}
			m.Records, m.OnLeft, m.OnRight = m.Records+count, m.OnLeft || flags[1].Values[row] != 0, m.OnRight || flags[2].Values[row] != 0
			if count > m.example {
				m.example, m.Left, m.Right = count, keyAt(b.Columns[:c.keys], row), keyAt(b.Columns[c.keys:2*c.keys], row)
			}
		}
	}
}

func (c *joinChecker) finish() *JoinCheck {
	c.Left.Records, c.Right.Records = c.Left.Records+c.Left.Matched, c.Right.Records+c.Right.Matched
	for _, m := range c.misses {
		if m.OnLeft, m.OnRight = m.OnLeft || m.amongMatched, m.OnRight || m.amongMatched; m.Records > 0 {
			c.NearMisses = append(c.NearMisses, m.NearMiss)
		}
	}
	return &c.JoinCheck
}
