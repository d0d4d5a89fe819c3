package component

import (
	"strconv"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/fixed"
)

var _ = declare[fixedLengthSource](Kind{
	Name: "fixed-length-source", Title: "Fixed-Length File Source", Group: Sources, Page: "File",
	Help:       "Reads a text file whose fields stand at fixed positions. Without columns, they are found from the blank gutters of its first lines.",
	Aliases:    []string{"fixed width", "fixlen", "positional", "prn", "mainframe", "FixLenDataReader", "FIXLEN_DATA_READER"},
	Extensions: []string{".fwf", ".prn", ".txt", ".dat"},
	Example: Example{
		Inputs:   []string{"0042bolt    00150\n0043nut     00025\n"},
		Settings: "path: stock.txt\ncolumns:\n  - {name: code, width: 4}\n  - {name: item, width: 8}\n  - {name: count, width: 5, pad: \"0\"}",
		Result:   "code,item,count\n0042,bolt,150\n0043,nut,25\n",
	},
})

type fixedLengthSource struct {
	Path     Path          `key:"path" label:"File" help:"The file to read, or a wildcard such as stock/*.txt."`
	Columns  []fixedColumn `key:"columns" label:"Columns" help:"Where each field stands. Their types are those of the layout, or proposed. Left out, columns are found for each file."`
	Header   *bool         `key:"header" label:"Has a header" help:"Whether a line of headings stands above the records. It names the columns only if they are left out."`
	SkipRows *int          `key:"skip_rows" label:"Lines to skip" help:"The lines above the header, or above the first record. Left out, titles above a header are found for each file."`

	Unit         widthUnit `key:"widths_in" label:"Widths count" default:"characters" section:"Text" help:"Bytes are those of the file's encoding."`
	Encoding     encoding  `key:"encoding" label:"Encoding" help:"Left out, it is UTF-8, or proposed if the file is not. A byte order mark always wins."`
	RecordLength int       `key:"record_length" label:"Record length" help:"Left out, a record ends with its last column, and a longer line is an error."`
	LineEnds     *bool     `key:"line_ends" label:"Records have line ends" help:"Without them, each record follows the last at once. Left out, it is found for each file."`
	ShortLines   *bool     `key:"short_lines" label:"Lines may end early" help:"Left out, a line may lack its last padding where the first lines do not show that it is cut off."`
	tableCells
	fileOptions
}

type fixedColumn struct {
	Name string `key:"name" label:"Name" required:"true" help:"The field's name."`
	position
	Align alignment `key:"align" label:"Stands at" help:"Padding is taken off the other side only. Left out, it is taken off both."`
	Pad   string    `key:"pad" label:"Padding" help:"The character that fills the column, such as 0. Left out, it is a space."`
}

// A position is where a field stands in its line.
type position struct {
	Start int `key:"start" label:"Start" help:"Its first position, counted from 1. Left out, it follows the field above."`
	Width int `key:"width" label:"Width" help:"How many positions it takes."`
}

type (
	alignment string
	widthUnit string
)

func (alignment) Choices() []Choice {
	return choices("", "Automatic", "left", "Left", "right", "Right")
}
func (widthUnit) Choices() []Choice { return choices("characters", "Characters", "bytes", "Bytes") }

func (f fixedLengthSource) summary() string { return fileName(f.Path) }

func (f fixedLengthSource) lower(b *Builder) {
	var columns []fixed.Column
	for _, c := range f.Columns {
		columns = append(columns, fixed.Column{Name: c.Name, Start: c.Start, Width: c.Width, Align: fixed.Align(c.Align), Pad: c.Pad})
	}
	columns = b.placed(columns, f.RecordLength)
	namedCharset(b, f.Encoding)
	source := func(file format.File, layout column.Layout) fixed.Source {
		return fixed.Source{
			Table: f.table(file, layout, f.Header), Columns: columns, Bytes: f.Unit == "bytes", Encoding: string(f.Encoding),
			Skip: f.SkipRows, Length: f.RecordLength, LineEnds: f.LineEnds, ShortLines: f.ShortLines,
		}
	}
	f.readFiles(b, f.Path, f, readingOf(source, func(s fixed.Source) error {
		found, err := s.Inspect(b.Context(), b.blocksToInspect())
		if b.Offer("columns", found.Lines); err != nil {
			return err
		}
		if columns == nil {
			b.Propose("columns", columnsValue(found.Columns))
			b.Notice("columns", "%s are found from the blank gutters of the first lines, for each file; check them, and set them to be sure", format.List(fixed.Names(found.Columns)))
		}
		b.Propose("header", dataflow.Text(strconv.FormatBool(found.Header)))
		b.Propose("skip_rows", dataflow.Text(strconv.Itoa(found.Skip)))
		b.Propose("encoding", dataflow.Text(found.Encoding))
		b.Propose("line_ends", dataflow.Text(strconv.FormatBool(found.LineEnds)))
		b.proposeEdges(found.Units, found.Footer)
		return nil
	}))
}

// placed gives the columns their starts, in a record of that length or of any.
func (b *Builder) placed(columns []fixed.Column, length int) []fixed.Column {
	columns, err := fixed.Place(columns, 0)
	switch {
	case err != nil:
		b.Problem("columns", "%v", err)
	case length > format.MaxRecord:
		b.Problem("record_length", "the most that a record may have is %d", format.MaxRecord)
	case length > 0 && length < fixed.Length(columns):
		b.Problem("record_length", "the columns reach to %d", fixed.Length(columns))
	}
	return columns
}

func columnsValue(columns []fixed.Column) dataflow.Value {
	rows := make([]dataflow.Value, len(columns))
	for i, c := range columns {
		rows[i] = rows[i].With("name", LiteralValue(c.Name)).With("start", dataflow.Text(strconv.Itoa(c.Start))).With("width", dataflow.Text(strconv.Itoa(c.Width)))
	}
	return dataflow.ListOf(rows...)
}
