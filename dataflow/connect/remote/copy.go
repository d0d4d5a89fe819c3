package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"sluice/dataflow/connect"
	"sluice/dataflow/format"
	"sluice/dataflow/staged"
)

// Open fetches a file, unless there is a copy of that size and time.
func (s Server) Open(file format.File) (format.Section, error) {
	key := copyKey{s.Connection, within(file.Path)}
	own := copies.find(key, file.Size, file.Changed)
	if own == nil {
		info, err := s.Stat(file.Path)
		if err = file.Unfit(info, err); err != nil {
			return format.Section{}, err
		}
		if err = s.use(func(session *session) (err error) {
			if own = copies.find(key, info.Size(), info.ModTime()); own == nil { // another may have fetched it meanwhile
				own, err = session.copy(s.Context, key, info.Size(), info.ModTime())
			}
			return err
		}); err != nil {
			return format.Section{}, err
		}
	}
	return format.Section{SectionReader: io.NewSectionReader(own, 0, own.size), Closer: io.NopCloser(nil)}, nil
}

// A fileCopy is a file as it was fetched. Its temporary file goes once nothing has it.
type fileCopy struct {
	file    *staged.Scratch
	size    int64
	changed time.Time
	used    time.Time
}

func (c *fileCopy) ReadAt(data []byte, at int64) (int, error) {
	defer runtime.KeepAlive(c)
	return c.file.ReadAt(data, at)
}

// A localFault is one of this machine, such as a full disk.
type localFault struct{ error }

// copy fetches a file. The time limit is for each part of it, as the whole may take any time.
func (s *session) copy(ctx context.Context, key copyKey, size int64, changed time.Time) (*fileCopy, error) {
	// Servers tell times in seconds, so a change within the same one would not show.
	settled := !changed.IsZero() && time.Since(changed).Abs() > 2*time.Second
	file, err := staged.NewScratch()
	if err != nil {
		return nil, localFault{fmt.Errorf("there is no room for a copy: %w", err)}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(ctx, s.Cut)()
	to := &watched{file: file, limit: s.Limit(), timer: time.AfterFunc(s.Limit(), func() { cancel(connect.TimedOut{Connection: s.Connection, After: s.Limit()}) })}
	defer to.timer.Stop()
	if err = s.fetch(key.path, to); err == nil {
		err = s.unchanged(key.path, to.count, size, changed)
	}
	if err != nil {
		file.Close()
		return nil, cmp.Or(to.err, context.Cause(ctx), err)
	}
	own := &fileCopy{file: file, size: size, changed: changed}
	runtime.AddCleanup(own, func(file *staged.Scratch) { file.Close() }, file)
	if settled {
		copies.keep(key, own)
	}
	return own, nil
}

// unchanged makes sure that no half of a file passes for the whole.
func (s *session) unchanged(path string, fetched, size int64, changed time.Time) error {
	switch now, err := s.stat(path); {
	case err != nil:
		return err
	case now.Size() != size || !now.ModTime().Equal(changed):
		return refusal{errors.New("it changed on the server while it was fetched; run again once it is complete")}
	case fetched != size:
		return refusal{fmt.Errorf("the server sent %d of its %d bytes", fetched, size)}
	}
	return nil
}

// watched puts a timer back with each write.
type watched struct {
	file  io.Writer
	timer *time.Timer
	limit time.Duration
	count int64
	err   error
}

func (w *watched) Write(data []byte) (int, error) {
	w.timer.Reset(w.limit)
	n, err := w.file.Write(data)
	if w.count += int64(n); err != nil {
		w.err = localFault{fmt.Errorf("there is no room for a copy: %v", errors.Unwrap(err))} //nolint:errorlint // the temporary file's name means nothing
	}
	return n, w.err
}

type copyKey struct {
	connect.Connection
	path string
}

// The copies that are kept are each an open file. The designer may run for days, so they go after a while without use.
const (
	mostCopies = 4000
	idleCopy   = 30 * time.Minute
)

type copyShelf struct {
	mutex sync.Mutex
	kept  map[copyKey]*fileCopy
	timer *time.Timer
}

var copies = copyShelf{kept: map[copyKey]*fileCopy{}}

func (s *copyShelf) find(key copyKey, size int64, changed time.Time) *fileCopy {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	own := s.kept[key]
	if own == nil || own.size != size || !own.changed.Equal(changed) {
		return nil
	}
	own.used = time.Now()
	return own
}

func (s *copyShelf) keep(key copyKey, own *fileCopy) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if own.used, s.kept[key] = time.Now(), own; len(s.kept) > mostCopies {
		byUse := slices.SortedFunc(maps.Values(s.kept), func(a, b *fileCopy) int { return a.used.Compare(b.used) })
		s.dropBefore(byUse[mostCopies/4].used)
	}
	if s.timer == nil {
		s.timer = time.AfterFunc(idleCopy, s.tidy)
	}
}

func (s *copyShelf) tidy() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.dropBefore(time.Now().Add(-idleCopy))
	s.timer.Reset(idleCopy / 4)
}

func (s *copyShelf) dropBefore(then time.Time) {
	maps.DeleteFunc(s.kept, func(_ copyKey, c *fileCopy) bool { return c.used.Before(then) })
}

func (s *copyShelf) close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, own := range s.kept {
		own.file.Close()
	}
	clear(s.kept)
}
