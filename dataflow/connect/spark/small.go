package spark

// Each query takes Spark some tenths of a second, however few its records. So the engine prepares
// a small table for a join, and finishes the few totals of a large file.

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
	"sluice/dataflow/sqlgen"
)

// sendTable reads a join's right records here, if they come from a small source by steps that serve nothing else.
// Its size is that of before the run, so it holds only in the first phase.
func (r *run) sendTable(n *plan.Node, op plan.Join) error {
	port := n.Inputs[1]
	branch := plan.Order(port.Node)
	scan, _ := branch[0].Op.(plan.Scan)
	isOwn := func(step *plan.Node) bool {
		for output := range step.Outputs {
			readers := r.readers[step.Port(output)]
			if step.Port(output) == port && len(readers) > 1 || step.Port(output) != port && slices.ContainsFunc(readers, func(n *plan.Node) bool { return !slices.Contains(branch, n) }) {
				return false
			}
		}
		return !r.done[step] && r.phaseOf(step) == r.phaseOf(n) && (step == branch[0] || sqlgen.IsRecordwise(step.Op))
	}
	isSmall := r.phase == 0 && scan.Size > 0 && scan.Size < r.cluster.Large && !format.IsOnCluster(scan.Path)
	if sends := r.failure == nil && isSmall && all(branch, isOwn); !sends {
		return nil
	}
	l, repeats := r.local(), false
	l.copyAll(branch)
	numbers := plan.New(plan.Running{Keys: op.RightKeys, Tallies: []plan.Tally{{Function: plan.RowNumber, Column: -1}}}, port)
	l.copy(numbers)
	l.watch(numbers.Port(0), []int{len(port.Types())}, func(b *column.Batch) error {
		repeats = repeats || slices.ContainsFunc(b.Columns[0].Values[:b.Len], func(number int64) bool { return number > 1 })
		return nil
	})
	delete(l.copies, numbers) // it has no counts to give
	err := l.sendAll(port)
	r.unique[n] = !repeats
	return err
}

// finishHere leaves all that follows a port of few records to the engine, unless it meets other records or needs the cluster.
func (r *run) finishHere(port plan.Port, count int64) {
	var rest []*plan.Node
	follows := func(p plan.Port) bool { return p == port || slices.Contains(rest, p.Node) }
	for _, n := range r.nodes {
		if !slices.ContainsFunc(n.Inputs, follows) {
			continue
		} else if write, _ := n.Op.(plan.Write); !r.isFew(count) || !all(n.Inputs, follows) || r.phaseOf(n) != r.phaseOf(port.Node) || format.IsOnCluster(write.Path) {
			return
		}
		rest = append(rest, n)
	}
	for _, n := range rest {
		r.here[n] = true
	}
}

// isFew reports whether so many records are quicker to fetch than to leave to Spark.
func (r *run) isFew(count int64) bool { return count < r.cluster.Large/100 }

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
