package properties

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"sluice/ui/kit"
)

// A lane scrolls through rows of one height, and keeps widgets only for those in sight.
type lane struct {
	scroll  *container.Scroll
	content *fyne.Container
	height  float32
	count   int
	create  func() laneRow
	rows    map[int]laneRow
	spare   []laneRow
}

// A laneRow shows one row after another.
type laneRow struct {
	object fyne.CanvasObject
	show   func(index int)
}

func newLane(height float32, create func() laneRow) *lane {
	l := &lane{height: height, create: create, rows: map[int]laneRow{}}
	l.content = container.New(l)
	l.scroll = container.NewVScroll(l.content)
	l.scroll.OnScrolled = func(fyne.Position) { l.fill() }
	return l
}

// newLane makes a lane that gets the wheel within a form.
func (f *form) newLane(height float32, create func() laneRow) *lane {
	l := newLane(height, create)
	f.scrolls = append(f.scrolls, l.scroll)
	return l
}

// reset shows every row afresh.
func (l *lane) reset(count int) {
	l.count = count
	l.scroll.Offset.Y = max(0, min(l.scroll.Offset.Y, float32(count)*l.height-l.scroll.Size().Height))
	for index, row := range l.rows {
		if index < count {
			row.show(index)
		}
	}
	l.fill()
	l.scroll.Base.Refresh()
}

// reveal scrolls a row into sight.
func (l *lane) reveal(index int) {
	if top, room := float32(index)*l.height, l.scroll.Size().Height; room > 0 {
		l.scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(top, max(l.scroll.Offset.Y, top+l.height-room)))))
		l.fill()
	}
}

// fill keeps one row more at each end, so that Tab can reach it.
func (l *lane) fill() {
	top := l.scroll.Offset.Y
	first, last := max(0, int(top/l.height)-1), min(l.count-1, int((top+l.scroll.Size().Height)/l.height)+1)
	for index, row := range l.rows {
		if index < first || index > last {
			unfocusWithin(row.object)
			l.spare = append(l.spare, row)
			delete(l.rows, index)
		}
	}
	l.content.Objects = nil
	for index := first; index <= last; index++ {
		row, shown := l.rows[index]
		if !shown {
			if len(l.spare) == 0 {
				l.spare = append(l.spare, l.create())
			}
			row, l.spare = l.spare[len(l.spare)-1], l.spare[:len(l.spare)-1]
			l.rows[index] = row
			row.show(index)
		}
		kit.Place(row.object, 0, float32(index)*l.height, l.content.Size().Width, l.height)
		l.content.Objects = append(l.content.Objects, row.object)
	}
	canvas.Refresh(l.content)
}

func (l *lane) Layout([]fyne.CanvasObject, fyne.Size) { l.fill() }

func (l *lane) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, float32(l.count)*l.height)
}

// movers makes the buttons that move a row of a lane up and down. The keys go with the row, so that it can be moved again.
func (f *form) movers(l *lane, index *int, swap func(from, to int)) (up, down *kit.Button) {
	mover := func(icon string, step int) (b *kit.Button) {
		b = kit.NewIconButton(icon, func() {
			hadKeys, to := f.window.Canvas().Focused() == b, *index+step
			swap(*index, to)
			l.reveal(to)
			for _, control := range focusables(l.rows[to].object) {
				if other, ok := control.(*kit.Button); ok && other.Icon == icon && hadKeys {
					f.focus(other)
				}
			}
		}).Smaller()
		return b
	}
	return mover("arrow-up", -1), mover("arrow-down", 1)
}

// height stacks objects, and asks for a height of its own choosing.
type height struct{ least float32 }

func (h *height) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, h.least) }

func (h *height) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	for _, object := range objects {
		object.Resize(size)
	}
}
