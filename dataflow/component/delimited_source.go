package component

import (
	"cmp"
	"strconv"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
)

var _ = declare[delimitedSource](Kind{
	Name: "delimited-source", Title: "Delimited File Source", Group: Sources, Page: "File",
	Help:       "Reads a text file whose fields stand between separators, such as CSV. Whatever is left open is settled for each file from its first lines.",
	Aliases:    []string{"csv", "tsv", "text file", "read", "UniversalDataReader", "DelimitedDataReader", "DataReader", "DATA_READER", "DELIMITED_DATA_READER"},
	Extensions: []string{".csv", ".txt", ".tsv", ".tab", ".psv", ".dat"},
	Example: Example{
		Inputs:   []string{"item;price;sold\nbolt;1,50;31.01.2024\nnut;NA;01.02.2024\n"},
		Settings: "path: sales.csv\nnull_words: [NA]",
		Result:   "item,price,sold\nbolt,1.50,2024-01-31\nnut,,2024-02-01\n",
	},
})

type delimitedSource struct {
	Path      Path      `key:"path" label:"File" help:"The file to read, or a wildcard such as sales/*.csv."`
	Delimiter delimiter `key:"delimiter" label:"Delimiter" help:"What stands between fields: one character or several, or the word tab or space. Left out, it is found for each file."`
	Header    *bool     `key:"header" label:"Has a header" help:"Whether a row names the columns. With one, fields find their columns by name; without, by position."`
	SkipRows  *int      `key:"skip_rows" label:"Lines to skip" help:"The lines above the header, or above the first record. Left out, titles are found for each file."`

	Quote      *quote   `key:"quote" label:"Quote" section:"Text" help:"The character around a value that holds the delimiter or a line end, or none. Left out, it is found for each file."`
	Encoding   encoding `key:"encoding" label:"Encoding" help:"Left out, it is UTF-8, or proposed if the file is not. A byte order mark always wins."`
	LineEnd    lineEnd  `key:"line_end" label:"Line end" help:"Left out, LF, CRLF and CR all end a record. Choose one if the others are part of values."`
	RestOfLine bool     `key:"rest_of_line" label:"Last field takes the rest of the line" help:"Delimiters in the last field are part of its value."`
	tableCells
	fileOptions
}

func (d delimitedSource) summary() string { return fileName(d.Path) }

func (d delimitedSource) lower(b *Builder) {
	spelled := dialect(b, d.Delimiter, *cmp.Or(d.Quote, new(quote(`"`))), d.LineEnd, d.Encoding)
	if d.Quote == nil {
		spelled.Quote = ""
	}
	source := func(file format.File, layout column.Layout) delimited.Source {
		return delimited.Source{Table: d.table(file, layout, d.Header), Skip: d.SkipRows, RestOfLine: d.RestOfLine, Dialect: spelled}
	}
	d.readFiles(b, d.Path, d, readingOf(source, func(s delimited.Source) error {
		found, err := s.Inspect(b.Context(), b.blocksToInspect())
		if err == nil {
			b.Propose("delimiter", dataflow.Text(string(delimiterOf(found.Delimiter))))
			b.Propose("header", dataflow.Text(strconv.FormatBool(found.Header)))
			b.Propose("skip_rows", dataflow.Text(strconv.Itoa(found.Skip)))
			b.Propose("quote", dataflow.Text(found.Quote))
			b.proposeEdges(found.Units, found.Footer)
			b.Propose("encoding", dataflow.Text(found.Encoding))
		}
		return err
	}))
}
