package job

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"sync"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/engine"
	"sluice/dataflow/expr"
	"sluice/dataflow/kept"
	"sluice/dataflow/plan"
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

// A key stands for a port and all settings that its records depend on.
type key struct {
	object [sha256.Size]byte
	output string
}

// A keyring works out each object's key once. An object whose records may differ from one moment to the next has none.
type keyring struct {
	*Job
	keys map[string]*[sha256.Size]byte
	// diverted has the objects whose errors output is read.
	diverted map[string]bool
}

func newKeyring(j *Job) *keyring {
	k := &keyring{j, map[string]*[sha256.Size]byte{}, divertedIn(j.Flow)}
	k.diverted[j.diverts] = true
	return k
}

func (k *keyring) of(port dataflow.Port) (key, bool) {
	if sum := k.object(port.Object); sum != nil && k.options.Caller == nil {
		return key{*sum, port.Output}, true
	}
	return key{}, false
}

func (k *keyring) object(name string) *[sha256.Size]byte {
	if sum, known := k.keys[name]; known {
		return sum
	}
	k.keys[name] = nil
	o, sum := k.objects[name], sha256.New()
	if o == nil || !k.describe(sum, o) {
		return nil
	}
	fmt.Fprintln(sum, k.diverted[name])
	for _, port := range k.Flow.Object(name).Sources() {
		before := k.object(port.Object)
		if before == nil {
			return nil
		}
		sum.Write(before[:])
	}
	k.keys[name] = (*[sha256.Size]byte)(sum.Sum(nil))
	return k.keys[name]
}

// describe writes all that an object and any subflow of it are told, and reports whether that settles their records.
func (j *Job) describe(w io.Writer, o *Object) bool {
	written := j.Flow.Object(o.Name)
	fmt.Fprintf(w, "%q %q %q %q %q", o.Name, written.Kind, j.options.Folder, j.options.Bindings, j.env.Variables)
	for _, name := range slices.Sorted(maps.Keys(j.env.Parameters)) {
		if value := j.env.Parameters[name]; value != nil {
			fmt.Fprintf(w, "%q %v %t %q", name, value.Type, value.IsNull(0), value.String(0))
		}
	}
	for _, link := range written.From {
		fmt.Fprintf(w, "%q %q", link.Input, link.From)
	}
	for _, m := range written.Map {
		fmt.Fprintf(w, "%q %q %q %q %q", m.To, m.Field, m.From, m.Input, m.Carries)
	}
	settled := describeValue(w, written.Settings.With("comments", dataflow.Value{}).With("expected", dataflow.Value{}))
	if o.called != nil {
		for _, inner := range o.called.Flow.Objects {
			settled = o.called.describe(w, o.called.objects[inner.Name]) && settled
		}
	}
	return settled
}

func describeValue(w io.Writer, v dataflow.Value) (settled bool) {
	fmt.Fprintf(w, "%d %d %d %q", v.Shape, len(v.Items), len(v.Entries), v.Text)
	settled = !expr.ReadsClock(v.Text)
	for _, item := range v.Items {
		settled = describeValue(w, item) && settled
	}
	for _, entry := range v.Entries {
		fmt.Fprintf(w, "%q", entry.Key)
		settled = describeValue(w, entry.Value) && settled
	}
	return settled
}

// versionsOf lists those of what some nodes read, if all are known.
func versionsOf(nodes []*plan.Node) (versions []string, known bool) {
	for _, n := range nodes {
		switch op := n.Op.(type) {
		case plan.Read:
			return nil, false
		case plan.Scan:
			versions = append(versions, op.Version, fmt.Sprint(op.Layout))
		}
	}
	return versions, !slices.Contains(versions, "")
}
