package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
)

// All the runs of this program share one budget.
var chosenMemory, usedMemory atomic.Int64

// SetMemory sets the bytes beyond which the runs that start from now on spill to temporary files. 0 is DefaultMemory.
func SetMemory(bytes int64) { chosenMemory.Store(bytes) }

// LeastMemory is the smallest budget that a run can keep to, as the blocks under way take some too.
const LeastMemory = 32_000_000

// ParseMemory reads a budget such as 500MB or 2GiB.
func ParseMemory(text string) (int64, error) {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes > math.MaxInt64/2 {
		return 0, errors.New("write a size such as 500MB or 4GB")
	} else if bytes < LeastMemory {
		return 0, fmt.Errorf("%s is too small to work in; give at least %s", humanize.Bytes(bytes), humanize.Bytes(LeastMemory))
	}
	return int64(bytes), nil
}

// DefaultMemory is half of what the machine has, or the container if that has less.
var DefaultMemory = sync.OnceValue(func() int64 {
	least := uint64(math.MaxInt64)
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := provider(); err == nil {
			least = min(least, bytes)
		}
	}
	return max(int64(least/2), LeastMemory)
})

// A budget is the bytes that a run's operations may keep, together with those of other runs.
type budget struct {
	limit int64
	used  *atomic.Int64
	// own is this run's part of used.
	own atomic.Int64
}

// newBudget leaves a share of the memory for the blocks under way, and for what is yet to be collected.
func newBudget(o Options) *budget {
	switch {
	case o.Trace:
		return &budget{limit: math.MaxInt64 / 2, used: new(atomic.Int64)}
	case o.Memory > 0:
		return &budget{limit: o.Memory / 4 * 3, used: new(atomic.Int64)}
	}
	return &budget{limit: cmp.Or(chosenMemory.Load(), DefaultMemory()) / 4 * 3, used: &usedMemory}
}

func (b *budget) close() { b.used.Add(-b.own.Swap(0)) }

// An account is one keeper's part of a budget.
type account struct {
	*budget
	held atomic.Int64
}

// room is the most that it may keep. That is never all that the others leave, so whoever comes next finds some too.
func (a *account) room() int {
	return int(max((a.limit-a.used.Load()+a.held.Load())/3*2, a.limit/32))
}

// hold notes how much it keeps now, and reports whether it may.
func (a *account) hold(bytes int) bool {
	more := int64(bytes) - a.held.Swap(int64(bytes))
	a.used.Add(more)
	a.own.Add(more)
	return a.fits()
}

func (a *account) fits() bool { return int(a.held.Load()) <= a.room() }

// pageSize is about how many bytes of rows go to the disk, and come back, at a time.
func (b *budget) pageSize() int { return int(min(b.limit/512, 64<<10)) }

// fanOut is into how many parts records are scattered, each of which takes a page.
func (b *budget) fanOut() int { return int(min(max(b.limit/(512<<10), 4), 256)) }
