// Package recovery keeps unsaved flows in private files, so that they outlive a
// crash. Each running program has a folder of its own, and holds a lock on it:
// a folder whose lock can be taken was left behind.
package recovery

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"sluice/dataflow/staged"
)

// A Draft is an unsaved flow.
type Draft struct {
	Path  string    `json:"path"` // empty if it never had a file
	Text  string    `json:"text"`
	Saved string    `json:"saved"` // what its file held
	Time  time.Time `json:"time"`
}

// A stored draft has the version of its format. One of a newer version is neither offered nor removed.
type stored struct {
	Version int `json:"sluice"`
	Draft
}

const (
	version  = 1
	lockName = "lock"
	// pause is the least time between two rounds of writing.
	pause = 500 * time.Millisecond
)

// A Store writes the drafts of one running program in the background. Its methods never wait for a file, except Close.
type Store struct {
	root   string
	failed func(error)
	own    *Remains // made with the first draft

	mutex   sync.Mutex
	pending map[int]func() Draft // nil for one to remove
	adopted []*Remains
	wake    chan struct{}
	closing chan struct{}
	ended   chan struct{}
}

// NewStore starts a store within a folder. failed is called, on its goroutine, when drafts can no longer be written.
func NewStore(root string, failed func(error)) *Store {
	s := &Store{root: root, failed: failed, pending: map[int]func() Draft{}, wake: make(chan struct{}, 1), closing: make(chan struct{}), ended: make(chan struct{})}
	go s.serve()
	return s
}

// Keep has a draft made and written, in place of the last one of that number. With nil, that one is removed.
func (s *Store) Keep(number int, draft func() Draft) {
	s.request(func() { s.pending[number] = draft })
}

// Adopt removes what another program left, once all that was handed to Keep is written.
func (s *Store) Adopt(left *Remains) {
	s.request(func() { s.adopted = append(s.adopted, left) })
}

func (s *Store) request(note func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	note()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Close ends the store when all is written. The drafts that are still kept stay for the next start.
func (s *Store) Close() {
	close(s.closing)
	<-s.ended
}

func (s *Store) serve() {
	defer close(s.ended)
	var last error
	for open := true; open; {
		select {
		case <-s.wake:
		case <-s.closing:
			open = false
		}
		err := s.write()
		if err != nil && last == nil && open {
			s.failed(err)
		}
		last = err
		select {
		case <-time.After(pause):
		case <-s.closing:
		}
	}
	if s.own != nil {
		s.own.Leave()
	}
}

func (s *Store) write() (err error) {
	s.mutex.Lock()
	pending, adopted := s.pending, s.adopted
	s.pending, s.adopted = map[int]func() Draft{}, nil
	s.mutex.Unlock()
	for number, draft := range pending {
		if failure := s.writeOne(fmt.Sprintf("%06d.json", number), draft); failure != nil {
			err = errors.Join(err, failure)
		} else {
			delete(pending, number)
		}
	}
	if err == nil {
		for _, left := range adopted {
			left.Discard()
		}
		return nil
	}
	s.mutex.Lock() // the next round tries again, with any newer drafts in place of these
	defer s.mutex.Unlock()
	maps.Copy(pending, s.pending)
	s.pending, s.adopted = pending, append(adopted, s.adopted...)
	return err
}

func (s *Store) writeOne(name string, draft func() Draft) error {
	if draft == nil {
		if s.own == nil {
			return nil
		}
		return os.RemoveAll(filepath.Join(s.own.folder, name))
	}
	if err := s.claim(); err != nil {
		return err
	}
	data, err := json.Marshal(stored{version, draft()})
	if err != nil {
		return err
	}
	path := filepath.Join(s.own.folder, name)
	if err := staged.WriteFile(path, data); err != nil {
		return err
	}
	return os.Chmod(path, 0o600)
}

// claim makes the store's folder, which only the user can enter, unless it is there.
func (s *Store) claim() error {
	if s.own != nil {
		if _, err := os.Stat(s.own.folder); err == nil { // it may be deleted at any time
			return nil
		}
	}
	if err := os.MkdirAll(s.root, 0o700); err != nil {
		return err
	}
	folder, err := os.MkdirTemp(s.root, "")
	if err != nil {
		return err
	}
	own := remainsIn(folder)
	if err := own.lock.Lock(); err != nil {
		return err
	}
	s.own = own
	return nil
}

// Remains are the drafts that one program left behind. No other is offered them until Leave.
type Remains struct {
	Drafts []Draft
	paths  []string // of the drafts
	folder string
	lock   *flock.Flock
}

func remainsIn(folder string) *Remains {
	return &Remains{folder: folder, lock: flock.New(filepath.Join(folder, lockName))}
}

func (r *Remains) files() (paths []string) {
	entries, _ := os.ReadDir(r.folder) // one that cannot be read offers nothing
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			paths = append(paths, filepath.Join(r.folder, entry.Name()))
		}
	}
	return paths
}

// Find returns what the programs that no longer run have left within a folder.
func Find(root string) (all []*Remains) {
	entries, _ := os.ReadDir(root) // there is none before the first draft
	for _, entry := range entries {
		left := remainsIn(filepath.Join(root, entry.Name()))
		if len(left.files()) == 0 { // its program may be about to lock it
			continue
		} else if taken, _ := left.lock.TryLock(); !taken {
			continue
		}
		for _, path := range left.files() {
			var draft stored
			if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &draft) == nil && draft.Version <= version {
				left.Drafts, left.paths = append(left.Drafts, draft.Draft), append(left.paths, path)
			}
		}
		if len(left.Drafts) == 0 {
			left.Leave()
			continue
		}
		all = append(all, left)
	}
	return all
}

// Leave keeps the drafts for the next start.
func (r *Remains) Leave() {
	if _ = r.lock.Unlock(); len(r.files()) == 0 { // a lock ends with the program anyway
		_ = os.RemoveAll(r.folder)
	}
}

// Discard removes the drafts. Any that it cannot remove are only offered again.
func (r *Remains) Discard() {
	for _, path := range r.paths {
		_ = os.Remove(path)
	}
	r.Leave()
}
