// Package spark runs a plan on Apache Spark, through Spark Connect, with the answers of the engine.
//
// The records of each port are a sqlgen.Relation. The recordwise operations behind a port run as
// one cached query. The records that it doubts come here, go through the same operations in the
// engine, and go back. So every message is the engine's own, and so is the rule for errors.
//
// A large source is first tried in one pass, which caches nothing and ends at the first doubt.
package spark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sluice/dataflow/column"
	"sluice/dataflow/engine"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
	"sluice/dataflow/sqlgen"
)

// A Cluster runs plans.
type Cluster struct {
	Address
	// Large is the bytes from which Spark reads a source by itself, and a hundredth of it the
	// records from which it writes. Below that, sending is quicker. Zero is 8 MiB.
	Large int64

	// These are for tests.
	judging func(place int64)
	passed  func()
}

// A run is the state of one call of Run.
type run struct {
	*session
	*division
	ctx     context.Context
	options engine.Options
	cluster Cluster
	ports   map[plan.Port]*records
	done    map[*plan.Node]bool
	result  *engine.Result
	// unique has the joins whose right records were sent from here, and whether no key repeats among those.
	unique map[*plan.Node]bool
	// failure is the earliest error so far. Once there is one, only the records before it go on.
	failure error
	// written has the hidden folder of each file whose parts Spark has written.
	written map[*plan.Node]string
	folders []partsFolder
	phase   int // among the result's
	named   int // views
	sent    int // bytes
}

type records struct {
	sqlgen.Relation
	// cut says that they end before the record that stopped the run.
	cut bool
}

// Run is engine.Run, for a plan without Gaps.
func (c Cluster) Run(ctx context.Context, ends []*plan.Node, options engine.Options) (*engine.Result, error) {
	r := &run{division: divide(ends, options.Preview), ctx: ctx, options: options, cluster: c, written: map[*plan.Node]string{}, ports: map[plan.Port]*records{}, done: map[*plan.Node]bool{}, unique: map[*plan.Node]bool{}}
	r.result = &engine.Result{Counts: map[plan.Port]int64{}, Bytes: map[plan.Port]int64{}, ByObject: map[string]engine.Tallies{}, Split: map[*plan.Node][]engine.File{}}
	r.cluster.Large = cmp.Or(c.Large, 8<<20)
	var numbers []int
	for _, n := range r.nodes {
		numbers = append(numbers, r.phaseOf(n))
	}
	for _, number := range slices.Compact(slices.Sorted(slices.Values(numbers))) {
		r.result.Phases = append(r.result.Phases, engine.Phase{Number: number})
	}
	err := r.phases(c.Address)
	for _, folder := range r.folders { // only now has Spark stopped writing
		if err := folder.remove(); err != nil {
			r.note(column.Message{Severity: column.Warning, Object: folder.object, Cause: fmt.Sprintf("the folder %s is left, and is not needed: %v", folder.path, err)})
		}
	}
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	} else if m, isMessage := errors.AsType[column.Message](err); isMessage {
		r.note(m)
	}
	return r.result, err
}

func (r *run) phases(a Address) (err error) {
	if gaps := r.gaps(); len(gaps) > 0 {
		return gaps[0]
	} else if r.session, err = open(r.ctx, a); err != nil {
		return column.Message{Cause: err.Error()}
	}
	defer r.close(r.ctx)
	if err := r.vet(); err != nil {
		return err
	}
	r.advance = r.tell
	for r.phase = range r.result.Phases {
		phase := &r.result.Phases[r.phase]
		phase.Started = time.Now()
		err = r.visitAll(phase.Number)
		if r.failure != nil && r.ctx.Err() == nil {
			err = r.failure
		} else if err == nil {
			err = r.finish(phase)
		}
		if phase.Ended, phase.Succeeded, phase.Elapsed = true, err == nil, time.Since(phase.Started); err != nil {
			r.result.Complete = false
			return err
		}
	}
	return nil
}

// vet spares a run that could not read its sources, or place its results.
func (r *run) vet() (err error) {
	for _, n := range r.nodes {
		if scan, is := n.Op.(plan.Scan); is {
			err = r.vetFiles(scan)
		} else if write, _ := n.Op.(plan.Write); format.IsOnCluster(write.Path) {
			err = r.folderAt(write.Path).vet(r.ctx)
		}
		if err != nil {
			return r.blame(n, err)
		}
	}
	return nil
}

// visitAll runs a phase up to its destinations. Like the engine, it starts with the right inputs of joins.
func (r *run) visitAll(phase int) error {
	var tables []*plan.Node
	for _, n := range r.nodes {
		if op, isJoin := n.Op.(plan.Join); isJoin {
			if tables = append(tables, n.Inputs[1].Node); r.phaseOf(n) == phase && !r.here[n] {
				if err := r.blame(n, r.sendTable(n, op)); err != nil {
					return err
				}
			}
		}
	}
	for _, n := range slices.Concat(tables, r.nodes) {
		if r.phaseOf(n) == phase && !r.here[n] {
			if err := r.visit(n); err != nil {
				return err
			}
		}
	}
	return nil
}

