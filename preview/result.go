package preview

import (
	"errors"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/dataflow/column"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// A Result is a grid with what must be said about it: why it is empty, what
// went wrong, and the messages of the selected record.
type Result struct {
	widget.BaseWidget
	Grid *Grid

	hint          *kit.Text
	above, detail *fyne.Container
	remarks       []column.Message
	selected      []column.Message
	onSelect      func() // may be nil
}

// NewResult makes an empty result.
func NewResult() *Result {
	r := &Result{Grid: NewGrid(), hint: kit.NewText("", assets.Muted).Shrinking(), above: kit.Column(0), detail: kit.Column(0)}
	r.hint.Align = fyne.TextAlignCenter
	r.Grid.OnSelect = func() {
		if r.list(r.detail, &r.selected, r.Grid.hiddenMessages()); r.onSelect != nil {
			r.onSelect()
		}
	}
	r.ExtendBaseWidget(r)
	return r
}

// SetHint shows a line of text in place of rows.
func (r *Result) SetHint(hint string) {
	r.SetRows(job.Rows{}, nil, nil)
	r.hint.SetText(hint)
}

// SetStale dims the rows, until new ones come.
func (r *Result) SetStale() {
	r.Grid.stale = true
	r.Grid.Refresh()
}

// SetRows shows rows. The report, which is nil while more may come, gives the
// warnings that belong to no record; the error is the one that ended the preview.
func (r *Result) SetRows(rows job.Rows, report *job.Report, err error) {
	r.setTable(TableOf(rows), report, err)
}

func (r *Result) setTable(rows Table, report *job.Report, err error) {
	r.hint.SetText("")
	var remarks []column.Message
	var problems job.Problems
	switch {
	case errors.As(err, &problems):
		for _, p := range problems {
			remarks = append(remarks, column.Message{Object: p.Object, Cause: p.Detail()})
		}
	case err != nil:
		remarks = []column.Message{{Cause: err.Error()}}
	case report != nil:
		onRecords := firstMessages(rows)
		remarks = slices.DeleteFunc(slices.Clone(report.Messages), func(m column.Message) bool { return m.Severity == column.Error || m.Text != "" || onRecords[m] })
		if rows.Len() == 0 {
			r.hint.SetText("No records")
		}
	}
	r.list(r.above, &r.remarks, remarks)
	r.Grid.SetTable(rows)
}

// firstMessages returns those of the first records, which can be read in the grid.
func firstMessages(rows Table) map[column.Message]bool {
	const first = 1000
	messages := map[column.Message]bool{}
	for row := 0; rows.Marked() && row < min(rows.Len(), first); row++ {
		for _, m := range rows.Record(row).Messages {
			messages[m] = true
		}
	}
	return messages
}

// list shows the first few of some messages in a holder, unless it shows them already.
func (r *Result) list(holder *fyne.Container, shown *[]column.Message, messages []column.Message) {
	const most = 3
	if slices.Equal(*shown, messages) {
		return
	}
	*shown, holder.Objects = messages, nil
	for i, m := range messages[:min(len(messages), most)] {
		text := m.Detail()
		if m.Object != "" {
			text = m.Error()
		}
		if i == most-1 && len(messages) > most {
			text += " (and " + kit.Count(len(messages)-most, "other") + ")"
		}
		strong, soft := tones(messages[i : i+1])
		icon := kit.Column(0, kit.Inset(8, 0, 0, cellPadding, kit.NewIcon(m.Severity.String(), strong)))
		paragraph := kit.NewParagraph(InWindow(text))
		copier := kit.NewIconButton("copy", func() { fyne.CurrentApp().Clipboard().SetContent(paragraph.Text) }).Smaller()
		holder.Objects = append(holder.Objects, kit.NewBox(soft, kit.Panes(icon, kit.Grow(paragraph), kit.Column(0, kit.Pad(4, 4, copier)))))
	}
	r.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (r *Result) CreateRenderer() fyne.WidgetRenderer {
	above, detail := container.NewVScroll(r.above), container.NewVScroll(r.detail)
	return kit.Render(r, func(size fyne.Size) {
		// Messages never push the rows out of sight, nor make the window grow.
		height := func(holder *fyne.Container, most float32) float32 {
			holder.Resize(fyne.NewSize(size.Width, holder.Size().Height))
			holder.Layout.Layout(holder.Objects, holder.Size()) // text that wraps needs its width first
			return float32(int(min(holder.MinSize().Height, most)))
		}
		room := size.Height
		if len(r.Grid.widths) > 0 {
			room *= 0.4
		}
		top, bottom := height(r.above, room), height(r.detail, size.Height*0.3)
		kit.Place(above, 0, 0, size.Width, top)
		kit.Place(r.Grid, 0, top, size.Width, size.Height-top-bottom)
		if len(r.Grid.widths) > 0 {
			top += r.Grid.header()
		}
		kit.Place(r.hint, cellPadding, top, size.Width-2*cellPadding, size.Height-top)
		kit.Place(detail, 0, size.Height-bottom, size.Width, bottom)
	}, r.Grid.MinSize, r.hint, r.Grid, above, detail)
}
