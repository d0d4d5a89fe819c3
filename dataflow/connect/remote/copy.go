package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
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
