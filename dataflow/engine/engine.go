// Package engine runs a plan on this machine.
//
// A run is a series of tasks. A task takes one feed of blocks (a scan, a sort's
// result, ...) and has each worker push the next block through every streaming
// operation behind it while it is in cache. Operations that depend on order
// make the blocks take turns. There is no goroutine or queue for an operation,
// so a flow that splits and rejoins cannot deadlock.
package engine

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"sluice/dataflow/plan"
)

// Options tune a run. None of them changes a value or an order.
type Options struct {
	Threads   int // 0 is every core
	BlockSize int // in bytes; 0 suits the processor's cache
	// Preview marks the records with errors that would stop a run, and goes on.
	Preview bool
	// DryRun writes no file.
	DryRun bool
	// Progress is told of the state a few times a second, on another goroutine.
	Progress func(*Result)
}

const defaultBlockSize = 128 << 10

// ErrEnough, from a writer, ends a run early and without an error.
var ErrEnough = errors.New("enough records")

// A run is the state of one call of Run.
type run struct {
	Options
	ctx     context.Context
	steps   []*step
	tasks   []*task // those that wait
	workers []*worker
	blocks  int64 // numbers the blocks of all tasks
	tally   tally
	outputs outputs
}

// Run executes the given nodes and all that they read. Files are put in place
// only if all of it succeeds. There is a result also after an error, which is
// the context's or a column.Message.
func Run(ctx context.Context, ends []*plan.Node, options Options) (*Result, error) {
	if options.Threads == 0 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	if options.BlockSize == 0 {
		options.BlockSize = defaultBlockSize
	}
	r := &run{Options: options, ctx: ctx}
	r.prepare(plan.Order(ends...))

	stopReporting := r.reportProgress()
	err := r.execute()
	stopReporting()
	result := r.result()
	if result.Complete = err == nil; errors.Is(err, ErrEnough) {
		err = nil
	}
	if f := (*failure)(nil); errors.As(err, &f) {
		err = f.Message
		result.add(f.Message)
	}
	return result, err
}

func (r *run) execute() (err error) {
	defer r.outputs.close()
	defer recoverAs(&err)
	if err := r.outputs.open(r.DryRun); err != nil {
		return err
	}
	for len(r.tasks) > 0 {
		if err := r.perform(r.nextTask()); err != nil {
			return err
		}
	}
	return r.outputs.commit(r.ctx)
}

func (r *run) reportProgress() (stop func()) {
	if r.Progress == nil {
		return func() {}
	}
	done := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		ticker := time.NewTicker(100 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				r.Progress(r.result())
			}
		}
	})
	return func() {
		close(done)
		reporter.Wait()
	}
}
