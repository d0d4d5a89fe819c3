package preview

import (
	"image/color"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"github.com/dustin/go-humanize"

	"sluice/assets"
	"sluice/dataflow/column"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// CreateRenderer implements fyne.Widget.
func (g *Grid) CreateRenderer() fyne.WidgetRenderer { return &painter{grid: g} }

// A painter draws the cells in sight, from shapes that it uses again and again.
type painter struct {
	grid    *Grid
	objects []fyne.CanvasObject
	rects   kit.Pool[canvas.Rectangle]
	texts   kit.Pool[canvas.Text]
}

func (p *painter) Destroy()                     {}
func (p *painter) MinSize() fyne.Size           { return fyne.NewSize(120, headerHeight+rowHeight) }
func (p *painter) Objects() []fyne.CanvasObject { return p.objects }

func (p *painter) Refresh() {
	p.Layout(p.grid.Size())
	canvas.Refresh(p.grid)
}

func (p *painter) rect(fill color.Color, x, y, width, height float32) *canvas.Rectangle {
	r := p.rects.Next()
	r.FillColor, r.StrokeColor, r.StrokeWidth, r.CornerRadius = fill, nil, 0, 0
	kit.Place(r, x, y, width, height)
	p.objects = append(p.objects, r)
	return r
}

// A run is some text in one look.
type run struct {
	text  string
	tone  assets.Tone
	style fyne.TextStyle
	size  float32
}

// A span is the room of a column, or of the text in it.
type span struct {
	column   int
	x, width float32
}

func (s span) padded() span { return span{s.column, s.x + cellPadding, s.width - 2*cellPadding} }

// write draws a run at the start or the end of some room, and returns the room that is left.
func (p *painter) write(r run, room span, y, height float32, atEnd bool) span {
	if r.text == "" || room.width < 6 {
		return room
	}
	t := p.texts.Next()
	t.Text, t.Color, t.TextStyle, t.TextSize = kit.Fit(r.text, room.width, r.size, r.style), r.tone.Color(), r.style, r.size
	width := measure(t.Text, r.size, r.style)
	x := room.x
	if room.width -= width; atEnd {
		x += room.width
	} else {
		room.x += width
	}
	kit.Place(t, x, y, width, height)
	p.objects = append(p.objects, t)
	return room
}

func (p *painter) Layout(size fyne.Size) {
	g := p.grid
	p.objects = p.objects[:0]
	p.rects.Reset()
	p.texts.Reset()
	if len(g.widths) == 0 {
		return
	}
	g.keepInRange()
	var columns []span
	for i, x := 0, g.gutter()-g.left; i < len(g.widths) && x < size.Width; i++ {
		width := g.width(i)
		if i == len(g.table.Layout()) { // messages take the rest
			width = max(width, size.Width-x)
		}
		if x+width > g.gutter() {
			columns = append(columns, span{i, x, width})
		}
		x += width
	}
	rows := max(0, min(g.table.Len()-g.top, int((size.Height-g.header())/rowHeight)+1))
	p.rect(assets.Panel.Color(), 0, 0, size.Width, g.header())
	for _, c := range columns {
		p.head(c)
	}
	for i := range rows {
		p.record(g.table.line(g.top+i), columns, p.rowY(i), size.Width)
	}
	for _, c := range columns {
		p.rect(assets.Rule.Color(), c.x+c.width-1, 0, 1, p.rowY(rows))
	}
	p.selection(columns, rows)
	p.numbers(rows)
	for i := range rows + 1 {
		p.rect(assets.Rule.Color(), 0, p.rowY(i)-1, size.Width, 1)
	}
	if g.stale {
		p.rect(assets.Surface.Alpha(0x90), 0, 0, size.Width, size.Height)
	}
	for _, b := range g.bars() {
		p.bar(b)
	}
}

func (p *painter) rowY(i int) float32 { return p.grid.header() + float32(i*rowHeight) }

// tones returns the colours of the worst of some messages.
func tones(messages []column.Message) (strong, soft assets.Tone) {
	switch {
	case slices.ContainsFunc(messages, func(m column.Message) bool { return m.Severity == column.Error }):
		return assets.Error, assets.ErrorSoft
	case len(messages) > 0:
		return assets.Warning, assets.WarningSoft
	}
	return assets.Muted, assets.Surface
}

// These stand before a member or a collection that can be opened, or closed.
const closedSign, openSign = "▶  ", "▼  "

func (p *painter) record(l line, columns []span, y, width float32) {
	strong, soft := tones(l.Messages)
	switch {
	case isMarked(l.Record):
		p.rect(soft.Color(), 0, y, width, rowHeight)
	case l.row < 0:
		p.rect(assets.Accent.Alpha(0x24), 0, y, width, rowHeight)
	case l.depth > 0:
		p.rect(assets.Accent.Alpha(0x0b), 0, y, width, rowHeight)
	}
	for _, c := range columns {
		var runs []run
		switch i := c.column; {
		case i == len(p.grid.table.Layout()):
			runs = []run{{p.grid.shown(l, i), strong, plain, assets.SmallSize}}
		case i >= len(l.Cells):
		case l.row < 0:
			runs = []run{{l.Cells[i].Text, assets.Ink, bold, assets.SmallSize}}
		case l.canOpen(i):
			sign := closedSign
			if l.isOpen(i) {
				sign = openSign
			}
			runs = []run{{sign, assets.Accent, plain, assets.CaptionSize - 2}, {strings.Map(visible, l.Cells[i].Summary), assets.Accent, plain, assets.TextSize}}
		case l.Cells[i].Summary != "":
			runs = []run{{l.Cells[i].Summary, assets.Muted, plain, assets.TextSize}}
		default:
			runs = runsOf(l.Cells[i])
		}
		room := c.padded()
		for _, r := range runs {
			room = p.write(r, room, y, rowHeight, l.kind(c.column).IsNumber())
		}
	}
}

// runsOf makes visible what would not be: null, empty text, outer spaces and control characters.
func runsOf(c job.Cell) []run {
	switch {
	case c.Null:
		return []run{{"null", assets.Muted, italic, assets.TextSize}}
	case c.Text == "":
		return []run{{"empty", assets.Faint, italic, assets.TextSize}}
	}
	const longest = 2000 // bytes; no column is wider
	isSpace := func(r rune) bool { return unicode.Is(unicode.Zs, r) }
	rest := strings.TrimLeftFunc(c.Text, isSpace)
	body := strings.TrimRightFunc(rest, isSpace)
	dots := func(spaces string) run {
		return run{strings.Repeat("•", min(utf8.RuneCountInString(spaces), longest)), assets.Faint, plain, assets.TextSize}
	}
	return []run{
		dots(c.Text[:len(c.Text)-len(rest)]),
		{strings.Map(visible, body[:min(len(body), longest)]), assets.Ink, plain, assets.TextSize},
		dots(rest[len(body):]),
	}
}

func visible(r rune) rune {
	switch {
	case r == '\n', r == '\r':
		return '¶'
	case r == '\t':
		return '→'
	case unicode.IsControl(r), r == '\u200b', r == '\ufeff':
		return '□'
	}
	return r
}

func (p *painter) selection(columns []span, rows int) {
	g := p.grid
	first, last := g.selection()
	from, to := max(first.row-g.top, 0), min(last.row-g.top+1, rows)
	if !g.selected || from >= to {
		return
	}
	for _, c := range columns {
		if first.column <= c.column && c.column <= last.column {
			p.rect(assets.Accent.Alpha(0x22), c.x, p.rowY(from), c.width, p.rowY(to)-p.rowY(from))
		}
		if row := g.cursor.row - g.top; c.column == g.cursor.column && row >= 0 && row < rows {
			frame := p.rect(color.Transparent, c.x, p.rowY(row), c.width-1, rowHeight-1)
			frame.StrokeColor, frame.StrokeWidth = assets.Accent.Color(), 1.5
		}
	}
}

// numbers draws the row numbers, over the cells that have scrolled behind them.
func (p *painter) numbers(rows int) {
	g, width := p.grid, p.grid.gutter()
	p.rect(assets.Panel.Color(), 0, 0, width, g.header())
	p.rect(assets.Surface.Color(), 0, g.header(), width, p.rowY(rows)-g.header())
	for i := range rows {
		l, number := g.table.line(g.top+i), run{tone: assets.Muted, size: assets.SmallSize}
		if isMarked(l.Record) {
			strong, soft := tones(l.Messages)
			p.rect(soft.Color(), 0, p.rowY(i), width, rowHeight)
			p.rect(strong.Color(), 0, p.rowY(i), 3, rowHeight)
		}
		for depth := range min(l.depth, 4) {
			p.rect(assets.Accent.Alpha(0x90), float32(6+5*depth), p.rowY(i), 2, rowHeight)
			number.tone = assets.Faint
		}
		if l.row >= 0 {
			number.text = humanize.Comma(int64(l.number() + 1))
		}
		p.write(number, span{width: width - cellPadding}, p.rowY(i), rowHeight, true)
	}
	p.rect(assets.Rule.Color(), width-1, 0, 1, p.rowY(rows))
}

// describe words a record's messages.
func describe(messages []column.Message, between string) string {
	texts := make([]string, len(messages))
	for i, message := range messages {
		texts[i] = message.Error()
	}
	return strings.Join(texts, between)
}
