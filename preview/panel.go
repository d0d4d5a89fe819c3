package preview

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// A Panel previews one object, with a tab for each of its outputs. Its functions may be nil.
type Panel struct {
	widget.BaseWidget
	// OnReport gets the report of each preview that ends without a failure.
	OnReport func(*job.Report)
	// OnOutput hears that the user has chosen the tab of another output.
	OnOutput func(output string)
	// OnFileChanged hears that a file has changed which the rows came from. They are being read again by then.
	OnFileChanged func()
	// OnChanged hears of any change to the selection, or to what can be done with it.
	OnChanged func()
	// OnProfile hears of a click on the selected column's profile.
	OnProfile func()
	// Tools is for the owner's buttons, after the search.
	Tools *fyne.Container

	result *Result
	tabs   *kit.Tabs
	note   *kit.Text
	footer *fyne.Container
	status *status
	latest kit.Latest
	viewing

	flow    *dataflow.Flow
	options job.Options
	port    dataflow.Port
	outputs []string
	state
}

// state is how far a preview has come.
type state struct {
	phase   phase
	started time.Time
	took    time.Duration
	table   *job.Table  // all the rows that have come, in their own order; nil before the first
	sampled bool        // their layout is only a guess
	report  *job.Report // the last, which may be one of progress
	err     error
	listing bool // the messages are shown in place of the rows
	then    func()
}

type phase uint8

const (
	idle phase = iota
	reading
	confirming // a layout that was proposed from a sample
	cancelled
	ended
)

// followPause lets a quick run of clicks or edits start only its last preview.
const followPause = 120 * time.Millisecond

// NewPanel makes an empty panel.
func NewPanel() *Panel {
	p := &Panel{result: NewResult(), note: kit.NewText("", assets.Muted).Sized(assets.SmallSize).Trailing().Shrinking(), Tools: kit.Row(2)}
	p.tabs = kit.NewTabs(p.selectTab)
	p.setUpViewing()
	p.footer = kit.Column(0, kit.NewRule(), kit.NewBox(assets.Panel, kit.Row(0,
		kit.Grow(container.New(tabsFirst{p.tabs}, container.NewHScroll(p.tabs), kit.Pad(cellPadding, 0, p.note))),
		kit.Pad(0, 1, kit.Sized(170, 0, p.search)), kit.Pad(6, 0, p.Tools))))
	p.status = newStatus(p.Cancel, p.showMessages)
	p.ExtendBaseWidget(p)
	p.Clear()
	return p
}

// CreateRenderer implements fyne.Widget.
func (p *Panel) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(kit.Column(0, kit.Grow(p.result), p.footer))
}

// Status returns the strip that sums the preview up, for its owner to place.
func (p *Panel) Status() fyne.CanvasObject { return p.status.content }

// Grid returns the grid of rows.
func (p *Panel) Grid() *Grid { return p.result.Grid }

// Busy reports whether rows are being read, arranged or exported.
func (p *Panel) Busy() bool { return p.isReading() || p.isArranging || p.exporting != "" }

func (p *Panel) isReading() bool { return p.phase == reading || p.phase == confirming }

// Clear cancels any preview, and empties the panel.
func (p *Panel) Clear() {
	p.latest.Cancel()
	p.port, p.outputs, p.state = dataflow.Port{}, nil, state{}
	p.forgetView(true)
	p.result.SetHint("Select an object to see its records.")
	p.update()
}

// Close ends all that the panel does in the background.
func (p *Panel) Close() {
	p.exporter.Cancel()
	p.Clear()
}

// Cancel stops what is running: an export, or else a sort or a search, or else the preview. The rows that have come stay.
func (p *Panel) Cancel() {
	switch {
	case p.exporting != "":
		p.exporter.Cancel()
		p.exporting = ""
	case p.isArranging:
		p.forgetArrangement()
		p.arrange()
	case p.isReading():
		if p.phase = cancelled; p.table == nil {
			p.result.SetHint("The preview was cancelled.")
		}
		p.stopReading()
		p.arrange()
	}
	p.update()
}

// Preview checks and previews a port in the background, in place of the last one. It does so again whenever a file that it reads changes.
func (p *Panel) Preview(flow *dataflow.Flow, options job.Options, port dataflow.Port) {
	p.start(flow, options, port, 0)
}

// Follow is Preview after a short pause, for what the user did not ask for in so many words.
func (p *Panel) Follow(flow *dataflow.Flow, options job.Options, port dataflow.Port) {
	p.start(flow, options, port, followPause)
}

