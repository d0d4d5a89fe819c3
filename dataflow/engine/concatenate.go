package engine

import (
	"fmt"
	"io"
	"slices"

	"sluice/dataflow/column"
)

// maxGroupBytes is the most that one group's collection or concatenated text may have.
const maxGroupBytes = 256 << 20

// groupSizes counts the bytes that a concatenation has for each group.
type groupSizes struct {
	bytes []int
	past  int32 // one more than the first group that passed the limit
}

func (s *groupSizes) sizes() *groupSizes { return s }

// fits counts n more bytes, and reports whether the group may have them.
func (s *groupSizes) fits(id int32, n int) bool {
	if s.bytes[id] += n; s.bytes[id] > maxGroupBytes && s.past == 0 {
		s.past = id + 1
	}
	return s.past == 0
}

type concatenation interface{ sizes() *groupSizes }

// checkSize stops the run if a batch has made a group of measure i too large.
func (g *aggregate) checkSize(b *grouped, i int) error {
	c, concatenates := g.accumulators[i].(concatenation)
	if !concatenates || c.sizes().past == 0 {
		return nil
	}
	group := "the group"
	if row := slices.Index(b.ids, c.sizes().past-1); row >= 0 && len(g.op.Keys) > 0 {
		group += " " + describe(b.Batch, g.op.Keys, row)
	}
	return g.fail(column.Message{Field: g.op.Measures[i].Field, Cause: fmt.Sprintf(
		"%s comes to more than %d MiB, which is the most that one value may have; group by more keys, or filter its records", group, maxGroupBytes>>20)})
}

// blocks is a feed of the groups, with fewer in a block where they are large.
func (g *aggregate) blocks(groups int) feed {
	var sized []*groupSizes
	for _, accumulator := range g.accumulators {
		if c, concatenates := accumulator.(concatenation); concatenates {
			sized = append(sized, c.sizes())
		}
	}
	const enough = 16 << 20
	at := 0
	return feed{next: func(w *worker) (func() error, error) {
		if at == groups {
			return nil, io.EOF
		}
		from, end := at, min(at+g.run.rowsPerBlock(), groups)
		for bytes := 0; at < end && bytes < enough; at++ {
			for _, s := range sized {
				bytes += s.bytes[at]
			}
		}
		to := at
		return func() error { return g.emit(w, from, to) }, nil
	}}
}
