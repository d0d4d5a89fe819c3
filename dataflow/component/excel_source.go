package component

import (
	"cmp"
	"strconv"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/excel"
	"sluice/dataflow/lazy"
)

var _ = declare[excelSource](Kind{
	Name: "excel-source", Title: "Excel Workbook Source", Group: Sources, Page: "Workbook",
	Help:       "Reads a table from a sheet of an .xlsx, .xlsm or .xls workbook, or from several. A number is what the spreadsheet shows, to 15 digits, and a formula is its saved result.",
	Aliases:    []string{"xlsx", "xls", "spreadsheet", "sheet", "read", "XLSDataReader", "XLSReader", "XLS_READER"},
	Extensions: []string{".xlsx", ".xlsm", ".xls"},
	Starts:     lazy.Regexp(`^(PK\x03\x04|\x{FFFD}{2}\x11\x{871}\x1A)`), // the second is how D0 CF 11 E0 A1 B1 1A reads as UTF-8
	Example: Example{
		Inputs:   []string{"item,price,sold\nbolt,1.5,2024-01-31\nnut,0.25,\n"},
		Settings: "path: sales.xlsx",
		Made:     "excel-destination",
		Result:   "item,price,sold\nbolt,1.50,2024-01-31\nnut,0.25,\n",
	},
})

type excelSource struct {
	Path       Path   `key:"path" label:"Workbook" help:"The file to read, or a wildcard such as sales/*.xlsx."`
	Sheet      string `key:"sheet" label:"Sheet" help:"A name, or a wildcard such as * for several sheets. Left out, the first that is not hidden."`
	Header     *bool  `key:"header" label:"Has a header" help:"Whether a row names the columns. With one, fields find their columns by name; without, by position."`
	StartCell  string `key:"start_cell" label:"Start cell" help:"The table's first cell, such as B3, or all of it, such as B3:F20. Left out, the table is found below any titles."`
	Range      string `key:"range" label:"Named range or table" help:"A named range, an Excel table or cells such as Sales!B3:F20, in place of the start cell."`
	SheetField string `key:"sheet_field" label:"Add the sheet's name as" help:"The name of a further field."`
	tableCells
	fileOptions
	SheetFrom FieldName `key:"sheet_from" label:"Sheet from" help:"The incoming field that names the sheet. Where it is null, the sheet above is read."`
}

func (e excelSource) summary() string { return sheetSummary(e.Path, e.Sheet) }

func (e excelSource) lower(b *Builder) {
	cells := area(b, e.StartCell)
	if e.Range != "" && e.StartCell != "" {
		b.Problem("range", "start_cell says where the table is too; remove one of them")
	}
	source := func(file format.File, layout column.Layout) excel.Source {
		return excel.Source{Table: e.table(file, layout, e.Header), Sheet: cmp.Or(file.Part, e.Sheet), Area: cells, Range: e.Range}
	}
	var parts func(format.File) ([]format.File, error)
	if excel.IsPattern(e.Sheet) || e.SheetField != "" || e.SheetFrom != "" {
		parts = func(file format.File) (sheets []format.File, err error) {
			names, _, err := source(file, nil).Sheets()
			for _, file.Part = range names {
				sheets = append(sheets, file)
			}
			return sheets, err
		}
	}
	r := readingOf(source, func(s excel.Source) error { return e.inspect(b, s) })
	r.parts, r.partFrom, r.partField = parts, e.SheetFrom, e.SheetField
	e.readFiles(b, e.Path, e, r)
}

func (e excelSource) inspect(b *Builder, source excel.Source) error {
	if whole := source; excel.IsPattern(e.Sheet) {
		whole.Part, whole.Sheet = "", e.Sheet
		if _, left, _ := whole.Sheets(); left != nil {
			b.Notice("sheet", "of %s, the hidden or empty sheets %s are left out", whole.Label(), format.List(left))
		}
	}
	found, err := source.Inspect(b.Context(), b.blocksToInspect())
	b.Offer("sheet", found.Sheets)
	if b.Offer("range", found.Ranges); err != nil {
		return err
	}
	b.Propose("sheet", dataflow.Text(found.Sheet))
	b.Propose("header", dataflow.Text(strconv.FormatBool(found.Header)))
	b.proposeEdges(found.Units, found.Footer)
	if e.Range != "" {
		return nil
	}
	b.Propose("start_cell", dataflow.Text(found.StartCell))
	if e.Sheet == "" && e.SheetFrom == "" && len(found.Sheets) > 1 {
		b.Notice("sheet", "%s has the sheets %s, of which %q is read; set sheet to choose, or to * for all", source.Title(), format.List(found.Sheets), found.Sheet)
	}
	return nil
}

func area(b *Builder, startCell string) excel.Area {
	area, err := excel.ParseArea(startCell)
	b.refuse("start_cell", err)
	return area
}
