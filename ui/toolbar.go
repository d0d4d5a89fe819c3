package ui

import (
	"cmp"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/ui/kit"
)

type toolbar struct {
	designer  *designer
	content   *fyne.Container
	buttons   map[*kit.Button]*command
	zoom      *kit.Button
	run, stop *kit.Button
}

func newToolbar(d *designer) *toolbar {
	t, c := &toolbar{designer: d, buttons: map[*kit.Button]*command{}}, d.commands
	icon := func(c *command) fyne.CanvasObject { return t.button(c, "", kit.Flat) }
	separator := func() fyne.CanvasObject { return kit.Pad(6, 0, kit.Sized(1, 22, kit.NewBox(assets.Border, nil))) }
	t.zoom = t.button(c.actualSize, "100%", kit.Flat).Smaller()
	t.run, t.stop = t.button(c.run, "Run", kit.Primary), t.button(c.stop, "Stop", kit.Danger)
	t.content = kit.Inset(5, 12, 5, 8, kit.Row(2,
		icon(c.newFlow), icon(c.open), icon(c.save), separator(),
		icon(c.undo), icon(c.redo), separator(),
		icon(c.arrange), icon(c.fit), separator(),
		icon(c.zoomOut), kit.Sized(52, 0, t.zoom), icon(c.zoomIn),
		kit.Grow(nil), kit.Pad(8, 0, t.button(c.preview, "Preview", kit.Outlined)), kit.Sized(92, 0, container.NewStack(t.run, t.stop)),
	))
	return t
}

func (t *toolbar) button(c *command, label string, look kit.Look) *kit.Button {
	button := t.designer.newButton(c, label, look)
	t.buttons[button] = c
	return button
}

func (d *designer) newButton(c *command, label string, look kit.Look) *kit.Button {
	button := kit.NewButton(label, look, func() { d.floating.hideTip(); d.invoke(c) }).WithIcon(c.icon)
	button.OnHover = func(inside bool) {
		d.floating.hideTip()
		if inside {
			d.floating.showTip(button, cmp.Or(c.tip, c.title()), c.keys())
		}
	}
	return button
}

func refreshButtons(buttons map[*kit.Button]*command) {
	for button, c := range buttons {
		button.SetEnabled(c.isEnabled())
		button.SetOn(c.checked != nil && c.checked())
	}
}

func (t *toolbar) refresh() {
	refreshButtons(t.buttons)
	zoom, running := "100%", false
	if e := t.designer.current; e != nil {
		zoom, running = fmt.Sprintf("%.0f%%", 100*e.view.Board.Camera.Zoom), e.running()
	}
	if zoom != t.zoom.Label || running != t.run.Hidden || t.run.Hidden == t.stop.Hidden {
		t.zoom.Label, t.run.Hidden, t.stop.Hidden = zoom, running, !running
		t.content.Refresh()
	}
}
