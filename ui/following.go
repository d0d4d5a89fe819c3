package ui

// This file has the edits that take time to work out. The user goes on editing meanwhile, and loses nothing.

import (
	"context"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/job"
)

// A slowEdit works in the background, and calls finish.
type slowEdit struct {
	start func()
	// completes says that it is the rest of an edit that has been made, and so cannot be given up.
	completes bool
}

// enqueue starts a slow edit when those before it have finished.
func (e *editor) enqueue(edit slowEdit) {
	if e.queue = append(e.queue, edit); len(e.queue) == 1 {
		edit.start()
	}
	e.designer.refresh()
}

func (e *editor) finish() {
	if e.queue = e.queue[1:]; len(e.queue) > 0 {
		e.queue[0].start()
	}
	e.designer.refresh()
}

func canGiveUp(edit slowEdit) bool { return !edit.completes }

// giveUp drops the slow edits that have changed nothing yet.
func (e *editor) giveUp() {
	first := e.queue[0]
	if e.queue = append(e.queue[:1], slices.DeleteFunc(e.queue[1:], canGiveUp)...); canGiveUp(first) {
		e.worker.Cancel()
		e.finish()
	}
	e.say("stopped")
}

// whenSettled goes on once no slow edit is under way.
func (e *editor) whenSettled(then func()) {
	e.enqueue(slowEdit{start: func() {
		then()
		e.finish()
	}})
}

// workOut makes an edit in the background. If the flow changes meanwhile, it starts again from the new one.
func (e *editor) workOut(edit func(context.Context, *dataflow.Flow, job.Options) (*dataflow.Flow, error), done func(*dataflow.Flow)) {
	var try func()
	try = func() {
		flow, options := e.flow(), e.options()
		e.worker.Go(func(ctx context.Context, post func(func())) {
			edited, err := edit(ctx, flow, options)
			e.postAfterDialogs(ctx, post, func() {
				if flow != e.flow() {
					try()
					return
				}
				if err != nil {
					e.Refused(err)
				} else {
					done(edited)
				}
				e.finish()
			})
		})
	}
	e.enqueue(slowEdit{start: try})
}

func (e *editor) postAfterDialogs(ctx context.Context, post func(func()), answer func()) {
	post(func() {
		e.designer.afterDialogs(func() {
			if ctx.Err() == nil {
				answer()
			}
		})
	})
}

// commitAndFollow commits an edit of an object at once. If that renamed fields, the later objects follow within the same step.
func (e *editor) commitAndFollow(edit string, flow *dataflow.Flow, object string) {
	last := e.doc.Step()
	if e.commit(edit, flow); e.doc.Step() != last {
		step := e.doc.Step()
		e.enqueue(slowEdit{start: func() { e.follow(step, object) }, completes: true})
	}
}

// follow updates the state after a step, and those of any edits made since.
func (e *editor) follow(step *dataflow.Step, object string) {
	before, since := e.doc.Around(step)
	options := e.options()
	e.worker.Go(func(ctx context.Context, post func(func())) {
		followed := slices.Clone(since)
		var renamed []job.Renamed
		for i, state := range since {
			was, name := before, presentName(before, state, object)
			if same, err := before.Rename(object, name); err == nil {
				was = same
			}
			if flow, found := job.FollowRenames(ctx, was, state, options, name); len(found) > 0 {
				followed[i], renamed = flow, found
			} else if i == 0 {
				break
			}
		}
		if renamed == nil {
			post(e.finish)
			return
		}
		e.postAfterDialogs(ctx, post, func() {
			if _, now := e.doc.Around(step); !slices.Equal(now, since) {
				e.follow(step, object)
				return
			}
			e.doc.Amend(step, followed)
			e.sayRenamed(renamed)
			e.finish()
		})
	})
}

// presentName returns the name that an object has in a later state. A renamed one keeps its place in the list.
func presentName(before, after *dataflow.Flow, object string) string {
	at := slices.Index(before.Objects, before.Object(object))
	if after.Object(object) != nil || at < 0 || at >= len(after.Objects) || before.Object(after.Objects[at].Name) != nil {
		return object
	}
	return after.Objects[at].Name
}

func (e *editor) sayRenamed(renamed []job.Renamed) {
	var parts []string
	for _, r := range renamed {
		part := "renamed " + r.From + " to " + r.To
		if len(r.Objects) > 0 {
			part += ", and updated " + strings.Join(r.Objects, ", ")
		}
		if len(r.Shielded) > 0 {
			part += "; it keeps its old name from " + strings.Join(r.Shielded, ", ") + " on, where the name matters"
		}
		parts = append(parts, part)
	}
	e.say(strings.Join(parts, "; "))
}
