package parquet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A piece is one leaf's share of a block.
type piece struct {
	arena  column.Arena
	values *column.Vector // one for each slot
	// The levels are empty where a leaf has none.
	definitions, repetitions []byte
	faults                   []format.Fault
	nulled                   []int // the slots of the faults
	err                      error
	spare                    chan *piece
}

// take hands the values over to a block's arena, in exchange for buffers of that arena's.
func (p *piece) take(a *column.Arena) *column.Vector {
	v := a.Vector(p.values.Type, 0)
	*v, *p.values = *p.values, *v
	return v
}

func (p *piece) fills(entry int, s slot) bool {
	return p.definitions[entry] >= s.definition && (len(p.repetitions) == 0 || p.repetitions[entry] <= s.repetition)
}

// ends lists where the items of each collection end.
func (p *piece) ends(a *column.Arena, collection, item slot) []int32 {
	ends, items := a.Rows(len(p.definitions))[:0], int32(0)
	for entry := range p.definitions {
		if p.fills(entry, collection) {
			ends = append(ends, items)
		}
		if p.fills(entry, item) {
			items++
			ends[len(ends)-1] = items
		}
	}
	return ends
}

// A cutter reads a leaf's pages ahead on a goroutine of its own, and cuts them into pieces.
type cutter struct {
	*leaf
	Options
	pieces, spare chan *piece

	pages        parquet.Pages
	page         parquet.Page
	entry, value int // the next ones of the page

	dictionary struct {
		of     parquet.Dictionary
		values *column.Vector
		faults map[int32]format.Fault
	}
}

// piecesAhead is how many pieces of a leaf there are, at most, that no block has decoded.
const piecesAhead = 4

func newCutter(l *leaf, o Options) *cutter {
	return &cutter{leaf: l, Options: o, pieces: make(chan *piece, piecesAhead), spare: make(chan *piece, 2*piecesAhead)}
}

func (c *cutter) run(ctx context.Context, groups []parquet.RowGroup, rows int64) {
	send := func(p *piece) bool {
		ok := p.err == nil
		select {
		case c.pieces <- p:
			return ok
		case <-ctx.Done():
			return false
		}
	}
	defer func() {
		if cause := recover(); cause != nil { // the library trusts some of a damaged file
			send(&piece{err: fmt.Errorf("%v", cause)})
		}
	}()
	for _, group := range groups {
		c.pages, c.page = group.ColumnChunks()[c.source.Index()].Pages(), nil
		going := true
		for left := group.NumRows(); left > 0 && going; left -= rows {
			going = send(c.cut(int(min(left, rows))))
		}
		if parquet.Release(c.page); c.pages.Close() != nil || !going {
			return
		}
	}
}

func (c *cutter) cut(rows int) (p *piece) {
	select {
	case p = <-c.spare:
	default:
		p = &piece{spare: c.spare}
	}
	p.arena.Release(column.Level{})
	p.values, p.definitions, p.repetitions, p.faults = p.arena.Vector(c.t, 0), p.definitions[:0], p.repetitions[:0], p.faults[:0]
	if p.err = c.fill(p, rows); p.err == nil {
		c.spread(p)
	}
	return p
}

// fill takes the entries of some rows. A row with repeats may go on in the next page.
func (c *cutter) fill(p *piece, rows int) error {
	repeats := c.source.MaxRepetitionLevel() > 0
	for rows > 0 || repeats {
		if c.page == nil || c.entry == int(c.page.NumValues()) {
			parquet.Release(c.page)
			var err error
			if c.page, err = c.pages.ReadPage(); errors.Is(err, io.EOF) && rows == 0 {
				return nil
			} else if errors.Is(err, io.EOF) {
				return errors.New("it has fewer rows than the file says")
			} else if err != nil {
				return err
			}
			c.entry, c.value = 0, 0
		}
		end := min(c.entry+rows, int(c.page.NumValues()))
		if repeats {
			levels := c.page.RepetitionLevels()
			for end = c.entry; end < len(levels) && (levels[end] > 0 || rows > 0); end++ {
				rows -= int(column.Bool(levels[end] == 0))
			}
			p.repetitions, repeats = append(p.repetitions, levels[c.entry:end]...), end == len(levels)
		} else {
			rows -= end - c.entry
		}
		count := end - c.entry
		if present := c.source.MaxDefinitionLevel(); present > 0 {
			levels := c.page.DefinitionLevels()[c.entry:end]
			p.definitions, count = append(p.definitions, levels...), bytes.Count(levels, []byte{byte(present)})
		}
		c.append(p, count)
		if c.entry, c.value = end, c.value+count; len(p.values.Bytes)+8*len(p.definitions) > mostBytes {
			return fmt.Errorf("a few of its rows come to more than %d MiB, which is the most that is read at once", mostBytes>>20)
		}
	}
	return nil
}

