package preview

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// An unfolded table has, below some records, the members and collections that
// the user has opened. Their fields stand in the table's own columns, from the first on.
type unfolded struct {
	Table
	opened []*opened // in the order of their lines
	layout column.Layout
	extra  int // lines
}

// An opened cell shows a heading, and then its records.
type opened struct {
	row, field int
	heading    job.Record
	*unfolded
}

// A line is a row of the grid: a record, or a heading.
type line struct {
	job.Record
	// in is the table that it belongs to, and row its place there, which is -1 for a heading.
	in         *unfolded
	row, depth int
}

func unfold(table Table) *unfolded { return &unfolded{Table: table, layout: table.Layout()} }

// Layout has further fields without names, where an opened cell has more than the table.
func (u *unfolded) Layout() column.Layout { return u.layout }

func (u *unfolded) Len() int { return u.Table.Len() + u.extra }

func (u *unfolded) Record(index int) job.Record {
	record := u.line(index).Record
	if lacking := len(u.layout) - len(record.Cells); lacking > 0 {
		record.Cells = append(slices.Clip(record.Cells), make([]job.Cell, lacking)...)
	}
	return record
}

// clone returns a table that stays as it is, whatever is opened or closed in this one.
func (u *unfolded) clone() *unfolded {
	c := *u
	c.opened = nil
	for _, o := range u.opened {
		c.opened = append(c.opened, &opened{o.row, o.field, o.heading, o.clone()})
	}
	return &c
}

// text is that of a cell or, past the last field, of the messages.
func (u *unfolded) text(l line, i int) string {
	switch {
	case i < len(l.Cells):
		return l.Cells[i].Text
	case i < len(u.layout):
		return ""
	}
	return describe(l.Messages, kit.Dot)
}

func (u *unfolded) line(index int) line {
	for _, o := range u.opened {
		switch within := index - o.row - 1; {
		case within < 0:
			return line{u.Table.Record(index), u, index, 0}
		case within == 0:
			return line{o.heading, o.unfolded, -1, 1}
		case within <= o.Len():
			l := o.line(within - 1)
			l.depth++
			return l
		}
		index -= 1 + o.Len()
	}
	return line{u.Table.Record(index), u, index, 0}
}

// kind is that of a cell, and Null where the line has none, or a heading.
func (l line) kind(field int) column.Kind {
	if l.row < 0 || field >= len(l.Cells) {
		return column.Null
	}
	return l.in.Table.Layout()[field].Type.Kind
}

func (l line) canOpen(field int) bool { return l.kind(field).IsNested() && l.Cells[field].Records > 0 }

func (l line) find(field int) (int, bool) {
	return slices.BinarySearchFunc(l.in.opened, []int{l.row, field}, func(o *opened, at []int) int { return slices.Compare([]int{o.row, o.field}, at) })
}

func (l line) isOpen(field int) bool {
	_, found := l.find(field)
	return found
}

// toggle opens or closes a cell that can open.
func (u *unfolded) toggle(index, field int) {
	l := u.line(index)
	if at, isOpen := l.find(field); isOpen {
		l.in.opened = slices.Delete(l.in.opened, at, at+1)
	} else {
		rows := l.Cells[field].Open(l.in.Table.Layout()[field].Type)
		o := &opened{row: l.row, field: field, unfolded: unfold(TableOf(rows))}
		for _, name := range rows.Layout.Names() {
			o.heading.Cells = append(o.heading.Cells, job.Cell{Text: name})
		}
		l.in.opened = slices.Insert(l.in.opened, at, o)
	}
	u.measure()
}

func (u *unfolded) measure() {
	u.layout, u.extra = slices.Clip(u.Table.Layout()), 0
	for _, o := range u.opened {
		o.measure()
		u.layout, u.extra = append(u.layout, make(column.Layout, max(len(o.layout)-len(u.layout), 0))...), u.extra+1+o.Len()
	}
}

// toggle opens or closes a member or a collection, and reports whether the cell is one.
func (g *Grid) toggle(c cell) bool {
	if c.row < 0 || c.row >= g.table.Len() || !g.table.line(c.row).canOpen(c.column) {
		return false
	}
	before := g.table.Len()
	g.table.toggle(c.row, c.column)
	old := g.widths[:min(len(g.widths)-int(column.Bool(g.table.Marked())), len(g.table.Layout()))]
	g.resetWidths()
	for i := range g.table.Layout() { // columns only grow, so that the cell stays near the pointer
		if i < len(old) {
			g.widths[i] = old[i]
		}
		if g.table.Len() > before {
			g.widths[i] = max(g.width(i), g.fitted(i, c.row, widestFitted))
		}
	}
	g.selectRange(c, c)
	g.top = min(max(g.top, c.row+g.table.Len()-before-g.page()+1), c.row)
	g.Refresh()
	return true
}
