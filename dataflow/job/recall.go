package job

import (
	"context"
	"maps"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/engine"
	"sluice/dataflow/kept"
	"sluice/dataflow/plan"
)

// smallResult is the most that a preview keeps of a port on its way, and the size of a source that is kept unasked.
const smallResult = 32 << 20

// A recall runs a plan from the results that are kept, and keeps new ones.
type recall struct {
	preview
	keys *keyring
	// found has the kept results that fit ports of this job, and done the nodes that made them.
	found map[plan.Port]recalled
	done  map[*plan.Node]bool
	// keeps says that the run goes to its end. making are the results that it is to keep.
	keeps  bool
	making []recalled
}

// recalled is a result in this job's plan.
type recalled struct {
	*result
	preview
	nodes []*plan.Node
}

func newRecall(p preview, keeps bool) *recall {
	return &recall{preview: p, keys: newKeyring(p.Job), keeps: keeps && !p.Sampled, found: map[plan.Port]recalled{}, done: map[*plan.Node]bool{}}
}

// blank returns a result that is yet to be made for a port, if one can be kept.
func (r *recall) blank(p preview) (recalled, bool) {
	k, settled := r.keys.of(p.at)
	if r.options.Results == nil || !settled {
		return recalled{}, false
	}
	nodes := plan.Order(p.ends()...)
	versions, known := versionsOf(nodes)
	return recalled{&result{key: k, versions: versions, layout: p.Layout()}, p, nodes}, known
}

// find returns a port's kept result, if it still holds.
func (r *recall) find(p preview) (recalled, bool) {
	k, settled := r.keys.of(p.at)
	if r.options.Results == nil || !settled {
		return recalled{}, false
	}
	old := r.options.Results.find(k)
	if old == nil {
		return recalled{}, false
	}
	now, known := r.blank(p)
	holds := known && slices.Equal(old.versions, now.versions) && slices.Equal(old.layout, now.layout) && len(old.counts) == len(now.nodes)
	return recalled{old, p, now.nodes}, holds
}

// keep has a port's records written to a table, and kept if they are all there at the end.
func (r *recall) keep(p preview, budget Budget) (*kept.Table, *plan.Node) {
	table := kept.New(p.Layout().Types(), budget.Memory, budget.Disk)
	if made, ok := r.blank(p); ok && r.keeps {
		made.table = table
		r.making = append(r.making, made)
	}
	return table, p.write(plan.Write{Target: table, Origins: true})
}

// look finds the kept results nearest to the port, and returns the ports on the way that are worth keeping.
func (r *recall) look(needs map[plan.Port][]int) (worth []preview) {
	seen := map[dataflow.Port]bool{}
	var visit func(dataflow.Port)
	visit = func(port dataflow.Port) {
		o := r.objects[port.Object]
		if seen[port] || !o.isLowered() {
			return
		}
		seen[port] = true
		p := preview{r.Job, o.own().Outputs[port.Output], port}
		needed, runs := needs[p.Port]
		if runs && !slices.ContainsFunc(needed, func(c int) bool { return !slices.Contains(p.Columns(), c) }) {
			if old, holds := r.find(p); holds {
				r.found[p.Port] = old
				for _, n := range old.nodes {
					r.done[n] = true
				}
				return
			}
		}
		if runs && port != r.at && isSmall(p.Port, o.Name) {
			worth = append(worth, p)
		}
		for _, source := range r.Flow.Object(o.Name).Sources() {
			visit(source)
		}
	}
	visit(r.at)
	return worth
}

// isSmall guesses whether an object's records are few for the work that they take: those of groups, or of a small file.
func isSmall(port plan.Port, object string) bool {
	if outer, _, _ := strings.Cut(port.Node.Object, component.PathSeparator); outer != object {
		return false
	}
	switch op := port.Node.Op.(type) {
	case plan.Scan:
		return op.Size <= smallResult
	case plan.Aggregate:
		return true
	}
	return len(port.Node.Inputs) > 0 && isSmall(port.Node.Inputs[0], object)
}

