package component

import (
	"os"
	"time"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/xml"
	"sluice/dataflow/lazy"
)

var _ = declare[xmlSource](Kind{
	Name: "xml-source", Title: "XML File Source", Group: Sources, Page: "File",
	Help:       "Reads XML, with nested elements as members and repeated ones as collections. The layout is proposed from the file or from an XSD, and its paths are XPaths.",
	Aliases:    []string{"XML/JSON File Source", "xpath", "xsd", "nested", "read", "XMLExtract", "XMLXPathReader", "XMLReader", "XML_EXTRACT", "XML_XPATH_READER", "XML_READER"},
	Extensions: []string{".xml"},
	Starts:     lazy.Regexp(`^(\x{FEFF})?\s*<(\?xml|!--|!DOCTYPE|[A-Za-z_][\w.:-]*(\s+[\w.:-]+\s*=|\s*/?>\s*<))`),
	Paths:      true,
	Example: Example{
		Inputs:   []string{"<shop name=\"North\">\n  <order id=\"1\"><total>9.50</total></order>\n  <order id=\"2\"/>\n</shop>\n"},
		Settings: "path: orders.xml\nrecords: /shop/order\nlayout:\n  - {name: shop, path: ../@name}\n  - {name: id, type: integer, path: \"@\"}\n  - {name: total, type: decimal, scale: 2}",
		Result:   "shop,id,total\nNorth,1,9.50\nNorth,2,\n",
	},
})

type xmlSource struct {
	Path       Path           `key:"path" label:"File" help:"The file to read, or a wildcard such as orders/*.xml."`
	Records    string         `key:"records" label:"Records" help:"An XPath such as /orders/order or //order[@status='open']. Left out, it is found for each file: the element that repeats, or the root."`
	Schema     Path           `key:"schema" label:"Schema" help:"An XSD to propose the layout from. The file is not validated against it."`
	Namespaces []xmlNamespace `key:"namespaces" label:"Namespaces" help:"The prefixes that paths use. A name without a prefix matches in any namespace."`

	Encoding  encoding `key:"encoding" label:"Encoding" section:"Values" help:"Left out, it is the one that the file declares, or UTF-8. A byte order mark always wins."`
	NullWords []string `key:"null_words" label:"Words that mean null" help:"Values such as NULL or NA that stand for no value."`
	fileOptions
}

type xmlNamespace struct {
	Prefix string `key:"prefix" label:"Prefix" help:"What stands before the colon of a name. In a destination, none gives the default namespace."`
	URI    string `key:"uri" label:"URI" required:"true" help:"The namespace."`
}

func namespacesOf(b *Builder, rows []xmlNamespace) xml.Namespaces {
	namespaces := xml.Namespaces{}
	for _, row := range rows {
		if namespaces[row.Prefix] != "" {
			b.Problem("namespaces", "two have the prefix %s", column.Quote(row.Prefix))
		}
		namespaces[row.Prefix] = row.URI
	}
	return namespaces
}

func (x xmlSource) summary() string { return fileName(x.Path) }

func (x xmlSource) lower(b *Builder) {
	namedCharset(b, x.Encoding)
	s := xml.Source{Records: x.Records, Namespaces: namespacesOf(b, x.Namespaces), Encoding: string(x.Encoding), NullWords: x.NullWords}
	delete(s.Namespaces, "")
	if err := s.Namespaces.CheckRecords(x.Records); x.Records != "" && err != nil {
		b.Problem("records", "%v", err)
	}
	layout := b.Layout()
	b.refuse("layout", s.Namespaces.CheckLayout(layout))
	settings := struct { // a proposal is remembered for as long as these are the same
		xmlSource
		SchemaChanged []time.Time
	}{xmlSource: x}
	if x.Schema != "" && layout == nil {
		var err error
		if s.Schema, err = xml.LoadSchema(b.env.locate(x.Schema)); err != nil {
			b.Problem("schema", "%v", err)
		}
		for _, path := range s.Schema.Files {
			if info, err := os.Stat(path); err == nil {
				settings.SchemaChanged = append(settings.SchemaChanged, info.ModTime())
			}
		}
	}
	x.readFiles(b, x.Path, settings, simpleReading(b, "records", func(file format.File, layout column.Layout) xml.Source {
		one := s
		one.File, one.Layout = file, layout
		return one
	}))
}
