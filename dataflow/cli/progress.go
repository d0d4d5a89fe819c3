package cli

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"

	"sluice/dataflow/job"
)

// progressBar shows a bar on a terminal, once a run has taken a moment.
func (c console) progressBar() (update func(*job.Report), clear func()) {
	if !c.watched {
		return nil, func() {}
	}
	const steps = 1000
	var bar *progressbar.ProgressBar
	update = func(report *job.Report) {
		if report.Seconds < 0.3 {
			return
		}
		if reading := report.Progress < 1; bar == nil || !reading && bar.GetMax() > 0 {
			// Once the sources are read, what is left is not known, and the bar gives way to a spinner.
			if bar != nil {
				_ = bar.Clear()
			}
			length := -1
			if reading {
				length = steps
			}
			bar = progressbar.NewOptions(length, progressbar.OptionSetSpinnerChangeInterval(0),
				progressbar.OptionSetWriter(c.err), progressbar.OptionSetWidth(30), progressbar.OptionSetPredictTime(false))
		}
		var read, written int64
		for _, file := range report.Inputs {
			read += file.Records
		}
		for _, file := range report.Outputs {
			written += file.Records
		}
		bar.Describe(fmt.Sprintf("%s read, %s written", humanize.Comma(read), humanize.Comma(written)))
		_ = bar.Set(min(int(report.Progress*steps), steps-1)) // a terminal that is gone stops no run
	}
	return update, func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
}
