package canvas

import "math"

// A Point is a place in the diagram, or on the screen.
type Point struct{ X, Y float32 }

// Add returns the sum of two points.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns the way from q to p.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

func (p Point) times(factor float32) Point { return Point{p.X * factor, p.Y * factor} }

func (p Point) distance(q Point) float32 {
	return float32(math.Hypot(float64(p.X-q.X), float64(p.Y-q.Y)))
}

// Grid is the step that boxes snap to.
const Grid = 10

// Snapped returns the nearest point of the grid.
func (p Point) Snapped() Point { return Point{round(p.X/Grid) * Grid, round(p.Y/Grid) * Grid} }

func round(value float32) float32 { return float32(math.Round(float64(value))) }

// A Rect is an upright rectangle.
type Rect struct{ Min, Max Point }

func rectAt(x, y, width, height float32) Rect { return Rect{Point{x, y}, Point{x + width, y + height}} }

// around returns the smallest rectangle that holds the points.
func around(first Point, others ...Point) Rect {
	r := Rect{first, first}
	for _, p := range others {
		r = Rect{Point{min(r.Min.X, p.X), min(r.Min.Y, p.Y)}, Point{max(r.Max.X, p.X), max(r.Max.Y, p.Y)}}
	}
	return r
}

// Size returns the width and the height.
func (r Rect) Size() Point { return r.Max.Sub(r.Min) }

// Centre returns the middle.
func (r Rect) Centre() Point { return r.Min.Add(r.Max).times(0.5) }

func (r Rect) grown(by float32) Rect { return Rect{r.Min.Sub(Point{by, by}), r.Max.Add(Point{by, by})} }

func (r Rect) union(s Rect) Rect { return around(r.Min, r.Max, s.Min, s.Max) }

// clamped returns the point of the rectangle that is nearest to p.
func (r Rect) clamped(p Point) Point {
	return Point{min(max(p.X, r.Min.X), r.Max.X), min(max(p.Y, r.Min.Y), r.Max.Y)}
}

func (r Rect) contains(p Point) bool { return r.Overlaps(Rect{p, p}) }

// Overlaps reports whether two rectangles share a point.
func (r Rect) Overlaps(s Rect) bool {
	return r.Min.X <= s.Max.X && s.Min.X <= r.Max.X && r.Min.Y <= s.Max.Y && s.Min.Y <= r.Max.Y
}

// A curve is a cubic Bézier curve.
type curve [4]Point

func (c curve) at(t float32) Point {
	u := 1 - t
	return c[0].times(u * u * u).Add(c[1].times(3 * u * u * t)).Add(c[2].times(3 * u * t * t)).Add(c[3].times(t * t * t))
}

func (c curve) bounds() Rect { return around(c[0], c[1], c[2], c[3]) }

func (c curve) passes(p Point, within float32) bool {
	if !c.bounds().grown(within).contains(p) {
		return false
	}
	const pieces = 24
	for i := range pieces {
		a, b := c.at(float32(i)/pieces), c.at(float32(i+1)/pieces)
		along, to := b.Sub(a), p.Sub(a)
		share := (to.X*along.X + to.Y*along.Y) / max(along.X*along.X+along.Y*along.Y, 1e-6)
		if p.distance(a.Add(along.times(min(max(share, 0), 1)))) <= within {
			return true
		}
	}
	return false
}

// route returns the curves of a link between two boxes. One that leads back
// turns into the lane between them or, where there is none, below both.
func route(start, end Point, from, to Rect) []curve {
	const turn, clearance = 45, 22
	if end.X >= start.X+10 {
		reach := Point{X: max((end.X-start.X)/2, min(30, end.distance(start)/2))}
		return []curve{{start, start.Add(reach), end.Sub(reach), end}}
	}
	lane := max(from.Max.Y, to.Max.Y) + clearance
	switch {
	case to.Min.Y-from.Max.Y >= clearance:
		lane = max((from.Max.Y+to.Min.Y)/2, to.Min.Y-2*clearance)
	case from.Min.Y-to.Max.Y >= clearance:
		lane = (to.Max.Y + from.Min.Y) / 2
	}
	enter, leave, reach := Point{start.X, lane}, Point{end.X, lane}, Point{X: turn}
	return []curve{
		{start, start.Add(reach), enter.Add(reach), enter},
		{enter, enter, leave, leave},
		{leave, leave.Sub(reach), end.Sub(reach), end},
	}
}
