package ui

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/storage"
	"github.com/dustin/go-humanize"

	"sluice/assets"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/history"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// progress is the Job Progress panel: how the run stands and what it wrote, beside the tracking log.
type progress struct {
	editor  *editor
	content *fyne.Container
	empty   fyne.CanvasObject
	filled  fyne.CanvasObject

	icon             *fyne.Container
	headline, detail *kit.Text
	stop             *kit.Button
	bar              *fyne.Container
	results          *kit.List
	rows             []fyne.CanvasObject // of results
	tracking         *tracking

	tabs     *kit.Tabs
	page     *fyne.Container
	figures  []fyne.CanvasObject // for each of the tabs
	standing int                 // how many counts stand out
}

// The tabs of a run's figures.
const (
	trackingTab = iota
	accountsTab
	changesTab
)

const figuresWidth = 620

func newProgress(e *editor) *progress {
	p := &progress{
		editor: e, icon: container.NewStack(), results: kit.NewList(), tracking: newTracking(),
		headline: kit.NewText("", assets.Ink).Bold(), detail: kit.NewText("", assets.Muted).Shrinking(),
		stop: kit.NewButton("Stop", kit.Danger, e.stop).Smaller(),
	}
	p.bar = kit.NewMeter(0, assets.Accent, assets.Rule)
	p.figures, p.page = []fyne.CanvasObject{p.tracking.content, nil, nil}, container.NewStack()
	p.tabs = kit.NewTabs(func(int) { p.showFigures() })
	head := kit.Inset(10, 16, 4, 16, kit.Column(8, kit.Sized(0, 24, kit.Row(10, p.icon, p.headline, kit.Grow(p.detail), p.stop)), p.bar))
	p.filled = kit.Panes(
		kit.Grow(kit.Column(0, head, kit.Grow(p.results))), kit.NewRule(),
		kit.Sized(figuresWidth, 0, kit.Column(0, kit.Grow(p.page), kit.NewRule(), kit.NewBox(assets.Panel, p.tabs))),
	)
	p.filled.Hide()
	p.empty = hint("Run the flow to see its counts and the files that it writes")
	p.content = container.NewStack(p.empty, p.filled)
	return p
}

func (p *progress) show(report *job.Report) {
	p.empty.Hide()
	p.filled.Show()
	icon, tone, headline := lookOf(report.Status)
	if headline != p.headline.Text {
		p.icon.Objects = []fyne.CanvasObject{kit.NewIcon(icon, tone)}
	}
	p.headline.Text, p.headline.Tone, p.detail.Text = headline, tone, summary(report)
	p.bar.Layout = kit.Meter(report.Progress)
	setVisible(p.bar, report.Status == job.Running)
	setVisible(p.stop, report.Status == job.Running)
	p.tracking.show(report)
	p.rows, p.standing = nil, 0
	p.figures[accountsTab], p.figures[changesTab] = hint("The accounts show once all records have gone through"), hint("A run that succeeds is compared with the last one of the same file")
	if len(report.Accounts) > 0 && report.Status != job.Running {
		p.figures[accountsTab] = accountsTable(report.Accounts)
	}
	if report.Status != job.Running {
		p.showResults(report)
	}
	p.results.Set(p.rows...)
	p.showFigures()
}

func hint(text string) fyne.CanvasObject { return container.NewCenter(kit.NewText(text, assets.Muted)) }

// showChanges sets the counts beside the last run's, and says so first if any stands out.
func (p *progress) showChanges(changes []history.Change) {
	if changes == nil {
		return
	}
	standing := standingOut(changes)
	if p.figures[changesTab], p.standing = changesTable(changes, "Last run"), len(standing); p.standing > 0 {
		first := standing[0]
		text := kit.NewParagraph(fmt.Sprintf("%s has %s, and had %s in the last run.", first.Port, kit.Count(first.Now, "record"), humanize.Comma(first.Was)))
		icon := kit.Column(0, kit.Inset(8, 0, 0, 8, kit.NewIcon("warning", assets.Warning)))
		p.rows = slices.Insert(p.rows, 0, fyne.CanvasObject(kit.NewTile(kit.Panes(icon, kit.Grow(text)), func() { p.tabs.Select(changesTab) })))
		p.results.Set(p.rows...)
		p.tabs.Select(changesTab)
	}
	p.showFigures()
}

func (p *progress) showFigures() {
	changes := kit.Tab{Title: "Beside the Last Run", NoteTone: assets.Warning}
	if p.standing > 0 {
		changes.Note = strconv.Itoa(p.standing)
	}
	p.tabs.Set([]kit.Tab{{Title: "Tracking Log"}, {Title: "Row Accounting"}, changes}, p.tabs.Selected())
	p.page.Objects = []fyne.CanvasObject{p.figures[p.tabs.Selected()]}
	p.content.Refresh()
}

