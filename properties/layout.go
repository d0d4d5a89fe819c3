package properties

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// A layoutBuilder is the page that edits an object's layout. Until the user
// changes it, it shows what the object proposes or would hand on.
type layoutBuilder struct {
	*wizard
	table *table
	// feeds has the names that find a value: in lower case for a source, whose columns match so.
	feeds map[string]bool
}

func (w *wizard) layoutPage(f *form) {
	l := &layoutBuilder{wizard: w}
	l.table = f.newTable(slot{Setting: component.LayoutSetting, get: l.shown, store: func(rows dataflow.Value) { w.set(layoutKey, rows) }}, true)
	l.table.warn = l.warn
	f.editors[layoutKey] = l.table.lane.scroll
	reset := kit.NewLink("Hand on all fields", func() {
		if clear(l.table.ticks); len(w.draft.renamedFields()) > 0 { // its names are gone with the layout
			w.draft.offered = absent
		}
		w.set(layoutKey, absent)
	})
	keep := newCheck("Save this layout", true, func(on bool) { w.draft.leaveOpen = !on; f.sync() })
	if w.draft.isSource() {
		reset.Label = "Propose again"
	}
	state, problem, warning := newNote(), newNote(), newNote()
	captions, tools := l.table.captions(), l.tools()
	rows := container.New(&height{least: 2 * tableRowHeight}, l.table.lane.scroll)
	f.add(editor{kit.Grow(kit.Column(4, kit.Sized(0, checkHeight, kit.Row(12, kit.Grow(state), keep, reset)), captions.CanvasObject, kit.Grow(rows), tools.CanvasObject, warning, problem)), func() {
		w.draft.layoutSeen = true
		l.findFeeds()
		l.table.syncRows()
		captions.sync()
		tools.sync()
		show(keep, !show(reset, l.isOwn()) && w.draft.isSource() && len(w.draft.offered.Items) > 0)
		state.set(l.state(), assets.Muted)
		warning.set(l.warnings(), assets.Warning)
		problem.set(word(slices.DeleteFunc(w.problemsOf(layoutKey), func(p job.Problem) bool { return p.Level == component.Notice && warning.Visible() })))
	}})
}

// keepLayoutOpen is the wizard's checkpoint. Putting a value back into a layout would fix one that was only offered.
func (w *wizard) keepLayoutOpen() (restore func()) {
	wasOpen := w.draft.settings.Get(layoutKey).IsAbsent()
	return func() {
		if wasOpen {
			w.set(layoutKey, absent)
		}
	}
}

func (l *layoutBuilder) isOwn() bool { return !l.draft.settings.Get(layoutKey).IsAbsent() }

func (l *layoutBuilder) shown() dataflow.Value {
	if l.isOwn() {
		return l.draft.settings.Get(layoutKey)
	}
	return l.draft.offered
}

func (l *layoutBuilder) state() string {
	fields, start, whole := kit.Count(len(l.shown().Items), "field"), "the start of the file. Confirming against all of it", "the whole file"
	if l.draft.connects() {
		start, whole = "an earlier answer. Asking again", "what the connection has"
	}
	switch d := l.draft; {
	case l.isOwn() && d.isSource():
		return "It reads " + fields + ", with these types."
	case l.isOwn():
		return "It hands on " + fields + ", and no others."
	case len(d.offered.Items) == 0 && len(d.kind.Settings) == 0:
		return "No records arrive yet. Add the fields that it takes, or leave it to take all that come."
	case len(d.offered.Items) == 0 && d.isSource() && d.kind.NoMain:
		return "Each output has its own fields, which are set on the page " + d.kind.Page + "."
	case len(d.offered.Items) == 0:
		return "The fields show here once the settings on the page " + d.kind.Page + " are finished."
	case !d.isSource():
		return "All fields are handed on, whatever arrives. A change here fixes the layout."
	case !d.confirmed:
		return fields + ", proposed from " + start + "…"
	case l.proposed.Get(layoutKey).IsAbsent():
		return fields + ", as they were saved."
	case d.leaveOpen:
		return fields + ". They are proposed from " + whole + " again at each run."
	}
	return fields + ", proposed from " + whole + "."
}

