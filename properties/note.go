package properties

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/ui/kit"
)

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
