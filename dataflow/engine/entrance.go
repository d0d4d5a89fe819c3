package engine

import (
	"bytes"
	"slices"
	"sort"
)

// An entrance checks the order of an input, and keeps its records until their stretch.
type entrance struct {
	*ordered
	like  *store
	spool spool
	// ends has the last key of each page, and passed counts the first page's rows that have gone on.
	ends    [][]byte
	passed  int
	waiting account
}

func newEntrance(o *ordered) *entrance {
	out := o.outputs[0]
	e := &entrance{ordered: o, like: newStore(o.Outputs[0], out.list(), out.origins).withKeys(), waiting: account{budget: o.run.budget}}
	e.spool = spool{file: o.file, account: &e.waiting}
	return e
}

func (*entrance) absorbs(int) bool { return true }

// wants reports whether the next stretch waits for its records.
func (e *entrance) wants() bool { return e.stretches.busy == 0 && e.stretches.lagging() == e }

func (e *entrance) push(w *worker, _ int, c chunk) error {
	keys := w.sortKeys(e.step, e.op.Ordering, c)
	p := e.like.packKeyed(w, c, keys)
	broken, err := e.check(w, c, keys, func() error {
		if c.Len > 0 {
			e.ends = append(e.ends, e.key)
		}
		return e.spool.addPage(p)
	})
	if broken != nil {
		return w.failure(e.step, c, *broken)
	}
	return err
}

// produce emits the records before the bound.
func (e *entrance) produce() (feed, error) {
	isBeyond := func(key []byte) bool { return !e.stretches.final && bytes.Compare(key, e.stretches.bound) >= 0 }
	whole := sort.Search(len(e.ends), func(i int) bool { return isBeyond(e.ends[i]) })
	stretch := spool{file: e.file, slips: slices.Clone(e.spool.slips[:min(whole+1, len(e.ends))])}
	for i, s := range stretch.slips {
		if i > 0 && i < whole {
			continue
		}
		p, err := e.file.get(s)
		if err != nil {
			return feed{}, err
		}
		end := sort.Search(len(p.starts), func(row int) bool { return isBeyond(p.key(row)) })
		stretch.slips[i] = slipOf(p.slice(e.passed, end))
		if e.passed = end; end == len(p.starts) { // so that the next page is the first
			e.passed = 0
		}
	}
	e.ends = e.ends[whole:]
	if e.spool.drop(whole); len(e.ends) <= 1 { // so that it returns to memory after a key that spilled
		e.spool.account = &e.waiting
	}
	return stretch.replay(e.like, pageByPage, func(w *worker, c chunk) error { return w.emit(e.outputs[0], c) }), nil
}
