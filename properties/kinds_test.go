package properties

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/connect/servertest"
	"sluice/ui/kit"
	"sluice/ui/kit/kittest"
)

// example makes a flow around a kind's documented example.
func (r *rig) example(kind *component.Kind) *dataflow.Flow {
	text := "parameters:\n  - {name: given, default: x}\nobjects:\n"
	var links []string
	for name, content := range kind.Example.Files {
		r.write(name, content)
	}
	if kind.Example.Database != "" {
		servertest.MakeSQLite(r, filepath.Join(r.folder, "shop.db"), kind.Example.Database)
	}
	for i, input := range kind.Ports(nil, &dataflow.Object{}).Inputs {
		if i == len(kind.Example.Inputs) {
			break
		}
		file, source := fmt.Sprintf("input-%d.csv", i+1), "delimited-source"
		if strings.HasPrefix(kind.Example.Inputs[i], "{") {
			file, source = fmt.Sprintf("input-%d.jsonl", i+1), "json-source"
		}
		r.write(file, kind.Example.Inputs[i])
		text += fmt.Sprintf("  - {name: In%d, kind: %s, path: %s}\n", i, source, file)
		links = append(links, fmt.Sprintf("%s: In%d", input, i))
	}
	text += "  - name:   It   # as written\n    kind: " + kind.Name + "\n"
	if len(links) == 1 {
		text += "    from: In0\n"
	} else if len(links) > 1 {
		text += "    from: {" + strings.Join(links, ", ") + "}\n"
	}
	flow := r.parse(text + "    " + strings.ReplaceAll(kind.Example.Settings, "\n", "\n    ") + "\n")
	if path := flow.Object("It").Settings.Get("path").Text; kind.Group == component.Sources && kind.Example.Inputs != nil && kind.Example.Made == "" {
		r.write(path, kind.Example.Inputs[0])
	}
	return flow
}

func TestOKWithoutEditsChangesNoByte(t *testing.T) {
	for _, kind := range component.Kinds() {
		t.Run(kind.Name, func(t *testing.T) {
			r := newRig(t)
			flow := r.example(kind)
			r.open(flow)
			if r.shows("Review…") {
				r.click("Review…")
				r.click("Trust")
			}
			if kind.Group == component.Transformations {
				if output := kind.Example.Output; output != "" {
					r.wizard.outputs.OnTapped()
					r.click(output)
				}
				r.expectResult(strings.NewReplacer(`""`, `"`, `"`, "").Replace(kind.Example.Result))
			}
			if len(kind.Settings) == 0 {
				r.click("Next")
			}
			r.click("Next")
			r.see("A parameter is")
			r.click("Next")
			r.see("Comments")
			if kind.Group != component.Sources { // whose proposal is saved once it has been seen
				r.click("Layout Builder")
			}
			r.click("Help")
			r.press(fyne.KeyEscape)
			r.click("OK")
			if !bytes.Equal(r.edited.Bytes(), flow.Bytes()) || !r.edited.Equal(flow) {
				t.Errorf("the file became\n%s", r.edited.Bytes())
			}
		})
	}
}

// applying changes a record's choices so that a setting applies.
func applying(record dataflow.Value, settings []component.Setting, s component.Setting) dataflow.Value {
	for _, neighbour := range settings {
		for _, choice := range append(neighbour.Choices, component.Choice{Value: "false"}) {
			if changed := record.With(neighbour.Key, dataflow.Text(choice.Value)); !s.Applies(record, settings) && s.Applies(changed, settings) {
				return changed
			}
		}
	}
	return record
}

// operate sets a setting through its editor as a user would, and returns what that should write.
func (r *rig) operate(s component.Setting, editor fyne.CanvasObject, before dataflow.Value) dataflow.Value {
	typed := func(text string) dataflow.Value { r.replace(editor, text); return dataflow.Text(text) }
	switch s.Editor {
	case component.TextEditor, component.LongTextEditor, component.PathEditor:
		return typed("a b")
	case component.ConnectionEditor:
		r.choose(editor, "elsewhere")
		return dataflow.Text("elsewhere")
	case component.NumberEditor:
		return typed("7")
	case component.ExpressionEditor:
		return typed("1 < 2")
	case component.TextListEditor:
		typed(`x, "y,z"`)
		return listOf([]string{"x", "y,z"})
	case component.CheckEditor:
		r.wizard.focus(editor)
		if r.press(fyne.KeySpace); !before.IsAbsent() {
			return absent
		}
		return dataflow.Text(strconv.FormatBool(s.Default != "true"))
	case component.ChoiceEditor:
		choice := s.Choices[len(s.Choices)-1]
		if choice.Value == s.Default {
			choice = s.Choices[0]
		}
		if hasPictures(s) {
			r.click(choice.Label)
		} else {
			r.choose(editor, choice.Label)
		}
		return dataflow.Text(choice.Value)
	case component.ChoicesEditor:
		i := slices.IndexFunc(s.Choices, func(c component.Choice) bool { return !slices.Contains(texts(before), c.Value) })
		r.surface.Focus(focusables(editor)[i])
		r.press(fyne.KeySpace)
		return listOf(append(texts(before), s.Choices[i].Value))
	case component.FieldEditor:
		fields := r.wizard.inputs[s.InputIn(absent)].Layout
		name := fields[len(fields)-1].Name
		r.choose(editor, name)
		return dataflow.Text(name)
	case component.FieldListEditor, component.SubtableEditor:
		if list, inCell := editor.(*dropdown); inCell {
			return r.operateInDialog(s, list)
		}
		for _, control := range focusables(editor) {
			if button, ok := control.(*kit.Button); ok && button.Label == "None" {
				r.surface.Focus(button)
				r.press(fyne.KeySpace)
			}
		}
		r.wizard.focus(editor)
		r.press(fyne.KeySpace)
		return listOf([]string{r.surface.Focused().(*check).label})
	}
	r.Fatalf("the test cannot operate the editor of %s", s.Key)
	return absent
}

