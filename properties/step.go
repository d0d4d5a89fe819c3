package properties

import (
	"strconv"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/ui/kit"
)

// A step is a page's entry in the side bar.
type step struct {
	control
	number          int
	title           string
	current, faulty bool
}

func (s *step) set(current, faulty bool) {
	if current != s.current || faulty != s.faulty {
		s.current, s.faulty = current, faulty
		s.Refresh()
	}
}

func (s *step) CreateRenderer() fyne.WidgetRenderer {
	const height, disc = 34, 20
	back, circle, mark := kit.NewBox(assets.Clear, nil), kit.NewBox(assets.Clear, nil), kit.NewBox(assets.Warning, nil)
	number, title := kit.NewCaption(strconv.Itoa(s.number)), kit.NewText(s.title, assets.Ink).Shrinking()
	back.Radius, circle.Radius, mark.Radius, number.Align = 6, disc/2, 3, fyne.TextAlignCenter
	return kit.Render(s, func(size fyne.Size) {
		back.Fill, circle.Fill, circle.Stroke, number.Tone, title.Tone = assets.Clear, assets.Clear, assets.Faint, assets.Muted, assets.Ink
		if title.Style.Bold = s.current; s.current {
			back.Fill, circle.Fill, circle.Stroke, number.Tone, title.Tone = assets.AccentSoft, assets.Accent, assets.Clear, assets.OnFill, assets.Accent
		}
		if back.Stroke, mark.Hidden = assets.Clear, !s.faulty; s.focused {
			back.Stroke = assets.Accent
		}
		back.Resize(size)
		kit.Place(circle, 10, (height-disc)/2, disc, disc)
		kit.Place(number, 10, (height-disc)/2, disc, disc)
		kit.Place(title, 18+disc, 0, size.Width-disc-20, height)
		kit.Place(mark, size.Width-14, height/2-3, 6, 6)
	}, func() fyne.Size { return fyne.NewSize(0, height) }, back, circle, number, title, mark)
}
