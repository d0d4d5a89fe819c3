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
	"slices"
	"sync"
	"time"

	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

// Options tune a run. None of them changes a value or an order.
type Options struct {
	Threads   int // 0 is every core
	BlockSize int // in bytes; 0 suits the processor's cache
	// Memory gives the run a budget of its own, in place of that of SetMemory. A traced run has none.
	Memory int64
	// Preview marks the records with errors that would stop a run, and goes on.
	Preview bool
	// DryRun writes no file and, as in a preview, changes no system.
	DryRun bool
	// Trace fills in Result.Trace. It takes one thread, and 8 to 16 bytes for each record of most ports.
	// Only the records of ports that are read are traced.
	Trace bool
	// Spared has files that no value may give its name to, each with who needs it.
	Spared map[string]string
	// Tables is Result.Tables of the runs that read the records which this one is handed.
	Tables []string
	// Weigh counts each port's bytes, which costs a little time.
	Weigh bool
	// Progress is told of the state a few times a second, on another goroutine.
	Progress func(*Result)
}

const defaultBlockSize = 256 << 10

// ErrEnough, from a writer, ends a run early and without an error.
var ErrEnough = errors.New("enough records")

// A run is the state of one call of Run.
type run struct {
	Options
	ctx       context.Context // that of the phase
	steps     []*step
	tasks     []*task // those that wait
	stretches []*stretches
	workers   []*worker
	blocks    int64 // numbers the blocks of all tasks
	phase     int
	tally     *tally
	budget    *budget
	// file is set in an inner run, whose steps all spill to that of the outer step.
	file    *spillFile
	outputs outputs
	calls   []*call
	trace   *Trace
	users   map[string]*step // see userOf
	spared  sync.Map         // see fileSplitter.vet
}

// Run executes the given nodes and all that they read. A phase's files and changes are
// committed only if all of it succeeds, and before the next one starts. There is a result also after an error, which is
// the context's or a column.Message.
func Run(ctx context.Context, ends []*plan.Node, options Options) (*Result, error) {
	if options.Trace {
		options.Threads = 1
	} else if options.Threads == 0 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	if options.BlockSize == 0 {
		options.BlockSize = defaultBlockSize
	}
	r := &run{Options: options, tally: newTally(), budget: newBudget(options)}
	defer r.budget.close()
	for path, owner := range options.Spared {
		r.spared.Store(fileKey(path), owner)
	}
	for _, table := range options.Tables {
		r.tally.tables.Store(table, true)
	}
	nodes := plan.Order(ends...)
	r.prepare(nodes)
	r.tally.planPhases(nodes, options.Preview)

	stopReporting := r.reportProgress()
	err := r.execute(ctx)
	stopReporting()
	for _, s := range r.steps {
		s.file.close()
	}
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

// Needs lists the columns of each port that a run would read, if it did each node in its place.
func Needs(ends []*plan.Node) map[plan.Port][]int {
	r := &run{Options: Options{Threads: 1, BlockSize: defaultBlockSize, Weigh: true}, tally: newTally()}
	r.prepare(plan.Order(ends...))
	needs := map[plan.Port][]int{}
	for _, s := range r.steps {
		for i, out := range s.outputs {
			needs[s.Port(i)] = out.list()
		}
	}
	return needs
}

func (r *run) rehearses() bool { return r.Preview || r.DryRun }

func (r *run) execute(ctx context.Context) error {
	var receipts staged.Pending
	for i := range r.tally.phases {
		r.phase = r.tally.phases[i].Number
		r.tally.beginPhase(i)
		work := new(staged.Work)
		if r.ctx = staged.Rehearse(ctx); !r.rehearses() {
			r.ctx, work = staged.Begin(ctx)
		}
		work.Carry(&receipts, i == len(r.tally.phases)-1)
		err := r.executePhase(work)
		if r.tally.endPhase(i, err == nil, work.Outcome()); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) executePhase(work *staged.Work) (err error) {
	due := slices.DeleteFunc(slices.Clone(r.outputs), func(x *write) bool { return !x.due() })
	r.outputs = slices.DeleteFunc(r.outputs, (*write).due)
	defer due.close()
	defer work.Close()
	defer r.closeCalls()
	defer recoverAs(&err)
	if err := due.open(); err != nil {
		return err
	}
	if err := r.performAll(); err != nil {
		return err
	}
	return due.commit(r.ctx, work)
}

// rowsPerBlock is how many records of unknown size to handle at a time.
func (r *run) rowsPerBlock() int { return max(r.BlockSize/64, 1) }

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
