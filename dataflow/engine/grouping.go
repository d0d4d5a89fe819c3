package engine

import (
	"slices"
	"sync/atomic"

	"sluice/dataflow/column"
	"sluice/dataflow/keyed"
	"sluice/dataflow/plan"
)

// A grouping numbers the groups of an aggregate or of running tallies. Once they fill their
// share of the memory it takes no new ones, and scatters the records of those.
type grouping struct {
	*step
	keys  []int
	table keyed.Table
	scout keyed.Scout
	// clustered says that a group's records come together, so that it can be forgotten once the next begins.
	clustered bool
	// parts is set once the table is full.
	parts atomic.Pointer[scatter]
}

func (g *grouping) init(s *step, keys []int) {
	g.step, g.keys = s, keys
	g.clustered = len(keys) > 0 && !s.run.Trace && plan.Clustered(s.Inputs[0], keys)
}

// A division is a chunk's rows whose groups are in the full table, with their numbers. spill scatters the others, in their turn.
type division struct {
	rows, ids []int32
	numbers   *column.Vector
	spill     func() error
}

// divide is nil while the table takes new groups.
func (g *grouping) divide(w *worker, b column.Batch, ks keyed.Keys) *division {
	parts := g.parts.Load()
	if parts == nil {
		return nil
	}
	d, others := &division{rows: w.arena.Rows(b.Len)[:0], numbers: w.turnNumbers(b.Len)}, w.arena.Rows(b.Len)[:0]
	ids := g.table.Find(&w.arena, ks)
	d.ids = ids[:0]
	for row, id := range ids {
		if id < 0 {
			others = append(others, int32(row))
		} else {
			d.rows, d.ids = append(d.rows, int32(row)), append(d.ids, id)
		}
	}
	d.spill = parts.prepare(w, b, d.numbers, ks, others)
	return d
}

// fits notes the bytes that the groups take besides their keys. It allows for the next growth, which doubles them.
func (g *grouping) fits(state int) bool {
	size := g.table.Size() + state
	return g.account.hold(size) && 2*size <= g.account.room() || len(g.keys) == 0 || g.table.Len() == 0 || g.clustered
}

// inClusters hands a chunk to take. Where enough groups have ended before or in it, it stops at that border to forget them.
func (g *grouping) inClusters(w *worker, c chunk, take func(chunk) error, forget func() error) error {
	border := -1
	err := g.turn.take(w, chunk{}, func() error { // and keeps the turn, as that is no last chunk
		if g.table.Len() >= g.run.rowsPerBlock() || !g.account.fits() {
			border = slices.Index(g.table.Find(&w.arena, makeKeys(&w.arena, pick(c.Columns, g.keys), c.Len)), -1)
		}
		return nil
	})
	if err != nil {
		return err
	} else if border < 0 {
		return take(c)
	}
	all := g.inputs[0].need
	if err := take(chunk{Batch: w.gather(c, rowsFrom(&w.arena, 0, border), all).Batch}); err != nil {
		return err
	} else if err := forget(); err != nil {
		return err
	}
	g.table = keyed.Table{}
	if border > 0 {
		c = w.gather(c, rowsFrom(&w.arena, border, c.Len), all)
	}
	return take(c)
}
