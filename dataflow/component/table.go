package component

import (
	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// tableCells holds the settings of every source that reads rows of cells.
type tableCells struct {
	NullWords     []string `key:"null_words" label:"Words that mean null" section:"Values" help:"Cells such as NULL or NA that stand for no value. An empty cell always does."`
	Trim          bool     `key:"trim" label:"Trim text" help:"Takes the spaces off both ends of text. Numbers and dates may always be padded."`
	KeepBlankRows bool     `key:"keep_blank_rows" label:"Keep blank rows" help:"Reads a row without values as a record of nulls. Otherwise it is skipped and counted."`
}

func (t tableCells) table(file format.File, layout column.Layout, header *bool) format.Table {
	return format.Table{
		File: file, Layout: layout, Header: header,
		NullWords: t.NullWords, Trim: t.Trim, KeepBlankRows: t.KeepBlankRows,
	}
}
