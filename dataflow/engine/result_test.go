package engine

import (
	"testing"

	"sluice/dataflow/column"
)

func TestTheEarliestOmissionCounts(t *testing.T) {
	tally := newTally()
	for _, block := range []int64{5, 2, 7, 3} {
		tally.noteEarliest(block, column.Message{Severity: column.Warning, Object: "S", File: "a.json", Line: 100 * block, Cause: "left out"})
	}
	if count := tally.counts[counted{"S", column.Warning}]; count != 1 || len(tally.messages) != 1 || tally.messages[0].Line != 200 {
		t.Errorf("%d warnings, %v; want one at line 200", count, tally.messages)
	}
}