// run is a runner. Its result is as if all the nodes had run.
func (r *recall) run(ctx context.Context, ends []*plan.Node, options engine.Options) (*engine.Result, error) {
	results := r.options.Results
	if results == nil {
		return engine.Run(ctx, ends, options)
	}
	worth := r.look(engine.Needs(ends))
	for _, p := range worth {
		if r.keeps {
			_, write := r.keep(p, Budget{Memory: min(smallResult, results.share().Memory/int64(4*len(worth)))})
			ends = append(slices.Clip(ends), write)
		}
	}
	if len(r.making) > 0 {
		results.makeRoom()
	}
	copies := map[*plan.Node]*plan.Node{}
	ends = r.rewrite(ends, copies)
	if progress := options.Progress; progress != nil {
		options.Progress = func(result *engine.Result) { progress(r.complete(result, copies)) }
	}
	result, err := engine.Run(ctx, ends, options)
	if result = r.complete(result, copies); result.Complete {
		for _, made := range r.making {
			if !made.table.State().Full {
				results.add(made.madeBy(result))
			}
		}
	}
	return result, err
}

// rewrite copies the nodes that must still run, to read kept tables in place of ports.
func (r *recall) rewrite(ends []*plan.Node, copies map[*plan.Node]*plan.Node) (rewritten []*plan.Node) {
	scans := map[plan.Port]plan.Port{}
	for port, old := range r.found {
		scans[port] = scanOf(old.table, port.Types(), old.Columns())
	}
	var copyOf func(*plan.Node) *plan.Node
	copyOf = func(n *plan.Node) *plan.Node {
		if copies[n] == nil {
			c := *n
			c.Inputs, c.Quiet = slices.Clone(n.Inputs), n.Quiet || r.done[n]
			for i, input := range c.Inputs {
				if c.Inputs[i] = scans[input]; c.Inputs[i].Node == nil {
					c.Inputs[i] = copyOf(input.Node).Port(input.Output)
				}
			}
			copies[n] = &c
		}
		return copies[n]
	}
	for _, end := range ends {
		if !r.done[end] {
			rewritten = append(rewritten, copyOf(end))
		}
	}
	return rewritten
}

// scanOf reads a table as some columns of a port.
func scanOf(table *kept.Table, types []column.Type, places []int) plan.Port {
	state := table.State()
	return plan.New(plan.Scan{Source: table.Source(len(types), places), Layout: column.Unnamed(types), Size: state.Memory + state.Disk}).Port(0)
}

// complete gives a result the counts of the nodes that were copied, and all that is known of those that were spared.
func (r *recall) complete(result *engine.Result, copies map[*plan.Node]*plan.Node) *engine.Result {
	for n, c := range copies {
		for i := range n.Outputs {
			result.Counts[n.Port(i)] = result.Counts[c.Port(i)]
		}
	}
	var messages []column.Message
	told := map[string]bool{}
	for _, old := range slices.SortedFunc(maps.Values(r.found), func(a, b recalled) int { return strings.Compare(a.at.String(), b.at.String()) }) {
		for i, n := range old.nodes {
			for output, count := range old.counts[i] {
				result.Counts[n.Port(output)] = count
			}
		}
		messages = append(messages, slices.DeleteFunc(slices.Clone(old.messages), func(m column.Message) bool { return told[m.Object] })...)
		for object, tallies := range old.tallies {
			if !told[object] {
				told[object] = true
				result.Add(object, tallies)
			}
		}
	}
	messages = append(messages, result.Messages...)
	result.Messages = messages[:min(len(messages), engine.MaxMessages)]
	return result
}

func (made recalled) madeBy(run *engine.Result) *result {
	made.table.SetFiles(run.Files)
	made.tallies = map[string]engine.Tallies{}
	for _, n := range made.nodes {
		counts := make([]int64, len(n.Outputs))
		for i := range counts {
			counts[i] = run.Counts[n.Port(i)]
		}
		made.counts, made.tallies[n.Object] = append(made.counts, counts), run.ByObject[n.Object]
	}
	for _, m := range run.Messages {
		if _, before := made.tallies[m.Object]; before {
			made.messages = append(made.messages, m)
		}
	}
	return made.result
}
