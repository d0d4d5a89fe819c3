package component

import (
	"sluice/dataflow/format"
	"sluice/dataflow/format/json"
)

var _ = declare[jsonDestination](Kind{
	Name: "json-destination", Title: "JSON File Destination", Group: Destinations, Page: "File",
	Help:       "Writes JSON or JSON Lines, with members as objects and collections as arrays. Numbers keep all their digits.",
	Aliases:    []string{"XML/JSON File Destination", "jsonl", "ndjson", "json lines", "nested", "write", "export", "JSONWriter", "JSON_WRITER"},
	Extensions: []string{".json", ".jsonl", ".ndjson"},
	Example: Example{
		Inputs:   []string{"item,price\nbolt,1.50\nnut,\n"},
		Settings: "path: out.jsonl",
		Result:   `{"item":"bolt","price":1.50}` + "\n" + `{"item":"nut","price":null}` + "\n",
	},
})

type jsonDestination struct {
	Path   Path     `key:"path" label:"File" required:"true" help:"The file to write."`
	Form   jsonForm `key:"form" label:"Write as" help:"Left out, it is JSON Lines if the name ends in .jsonl or .ndjson, and otherwise an array."`
	Indent bool     `key:"indent" label:"Indent" when:"form!=lines" help:"Gives each value of an array its own line. Otherwise each record has one."`
	splitOptions
}

type jsonForm string

func (jsonForm) Choices() []Choice {
	return choices("", "Automatic", "array", "An array", "lines", "JSON Lines")
}

func (j jsonDestination) summary() string { return fileName(j.Path) }

func (j jsonDestination) lower(b *Builder) {
	in := b.Input("")
	target := json.Target{Layout: in.Layout()}
	if j.Form == "lines" || j.Form == "" && json.IsLines(format.File{Path: b.Path(j.Path)}.Extension()) {
		if target.Style = json.Lines; j.Indent {
			b.Problem("indent", "JSON Lines has one line for each record, so it cannot be indented; set form to array")
		}
	} else if j.Indent {
		target.Style = json.Indented
	}
	j.write(b, in, target, j.Path)
}
