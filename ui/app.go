// Package ui is the designer's window: its commands, toolbox, tabs and panels.
// The document is the only state of a flow; the rest observes it, and reaches
// files and the engine only in the background.
package ui

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"sluice/assets"
)

const appID = "app.sluice.designer"

// Run opens the designer on some flow files, and returns when its window is closed.
func Run(files []string) error {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display to open the designer on; to run a flow without one, use: sluice run FLOW")
	}
	launch(files).showAndRun()
	return nil
}

func launch(files []string) *designer {
	app.SetMetadata(fyne.AppMetadata{ID: appID, Name: "Sluice", Icon: assets.Logo, Migrations: map[string]bool{"fyneDo": true}})
	application := app.NewWithID(appID)
	d := newDesigner(application)
	application.Lifecycle().SetOnStarted(func() {
		d.open(files...)
		if settings, err := os.UserConfigDir(); err == nil { // and not the cache, which cleaners empty
			d.keepDrafts(filepath.Join(settings, "sluice", "recovery"))
		}
	})
	return d
}

func (d *designer) showAndRun() {
	if d.window.ShowAndRun(); d.drafts != nil {
		d.drafts.Close()
	}
}
