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
	"sluice/dataflow/plan"
)

// A JoinCheck tells how well the keys of a join or a lookup match, over all records.
type JoinCheck struct {
	Left, Right JoinSide
	// Added counts the records that keys which repeat on the right add to the left ones.
	Added int64
	// Gathers says that the right records of a key become one, as in a collection, so that repeats are meant.
	Gathers bool
	// Several counts the left records that match more than one right one, where more than equal keys decide.
	// Ambiguous are the commonest of them. No key then counts as repeated.
	Several   int64
	Ambiguous []KeyCount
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

// HasJoin reports whether CheckJoin has something to check. A Pivot, say, only has a join inside it.
func (o *Object) HasJoin() bool {
	return (len(o.Ports.Inputs) > 1 || o.Kind != nil && o.Kind.RecordLevel) && o.isLowered() && (o.own().Partial || o.join() != nil)
}

// join returns the operation that matches the object's first input with other records.
func (o *Object) join() *plan.Node {
	first := o.mainInput().Port.Node
	for _, n := range o.nodes() {
		op, joins := n.Op.(plan.Join)
		if joins && o.own().Bound != nil {
			return n
		} else if len(op.LeftKeys)+len(op.Ranges) > 0 && !op.Informs && o.called == nil {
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
		return nil, Problems{{Level: component.Invalid, Object: object, Cause: "it does not match two inputs by keys"}}
	}
	n := o.join()
	op := n.Op.(plan.Join)
	port, keys, grouped := o.ungrouped(n.Inputs[1], op.RightKeys)
	if grouped { // these count one by one, and multiply nothing
		op.RightKeys, op.Pick, n = keys, plan.FirstMatch, &plan.Node{Inputs: []plan.Port{n.Inputs[0], port}}
	}
	c := &joinChecker{keys: len(op.LeftKeys), named: len(op.LeftKeys), repeats: op.Pick == plan.EveryMatch}
	bound := o.own().Bound
	if c.Gathers = grouped; bound != nil {
		c.named--
	}
	c.Left.Input, c.Left.Fields = o.fieldsBehind(n.Inputs[0], op.LeftKeys[:c.named], o.Ports.Inputs[:1])
	c.Right.Input, c.Right.Fields = o.fieldsBehind(n.Inputs[1], op.RightKeys[:c.named], o.Ports.Inputs[1:])
	ends := c.questions(op, n.Inputs[0], n.Inputs[1], bound)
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

// counted has a record for each combination of values: the keys, the count of its records, and the further columns.
func counted(port plan.Port, keys, further []int) plan.Port {
	op := plan.Aggregate{Keys: slices.Concat(keys, further)}
	for _, key := range op.Keys {
		op.Measures = append(op.Measures, plan.Measure{Function: plan.First, Column: key})
	}
	op.Measures = slices.Insert(op.Measures, len(keys), plan.Measure{Function: plan.Count, Column: -1})
	return plan.New(op, plan.New(plan.Unmark{}, port).Port(0)).Port(0)
}

// A joinChecker has a part for each of its watchers, as those may be called at once.
type joinChecker struct {
	JoinCheck
	// keys counts the equal ones, of which the first named mean something to the user.
	keys, named int
	// ranges are the join's, on the columns of the counted records.
	ranges  []plan.Range
	repeats bool
	misses  []nearMiss
	// rights and pairs are counted by pairLoosely alone.
	rights, pairs int64
}

type nearMiss struct {
	NearMiss
	example      int64 // how many records have the keys shown
	amongMatched bool
}

// questions joins the counted records of both sides.
func (c *joinChecker) questions(op plan.Join, left, right plan.Port, bound []int) []*plan.Node {
	lefts, rights := slices.Clone(bound), []int{}
	place := func(further *[]int, column int) int {
		if column < 0 {
			return column
		}
		*further = append(*further, column)
		return c.keys + len(*further)
	}
	for _, r := range op.Ranges {
		r.Left, r.From, r.To = place(&lefts, r.Left), place(&rights, r.From), place(&rights, r.To)
		c.ranges = append(c.ranges, r)
	}
	left, right = counted(left, op.LeftKeys, lefts), counted(right, op.RightKeys, rights)
	leftWidth, rightWidth, keys := len(left.Types()), len(right.Types()), firstColumns(c.keys)
	pair := plan.Join{LeftKeys: keys, RightKeys: keys, Ranges: c.ranges, Carried: []int{c.keys}, Unmatched: true, NullsEqual: op.NullsEqual}
	var matched *plan.Node
	var ends []*plan.Node
	if lefts == nil {
		matched = plan.New(pair, left, right)
		ends = append(ends, watch(matched.Port(0), firstColumns(c.keys+2), c.seeMatched))
	} else {
		matched, ends = c.pairLoosely(pair, left, right)
	}
	return slices.Concat(ends, c.nearMisses(matched.Port(0), matched.Port(plan.UnmatchedLeft), right), []*plan.Node{
		watch(matched.Port(plan.UnmatchedLeft), firstColumns(leftWidth), c.seeUnmatched(&c.Left)),
		watch(matched.Port(plan.UnmatchedRight), firstColumns(rightWidth), c.seeUnmatched(&c.Right)),
	})
}

// pairLoosely is for a left record that may match several counted right ones, as its first and its last match tell.
// All pairs are made only if a run makes them, as they may be the product of both sides.
func (c *joinChecker) pairLoosely(pair plan.Join, left, right plan.Port) (first *plan.Node, ends []*plan.Node) {
	width := len(left.Types())
	ends = append(ends, watch(right, []int{c.keys}, func(b *column.Batch) {
		for _, count := range b.Columns[0].Values[:b.Len] {
			c.rights += count
		}
	}))
	if c.repeats {
		ends = append(ends, watch(plan.New(pair, left, right).Port(0), []int{c.keys, width}, func(b *column.Batch) {
			for row := range b.Len {
				c.pairs += b.Columns[0].Values[row] * b.Columns[1].Values[row]
			}
		}))
	}
	right, number := numbered(right)
	pair.Pick, pair.Carried = plan.FirstMatch, []int{c.keys, number}
	first = plan.New(pair, left, right)
	pair.Pick, pair.Carried, pair.Unmatched = plan.LastMatch, []int{number}, false
	return first, append(ends, watch(plan.New(pair, first.Port(0), right).Port(0), firstColumns(width+3), func(b *column.Batch) {
		equals, firsts, lasts, shown := b.Columns[width].Values, b.Columns[width+1].Values, b.Columns[width+2].Values, c.shown(b.Columns[:width])
		for row, count := range b.Columns[c.keys].Values[:b.Len] {
			if c.Left.Matched += count; equals[row] > 1 || firsts[row] != lasts[row] {
				c.Several, c.Ambiguous = c.Several+count, withExample(c.Ambiguous, count, shown, row)
			}
		}
	}))
}

// shown picks the columns of counted records that an example has.
func (c *joinChecker) shown(columns []*column.Vector) []*column.Vector {
	return slices.Concat(columns[:c.named], columns[c.keys+1:])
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
		shown := c.shown(b.Columns)
		for row, count := range b.Columns[c.keys].Values[:b.Len] {
			side.Records += count
			side.Unmatched = withExample(side.Unmatched, count, shown, row)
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

func (c *joinChecker) finish() *JoinCheck {
	if c.rights > 0 {
		c.Right.Matched, c.Added = c.rights-c.Right.Records, max(c.pairs-c.Left.Matched, 0)
	}
	c.Left.Records, c.Right.Records = c.Left.Records+c.Left.Matched, c.Right.Records+c.Right.Matched
	for _, m := range c.misses {
		if m.OnLeft, m.OnRight = m.OnLeft || m.amongMatched, m.OnRight || m.amongMatched; m.Records > 0 {
			c.NearMisses = append(c.NearMisses, m.NearMiss)
		}
	}
	return &c.JoinCheck
}
