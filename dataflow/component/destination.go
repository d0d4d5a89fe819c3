package component

// This file has what all file destinations share.

import (
	"path/filepath"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

// splitOptions are the settings of every file destination.
type splitOptions struct {
	SplitBy      FieldName `key:"split_by" label:"A file for each value of" section:"Several files" help:"The value stands for a * in the file's name, or else before its extension. Characters that a name cannot have become _."`
	SplitRecords int       `key:"split_records" label:"Records in each file" help:"Starts a new file after that many. The files are numbered from 0001, in the same place."`
}

func (o splitOptions) splits() bool { return o.SplitBy != "" || o.SplitRecords > 0 }

// pattern returns a path with a * where the names of its files differ, if there are several.
func (o splitOptions) pattern(path string) string {
	folder, name := filepath.Split(path)
	if !o.splits() || strings.Contains(name, "*") {
		return path
	}
	stem := strings.TrimSuffix(name, ".gz")
	stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	return folder + stem + "-*" + name[len(stem):]
}

// write ends a destination. s has the fields of its first input, as vetted gives them.
func (o splitOptions) write(b *Builder, s Stream, target format.Target, path Path) {
	op := plan.Write{Target: target, Path: o.pattern(b.Path(path))}
	if o.splits() {
		op.Split = &plan.SplitFiles{Records: o.SplitRecords}
	}
	if o.SplitBy != "" {
		op.Split.By = []int{s.Field(o.SplitBy).Column}
	}
	b.write(s, op)
}

// Write ends a destination of one file. s is also its main output, for previews.
func (b *Builder) Write(s Stream, target format.Target, path string) {
	b.write(s, plan.Write{Target: target, Path: path})
}

func (b *Builder) write(s Stream, op plan.Write) {
	switch stars := strings.Count(filepath.Base(op.Path), "*"); {
	case len(s.Fields) == 0:
		b.Problem("", "there are no fields to write")
	case stars > 1:
		b.Problem("path", "the name has more than one *")
	case stars == 1 && op.Split == nil:
		b.Problem("path", "a * stands for a value or a number, so it needs split_by or split_records")
	case strings.EqualFold(filepath.Ext(op.Path), ".zip"):
		b.Problem("path", "zip archives are not written; for a packed file, end its name in .gz")
	}
	b.Output("", s)
	op.Columns = s.Columns()
	b.result.File = b.Add(op, s.Port)
	b.env.Written = append(b.env.Written, Written{staged.Resolve(op.Path), b.result.File.Phase, b.sheet(), s.Layout()})
}

// vetted makes a record error of each value that a destination cannot hold. by is
// Check.Vector where nested values are written as text, and else Check.Leaves.
func vetted(b *Builder, s Stream, checkOf func(field int) format.Check, by func(format.Check, *column.Vector, column.Fail)) Stream {
	formulas := make([]plan.Formula, len(s.Fields))
	for i, field := range s.Fields {
		formulas[i] = plan.Formula{Field: field.Name, Value: field.Value()}
		if check := checkOf(i); check != nil {
			formulas[i].Value = expr.Vet(field.Value(), func(v *column.Vector, fail column.Fail) { by(check, v, fail) })
		}
	}
	out, fields := b.Compute(s, formulas...)
	for i := range fields {
		fields[i].Field = s.Fields[i].Field
	}
	out.Fields = fields
	return out
}
