package properties

import (
	"testing"

	"fyne.io/fyne/v2"

	"sluice/ui/kit/kittest"
)

func TestRulerSetsTheColumns(t *testing.T) {
	r := newRig(t, "in.txt", "0001bolt  1.50\n0002nut   0.25\n")
	r.open(r.parse("objects:\n  - {name: It, kind: fixed-length-source, path: in.txt, columns: [{name: all, width: 14}]}"))
	var scale *ruler
	for _, shown := range kittest.Front(r.surface) {
		if found, ok := shown.Object.(*ruler); ok {
			scale = found
		}
	}
	at := func(position int) fyne.PointEvent {
		return fyne.PointEvent{Position: fyne.NewPos(scale.x(position), 40)}
	}
	for _, position := range []int{4, 7, 9, 7} {
		scale.Tapped(new(at(position)))
	}
	scale.Dragged(&fyne.DragEvent{PointEvent: at(10), Dragged: fyne.NewDelta(scale.x(10)-scale.x(9), 0)})
	scale.DragEnd()
	r.settle()
	r.expectResult("all,field_2,field_4\n0001,bolt,1.50\n0002,nut,0.25\n")
}
