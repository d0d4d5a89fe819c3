package preview

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// A Panel previews one object, with a tab for each of its outputs.
type Panel struct {
	widget.BaseWidget
	// OnReport gets the report of each preview that ends without a failure.
	OnReport func(*job.Report)
	// OnOutput hears that the user has chosen the tab of another output.
	OnOutput func(output string)

	result *Result
	tabs   *kit.Tabs
	note   *kit.Text
	footer *fyne.Container
	status *status
	latest kit.Latest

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
	rows    job.Rows
	report  *job.Report // the last, which may be one of progress
	err     error
	listing bool // the messages are shown in place of the rows
}

type phase uint8

const (
	idle phase = iota
	reading
	confirming // a layout that was proposed from a sample
	cancelled
	ended
)

// NewPanel makes an empty panel.
func NewPanel() *Panel {
	p := &Panel{result: NewResult(), note: kit.NewText("", assets.Muted).Sized(assets.SmallSize)}
	p.tabs = kit.NewTabs(p.selectTab)
	p.footer = kit.Column(0, kit.NewRule(), kit.NewBox(assets.Panel, kit.Row(0, kit.Grow(container.NewHScroll(p.tabs)), kit.Pad(cellPadding, 0, p.note))))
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

// Busy reports whether a preview is running.
func (p *Panel) Busy() bool { return p.phase == reading || p.phase == confirming }

// Rows returns the rows that have come.
func (p *Panel) Rows() job.Rows { return p.rows }

// Clear cancels any preview, and empties the panel.
func (p *Panel) Clear() {
	p.latest.Cancel()
	p.port, p.outputs, p.state = dataflow.Port{}, nil, state{}
	p.result.SetHint("Right-click an object and choose Preview Output to see its records.")
	p.update()
}

// Cancel stops a preview that is running. The rows that have come stay.
func (p *Panel) Cancel() {
	if !p.Busy() {
		return
	}
	p.latest.Cancel()
	if p.phase = cancelled; len(p.rows.Records) == 0 {
		p.result.SetHint("The preview was cancelled.")
	}
	p.update()
}

// Preview checks and previews a port in the background, in place of the last one.
func (p *Panel) Preview(flow *dataflow.Flow, options job.Options, port dataflow.Port) {
	if port == p.port && len(p.rows.Records) > 0 {
		p.result.SetStale()
	} else {
		p.result.SetHint("Reading…")
	}
	if port.Object != p.port.Object || !slices.Contains(p.outputs, port.Output) {
		p.outputs = []string{port.Output} // until the check tells the others
	}
	p.flow, p.options, p.port = flow, options, port
	p.state = state{phase: reading, started: time.Now()}
	p.update()
	p.latest.Go(func(ctx context.Context, post func(func())) {
		options.Only, options.Sample = port.Object, true
		checked := job.Check(ctx, flow, options)
		if object := checked.Object(port.Object); object != nil && object.Kind != nil {
			outputs := object.OutputNames()
			if !slices.Contains(outputs, port.Output) { // it has no main output, or this one was renamed
				port.Output = outputs[0]
			}
			post(func() { p.port, p.outputs = port, outputs; p.update() })
		}
		if checked.Sampled {
			rows, _, _ := checked.Rows(ctx, port, job.RowsOptions{Limit: rowsToKeep(checked, port)}) // a failure is for the whole file to confirm
			post(func() { p.phase = confirming; p.showEarly(rows) })
			options.Sample = false
			checked = job.Check(ctx, flow, options)
		}
		rows, report, err := checked.Rows(ctx, port, job.RowsOptions{
			Limit: rowsToKeep(checked, port), Total: true,
			Early:    func(rows job.Rows) { post(func() { p.phase = reading; p.showEarly(rows) }) },
			Progress: func(report *job.Report) { post(func() { p.showProgress(report) }) },
		})
		post(func() { p.end(rows, report, err) })
	})
}

// rowsToKeep bounds the memory of a preview, however wide its records are.
func rowsToKeep(checked *job.Job, port dataflow.Port) int {
	const mostRows, mostCells = 10_000, 500_000
	fields := 1
	if object := checked.Object(port.Object); object != nil {
		fields = max(1, len(object.Output(port.Output).Layout), len(object.Output("").Layout))
	}
	return max(100, min(mostRows, mostCells/fields/100*100))
}

func (p *Panel) showEarly(rows job.Rows) {
	if len(rows.Records) > len(p.rows.Records) || len(rows.Records) > 0 && !slices.Equal(rows.Layout, p.rows.Layout) {
		p.rows, p.listing = rows, false
		p.result.SetRows(rows, nil, nil)
	}
	p.update()
}

func (p *Panel) showProgress(report *job.Report) {
	if p.Busy() {
		p.phase, p.report = reading, report
		p.update()
	}
}

func (p *Panel) end(rows job.Rows, report *job.Report, err error) {
	p.state = state{phase: ended, took: time.Since(p.started), rows: rows, report: report, err: err}
	p.result.SetRows(rows, report, err)
	p.update()
	if err == nil && p.OnReport != nil {
		p.OnReport(report)
	}
}

func (p *Panel) selectTab(index int) {
	switch p.listing = index == len(p.outputs); {
	case p.listing:
		p.result.SetRows(messageRows(p.report.Messages), nil, nil)
	case p.outputs[index] == p.port.Output && p.phase == ended:
		p.result.SetRows(p.rows, p.report, p.err)
	default:
		p.Preview(p.flow, p.options, dataflow.Port{Object: p.port.Object, Output: p.outputs[index]})
		if p.OnOutput != nil {
			p.OnOutput(p.port.Output)
		}
	}
	p.update()
}

// showMessages goes to the next marked row or, if the rows have none, to the list of all messages.
func (p *Panel) showMessages() {
	severity := column.Warning
	if p.report.Errors > 0 {
		severity = column.Error
	}
	if !p.listing && !p.result.Grid.showNextMarked(severity) {
		p.selectTab(len(p.outputs))
	}
	p.result.Grid.takeFocus()
}

func messageRows(messages []column.Message) job.Rows {
	var rows job.Rows
	for _, name := range []string{"Severity", "Object", "File", "Line", "Field", "Value"} {
		rows.Layout = append(rows.Layout, column.Field{Name: name, Type: column.Text.Type()})
	}
	rows.Layout[rows.Layout.Index("Line")].Type = column.Integer.Type()
	for _, m := range messages {
		record := job.Record{Messages: []column.Message{m}}
		line := strings.TrimPrefix(strconv.FormatInt(m.Line, 10), "0")
		for _, text := range []string{m.Severity.String(), m.Object, m.File, line, m.Field, m.Text} {
			record.Cells = append(record.Cells, job.Cell{Text: text, Null: text == ""})
		}
		rows.Records = append(rows.Records, record)
	}
	return rows
}

// total returns the count of an output, once it is final.
func (p *Panel) total(output string) (int64, bool) {
	if p.phase != ended || p.err != nil {
		return 0, false
	}
	count, known := p.report.Count(dataflow.Port{Object: p.port.Object, Output: output})
	if !known && output == p.port.Output {
		return int64(len(p.rows.Records)), true
	}
	return count, known
}

// update brings the tabs, the note and the status up to date.
func (p *Panel) update() {
	var tabs []kit.Tab
	for _, output := range p.outputs {
		tab := kit.Tab{Title: p.titleOf(output), NoteTone: assets.Muted}
		if count, known := p.total(output); known {
			tab.Note = humanize.Comma(count)
		}
		tabs = append(tabs, tab)
	}
	var errors, warnings int64
	if p.phase == ended && p.err == nil && len(p.report.Messages) > 0 {
		errors, warnings = p.report.Errors, p.report.Warnings
		_, tone := worst(errors, warnings)
		tabs = append(tabs, kit.Tab{Title: "Messages", Note: humanize.Comma(errors + warnings), NoteTone: tone})
	}
	selected := slices.Index(p.outputs, p.port.Output)
	if p.listing {
		selected = len(p.outputs)
	}
	p.tabs.Set(tabs, selected)
	p.note.SetText(p.noteText())
	p.footer.Hidden = len(tabs) == 0
	p.status.set(p.summary(), p.Busy(), errors, warnings)
	p.Refresh()
}

// titleOf puts the name of an output in words, unless it comes from the user's settings.
func (p *Panel) titleOf(output string) string {
	var declared []string
	if object := p.flow.Object(p.port.Object); object != nil && component.Find(object.Kind) != nil {
		declared = component.Find(object.Kind).Outputs
	}
	if output != "" && output != component.ErrorsOutput && !slices.Contains(declared, output) {
		return output
	}
	return kit.Sentence(strings.ReplaceAll(cmp.Or(output, "output"), "-", " "))
}

func (p *Panel) noteText() string {
	total, known := p.total(p.port.Output)
	if !known {
		return ""
	}
	shown, thing := len(p.rows.Records), "row"
	if p.listing {
		shown, total, thing = len(p.report.Messages), p.report.Errors+p.report.Warnings, "message"
	}
	var notes []string
	if total > int64(shown) {
		notes = append(notes, fmt.Sprintf("Showing the first %s of %s", humanize.Comma(int64(shown)), kit.Count(total, thing)))
	}
	if n := p.report.SkippedRecords; n > 0 {
		notes = append(notes, kit.Count(n, "record")+" with errors left out")
	}
	if n := p.report.BlankLines; n > 0 {
		notes = append(notes, kit.Count(n, "blank line")+" skipped")
	}
	return strings.Join(notes, dot)
}

const dot = "  ·  "

func (p *Panel) summary() string {
	name := p.port.String() + dot
	switch total, known := p.total(p.port.Output); {
	case p.phase == idle:
		return ""
	case known:
		return name + kit.Count(total, "row") + dot + kit.Seconds(p.took.Seconds())
	case p.phase == ended:
		return name + "failed"
	case p.phase == cancelled:
		return name + "cancelled"
	case p.phase == confirming:
		return name + "confirming the layout against the whole file…"
	case p.report != nil:
		return name + fmt.Sprintf("reading… %.0f%%", 100*p.report.Progress)
	}
	return name + "reading…"
}
