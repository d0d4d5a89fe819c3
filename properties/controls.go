package properties

import (
	"slices"

	"fyne.io/fyne/v2"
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
	kit.Focus(c.object(), c.self)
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

func unfocusWithin(object fyne.CanvasObject) {
	if surface := kit.SurfaceOf(object); surface != nil && slices.Contains(focusables(object), surface.Focused()) {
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
