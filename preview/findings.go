package preview

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// Findings show the answer to a question that takes time: a headline, and a list beside a grid.
type Findings struct {
	Content *fyne.Container
	List    *kit.List
	Grid    *Grid

	icon     *fyne.Container
	headline *kit.Text
	button   *kit.Button
	beside   *fyne.Container
	latest   kit.Latest
	busy     bool
}

// NewFindings makes a view whose button, Cancel or Close, calls dismiss.
func NewFindings(dismiss func()) *Findings {
	f := &Findings{Grid: NewGrid(), icon: container.NewStack(), headline: kit.NewText("", assets.Ink).Bold().Shrinking(), List: kit.NewList()}
	f.button = kit.NewButton("", kit.Outlined, dismiss).Smaller()
	f.beside = kit.Panes(kit.NewRule(), kit.Grow(f.Grid))
	f.Content = kit.Column(0, kit.Inset(5, 12, 5, 16, kit.Row(8, f.icon, kit.Grow(f.headline), f.button)), kit.NewRule(), kit.Grow(container.New(listFirst{}, f.List, f.beside)))
	return f
}

// listFirst gives a list a narrow column or, without a grid beside it, all the room.
type listFirst struct{}

func (listFirst) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (listFirst) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := size.Width
	if objects[1].Visible() {
		width = min(330, float32(int(width/2)))
	}
	kit.Place(objects[0], 0, 0, width, size.Height)
	kit.Place(objects[1], width, 0, size.Width-width, size.Height)
}

// An Answer is what findings show. Without a Table the list has all the room.
type Answer struct {
	Icon     string
	Tone     assets.Tone
	Headline string
	List     []fyne.CanvasObject
	Table    Table
}

// Ask checks a flow and works something out from it in the background, in place of the last question.
// What work returns runs on the window's goroutine. The answer is dismissed once a file of the flow changes.
func (f *Findings) Ask(doing string, flow *dataflow.Flow, options job.Options, work func(context.Context, *job.Job) func() Answer) {
	f.busy = true
	f.show(Answer{Icon: "clock", Tone: assets.Accent, Headline: doing})
	f.latest.Go(func(ctx context.Context, post func(func())) {
		sampling := options
		sampling.Sample = true
		changes := watch(ctx, job.Check(ctx, flow, sampling), options)
		answer := work(ctx, job.Check(ctx, flow, options))
		post(func() {
			f.busy = false
			f.show(answer())
		})
		if changes() {
			post(f.button.OnTapped)
		}
	})
}

// Busy reports whether an answer is due.
func (f *Findings) Busy() bool { return f.busy }

// Clear cancels any question, and forgets the answer.
func (f *Findings) Clear() {
	f.latest.Cancel()
	f.busy = false
	f.Grid.SetTable(kept{})
}

func (f *Findings) show(a Answer) {
	f.icon.Objects, f.headline.Text = []fyne.CanvasObject{kit.NewIcon(a.Icon, a.Tone)}, a.Headline
	if f.button.Label = "Close"; f.busy {
		f.button.Label = "Cancel"
	}
	if f.beside.Hidden = a.Table == nil; a.Table != nil {
		f.Grid.SetTable(a.Table)
	}
	f.List.Set(a.List...)
	f.Content.Refresh()
}
