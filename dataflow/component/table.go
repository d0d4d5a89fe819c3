package component

import (
	"context"
	"path/filepath"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

// tableCells holds the settings of every source that reads rows of cells.
type tableCells struct {
	NullWords     []string `key:"null_words" label:"Words that mean null" section:"Values" help:"Cells such as NULL or NA that stand for no value. An empty cell always does."`
	Trim          bool     `key:"trim" label:"Trim text" help:"Takes the spaces off both ends of text. Numbers and dates may always be padded."`
	KeepBlankRows bool     `key:"keep_blank_rows" label:"Keep blank rows" help:"Reads a row without values as a record of nulls. Otherwise it is skipped and counted."`
}

func (t tableCells) table(b *Builder, path string, header *bool) format.Table {
	return format.Table{
		File: filepath.Base(path), Layout: b.Layout(), Header: header,
		NullWords: t.NullWords, Trim: t.Trim, KeepBlankRows: t.KeepBlankRows,
	}
}

// proposeTable is ProposeLayout for a format's own Propose.
func proposeTable(b *Builder, path string, settings definition, propose func(context.Context, format.Extent) (format.Proposal, error)) column.Layout {
	return b.ProposeLayout(path, settings, func(sample bool) (Proposal, error) {
		found, err := propose(b.Context(), format.Extent(!sample))
		proposal := Proposal{Layout: found.Layout, Sampled: found.Sampled}
		for _, doubt := range found.Doubts {
			proposal.Notes = append(proposal.Notes, doubt.Detail())
		}
		return proposal, err
	})
}

// vetted makes a record error of each value that a destination cannot hold.
func vetted(b *Builder, s Stream, checkOf func(field int) format.Check) Stream {
	formulas := make([]plan.Formula, len(s.Fields))
	for i, field := range s.Fields {
		formulas[i] = plan.Formula{Field: field.Name, Value: field.Value()}
		if check := checkOf(i); check != nil {
			formulas[i].Value = expr.Vet(field.Value(), check.Vector)
		}
	}
	out, fields := b.Compute(s, formulas...)
	for i := range fields {
		fields[i].Format = s.Fields[i].Format
	}
	out.Fields = fields
	return out
}

// fileName is the summary of an object that reads or writes a file.
func fileName(path Path) string {
	if path == "" {
		return ""
	}
	return filepath.Base(string(path))
}
