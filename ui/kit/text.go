package kit

import (
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
)

// Text is one line without padding, centred in its height. Unlike a
// canvas.Text, it follows the theme.
type Text struct {
	widget.BaseWidget
	Text     string
	Tone     assets.Tone
	TextSize float32
	Style    fyne.TextStyle
	Align    fyne.TextAlign
	Shrinks  bool // it asks for no width, and ends in "…" where it gets too little
}

// NewText makes text of the usual size.
func NewText(text string, tone assets.Tone) *Text {
	t := &Text{Text: text, Tone: tone, TextSize: assets.TextSize}
	t.ExtendBaseWidget(t)
	return t
}

// NewTitle makes the heading of a dialog or a page.
func NewTitle(text string) *Text { return NewText(text, assets.Ink).Sized(assets.TitleSize).Bold() }

// NewCaption makes the small heading that stands above a control or a section.
func NewCaption(text string) *Text {
	return NewText(text, assets.Muted).Sized(assets.CaptionSize).Bold()
}

// Sized sets the size of a new text.
func (t *Text) Sized(size float32) *Text { t.TextSize = size; return t }

// Bold makes a new text bold.
func (t *Text) Bold() *Text { t.Style.Bold = true; return t }

// Trailing aligns a new text to the right.
func (t *Text) Trailing() *Text { t.Align = fyne.TextAlignTrailing; return t }

// Shrinking sets Shrinks on a new text.
func (t *Text) Shrinking() *Text { t.Shrinks = true; return t }

// Set changes the text and its tone.
func (t *Text) Set(text string, tone assets.Tone) {
	if text != t.Text || tone != t.Tone {
		t.Text, t.Tone = text, tone
		t.Refresh()
	}
}

// SetText changes the text.
func (t *Text) SetText(text string) { t.Set(text, t.Tone) }

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	line := &canvas.Text{}
	return Render(t, func(size fyne.Size) {
		line.Text, line.Color, line.TextSize, line.TextStyle, line.Alignment = t.Text, t.Tone.Color(), t.TextSize, t.Style, t.Align
		if t.Shrinks {
			line.Text = Fit(t.Text, size.Width, t.TextSize, t.Style)
		}
		line.Resize(size)
	}, func() fyne.Size {
		if t.Shrinks {
			return fyne.MeasureText("…", t.TextSize, t.Style)
		}
		return fyne.MeasureText(t.Text, t.TextSize, t.Style)
	}, line)
}

// NewParagraph makes text that wraps. It cannot be selected, which would make it a stop of Tab that no one sees.
func NewParagraph(text string) *widget.Label {
	label := widget.NewLabel(text)
	label.Wrapping = fyne.TextWrapWord
	return label
}

var onOneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ", "\t", " ")

// Fit returns text on one line, cut short with "…" if it is wider than width.
func Fit(text string, width, size float32, style fyne.TextStyle) string {
	// No letter is narrower than a fifth of its size, so the rest need not be measured.
	runes := []rune(text)
	runes = runes[:min(len(runes), max(0, int(5*width/size))+2)]
	runes = []rune(onOneLine.Replace(string(runes)))
	tooWide := func(text string) bool { return fyne.MeasureText(text, size, style).Width > width+0.5 }
	if !tooWide(string(runes)) {
		return string(runes)
	}
	kept := sort.Search(len(runes), func(n int) bool { return tooWide(string(runes[:n+1]) + "…") })
	return string(runes[:kept]) + "…"
}
