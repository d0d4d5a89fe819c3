package cli

import (
	"runtime/debug"

	"sluice/dataflow/engine"
)

// memoryFlag sets the budget as it is parsed.
type memoryFlag struct{}

func (memoryFlag) String() string { return "" }
func (memoryFlag) Type() string   { return "SIZE" }

func (memoryFlag) Set(text string) error {
	bytes, err := engine.ParseMemory(text)
	if err == nil {
		engine.SetMemory(bytes)
		limitHeap(bytes)
	}
	return err
}

// limitHeap has garbage collected sooner near the budget. Else the heap grows to twice what is kept.
func limitHeap(budget int64) { debug.SetMemoryLimit(budget + engine.LeastMemory) }
