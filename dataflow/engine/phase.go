package engine

import (
	"runtime/metrics"
	"slices"
	"time"

	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

// A Phase is how one phase of a run went.
type Phase struct {
	Number int
	// Started is zero for a phase that has not.
	Started          time.Time
	Ended, Succeeded bool
	Elapsed          time.Duration
	// Memory is the most bytes that the whole program was seen to hold during it.
	Memory int64
	// Outcome is what lasts of it, once it has ended.
	staged.Outcome
}

func (t *tally) planPhases(nodes []*plan.Node, single bool) {
	numbers := []int{0}
	if !single && len(nodes) > 0 {
		numbers = nil
		for _, node := range nodes {
			numbers = append(numbers, node.Phase)
		}
		slices.Sort(numbers)
	}
	for _, number := range slices.Compact(numbers) {
		t.phases = append(t.phases, Phase{Number: number})
	}
}

func (t *tally) beginPhase(i int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.phases[i].Started = time.Now()
}

func (t *tally) endPhase(i int, succeeded bool, outcome staged.Outcome) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.samplePhase()
	t.phases[i].Ended, t.phases[i].Succeeded, t.phases[i].Outcome = true, succeeded, outcome
}

// samplePhase brings the figures of the phase that is running up to date.
func (t *tally) samplePhase() {
	for i := range t.phases {
		if p := &t.phases[i]; !p.Started.IsZero() && !p.Ended {
			samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
			metrics.Read(samples)
			p.Elapsed, p.Memory = time.Since(p.Started), max(p.Memory, int64(samples[0].Value.Uint64()-samples[1].Value.Uint64()))
		}
	}
}
