package staged

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// A Change is something that a phase has begun in another system, such as a transaction.
type Change interface {
	// Prepare does all that may fail and can still be undone.
	Prepare(ctx context.Context) error
	// Commit makes the change last. Its error is ErrInDoubt if it may have done so.
	Commit(ctx context.Context) error
	// Close undoes what was not committed. It is always called, and last.
	Close() error
}

// ErrInDoubt is in the error of a commit whose answer never came.
var ErrInDoubt = errors.New("it is not known whether it was committed")

// A Turn is when a change commits. What is likeliest to fail comes first.
type Turn uint8

// The turns, in order. Files are put in place after Transactions.
const (
	Transactions Turn = iota
	// Messages are sent once all that they may tell of is there.
	Messages
	// Receipts give up the input, so they wait for every output, of later phases too.
	Receipts
)

// Work is all that one phase of a run changes, until it commits. It is safe for concurrent use.
type Work struct {
	mutex sync.Mutex
	held  []held
	// later takes the receipts, if another phase follows.
	later *Pending
	// noting guards Outcome apart, as a change that is beginning may add to it.
	noting  sync.Mutex
	outcome Outcome
}

// A Claim says whose a change is.
type Claim struct {
	// System is the same for all that share the change. Object is the one that began it.
	System, Object string
	Turn           Turn
}

type held struct {
	Claim
	Change
}

// An Outcome is what lasts of a phase's work.
type Outcome struct {
	// Placed says that the files are in place.
	Placed    bool
	Committed []Claim
	InDoubt   []Claim
	// Effects tells of what took place at once and could not be held back, such as a command.
	Effects []string
}

type workKey struct{}

// Begin returns a context in which sources and services may change things. Any
// other context is that of a check, a preview or a dry run, and they must not.
func Begin(ctx context.Context) (context.Context, *Work) {
	w := new(Work)
	return context.WithValue(ctx, workKey{}, w), w
}

// Pending holds a run's receipts between one phase and the next.
type Pending struct{ held []held }

// Carry takes over the receipts of earlier phases. Unless this is the last, Commit hands them on with its own.
func (w *Work) Carry(p *Pending, last bool) {
	w.held, p.held = p.held, nil
	if !last {
		w.later = p
	}
}

// Rehearse returns a context in which nothing may change, even within a run.
func Rehearse(ctx context.Context) context.Context {
	return context.WithValue(ctx, workKey{}, (*Work)(nil))
}

// WorkOf returns the work that a context is part of, or nil if nothing may change.
func WorkOf(ctx context.Context) *Work {
	w, _ := ctx.Value(workKey{}).(*Work)
	return w
}

// Hold returns the work's change to a system in some turn, which the first caller begins.
func Hold[C Change](w *Work, claim Claim, begin func() (C, error)) (C, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, h := range w.held {
		if change, ok := h.Change.(C); ok && h.System == claim.System && h.Turn == claim.Turn {
			return change, nil
		}
	}
	change, err := begin()
	if err == nil {
		w.held = append(w.held, held{claim, change})
	}
	return change, err
}

// Note adds to Outcome.Effects, in words such as "Backup ran its command".
func (w *Work) Note(effect string) {
	w.note(func(o *Outcome) {
		if !slices.Contains(o.Effects, effect) {
			o.Effects = append(o.Effects, effect)
		}
	})
}

func (w *Work) note(change func(*Outcome)) {
	w.noting.Lock()
	defer w.noting.Unlock()
	change(&w.outcome)
}

// Outcome says what lasts so far.
func (w *Work) Outcome() (outcome Outcome) {
	w.note(func(o *Outcome) { outcome = *o })
	return outcome
}

// A ChangeError tells which change could not be committed or undone.
type ChangeError struct {
	Claim
	Err error
}

func (e *ChangeError) Error() string { return e.Err.Error() }
func (e *ChangeError) Unwrap() error { return e.Err }

// Commit makes the changes last and puts the files in place, each in its turn, and
// stops at the first that fails. That is an *Error or a *ChangeError, and Outcome says how far it got.
func (w *Work) Commit(ctx context.Context, files ...*File) error {
	for i, f := range files {
		if err := f.Seal(); err != nil {
			return &Error{i, err}
		}
	}
	for _, h := range w.held {
		if err := h.Prepare(ctx); err != nil {
			return &ChangeError{h.Claim, err}
		}
	}
	placing := placing{files: files}
	defer placing.end()
	if err := placing.prepare(ctx); err != nil {
		return err
	} else if err := ctx.Err(); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // to stop now would leave half
	if err := w.commit(ctx, Transactions); err != nil {
		return err
	} else if err := placing.place(); err != nil {
		return err
	}
	w.note(func(o *Outcome) { o.Placed = true })
	if err := w.commit(ctx, Messages); err != nil {
		return err
	} else if w.later == nil {
		return w.commit(ctx, Receipts)
	}
	w.later.held = slices.DeleteFunc(slices.Clone(w.held), func(h held) bool { return h.Turn != Receipts })
	w.held = slices.DeleteFunc(w.held, func(h held) bool { return h.Turn == Receipts })
	return nil
}

func (w *Work) commit(ctx context.Context, turn Turn) error {
	for _, h := range w.held {
		if h.Turn != turn {
			continue
		}
		err := h.Commit(ctx)
		w.note(func(o *Outcome) {
			if err == nil {
				o.Committed = append(o.Committed, h.Claim)
			} else if errors.Is(err, ErrInDoubt) {
				o.InDoubt = append(o.InDoubt, h.Claim)
			}
		})
		if err != nil {
			return &ChangeError{h.Claim, err}
		}
	}
	return nil
}

// Close undoes what was not committed, from the last change, and notes what it cannot undo.
func (w *Work) Close() {
	for _, h := range slices.Backward(w.held) {
		if err := h.Close(); err != nil {
			w.Note(h.Object + ": " + err.Error())
		}
	}
	w.held = nil
}
