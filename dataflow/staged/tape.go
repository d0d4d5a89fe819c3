package staged

import (
	"errors"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sync/errgroup"
)

// A Tape is temporary storage to which pieces are added, and from which they are read in any order.
// It is safe for concurrent use, and the zero Tape is empty.
//
// The first gigabyte of all tapes stays in the system's cache. The rest goes past that where it can,
// as it would only push out what others need, and filling the cache takes longer than a good disk does.
type Tape struct {
	mutex          sync.Mutex
	cached, direct *Scratch
	// The direct file follows the cached one, which has this size.
	size int64
	// Of the direct file, flying starts at written, and is followed by open.
	written      int64
	flying, open []byte
	writing      errgroup.Group
}

const (
	// Direct reads and writes start and end at multiples of sector, in the file and in memory.
	sector    = 4 << 10
	flightLen = 2 << 20
)

var (
	mostCached int64 = 1 << 30
	allCached  atomic.Int64
)

// Add returns where the piece is. An error may be that of an earlier one.
func (t *Tape) Add(piece []byte) (at int64, err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.direct == nil && allCached.Load() < mostCached {
		if err := ensure(&t.cached); err != nil {
			return 0, err
		}
		at, t.size = t.size, t.size+int64(len(piece))
		allCached.Add(int64(len(piece)))
		_, err = t.cached.WriteAt(piece, at)
		return at, err
	} else if t.direct == nil {
		if err := ensure(&t.direct); err != nil {
			return 0, err
		}
		bypassCache(t.direct.File)
		t.flying, t.open = aligned(flightLen)[:0], aligned(flightLen)[:0]
	}
	at = t.size + t.written + int64(len(t.flying)+len(t.open))
	for len(piece) > 0 && err == nil {
		n := min(len(piece), flightLen-len(t.open))
		if t.open, piece = append(t.open, piece[:n]...), piece[n:]; len(t.open) == flightLen {
			err = t.takeOff()
		}
	}
	return at, err
}

func ensure(file **Scratch) (err error) {
	if *file == nil {
		*file, err = NewScratch()
	}
	return err
}

// takeOff starts to write the open bytes, once those before them have landed.
func (t *Tape) takeOff() error {
	if err := t.writing.Wait(); err != nil {
		return err
	}
	t.written, t.flying, t.open = t.written+int64(len(t.flying)), t.open, t.flying[:0]
	data, at := t.flying, t.written
	t.writing.Go(func() error {
		_, err := t.direct.WriteAt(data, at)
		return err
	})
	return nil
}

// Read fills a piece from where Add has put it.
func (t *Tape) Read(piece []byte, at int64) error {
	t.mutex.Lock()
	if at < t.size || len(piece) == 0 {
		t.mutex.Unlock()
		return t.readCached(piece, at)
	}
	at -= t.size
	landed := min(max(t.written-at, 0), int64(len(piece)))
	rest, from := piece[landed:], max(at-t.written, 0)
	for _, held := range [][]byte{t.flying, t.open} {
		skipped := min(from, int64(len(held)))
		rest, from = rest[copy(rest, held[skipped:]):], from-skipped
	}
	t.mutex.Unlock()
	return t.readDirect(piece[:landed], at)
}

func (t *Tape) readCached(piece []byte, at int64) (err error) {
	if len(piece) > 0 {
		_, err = t.cached.ReadAt(piece, at)
	}
	return err
}

var sectors = sync.Pool{New: func() any { return new(aligned(flightLen / 4)) }}

func (t *Tape) readDirect(piece []byte, at int64) error {
	buffer := sectors.Get().(*[]byte)
	defer sectors.Put(buffer)
	for len(piece) > 0 {
		before := int(at % sector)
		some := (*buffer)[:min(len(*buffer), (before+len(piece)+sector-1)/sector*sector)]
		if _, err := t.direct.ReadAt(some, at-int64(before)); err != nil {
			return err
		}
		n := copy(piece, some[before:])
		piece, at = piece[n:], at+int64(n)
	}
	return nil
}

func aligned(size int) []byte {
	room := make([]byte, size+sector)
	return room[-uintptr(unsafe.Pointer(&room[0]))%sector:][:size:size]
}

// Close drops the content, and leaves the tape empty.
func (t *Tape) Close() (err error) {
	_ = t.writing.Wait() // nothing will be read
	allCached.Add(-t.size)
	for _, file := range []*Scratch{t.cached, t.direct} {
		if file != nil {
			err = errors.Join(err, file.Close())
		}
	}
	*t = Tape{}
	return err
}
