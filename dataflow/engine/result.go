package engine

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
)

// MaxMessages is how many messages a result lists. It counts them all.
const MaxMessages = 1000

// A Result is what a run has done.
type Result struct {
	// Counts has the records of every port. Those of a Write are the records written.
	Counts map[plan.Port]int64
	// Bytes has, with Options.Weigh, the size of those of their values that are read later.
	Bytes  map[plan.Port]int64
	Phases []Phase
	// Split has the files of each Write that splits its records, once its phase has succeeded.
	Split map[*plan.Node][]File
	// Messages are the first ones, wherever their records ended.
	Messages []column.Message
	Tallies
	// ByObject has each object's share of the tallies.
	ByObject map[string]Tallies
	// Files names those that origins count, and Tables those of them that are a database's.
	Files, Tables []string
	Trace         *Trace
	// Spilled is the bytes that were written to temporary files.
	Spilled int64
	// Progress is the share of the sources that has been read.
	Progress float64
	// Complete says that the run went to its end, so the counts are final.
	Complete bool
}

// Tallies count what went wrong, or was left out.
type Tallies struct {
	Errors, Warnings int64
	// Skipped counts the records left out for errors, and Blank the blank lines.
	Skipped, Blank int64
}

// Add counts an object's.
func (r *Result) Add(object string, t Tallies) {
	sum := func(a Tallies) Tallies {
		return Tallies{a.Errors + t.Errors, a.Warnings + t.Warnings, a.Skipped + t.Skipped, a.Blank + t.Blank}
	}
	r.Tallies, r.ByObject[object] = sum(r.Tallies), sum(r.ByObject[object])
}

// A File is one of several that a Write has made.
type File struct {
	Path    string
	Records int64
}

func (r *Result) add(message column.Message) {
	r.Errors++
	r.Messages = append(r.Messages, message)
}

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

func (r *run) result() *Result {
	t := r.tally
	result := &Result{Counts: map[plan.Port]int64{}, Bytes: map[plan.Port]int64{}, ByObject: map[string]Tallies{}, Trace: r.trace, Spilled: t.spilled.Load()}
	for _, s := range r.steps {
		result.Add(s.Object, Tallies{Skipped: s.skipped.Load(), Blank: s.blank.Load()})
		for i, out := range s.outputs {
			result.Counts[s.Port(i)], result.Bytes[s.Port(i)] = out.count.Load(), out.bytes.Load()
		}
	}
	var read, size int64
	for _, s := range t.scans {
		read, size = read+s.read.Load(), size+s.size
	}
	result.Progress = float64(read) / float64(max(size, 1))

	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.samplePhase()
	result.Phases, result.Split = slices.Clone(t.phases), maps.Clone(t.split)
	t.trim()
	for _, n := range t.messages {
		result.Messages = append(result.Messages, n.Message)
	}
	for of, count := range t.counts {
		result.Add(of.object, Tallies{Errors: count * column.Bool(of.Severity == column.Error), Warnings: count * column.Bool(of.Severity == column.Warning)})
	}
	result.Files = append([]string{}, t.files...)
	result.Tables = slices.DeleteFunc(slices.Clone(t.files), func(file string) bool { return !t.isTable(file) })
	return result
}
