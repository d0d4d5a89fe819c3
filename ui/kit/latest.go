// Package kit holds the small widgets and layouts that every part of the
// designer is made of, and its one way to wait for something in the background.
package kit

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
)

// Latest runs requests in the background, of which only the last one counts.
// Its zero value is ready, and its methods belong to the window's goroutine.
type Latest struct {
	cancel context.CancelFunc
}

// Go cancels the last request and starts work on a goroutine of its own. Work
// answers through post, any number of times: each posted function runs on the
// window's goroutine, unless the request has been cancelled by then.
func (l *Latest) Go(work func(ctx context.Context, post func(func()))) {
	l.Cancel()
	ctx, cancel := context.WithCancel(context.Background())
	l.cancel = cancel
	go work(ctx, func(answer func()) {
		fyne.Do(func() {
			if ctx.Err() == nil {
				answer()
			}
		})
	})
}

// After is a request that only waits, and then does something on the window's goroutine.
func (l *Latest) After(pause time.Duration, do func()) {
	l.Go(func(ctx context.Context, post func(func())) {
		if Sleep(ctx, pause) {
			post(do)
		}
	})
}

// Cancel cancels the last request. None of its answers will come.
func (l *Latest) Cancel() {
	if l.cancel != nil {
		l.cancel()
	}
}

// Sleep waits for a while, and reports false if the request is cancelled meanwhile.
func Sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(pause):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
