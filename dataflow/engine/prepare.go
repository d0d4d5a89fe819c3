package engine

// This file turns the nodes of a plan into steps.

import (
	"cmp"
	"fmt"
	"slices"

	"sluice/dataflow/plan"
)

// prepare makes the steps. It goes backwards, so that each operator knows what
// is needed of its outputs when it says what it needs of its inputs.
func (r *run) prepare(nodes []*plan.Node) {
	steps, outlets, changes := map[*plan.Node]*step{}, map[plan.Port]*outlet{}, r.rearrange(nodes)
	for _, node := range nodes {
		steps[node] = r.addStep(node, cmp.Or(changes.instead[node], node.Op), outlets)
		for _, op := range changes.behind[node] {
			added := *node
			added.Op, added.Inputs, added.Outputs = op, []plan.Port{node.Port(0)}, node.Outputs[:1]
			outlets[node.Port(0)] = r.addStep(&added, op, outlets).outputs[0]
		}
	}
	if r.Trace {
		r.startTrace()
	}
	for _, s := range slices.Backward(r.steps) {
		for _, out := range s.outputs {
			for _, l := range out.links {
				out.inherit(l.need)
			}
		}
		s.operator = r.newOperator(s)
	}
	r.orderCalls(nodes, steps)
	r.findStretches()
}

// addStep links a node to the outlets that have its inputs' records, and adds its own.
func (r *run) addStep(node *plan.Node, op plan.Op, outlets map[plan.Port]*outlet) *step {
	s := &step{Node: node, does: op, run: r, index: len(r.steps), account: account{budget: r.budget}}
	s.file = cmp.Or(r.file, &spillFile{owner: s})
	for output, types := range node.Outputs {
		s.outputs = append(s.outputs, &outlet{need: need{columns: make([]bool, len(types))}})
		outlets[node.Port(output)] = s.outputs[output]
	}
	for input, port := range node.Inputs {
		l := &link{to: s, input: input, need: need{columns: make([]bool, len(port.Types()))}}
		s.inputs, outlets[port].links = append(s.inputs, l), append(outlets[port].links, l)
	}
	if r.steps = append(r.steps, s); len(s.inputs) == 0 {
		r.tasks = append(r.tasks, &task{step: s})
	}
	return s
}

func (r *run) newOperator(s *step) operator {
	switch op := s.does.(type) {
	case plan.Scan:
		return newScan(s, op)
	case plan.Series:
		return newSeries(s, op)
	case plan.Values:
		return newValues(s, op)
	case plan.Stack:
		return newStack(s, op)
	case plan.Split:
		return newSplitter(s, op)
	case plan.Unnest:
		return newUnnest(s, op)
	case plan.Read:
		return newRead(s, op)
	case plan.Call:
		return newCall(s, op)
	case plan.Mark:
		return newMarker(s, op)
	case plan.Describe:
		return newDescriber(s, op)
	case plan.Compute:
		return newCompute(s, op, columnsFrom(len(s.inputs[0].columns), len(s.Outputs[0])))
	case refill:
		return newCompute(s, op.Compute, op.columns)
	case plan.Filter:
		return newFilter(s, op)
	case plan.Screen:
		return screen{s.passingOn(), op}
	case plan.Unmark:
		return unmark{s.passingOn(), op}
	case plan.Join:
		return newJoin(s, joinPart{Join: op})
	case joinPart:
		return newJoin(s, op)
	case plan.Aggregate:
		return newAggregate(s, aggregatePart{Aggregate: op})
	case aggregatePart:
		return newAggregate(s, op)
	case unspooled:
		return unspooler{s, op}
	case spooled:
		return newSpooler(s, op)
	case plan.Running:
		return newRunning(s, op)
	case plan.Sort:
		return newSorter(s, op)
	case plan.Ordered:
		return newOrdered(s, op)
	case plan.Union:
		return newUnion(s, op)
	case plan.Write:
		return r.outputs.add(s, op)
	}
	panic(fmt.Sprintf("no operator for %T", s.Op))
}
