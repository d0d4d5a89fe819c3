package component

import (
	"cmp"

	"sluice/dataflow/format/delimited"
)

var _ = declare[trash](Kind{
	Name: "trash", Title: "Trash", Group: Destinations, Page: "Dump",
	Help:       "Counts records and discards them, or dumps them to a CSV file.",
	Aliases:    []string{"discard", "null", "count", "dump"},
	Extensions: []string{".csv"},
	Example:    Example{Inputs: []string{"item\nbolt\n"}, Settings: "path: dump.csv", Result: "item\nbolt\n"},
})

type trash struct {
	Path Path `key:"path" label:"Dump to" help:"A file for the records. Left out, nothing is written."`
}

func (t trash) summary() string { return cmp.Or(fileName(t.Path), "discard") }

func (t trash) lower(b *Builder) {
	if in := b.Input(""); t.Path == "" {
		b.Output("", in)
	} else {
		b.Write(in, delimited.Target{Layout: in.Layout()}, b.Path(t.Path))
	}
}
