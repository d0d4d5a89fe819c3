package properties

// This file has the card that tells how well a join's keys match, and the fixes that it offers.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/dustin/go-humanize"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/preview/act"
	"sluice/ui/kit"
)

const caseKey = "case_sensitive"

type joinCard struct {
	content  *fyne.Container
	scope    *kit.Text
	meters   *fyne.Container
	findings *fyne.Container
	veil     *kit.Box
	buttons  []*kit.Button
	// applies says that the object has a join, and busy that the figures are not those of the present settings.
	applies, busy bool
	fixes         []string
}

// An aside is other rows in place of the wizard's result.
type aside struct {
	title string
	of    func(*dataflow.Flow) (*dataflow.Flow, dataflow.Port)
}

func newJoinCard() *joinCard {
	c := &joinCard{
		scope: kit.NewText("", assets.Muted).Sized(assets.CaptionSize).Trailing().Shrinking(), meters: kit.Column(1), findings: kit.Column(0), veil: kit.NewBox(assets.Veil, nil),
	}
	c.content = kit.Inset(8, 24, 0, 24, kit.NewCard(assets.Panel, kit.Column(0,
		kit.Inset(8, 14, 3, 14, kit.Row(12, kit.NewText("Join check", assets.Ink).Bold(), kit.Grow(c.scope))),
		kit.Grow(kit.Inset(0, 1, 4, 1, container.NewStack(kit.Column(0, kit.Inset(0, 13, 6, 13, c.meters), kit.NewRule(),
			kit.Grow(container.NewVScroll(kit.Inset(3, 13, 0, 13, c.findings)))), c.veil))))))
	c.content.Hide()
	return c
}

// height is what the card needs to show all its findings.
func (c *joinCard) height() float32 { return 92 + max(c.findings.MinSize().Height, findingHeight) }

const findingHeight = 28

// wait dims the figures, and stops their fixes.
func (c *joinCard) wait() {
	c.busy, c.scope.Text, c.veil.Hidden = true, "checking all rows…", false
	for _, button := range c.buttons {
		button.Disable()
	}
	c.content.Refresh()
}

// checkJoin runs in the background, on a check of whole files.
func (w *wizard) checkJoin(ctx context.Context, checked *job.Job, object string, post func(func())) {
	var found *job.JoinCheck
	var err error
	if checked.Object(object).HasJoin() {
		found, err = checked.CheckJoin(ctx, object)
	}
	post(func() { w.showJoin(found, err) })
}

func (w *wizard) showJoin(found *job.JoinCheck, err error) {
	c := w.join
	c.busy, c.veil.Hidden, c.meters.Objects, c.findings.Objects, c.buttons = false, true, nil, nil, nil
	if c.scope.Text = "all rows"; len(c.fixes) > 0 {
		c.scope.Text = "OK also adds " + strings.Join(c.fixes, " and ") + "  ·  all rows"
	}
	switch c.applies = found != nil || err != nil && !errors.As(err, new(job.Problems)); { // which are told elsewhere
	case found != nil:
		c.addMeter("Left", found.Left)
		c.addMeter("Right", found.Right)
		w.addFindings(found)
	case c.applies:
		c.add(assets.Error, kit.Sentence(err.Error()))
	}
	c.content.Refresh()
	w.update()
}

func (c *joinCard) addMeter(name string, side job.JoinSide) {
	text := func(text string, tone assets.Tone) *kit.Text { return kit.NewText(text, tone).Sized(assets.SmallSize) }
	meter := kit.NewMeter(float32(float64(side.Matched)/float64(max(side.Records, 1))), assets.Success, assets.WarningTrack)
	counts := fmt.Sprintf("%s of %s match", humanize.Comma(side.Matched), humanize.Comma(side.Records))
	c.meters.Add(kit.Row(8, kit.Sized(40, 19, text(name, assets.Muted)), kit.Grow(meter),
		kit.Sized(44, 0, text(side.Share(), assets.Ink).Bold().Trailing()), kit.Sized(170, 0, text(counts, assets.Ink).Trailing())))
}

// add lists a finding, with those of its buttons that are not nil.
func (c *joinCard) add(tone assets.Tone, finding string, buttons ...*kit.Button) {
	mark, text := kit.NewBox(tone, nil), newNote()
	text.set(finding, assets.Ink)
	mark.Radius, text.most = 4, 3
	row := kit.Row(8, kit.Sized(8, 8, mark), kit.Grow(kit.Pad(0, 5, text)))
	for _, button := range buttons {
		if button != nil {
			c.buttons = append(c.buttons, button)
			row.Add(button)
		}
	}
	c.findings.Add(kit.Sized(0, findingHeight, row))
}

