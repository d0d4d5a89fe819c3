package engine

import (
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
