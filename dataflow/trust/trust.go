// Package trust remembers what the user lets each flow do outside, in the words of job.Job.Acts.
package trust

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"sluice/dataflow/connect"
	"sluice/dataflow/staged"
)

const version = 1

// A ledger is the user's file of all grants.
type ledger struct {
	Version int                 `json:"sluice"`
	Flows   map[string][]string `json:"flows"` // by staged.Resolve
}

func read() (l ledger, path string, err error) {
	folder, err := connect.UserFolder()
	if err != nil {
		return ledger{}, "", err
	}
	path = filepath.Join(folder, "trust.json")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return ledger{}, path, nil
	} else if err == nil {
		l, err = parse(path, data)
	}
	return l, path, err
}

func parse(path string, data []byte) (l ledger, err error) {
	if data == nil {
		return ledger{}, nil
	} else if err = json.Unmarshal(data, &l); l.Version > version {
		return ledger{}, fmt.Errorf("%s is of format version %d, and needs a newer Sluice", path, l.Version)
	} else if err != nil {
		return ledger{}, fmt.Errorf("%s cannot be read (%w); delete it to start afresh", path, err)
	}
	return l, nil
}

// Grants are what one flow may do. They are safe for concurrent use. Grant and Revoke never wait for a file.
type Grants struct {
	load    func()
	mutex   sync.Mutex
	acts    []string
	revoked bool
}

// Of returns the grants of a flow's file, which are read when they are first needed. A flow without a file starts with none.
func Of(flow string) *Grants {
	g := new(Grants)
	g.load = sync.OnceFunc(func() {
		if flow == "" {
			return
		}
		l, _, _ := read() // a file that cannot be read grants nothing, and Keep tells why
		kept := l.Flows[staged.Resolve(flow)]
		g.mutex.Lock()
		defer g.mutex.Unlock()
		if !g.revoked {
			g.acts = append(g.acts, kept...)
		}
	})
	return g
}

// Acts lists them in order.
func (g *Grants) Acts() []string {
	g.load()
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(g.acts)))
}

// Trusts is for job.Options.
func (g *Grants) Trusts(act string) bool { return slices.Contains(g.Acts(), act) }

// Grant adds some acts.
func (g *Grants) Grant(acts ...string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.acts = append(g.acts, acts...)
}

// Revoke takes all away.
func (g *Grants) Revoke() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.acts, g.revoked = nil, true
}

var keeping sync.Mutex

// Keep makes these the grants of a flow's file, for later starts, but for any that hold a password.
// It leaves alone a file that it cannot read.
func (g *Grants) Keep(flow string) error {
	keeping.Lock()
	defer keeping.Unlock()
	acts, key := slices.DeleteFunc(g.Acts(), func(act string) bool { return connect.Hide(act) != act }), staged.Resolve(flow)
	l, path, err := read()
	if slices.Equal(acts, l.Flows[key]) {
		return nil
	} else if err != nil {
		return err
	} else if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return staged.Update(path, func(old []byte) ([]byte, error) { // another window may be at it too
		l, err := parse(path, old)
		if err != nil {
			return nil, err
		} else if l.Flows == nil {
			l.Flows = map[string][]string{}
		}
		if l.Version, l.Flows[key] = version, acts; len(acts) == 0 {
			delete(l.Flows, key)
		}
		data, err := json.MarshalIndent(l, "", "  ")
		return append(data, '\n'), err
	})
}

// Nothing is job.Options.Trusts for a flow that has no business outside.
func Nothing(string) bool { return false }
