package nest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// The limits of a proposal.
const (
	// MaxKeys is how many different names a member may have within it. With more it stays text.
	MaxKeys = 1000
	// MaxRecordKeys is the same for a record, which is then refused.
	MaxRecordKeys = 10_000
	// MaxFields counts the fields at every depth.
	MaxFields = format.MaxColumns
)

// ErrFields is the error of a layout past the limits.
var ErrFields = fmt.Errorf("the records have more than %d different names at their top, or %d in all, which is the most that is proposed; set records, or give a layout", MaxRecordKeys, MaxFields)

// A Shape is all that was seen at one place within the records.
type Shape struct {
	Key string
	// Seen has a bit for each sort of thing that the format met here.
	Seen uint
	// Most are measures of the format's own, of which the largest counts.
	Most [3]int
	// Crowded says that it had too many children to keep.
	Crowded bool
	// Children are in the order in which the file first has them.
	Children []*Shape
	// Visit is for the format to tell one parent's children from the next's.
	Visit int

	byKey      map[string]*Shape
	last, next *Shape // the child that was last asked for, and the sibling that last followed
	first      [2]int // the block, and how many shapes its worker had made
	guess      format.Guess
	pending    column.Vector
}

// A Survey is one worker's look at some of a file's records.
type Survey struct {
	Root Shape

	nullWords          []string
	arena              column.Arena
	block, made, alive int
	visits             int
}

// NewVisit returns a number that no Visit has yet.
func (s *Survey) NewVisit() int {
	s.visits++
	return s.visits
}

// Child finds or adds a child. It is nil once the parent is crowded.
func (s *Survey) Child(parent *Shape, key []byte) *Shape {
	last := parent.last
	if last != nil && last.next != nil && last.next.Key == string(key) {
		parent.last = last.next
		return last.next
	}
	child := parent.byKey[string(key)]
	if child == nil {
		if parent.Crowded || len(parent.Children) == s.limit(parent) || s.alive > MaxFields {
			s.alive -= parent.crowd()
			s.Root.Crowded = s.Root.Crowded || s.alive > MaxFields
			return nil
		}
		s.made, s.alive = s.made+1, s.alive+1
		child = parent.adopt(&Shape{Key: string(key), first: [2]int{s.block, s.made}})
	}
	if parent.last = child; last != nil {
		last.next = child
	}
	return child
}

func (s *Survey) limit(parent *Shape) int {
	if parent == &s.Root {
		return MaxRecordKeys
	}
	return MaxKeys
}

func (h *Shape) adopt(child *Shape) *Shape {
	if h.byKey == nil {
		h.byKey = map[string]*Shape{}
	}
	h.Children, h.byKey[child.Key] = append(h.Children, child), child
	return child
}

// crowd drops all that is below, and counts it.
func (h *Shape) crowd() int {
	count := h.count()
	h.Crowded, h.Children, h.byKey, h.last = true, nil, nil, nil
	return count
}

func (h *Shape) count() int {
	count := len(h.Children)
	for _, child := range h.Children {
		count += child.count()
	}
	return count
}

// IsNull reports whether a text is one of the words for null.
func (s *Survey) IsNull(text []byte) bool { return isNullWord(s.nullWords, text) }

// Add takes in a text, for Guess.
func (s *Survey) Add(h *Shape, text []byte) {
	if h.guess.IsText() {
		return
	}
	v := &h.pending
	v.Values = append(v.Values, 0)
	if v.SetText(v.Len()-1, text); v.Len() == 512 || len(v.Bytes) > 32<<10 {
		s.flush(h)
	}
}

func (s *Survey) flush(h *Shape) {
	h.pending.Type = column.Text.Type()
	h.guess.Add(&s.arena, &h.pending)
	h.pending.Values, h.pending.Bytes = h.pending.Values[:0], h.pending.Bytes[:0]
}

// Guess returns the field that holds the texts; see format.Guess.
func (h *Shape) Guess(name string) (field column.Field, doubt string) { return h.guess.Field(name) }

// Confer lets all the texts within a shape see each other's decimal marks; see format.Confer.
func (h *Shape) Confer() { format.Confer(h.guesses(nil)) }

func (h *Shape) guesses(all []*format.Guess) []*format.Guess {
	all = append(all, &h.guess)
	for _, child := range h.Children {
		all = child.guesses(all)
	}
	return all
}

// merge takes another survey's shape into one of this survey.
func (s *Survey) merge(h, other *Shape) {
	s.flush(other)
	h.guess.Merge(&other.guess)
	h.Seen |= other.Seen
	for i := range h.Most {
		h.Most[i] = max(h.Most[i], other.Most[i])
	}
	if slices.Compare(other.first[:], h.first[:]) < 0 {
		h.first = other.first
	}
	for _, theirs := range other.Children {
		child := h.byKey[theirs.Key]
		if child == nil {
			child = h.adopt(&Shape{Key: theirs.Key, first: theirs.first})
		}
		s.merge(child, theirs)
	}
	slices.SortFunc(h.Children, func(a, b *Shape) int { return slices.Compare(a.first[:], b.first[:]) })
	if h.Crowded || other.Crowded || len(h.Children) > s.limit(h) {
		h.crowd()
	}
}

// Explore surveys a file's blocks; see format.Explore.
func (r *Reader) Explore(ctx context.Context, extent format.Extent, nullWords []string) (*Shape, error) {
	var all Survey
	err := format.Explore(ctx, extent, func() format.Explorer { return explorer{r, &Survey{nullWords: nullWords}, &all} })
	if err == nil && (all.Root.Crowded || all.Root.count() > MaxFields) {
		err = r.Errorf(0, "%v", ErrFields)
	}
	return &all.Root, err
}

type explorer struct {
	reader   *Reader
	own, all *Survey
}

func (e explorer) Take(a *column.Arena, number int) (func() error, error) {
	if e.reader.Done || e.own.Root.Crowded {
		return nil, io.EOF
	}
	e.own.block = number
	block, damage := e.reader.next(a)
	return func() error { return cmp.Or(block.Survey(e.own), damage) }, nil
}

func (e explorer) Finish() { e.all.merge(&e.all.Root, &e.own.Root) }

// Doubts collects what a proposal has to say about its fields.
type Doubts struct {
	File     format.File
	Messages []column.Message
}

// Add notes a doubt about a dotted field, unless it is empty.
func (d *Doubts) Add(field, doubt string) {
	if doubt != "" {
		warning := d.File.Warningf(0, "%s", doubt)
		warning.Field = field
		d.Messages = append(d.Messages, warning)
	}
}
