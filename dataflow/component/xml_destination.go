package component

import (
	"sluice/dataflow/format"
	"sluice/dataflow/format/xml"
)

var _ = declare[xmlDestination](Kind{
	Name: "xml-destination", Title: "XML File Destination", Group: Destinations, Page: "File",
	Help:       "Writes XML, with members as nested elements and collections as repeated ones. A field whose path is @ is an attribute.",
	Aliases:    []string{"XML/JSON File Destination", "nested", "write", "export", "XMLWriter", "XML_WRITER", "EXT_XML_WRITER"},
	Extensions: []string{".xml"},
	Paths:      true,
	Example: Example{
		Inputs:   []string{"id,item\n1,nuts & bolts\n"},
		Settings: "path: out.xml\nroot: parts\nrecord: part\nlayout:\n  - {name: id, type: integer, path: \"@\"}\n  - {name: item}",
		Result:   "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<parts>\n  <part id=\"1\">\n    <item>nuts &amp; bolts</item>\n  </part>\n</parts>\n",
	},
})

type xmlDestination struct {
	Path       Path           `key:"path" label:"File" required:"true" help:"The file to write."`
	Root       string         `key:"root" label:"Root element" default:"records" help:"The name of the element around all records."`
	Record     string         `key:"record" label:"Record element" default:"record" help:"The name of each record's element."`
	Namespaces []xmlNamespace `key:"namespaces" label:"Namespaces" help:"They are declared on the root, and names may have their prefixes."`

	Indent   bool     `key:"indent" label:"Indent" default:"true" section:"Text" help:"Gives each element its own line. Otherwise each record has one."`
	Nil      bool     `key:"nil" label:"Write null as xsi:nil" help:"Otherwise the element of a null is left out. Empty text is always an empty element."`
	Encoding encoding `key:"encoding" label:"Encoding" help:"Left out, it is UTF-8. A character that the encoding lacks is written as its number."`
	splitOptions
}

func (x xmlDestination) summary() string { return fileName(x.Path) }

func (x xmlDestination) lower(b *Builder) {
	in := b.Input("")
	target := xml.Target{
		Layout: in.Layout(), Root: x.Root, Record: x.Record, Namespaces: namespacesOf(b, x.Namespaces),
		Indent: x.Indent, Nil: x.Nil, Charset: namedCharset(b, x.Encoding),
	}
	b.refuse("", target.Check())
	x.write(b, vetted(b, in, target.CheckOf, format.Check.Leaves), target, x.Path)
}
