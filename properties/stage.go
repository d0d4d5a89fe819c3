package properties

import (
	"fyne.io/fyne/v2"

	"sluice/ui/kit"
)

// The sizes of a wizard. In a window too low for it, it takes the greater width.
const wizardHeight, usualWidth, greaterWidth = 760, 1040, 1240

// stage gives the page and any join check what they need, and the result the rest but never too little.
// Where it is low and wide, the join check stands beside the result.
type stage struct{ *wizard }

func (stage) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (s stage) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const leastResult, leastBelowCheck, leastPage, low, wide = 180, 160, 184, 640, 1000
	page, check, result, rule := objects[0], objects[1], objects[2], objects[3]
	wanted := size.Height
	if f := s.pages[s.page].form; f != nil && s.page != layoutPage {
		wanted = f.scroll.Content.MinSize().Height + 1
	}
	leaving := func(room float32) float32 { return float32(int(min(wanted, size.Height-room))) }
	var height, between, left float32 // the page's, and what stands above and beside the result
	switch {
	case !check.Visible():
		height = leaving(leastResult)
	case size.Height < low && size.Width >= wide:
		const overlap, foot = 34, 10 // of their margins, and the result's own
		height, left = leaving(min(max(s.join.height()+foot, leastResult), size.Height/2)), float32(int(0.52*size.Width))
		kit.Place(check, 0, height, left+overlap, size.Height-height-foot)
	default:
		between = float32(int(max(0, min(s.join.height(), size.Height-leastBelowCheck-leastPage))))
		height = leaving(leastBelowCheck + between)
		kit.Place(check, 0, height, size.Width, between)
	}
	page.Resize(fyne.NewSize(size.Width, height))
	kit.Place(result, left, height+between, size.Width-left, size.Height-height-between)
	kit.Place(rule, 0, height, size.Width, 1)
	show(rule, wanted > height+1) // where the page scrolls out of sight
}
