package properties

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/ui/kit"
)

// hasRuler reports whether a table's rows are stretches of a line.
func hasRuler(s slot) bool {
	return s.cell == nil && component.IndexOf(s.Columns, "start") >= 0 && component.IndexOf(s.Columns, "width") >= 0
}

// A stretch is the characters of one row of such a table, from 0.
type stretch struct {
	row      dataflow.Value
	from, to int
}

func stretchesOf(rows []dataflow.Value) (all []stretch) {
	end := 0
	for _, row := range rows {
		if start, err := strconv.Atoi(row.Get("start").Text); err == nil {
			end = start - 1
		}
		width, _ := strconv.Atoi(row.Get("width").Text)
		all, end = append(all, stretch{row, end, end + width}), end+width
	}
	return all
}

// rowsOf writes a start only where there is a gap before it.
func rowsOf(all []stretch, columns []component.Setting) dataflow.Value {
	rows, end := make([]dataflow.Value, len(all)), 0
	for i, s := range all {
		start := absent
		if s.from != end {
			start = dataflow.Text(strconv.Itoa(s.from + 1))
		}
		rows[i], end = put(put(s.row, columns, "start", start), columns, "width", dataflow.Text(strconv.Itoa(s.to-s.from))), s.to
	}
	return dataflow.ListOf(rows...)
}

// toggled returns the stretches with a border more at a position, or without the one that is there.
func toggled(all []stretch, at, length int) []stretch {
	named := func(from, to int) stretch {
		for n := len(all) + 1; ; n++ {
			if name := "field_" + strconv.Itoa(n); !slices.ContainsFunc(all, func(s stretch) bool { return nameOf(s.row) == name }) {
				return stretch{absent.With("name", dataflow.Text(name)), from, to}
			}
		}
	}
	if len(all) == 0 {
		all = []stretch{named(0, max(length, at))}
	}
	end := 0
	for i, s := range all {
		switch {
		case at == s.from && i > 0:
			all[i-1].to = s.to
			return slices.Delete(all, i, i+1)
		case at < s.from && at >= end:
			return slices.Insert(all, i, named(at, s.from))
		case at > s.from && at < s.to:
			all[i].to = at
			return slices.Insert(all, i+1, named(at, s.to))
		}
		end = s.to
	}
	if at > end {
		return append(all, named(end, at))
	}
	return all
}

// moved returns the stretches with a border at another position, as near to that as its neighbours allow.
func moved(all []stretch, from, to int) ([]stretch, int) {
	for _, s := range all {
		if s.to == from {
			to = max(to, s.from+1)
		}
		if s.from == from {
			to = min(to, s.to-1)
		}
	}
	for i := range all {
		if all[i].to == from {
			all[i].to = max(to, 0)
		}
		if all[i].from == from {
			all[i].from = max(to, 0)
		}
	}
	return all, max(to, 0)
}

// A ruler shows a file's first lines under a scale. A click adds or removes a border, and a drag moves one.
type ruler struct {
	widget.BaseWidget
	table   *table
	lines   []string
	length  int
	held    int // the border that is being dragged, or -1
	dragged bool
}

const (
	rulerMargin, rulerScale, rulerLine = 8, 38, 18
	rulerLines, rulerLength            = 6, 1000
	rulerText                          = 14
)

var monospace = fyne.TextStyle{Monospace: true}

func (t *table) ruler() editor {
	r := &ruler{table: t}
	r.ExtendBaseWidget(r)
	scroll := container.NewHScroll(r)
	holder := kit.Column(4, kit.NewCard(assets.Surface, kit.Pad(1, 1, scroll)), newHint("Click to add or remove a border, and drag one to move it."))
	return editor{holder, func() {
		lines := t.offers[t.own.Key]
		r.lines, r.length = nil, 0
		for _, line := range lines[:min(len(lines), rulerLines)] {
			runes := []rune(strings.Map(func(c rune) rune {
				if unicode.IsControl(c) {
					return '·'
				}
				return c
			}, line))
			r.lines, r.length = append(r.lines, string(runes[:min(len(runes), rulerLength)])), min(max(r.length, len(runes)), rulerLength)
		}
		if show(holder, len(lines) > 0) {
			r.Refresh()
		}
	}}
}

