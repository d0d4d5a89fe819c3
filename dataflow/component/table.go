package component

import (
	"strconv"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// tableCells holds the settings of every source that reads rows of cells.
type tableCells struct {
	NullWords     []string `key:"null_words" label:"Words that mean null" section:"Values" help:"Cells such as NULL or NA that stand for no value. An empty cell always does."`
	Trim          bool     `key:"trim" label:"Trim text" help:"Takes the spaces off both ends of text. Numbers and dates may always be padded."`
	KeepBlankRows bool     `key:"keep_blank_rows" label:"Keep blank rows" help:"Reads a row without values as a record of nulls. Otherwise it is skipped and counted."`
	UnitsRow      *bool    `key:"units_row" label:"Has a row of units" help:"Whether the row below the header holds units, such as kg, and is no record. Left out, it is found for each file."`
	FooterRows    *int     `key:"footer_rows" label:"Rows to leave out at the end" help:"The totals and notes below the table, not counting blank rows. Left out, they are found for each file. With 0, every row is a record."`
}

func (t tableCells) table(file format.File, layout column.Layout, header *bool) format.Table {
	return format.Table{
		File: file, Layout: layout, Header: header,
		NullWords: t.NullWords, Trim: t.Trim, KeepBlankRows: t.KeepBlankRows, Units: t.UnitsRow, FooterRows: t.FooterRows,
	}
}

// blocksToInspect is how far a file is read to show its footer in the wizard. A run finds it by itself.
func (b *Builder) blocksToInspect() int {
	if b.env.Sample {
		return 32
	}
	return 0
}

// proposeEdges tells the wizard of the units and, if it is known, the footer.
func (b *Builder) proposeEdges(units bool, footer *int) {
	b.Propose("units_row", dataflow.Text(strconv.FormatBool(units)))
	if footer != nil {
		b.Propose("footer_rows", dataflow.Text(strconv.Itoa(*footer)))
	}
}