func (p *Panel) start(flow *dataflow.Flow, options job.Options, port dataflow.Port, pause time.Duration) {
	if p.forgetView(port != p.port); port == p.port && p.Grid().Table().Len() > 0 {
		p.result.SetStale()
	} else {
		p.result.SetHint("Reading…")
	}
	if port.Object != p.port.Object || !slices.Contains(p.outputs, port.Output) {
		p.outputs = []string{port.Output} // until the check tells the others
	}
	p.flow, p.options, p.port = flow, options, port
	p.state = state{phase: reading, started: time.Now().Add(pause)}
	p.update()
	p.latest.Go(func(watching context.Context, post func(func())) {
		ctx, stop := context.WithCancel(watching)
		defer stop()
		post(func() { p.stopReading = stop })
		if !kit.Sleep(ctx, pause) {
			return
		}
		options.Only, options.Sample = port.Object, true
		checked := job.Check(ctx, flow, options)
		changes := watch(watching, checked, options)
		p.read(ctx, checked, options, port, func(answer func()) {
			post(func() {
				if ctx.Err() == nil {
					answer()
				}
			})
		})
		if changes() {
			post(p.readAgain)
		}
	})
	p.stopReading = p.latest.Cancel
}

func (p *Panel) readAgain() {
	if p.Follow(p.flow, p.options, p.port); p.OnFileChanged != nil {
		p.OnFileChanged()
	}
}

// read runs in the background, from a check of samples.
func (p *Panel) read(ctx context.Context, checked *job.Job, options job.Options, port dataflow.Port, post func(func())) {
	if object := checked.Object(port.Object); object != nil && object.Kind != nil {
		outputs := object.OutputNames()
		if !slices.Contains(outputs, port.Output) { // it has no main output, or this one was renamed
			port.Output = outputs[0]
		}
		post(func() { p.port, p.outputs = port, outputs; p.update() })
	}
	if checked.Sampled {
		first, enough := context.WithCancel(ctx)
		table, _, _ := checked.Table(first, port, job.TableOptions{Early: func(*job.Table) { enough() }}) // a failure is for the whole file to confirm
		enough()
		post(func() { p.phase = confirming; p.showEarly(table, true) })
		options.Sample = false
		checked = job.Check(ctx, checked.Flow, options)
	}
	table, report, err := checked.Table(ctx, port, job.TableOptions{
		Early:    func(table *job.Table) { post(func() { p.phase = reading; p.showEarly(table, false) }) },
		Progress: func(report *job.Report) { post(func() { p.showProgress(report) }) },
	})
	post(func() { p.end(table, report, err) })
}

func (p *Panel) showEarly(table *job.Table, sampled bool) {
	if table != nil && table.Len() > 0 {
		isFirst := p.table == nil || p.sampled
		switch p.table, p.sampled = table, sampled; {
		case p.isArranged(): // which needs all the rows
		case isFirst:
			p.result.setTable(table, nil, nil)
		default:
			p.Grid().rearrange(table)
		}
	}
	p.update()
}

func (p *Panel) showProgress(report *job.Report) {
	if p.isReading() {
		p.phase, p.report = reading, report
		p.update()
	}
}

func (p *Panel) end(table *job.Table, report *job.Report, err error) {
	then := p.then
	p.state = state{phase: ended, took: time.Since(p.started), table: table, report: report, err: err}
	p.showRows()
	p.profile()
	if p.update(); err == nil && p.OnReport != nil {
		p.OnReport(report)
	}
	if then != nil {
		then()
	}
}

func (p *Panel) showRows() {
	if p.table == nil {
		p.result.SetRows(job.Rows{}, p.report, p.err)
		return
	}
	p.result.setTable(p.table, p.report, p.err)
	p.arrange()
}

func (p *Panel) selectTab(index int) {
	switch p.listing = index == len(p.outputs); {
	case p.listing:
		p.stopArranging()
		p.result.SetRows(messageRows(p.report.Messages), nil, nil)
	case p.outputs[index] == p.port.Output && p.phase == ended:
		p.showRows()
	default:
		p.Preview(p.flow, p.options, dataflow.Port{Object: p.port.Object, Output: p.outputs[index]})
		if p.OnOutput != nil {
			p.OnOutput(p.port.Output)
		}
	}
	p.update()
}

// showMessages shows only the marked rows, or all again. If none is marked, it goes to the list of all messages.
func (p *Panel) showMessages() {
	if p.listing || p.table == nil || !p.table.Marked() {
		p.selectTab(len(p.outputs))
	} else {
		p.ToggleMarked()
	}
	p.Grid().TakeFocus()
}
