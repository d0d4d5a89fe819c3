package component

import (
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow"
)

// tableFile is a file that an object reads by itself, as the input "table".
type tableFile struct {
	Path      Path          `key:"path" label:"File" required:"true" help:"The file that holds the table."`
	FileType  fileType      `key:"file_type" label:"Source file type" help:"Left out, the file's name tells."`
	Header    *bool         `key:"header" label:"First row contains header" help:"Whether a row names the columns."`
	Sheet     string        `key:"sheet" label:"Worksheet" when:"file_type!=delimited" help:"Left out, the first sheet that is not hidden."`
	Delimiter delimiter     `key:"delimiter" label:"Delimiter" when:"file_type!=excel" help:"Left out, it is found for each file."`
	Table     []layoutField `key:"table_layout" label:"The file's fields" help:"As a source's layout. Left out, they are proposed from the whole file at each run."`
}

type fileType string

func (fileType) Choices() []Choice {
	return choices("", "By its name", "delimited", "Delimited", "excel", "Excel")
}

// prepare lowers a source for the file, as part of this object.
func (f tableFile) prepare(b *Builder) {
	b.result.Tables["table"] = Stream{}
	if f.Path == "" {
		return
	}
	var source definition = delimitedSource{Path: f.Path, Delimiter: f.Delimiter, Header: f.Header}
	isWorkbook := slices.Contains(Find("excel-source").Extensions, strings.ToLower(filepath.Ext(b.Path(f.Path))))
	if f.FileType == "excel" || f.FileType == "" && isWorkbook {
		source = excelSource{Path: f.Path, Sheet: f.Sheet, Header: f.Header}
	}
	own := b.layout
	b.layout = f.Table
	source.lower(b)
	b.layout, b.shaped, b.result.Unshaped = own, false, nil
	b.result.Tables["table"] = b.result.Outputs[""]
	delete(b.result.Outputs, "")
	if proposed := b.result.Proposed.Get("layout"); !proposed.IsAbsent() {
		b.result.Proposed = b.result.Proposed.With("layout", dataflow.Value{}).With("table_layout", proposed)
	}
}
