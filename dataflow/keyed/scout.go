package keyed

import (
	"sync/atomic"
	"unsafe"

	"sluice/dataflow/column"
)

// A Scout asks the processor for the slots that some keys will need. It reads none of them, so a worker
// can use it while another adds to the table, and the trips to memory need not take turns.
type Scout struct {
	// place is the address of the slots, with the table's shift in its lowest bits. One that is stale does no harm.
	place atomic.Uintptr
}

const shiftBits = 63

// Follow is called by whoever has changed the table.
func (s *Scout) Follow(t *Table) {
	var place uintptr
	if t.count > cached && t.slots != nil {
		place = uintptr(unsafe.Pointer(&t.slots[0]))&^shiftBits | uintptr(t.shift)
	}
	s.place.Store(place)
}

// Fetch may be called by all workers at once.
func (s *Scout) Fetch(a *column.Arena, ks Keys) {
	place := s.place.Load()
	if place == 0 {
		return
	}
	defer a.Release(a.Level())
	places := a.Rows(len(ks.low))
	for i := range places {
		places[i] = int32(ks.At(i).hash() >> (place & shiftBits))
	}
	prefetch(place&^shiftBits, places)
}
