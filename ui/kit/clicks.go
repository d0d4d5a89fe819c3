package kit

import (
	"time"

	"fyne.io/fyne/v2"
)

// Clicks detects double clicks. Fyne's own way delays every single click.
type Clicks struct {
	last time.Time
	at   fyne.Position
}

// Double records a click, and reports whether it is the second of a pair.
func (c *Clicks) Double(at fyne.Position) bool {
	const reach, pause = 5, 500 * time.Millisecond
	dx, dy := at.X-c.at.X, at.Y-c.at.Y
	if time.Since(c.last) < pause && dx*dx+dy*dy <= reach*reach {
		*c = Clicks{}
		return true
	}
	*c = Clicks{last: time.Now(), at: at}
	return false
}
