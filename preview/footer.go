package preview

// This file has what a panel says of its preview: in its tabs, its note and its status.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/preview/act"
	"sluice/ui/kit"
)

// tabsFirst gives the tabs the room that they need, as far as there is any, and the note the rest.
type tabsFirst struct{ tabs *kit.Tabs }

func (t tabsFirst) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(100, t.tabs.MinSize().Height)
}

func (t tabsFirst) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := min(t.tabs.MinSize().Width, size.Width)
	kit.Place(objects[0], 0, 0, width, size.Height)
	kit.Place(objects[1], width, 0, size.Width-width, size.Height)
}

func messageRows(messages []column.Message) job.Rows {
	var rows job.Rows
	for _, name := range []string{"Severity", "Object", "File", "Line", "Field", "Value"} {
		rows.Layout = append(rows.Layout, column.Field{Name: name, Type: column.Text.Type()})
	}
	rows.Layout[rows.Layout.Index("Line")].Type = column.Integer.Type()
	for _, m := range messages {
		record := job.Record{Messages: []column.Message{m}}
		line := strings.TrimPrefix(strconv.FormatInt(m.Line, 10), "0")
		for _, text := range []string{m.Severity.String(), m.Object, m.File, line, m.Field, m.Text} {
			record.Cells = append(record.Cells, job.Cell{Text: text, Null: text == ""})
		}
		rows.Records = append(rows.Records, record)
	}
	return rows
}

// total returns the count of an output, once it is final.
func (p *Panel) total(output string) (int64, bool) {
	if p.phase != ended || p.err != nil {
		return 0, false
	}
	count, known := p.report.Count(dataflow.Port{Object: p.port.Object, Output: output})
	if !known && output == p.port.Output {
		return int64(p.table.Len()), true
	}
	return count, known
}

// update brings the tabs, the note and the status up to date.
func (p *Panel) update() {
	var tabs []kit.Tab
	for _, output := range p.outputs {
		tab := kit.Tab{Title: p.titleOf(output), NoteTone: assets.Muted}
		if count, known := p.total(output); known {
			tab.Note = humanize.Comma(count)
		}
		if act.IsPinned(p.flow, dataflow.Port{Object: p.port.Object, Output: output}) {
			tab.Title += " (pinned)"
		}
		tabs = append(tabs, tab)
	}
	var errors, warnings int64
	if p.phase == ended && p.err == nil && len(p.report.Messages) > 0 {
		errors, warnings = p.report.Errors, p.report.Warnings
		_, tone := worst(errors, warnings)
		tabs = append(tabs, kit.Tab{Title: "Messages", Note: humanize.Comma(errors + warnings), NoteTone: tone})
	}
	selected := slices.Index(p.outputs, p.port.Output)
	if p.listing {
		selected = len(p.outputs)
	}
	p.tabs.Set(tabs, selected)
	p.note.Text, p.note.Tone = p.noteText(), assets.Muted
	if p.table != nil && p.table.Cut() {
		p.note.Tone = assets.Warning
	}
	p.updateHeads()
	p.footer.Hidden = len(tabs) == 0
	p.status.setAccount(p.account())
	p.status.set(p.summary(), p.Busy(), errors, warnings, p.wanted.Marked)
	p.Refresh()
	p.changed()
}

// titleOf puts the name of an output in words, unless it comes from the user's settings.
func (p *Panel) titleOf(output string) string {
	var declared []string
	if object := p.flow.Object(p.port.Object); object != nil && component.Find(object.Kind) != nil {
		declared = component.Find(object.Kind).Outputs
	}
	if output != "" && output != component.ErrorsOutput && !slices.Contains(declared, output) {
		return output
	}
	return kit.Sentence(strings.ReplaceAll(cmp.Or(output, "output"), "-", " "))
}

func (p *Panel) account() (job.Account, bool) {
	if p.phase != ended || p.err != nil {
		return job.Account{}, false
	}
	return p.report.Account(p.port.Object)
}

func (p *Panel) noteText() string {
	total, known := p.total(p.port.Output)
	var notes []string
	switch shown := p.Grid().Table().Len(); {
	case p.table == nil:
		return ""
	case p.listing && int64(shown) < p.report.Errors+p.report.Warnings:
		return fmt.Sprintf("The first %s of %s", humanize.Comma(int64(shown)), kit.Count(p.report.Errors+p.report.Warnings, "message"))
	case p.listing:
		return ""
	case !p.Grid().stale && shown < p.table.Len():
		notes = append(notes, fmt.Sprintf("Showing %s of %s", humanize.Comma(int64(shown)), kit.Count(p.table.Len(), "row")))
	}
	switch {
	case p.table.Cut() && known:
		notes = append(notes, fmt.Sprintf("There is room for only the first %s of %s", humanize.Comma(int64(p.table.Len())), kit.Count(total, "row")))
	case !known && !p.isReading() && p.table.Len() > 0:
		notes = append(notes, "Only the first "+kit.Count(p.table.Len(), "row")+" came")
	}
	if !known {
		return strings.Join(notes, kit.Dot)
	}
	if n := p.report.SkippedRecords; n > 0 {
		notes = append(notes, kit.Count(n, "record")+" with errors left out")
	}
	if n := p.report.BlankLines; n > 0 {
		notes = append(notes, kit.Count(n, "blank line")+" skipped")
	}
	return strings.Join(notes, kit.Dot)
}

func (p *Panel) summary() string {
	name := kit.Fit(p.port.String(), 200, assets.SmallSize, plain) + kit.Dot
	switch total, known := p.total(p.port.Output); {
	case p.phase == idle:
		return ""
	case p.exporting != "":
		return "Exporting to " + kit.Fit(p.exporting, 200, assets.SmallSize, plain) + "…"
	case p.isArranging:
		return name + "arranging…"
	case known && p.table.Cut():
		return name + "first " + humanize.Comma(int64(p.table.Len())) + " of " + kit.Count(total, "row")
	case known:
		return name + kit.Count(total, "row") + kit.Dot + kit.Seconds(p.took.Seconds())
	case p.phase == ended:
		return name + "failed"
	case p.phase == cancelled:
		return name + "cancelled"
	case p.phase == confirming:
		return name + "confirming the layout…"
	case p.report != nil:
		return name + fmt.Sprintf("reading… %.0f%%", 100*p.report.Progress)
	}
	return name + "reading…"
}
