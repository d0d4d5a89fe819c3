package engine

// An operation that has scattered its records works on each part in a small plan of
// its own, with the same operators, which may scatter a part that is still too large.

import (
	"encoding/binary"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

// unspooled is the operation that reads a spool.
type unspooled struct {
	plan.Scan
	from *spool
	like *store
}

func unspool(from *spool, like *store) plan.Port {
	return plan.New(unspooled{plan.Scan{Layout: column.Unnamed(like.types)}, from, like}).Port(0)
}

type unspooler struct {
	*step
	unspooled
}

func (unspooler) push(*worker, int, chunk) error { return nil }

func (u unspooler) produce() (feed, error) {
	return u.from.replay(u.like, u.run.BlockSize, func(w *worker, c chunk) error { return w.emit(u.outputs[0], c) }), nil
}

// spooled is the operation that hands its records to a function, which returns what to do in their turn.
type spooled struct {
	plan.Write
	like    *store
	prepare func(*worker, chunk) (add func() error)
}

type spooler struct {
	*step
	spooled
}

func newSpooler(s *step, op spooled) spooler {
	s.inputs[0].add(op.like.columns...)
	s.inputs[0].add(op.Columns...)
	s.inputs[0].origins = op.like.origins
	return spooler{s, op}
}

func (s spooler) push(w *worker, _ int, c chunk) error { return s.turn.take(w, c, s.prepare(w, c)) }

// results are runs of rows by their turn numbers, one from each part.
type results struct {
	*step
	like *store
	// number is the column of the turn numbers.
	number int
	runs   []*spool
}

// start begins the next run, and returns how a chunk gets there.
func (r *results) start() func(*worker, chunk) (add func() error) {
	run := &spool{file: r.file}
	r.runs = append(r.runs, run)
	return func(w *worker, c chunk) func() error {
		keys := w.arena.Vector(column.Binary.Type(), c.Len)
		for i, number := range c.Columns[r.number].Values[:c.Len] {
			keys.SetAppended(i, binary.BigEndian.AppendUint64(keys.Bytes, uint64(number)))
		}
		packed := pack(&w.arena, r.like.withKeys().vectors(c.Batch, keys), c.Len)
		return func() error {
			for i := range c.Len {
				if err := run.add(packed.Text(i), c.Marks != nil, r.run.budget.pageSize()); err != nil {
					return err
				}
			}
			return nil
		}
	}
}

// from returns the node that makes a port's records the next run.
func (r *results) from(port plan.Port) *plan.Node {
	return plan.New(spooled{plan.Write{Columns: []int{r.number}}, r.like, r.start()}, port)
}

// end follows the last chunk of the latest run.
func (r *results) end() error {
	if len(r.runs) == 0 {
		return nil
	}
	return r.runs[len(r.runs)-1].end()
}

// runInner executes a plan as part of a step's produce, with the run's workers. Its records keep their errors, which the step tells of later.
func (s *step) runInner(ends ...*plan.Node) (*run, error) {
	outer, nodes := s.run, plan.Order(ends...)
	for _, n := range nodes {
		n.Object, n.KeepErrors, n.Quiet = s.Object, true, true
	}
	r := &run{Options: outer.Options, ctx: outer.ctx, blocks: outer.blocks, tally: outer.tally, budget: outer.budget, file: s.file}
	r.Weigh = false
	r.prepare(nodes)
	for _, w := range outer.workers {
		r.workers = append(r.workers, &worker{run: r, arena: w.arena, locals: make([]any, len(r.steps))})
	}
	defer func() {
		for i, w := range outer.workers {
			w.arena = r.workers[i].arena
		}
	}()
	return r, r.performAll()
}

// emitTold emits records of an inner plan, whose marks are what the step itself has to say of them.
func (w *worker) emitTold(s *step, c chunk, told column.Batch) error {
	var faults [2][]format.Fault
	for row := 0; told.Marks != nil && row < c.Len; row++ {
		for _, m := range told.Messages(row) {
			faults[m.Severity] = append(faults[m.Severity], format.Fault{Row: row, Field: m.Field, Text: m.Text, Cause: m.Cause})
		}
	}
	if warnings := faults[column.Warning]; warnings != nil {
		c = w.mark(s, c, column.Warning, warnings)
	}
	return w.emitWithFaults(s, c, faults[column.Error])
}

// inOrder does some things one after the other, up to the first that fails.
func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