// tools are the buttons below the rows: to add some, and to act on those that are ticked.
func (l *layoutBuilder) tools() editor {
	t := l.table
	restore := kit.NewLink("", func() { t.edit(func(rows []dataflow.Value) []dataflow.Value { return append(rows, l.leftOut()...) }) })
	count := kit.NewText("", assets.Muted).Sized(assets.SmallSize).Trailing().Shrinking()
	ticked := kit.Row(0,
		kit.NewLink("Move up", func() { l.move(-1) }), kit.NewLink("Move down", func() { l.move(1) }), kit.NewLink("Remove", func() { t.remove(t.isTicked) }))
	return editor{kit.Row(4, kit.NewLink("+ Add field", t.addRow), restore, kit.Grow(count), ticked), func() {
		if left := l.leftOut(); show(restore, len(left) > 0) {
			restore.Label = "+ Add " + kit.Count(len(left), "field") + " left out"
			restore.Refresh()
		}
		n := len(slices.DeleteFunc(slices.Clone(t.ticks), func(on bool) bool { return !on }))
		if count.SetText("Tick fields to change several at once"); show(ticked, n > 0) {
			count.SetText(fmt.Sprintf("%d ticked: a change to one goes to all", n))
		}
	}}
}

// move moves the ticked rows by one, as far as they can go.
func (l *layoutBuilder) move(step int) {
	ticks := l.table.ticks
	l.table.edit(func(rows []dataflow.Value) []dataflow.Value {
		for n := 1; n < len(rows); n++ {
			i := n
			if step > 0 {
				i = len(rows) - 1 - n
			}
			if ticks[i] && !ticks[i+step] {
				rows[i], rows[i+step], ticks[i], ticks[i+step] = rows[i+step], rows[i], false, true
			}
		}
		return rows
	})
}

func nameOf(row dataflow.Value) string { return row.Get("name").Text }

func (l *layoutBuilder) leftOut() []dataflow.Value {
	if l.draft.isSource() { // whose fields may have been renamed, where they go by position
		return nil
	}
	listed := map[string]bool{}
	for _, row := range l.shown().Items {
		listed[nameOf(row)] = true
	}
	return slices.DeleteFunc(slices.Clone(l.draft.offered.Items), func(row dataflow.Value) bool { return listed[nameOf(row)] })
}

// findFeeds leaves feeds empty where they are not known, or any name will do.
// A source that reads its file under new names has its fields by position.
func (l *layoutBuilder) findFeeds() {
	l.feeds = map[string]bool{}
	rows := l.draft.offered.Items
	if l.draft.isSource() {
		if !slices.ContainsFunc(l.problems, func(p job.Problem) bool { return p.Level == component.Unreadable }) {
			return
		}
		rows = slices.Concat(rows, l.draft.object.Settings.Get(layoutKey).Items)
	}
	for _, row := range rows {
		l.feeds[l.feedName(row)] = true
	}
	for from, to := range l.draft.renamedFields() { // which the next check will find too
		l.feeds[to] = l.feeds[to] || l.feeds[from]
	}
}

func (l *layoutBuilder) feedName(row dataflow.Value) string {
	if l.draft.isSource() {
		return strings.ToLower(strings.TrimSpace(nameOf(row)))
	}
	return nameOf(row)
}

func (l *layoutBuilder) warn(row dataflow.Value) string {
	switch name := nameOf(row); {
	case name == "" || len(l.feeds) == 0 || l.feeds[l.feedName(row)] || component.HasParameter(name):
	case l.draft.isSource():
		return "No column feeds " + column.Quote(name) + "."
	case row.Get("default").IsAbsent():
		return "Nothing feeds " + column.Quote(name) + ", so it is null."
	}
	return ""
}

func (l *layoutBuilder) warnings() string {
	var all []string
	for _, row := range l.shown().Items {
		if warning := l.warn(row); warning != "" {
			all = append(all, warning)
		}
	}
	if len(all) == 0 {
		return ""
	}
	advice := " Fields are found by name; to rename one, use a Rename object."
	if l.draft.kind.KeepsFields {
		advice = " To feed it, expand the object on the canvas and drag a field onto it."
	}
	return strings.Join(all[:min(len(all), 3)], " ") + advice
}

// layoutOf reads the names and types of a layout as it is written.
func layoutOf(rows dataflow.Value) (layout column.Layout) {
	for _, row := range rows.Items {
		kind, known := column.KindNamed(strings.ToLower(row.Get("type").Text))
		if !known {
			kind = column.Text
		}
		t := kind.Type()
		if kind.IsNested() {
			t = t.WithFields(layoutOf(row.Get("fields")))
		}
		if nameOf(row) != "" {
			layout = append(layout, column.Field{Name: nameOf(row), Type: t})
		}
	}
	return layout
}
