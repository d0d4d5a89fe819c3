package properties

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
)

func TestARenamedLayoutRowStaysFed(t *testing.T) {
	for written, want := range map[string]string{
		"":                                     "id,who\n1,Al\n",
		", layout: [{name: id}, {name: name}]": "id,who\n1,Al\n",
		", map: [{to: a, field: name}, {to: b, field: id}]": "a,who\nAl,1\n",
	} {
		r := newRig(t, "in.csv", "id,name\n1,Al\n")
		r.open(r.parse("objects:\n  - {name: In, kind: delimited-source, path: in.csv}\n  - {name: It, kind: delimited-destination, from: In, path: o.csv" + written + "}"))
		r.click("Layout Builder")
		r.replace(r.cell(layoutKey, 1, 0), "who")
		r.expectResult(want)
		r.click("OK")
		r.open(r.parse(strings.TrimPrefix(string(r.edited.Bytes()), "sluice: 1\n")))
		r.expectResult(want)
	}
}

func TestARenamedParameterKeepsItsUses(t *testing.T) {
	const text = `parameters:
  - {name: NAME, default: x}
  - {name: other, default: "${NAME}.csv"}
objects:
  - {name: It, kind: constant, value: "${NAME} $${old} ${other}"}
  - {name: More, kind: expression, fields: [{name: a, expression: '${NAME} + "${old}"'}]}
`
	r := newRig(t)
	r.open(r.parse(strings.ReplaceAll(text, "NAME", "old")))
	r.click("Config Parameters")
	r.replace(r.cell(parameterTable.Key, 0, 0), "new")
	r.expectResult("Value\nx ${old} x.csv\n")
	r.click("OK")
	if !r.edited.Equal(r.parse(strings.ReplaceAll(text, "NAME", "new"))) {
		t.Errorf("the flow became\n%s", r.edited.Bytes())
	}
}

func TestAFilesLayoutIsShownAndNotAdopted(t *testing.T) {
	r := newRig(t, "in.csv", "id\n1\n", "codes.csv", "id,code\n1,A\n")
	const settings = "path: codes.csv, keys: [{field: id, table_field: id}]"
	flow := r.parse("objects:\n  - {name: In, kind: delimited-source, path: in.csv}\n  - {name: It, kind: file-lookup, from: In, " + settings + "}")
	r.open(flow)
	r.see("Automatic (id integer, code text)")
	r.accept(settings)
	r.open(flow)
	r.click("Edit the proposal")
	r.accept("path: codes.csv, table_layout: [{name: id, type: integer}, {name: code, type: text}], keys: [{field: id, table_field: id}]")
}

func TestAWideTablesRowOpensAsAForm(t *testing.T) {
	r := newRig(t)
	r.open(r.parse("objects:\n  - {name: It, kind: data-generator, records: 2, fields: [{name: n}]}"))
	r.wizard.focus(r.cell("fields", 0, len(r.wizard.draft.kind.Settings[2].Columns)))
	r.press(fyne.KeySpace)
	r.see("Fields: row 1")
	r.replace(r.wizard.forms[1].editors["from"], "7")
	r.click("OK")
	r.expectResult("n\n7\n8\n")
}

func TestASubflowsParametersAreOffered(t *testing.T) {
	r := newRig(t, "sub.flow", "sluice: 1\nparameters: [{name: rate}]\nobjects: [{name: In, kind: subflow-input}]\n")
	r.open(r.parse("objects:\n  - {name: It, kind: subflow, path: sub.flow}"))
	r.click("+ Add row")
	r.press(fyne.KeyDown)
	r.click("rate")
	r.accept("path: sub.flow, parameters: [{name: rate}]")
}

func TestASpreadsheetsNameFindsItsFunction(t *testing.T) {
	for query, want := range map[string]string{"NETWORKDAYS": "WorkingDays", "workday": "AddWorkingDays", "WEEKNUM": "IsoWeek"} {
		if got := matching(functionItems(), query)[0].label; got != want {
			t.Errorf("%s finds %s, want %s", query, got, want)
		}
	}
}