// openList opens the dialog of a list that stands in a table's cell, and returns its editor.
func (r *rig) openList(cell *dropdown) fyne.CanvasObject {
	r.wizard.focus(cell)
	r.press(fyne.KeySpace)
	return r.wizard.forms[len(r.wizard.forms)-1].body
}

func (r *rig) operateInDialog(s component.Setting, cell *dropdown) dataflow.Value {
	defer r.click("OK")
	if editor := r.openList(cell); s.Editor == component.FieldListEditor {
		return r.operate(s, editor, absent)
	}
	r.click("+ Add row")
	r.typeText("inner")
	return dataflow.ListOf(absent.With("name", dataflow.Text("inner")))
}

func (r *rig) giveParameter(s component.Setting, editor fyne.CanvasObject, before dataflow.Value) dataflow.Value {
	if cell, inCell := editor.(*dropdown); inCell && s.Editor == component.SubtableEditor { // as no table is a parameter
		return r.operateInDialog(s, cell)
	} else if inCell && s.Editor == component.FieldListEditor {
		defer r.click("OK")
		return r.giveParameter(s, r.openList(cell), before)
	}
	r.wizard.focus(editor)
	if _, isText := r.surface.Focused().(*entry); isText {
		r.replace(editor, "${given}")
	} else {
		r.typeText("$")
		r.click("${given}")
	}
	if !r.shows("${given}") {
		r.Errorf("%s does not show its parameter: %q", s.Key, kittest.Texts(r.surface))
	}
	return dataflow.Text("${given}")
}

func TestEverySettingIsSetThroughItsEditor(t *testing.T) {
	for _, kind := range component.Kinds() {
		t.Run(kind.Name, func(t *testing.T) {
			r := newRig(t)
			flow := r.example(kind)
			pages := map[string][]component.Setting{kind.Page: kind.Settings}
			if kind.Name == "filter" { // these are the same for every kind
				pages["General Options"], pages["Layout Builder"] = component.GeneralSettings, []component.Setting{component.LayoutSetting}
				flow = flow.WithSettings("It", flow.Object("It").Settings.With(layoutKey, dataflow.ListOf(absent.With("name", dataflow.Text("n")))))
			}
			for page, settings := range pages {
				for _, s := range settings {
					for _, act := range []action{r.operate, r.giveParameter} {
						r.trySetting(flow, page, settings, s, act)
					}
				}
			}
		})
	}
}

type action func(s component.Setting, editor fyne.CanvasObject, before dataflow.Value) dataflow.Value

func (r *rig) trySetting(flow *dataflow.Flow, page string, settings []component.Setting, s component.Setting, act action) {
	record := applying(flow.Object("It").Settings, settings, s)
	if namesField := s.Editor == component.FieldEditor || s.Editor == component.FieldListEditor; namesField && component.Find(flow.Object("It").Kind).Group == component.Sources {
		r.write("paths.csv", "name,path\na,b\n")
		flow = r.parse(strings.TrimPrefix(string(flow.Bytes()), "sluice: 1\n") + "    from: Paths\n  - {name: Paths, kind: delimited-source, path: paths.csv}\n")
	} else if s.Key == "item_keys" {
		r.write("nested.jsonl", `{"id": 1, "items": [{"n": 1}]}`)
		flow = r.parse("parameters: [{name: given, default: x}]\nobjects:\n  - {name: In, kind: json-source, path: nested.jsonl}\n  - {name: It, kind: reconcile, from: {first: In, second: In}}")
		record = record.With(s.Key, dataflow.ListOf(absent.With("collection", dataflow.Text("items"))))
	}
	open := func(record dataflow.Value) {
		r.open(flow.WithSettings("It", record))
		r.wizard.showPage(slices.IndexFunc(r.wizard.pages, func(p *wizardPage) bool { return p.title == page }))
	}
	accept := func() dataflow.Value {
		if r.click("OK"); r.shows("Remove what no longer applies?") {
			r.click("Remove")
		}
		return r.parse(strings.TrimPrefix(string(r.edited.Bytes()), "sluice: 1\n")).Object("It").Settings.Get(s.Key)
	}
	if s.Editor != component.TableEditor {
		open(record)
		if want, got := act(s, r.form().editors[s.Key], record.Get(s.Key)), accept(); !got.Equal(want) {
			r.Errorf("%s is %+v, want %+v", s.Key, got, want)
		}
		return
	}
	for i, column := range s.Columns {
		row := absent.With(s.Columns[0].Key, dataflow.Text("x"))
		if rows := record.Get(s.Key).Items; len(rows) > 0 {
			row = rows[0]
		}
		if row = applying(row, s.Columns, column); column.Key == "path" && column.Editor == component.TextEditor {
			row = row.With("path", dataflow.Text(".")) // a layout shows paths only where it has some
		}
		open(record.With(s.Key, dataflow.ListOf(row)))
		if want, got := act(column, r.cell(s.Key, 0, i), row.Get(column.Key)), accept().Items[0].Get(column.Key); !got.Equal(want) {
			r.Errorf("%s of %s is %+v, want %+v", column.Key, s.Key, got, want)
		}
	}
}
