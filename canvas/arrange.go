package canvas

import (
	"cmp"
	"slices"
)

// Room between boxes in an automatic layout.
const (
	ColumnStep = BoxWidth + 70
	rowGap     = 30
	bandGap    = 70
	margin     = 20
)

// Arrange returns a place for every box, so that records flow from left to
// right. A long flow goes on in bands below, as wide as suits a screen of that size.
func Arrange(diagram Diagram, screen Point) map[string]Point {
	scene := newScene(diagram)
	before, after := map[*shape][]*shape{}, map[*shape][]*shape{}
	for _, w := range scene.wires {
		before[w.to], after[w.from] = append(before[w.to], w.from), append(after[w.from], w.to)
	}
	all := columns(scene.shapes, before, after)
	for perBand := max(4, int((screen.X-2*margin-BoxWidth)/ColumnStep)+1); ; perBand += (perBand + 3) / 4 {
		places, height := inBands(all, perBand, before)
		if perBand >= len(all) || height*screen.X <= float32(perBand)*ColumnStep*screen.Y {
			return places
		}
	}
}

// inBands places the columns, and returns how high they stand.
func inBands(all [][]*shape, perBand int, before map[*shape][]*shape) (map[string]Point, float32) {
	places := map[string]Point{}
	top := float32(margin)
	for band := range slices.Chunk(all, perBand) {
		middles, bottom := map[*shape]float32{}, top
		for x, column := range band {
			column = slices.Clone(column)
			// Each box wants to be level with the middle of those that feed it.
			for _, s := range column {
				middles[s] = middleOf(before[s], middles, bottom+rowGap*float32(min(x, 1)))
			}
			slices.SortStableFunc(column, func(a, b *shape) int { return cmp.Compare(middles[a], middles[b]) })
			free := top
			for _, s := range column {
				place := Point{margin + float32(x)*ColumnStep, max(free, middles[s])}.Snapped()
				places[s.Name], middles[s] = place, place.Y
				free = place.Y + s.height + rowGap
				bottom = max(bottom, place.Y+s.height)
			}
		}
		top = bottom + bandGap
	}
	return places, top - bandGap
}

// columns puts each box one column after the last that feeds it, and then
// pulls it up to the first that it feeds, which keeps links short.
func columns(shapes []*shape, before, after map[*shape][]*shape) [][]*shape {
	depths := map[*shape]int{}
	var order []*shape // each after those that feed it
	var visit func(*shape) int
	visit = func(s *shape) int {
		if _, seen := depths[s]; !seen {
			depths[s] = 0
			for _, feeder := range before[s] {
				depths[s] = max(depths[s], visit(feeder)+1)
			}
			order = append(order, s)
		}
		return depths[s]
	}
	deepest := -1
	for _, s := range shapes {
		if len(after[s]) == 0 { // from the ends, so that a left input stands above a right one
			deepest = max(deepest, visit(s))
		}
	}
	for _, s := range slices.Backward(order) {
		if len(after[s]) > 0 {
			depths[s] = depths[slices.MinFunc(after[s], func(a, b *shape) int { return depths[a] - depths[b] })] - 1
		}
	}
	result := make([][]*shape, deepest+1)
	for _, s := range order {
		result[depths[s]] = append(result[depths[s]], s)
	}
	return result
}

func middleOf(shapes []*shape, levels map[*shape]float32, otherwise float32) float32 {
	var sum, count float32
	for _, s := range shapes {
		if level, ok := levels[s]; ok {
			sum, count = sum+level, count+1
		}
	}
	if count == 0 {
		return otherwise
	}
	return sum / count
}

// MakeRoom returns new places, further down, for the boxes that some which have grown would cover.
func MakeRoom(diagram Diagram, grown ...string) map[string]Point {
	shapes, places := newScene(diagram).shapes, map[string]Point{}
	slices.SortStableFunc(shapes, func(a, b *shape) int { return cmp.Compare(a.At.Y, b.At.Y) })
	var pushing []*shape
	for _, s := range shapes {
		for i := 0; i < len(pushing); i++ {
			if above := pushing[i].bounds(); above.Overlaps(s.bounds()) {
				s.At.Y = above.Max.Snapped().Y + 2*Grid
				places[s.Name], i = s.At, -1 // there it may meet another
			}
		}
		if _, moved := places[s.Name]; moved || slices.Contains(grown, s.Name) {
			pushing = append(pushing, s)
		}
	}
	return places
}
