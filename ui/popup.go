package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/ui/kit"
)

// A popup is a context menu, with the submenus that are open. It covers the
// window, so that a click anywhere else closes it.
type popup struct {
	widget.BaseWidget
	designer *designer
	layer    *fyne.Container // holds a card for each level
	levels   [][]*popupRow
	active   *popupRow
	typed    string // the start of the active row's title
}

// showPopup opens a context menu at a place of the window.
func (d *designer) showPopup(at fyne.Position, commands ...*command) {
	p := &popup{designer: d, layer: container.NewWithoutLayout()}
	p.ExtendBaseWidget(p)
	d.window.Canvas().Overlays().Add(p)
	p.open(at.Subtract(p.Position()), 0, commands)
	d.window.Canvas().Focus(p)
}

// open adds a level. Without room to the right of its place, it stands to the left, by back.
func (p *popup) open(at fyne.Position, back float32, commands []*command) {
	var rows []*popupRow
	column := kit.Column(0)
	for _, c := range commands {
		if c == nil {
			column.Add(kit.Pad(4, 4, kit.NewRule()))
			continue
		}
		row := &popupRow{popup: p, command: c, level: len(p.levels), opener: p.active}
		row.ExtendBaseWidget(row)
		column.Add(row)
		if c.isEnabled() {
			rows = append(rows, row)
		}
	}
	card := kit.NewCard(assets.Surface, kit.Pad(5, 5, kit.Sized(180, 0, column)))
	card.Raised = true
	size := card.MinSize()
	if at.X+size.Width > p.Size().Width {
		at.X -= size.Width + back
	}
	kit.Place(card, float32(int(max(at.X, 0))), float32(int(max(min(at.Y, p.Size().Height-size.Height-4), 0))), size.Width, size.Height)
	p.levels = append(p.levels, rows)
	p.layer.Add(card)
	p.Refresh()
}

// activate marks a row, and shows its submenu in place of any other.
func (p *popup) activate(row *popupRow) {
	p.typed, p.active, p.levels, p.layer.Objects = "", row, p.levels[:row.level+1], p.layer.Objects[:row.level+1]
	if row.command.children != nil {
		card := p.layer.Objects[row.level]
		p.open(card.Position().AddXY(card.Size().Width-3, row.Position().Y), card.Size().Width-6, row.command.children())
	}
	p.Refresh()
}

func (p *popup) choose(row *popupRow) {
	p.activate(row)
	if row.command.children == nil {
		p.close()
		p.designer.invoke(row.command)
	} else if below := p.levels[row.level+1]; len(below) > 0 {
		p.activate(below[0])
	}
}

func (p *popup) close() { p.designer.window.Canvas().Overlays().Remove(p) }

func (p *popup) Tapped(*fyne.PointEvent)          { p.close() }
func (p *popup) TappedSecondary(*fyne.PointEvent) { p.close() }
func (p *popup) FocusGained()                     {}
func (p *popup) FocusLost()                       {}

// TypedRune marks the first row of the present level whose title starts with what has been typed.
func (p *popup) TypedRune(char rune) {
	rows, typed := p.rows(), p.typed+strings.ToLower(string(char))
	if i := slices.IndexFunc(rows, func(row *popupRow) bool { return strings.HasPrefix(strings.ToLower(row.command.title()), typed) }); i >= 0 {
		p.activate(rows[i])
		p.typed = typed
	}
}

// rows returns those that the keys choose among.
func (p *popup) rows() []*popupRow {
	if p.active == nil {
		return p.levels[0]
	}
	return p.levels[p.active.level]
}

func (p *popup) TypedKey(event *fyne.KeyEvent) {
	switch name := event.Name; {
	case name == fyne.KeyEscape:
		p.close()
	case name == fyne.KeyDown:
		p.step(1)
	case name == fyne.KeyUp:
		p.step(-1)
	case len(name) == 1, name == fyne.KeySpace, kit.IsShift(event): // a character follows
	case name == fyne.KeyBackspace: // mends a typing error, and must not delete the selection
		p.typed = ""
	case p.active == nil:
		p.close()
		p.designer.typedKey(event)
	case kit.IsEnter(event), name == fyne.KeyRight && p.active.command.children != nil:
		p.choose(p.active)
	case name == fyne.KeyLeft && p.active.level > 0:
		p.activate(p.active.opener)
	}
}

func (p *popup) step(by int) {
	if rows := p.rows(); len(rows) > 0 {
		p.activate(stepAlong(rows, p.active, by))
	}
}

func (p *popup) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(p.layer) }

type popupRow struct {
	widget.BaseWidget
	popup   *popup
	command *command
	level   int
	opener  *popupRow // of its submenu; nil at the first level
}

func (r *popupRow) Tapped(*fyne.PointEvent) {
	if r.command.isEnabled() {
		r.popup.choose(r)
	}
}

func (r *popupRow) MouseIn(*desktop.MouseEvent) {
	if r.command.isEnabled() {
		r.popup.activate(r)
	}
}

func (r *popupRow) MouseMoved(*desktop.MouseEvent) {}
func (r *popupRow) MouseOut()                      {}

func (r *popupRow) CreateRenderer() fyne.WidgetRenderer {
	label := kit.NewText(r.command.title(), assets.Ink)
	var hint fyne.CanvasObject = kit.NewText(r.command.keys(), assets.Muted).Sized(assets.CaptionSize)
	if r.command.children != nil {
		hint = kit.NewIcon("chevron-right", assets.Muted)
	} else if r.command.checked != nil && r.command.checked() {
		hint = kit.NewIcon("check", assets.Accent)
	}
	box := kit.NewBox(assets.Clear, kit.Pad(10, 0, kit.Row(24, kit.Grow(kit.Sized(0, 26, label)), hint)))
	box.Radius = 5
	return kit.Render(r, func(size fyne.Size) {
		switch {
		case !r.command.isEnabled():
			label.Tone = assets.Faint
		case r == r.popup.active:
			label.Tone, box.Fill = assets.Accent, assets.AccentSoft
		default:
			label.Tone, box.Fill = assets.Ink, assets.Clear
		}
		box.Resize(size)
	}, box.MinSize, box)
}
