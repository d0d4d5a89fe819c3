package kit

// A Pool hands out the same objects in every frame, and makes more as needed.
type Pool[T any] struct {
	items []*T
	used  int
}

// Next returns an object that this frame has not had yet, as the last one left it.
func (p *Pool[T]) Next() *T {
	if p.used == len(p.items) {
		p.items = append(p.items, new(T))
	}
	p.used++
	return p.items[p.used-1]
}

// Reset starts a frame.
func (p *Pool[T]) Reset() { p.used = 0 }
