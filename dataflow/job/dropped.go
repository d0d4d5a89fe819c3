package job

// This file words why a traced row goes no further.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/plan"
)

// explain finds the reason for the last step, a drop, from the unread outputs that its rows reach or else from the object's inputs.
func (f *tracker) explain(o *Object, unread []Step) {
	for _, n := range o.nodes() {
		if _, screens := n.Op.(plan.Screen); screens && f.path.At(n.Port(plan.Rejected)) != nil {
			f.ask(n.Port(plan.Rejected), f.path.At(n.Port(plan.Rejected)).First(), nil, func(b *column.Batch) string { return "it has an error: " + firstError(b) })
			return
		}
	}
	cause, s, inputs := "it is left out", o.mainInput(), o.Ports.Inputs[:min(1, len(o.Ports.Inputs))]
	for i, input := range slices.Backward(o.Ports.Inputs) {
		if f.path.At(o.inputs[input].Port) != nil {
			if cause, s, inputs = "it is left out", o.inputs[input], o.Ports.Inputs[i:i+1]; i > 0 && o.Kind.RecordLevel {
				cause = "no record takes it as its match"
			}
		}
	}
	if len(inputs) > 0 && inputs[0] == o.Ports.Inputs[0] {
		inputs = []string{"", inputs[0]}
	}
	if unread != nil {
		cause = causeAt(unread[0].Output)
		if at := o.own().Outputs[unread[0].Output]; f.path.At(at.Port) != nil {
			s = at
		}
	}
	if o.Summary != "" && !strings.HasPrefix(cause, "it goes") {
		cause += " (" + o.Summary + ")"
	}
	f.steps[len(f.steps)-1].Reason = cause
	names := o.Kind.FieldsNamed(o.written.Settings, inputs...)
	s.Fields = slices.DeleteFunc(slices.Clone(s.Fields), func(field component.Field) bool { return !slices.Contains(names, field.Name) })
	if rows := f.path.At(s.Port); rows != nil && len(s.Fields) > 0 {
		f.ask(s.Port, rows.First(), s.Columns(), func(b *column.Batch) string { return cause + ": " + valuesOf(s.Layout().Names(), b) })
	}
}

func causeAt(output string) string {
	switch output {
	case "rejected":
		return "it does not pass"
	case "unmatched-left", "unmatched-right":
		return "it has no match"
	case "duplicates":
		return "it is a duplicate"
	}
	return "it goes to " + cmp.Or(output, "the main output") + ", which nothing reads"
}

func firstError(b *column.Batch) string {
	messages := b.Messages(0)
	return messages[slices.IndexFunc(messages, func(m column.Message) bool { return m.Severity == column.Error })].Error()
}

// valuesOf words the first record of a batch.
func valuesOf(names []string, b *column.Batch) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = fmt.Sprintf("%s is %s", name, shown(b.Columns[i], 0))
	}
	return strings.Join(words, ", ")
}

// shown is a value in a sentence.
func shown(v *column.Vector, row int) string {
	switch {
	case v.IsNull(row):
		return "null"
	case v.Type.Kind == column.Text:
		return column.Quote(v.String(row))
	}
	return v.String(row)
}
