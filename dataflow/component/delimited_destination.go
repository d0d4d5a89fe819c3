package component

import (
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
)

var _ = declare[delimitedDestination](Kind{
	Name: "delimited-destination", Title: "Delimited File Destination", Group: Destinations, Page: "File",
	Help:       "Writes a text file whose fields stand between separators, such as CSV. The file changes only when the whole run, or its phase, has succeeded.",
	Aliases:    []string{"csv", "tsv", "text file", "write", "export", "UniversalDataWriter", "DelimitedDataWriter", "DataWriter", "DATA_WRITER", "DELIMITED_DATA_WRITER"},
	Extensions: []string{".csv", ".txt", ".tsv"},
	Example: Example{
		Inputs:   []string{"item,note\nbolt,small; zinc\nnut,\n"},
		Settings: "path: out.csv\ndelimiter: \";\"\nnull_word: NA",
		Result:   "item;note\nbolt;\"small; zinc\"\nnut;NA\n",
	},
})

type delimitedDestination struct {
	Path      Path      `key:"path" label:"File" required:"true" help:"The file to write."`
	Delimiter delimiter `key:"delimiter" label:"Delimiter" default:"," help:"What stands between fields: one character or several, or the word tab or space."`
	Header    bool      `key:"header" label:"Write a header" default:"true" help:"Starts the file with the fields' names."`
	Append    bool      `key:"append" label:"Append to the file" help:"Keeps the records that the file has. Its header must name the same fields in the same order."`

	Quote    quote    `key:"quote" label:"Quote" default:"\"" section:"Text" help:"Put around the values that need it. With none, such a value is a record error."`
	Encoding encoding `key:"encoding" label:"Encoding" help:"Left out, it is UTF-8. A character that the encoding lacks is a record error."`
	LineEnd  lineEnd  `key:"line_end" label:"Line end" help:"Left out, it is LF, or that of the file to append to."`
	NullWord string   `key:"null_word" label:"Write null as" help:"Left out, a null is written as nothing, and empty text as two quotes."`
	splitOptions
}

func (d delimitedDestination) summary() string { return fileName(d.Path) }

func (d delimitedDestination) lower(b *Builder) {
	in := b.Input("")
	target := delimited.Target{
		Layout: in.Layout(), NoHeader: !d.Header, NullWord: d.NullWord, Append: d.Append,
		Dialect: dialect(b, d.Delimiter, d.Quote, d.LineEnd, d.Encoding),
	}
	d.write(b, vetted(b, in, target.CheckOf, format.Check.Vector), target, d.Path)
}
