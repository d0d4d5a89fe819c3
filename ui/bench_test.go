package ui

import (
	"os"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"sluice/dataflow"
)

// BenchmarkWindow previews SLUICE_PORT of the flow in SLUICE_FLOW to its last record, and then runs the flow. Painting is not counted.
func BenchmarkWindow(b *testing.B) {
	if os.Getenv("SLUICE_FLOW") == "" {
		b.Skip("bench/kinds.py names the flow")
	}
	u := newUser(b)
	u.open(os.Getenv("SLUICE_FLOW"))
	u.app.WaitFor("the flow to open", func() bool { return u.current != nil })
	u.waitForCheck()
	e, start := u.current, time.Now()
	await := func(unit string, holds func() bool) {
		u.app.WaitFor(unit, holds)
		b.ReportMetric(time.Since(start).Seconds(), unit)
	}
	e.preview(dataflow.ParsePort(os.Getenv("SLUICE_PORT")))
	await("s/first-rows", e.panels.preview.HasRows)
	await("s/preview", e.panels.preview.CanExport)
	start = time.Now()
	u.press(fyne.KeyF5)
	await("s/run", func() bool { return !e.running() })
	u.waitToSee("Finished")
}
