package engine

import (
	"maps"
	"slices"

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