func (w *wizard) addFindings(found *job.JoinCheck) {
	c := w.join
	for _, miss := range found.NearMisses {
		c.add(assets.Warning, fmt.Sprintf("%s would match but for %s, such as %s and %s.", kit.Count(miss.Records, "row"), miss.Spelling.Name, miss.Left, miss.Right), w.spellingFix(found, miss))
	}
	effect := "That adds " + kit.Count(found.Added, "row") + "."
	if found.Added == 0 {
		effect = "Only one row of each is used."
	}
	if found.Several > 0 {
		c.add(assets.Warning, fmt.Sprintf("%s several matches, such as %s. %s", counted(found.Several, "left row", "has", "have"), found.Ambiguous[0].Key, effect))
	}
	if right := found.Right; right.RepeatedKeys > 0 && !found.Gathers {
		c.add(assets.Warning, fmt.Sprintf("%s on the right, such as %s (%s). %s", counted(right.RepeatedKeys, "key", "repeats", "repeat"),
			right.Repeated[0].Key, kit.Count(right.Repeated[0].Records, "row"), effect), w.repeatFixes(right)...)
	}
	for i, side := range []job.JoinSide{found.Left, found.Right} {
		name, tone := [...]string{"left", "right"}[i], [...]assets.Tone{assets.Warning, assets.Faint}[i]
		var keys []string
		for _, example := range side.Unmatched[:min(len(side.Unmatched), 3)] {
			keys = append(keys, example.Key)
		}
		var show *kit.Button
		if port := (dataflow.Port{Object: w.draft.object.Name, Output: "unmatched-" + name}); slices.Contains(w.found.Ports.Outputs, port.Output) {
			show = w.asideButton("Unmatched "+name+" rows", func(flow *dataflow.Flow) (*dataflow.Flow, dataflow.Port) { return flow, port })
		}
		if keys != nil {
			c.add(tone, fmt.Sprintf("%s no match, such as %s.", counted(side.Records-side.Matched, name+" row", "has", "have"), strings.Join(keys, "; ")), show)
		}
	}
	if len(c.findings.Objects) == 0 && found.Gathers {
		c.add(assets.Success, "Every row has a match.")
	} else if len(c.findings.Objects) == 0 {
		c.add(assets.Success, "Every row has a match, and no key repeats on the right.")
	}
}

func counted(n int64, thing, one, many string) string {
	if n == 1 {
		many = one
	}
	return kit.Count(n, thing) + " " + many
}

// keysOf returns a side with those of its keys whose kind passes a test.
func (w *wizard) keysOf(side job.JoinSide, passes func(column.Kind) bool) job.JoinSide {
	layout := w.found.Input(side.Input).Layout
	side.Fields = slices.DeleteFunc(slices.Clone(side.Fields), func(name string) bool {
		return layout.Index(name) < 0 || !passes(layout[layout.Index(name)].Type.Kind)
	})
	return side
}

func (w *wizard) spellingFix(found *job.JoinCheck, miss job.NearMiss) *kit.Button {
	d := w.draft
	if miss.Spelling.Remove == nil && component.IndexOf(d.kind.Settings, caseKey) >= 0 {
		return findingButton("Ignore Case", func() { w.set(caseKey, dataflow.Text("false")) })
	}
	var sides []job.JoinSide
	for i, side := range []job.JoinSide{found.Left, found.Right} {
		side = w.keysOf(side, func(k column.Kind) bool { return k == column.Text })
		if needs := [...]bool{miss.OnLeft, miss.OnRight}[i]; needs && !act.CanPrepare(d.flow, d.object.Name, side, i == 0) {
			return nil // the other side alone might lose matches
		} else if needs {
			sides = append(sides, side)
		}
	}
	if miss.Spelling.Remove == nil || sides == nil {
		return nil
	}
	return findingButton("Insert Cleanse", func() {
		for _, side := range sides {
			w.fix(act.CleanseKeys(d.flow, d.object.Name, side, miss.Spelling.Remove))
		}
	})
}

func (w *wizard) repeatFixes(right job.JoinSide) []*kit.Button {
	d := w.draft
	plain := w.keysOf(right, func(k column.Kind) bool { return !k.IsNested() })
	if len(plain.Fields) < len(right.Fields) || !act.CanPrepare(d.flow, d.object.Name, right, false) {
		return nil
	}
	letterCase := d.settings.Get(caseKey)
	return []*kit.Button{
		w.asideButton("Right rows whose key repeats", func(flow *dataflow.Flow) (*dataflow.Flow, dataflow.Port) {
			return act.RepeatedKeys(flow, d.object.Name, right, letterCase)
		}),
		findingButton("Insert Distinct", func() { w.fix(act.DistinctKeys(d.flow, d.object.Name, right, letterCase)) }),
	}
}

// fix takes a flow with an object before the wizard's own. Like any edit, it waits for OK.
func (w *wizard) fix(flow *dataflow.Flow, object string) {
	d := w.draft
	if d.flow.Object(object) == nil {
		w.join.fixes = append(w.join.fixes, object)
	}
	d.flow, d.object, d.fixed = flow, flow.Object(d.object.Name), true
	w.window.Canvas().Focus(w.modal)
	w.changed()
}

func (w *wizard) asideButton(title string, of func(*dataflow.Flow) (*dataflow.Flow, dataflow.Port)) *kit.Button {
	return findingButton("Show Rows", func() {
		w.showAside(&aside{title, of})
		w.check(0)
	})
}

// showAside sets what the next check shows, which is the result for nil.
func (w *wizard) showAside(a *aside) {
	w.aside = a
	if w.caption.SetText("Result"); a != nil {
		w.caption.SetText(a.title)
	}
	show(w.toResult, a != nil)
}

func findingButton(label string, tapped func()) *kit.Button {
	return kit.NewButton(label, kit.Outlined, tapped).Smaller()
}
