package preview

import (
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/job"
	"sluice/dataflow/profile"
)

// A Selection is the cell that commands are about.
type Selection struct {
	Port   dataflow.Port
	Layout column.Layout
	// Field has no name in the column of messages, and Profile is nil until it has come.
	Field   column.Field
	Profile *profile.Profile
	// Row is the record's place in the port, from 0, or -1 where there are no records.
	Row  int
	Cell job.Cell
	// Cut says that the port has more records than the grid.
	Cut bool
}

func (g *Grid) subject() cell {
	if g.pointed != nil {
		return *g.pointed
	}
	return g.cursor
}

// Selection reports false without one, in an opened cell, and while the rows may not be those of the flow as it is.
func (p *Panel) Selection() (Selection, bool) {
	g := p.Grid()
	if !g.selected || g.stale || !p.HasRows() {
		return Selection{}, false
	}
	at, s := g.subject(), Selection{Port: p.port, Layout: p.table.Layout(), Row: -1, Cut: p.table.Cut()}
	if at.column < len(s.Layout) {
		s.Field = s.Layout[at.column]
	}
	if at.column < len(p.profiles) {
		s.Profile = &p.profiles[at.column]
	}
	if at.row >= g.table.Len() {
		return s, true
	}
	l := g.table.line(at.row)
	if s.Row = l.number(); at.column < len(l.Cells) {
		s.Cell = l.Cells[at.column]
	}
	return s, l.depth == 0
}
