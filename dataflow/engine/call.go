package engine

import (
	"errors"
	"slices"
	"sync"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

type call struct {
	*step
	op plan.Call
	// after are the steps that must end before it takes records.
	after []*step

	starting sync.Once
	session  format.Session
	err      error
}

func newCall(s *step, op plan.Call) *call {
	in := s.passingOn().inputs[0]
	in.add(op.Columns...)
	in.origins = true
	c := &call{step: s, op: op}
	s.run.calls = append(s.run.calls, c)
	return c
}

// orderCalls makes the calls that change a system wait for their turns. Where nothing changes, none need.
func (r *run) orderCalls(nodes []*plan.Node, steps map[*plan.Node]*step) {
	if r.rehearses() || len(r.calls) == 0 {
		return
	}
	waits := plan.Waits(nodes)
	for _, c := range r.calls {
		for _, earlier := range waits[c.Node] {
			c.after = append(c.after, steps[earlier])
		}
	}
}

func (c *call) accepts(int) bool {
	return !slices.ContainsFunc(c.after, func(s *step) bool { return s.operator != nil })
}

func (c *call) goesOn() bool { return c.KeepErrors || c.run.Preview }

func (c *call) start() error {
	c.starting.Do(func() {
		session, err := c.op.Service.Start(c.run.ctx, c.goesOn())
		if c.err = c.failed(err); err == nil {
			c.session = session
		}
	})
	return c.err
}

var errFault = errors.New("a record has an error")

func (c *call) push(w *worker, _ int, in chunk) error {
	const few = 128
	if !c.op.Slow || !c.run.Preview || in.Len <= few {
		return c.hand(w, in)
	}
	for from := 0; from < in.Len; from += few {
		level, to := w.arena.Level(), min(from+few, in.Len)
		part := w.gather(in, rowsFrom(&w.arena, from, to), c.inputs[0].need)
		part.last = in.last && to == in.Len
		if err := c.hand(w, part); err != nil {
			return err
		}
		w.arena.Release(level)
	}
	return nil
}

func (c *call) hand(w *worker, in chunk) error {
	ask := func() (format.Answer, error) {
		return format.Answer{Columns: w.empty(c.Outputs[0][len(in.Columns):], 0).Columns}, nil
	}
	if in.Len > 0 {
		if err := c.start(); err != nil {
			return err
		}
		asked := in.Batch
		asked.Columns = pick(in.Columns, c.op.Columns)
		ask = c.session.Prepare(&w.arena, &asked)
	}
	var answer format.Answer
	err := c.turn.take(w, in, func() (err error) {
		if answer, err = ask(); err == nil && len(answer.Faults) > 0 && !c.goesOn() {
			return errFault // so that no later block gets a turn
		}
		return c.failed(err)
	})
	if err != nil && !errors.Is(err, errFault) {
		return err
	}
	in.Columns = slices.Concat(in.Columns, answer.Columns)
	if len(answer.Warnings) > 0 {
		slices.SortStableFunc(answer.Warnings, byRow)
		in = w.mark(c.step, in, column.Warning, answer.Warnings)
	}
	return w.emitWithFaults(c.step, in, answer.Faults)
}

// produce ends the session, and has no more records.
func (c *call) produce() (feed, error) {
	if err := c.start(); err != nil {
		return feed{}, err
	}
	return ranges(0, 1, nil), c.failed(c.session.Finish())
}

func (r *run) closeCalls() {
	for _, c := range r.calls {
		if c.session != nil {
			c.session.Close()
			c.session = nil
		}
	}
}
