package staged

import (
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
)

const stagePattern = ".sluice-*.tmp"

// A stage is the hidden folder in which this program's files wait for their places in the folder around it.
// They share it, so that one lock tells of any number of them.
type stage struct {
	*Folder
	users int
	names atomic.Int64
	// precious says that it has the only copy of an old file.
	precious atomic.Bool
}

var (
	staging sync.Mutex
	stages  = map[string]*stage{}
	// swept has the folders that have been swept since the last run began, so that none is listed for each of its files.
	swept sync.Map
)

// stageIn returns the stage of a folder, to be released.
func stageIn(parent string) (*stage, error) {
	if _, done := swept.Swap(parent, true); !done {
		sweep(parent, stagePattern)
	}
	staging.Lock()
	defer staging.Unlock()
	if stages[parent] == nil {
		folder, err := newFolder(parent, stagePattern)
		if err != nil {
			return nil, cause(err)
		}
		stages[parent] = &stage{Folder: folder}
	}
	stages[parent].users++
	return stages[parent], nil
}

func (s *stage) newPath() string {
	return filepath.Join(s.Path, strconv.FormatInt(s.names.Add(1), 10))
}

// spare sees to it that nothing ever removes the stage.
func (s *stage) spare() {
	if !s.precious.Swap(true) {
		drop(s.lock)
	}
}

func (s *stage) release() {
	staging.Lock()
	defer staging.Unlock()
	if s.users--; s.users > 0 {
		return
	}
	if delete(stages, filepath.Dir(s.Path)); !s.precious.Load() {
		s.Remove()
	}
}