func summary(report *job.Report) string {
	parts := []string{kit.Seconds(report.Seconds)}
	switch report.Status {
	case job.Running:
		parts = []string{fmt.Sprintf("%.0f%% read", 100*report.Progress), fmt.Sprintf("%.0f s", report.Seconds)}
	case job.Failed, job.Cancelled:
		if !hasAftermath(report) {
			parts = append(parts, "nothing was written")
		}
	}
	for _, figure := range []struct {
		count int64
		thing string
	}{{report.Errors, "error"}, {report.Warnings, "warning"}, {report.SkippedRecords, "skipped record"}, {report.BlankLines, "skipped blank line"}} {
		if figure.count > 0 {
			parts = append(parts, kit.Count(figure.count, figure.thing))
		}
	}
	if report.Spilled > 0 {
		parts = append(parts, kit.Bytes(report.Spilled)+" spilled to disk")
	}
	return strings.Join(parts, kit.Dot)
}

// hasAftermath reports whether anything lasts, or may, of a run that did not succeed.
func hasAftermath(report *job.Report) bool {
	return report.Status != job.Succeeded && report.Aftermath() != new(job.Report).Aftermath()
}

// notice is a text in full, beside an icon.
func notice(icon string, tone, fill assets.Tone, text string) fyne.CanvasObject {
	box := kit.NewBox(fill, kit.Panes(kit.Column(0, kit.Inset(8, 0, 0, 8, kit.NewIcon(icon, tone))), kit.Grow(kit.NewParagraph(text))))
	box.Radius = 6
	return box
}

func (p *progress) showResults(report *job.Report) {
	effects := report.Effects
	if hasAftermath(report) { // which tells of them
		p.rows, effects = append(p.rows, notice("warning", assets.Warning, assets.WarningSoft, report.Aftermath())), nil
	}
	for _, file := range report.Outputs {
		if file.Written != nil && *file.Written {
			p.rows = append(p.rows, p.writtenFile(file, len(report.Phases) > 1))
		}
	}
	for _, effect := range effects[:min(len(effects), maxRemarks)] {
		p.rows = append(p.rows, notice("check", assets.Success, assets.Clear, effect+"."))
	}
	var messages []fyne.CanvasObject
	told := report.Error == ""
	for _, message := range report.Messages[:min(len(report.Messages), maxRemarks)] {
		told = told || strings.Contains(report.Error, message.Cause)
		object, inside, isInside := strings.Cut(message.Object, component.PathSeparator)
		text := message.Detail()
		if isInside {
			text = inside + ": " + text
		}
		messages = append(messages, remark(message.Severity == column.Error, object, text, func() { p.editor.reveal(object) }))
	}
	if !told {
		p.rows = append(p.rows, remark(true, p.editor.title(), report.Error, nil))
	}
	p.rows = append(p.rows, messages...)
	if more := report.Errors + report.Warnings - int64(len(messages)); more > 0 && len(messages) == maxRemarks {
		p.rows = append(p.rows, kit.Pad(8, 8, kit.NewText("and "+kit.Count(more, "more message"), assets.Muted)))
	}
}

func (p *progress) writtenFile(file job.File, phased bool) fyne.CanvasObject {
	name := kit.Fit(filepath.Base(file.Path), 260, assets.TextSize, fyne.TextStyle{})
	open := kit.NewButton(name, kit.Linked, func() { p.editor.openOutside(file.Path) }).WithIcon("file")
	folder := kit.NewButton("Show folder", kit.Linked, func() { p.editor.openOutside(filepath.Dir(file.Path)) })
	facts := kit.Count(file.Records, "record") + kit.Dot
	if phased {
		facts += fmt.Sprint("phase ", file.Phase, kit.Dot)
	}
	if file.System != "" {
		name := kit.NewText(kit.Fit(file.Path, 320, assets.TextSize, fyne.TextStyle{}), assets.Ink)
		return kit.Pad(8, 7, kit.Row(8, kit.NewIcon("success", assets.Success), name, kit.Grow(kit.NewText(facts+file.System, assets.Muted).Shrinking())))
	}
	about := kit.NewText(facts+filepath.Dir(file.Path), assets.Muted).Shrinking()
	return kit.Row(6, open, kit.Grow(about), folder)
}

// openOutside hands a file or a folder to the desktop.
func (e *editor) openOutside(path string) {
	address := &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(storage.NewFileURI(path).Path(), "/")}
	if err := e.designer.app.OpenURL(address); err != nil {
		e.Refused(fmt.Errorf("cannot open %s: %w", path, err))
	}
}
