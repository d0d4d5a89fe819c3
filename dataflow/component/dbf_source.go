package component

import (
	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/dbf"
	"sluice/dataflow/lazy"
)

var _ = declare[dbfSource](Kind{
	Name: "dbf-source", Title: "dBase Table Source", Group: Sources, Page: "Table",
	Help:       "Reads a .dbf table of dBase, FoxPro or a shapefile, with its memo file. Blanks are null, numbers are exact, and records marked as deleted are left out and counted.",
	Aliases:    []string{"dbf", "dbase", "foxpro", "clipper", "xbase", "shapefile", "read", "DBFDataReader", "DBF_DATA_READER"},
	Extensions: []string{".dbf"},
	Starts:     lazy.Regexp(`(?s)^[\x03\x04\x30-\x32\x{FFFD}].[\x01-\x0C][\x01-\x1F].{0,12}\x00\x00`), // a version, and the date of the last change
	Example: Example{
		Inputs: []string{"\x03\x18\x01\x1F\x02\x00\x00\x00\x61\x00\x0B\x00" + zeros(20) +
			"ITEM" + zeros(7) + "C" + zeros(4) + "\x05" + zeros(15) + "PRICE" + zeros(6) + "N" + zeros(4) + "\x05\x02" + zeros(14) + "\r bolt  1.50 nut       \x1A"},
		Settings: "path: parts.dbf",
		Result:   "ITEM,PRICE\nbolt,1.50\nnut,\n",
	},
})

func zeros(n int) string { return string(make([]byte, n)) }

type dbfSource struct {
	Path         Path     `key:"path" label:"Table" help:"The file to read, or a wildcard such as sales/*.dbf. Its .dbt, .fpt and .cpg files stand beside it."`
	Encoding     codePage `key:"encoding" label:"Encoding" help:"A name, or a code page's number. Left out, a .cpg file or the table's header tells, or else it is proposed."`
	DeletedField string   `key:"deleted_field" label:"Keep deleted records, and mark them in" help:"The name of a further field, which is true for a record marked as deleted. Left out, such records are not read."`
	NullWords    []string `key:"null_words" label:"Words that mean null" help:"Values such as NULL or NA that stand for no value. A blank always does."`
	fileOptions
}

type codePage string

func (codePage) Suggestions() []Choice {
	return choices("utf-8", "UTF-8", "windows-1252", "Western (Windows)", "ibm850", "Western (DOS)", "ibm437", "United States (DOS)",
		"windows-1250", "Central European (Windows)", "ibm852", "Central European (DOS)", "windows-1251", "Cyrillic (Windows)", "ibm866", "Cyrillic (DOS)",
		"shift_jis", "Japanese", "gbk", "Chinese")
}

func (d dbfSource) summary() string { return fileName(d.Path) }

func (d dbfSource) lower(b *Builder) {
	if _, err := dbf.CharsetNamed(string(d.Encoding)); err != nil {
		b.Problem("encoding", "%v", err)
	}
	source := func(file format.File, layout column.Layout) dbf.Source {
		return dbf.Source{Table: format.Table{File: file, Layout: layout, NullWords: d.NullWords}, Encoding: string(d.Encoding), DeletedField: d.DeletedField}
	}
	r := simpleReading(b, "encoding", source)
	r.companions = []string{".dbt", ".fpt", ".cpg", ".cdx", ".mdx"}
	d.readFiles(b, d.Path, d, r)
}
