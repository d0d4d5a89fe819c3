package component

import (
	"os"
	"path/filepath"
	"strings"

	"sluice/dataflow/format"
	"sluice/dataflow/format/excel"
	"sluice/dataflow/staged"
)

var _ = declare[excelDestination](Kind{
	Name: "excel-destination", Title: "Excel Workbook Destination", Group: Destinations, Page: "Workbook",
	Help:       "Writes a sheet of an .xlsx workbook, with typed cells and a frozen header, or fills a copy of a template. A value that a sheet cannot hold exactly is a record error, and text is never a formula.",
	Aliases:    []string{"xlsx", "spreadsheet", "sheet", "template", "report", "write", "export", "XLSDataWriter", "XLSWriter", "XLS_WRITER"},
	Extensions: []string{".xlsx", ".xlsm"},
	Example: Example{
		Inputs:   []string{"item,price,sold\n=A1,1.25,2024-01-31\n"},
		Settings: "path: out.xlsx\nsheet: Sales",
		Made:     "excel-source",
		Result:   "item,price,sold\n=A1,1.25,2024-01-31\n",
	},
})

type excelDestination struct {
	Path      Path      `key:"path" label:"Workbook" required:"true" help:"The file to write. Several destinations may write different sheets of it."`
	Sheet     string    `key:"sheet" label:"Sheet" help:"The sheet to replace or add; a workbook's other sheets are kept. Left out, it is Sheet1, or a template's first."`
	SheetBy   FieldName `key:"sheet_by" label:"A sheet for each value of" help:"The value names the sheet, or stands for a * in the name above."`
	Header    *bool     `key:"header" label:"Write a header" help:"Starts the table with the fields' names. Left out, it does, except in a template."`
	StartCell string    `key:"start_cell" label:"Start cell" default:"A1" help:"The table's first cell. A sheet with values above it or to its left is not replaced."`

	Template Path   `key:"template" label:"Template" section:"Template" help:"A workbook to copy and fill, with its formats, formulas and other cells. It is never changed itself."`
	Range    string `key:"range" label:"Range to fill" help:"A named range, an Excel table or cells such as B5:F20, in place of the start cell. Its values are replaced, and the records must fit."`
	splitOptions
}

func (e excelDestination) summary() string { return sheetSummary(e.Path, e.Sheet) }

func (e excelDestination) lower(b *Builder) {
	in := b.Input("")
	target := excel.Target{Layout: in.Layout(), Sheet: e.Sheet, NoHeader: e.Template != "", Area: area(b, e.StartCell), Range: e.Range}
	if e.Header != nil {
		target.NoHeader = !*e.Header
	}
	if e.SheetBy != "" {
		target.SheetBy = in.Field(e.SheetBy).Name
	}
	b.refuse("", target.Check())
	path := b.Path(e.Path)
	extension := strings.ToLower(filepath.Ext(path))
	switch _, missing := os.Stat(path); {
	case extension == ".xls" || extension == ".xlsb" || extension == ".ods":
		b.Problem("path", "workbooks are written as .xlsx, and not as %s; change the name's end", extension)
	case e.Template != "":
		target.Template = b.env.locate(e.Template)
		e.checkTemplate(b, target, extension == ".xlsm")
	case e.Range != "":
		b.Problem("range", "a range is filled in a template; choose one, or set start_cell")
	case extension == ".xlsm" && (missing != nil || e.splits()):
		b.Problem("path", "a new workbook has no macros, and would not open as .xlsm; end its name in .xlsx")
	}
	if extension == "" && e.Path != "" && !e.splits() {
		b.Notice("path", "the name has no ending, so the workbook will not open with a double click; end it in .xlsx")
	}
	e.write(b, vetted(b, in, target.CheckOf, format.Check.Vector), target, e.Path)
}

func (e excelDestination) checkTemplate(b *Builder, target excel.Target, macros bool) {
	found, err := target.InspectTemplate()
	b.Offer("sheet", found.Sheets)
	b.Offer("range", found.Ranges)
	switch {
	case Covers(e.pattern(b.Path(e.Path)))(staged.Resolve(target.Template)):
		b.Problem("path", "it would replace its own template; give it another name or folder")
	case e.SheetBy != "":
		b.Problem("sheet_by", "a template's sheets are not repeated; for a filled copy for each value, set split_by")
	case e.Range != "" && !strings.EqualFold(e.StartCell, "A1"):
		b.Problem("range", "start_cell says where to write too; remove one of them")
	case err != nil:
		if b.env.WrittenTo(target.Template) == nil {
			b.report(Problem{Level: Unreadable, Setting: "template", Cause: err.Error()})
		}
	case found.HasMacros && !macros:
		b.Problem("path", "the template has macros, so its copy's name must end in .xlsm")
	case macros && !found.HasMacros:
		b.Problem("path", "the template has no macros, so its copy's name must end in .xlsx")
	}
}
