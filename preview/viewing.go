package preview

// This file has the ways to look at a panel's rows that change no flow: order, search and profiles.

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"sluice/dataflow/column"
	"sluice/dataflow/job"
	"sluice/dataflow/plan"
	"sluice/dataflow/profile"
	"sluice/ui/kit"
)

type viewing struct {
	search *kit.Entry
	// wanted outlasts an edit. Its order is by the field sortedBy, which may move or go.
	wanted       job.Arrangement
	sortedBy     string
	profiles     []profile.Profile
	hidesProfile bool

	stopReading                  func()
	arranger, profiler, exporter kit.Latest
	isArranging                  bool
	exporting                    string // the file's name
}

func (p *Panel) setUpViewing() {
	const typingPause = 200 * time.Millisecond
	p.search = kit.NewEntry("Search all rows")
	p.search.OnChanged = func(text string) {
		if text != p.wanted.Search {
			p.wanted.Search = text
			p.arrangeAfter(typingPause)
			p.update()
		}
	}
	p.search.OnKey = func(key *fyne.KeyEvent) bool {
		if key.Name == fyne.KeyEscape {
			p.search.SetText("")
		} else if !kit.IsEnter(key) && key.Name != fyne.KeyUp {
			return false
		}
		p.Grid().TakeFocus()
		return true
	}
	p.result.onSelect = p.changed
}

func (p *Panel) changed() {
	if p.OnChanged != nil {
		p.OnChanged()
	}
}

// forgetView is for rows that are about to be replaced: by those of another port, or of the same one.
func (p *Panel) forgetView(anotherPort bool) {
	p.stopArranging()
	p.profiler.Cancel()
	if p.profiles = nil; anotherPort {
		p.forgetArrangement()
		p.Grid().top, p.Grid().selected = 0, false
	}
}

func (p *Panel) stopArranging() {
	p.arranger.Cancel()
	p.isArranging = false
}

func (p *Panel) forgetArrangement() {
	p.wanted, p.sortedBy = job.Arrangement{}, ""
	p.search.SetText("")
}

func (p *Panel) isArranged() bool {
	return len(p.wanted.Sort) > 0 || p.wanted.Search != "" || p.wanted.Marked
}

func (p *Panel) updateHeads() {
	h := heads{profiled: !p.hidesProfile, profiles: p.profiles, order: p.wanted.Sort, onSort: p.sortBy, onProfile: func() {
		if p.OnProfile != nil {
			p.OnProfile()
		}
	}}
	if p.table != nil {
		h.all = p.table.Len()
	}
	if p.listing {
		h = heads{}
	}
	g := p.Grid()
	if g.profiled != h.profiled {
		g.resetWidths()
	}
	g.heads = h
}

// sortBy goes from ascending to descending, and then to the records' own order.
func (p *Panel) sortBy(i int) {
	field := p.Grid().Table().Layout()[i]
	switch was := p.wanted.Sort; {
	case field.Type.Kind.IsNested():
		return
	case field.Name != p.sortedBy:
		p.wanted.Sort, p.sortedBy = []plan.SortKey{{Column: i}}, field.Name
	case !was[0].Descending:
		p.wanted.Sort = []plan.SortKey{{Column: i, Descending: true}}
	default:
		p.wanted.Sort, p.sortedBy = nil, ""
	}
	p.Grid().top = 0
	p.arrange()
	p.update()
}

// SortView does what a click on the selected column's name does.
func (p *Panel) SortView() { p.sortBy(p.Grid().subject().column) }

// ShowsMarked reports whether only the rows with messages are shown.
func (p *Panel) ShowsMarked() bool { return p.wanted.Marked }

// HasMarked reports whether any row has messages.
func (p *Panel) HasMarked() bool { return p.HasRows() && p.table.Marked() }

// HasRows reports whether the grid has the records of the flow as it is.
func (p *Panel) HasRows() bool { return p.table != nil && !p.sampled && !p.listing }

// ToggleMarked shows only the rows with messages, or all of them again.
func (p *Panel) ToggleMarked() {
	p.wanted.Marked = !p.wanted.Marked
	p.arrange()
	p.update()
}

// ShowProfiles shows or hides the profiles in the header.
func (p *Panel) ShowProfiles(shown bool) {
	p.hidesProfile = !shown
	p.update()
}

// Search gives the search the keys.
func (p *Panel) Search() { kit.Focus(p.search, p.search) }

func (p *Panel) arrange() { p.arrangeAfter(0) }

// arrangeAfter shows the rows as they are wanted, once all of them have come. Until then they are dimmed.
func (p *Panel) arrangeAfter(pause time.Duration) {
	p.stopArranging()
	if p.table == nil || p.listing {
		return
	}
	if at := p.table.Layout().Index(p.sortedBy); at < 0 || len(p.wanted.Sort) == 0 || p.table.Layout()[at].Type.Kind.IsNested() {
		p.wanted.Sort, p.sortedBy = nil, ""
	} else {
		p.wanted.Sort = []plan.SortKey{{Column: at, Descending: p.wanted.Sort[0].Descending}}
	}
	if p.wanted.Marked = p.wanted.Marked && (p.table.Marked() || p.isReading()); !p.isArranged() {
		p.showArranged(p.table)
		return
	} else if p.result.SetStale(); p.isReading() {
		return
	}
	table, wanted := p.table, p.wanted
	p.isArranging = true
	p.arranger.Go(func(ctx context.Context, post func(func())) {
		if !kit.Sleep(ctx, pause) {
			return
		}
		arranged, err := table.Arranged(ctx, wanted)
		post(func() {
			if p.isArranging = false; err != nil {
				p.forgetArrangement()
				p.result.setTable(table, nil, err)
			} else if p.showArranged(arranged); wanted.Marked {
				p.Grid().showRow(0)
			}
			p.update()
		})
	})
}

func (p *Panel) showArranged(table *job.Table) {
	if p.Grid().Table() != Table(table) || p.Grid().stale {
		p.Grid().rearrange(table)
	}
	switch {
	case table.Len() > 0 || p.err != nil:
		p.result.hint.SetText("")
	case p.table.Len() > 0:
		p.result.hint.SetText("No row holds " + column.Quote(p.wanted.Search))
	}
}

func (p *Panel) profile() {
	if table := p.table; table != nil && p.err == nil {
		p.profiler.Go(func(ctx context.Context, post func(func())) {
			if profiles, err := table.Profiles(ctx); err == nil { // the rows tell of a file that cannot be read
				post(func() { p.profiles = profiles; p.update() })
			}
		})
	}
}

// ShowRow selects a row of the port, counted from 0, once all have come.
func (p *Panel) ShowRow(row int) {
	if p.isReading() {
		p.then = func() { p.ShowRow(row) }
	} else if p.HasRows() {
		p.forgetArrangement()
		p.arrange()
		p.Grid().showRow(row)
		p.update()
	}
}
