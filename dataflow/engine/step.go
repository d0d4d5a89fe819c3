package engine

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// A chunk is a batch on its way through a task. Each block reaches an operation
// as one or more chunks, which may be empty, and the final one says so.
type chunk struct {
	column.Batch
	last bool
	late *late
}

// An operator executes one kind of plan operation.
type operator interface {
	// push takes a chunk from an input, and emits what follows from it. Workers call it at once.
	push(w *worker, input int, c chunk) error
}

// A producer has records to emit once all its inputs have ended.
type producer interface {
	produce() (feed, error)
}

// A streamer is a producer only if it has had to hold records back.
type streamer interface {
	holdsBack() bool
}

// A gated operator takes some inputs only after others have ended.
type gated interface {
	accepts(input int) bool
}

// An absorber emits nothing while it takes some input.
type absorber interface {
	absorbs(input int) bool
}

// A step is a plan's node in a run.
type step struct {
	*plan.Node
	// does is the node's operation, unless the plan is rearranged.
	does     plan.Op
	operator operator
	run      *run
	index    int
	inputs   []*link
	outputs  []*outlet
	turn     turn
	// stages are further turns, for an operator whose ordered work has independent parts.
	stages []turn
	// account is for what its operator keeps, and file for what that and its links spill.
	account account
	file    *spillFile
	// stretches is set where it takes its records a stretch at a time.
	stretches *stretches
	// skipped counts the records that it left out for errors, and blank the blank lines.
	skipped, blank atomic.Int64
}

// An outlet is an output of a step.
type outlet struct {
	need
	links        []*link
	count, bytes atomic.Int64
	traced       *tracedPort // nil unless the run is traced
}

// A link carries an outlet's records to an input.
type link struct {
	need
	to    *step
	input int
	// held keeps the records that came before the step could take them.
	held  *holder
	ended bool
	// touches is set where the step reads only these columns, and passes the others on.
	touches []bool
}

// A need says which parts of some records are read later.
type need struct {
	columns []bool
	origins bool
}

func (n *need) add(columns ...int) {
	for _, c := range columns {
		if c >= 0 {
			n.columns[c] = true
		}
	}
}

// inherit adds what is needed of a later port that starts with the same columns.
func (n *need) inherit(later need) {
	for c := range n.columns {
		n.columns[c] = n.columns[c] || later.columns[c]
	}
	n.origins = n.origins || later.origins
}

func (n need) list() []int {
	var columns []int
	for c, needed := range n.columns {
		if needed {
			columns = append(columns, c)
		}
	}
	return columns
}

// prepare makes the steps. It goes backwards, so that each operator knows what
// is needed of its outputs when it says what it needs of its inputs.
func (r *run) prepare(nodes []*plan.Node) {
	steps, outlets, changes := map[*plan.Node]*step{}, map[plan.Port]*outlet{}, r.rearrange(nodes)
	for _, node := range nodes {
		steps[node] = r.addStep(node, cmp.Or(changes.instead[node], node.Op), outlets)
		for _, op := range changes.behind[node] {
			added := *node
			added.Op, added.Inputs, added.Outputs = op, []plan.Port{node.Port(0)}, node.Outputs[:1]
			outlets[node.Port(0)] = r.addStep(&added, op, outlets).outputs[0]
		}
	}
	if r.Trace {
		r.startTrace()
	}
	for _, s := range slices.Backward(r.steps) {
		for _, out := range s.outputs {
			for _, l := range out.links {
				out.inherit(l.need)
			}
		}
		s.operator = r.newOperator(s)
	}
	r.orderCalls(nodes, steps)
	r.findStretches()
}

// addStep links a node to the outlets that have its inputs' records, and adds its own.
func (r *run) addStep(node *plan.Node, op plan.Op, outlets map[plan.Port]*outlet) *step {
	s := &step{Node: node, does: op, run: r, index: len(r.steps), account: account{budget: r.budget}}
	s.file = cmp.Or(r.file, &spillFile{owner: s})
	for output, types := range node.Outputs {
		s.outputs = append(s.outputs, &outlet{need: need{columns: make([]bool, len(types))}})
		outlets[node.Port(output)] = s.outputs[output]
	}
	for input, port := range node.Inputs {
		l := &link{to: s, input: input, need: need{columns: make([]bool, len(port.Types()))}}
		s.inputs, outlets[port].links = append(s.inputs, l), append(outlets[port].links, l)
	}
	if r.steps = append(r.steps, s); len(s.inputs) == 0 {
		r.tasks = append(r.tasks, &task{step: s})
	}
	return s
}

func (r *run) newOperator(s *step) operator {
	switch op := s.does.(type) {
	case plan.Scan:
		return newScan(s, op)
	case plan.Series:
		return newSeries(s, op)
	case plan.Values:
		return newValues(s, op)
	case plan.Stack:
		return newStack(s, op)
	case plan.Split:
		return newSplitter(s, op)
	case plan.Unnest:
		return newUnnest(s, op)
	case plan.Read:
		return newRead(s, op)
	case plan.Call:
		return newCall(s, op)
	case plan.Mark:
		return newMarker(s, op)
	case plan.Describe:
		return newDescriber(s, op)
	case plan.Compute:
		return newCompute(s, op, columnsFrom(len(s.inputs[0].columns), len(s.Outputs[0])))
	case refill:
		return newCompute(s, op.Compute, op.columns)
	case plan.Filter:
		return newFilter(s, op)
	case plan.Screen:
		return screen{s.passingOn(), op}
	case plan.Unmark:
		return unmark{s.passingOn(), op}
	case plan.Join:
		return newJoin(s, joinPart{Join: op})
	case joinPart:
		return newJoin(s, op)
	case plan.Aggregate:
		return newAggregate(s, aggregatePart{Aggregate: op})
	case aggregatePart:
		return newAggregate(s, op)
	case unspooled:
		return unspooler{s, op}
	case spooled:
		return newSpooler(s, op)
	case plan.Running:
		return newRunning(s, op)
	case plan.Sort:
		return newSorter(s, op)
	case plan.Ordered:
		return newOrdered(s, op)
	case plan.Union:
		return newUnion(s, op)
	case plan.Write:
		return r.outputs.add(s, op)
	}
	panic(fmt.Sprintf("no operator for %T", s.Op))
}

// passingOn needs of a step's only input what is needed of the same columns in its outputs.
func (s *step) passingOn() *step {
	for _, out := range s.outputs {
		s.inputs[0].inherit(out.need)
	}
	return s
}

func (l *link) open() bool {
	gate, ok := l.to.operator.(gated)
	return l.to.due() && (!ok || gate.accepts(l.input))
}

// due reports whether the step's phase has come. A preview has only one.
func (s *step) due() bool { return s.Phase <= s.run.phase || s.run.Preview }

func (l *link) types() []column.Type { return l.to.Inputs[l.input].Types() }

func pick[T any](all []T, columns []int) []T {
	picked := make([]T, len(columns))
	for i, c := range columns {
		picked[i] = all[c]
	}
	return picked
}
