package component

import (
	"cmp"
	"unicode/utf8"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/fixed"
)

var _ = declare[fixedLengthDestination](Kind{
	Name: "fixed-length-destination", Title: "Fixed-Length File Destination", Group: Destinations, Page: "File",
	Help:       "Writes a text file whose fields stand at fixed positions. A value that is too long for its column is a record error, and is never cut.",
	Aliases:    []string{"fixed width", "fixlen", "positional", "mainframe", "export", "FixLenDataWriter", "FIXLEN_DATA_WRITER"},
	Extensions: []string{".fwf", ".txt", ".dat"},
	Example: Example{
		Inputs:   []string{"item,count\nbolt,150\nnut,-25\n"},
		Settings: "path: stock.txt\ncolumns:\n  - {name: item, width: 6}\n  - {name: count, width: 5, pad: \"0\"}",
		Result:   "bolt  00150\nnut   -0025\n",
	},
})

type fixedLengthDestination struct {
	Path    Path            `key:"path" label:"File" required:"true" help:"The file to write."`
	Columns []writtenColumn `key:"columns" label:"Columns" required:"true" help:"The fields to write, and where. Gaps are spaces."`
	Header  bool            `key:"header" label:"Write a header" help:"Starts the file with the fields' names, as far as they fit."`

	Unit         widthUnit `key:"widths_in" label:"Widths count" default:"characters" section:"Text" help:"Bytes are those of the file's encoding."`
	Encoding     encoding  `key:"encoding" label:"Encoding" help:"Left out, it is UTF-8. A character that the encoding lacks is a record error."`
	LineEnd      recordEnd `key:"line_end" label:"Line end" default:"lf" help:"What follows each record."`
	RecordLength int       `key:"record_length" label:"Record length" help:"Fills each record with spaces up to it. Left out, a record ends with its last column."`
	splitOptions
}

type writtenColumn struct {
	Name FieldName `key:"name" label:"Field" required:"true" help:"The field to write."`
	position
	Align alignment `key:"align" label:"Stands at" help:"Left out, numbers stand at the right, and all else at the left."`
	Pad   string    `key:"pad" label:"Padding" help:"The character that fills the column, such as 0. Left out, it is a space. A null is always spaces."`
}

type recordEnd string

func (recordEnd) Choices() []Choice {
	return append(lineEnd("").Choices()[1:], Choice{Value: "none", Label: "None"})
}

func (f fixedLengthDestination) summary() string { return fileName(f.Path) }

// propose gives each field a width that its type usually needs.
func (fixedLengthDestination) propose(b *Builder) {
	widths := map[column.Kind]int{column.Integer: 12, column.Decimal: 16, column.Boolean: 6, column.Date: 11, column.Time: 9, column.DateTime: 20}
	var columns []fixed.Column
	for _, field := range b.Input("").Fields {
		columns = append(columns, fixed.Column{Name: field.Name, Width: cmp.Or(widths[field.Type.Kind], 30)})
	}
	columns, _ = fixed.Place(columns, 0)
	b.Propose("columns", columnsValue(columns))
}

func (f fixedLengthDestination) lower(b *Builder) {
	in := b.Input("")
	var (
		columns []fixed.Column
		names   []FieldName
	)
	for _, c := range f.Columns {
		columns, names = append(columns, fixed.Column{Name: string(c.Name), Start: c.Start, Width: c.Width, Align: fixed.Align(c.Align), Pad: c.Pad}), append(names, c.Name)
		if f.Header && utf8.RuneCountInString(string(c.Name)) > c.Width {
			b.Notice("header", "the heading %s is cut to the width of its column", column.Quote(string(c.Name)))
		}
	}
	if left := (Stream{Fields: in.Without(append(names, f.SplitBy)...)}).Layout().Names(); len(left) > 0 {
		b.Notice("columns", "there is no column for %s, which is not written", format.List(left))
	}
	// Fields without a column follow the others, as files may be split by one.
	in.Fields = append(in.Named(names), in.Without(names...)...)
	target := fixed.Target{
		Layout: in.Layout()[:len(names)], Columns: b.placed(columns, f.RecordLength), Bytes: f.Unit == "bytes", Encoding: string(f.Encoding),
		LineEnd: lineEnd(f.LineEnd).characters(), Length: f.RecordLength, Header: f.Header,
	}
	if b.Failed() {
		return
	} else if err := target.Check(); err != nil {
		b.Problem("", "%v", err)
		return
	}
	f.write(b, vetted(b, in, target.CheckOf, format.Check.Vector), target, f.Path)
}
