package properties

import (
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/dataflow/component"
	"sluice/ui/kit"
)

// pairs reports whether two columns name fields of different inputs, which are to be equal.
func pairs(a, b component.Setting) bool {
	return a.Editor == component.FieldEditor && b.Editor == component.FieldEditor && a.Input != b.Input && !strings.HasPrefix(a.Input+b.Input, "=")
}

// isWide reports whether a table has so many columns that its rows can also be edited as forms.
func isWide(s component.Setting) bool {
	room := len(s.Columns)
	for _, c := range s.Columns {
		switch c.Editor {
		case component.ExpressionEditor: // it needs that of two
			room++
		case component.SubtableEditor: // it and a layout's paths seldom show
			room -= 2
		}
	}
	return room > 5
}

// columns lays out a line of a table: a lead, a cell for each column, a tail, and then the signs between pairs.
type columns struct{ *table }

func (c columns) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, max(captionHeight, objects[0].MinSize().Height))
}

func (c columns) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const gap, pairGap = 6, 30
	settings, tail := c.own.Columns, float32(kit.IconSize+2+24)
	if isWide(c.own.Setting) {
		tail += 24
	}
	if c.lane.count > 1 {
		tail += 2 * 24
	}
	if c.ticks != nil || c.lane.count > mostTableRows { // room for the scroll bar
		size.Width -= 10
	}
	var x, shares float32
	if c.ticks != nil {
		x = 26
	}
	gapAfter := func(i int) float32 {
		if i+1 < len(settings) && pairs(settings[i], settings[i+1]) {
			return pairGap
		}
		return gap
	}
	spare := size.Width - x - tail
	for i := range settings {
		if fixed, share := c.roomOf(i); c.used[i] {
			spare, shares = spare-fixed-gapAfter(i), shares+share
		}
	}
	inner := min(size.Height, kit.ControlHeight)
	top, signs := (size.Height-inner)/2, objects[len(settings)+2:]
	kit.Place(objects[0], 0, top, x, inner)
	for i := range settings {
		if fixed, share := c.roomOf(i); c.used[i] {
			width := fixed + float32(int(max(spare, 0)*share/max(shares, 1)))
			kit.Place(objects[i+1], x, top, width, inner)
			if x += width + gapAfter(i); gapAfter(i) == pairGap && len(signs) > 0 {
				kit.Place(signs[0], x-pairGap, top, pairGap, inner)
				signs = signs[1:]
			}
		}
	}
	kit.Place(objects[len(settings)+1], size.Width-tail, top, tail, inner)
}

// crowds reports whether a value needs more room than its column usually has.
func crowds(s component.Setting, text string) bool {
	const longText = 16
	if s.Editor == component.CheckEditor || s.Editor == component.NumberEditor {
		return component.HasParameter(text)
	}
	return s.Editor == component.TextEditor && len(text) > longText
}

// roomOf returns the width that a column always has, and its share of the rest.
func (c columns) roomOf(column int) (fixed, share float32) {
	s := c.own.Columns[column]
	if c.crowded[column] && s.Editor == component.TextEditor {
		return 60, 3
	} else if c.crowded[column] {
		return 100, 0
	}
	caption := fyne.MeasureText(s.Label, assets.CaptionSize, fyne.TextStyle{Bold: true}).Width + 6
	switch s.Editor {
	case component.CheckEditor:
		return float32(int(caption)), 0
	case component.NumberEditor:
		return float32(int(max(caption, 52))), 0
	case component.ChoiceEditor:
		var longest float32
		for _, choice := range s.Choices {
			longest = max(longest, textWidth(choice.Label))
		}
		return float32(int(min(max(longest+40, 70), 195))), 0.3
	case component.FieldEditor, component.TextListEditor, component.FieldListEditor:
		return 60, 1.6
	case component.ExpressionEditor: // beside its button
		return 100, 3
	case component.PathEditor:
		return 60, 3
	}
	if s.Required {
		return 60, 1.4
	}
	return 64, 1 // a date, even in the widest table
}
