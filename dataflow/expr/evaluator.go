package expr

import (
	"cmp"
	"slices"

	"sluice/dataflow/column"
)

// An Evaluator evaluates one tree for one worker.
type Evaluator struct {
	steps []*step // each after its arguments
	shared
}

// shared is what all the steps of an evaluator use.
type shared struct {
	arena *column.Arena
	rows  int
}

// A kernel computes a step's vector from those of its arguments, which it must not change.
type kernel func(*step) *column.Vector

// A step is a node of the tree, with one worker's state for it.
//
// Every branch is computed for every row. A failure travels up the tree beside
// the vectors, and is dropped where it comes from a branch that is not taken.
type step struct {
	*Expr
	*shared
	kernel kernel // the node's own, or a memo's
	args   []*step
	given  bool
	out    *column.Vector
	faults []fault // in row order, one for a row
	report column.Fail
	order  column.Order
	cursor row
	cache  any // the kernel's own
}

type fault struct {
	row         int
	text, cause string
}

// Evaluator returns a new evaluator of e.
func (e *Expr) Evaluator() *Evaluator { return e.evaluator(nil) }

// EvaluatorWithMemos is Evaluator for many batches. It asks before it makes each memo, which takes up to MemoBytes.
func (e *Expr) EvaluatorWithMemos(allowed func() bool) *Evaluator {
	parts := e.soleColumns()
	return e.evaluatorWith(nil, func(node *Expr) *Expr {
		if parts[node] == nil || !allowed() {
			return nil
		}
		return parts[node]
	})
}

// evaluator is given the values of some nodes, as it is those of columns and items.
func (e *Expr) evaluator(given []*Expr) *Evaluator {
	return e.evaluatorWith(given, func(*Expr) *Expr { return nil })
}

// evaluatorWith has a memo for each largest part for which soleColumn gives the one column that it reads.
func (e *Expr) evaluatorWith(given []*Expr, soleColumn func(*Expr) *Expr) *Evaluator {
	v := new(Evaluator)
	steps := map[*Expr]*step{}
	var stepOf func(*Expr) *step
	stepOf = func(node *Expr) *step {
		if steps[node] != nil {
			return steps[node]
		}
		s := &step{Expr: node, kernel: node.kernel, shared: &v.shared, order: column.Order{ByCodePoint: node.ByCodePoint}}
		s.report = func(row int, text, cause string) { s.faults = append(s.faults, fault{row, text, cause}) }
		s.given = node.Op == OpColumn || node.Op == OpItem || slices.Contains(given, node)
		args := node.Args
		if sole := soleColumn(node); sole != nil {
			s.kernel, args = (&memo{part: node.evaluator(nil), credit: freshCredit}).kernel, []*Expr{sole}
		}
		for i := 0; !s.given && i < len(args); i++ {
			s.args = append(s.args, stepOf(args[i]))
		}
		steps[node], v.steps = s, append(v.steps, s)
		return s
	}
	stepOf(e)
	return v
}

// Eval returns a value for each record of b, which it does not change. Where a
// value cannot be computed it is null, and fail hears of it once, in row order.
func (v *Evaluator) Eval(a *column.Arena, b *column.Batch, fail column.Fail) *column.Vector {
	if rows := max(mostValues/len(v.steps), 1); b.Len > rows {
		return v.evalInParts(a, b, rows, fail)
	}
	return v.eval(a, b.Len, func(leaf *step) { leaf.out = b.Columns[leaf.Index] }, fail)
}

// mostValues bounds those of all steps together, as each has one for every row.
const mostValues = 1 << 22

// evalInParts takes some rows at a time through a large tree.
func (v *Evaluator) evalInParts(a *column.Arena, b *column.Batch, rows int, fail column.Fail) *column.Vector {
	out := a.Vector(v.steps[len(v.steps)-1].Type, b.Len)
	clear(out.Values)
	for from, level := 0, a.Level(); from < b.Len; from += rows {
		some := a.Rows(min(rows, b.Len-from))
		for i := range some {
			some[i] = int32(from + i)
		}
		if len(out.Bytes) > maxText {
			for _, row := range some {
				out.SetNull(int(row))
				fail(int(row), "", textRange)
			}
		} else {
			part := v.eval(a, len(some), func(leaf *step) { leaf.out = a.Gather(b.Columns[leaf.Index], some) },
				func(row int, text, cause string) { fail(from+row, text, cause) })
			for i := range some {
				out.Set(from+i, part, i)
			}
		}
		a.Release(level)
	}
	return out
}

func (v *Evaluator) eval(a *column.Arena, rows int, give func(leaf *step), fail column.Fail) *column.Vector {
	v.arena, v.rows = a, rows
	for _, s := range v.steps {
		s.out, s.faults = nil, s.faults[:0]
		if s.given {
			give(s)
		} else if s.Op != OpLiteral {
			s.run()
		}
	}
	root := v.steps[len(v.steps)-1]
	out, copied := root.vector(), false
	for _, f := range root.faults {
		if !out.IsNull(f.row) {
			if !copied { // it may be an input
				out, copied = a.Copy(out), true
			}
			out.SetNull(f.row)
		}
		fail(f.row, f.text, f.cause)
	}
	return out
}

func (s *step) run() {
	for i, arg := range s.args {
		if s.Op == OpItems && i > 0 {
			break // these count only where a body takes them
		}
		for _, f := range arg.faults {
			if s.Function == nil || s.Function.taken == nil || s.Function.taken(s, i, f.row) {
				s.faults = append(s.faults, f)
			}
		}
	}
	s.out = s.kernel(s)
	slices.SortStableFunc(s.faults, func(a, b fault) int { return cmp.Compare(a.row, b.row) })
	s.faults = slices.CompactFunc(s.faults, func(a, b fault) bool { return a.row == b.row })
}

// vector returns the step's values. A literal is spread over the rows only on demand.
func (s *step) vector() *column.Vector {
	if s.out == nil && s.Op == OpLiteral {
		s.out = s.arena.Repeat(s.Value, s.rows)
	}
	return s.out
}

func (s *step) arg(i int) *column.Vector { return s.args[i].vector() }

// result lends the vector for the step's values.
func (s *step) result() *column.Vector { return s.arena.Vector(s.Type, s.rows) }

// fail makes a row of out null, with an error.
func (s *step) fail(out *column.Vector, row int, cause string) {
	out.SetNull(row)
	s.report(row, s.culprit(row), cause)
}

// culprit is the text of the first argument that is no literal, which is where a record's own value comes in.
func (s *step) culprit(row int) string {
	return s.arg(max(slices.IndexFunc(s.Args, func(e *Expr) bool { return e.Op != OpLiteral }), 0)).String(row)
}

// cached returns the step's own value of a type, which lasts from batch to batch.
func cached[T any](s *step) *T {
	if s.cache == nil {
		s.cache = new(T)
	}
	return s.cache.(*T)
}
