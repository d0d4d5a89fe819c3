package canvas

import (
	"math"
	"slices"
)

// An index finds the things in a part of the diagram without visiting the others.
type index[T any] struct {
	items []T
	area  func(T) Rect
	cells map[cell][]int // made when first needed
	wide  []int          // those that cover too many cells to list
}

type cell struct{ x, y int }

const cellSize, mostCells = 256, 512

// cellsOf returns the corners of the cells that an area touches, and how many those are.
func cellsOf(area Rect) (first, last cell, count int) {
	at := func(p Point) cell {
		return cell{int(math.Floor(float64(p.X) / cellSize)), int(math.Floor(float64(p.Y) / cellSize))}
	}
	first, last = at(area.Min), at(area.Max)
	return first, last, (last.x - first.x + 1) * (last.y - first.y + 1)
}

func eachCell(first, last cell, visit func(cell)) {
	for x := first.x; x <= last.x; x++ {
		for y := first.y; y <= last.y; y++ {
			visit(cell{x, y})
		}
	}
}

func (x *index[T]) build() {
	x.cells, x.wide = map[cell][]int{}, nil
	for i, item := range x.items {
		if first, last, count := cellsOf(x.area(item)); count > mostCells {
			x.wide = append(x.wide, i)
		} else {
			eachCell(first, last, func(c cell) { x.cells[c] = append(x.cells[c], i) })
		}
	}
}

// within returns the things that overlap an area, in their order.
func (x *index[T]) within(area Rect) []T {
	var found []T
	if first, last, count := cellsOf(area); count > mostCells {
		found = slices.Clone(x.items)
	} else {
		if x.cells == nil {
			x.build()
		}
		near := slices.Clone(x.wide)
		eachCell(first, last, func(c cell) { near = append(near, x.cells[c]...) })
		slices.Sort(near)
		for _, i := range slices.Compact(near) {
			found = append(found, x.items[i])
		}
	}
	return slices.DeleteFunc(found, func(item T) bool { return !x.area(item).Overlaps(area) })
}
