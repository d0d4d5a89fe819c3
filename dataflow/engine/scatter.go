package engine

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"

	"sluice/dataflow/column"
	"sluice/dataflow/keyed"
	"sluice/dataflow/plan"
)

// A dealer says which part a key belongs to. The first key that it meets has the first part to itself. So every
// other part is smaller than the whole, and a key with most of the records is soon on its own.
type dealer struct {
	parts int
	salt  uint64

	meeting sync.Once
	first   keyed.Key
	long    []byte
}

func (r *run) newDealer() *dealer {
	d := &dealer{parts: r.budget.fanOut(), salt: rand.Uint64()}
	if r.file != nil { // a part is seldom much too large, and each has a cost of its own
		d.parts = max(d.parts/16, 4)
	}
	return d
}

func (d *dealer) part(ks keyed.Keys, i int) int {
	k := ks.At(i)
	if k == d.first && (!k.IsLong() || bytes.Equal(d.long, ks.Bytes(i))) {
		return 0
	}
	hi, lo := bits.Mul64(k.Low^d.salt, k.High^0xD6E8FEB86659FD93)
	part, _ := bits.Mul64((hi^lo)*0x9E3779B97F4A7C15, uint64(d.parts-1))
	return 1 + int(part)
}

// A scatter deals records out to spools, so that those with equal keys meet in one. Their last column is their turn number.
type scatter struct {
	*dealer
	like     *store
	spools   []spool
	pageSize int
}

// newScatter keeps some columns of an input.
func (s *step) newScatter(d *dealer, types []column.Type, columns []int, origins bool) *scatter {
	like := newStore(append(slices.Clip(types), column.Integer.Type()), append(slices.Clip(columns), len(types)), origins)
	return &scatter{d, like, slices.Repeat([]spool{{file: s.file}}, d.parts), s.run.budget.pageSize()}
}

// prepare readies some rows of a batch, on any worker. add is for their turn.
func (s *scatter) prepare(w *worker, b column.Batch, numbers *column.Vector, ks keyed.Keys, rows []int32) (add func() error) {
	b.Columns = append(slices.Clip(b.Columns), numbers)
	vectors := s.like.vectors(b, nil)
	if len(rows) < b.Len {
		for i, v := range vectors {
			vectors[i] = w.arena.Gather(v, rows)
		}
	}
	if len(rows) == 0 {
		return func() error { return nil }
	}
	s.meeting.Do(func() {
		if s.first = ks.At(int(rows[len(rows)/2])); s.first.IsLong() {
			s.long = bytes.Clone(ks.Bytes(int(rows[len(rows)/2])))
		}
	})
	packed, parts := pack(&w.arena, vectors, len(rows)), w.arena.Rows(len(rows))
	for i, row := range rows {
		parts[i] = int32(s.part(ks, int(row)))
	}
	return func() error {
		for i, part := range parts {
			if err := s.spools[part].add(packed.Text(i), b.Marks != nil, s.pageSize); err != nil {
				return err
			}
		}
		return nil
	}
}

func (s *scatter) end() error {
	for i := range s.spools {
		if err := s.spools[i].end(); err != nil {
			return err
		}
	}
	return nil
}

// eachPart works through the parts that have records.
func (s *scatter) eachPart(work func(part plan.Port, isOneKey bool) error) error {
	err := s.end()
	for i := 0; i < len(s.spools) && err == nil; i++ {
		if s.spools[i].rows > 0 {
			err = work(unspool(&s.spools[i], s.like), i == 0)
		}
	}
	return err
}
