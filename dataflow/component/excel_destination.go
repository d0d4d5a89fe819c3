package component

import "sluice/dataflow/format/excel"

var _ = declare[excelDestination](Kind{
	Name: "excel-destination", Title: "Excel Workbook Destination", Group: Destinations, Page: "Workbook",
	Help:       "Writes a sheet of an .xlsx workbook, with typed cells and a frozen header. A value that a sheet cannot hold exactly is a record error, and text is never a formula.",
	Aliases:    []string{"xlsx", "spreadsheet", "sheet", "write", "export", "XLSDataWriter", "XLSWriter", "XLS_WRITER"},
	Extensions: []string{".xlsx"},
	Example: Example{
		Inputs:   []string{"item,price,sold\n=A1,1.50,2024-01-31\n"},
		Settings: "path: out.xlsx\nsheet: Sales",
		Result:   "item,price,sold\n=A1,1.50,2024-01-31\n",
	},
})

type excelDestination struct {
	Path      Path   `key:"path" label:"Workbook" required:"true" help:"The file to write."`
	Sheet     string `key:"sheet" label:"Sheet" help:"The sheet to replace or add; a workbook's other sheets are kept. Left out, it is Sheet1."`
	Header    bool   `key:"header" label:"Write a header" default:"true" help:"Starts the table with the fields' names."`
	StartCell string `key:"start_cell" label:"Start cell" default:"A1" help:"The table's first cell. A sheet with values above it or to its left is not replaced."`
	splitOptions
}

func (e excelDestination) summary() string { return sheetSummary(e.Path, e.Sheet) }

func (e excelDestination) lower(b *Builder) {
	in := b.Input("")
	target := excel.Target{Layout: in.Layout(), Sheet: e.Sheet, NoHeader: !e.Header, Area: area(b, e.StartCell)}
	if err := target.Check(); err != nil {
		b.Problem("", "%v", err)
	}
	e.write(b, vetted(b, in, target.CheckOf), target, e.Path)
}
