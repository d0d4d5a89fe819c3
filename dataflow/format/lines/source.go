package lines

import (
	"context"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Source reads each line, whatever it holds, as a record of one field. An empty line is a null.
type Source struct {
	format.File
	Field    column.Field
	Encoding string
}

// Open starts reading.
func (s Source) Open(_ context.Context, blockSize int) (format.Reader, error) {
	table := format.Table{File: s.File, Layout: column.Layout{s.Field}, KeepBlankRows: true, Header: new(false), FooterRows: new(0), Units: new(false)}
	binding, err := table.Bind(format.Head{Names: []string{s.Field.Name}})
	if err != nil {
		return nil, err
	}
	r, err := Open(s.File, s.Encoding, "lines of text")
	if err != nil {
		return nil, err
	}
	return sourceReader{r, binding, blockSize}, nil
}

type sourceReader struct {
	*Reader
	table     *format.Binding
	blockSize int
}

func (r sourceReader) Next(a *column.Arena) (format.Block, error) {
	b, err := r.Reader.Next(a, r.blockSize, 1)
	return func() (format.Records, error) {
		damage := b.Check()
		rows := NewRows(a, &b, b.Data, 1, len(b.Spans))
		for i, span := range b.Spans {
			if len(b.Text(i)) == 0 {
				span = 0
			}
			rows.Add(b.Line+int64(i), []int64{span}, nil, "")
		}
		return rows.Records(a, r.table, b.Warnings), damage
	}, err
}
