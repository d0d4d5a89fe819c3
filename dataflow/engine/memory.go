package engine

import (
	"sync"
	"unsafe"
)

// hugePage is the size of the pages that large tables ask for. Rows and keys are
// read in no order, and with small pages each read would wait for its address too.
const hugePage = 2 << 20

// large is make, for a slice that may grow large.
func large[T any](length, capacity int) []T {
	values := make([]T, length, capacity)
	if size := capacity * int(unsafe.Sizeof(*new(T))); size >= 2*hugePage {
		adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), size))
	}
	return values
}

// doubling makes room for n more values. append would copy a large slice five times as often.
func doubling[T any](values []T, n int) []T {
	if len(values)+n <= cap(values) {
		return values
	}
	return append(large[T](0, max(2*cap(values), len(values)+n)), values...)
}

// extended returns values with zeros added, up to a length.
func extended[T any](values []T, length int) []T {
	return doubling(values, length-len(values))[:length]
}

// A slab hands out copies that lie side by side in large pieces of memory. Workers use it at once.
type slab[T any] struct {
	mutex sync.Mutex
	free  []T
	used  int
}

func (s *slab[T]) clone(values []T) []T {
	s.mutex.Lock()
	if len(values) > len(s.free) {
		size := max(len(values), min(s.used, 16*hugePage/int(unsafe.Sizeof(values[0]))))
		s.free = large[T](size, size)
	}
	room := s.free[:len(values):len(values)]
	s.free, s.used = s.free[len(values):], s.used+len(values)
	s.mutex.Unlock()
	copy(room, values)
	return room
}
