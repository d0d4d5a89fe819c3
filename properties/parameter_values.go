package properties

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// AskParameters asks for the values of some parameters, starting from their last ones. done is called once each has one that fits its type.
func AskParameters(win fyne.Window, flow *dataflow.Flow, missing []string, last map[string]string, done func(values map[string]string)) {
	d := &desk{window: win}
	f, values := d.newForm(), map[string]string{}
	var checks []func() bool
	for _, p := range flow.Parameters {
		if !slices.Contains(missing, p.Name) {
			continue
		}
		kind, _ := column.KindNamed(cmp.Or(p.Type, column.Text.String()))
		problem := newNote()
		e := f.newEntry(slot{}, func(text string) { values[p.Name] = text; problem.set("", assets.Error) })
		e.PlaceHolder, values[p.Name] = cmp.Or(spellings[kind], kit.Sentence(kind.Phrase())), last[p.Name]
		e.show(last[p.Name])
		f.add(editor{CanvasObject: kit.Column(captionGap, kit.NewCaption(p.Name).Shrinking(), e, problem)})
		checks = append(checks, func() bool {
			problems := checkParameters([]dataflow.Parameter{p}, map[string]string{p.Name: e.Text}).Problems
			if strings.TrimSpace(e.Text) == "" {
				problems = []job.Problem{{Level: component.Invalid, Cause: "it needs a value"}}
			}
			if problem.set(word(problems)); len(problems) > 0 {
				d.focus(e)
			}
			return len(problems) == 0
		})
	}
	f.showAs(dialog{
		title: "Values for this run", verb: "Continue", size: fyne.NewSize(480, float32(124+min(len(checks), 6)*86)),
		valid: func() bool {
			fit := true
			for _, check := range slices.Backward(checks) { // so that the first one at fault keeps the keys
				fit = check() && fit
			}
			f.sync()
			return fit
		},
		accepted: func() { done(values) },
	})
}

var spellings = map[column.Kind]string{
	column.Boolean: "true or false", column.Date: "A date, such as 2024-01-31", column.Time: "A time, such as 08:05:00",
	column.DateTime: "Such as 2024-01-31 08:05:00", column.Instant: "Such as 2024-01-31T08:05:00Z",
}