// tell reports progress, given the share of the running query that is done.
func (r *run) tell(share float64) {
	r.result.Progress = max(r.result.Progress, min((float64(len(r.done))+share)/float64(len(r.nodes)+1), 1))
	if r.options.Progress != nil {
		now := *r.result
		now.Complete, now.Counts, now.ByObject, now.Phases = false, maps.Clone(now.Counts), maps.Clone(now.ByObject), slices.Clone(now.Phases)
		now.Bytes = maps.Clone(now.Bytes)
		phase := &now.Phases[r.phase]
		phase.Elapsed = time.Since(phase.Started)
		r.options.Progress(&now)
	}
}

func (r *run) newView() string {
	r.named++
	return fmt.Sprintf("sluice_%s_%d", strings.ReplaceAll(r.id, "-", ""), r.named)
}

// visit runs a node after its inputs.
func (r *run) visit(n *plan.Node) error {
	if r.done[n] {
		return nil
	}
	var in []*records
	for _, input := range n.Inputs {
		if err := r.visit(input.Node); err != nil {
			return err
		}
		in = append(in, r.ports[input])
	}
	if r.done[n] || r.here[n] || slices.Contains(in, nil) || r.failure != nil && !goesOn(n, in) {
		return nil
	}
	err := r.operate(n, in)
	r.done[n] = true
	r.tell(0)
	return r.blame(n, err)
}

// blame makes an error, which may be nil, that of a node's object.
func (r *run) blame(n *plan.Node, err error) error {
	if err == nil || r.ctx.Err() != nil {
		return r.ctx.Err()
	} else if !errors.As(err, new(column.Message)) {
		err = column.Message{Object: n.Object, Cause: err.Error()}
	}
	return err
}

// goesOn reports whether the records before an error reach a node's output, where they may meet an earlier one.
func goesOn(n *plan.Node, in []*records) bool {
	switch op := n.Op.(type) {
	case plan.Join:
		return in[0].cut && !in[1].cut && !op.KeepRight
	case plan.Running, plan.Ordered, plan.Stack, plan.Split, plan.Unnest:
		return in[0].cut
	case plan.Union:
		return in[len(in)-1].cut
	}
	return sqlgen.IsRecordwise(n.Op) && in[0].cut
}

func (r *run) operate(n *plan.Node, in []*records) error {
	in, err := r.rank(n, in)
	if err != nil {
		return err
	}
	main := n.Port(0)
	out := r.shape(main)
	cut := slices.ContainsFunc(in, func(input *records) bool { return input.cut })
	switch op := n.Op.(type) {
	case plan.Scan:
		return r.scan(n, op)
	case plan.Values:
		return r.readHere(n, nil)
	case plan.Series:
		return r.settle(main, records{Relation: sqlgen.Series(op, out)}, int64(op.Count))
	case plan.Sort:
		return r.settle(main, records{Relation: sqlgen.Sort(op, in[0].Relation, out)}, uncounted)
	case plan.Running:
		return r.settle(main, records{sqlgen.Running(op, in[0].Relation, out), cut}, uncounted)
	case plan.Stack:
		return r.settle(main, records{sqlgen.Stack(op, in[0].Relation, out), cut}, uncounted)
	case plan.Split:
		return r.settle(main, records{sqlgen.Split(op, in[0].Relation, out), cut}, uncounted)
	case plan.Unnest:
		return r.settle(main, records{sqlgen.Unnest(op, in[0].Relation, out), cut}, uncounted)
	case plan.Union:
		var parts []sqlgen.Relation
		for _, input := range in {
			parts = append(parts, input.Relation)
		}
		return r.settle(main, records{sqlgen.Union(op, parts, out), cut}, uncounted)
	case plan.Ordered:
		return r.ordered(n, op, *in[0])
	case plan.Aggregate:
		return r.aggregate(n, op, in[0].Relation)
	case plan.Join:
		return r.join(n, op, *in[0], *in[1])
	}
	return r.settle(n.Inputs[0], *in[0], uncounted) // it is recordwise, and of a later phase than its input
}

// note counts a message and lists it.
func (r *run) note(m column.Message) {
	r.result.Add(m.Object, engine.Tallies{Errors: column.Bool(m.Severity == column.Error), Warnings: column.Bool(m.Severity == column.Warning)})
	r.result.Messages = append(r.result.Messages, m)
}

// stop notes an error that stops the run, unless it has an earlier one.
func (r *run) stop(m column.Message) {
	if old, known := errors.AsType[column.Message](r.failure); !known || old.File != m.File || m.Line <= old.Line {
		r.failure = m
	}
}
