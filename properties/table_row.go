package properties

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/ui/kit"
)

// openRow edits one row in a dialog, where each cell has its label and all the room that it needs.
func (t *table) openRow(index int) {
	above, before, columns := t.newForm(), t.own.get(), t.own.Columns
	above.addSlots(columns, columns, func() dataflow.Value { return t.row(index) }, func(column int) slot { return t.slot(&index, column) })
	above.showAs(dialog{
		title: fmt.Sprintf("%s: row %d", t.own.Label, index+1), verb: "OK", size: fyne.NewSize(760, 400),
		edited: func() bool { return !before.Equal(t.own.get()) }, cancelled: func() { t.own.store(before) },
	})
}

func (t *table) captions() editor {
	lead := container.NewStack()
	all := newCheck("", false, func(on bool) {
		t.ticks = slices.Repeat([]bool{on}, len(t.ticks))
		t.sync()
	})
	if t.ticks != nil {
		lead.Add(all)
	}
	line := container.New(columns{t}, lead)
	var captions []*kit.Text
	for _, s := range t.own.Columns {
		caption := kit.NewCaption(s.Label).Shrinking()
		captions, line.Objects = append(captions, caption), append(line.Objects, caption)
	}
	line.Add(container.NewStack())
	return editor{line, func() {
		all.set(len(t.ticks) > 0 && !slices.Contains(t.ticks, false))
		for i, s := range t.own.Columns {
			if from := t.inputs[s.Input].from; s.Input != "" && from != "" {
				captions[i].SetText(s.Label + ": " + from)
			}
			show(captions[i], t.used[i])
		}
	}}
}

func (t *table) newRow() laneRow {
	index, lead := new(int), container.NewStack()
	tick := newCheck("", false, func(on bool) {
		t.ticks[*index] = on
		t.sync()
	})
	if tick.onFocus = func() { t.lane.reveal(*index) }; t.ticks != nil {
		lead.Add(tick)
	}
	line := container.New(columns{t}, lead)
	var cells []editor
	for i := range t.own.Columns {
		e := t.editorFor(t.slot(index, i))
		cells, line.Objects = append(cells, e), append(line.Objects, e.CanvasObject)
	}
	up, down := t.movers(t.lane, index, t.swap)
	remove := kit.NewIconButton("close", func() { t.remove(func(i int) bool { return i == *index }) }).Smaller()
	faulty, doubtful := kit.NewIcon("error", assets.Error), kit.NewIcon("warning", assets.Warning)
	movers := kit.Row(0, kit.Sized(24, 0, up), kit.Sized(24, 0, down))
	more := kit.NewIconButton("more", func() { t.openRow(*index) }).Smaller()
	more.Hidden = !isWide(t.own.Setting)
	line.Add(kit.Row(0, kit.Sized(kit.IconSize+2, 0, container.NewStack(doubtful, faulty)), more, movers, remove))
	for i, s := range t.own.Columns[1:] {
		if pairs(t.own.Columns[i], s) {
			equals := kit.NewText("=", assets.Muted).Bold()
			equals.Align = fyne.TextAlignCenter
			line.Add(equals)
		}
	}
	return laneRow{line, func(i int) {
		*index = i
		row := t.row(i)
		for j, e := range cells {
			if show(e.CanvasObject, t.used[j] && t.own.Columns[j].Applies(row, t.own.Columns)) {
				e.sync()
			}
		}
		tick.set(t.isTicked(i))
		show(movers, t.lane.count > 1)
		show(up, i > 0)
		show(down, i < t.lane.count-1)
		isFaulty := show(faulty, t.isFaulty(i))
		show(doubtful, !isFaulty && t.warn != nil && t.warn(row) != "")
		line.Layout.Layout(line.Objects, line.Size())
	}}
}

func (t *table) isFaulty(index int) bool {
	for _, p := range t.problems {
		if row, ok := rowOfStamp(p.Line); ok && row == index && p.Setting == t.own.Key && p.Line != stamp(row, -1) {
			return true
		}
	}
	return false
}
