package properties

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow/component"
	"sluice/ui/kit"
)

// A fieldList ticks some fields of an input, and orders them.
type fieldList struct {
	*form
	slot slot
	lane *lane
	// order has the chosen fields in their order, among the others. Ticking moves nothing.
	order  []item
	chosen map[string]bool
}

func (f *form) fieldListEditor(s slot) editor {
	const fewestRows, mostRows = 2, 7
	l := &fieldList{form: f, slot: s}
	l.lane = f.newLane(itemHeight, l.newRow)
	count, empty := kit.NewText("", assets.Muted).Sized(assets.SmallSize).Shrinking(), newHint(noFields)
	all := func(on bool) func() {
		return func() {
			for _, it := range l.order {
				l.chosen[it.value] = on
			}
			l.store()
		}
	}
	room := &height{}
	list := container.New(room, kit.NewCard(assets.Surface, nil), kit.Pad(6, 4, l.lane.scroll), kit.Pad(12, 10, empty))
	return editor{kit.Column(2, kit.Grow(list), kit.Row(0, kit.NewLink("All", all(true)), kit.NewLink("None", all(false)), kit.Grow(count.Trailing()))), func() {
		l.arrange()
		show(empty, len(l.order) == 0)
		count.SetText(fmt.Sprintf("%d of %d chosen", len(l.chosen), len(l.order)))
		room.least = float32(min(max(len(l.order), fewestRows), mostRows)*itemHeight + 8)
		l.lane.reset(len(l.order))
	}}
}

// arrange reads the value and the input. The order on the screen stays, as long as it agrees with them.
func (l *fieldList) arrange() {
	chosen, fields := texts(l.slot.get()), l.fieldItems(l.slot)
	l.chosen = map[string]bool{}
	known := map[string]item{}
	for _, it := range fields {
		known[it.value] = it
	}
	var order []item
	for _, name := range chosen {
		it, ok := known[name]
		if !ok {
			if it = (item{label: name, value: name}); l.inputOf(l.slot).Known && !component.HasParameter(name) {
				it.note = "missing"
			}
			known[name] = it
		}
		l.chosen[name], order = true, append(order, it)
	}
	order = append(order, slices.DeleteFunc(fields, func(it item) bool { return l.chosen[it.value] })...)
	if len(order) != len(l.order) || !slices.Equal(l.values(), chosen) || slices.ContainsFunc(l.order, func(it item) bool { return known[it.value] != it }) {
		l.order = order
	}
}

func (l *fieldList) values() (chosen []string) {
	for _, it := range l.order {
		if l.chosen[it.value] {
			chosen = append(chosen, it.value)
		}
	}
	return chosen
}

func (l *fieldList) store() { l.slot.set(listOf(l.values())) }

func (l *fieldList) newRow() laneRow {
	var index int
	c := l.newCheck(l.slot, "", func(on bool) {
		l.chosen[l.order[index].value] = on
		l.store()
	})
	c.shrinks, c.onFocus = true, func() { l.lane.reveal(index); l.entered(c, l.slot) }
	kind := kit.NewText("", assets.Muted).Sized(assets.CaptionSize)
	up, down := l.movers(l.lane, &index, func(from, to int) {
		l.order[from], l.order[to] = l.order[to], l.order[from]
		l.store()
	})
	return laneRow{kit.Inset(0, 8, 0, 2, kit.Row(2, kit.Grow(c), kit.Pad(8, 0, kind), kit.Sized(24, 0, up), kit.Sized(24, 0, down))), func(i int) {
		index = i
		it := l.order[i]
		c.setLabel(it.label)
		c.set(l.chosen[it.value])
		if kind.Set(it.note, assets.Muted); it.note == "missing" {
			kind.Set(it.note, assets.Error)
		}
		show(up, c.on && i > 0)
		show(down, c.on && i < len(l.order)-1)
	}}
}
