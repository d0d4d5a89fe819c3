package engine

// This file picks the next task, and notes what has ended.

import (
	"errors"
	"slices"
)

// nextTask takes the first task that can stream all the way, so that a join's right input is read
// before its left. If there is none, some link must hold, or else an entrance. It returns nil at the end of a phase.
func (r *run) nextTask() *task {
	for _, p := range r.stretches {
		r.tasks = append(r.tasks, p.start()...)
	}
	const streams, holds, runsAhead = 0, 1, 2
	best, least := -1, runsAhead+1
	for i, t := range r.tasks {
		if t.link != nil && !t.link.open() || t.link == nil && !t.step.due() {
			continue
		}
		cost := streams
		t.reach(func(s *step) {
			if g, ok := s.operator.(*entrance); ok && !g.wants() {
				cost = runsAhead
			}
		}, func(l *link) {
			if l.held == nil {
				cost = max(cost, holds)
			}
		})
		if cost < least {
			best, least = i, cost
		}
		if cost == streams {
			break
		}
	}
	if best < 0 {
		return nil
	}
	t := r.tasks[best]
	r.tasks = slices.Delete(r.tasks, best, best+1)
	return t
}

func (r *run) performAll() error {
	defer func() {
		for _, t := range r.tasks {
			t.closeFeed()
		}
	}()
	for t := r.nextTask(); t != nil; t = r.nextTask() {
		if err := r.perform(t); err != nil {
			return err
		}
	}
	for _, s := range r.steps {
		if s.operator != nil && s.due() { // so that no fault in the order of work can pass for a success
			return s.fail(errors.New("internal error: its turn never came"))
		}
	}
	return nil
}

// finish notes that a step has emitted all its records, or those of a stretch, and lets go of its memory.
func (r *run) finish(s *step) {
	s.account.hold(0)
	if s.stretches.goesOn() {
		s.operator, s.stretches.busy = s.renewed(), s.stretches.busy-1
	} else if s.operator = nil; s.file != r.file {
		s.file.close()
	}
	for _, out := range s.outputs {
		for _, l := range out.links {
			switch {
			case s.stretches.goesOn() && l.to.stretches != s.stretches:
			case l.held != nil:
				r.tasks = append(r.tasks, &task{link: l})
			default:
				r.end(l)
			}
		}
	}
}

func (r *run) end(l *link) {
	l.ended = true
	if _, ok := l.to.operator.(*entrance); ok || slices.ContainsFunc(l.to.inputs, func(l *link) bool { return !l.ended }) {
		return
	}
	streamer, streams := l.to.operator.(streamer)
	if _, produces := l.to.operator.(producer); produces && (!streams || streamer.holdsBack()) {
		r.tasks = append(r.tasks, &task{step: l.to})
	} else {
		r.finish(l.to)
	}
}
