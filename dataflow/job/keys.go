package job

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/plan"
)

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
	fmt.Fprintf(w, "%q %q %q %q %q %q", o.Name, written.Kind, j.options.Folder, j.options.Bindings, j.env.Variables, j.env.Connections.Overrides)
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
	describeValue(w, written.Settings.With("comments", dataflow.Value{}).With("expected", dataflow.Value{}))
	settled := o.isLowered() && !o.own().Clock
	if o.called != nil {
		for _, inner := range o.called.Flow.Objects {
			settled = o.called.describe(w, o.called.objects[inner.Name]) && settled
		}
	}
	return settled
}

func describeValue(w io.Writer, v dataflow.Value) {
	fmt.Fprintf(w, "%d %d %d %q", v.Shape, len(v.Items), len(v.Entries), v.Text)
	for _, item := range v.Items {
		describeValue(w, item)
	}
	for _, entry := range v.Entries {
		fmt.Fprintf(w, "%q", entry.Key)
		describeValue(w, entry.Value)
	}
}

// versionsOf lists those of what some nodes read, if all are known.
func versionsOf(nodes []*plan.Node) (versions []string, known bool) {
	for _, n := range nodes {
		switch op := n.Op.(type) {
		case plan.Read:
			return nil, false
		case plan.Call:
			versions = append(versions, op.Version)
		case plan.Scan:
			versions = append(versions, op.Version, fmt.Sprint(op.Layout))
		}
	}
	return versions, !slices.Contains(versions, "")
}
