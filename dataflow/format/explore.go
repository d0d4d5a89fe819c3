package format

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"

	"sluice/dataflow/column"
)

// An Explorer is one worker's look at some of a file's blocks, for a proposal. Its methods are called in turn with those of the others.
type Explorer interface {
	// Take cuts the block of that number, or returns io.EOF. Many look at theirs at once.
	Take(a *column.Arena, number int) (look func() error, err error)
	// Finish adds what it has seen to what the others have.
	Finish()
}

// Explore has an explorer on every core. Its error is the earliest in the file.
func Explore(ctx context.Context, extent Extent, newExplorer func() Explorer) error {
	const sampleBlocks = 4
	var (
		turn            sync.Mutex
		workers         sync.WaitGroup
		taken, failedAt int
		failure         error
	)
	take := func(e Explorer, a *column.Arena) (look func() error, number int, err error) {
		turn.Lock()
		defer turn.Unlock()
		if taken++; failure != nil || extent == Sample && taken > sampleBlocks {
			return nil, taken, io.EOF
		}
		look, err = e.Take(a, taken)
		return look, taken, err
	}
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			var (
				a      column.Arena
				look   func() error
				number int
				err    error
			)
			e := newExplorer()
			for err == nil && ctx.Err() == nil {
				a.Release(column.Level{})
				if look, number, err = take(e, &a); err == nil {
					err = look()
				}
			}
			turn.Lock()
			defer turn.Unlock()
			if err != nil && !errors.Is(err, io.EOF) && (failure == nil || number < failedAt) {
				failure, failedAt = err, number
			}
			e.Finish()
		})
	}
	workers.Wait()
	return cmp.Or(ctx.Err(), failure)
}

// An Extent is how much of a file a proposal looks at.
type Extent bool

// The extents.
const (
	Sample Extent = false
	Whole  Extent = true
)
