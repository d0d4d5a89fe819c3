package ui

// This file has the Row Trace panel, and the path that it lights on the canvas.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize"

	"sluice/assets"
	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/preview"
	"sluice/ui/kit"
)

func (e *editor) traceBack(s preview.Selection) {
	e.trace(s, s.Port.Object, (*job.Job).TraceBack, func(row string, trace *job.Trace) preview.Answer {
		answer := preview.Answer{Icon: "trace", Tone: assets.Accent, Headline: row + " comes from " + kit.Count(trace.Sources.Len(), "source row"), Table: trace.Sources}
		switch {
		case trace.Sources.Cut():
			answer.Headline = row + " comes from more source rows than there is room for; here are the first " + humanize.Comma(int64(trace.Sources.Len()))
		case trace.Sources.Len() == 0:
			answer.Headline, answer.Table = row+" comes from no file", nil
		}
		return answer
	})
}

func (e *editor) traceForward(s preview.Selection) {
	e.trace(s, "", (*job.Job).TraceForward, func(row string, trace *job.Trace) preview.Answer {
		var written, dropped []string
		for _, step := range trace.Steps {
			switch step.Outcome {
			case job.Written:
				written = append(written, step.Object)
			case job.Dropped:
				dropped = append(dropped, step.Object+": "+step.Reason)
			case job.Stops:
				return preview.Answer{Icon: "error", Tone: assets.Error, Headline: row + " would stop a run at " + step.Object + ": " + step.Reason}
			}
		}
		switch {
		case written == nil && dropped != nil:
			return preview.Answer{Icon: "warning", Tone: assets.Warning, Headline: row + " is dropped by " + strings.Join(dropped, "; and by ")}
		case written != nil:
			return preview.Answer{Icon: "success", Tone: assets.Success, Headline: row + " reaches " + strings.Join(written, " and ")}
		}
		return preview.Answer{Icon: "trace", Tone: assets.Accent, Headline: row + " goes as far as " + trace.Steps[len(trace.Steps)-1].String()}
	})
}

type tracer func(*job.Job, context.Context, dataflow.Port, int) (*job.Trace, error)

func (e *editor) trace(s preview.Selection, only string, follow tracer, word func(row string, trace *job.Trace) preview.Answer) {
	flow, options, row := e.flow(), e.options(), fmt.Sprintf("%s of %s", humanize.Comma(int64(s.Row+1)), s.Port)
	options.Only = only
	e.endTrace()
	e.panels.trace.Ask("Tracing row "+row+"…", flow, options, func(ctx context.Context, checked *job.Job) func() preview.Answer {
		trace, err := follow(checked, ctx, s.Port, s.Row)
		return func() preview.Answer {
			if err != nil {
				return failure("Row "+row+" cannot be traced", err)
			}
			answer := word("Row "+row, trace)
			for _, step := range trace.Steps {
				answer.List = append(answer.List, e.stepRow(step))
			}
			e.traced = trace.Steps
			e.lightTrace()
			return answer
		}
	})
	e.panels.open(tracePanel)
	e.view.TakeFocus()
}

func failure(headline string, err error) preview.Answer {
	return preview.Answer{Icon: "error", Tone: assets.Error, Headline: headline, List: []fyne.CanvasObject{kit.NewParagraph(kit.Sentence(err.Error()))}}
}

// endTrace is also for an edit or a changed file, after which the row may be another.
func (e *editor) endTrace() {
	if e.traced != nil {
		e.traced = nil
		e.view.Board.ClearHighlight()
		e.view.Refresh()
	}
	e.panels.trace.Clear()
	e.panels.close(tracePanel)
}

func rowsOf(step job.Step) string {
	if step.Rows == 1 {
		return "row " + humanize.Comma(int64(step.First+1))
	}
	return kit.Count(step.Rows, "row")
}

// stepRow leads to the step's first row in the preview.
func (e *editor) stepRow(step job.Step) fyne.CanvasObject {
	outer, _, isInside := strings.Cut(step.Object, component.PathSeparator)
	kind := component.Subflow // for an object of the flow that calls this one
	if object := e.flow().Object(outer); object != nil {
		kind = object.Kind
	}
	icon, says := kit.NewIcon(kind, assets.Muted), kit.NewText(rowsOf(step), assets.Muted).Shrinking()
	switch step.Outcome {
	case job.Dropped:
		icon, says.Tone, says.Text = kit.NewIcon("warning", assets.Warning), assets.Ink, "drops it: "+step.Reason
	case job.Stops:
		icon, says.Tone, says.Text = kit.NewIcon("error", assets.Error), assets.Ink, "stops a run: "+step.Reason
	case job.Written:
		says.Text += kit.Dot + "a run writes it to " + step.Reason
	}
	name := kit.Sized(150, 24, kit.NewText(step.String(), assets.Ink).Bold().Shrinking())
	return kit.NewTile(kit.Pad(8, 0, kit.Row(8, icon, name, kit.Grow(says))), func() {
		if e.reveal(outer); !isInside && step.Rows > 0 {
			e.previewThen(step.Port, func() { e.panels.preview.ShowRow(step.First) })
		}
	})
}

// lightTrace lights the objects on the row's way, and the links between them.
func (e *editor) lightTrace() {
	if e.traced == nil {
		return
	}
	lit, labels := canvas.Highlight{Links: map[canvas.Link]string{}}, map[dataflow.Port]string{}
	for _, step := range e.traced {
		outer, _, _ := strings.Cut(step.Object, component.PathSeparator)
		if lit.Objects = append(lit.Objects, outer); step.Rows > 0 {
			if labels[step.Port] = rowsOf(step); step.Rows >= 1000 { // it must fit between two boxes
				labels[step.Port] = countLabel(int64(step.Rows))
			}
		}
	}
	for _, link := range e.view.Board.Links() {
		if label, leaves := labels[portOf(link.From)]; leaves && slices.Contains(lit.Objects, link.To.Object) {
			if link.IsMapping() {
				label = ""
			}
			lit.Links[link] = label
		}
	}
	e.view.Board.Highlight(lit)
	e.view.Refresh()
}
