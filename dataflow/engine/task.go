package engine

import (
	"io"
	"math"
	"sync"
	"sync/atomic"
)

// A task emits what a step produces, or else replays what a link held.
type task struct {
	step *step
	link *link

	// feed is nil until it starts. A task that leads to an entrance pauses after a slice of its blocks.
	feed   *feed
	slice  int
	paused bool

	turns   []*turn
	reading sync.Mutex
	drained bool

	failing sync.Mutex
	err     error
	// stopAt is the earliest block that failed. Earlier ones go on, as they may fail too.
	stopAt atomic.Int64
}

// reach visits the steps that a task's blocks get to, and the links at which they must wait.
func (t *task) reach(visit func(*step), wait func(*link)) {
	var leave func(*step)
	enter := func(l *link) {
		visit(l.to)
		if a, ok := l.to.operator.(absorber); !ok || !a.absorbs(l.input) {
			leave(l.to)
		}
	}
	leave = func(s *step) {
		for _, out := range s.outputs {
			for _, l := range out.links {
				if l.held != nil || !l.open() {
					wait(l)
				} else {
					enter(l)
				}
			}
		}
	}
	if t.link != nil {
		enter(t.link)
	} else {
		leave(t.step)
	}
}

// prepare finds the turns that a task's blocks take, and gives holders to the links at which they must wait.
func (t *task) prepare() {
	t.turns, t.slice, t.paused = nil, math.MaxInt, false
	if t.step != nil {
		t.turns = append(t.turns, &t.step.turn)
	}
	t.reach(func(s *step) {
		t.turns = append(t.turns, &s.turn)
		for i := range s.stages {
			t.turns = append(t.turns, &s.stages[i])
		}
		if _, ok := s.operator.(*entrance); ok {
			t.slice = s.run.blocksPerSlice()
		}
	}, func(l *link) {
		if l.held == nil {
			l.held = l.to.newHolder(l)
		}
		t.turns = append(t.turns, &l.held.turn)
	})
}

func (t *task) start() (feed, error) {
	if l := t.link; l != nil {
		return l.held.release(func(w *worker, c chunk) error { return l.to.operator.push(w, l.input, c) }), nil
	}
	return t.step.operator.(producer).produce()
}

func (t *task) closeFeed() {
	if t.feed != nil && t.feed.close != nil {
		_ = t.feed.close() // it was only read
	}
	t.feed = nil
}

func (r *run) perform(t *task) error {
	t.prepare()
	for next := t.start; next != nil; {
		if t.feed == nil {
			f, err := next()
			if err != nil {
				return err
			}
			t.feed = &f
		}
		err := r.drive(t)
		if err == nil && t.paused {
			r.tasks = append(r.tasks, t)
			return nil
		}
		next = t.feed.then
		if t.closeFeed(); err != nil {
			return err
		}
	}
	if t.link == nil {
		r.finish(t.step)
	} else {
		t.link.held = nil
		r.end(t.link)
	}
	return nil
}

// drive has the workers empty a task's feed, or take a slice of it.
func (r *run) drive(t *task) error {
	// Two workers more than threads keep them busy while others wait for their turn, or for the disk.
	for len(r.workers) < r.Threads+2*min(r.Threads-1, 1) {
		r.workers = append(r.workers, &worker{run: r, locals: make([]any, len(r.steps))})
	}
	for _, turn := range t.turns {
		turn.start(r.blocks)
	}
	t.drained = false
	t.stopAt.Store(math.MaxInt64)
	var working sync.WaitGroup
	for _, w := range r.workers {
		w.task = t
		working.Go(func() {
			for w.work() {
			}
		})
	}
	working.Wait()
	r.tally.forgetAfter(t.stopAt.Load())
	return t.err
}

// take gives a worker the next block, if there is one.
func (t *task) take(w *worker) (func() error, error) {
	t.reading.Lock()
	defer t.reading.Unlock()
	if t.drained || t.stopAt.Load() != math.MaxInt64 {
		return nil, io.EOF
	} else if t.paused = t.slice == 0; t.paused {
		return nil, io.EOF
	}
	w.block, t.slice = w.run.blocks, t.slice-1
	w.run.blocks++
	t.drained = true // unless this succeeds
	if err := w.run.ctx.Err(); err != nil {
		return nil, err
	}
	work, err := t.feed.next(w)
	t.drained = err != nil
	return work, err
}

func (t *task) fail(block int64, err error) {
	t.failing.Lock()
	if block < t.stopAt.Load() {
		t.err = err
		t.stopAt.Store(block)
	}
	t.failing.Unlock()
	for _, turn := range t.turns {
		turn.wake()
	}
}
