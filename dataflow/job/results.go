package job

import (
	"runtime"
	"slices"
	"sync"

	"sluice/dataflow/column"
	"sluice/dataflow/engine"
	"sluice/dataflow/kept"
)

// Results keeps the records of previews until a file or a setting changes, or
// newer ones need the room. The zero value is ready, and safe for concurrent use.
type Results struct {
	// Budget is what they may take in all. Zero is DefaultBudget.
	Budget Budget

	mutex sync.Mutex
	all   []*result // the last used last
}

// A Budget is so many bytes of memory, and of temporary files.
type Budget struct{ Memory, Disk int64 }

// DefaultBudget lets one preview keep 128 MiB in memory, and 4 GiB more on disk.
var DefaultBudget = Budget{Memory: 256 << 20, Disk: 8 << 30}

// share is what one result may take, and so what the others leave free while it is made.
func (r *Results) share() Budget {
	budget := DefaultBudget
	if r != nil && r.Budget != (Budget{}) {
		budget = r.Budget
	}
	return Budget{budget.Memory / 2, budget.Disk / 2}
}

// Size is what the results take now.
func (r *Results) Size() (size Budget) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, old := range r.all {
		size = size.plus(old.table.State())
	}
	return size
}

func (b Budget) plus(s kept.State) Budget { return Budget{b.Memory + s.Memory, b.Disk + s.Disk} }

// A result is all records of a port, and what happened on their way there.
type result struct {
	key      key
	versions []string
	layout   column.Layout
	table    *kept.Table
	// counts are those of the outputs of each node, in plan.Order.
	counts   [][]int64
	tallies  map[string]engine.Tallies
	messages []column.Message
}

func (r *Results) find(k key) *result {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	i := slices.IndexFunc(r.all, func(old *result) bool { return old.key == k })
	if i < 0 {
		return nil
	}
	found := r.all[i]
	r.all = append(slices.Delete(r.all, i, i+1), found)
	return found
}

func (r *Results) add(made *result) {
	const most = 1000
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.all = append(slices.DeleteFunc(r.all, func(old *result) bool { return old.key == made.key }), made)
	r.all = slices.Delete(r.all, 0, max(0, len(r.all)-most))
}

// makeRoom drops the oldest of those that take memory, or disk, beyond one share.
func (r *Results) makeRoom() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	var size Budget
	var freesDisk bool
	for i, old := range slices.Backward(r.all) {
		if with := size.plus(old.table.State()); with.Memory <= r.share().Memory && with.Disk <= r.share().Disk {
			size = with
		} else {
			r.all, freesDisk = slices.Delete(r.all, i, i+1), freesDisk || with.Disk > size.Disk
		}
	}
	if freesDisk {
		go runtime.GC() // which closes the files of tables that nothing shows any more
	}
}
