package component

import (
	"cmp"

	"sluice/dataflow"
	"sluice/dataflow/format"
	"sluice/dataflow/format/template"
)

var _ = declare[templateDestination](Kind{
	Name: "template-destination", Title: "Template Destination", Group: Destinations, Page: "File",
	Help:       "Writes a text file of any shape from a header, a record and a footer template. Values are escaped so that they stay text.",
	Aliases:    []string{"mail merge", "html", "sql script", "text", "StructureWriter", "StructuredDataWriter", "STRUCTURE_WRITER"},
	Extensions: []string{".txt", ".html", ".xml", ".json", ".sql"},
	Example: Example{
		Inputs:   []string{"item,price\nnuts & bolts,1250.5\npin,3\n"},
		Settings: "path: prices.html\nheader: <ul>\nrecord: \"<li>{{item}}: {{price:#,##0.00}}</li>\"\nfooter: \"</ul><p>{{#count}} items</p>\"",
		Result:   "<ul>\n<li>nuts &amp; bolts: 1,250.50</li>\n<li>pin: 3.00</li>\n</ul><p>2 items</p>\n",
	},
})

type templateDestination struct {
	Path      Path   `key:"path" label:"File" required:"true" help:"The file to write."`
	Header    string `key:"header" label:"Header" long:"true" help:"The lines that start the file. Its fields are those of the first record."`
	Record    string `key:"record" label:"Each record" long:"true" required:"true" help:"{{name}} stands for a field, {{name:dd/MM/yyyy}} gives it a format, and {{#number}} counts from 1."`
	Separator string `key:"separator" label:"Between records" help:"Ends every record but the last, as a comma does in JSON."`
	Footer    string `key:"footer" label:"Footer" long:"true" help:"The lines that end the file. {{#count}} is the number of its records, and its fields are those of the last."`

	Escape   escape   `key:"escape" label:"Escape values for" section:"Text" help:"Left out, it follows the file's extension. Outside quotes, JSON and SQL get whole literals, with their own quotes and nulls."`
	Encoding encoding `key:"encoding" label:"Encoding" help:"Left out, it is UTF-8. A character that the encoding lacks is a record error."`
	LineEnd  lineEnd  `key:"line_end" label:"Line end" help:"Left out, it is LF."`
	splitOptions
}

type escape string

func (escape) Choices() []Choice {
	return choices("", "Automatic", "none", "Nothing", "xml", "XML", "html", "HTML", "json", "JSON", "sql", "SQL", "mysql", "SQL for MySQL")
}

func (t templateDestination) summary() string { return fileName(t.Path) }

func (t templateDestination) lower(b *Builder) {
	in := b.Input("")
	// A file that is bound for one run is still of the kind that the flow names.
	usual := template.EscapeFor(string(t.Path))
	if usual == template.None {
		usual = template.EscapeFor(b.Path(t.Path))
	}
	b.Propose("escape", dataflow.Text(string(usual)))
	target := template.Target{
		Layout: in.Layout(), Header: t.Header, Record: t.Record, Footer: t.Footer, Separator: t.Separator,
		Escape: cmp.Or(template.Escape(t.Escape), usual), Guessed: t.Escape == "", Encoding: string(t.Encoding), LineEnd: t.LineEnd.characters(),
	}
	if err := target.Check(); err != nil {
		b.Problem(err.Setting, "%v", err)
		return
	}
	t.write(b, vetted(b, in, target.CheckOf, format.Check.Vector), target, t.Path)
}
