package engine

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// A tally collects what the workers have to say.
type tally struct {
	// tables has those of the files that are a database's.
	tables sync.Map

	scans   []*scan
	spilled atomic.Int64

	mutex   sync.Mutex
	phases  []Phase
	files   []string
	numbers map[string]int // of files
	split   map[*plan.Node][]File
	counts  map[counted]int64
	// byBlock has the share of the counts that the present task may yet take back.
	byBlock  map[countedIn]int64
	messages []noted
	// earliest has the block that told each omission, which has no line here.
	earliest map[column.Message]int64
	// full says that no block from fullFrom on can add to the first messages.
	full     bool
	fullFrom int64
}

type counted struct {
	object string
	column.Severity
}

type countedIn struct {
	counted
	block int64
}

type noted struct {
	block int64
	column.Message
}

func newTally() *tally {
	return &tally{numbers: map[string]int{}, split: map[*plan.Node][]File{}, counts: map[counted]int64{}, byBlock: map[countedIn]int64{}}
}

// number returns a file's number in origins.
func (t *tally) number(file string) int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if _, known := t.numbers[file]; !known {
		t.numbers[file], t.files = len(t.files), append(t.files, file)
	}
	return t.numbers[file]
}

func (t *tally) file(origin column.Origin) string {
	if origin == 0 {
		return ""
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.files[origin.File()]
}

func (t *tally) isTable(file string) bool {
	_, is := t.tables.Load(file)
	return is
}

func (t *tally) note(block int64, message column.Message, list bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.add(block, message, list)
}

// noteEarliest is note for a message that other blocks may give with other lines.
func (t *tally) noteEarliest(block int64, message column.Message) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	bare := func(m column.Message) column.Message {
		m.Line = 0
		return m
	}
	key := bare(message)
	switch first, told := t.earliest[key]; {
	case told && first <= block:
		return
	case told:
		t.count(first, message, -1)
		t.messages = slices.DeleteFunc(t.messages, func(n noted) bool { return bare(n.Message) == key })
	case t.earliest == nil:
		t.earliest = map[column.Message]int64{}
	}
	t.earliest[key] = block
	t.add(block, message, true)
}

func (t *tally) count(block int64, message column.Message, change int64) {
	of := counted{message.Object, message.Severity}
	t.counts[of] += change
	t.byBlock[countedIn{of, block}] += change
}

func (t *tally) add(block int64, message column.Message, list bool) {
	t.count(block, message, 1)
	if !list || t.full && block > t.fullFrom {
		return
	}
	if t.messages = append(t.messages, noted{block, message}); len(t.messages) == 2*MaxMessages {
		t.trim()
		t.full, t.fullFrom = true, t.messages[MaxMessages-1].block
	}
}

func (t *tally) trim() {
	slices.SortStableFunc(t.messages, func(a, b noted) int { return cmp.Or(cmp.Compare(a.block, b.block), cmp.Compare(a.Line, b.Line)) })
	t.messages = t.messages[:min(len(t.messages), MaxMessages)]
}

// forgetAfter drops the messages of blocks that were under way when a task stopped.
func (t *tally) forgetAfter(block int64) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.messages = slices.DeleteFunc(t.messages, func(n noted) bool { return n.block > block })
	for of, count := range t.byBlock {
		t.counts[of.counted] -= count * column.Bool(of.block > block)
	}
	clear(t.byBlock)
}
