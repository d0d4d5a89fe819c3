// Package kittest runs the designer's widgets under Fyne's test driver as the
// real one would: fyne.Do waits for the test's goroutine, and the pointer
// presses, drags and releases whatever lies under it.
package kittest

import (
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"sluice/assets"
)

// An App is a test application in Sluice's light theme.
type App struct {
	fyne.App
	driver *driver
	t      testing.TB
}

type driver struct {
	fyne.Driver
	lock   sync.Mutex
	queued []func()
}

func (d *driver) DoFromGoroutine(do func(), _ bool) {
	d.lock.Lock()
	defer d.lock.Unlock()
	d.queued = append(d.queued, do)
}

// NewApp makes the current application for one test. Open windows with its NewWindow.
func NewApp(t testing.TB) *App {
	inner := test.NewApp()
	inner.Settings().SetTheme(assets.Light)
	app := &App{App: inner, driver: &driver{Driver: inner.Driver()}, t: t}
	fyne.SetCurrentApp(app)
	return app
}

// Driver implements fyne.App.
func (a *App) Driver() fyne.Driver { return a.driver }

// WaitFor runs what was handed to fyne.Do until a condition holds, and fails the test after half a minute.
func (a *App) WaitFor(what string, holds func() bool) {
	a.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(time.Millisecond) {
		a.driver.lock.Lock()
		queued := a.driver.queued
		a.driver.queued = nil
		a.driver.lock.Unlock()
		for _, do := range queued {
			do()
		}
		if holds() {
			return
		}
		if time.Now().After(deadline) {
			a.t.Fatalf("waited in vain for %s", what)
		}
	}
}
