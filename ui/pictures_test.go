package ui

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/assets/examples"
)

var pictures = flag.Bool("pictures", false, "replace the pictures in docs/images; needs ImageMagick")

// picture keeps a part of the screen for the docs, if that was asked for.
func (d *desk) picture(name string, area sight) {
	if d.screenshot(name); !*pictures {
		return
	}
	path, err := filepath.Abs("../docs/images/" + name + ".png")
	d.must(err)
	d.look()
	crop := fmt.Sprintf("%.0fx%.0f+%.0f+%.0f", area.Max.X-area.Min.X, area.Max.Y-area.Min.Y, area.Min.X, area.Min.Y)
	d.execute("import", "-window", "root", "-crop", crop, "+repage", "-strip", path)
}

// work is the canvas with the panel below it.
func (d *desk) work() sight {
	area := d.look().Canvas
	area.Max.Y = d.find("Engine: this computer").Min.Y - 6
	return area
}

func (d *desk) panel() sight {
	view := d.look().Canvas
	return d.work().from(fyne.NewPos(view.Min.X, view.Max.Y))
}

func (s sight) from(corner fyne.Position) sight { return sight{Min: corner, Max: s.Max} }

func (s sight) above(y float32) sight { return sight{Min: s.Min, Max: fyne.NewPos(s.Max.X, y)} }

func (s sight) cutTo(width, height float32) sight {
	return sight{Min: s.Min, Max: s.Min.AddXY(width, height)}
}

// TestTheFirstLook previews the example's join, opens its wizard, and fills in a connection. The docs have its pictures.
func TestTheFirstLook(t *testing.T) {
	d := newDesk(t)
	path, err := examples.All()[0].Write(d.folder)
	d.must(err)
	d.start(path)
	d.waitToSee("11 objects · no problems")
	d.keys("ctrl+9", "F6")
	d.waitToSee("Output · 4 rows")
	d.click(d.look().Boxes["Joined"].centre())
	d.waitToSee("Joined · 1,000 rows")
	d.waitToSee("distinct")
	d.picture("designer", sight{}.cutTo(1440, 900))

	d.keys("Return")
	d.waitToSee("1,000 of 1,000 match")
	d.picture("wizard", d.look().Card)
	d.tap("Cancel")

	d.keys("Escape", "ctrl+j")
	d.enter("database-source")
	d.waitToSee("12 objects")
	d.keys("Return")
	d.tap("New…")
	d.waitToSee("New connection")
	d.typeText("shop\tPostgreSQL\t\tdb.example.org\t\tshop\tana")
	d.waitToSee("Automatic (5432)")
	d.picture("connection", d.look().Card)
}
