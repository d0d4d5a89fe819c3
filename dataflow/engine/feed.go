package engine

import (
	"io"
)

// A feed hands out a task's blocks. Workers call next in turn, and then do the
// work that it returns at once. It ends with io.EOF.
type feed struct {
	next  func(w *worker) (work func() error, err error)
	close func() error // may be nil
	// then, if set, gives the feed that follows once all the work of this one is done.
	then func() (feed, error)
}

// followedBy returns the feed with another after all that it has.
func (f feed) followedBy(last func() (feed, error)) feed {
	then := f.then
	if f.then = last; then != nil {
		f.then = func() (feed, error) {
			next, err := then()
			return next.followedBy(last), err
		}
	}
	return f
}

// ranges is a feed of the numbers up to count, a few at a time.
func ranges(count, size int, work func(w *worker, from, to int) error) feed {
	at := 0
	return feed{next: func(w *worker) (func() error, error) {
		if at == count {
			return nil, io.EOF
		}
		from, to := at, min(at+size, count)
		at = to
		return func() error { return work(w, from, to) }, nil
	}}
}
