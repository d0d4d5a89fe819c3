package remote

import (
	"maps"
	"slices"
	"sync"
	"time"

	"sluice/dataflow/connect"
)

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
