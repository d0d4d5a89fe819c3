package properties

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/ui/kit"
)

// An item is one line of a list.
type item struct {
	label, note, icon string
	value             string // what choosing it gives
	aliases           string // its other names, between spaces
	keywords          string // other words that find it
}

const itemHeight = 28

// A list offers items to choose from. It takes no focus: its owner steers it.
type list struct {
	widget.BaseWidget
	onChoose  func(index int)
	onMove    func(index int) // may be nil
	twoClicks bool            // one click only moves to an item
	empty     string

	items   []item
	current int
	lane    *lane
	clicks  kit.Clicks
}

func newList(onChoose func(index int)) *list {
	l := &list{onChoose: onChoose, current: -1}
	l.lane = newLane(itemHeight, func() laneRow {
		row := &listRow{list: l}
		row.ExtendBaseWidget(row)
		return laneRow{row, func(index int) { row.index = index; row.Refresh() }}
	})
	l.ExtendBaseWidget(l)
	return l
}

func (f *form) newList(onChoose func(index int)) *list {
	l := newList(onChoose)
	f.scrolls = append(f.scrolls, l.lane.scroll)
	return l
}

func (l *list) set(items []item, current int) {
	l.items, l.current, l.lane.scroll.Offset.Y = items, min(current, len(items)-1), 0
	l.lane.reset(len(items))
	l.lane.reveal(current)
	l.Refresh()
}

func (l *list) moveTo(index int) {
	if len(l.items) == 0 {
		return
	}
	l.current = max(0, min(index, len(l.items)-1))
	l.lane.reveal(l.current)
	l.lane.reset(len(l.items))
	if l.onMove != nil {
		l.onMove(l.current)
	}
}

// steer moves through the list with the arrow and page keys.
func (l *list) steer(key *fyne.KeyEvent) (used bool) {
	page := int(l.Size().Height / itemHeight)
	step, used := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page}[key.Name]
	if used {
		l.moveTo(l.current + step)
	}
	return used
}

func (l *list) CreateRenderer() fyne.WidgetRenderer {
	empty := kit.NewText("", assets.Muted).Shrinking()
	return kit.Render(l, func(size fyne.Size) {
		empty.Text, empty.Hidden = l.empty, len(l.items) > 0
		kit.Place(empty, 10, 0, size.Width-20, itemHeight)
		l.lane.scroll.Resize(size)
		l.lane.fill()
	}, func() fyne.Size { return fyne.NewSquareSize(itemHeight) }, empty, l.lane.scroll)
}

type listRow struct {
	widget.BaseWidget
	list    *list
	index   int
	hovered bool
}

func (r *listRow) Tapped(event *fyne.PointEvent) {
	l, index := r.list, r.index
	if l.moveTo(index); !l.twoClicks || l.clicks.Double(event.AbsolutePosition) {
		l.onChoose(index)
	}
}

func (r *listRow) MouseIn(*desktop.MouseEvent)    { r.hovered = true; r.Refresh() }
func (r *listRow) MouseMoved(*desktop.MouseEvent) {}
func (r *listRow) MouseOut()                      { r.hovered = false; r.Refresh() }

func (r *listRow) CreateRenderer() fyne.WidgetRenderer {
	back, icon := kit.NewBox(assets.Clear, nil), &canvas.Image{}
	label, note := kit.NewText("", assets.Ink).Shrinking(), kit.NewText("", assets.Muted).Sized(assets.CaptionSize).Trailing().Shrinking()
	back.Radius = 5
	return kit.Render(r, func(size fyne.Size) {
		if r.index >= len(r.list.items) {
			return
		}
		it, left := r.list.items[r.index], float32(10)
		switch back.Fill = assets.Clear; {
		case r.index == r.list.current:
			back.Fill = assets.AccentSoft
		case r.hovered:
			back.Fill = assets.Hover
		}
		back.Resize(size)
		if icon.Hidden = it.icon == ""; !icon.Hidden {
			icon.Resource = assets.Icon(it.icon, assets.Muted)
			kit.Place(icon, left, (itemHeight-kit.IconSize)/2, kit.IconSize, kit.IconSize)
			left += kit.IconSize + 8
		}
		label.Text, note.Text = it.label, it.note
		placeLabelled(label, note, left, size.Width-left-12, size.Height)
	}, func() fyne.Size { return fyne.NewSquareSize(itemHeight) }, back, icon, label, note)
}

// placeLabelled gives a label the room that it needs, and its note what is left.
func placeLabelled(label, note *kit.Text, x, width, height float32) {
	rest := width - textWidth(label.Text) - 10
	note.Hidden = rest < min(40, fyne.MeasureText(note.Text, note.TextSize, note.Style).Width)
	kit.Place(label, x, 0, width, height)
	kit.Place(note, x+width-rest, 0, rest, height)
}

func textWidth(text string) float32 {
	return fyne.MeasureText(text, assets.TextSize, fyne.TextStyle{}).Width
}
