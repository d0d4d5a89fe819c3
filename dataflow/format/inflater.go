package format

import (
	"io"
	"sync"
)

// An Inflater unpacks on a goroutine of its own, a little ahead of its reader.
type Inflater struct {
	full, free chan []byte
	stop       chan struct{}
	stopping   sync.Once
	err        error // set before full is closed
	chunk      []byte
	at         int
	// Passed counts the bytes that have been read.
	Passed int64
}

// Inflate takes over a reader, and closes it in the end.
func Inflate(r io.Reader, closer io.Closer) *Inflater {
	const ahead = 3
	f := &Inflater{full: make(chan []byte, ahead), free: make(chan []byte, ahead+2), stop: make(chan struct{})}
	go func() {
		defer close(f.full)
		defer closer.Close()
		for f.err == nil {
			var chunk []byte
			select {
			case <-f.stop:
				f.err = io.ErrClosedPipe
				return
			case chunk = <-f.free:
			default:
				chunk = make([]byte, 0, BlockSize/2)
			}
			for len(chunk) < cap(chunk) && f.err == nil {
				var n int
				n, f.err = r.Read(chunk[len(chunk):cap(chunk)])
				chunk = chunk[:len(chunk)+n]
			}
			f.full <- chunk
		}
	}()
	return f
}

func (f *Inflater) Read(p []byte) (int, error) {
	if f.at == len(f.chunk) {
		next, ok := <-f.full
		if !ok {
			return 0, f.err
		}
		if f.chunk != nil {
			f.free <- f.chunk[:0]
		}
		f.chunk, f.at = next, 0
	}
	n := copy(p, f.chunk[f.at:])
	f.at, f.Passed = f.at+n, f.Passed+int64(n)
	return n, nil
}

// Close waits for the goroutine to end.
func (f *Inflater) Close() error {
	f.stopping.Do(func() { close(f.stop) })
	for range f.full {
	}
	return nil
}