func (r *ruler) stretches() []stretch {
	if rows := r.table.own.get().Items; len(rows) > 0 {
		return stretchesOf(rows)
	}
	return stretchesOf(r.table.proposed.Get(r.table.own.Key).Items)
}

func (r *ruler) store(all []stretch) { r.table.own.store(rowsOf(all, r.table.own.Columns)) }

// x is where the border before a character stands.
func (r *ruler) x(position int) float32 {
	const sample = 100
	return rulerMargin + float32(position)*fyne.MeasureText(strings.Repeat("0", sample), rulerText, monospace).Width/sample
}

func (r *ruler) position(x float32) int { return max(int((x-rulerMargin)/(r.x(1)-r.x(0))+0.5), 0) }

// Tapped implements fyne.Tappable.
func (r *ruler) Tapped(event *fyne.PointEvent) {
	r.store(toggled(r.stretches(), r.position(event.Position.X), r.length))
}

// Dragged implements fyne.Draggable.
func (r *ruler) Dragged(event *fyne.DragEvent) {
	all := r.stretches()
	if !r.dragged {
		r.dragged, r.held = true, r.position(event.Position.X-event.Dragged.DX)
		if !slices.ContainsFunc(all, func(s stretch) bool { return s.from == r.held || s.to == r.held }) {
			r.held = -1
		}
	}
	if to := r.position(event.Position.X); r.held >= 0 && to != r.held {
		all, r.held = moved(all, r.held, to)
		r.store(all)
	}
}

// DragEnd implements fyne.Draggable.
func (r *ruler) DragEnd() { r.dragged = false }

func (r *ruler) CreateRenderer() fyne.WidgetRenderer {
	drawing := container.NewWithoutLayout()
	return kit.Render(r, func(size fyne.Size) {
		drawing.Objects = nil
		add := func(object fyne.CanvasObject, x, y, width, height float32) {
			kit.Place(object, x, y, width, height)
			drawing.Objects = append(drawing.Objects, object)
		}
		write := func(text string, tone assets.Tone, points float32, style fyne.TextStyle, x, y float32) {
			add(&canvas.Text{Text: text, Color: tone.Color(), TextSize: points, TextStyle: style}, x, y, fyne.MeasureText(text, points, style).Width, rulerLine)
		}
		for i, s := range r.stretches() {
			from, to := r.x(min(s.from, rulerLength)), r.x(min(s.to, rulerLength))
			add(canvas.NewRectangle(assets.Accent.Alpha(uint8(0x10+i%2*0x14))), from, 0, to-from, size.Height)
			add(canvas.NewRectangle(assets.Accent.Color()), from, 0, 1, size.Height)
			add(canvas.NewRectangle(assets.Accent.Color()), to, 0, 1, size.Height)
			bold := fyne.TextStyle{Bold: true}
			write(kit.Fit(nameOf(s.row), to-from-4, assets.CaptionSize, bold), assets.Accent, assets.CaptionSize, bold, from+3, 0)
		}
		for position := 5; position <= r.length; position += 5 {
			if add(canvas.NewRectangle(assets.Muted.Color()), r.x(position), rulerScale-5, 1, 4); position%10 == 0 {
				label := strconv.Itoa(position)
				write(label, assets.Muted, assets.CaptionSize, fyne.TextStyle{}, r.x(position)-fyne.MeasureText(label, assets.CaptionSize, fyne.TextStyle{}).Width-2, rulerLine)
			}
		}
		add(canvas.NewRectangle(assets.Border.Color()), 0, rulerScale-1, size.Width, 1)
		for i, line := range r.lines {
			write(line, assets.Ink, rulerText, monospace, rulerMargin, float32(rulerScale+2+i*rulerLine))
		}
		drawing.Resize(size)
	}, func() fyne.Size { return fyne.NewSize(r.x(r.length+2), float32(rulerScale+10+len(r.lines)*rulerLine)) }, drawing)
}
