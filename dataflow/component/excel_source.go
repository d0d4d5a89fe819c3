package component

import (
	"context"
	"strconv"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/excel"
)

var _ = declare[excelSource](Kind{
	Name: "excel-source", Title: "Excel Workbook Source", Group: Sources, Page: "Workbook",
	Help:       "Reads a table from a sheet of an .xlsx workbook. A number is what the spreadsheet shows, to 15 digits, and a formula is its saved result.",
	Aliases:    []string{"xlsx", "spreadsheet", "sheet", "read", "XLSDataReader", "XLSReader", "XLS_READER"},
	Extensions: []string{".xlsx", ".xlsm"},
	Example: Example{
		Inputs:   []string{"item,price,sold\nbolt,1.5,2024-01-31\nnut,0.25,\n"},
		Settings: "path: sales.xlsx",
		Result:   "item,price,sold\nbolt,1.50,2024-01-31\nnut,0.25,\n",
	},
})

type excelSource struct {
	Path      Path   `key:"path" label:"Workbook" help:"The file to read, or a wildcard such as sales/*.xlsx."`
	Sheet     string `key:"sheet" label:"Sheet" help:"Left out, the first sheet that is not hidden."`
	Header    *bool  `key:"header" label:"Has a header" help:"Whether a row names the columns. With one, fields find their columns by name; without, by position."`
	StartCell string `key:"start_cell" label:"Start cell" help:"The table's first cell, such as B3, or all of it, such as B3:F20. Left out, the table is found below any titles."`
	tableCells
	fileOptions
}

func (e excelSource) summary() string { return sheetSummary(e.Path, e.Sheet) }

func (e excelSource) lower(b *Builder) {
	cells := area(b, e.StartCell)
	source := func(file format.File, layout column.Layout) excel.Source {
		return excel.Source{Table: e.table(file, layout, e.Header), Sheet: e.Sheet, Area: cells}
	}
	e.readFiles(b, e.Path, e, reading{
		source: func(file format.File, layout column.Layout) format.Source { return source(file, layout) },
		propose: func(ctx context.Context, file format.File, extent format.Extent) (format.Proposal, error) {
			return source(file, nil).Propose(ctx, extent)
		},
		inspect: func(file format.File, layout column.Layout) error {
			found, err := source(file, layout).Inspect()
			if b.Offer("sheet", found.Sheets); err != nil {
				return err
			}
			b.Propose("sheet", dataflow.Text(found.Sheet))
			b.Propose("header", dataflow.Text(strconv.FormatBool(found.Header)))
			b.Propose("start_cell", dataflow.Text(found.StartCell))
			if e.Sheet == "" && len(found.Sheets) > 1 {
				b.Notice("sheet", "%s has the sheets %s, of which %q is read; set sheet to choose", file.Label(), format.List(found.Sheets), found.Sheet)
			}
			return nil
		},
	})
}

func area(b *Builder, startCell string) excel.Area {
	area, err := excel.ParseArea(startCell)
	if err != nil {
		b.Problem("start_cell", "%v", err)
	}
	return area
}

func sheetSummary(path Path, sheet string) string {
	return listed([]string{fileName(path), sheet}, func(part string) string { return part })
}
