package engine

import (
	"sluice/dataflow/column"
	"sluice/dataflow/keyed"
	"sluice/dataflow/plan"
)

// An accumulator computes one measure for every group.
type accumulator interface {
	// add takes values, which are nil for a count of records, into the groups
	// with those numbers. There are that many groups so far.
	add(a *column.Arena, values *column.Vector, ids []int32, groups int)
	// result sets out to the measures of the groups from first on. Workers call it at once.
	result(out *column.Vector, first int, fail column.Fail)
	// size is about how many bytes it holds, besides its state.
	size() int
}

func newAccumulator(s *states, measure plan.Measure, t column.Type, byCodePoint bool) accumulator {
	switch f := measure.Function; f {
	case plan.Count:
		return counter{s.reserve(1)}
	case plan.CountDistinct:
		return &distinctCounter{counter: counter{s.reserve(1)}}
	case plan.Min, plan.Max:
		c := chooser{better: 2*int(column.Bool(f == plan.Max)) - 1, t: t, order: column.Order{ByCodePoint: byCodePoint}}
		if t.Kind.HasBytes() || t.Kind == column.Float || t.Scale == column.AnyScale {
			return &c
		}
		return &smallChooser{s.reserve(2), c}
	case plan.Concatenate:
		if t.Kind == column.Collection {
			measure.Separator = ""
		}
		if measure.Order > 0 {
			return &sortingConcatenator{separator: measure.Separator}
		}
		return &concatenator{separator: measure.Separator}
	case plan.Median:
		return &median{t: t}
	}
	if t.Kind == column.Float {
		return &floatMoments{function: measure.Function}
	}
	return &exactMoments{function: measure.Function, t: t, state: s.reserve(2)}
}

// A counter counts the values that are not null.
type counter struct{ state }

func (c counter) add(_ *column.Arena, values *column.Vector, ids []int32, _ int) {
	for row, id := range ids {
		c.of(id)[0] += column.Bool(values == nil || !values.IsNull(row))
	}
}

func (c counter) result(out *column.Vector, first int, _ column.Fail) {
	for i := range out.Values {
		out.Values[i] = c.of(int32(first + i))[0]
	}
}

func (counter) size() int { return 0 }

type distinctCounter struct {
	counter
	pairs keyed.Table // of a group and a value
}

func (d *distinctCounter) add(a *column.Arena, values *column.Vector, ids []int32, _ int) {
	numbers := a.Vector(column.Integer.Type(), len(ids))
	for row, id := range ids {
		numbers.Values[row] = int64(id)
	}
	next := int32(d.pairs.Len())
	for row, pair := range d.pairs.Number(a, makeKeys(a, []*column.Vector{numbers, values}, len(ids))) {
		if pair == next {
			next++
			d.of(ids[row])[0] += column.Bool(!values.IsNull(row))
		}
	}
}

func (d *distinctCounter) size() int { return d.pairs.Size() }

// A chooser keeps one value of each group: the least or the greatest.
type chooser struct {
	better int // as Compare says
	t      column.Type
	order  column.Order
	// The values stand in pages, so that the text of replaced ones is cheap to clear out.
	pages []chosenPage
	text  int // bytes in them
}

type chosenPage struct {
	*column.Vector
	tidySize int
}

const chosenPerPage = 1024

func (c *chooser) add(_ *column.Arena, values *column.Vector, ids []int32, groups int) {
	for len(c.pages)*chosenPerPage < groups {
		c.pages = append(c.pages, chosenPage{Vector: new(column.Arena).Nulls(c.t, chosenPerPage)})
	}
	for row, id := range ids {
		page, at := c.pages[id/chosenPerPage].Vector, int(id%chosenPerPage)
		if !values.IsNull(row) && (page.IsNull(at) || c.order.Compare(values, row, page, at) == c.better) {
			c.choose(id, values, row)
		}
	}
}

func (c *chooser) choose(id int32, values *column.Vector, row int) {
	page, at := &c.pages[id/chosenPerPage], int(id%chosenPerPage)
	if page.Nulls != nil {
		page.Nulls[at] = false
	}
	before := cap(page.Bytes)
	page.Set(at, values, row)
	if len(page.Bytes) > 2*page.tidySize+64*chosenPerPage {
		page.Vector = new(column.Arena).Copy(page.Vector)
		page.tidySize = len(page.Bytes)
	}
	c.text += cap(page.Bytes) - before
}

func (c *chooser) size() int { return 10*chosenPerPage*len(c.pages) + c.text }

func (c *chooser) result(out *column.Vector, first int, _ column.Fail) {
	for i := range out.Values {
		out.Set(i, c.pages[(first+i)/chosenPerPage].Vector, (first+i)%chosenPerPage)
	}
}

// A smallChooser is a chooser for the values that compare as integers. Its words are the choice, and whether there is one.
type smallChooser struct {
	state
	// wide takes the decimals that do not.
	wide chooser
}

func (c *smallChooser) add(a *column.Arena, values *column.Vector, ids []int32, groups int) {
	if values.Wide || c.wide.pages != nil {
		c.wide.add(a, values, ids, groups)
		return
	}
	flip := int64(c.wide.better >> 1) // which makes the least the greatest
	for row, id := range ids {
		if words, value := c.of(id), values.Values[row]^flip; values.IsNull(row) {
			continue
		} else if words[1] == 0 {
			words[0], words[1] = value, 1
		} else {
			words[0] = max(words[0], value)
		}
	}
}

func (c *smallChooser) size() int { return c.wide.size() }

func (c *smallChooser) result(out *column.Vector, first int, fail column.Fail) {
	for i := range out.Values {
		if words := c.of(int32(first + i)); words[1] == 0 {
			out.SetNull(i)
		} else {
			out.Values[i] = words[0] ^ int64(c.wide.better>>1)
		}
	}
	if c.wide.pages == nil {
		return
	}
	others := new(column.Arena).Vector(out.Type, out.Len())
	clear(others.Values)
	c.wide.result(others, first, fail)
	for i := range out.Values {
		if !others.IsNull(i) && (out.IsNull(i) || others.Dec(i).Cmp(out.Dec(i)) == c.wide.better) {
			out.EditNulls()[i] = false
			out.Set(i, others, i)
		}
	}
}
