package ui

import (
	"fmt"
	"math"
	"net/url"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/storage"
	"github.com/dustin/go-humanize"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// progress is the Job Progress panel: how the run stands and what it wrote, beside each object's count.
type progress struct {
	editor  *editor
	content *fyne.Container
	empty   fyne.CanvasObject
	filled  fyne.CanvasObject

	icon             *fyne.Container
	headline, detail *kit.Text
	stop             *kit.Button
	bar              *fyne.Container
	results, counts  *fyne.Container
	figures          map[dataflow.Port]*kit.Text
}

func newProgress(e *editor) *progress {
	p := &progress{
		editor: e, icon: container.NewStack(), results: kit.Column(0), counts: kit.Column(0),
		headline: kit.NewText("", assets.Ink).Bold(), detail: kit.NewText("", assets.Muted).Shrinking(),
		stop: kit.NewButton("Stop", kit.Danger, e.stop),
	}
	p.stop.Small = true
	track, fill := kit.NewBox(assets.Rule, nil), kit.NewBox(assets.Accent, nil)
	track.Radius, fill.Radius = 3, 3
	p.bar = container.New(meter(0), track, fill)
	head := kit.Inset(10, 16, 4, 16, kit.Column(8, kit.Sized(0, 24, kit.Row(10, p.icon, p.headline, kit.Grow(p.detail), p.stop)), p.bar))
	heading := kit.NewBox(assets.Panel, kit.Pad(14, 7, kit.Row(0, kit.Grow(kit.NewCaption("OUTPUT")), kit.NewCaption("RECORDS"))))
	p.filled = kit.Panes(
		kit.Grow(kit.Column(0, head, kit.Grow(container.NewVScroll(kit.Pad(8, 2, p.results))))), kit.NewRule(),
		kit.Sized(300, 0, kit.Column(0, heading, kit.NewRule(), kit.Grow(container.NewVScroll(kit.Pad(14, 4, p.counts))))),
	)
	p.filled.Hide()
	p.empty = container.NewCenter(kit.NewText("Run the flow to see its counts and the files that it writes", assets.Muted))
	p.content = container.NewStack(p.empty, p.filled)
	return p
}

func (p *progress) show(report *job.Report) {
	p.empty.Hide()
	p.filled.Show()
	icon, tone, headline := "clock", assets.Accent, "Running"
	switch report.Status {
	case job.Succeeded:
		icon, tone, headline = "success", assets.Success, "Finished"
	case job.Failed:
		icon, tone, headline = "error", assets.Error, "Failed"
	case job.Cancelled:
		icon, tone, headline = "stop", assets.Warning, "Stopped"
	}
	if headline != p.headline.Text {
		p.icon.Objects = []fyne.CanvasObject{kit.NewIcon(icon, tone)}
	}
	p.headline.Text, p.headline.Tone, p.detail.Text = headline, tone, summary(report)
	p.bar.Layout = meter(report.Progress)
	setVisible(p.bar, report.Status == job.Running)
	setVisible(p.stop, report.Status == job.Running)
	p.showCounts(report.Ports)
	p.results.Objects = nil
	if report.Status != job.Running {
		p.showResults(report)
	}
	p.content.Refresh()
}

func summary(report *job.Report) string {
	parts := []string{fmt.Sprintf("%.1f s", report.Seconds)}
	if report.Seconds < 1 {
		parts[0] = fmt.Sprintf("%.0f ms", math.Ceil(1000*report.Seconds))
	}
	switch report.Status {
	case job.Running:
		parts = []string{fmt.Sprintf("%.0f%% read", 100*report.Progress), fmt.Sprintf("%.0f s", report.Seconds)}
	case job.Failed, job.Cancelled:
		parts = append(parts, "nothing was written")
	}
	for _, figure := range []struct {
		count int64
		thing string
	}{{report.Errors, "error"}, {report.Warnings, "warning"}, {report.SkippedRecords, "skipped record"}, {report.BlankLines, "skipped blank line"}} {
		if figure.count > 0 {
			parts = append(parts, kit.Count(figure.count, figure.thing))
		}
	}
	return strings.Join(parts, "  ·  ")
}

// showCounts keeps its rows while the same outputs are counted, since it is called a few times a second.
func (p *progress) showCounts(counts []job.Count) {
	if len(counts) == 0 {
		p.counts.Objects, p.figures = nil, map[dataflow.Port]*kit.Text{}
	}
	for _, count := range counts {
		port := dataflow.Port{Object: count.Object, Output: count.Output}
		if p.figures[port] == nil {
			name := kit.NewText(count.Object, assets.Ink).Shrinking()
			if count.Output != "" {
				name.Text, name.Tone = count.Object+" / "+count.Output, assets.Muted
			}
			p.figures[port] = kit.NewText("", name.Tone)
			p.counts.Add(kit.Pad(0, 4, kit.Row(8, kit.Grow(name), p.figures[port])))
		}
		p.figures[port].Text = humanize.Comma(count.Records)
	}
}

func (p *progress) showResults(report *job.Report) {
	for _, file := range report.Outputs {
		if file.Written != nil && *file.Written {
			p.results.Add(p.writtenFile(file))
		}
	}
	var messages []fyne.CanvasObject
	told := report.Error == ""
	for _, message := range report.Messages[:min(len(report.Messages), maxRemarks)] {
		told = told || strings.Contains(report.Error, message.Cause)
		messages = append(messages, remark(message.Severity == column.Error, message.Object, message.Detail(), func() { p.editor.reveal(message.Object) }))
	}
	if !told {
		p.results.Add(remark(true, p.editor.title(), report.Error, nil))
	}
	p.results.Objects = append(p.results.Objects, messages...)
	if more := report.Errors + report.Warnings - int64(len(messages)); more > 0 && len(messages) == maxRemarks {
		p.results.Add(kit.Pad(8, 8, kit.NewText("and "+kit.Count(more, "more message"), assets.Muted)))
	}
}

func (p *progress) writtenFile(file job.File) fyne.CanvasObject {
	name := kit.Fit(filepath.Base(file.Path), 260, assets.TextSize, fyne.TextStyle{})
	open := kit.NewButton(name, kit.Linked, func() { p.editor.openOutside(file.Path) }).WithIcon("file")
	folder := kit.NewButton("Show folder", kit.Linked, func() { p.editor.openOutside(filepath.Dir(file.Path)) })
	about := kit.NewText(kit.Count(file.Records, "record")+"  ·  "+filepath.Dir(file.Path), assets.Muted).Shrinking()
	return kit.Row(6, open, kit.Grow(about), folder)
}

// openOutside hands a file or a folder to the desktop.
func (e *editor) openOutside(path string) {
	address := &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(storage.NewFileURI(path).Path(), "/")}
	if err := e.designer.app.OpenURL(address); err != nil {
		e.Refused(fmt.Errorf("cannot open %s: %w", path, err))
	}
}

// A meter lays out a track, and a fill over a share of it.
type meter float32

func (m meter) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(60, 6) }

func (m meter) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects[0].Resize(size)
	objects[1].Resize(fyne.NewSize(max(size.Width*float32(m), size.Height), size.Height))
}
