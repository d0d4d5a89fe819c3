package properties

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/ui/kit"
)

// A control is what check boxes, cards and drop-downs share: the focus, and Space to press.
type control struct {
	widget.BaseWidget
	self    fyne.Focusable
	press   func()
	onFocus func() // may be nil
	// onParameter, if set, offers the parameters, on a right click or a typed $.
	onParameter func()
	focused     bool
}

type focusableWidget interface {
	fyne.Widget
	fyne.Focusable
}

func (c *control) extend(self focusableWidget, press func()) {
	c.self, c.press = self, press
	c.ExtendBaseWidget(self)
}

func (c *control) object() fyne.CanvasObject { return c.self.(fyne.CanvasObject) }

func (c *control) Tapped(*fyne.PointEvent) {
	if surface := surfaceOf(c.object()); surface != nil {
		surface.Focus(c.self)
	}
	c.press()
}

func (c *control) TappedSecondary(*fyne.PointEvent) { c.TypedRune('$') }

func (c *control) FocusGained() {
	c.focused = true
	c.Refresh()
	if c.onFocus != nil {
		c.onFocus()
	}
}

func (c *control) FocusLost() { c.focused = false; c.Refresh() }

func (c *control) TypedRune(r rune) {
	if r == '$' && c.onParameter != nil {
		c.onParameter()
	}
}

func (c *control) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeySpace {
		c.press()
	} else {
		kit.PassKey(c.object(), key)
	}
}

func (c *control) border() assets.Tone {
	if c.focused {
		return assets.Accent
	}
	return assets.Border
}

func surfaceOf(object fyne.CanvasObject) fyne.Canvas {
	return fyne.CurrentApp().Driver().CanvasForObject(object)
}

func unfocusWithin(object fyne.CanvasObject) {
	if surface := surfaceOf(object); surface != nil && slices.Contains(focusables(object), surface.Focused()) {
		surface.Unfocus()
	}
}

func focusables(object fyne.CanvasObject) (all []fyne.Focusable) {
	if !object.Visible() {
		return nil
	}
	switch o := object.(type) {
	case fyne.Focusable:
		return []fyne.Focusable{o}
	case *container.Scroll:
		return focusables(o.Content)
	case *fyne.Container:
		for _, child := range o.Objects {
			all = append(all, focusables(child)...)
		}
	}
	return all
}

// A check is a check box with its label.
type check struct {
	control
	label   string
	on      bool
	shrinks bool // it asks for no room for its label
}

const checkHeight = 24

func newCheck(label string, on bool, changed func(on bool)) *check {
	c := &check{label: label, on: on}
	c.extend(c, func() {
		c.set(!c.on)
		changed(c.on)
	})
	return c
}

func (c *check) setLabel(label string) {
	if c.label != label {
		c.label = label
		c.Refresh()
	}
}

func (c *check) set(on bool) {
	if c.on != on {
		c.on = on
		c.Refresh()
	}
}

func (c *check) CreateRenderer() fyne.WidgetRenderer {
	const side, gap = 16, 8
	ring, box, tick := kit.NewBox(assets.Clear, nil), kit.NewBox(assets.Surface, nil), kit.NewIcon("check", assets.OnFill)
	label := kit.NewText("", assets.Ink).Shrinking()
	ring.Radius, ring.Stroke, box.Radius = 6, assets.Accent, 4
	return kit.Render(c, func(size fyne.Size) {
		top := float32(int(size.Height-side) / 2)
		ring.Hidden, tick.Hidden, label.Text = !c.focused, !c.on, c.label
		if box.Fill, box.Stroke = assets.Surface, assets.Faint; c.on {
			box.Fill, box.Stroke = assets.Accent, assets.Clear
		}
		kit.Place(ring, 0, top-2, side+4, side+4)
		kit.Place(box, 2, top, side, side)
		kit.Place(tick, 3, top+1, side-2, side-2)
		kit.Place(label, 2+side+gap, 0, size.Width-side-gap-2, size.Height)
	}, func() fyne.Size {
		if c.label == "" || c.shrinks {
			return fyne.NewSize(side+4, checkHeight)
		}
		return fyne.NewSize(side+gap+4+textWidth(c.label), checkHeight)
	}, ring, box, tick, label)
}

// A note is small text that wraps, and takes no room while it is empty.
type note struct {
	widget.BaseWidget
	text  string
	tone  assets.Tone
	most  int // lines, unless it is zero
	lines *fyne.Container
}

const noteLine = 17

func newNote() *note {
	n := &note{lines: container.NewWithoutLayout()}
	n.Hidden = true
	n.ExtendBaseWidget(n)
	return n
}

func newHint(text string) *note {
	n := newNote()
	n.set(text, assets.Muted)
	return n
}

func (n *note) set(text string, tone assets.Tone) {
	if text != n.text || tone != n.tone {
		n.text, n.tone, n.Hidden = text, tone, text == ""
		n.Refresh()
	}
}

func (n *note) CreateRenderer() fyne.WidgetRenderer {
	return kit.Render(n, func(size fyne.Size) {
		n.lines.Objects = nil
		lines := wrap(n.text, size.Width)
		if n.most > 0 && len(lines) > n.most {
			lines = append(lines[:n.most-1], kit.Fit(strings.Join(lines[n.most-1:], " "), size.Width, assets.SmallSize, fyne.TextStyle{}))
		}
		for i, text := range lines {
			line := &canvas.Text{Text: text, Color: n.tone.Color(), TextSize: assets.SmallSize}
			kit.Place(line, 0, float32(i*noteLine), size.Width, noteLine)
			n.lines.Objects = append(n.lines.Objects, line)
		}
	}, func() fyne.Size { return fyne.NewSize(0, float32(len(n.lines.Objects)*noteLine)) }, n.lines)
}

func wrap(text string, width float32) (lines []string) {
	if width <= 0 { // it has no place yet
		return []string{""}
	}
	for paragraph := range strings.Lines(text) {
		line := ""
		for word := range strings.SplitAfterSeq(strings.TrimSuffix(paragraph, "\n"), " ") {
			if line != "" && fyne.MeasureText(line+word, assets.SmallSize, fyne.TextStyle{}).Width > width {
				lines, line = append(lines, line), ""
			}
			line += word
		}
		lines = append(lines, line)
	}
	for i, line := range lines {
		lines[i] = kit.Fit(strings.TrimRight(line, " "), width, assets.SmallSize, fyne.TextStyle{})
	}
	return lines
}
