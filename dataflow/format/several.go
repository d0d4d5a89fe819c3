package format

import (
	"context"
	"io"
	"runtime"
	"sync"

	"sluice/dataflow/column"
)

// Several reads files one after another, as one source.
type Several struct {
	// List is called when reading starts.
	List   func() ([]File, error)
	Source func(File) Source
}

// Open opens no file yet.
func (s Several) Open(ctx context.Context, blockSize int) (Reader, error) {
	files, err := s.List()
	if err != nil {
		return nil, err
	}
	r := &ahead{files: files, open: func(file File) (Reader, error) { return s.Source(file).Open(ctx, blockSize) }}
	r.Reader = Chain(len(files), r.take)
	return r, nil
}

// ahead is a chain that opens the next few small files while it reads one.
type ahead struct {
	Reader
	files []File
	open  func(File) (Reader, error)
	// opening has the files that come next, up to the first that is not small.
	opening []chan opened
}

type opened struct {
	reader Reader
	err    error
}

func (r *ahead) take(i int) (Reader, error) {
	for n := i + len(r.opening); len(r.files) > 1 && n < min(i+4*runtime.GOMAXPROCS(0), len(r.files)) && r.files[n].IsSmall(); n++ {
		done := make(chan opened, 1)
		r.opening = append(r.opening, done)
		go func() {
			reader, err := r.open(r.files[n])
			done <- opened{reader, err}
		}()
	}
	if len(r.opening) == 0 {
		return r.open(r.files[i])
	}
	next := <-r.opening[0]
	r.opening = r.opening[1:]
	return next.reader, next.err
}

func (r *ahead) Close() error {
	for _, done := range r.opening {
		if unread := <-done; unread.err == nil {
			unread.reader.Close()
		}
	}
	r.opening = nil
	return r.Reader.Close()
}

// Chain reads some readers in turn, each opened when its time has come.
func Chain(count int, open func(i int) (Reader, error)) Reader {
	return &chain{count: count, open: open, users: map[Reader]int{}}
}

type chain struct {
	count, done int
	open        func(i int) (Reader, error)
	current     Reader

	// A reader stays open while it is the current one, or one of its blocks is yet to be decoded.
	mutex sync.Mutex
	users map[Reader]int
}

func (c *chain) use(r Reader, change int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.users[r] += change; c.users[r] == 0 {
		delete(c.users, r)
		r.Close()
	}
}

func (c *chain) Next(a *column.Arena) (Block, error) {
	for ; c.done < c.count; c.done++ {
		if c.current == nil {
			next, err := c.open(c.done)
			if err != nil {
				c.done = c.count
				return nil, err
			}
			c.current = &struct{ Reader }{next} // so that it can be a key
			c.use(c.current, 1)
		}
		r := c.current
		block, err := r.Next(a)
		if err == nil {
			c.use(r, 1)
			return func() (Records, error) {
				defer c.use(r, -1)
				return block()
			}, nil
		} else if err != io.EOF { //nolint:errorlint // a wrapped EOF is a damaged file
			return nil, err
		}
		c.use(r, -1)
		c.current = nil
	}
	return nil, io.EOF
}

func (c *chain) Progress() float64 {
	done := float64(c.done)
	if c.current != nil {
		done += c.current.Progress()
	}
	return done / float64(max(c.count, 1))
}

func (c *chain) Close() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for r := range c.users {
		r.Close()
	}
	clear(c.users)
	return nil
}