const mostBytes = 1 << 30

// append adds the page's next values, none of which is null.
func (c *cutter) append(p *piece, count int) {
	to, at := p.values, p.values.Len()
	to.Values = slices.Grow(to.Values, count)[:at+count]
	switch dictionary := c.page.Dictionary(); {
	case count == 0 || c.decode == nil:
	case dictionary == nil:
		c.decode(to, at, c.page.Data(), c.value, func(i int, text, cause string) {
			p.faults = append(p.faults, format.Fault{Row: i, Text: text, Cause: cause})
		})
	default:
		indexes := c.page.Data()
		c.lookUp(p, at, dictionary, indexes.Int32()[c.value:c.value+count])
	}
}

func (c *cutter) lookUp(p *piece, at int, dictionary parquet.Dictionary, indexes []int32) {
	d, to := &c.dictionary, p.values
	if d.of != dictionary {
		d.of, d.values, d.faults = dictionary, new(column.Arena).Vector(c.t, dictionary.Len()), map[int32]format.Fault{}
		c.decode(d.values, 0, dictionary.Page().Data(), 0, func(i int, text, cause string) { d.faults[int32(i)] = format.Fault{Text: text, Cause: cause} })
	}
	for i := 0; i < len(indexes) && len(d.faults) > 0; i++ {
		if fault, bad := d.faults[indexes[i]]; bad {
			fault.Row = at + i
			p.faults = append(p.faults, fault)
		}
	}
	if to.Wide != d.values.Wide || len(d.values.Bytes) > 32*len(indexes) { // copying them all would cost more
		clear(to.Values[at:])
		for i := 0; i < len(indexes) && len(to.Bytes) <= mostBytes; i++ {
			to.Set(at+i, d.values, int(indexes[i]))
		}
		return
	}
	shift, values := column.Span(len(to.Bytes), len(to.Bytes)), to.Values[at:]
	to.Bytes = append(to.Bytes, d.values.Bytes...)
	for i, index := range indexes {
		values[i] = d.values.Values[index] + shift
	}
}

// spread moves the values to their slots, with nulls between them, and tells each fault its row.
func (c *cutter) spread(p *piece) {
	v, present := p.values, byte(c.source.MaxDefinitionLevel())
	if len(p.faults) > 0 {
		c.placeFaults(p, present)
	}
	value, slots := v.Len(), len(p.definitions)
	if c.slot.definition > 0 {
		slots = 0
		for _, level := range p.definitions {
			slots += int(column.Bool(level >= c.slot.definition))
		}
	}
	if slots > value {
		v.Values = slices.Grow(v.Values, slots-value)[:slots]
		nulls := v.EditNulls()
		for entry := len(p.definitions) - 1; slots > value; entry-- {
			if level := p.definitions[entry]; level >= c.slot.definition {
				there := column.Bool(level == present)
				slots, value = slots-1, value-int(there)
				v.Values[slots], nulls[slots] = v.Values[value]&-there, there == 0
			}
		}
	}
	for _, i := range p.nulled {
		v.SetNull(i)
	}
	for i := 0; c.decode == nil && i < v.Len(); i++ {
		v.SetNull(i)
	}
	p.nulled = p.nulled[:0]
}

// placeFaults turns the faults' positions among the values into their rows, and notes their slots.
func (c *cutter) placeFaults(p *piece, present byte) {
	value, slot, row, next := 0, 0, -1, 0
	for entry := 0; next < len(p.faults); entry++ {
		level := present
		if len(p.definitions) > 0 {
			level = p.definitions[entry]
		}
		row += int(column.Bool(len(p.repetitions) == 0 || p.repetitions[entry] == 0))
		if level == present && p.faults[next].Row == value {
			p.faults[next].Row, p.nulled, next = row, append(p.nulled, slot), next+1
		}
		value, slot = value+int(column.Bool(level == present)), slot+int(column.Bool(level >= c.slot.definition))
	}
	if c.NaNAsNull {
		p.faults = slices.DeleteFunc(p.faults, func(f format.Fault) bool { return f.Text == "NaN" })
	}
}
