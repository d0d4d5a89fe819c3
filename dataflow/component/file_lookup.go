package component

var _ = declare[fileLookup](Kind{
	Name: "file-lookup", Title: "File Lookup", Group: Transformations, Page: "Lookup File",
	Help:       "Adds fields to each record from the matching row of a delimited file or a workbook. For a file that needs more settings, link a source to a lookup.",
	Aliases:    []string{"vlookup", "reference file"},
	Extensions: []string{".csv", ".xlsx", ".txt", ".tsv", ".xlsm"}, RecordLevel: true,
	Example: Example{
		Inputs:   []string{"name,country\nAna,germany\nBo,Chile\n"},
		Files:    map[string]string{"codes.csv": "Country,Code\nGermany,DE\nFrance,FR\n"},
		Settings: "path: codes.csv\nkeys:\n  - {field: country, table_field: Country}\ncase_sensitive: false\nassign: value\nvalue: XX",
		Result:   "name,country,Code\nAna,germany,DE\nBo,Chile,XX\n",
	},
})

type fileLookup struct {
	tableFile
	tableLookup
	lookupOptions
}

func (f fileLookup) summary() string { return fileName(f.Path) }

func (f fileLookup) lower(b *Builder) { f.lookUp(b, b.result.Tables["table"], f.tableLookup) }
