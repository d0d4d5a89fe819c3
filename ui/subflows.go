package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// A call is the subflow object from which a tab was opened. The tab gets its records and parameters.
type call struct {
	editor *editor
	object string
	path   dataflow.Value // the object's setting, and
	file   string         // the file that it meant
}

func (d *designer) newSubflow() {
	const margin = 4 * canvas.Grid
	flow, in := new(dataflow.Flow).Add("Input", component.SubflowInput, dataflow.Place{X: margin, Y: margin})
	flow, out := flow.Add("Output", component.SubflowOutput, dataflow.Place{X: margin + 3*canvas.ColumnStep, Y: margin})
	flow, _ = flow.Link(dataflow.Port{Object: in}, out, "") // two objects make no cycle
	d.add(dataflow.NewDocument("", flow))
}

func hasSubflowEnds(flow *dataflow.Flow) bool {
	return slices.ContainsFunc(flow.Objects, func(o *dataflow.Object) bool { return component.Find(o.Kind).Group == component.SubflowEnds })
}

// calls reports whether an object is a subflow that has a file.
func (e *editor) calls(name string) bool {
	object := e.flow().Object(name)
	return object != nil && object.Kind == component.Subflow && object.Settings.Get("path").Text != ""
}

// caller returns the tab's call, for as long as that is open and means this file.
func (e *editor) caller() *call {
	c := e.call
	if c == nil || c.file != e.doc.Path() || !slices.Contains(e.designer.editors, c.editor) ||
		!c.editor.calls(c.object) || !c.editor.flow().Object(c.object).Settings.Get("path").Equal(c.path) {
		return nil
	}
	return c
}

func (c *call) job() *job.Caller {
	return &job.Caller{Flow: c.editor.flow(), Options: c.editor.options(), Object: c.object}
}

// missingParameters lists those of a part of the flow that get no value by themselves, or from the caller.
func (e *editor) missingParameters(part *dataflow.Flow, given map[string]string) []string {
	missing := job.MissingParameters(part, given)
	if c := e.caller(); c != nil {
		for _, argument := range c.editor.flow().Object(c.object).Settings.Get("parameters").Items {
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == argument.Get("name").Text })
		}
	}
	return missing
}

// enter opens the flow that an object calls. If no records reach the object, it opens it on its own.
func (e *editor) enter(object string) {
	e.withParameters(e.missingParameters(e.neededBy(object), e.given), func() {
		c := &call{editor: e, object: object, path: e.flow().Object(object).Settings.Get("path")}
		caller, written := c.job(), absoluteFrom(e.folder)(c.path.Text)
		e.entering.Go(func(ctx context.Context, post func(func())) {
			_, options, err := job.Enter(ctx, *caller)
			post(func() {
				if c.file = absoluteFrom(e.folder)(options.Path); options.Path != "" {
					e.designer.openThen(c.file, func(inner *editor) { inner.setCall(c) })
					return
				}
				e.designer.openThen(written, func(inner *editor) {
					if inner != nil {
						inner.Refused(fmt.Errorf("it opens without the records of %s: %w", object, firstOf(err)))
					}
				})
			})
		})
	})
}

func firstOf(err error) error {
	if problems := (job.Problems{}); errors.As(err, &problems) {
		return errors.New(problems[0].Object + ": " + describe(problems[0], nil))
	}
	return errors.New("none arrive")
}

// setCall changes where a tab, which may be nil, gets its records. A flow cannot get them from itself.
func (e *editor) setCall(c *call) {
	for outer := c; outer != nil; outer = outer.editor.call {
		if outer.editor == e {
			return
		}
	}
	if e != nil {
		e.call, e.isSubflow = c, true
		e.recheck()
	}
}

func (e *editor) showCaller() {
	if c := e.caller(); c != nil {
		e.designer.show(c.editor)
		c.editor.reveal(c.object)
	}
}

// A callBar stands above the canvas of a subflow, and says whose records it shows.
type callBar struct {
	content fyne.CanvasObject
	text    *kit.Text
}

func newCallBar(e *editor) *callBar {
	b := &callBar{text: kit.NewText("", assets.Ink).Sized(assets.SmallSize).Shrinking()}
	back, alone := kit.NewLink("Show the caller", e.showCaller), kit.NewLink("Use on its own", func() { e.setCall(nil) })
	b.content = kit.NewBox(assets.AccentSoft, kit.Inset(3, 8, 3, 14, kit.Row(8, kit.NewIcon(component.Subflow, assets.Accent), kit.Grow(b.text), back, alone)))
	b.content.Hide()
	return b
}

// show reports whether the bar came or went.
func (b *callBar) show(c *call) (changed bool) {
	if c != nil {
		b.text.SetText("Records and parameters come from " + c.object + " in " + c.editor.title())
	}
	changed = b.content.Visible() != (c != nil)
	setVisible(b.content, c != nil)
	return changed
}
