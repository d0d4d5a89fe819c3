package component

import (
	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/json"
	"sluice/dataflow/lazy"
)

var _ = declare[jsonSource](Kind{
	Name: "json-source", Title: "JSON File Source", Group: Sources, Page: "File",
	Help:       "Reads JSON or JSON Lines, with objects as members and arrays as collections. Numbers keep all their digits.",
	Aliases:    []string{"XML/JSON File Source", "jsonl", "ndjson", "json lines", "nested", "read", "JSONReader", "JSONExtract", "JSON_READER", "JSON_EXTRACT"},
	Extensions: []string{".json", ".jsonl", ".ndjson", ".geojson"},
	Starts:     lazy.Regexp(`^(\x{FEFF})?\s*(\[\s*)*(\{\s*("([^"\\\n]|\\.)*"\s*:|\}))`),
	Paths:      true,
	Example: Example{
		Inputs:   []string{`{"orders": [{"id": 1, "to": {"city": "Oslo"}, "total": 9.5}, {"id": 2, "total": 0.25}]}` + "\n"},
		Settings: "path: orders.json\nrecords: orders\nlayout:\n  - {name: id, type: integer}\n  - {name: city, path: to/city}\n  - {name: total, type: decimal, scale: 2}",
		Result:   "id,city,total\n1,Oslo,9.50\n2,,0.25\n",
	},
})

type jsonSource struct {
	Path    Path   `key:"path" label:"File" help:"The file to read, or a wildcard such as orders/*.json."`
	Records string `key:"records" label:"Records" help:"The keys that lead to the records, such as data/orders, or . for the top. Left out, it is found for each file."`

	Encoding  encoding `key:"encoding" label:"Encoding" section:"Values" help:"Left out, it is UTF-8, or proposed if the file's first bytes are not. A byte order mark always wins."`
	NullWords []string `key:"null_words" label:"Words that mean null" help:"Values such as NULL or NA that stand for no value."`
	fileOptions
}

func (j jsonSource) summary() string { return fileName(j.Path) }

func (j jsonSource) lower(b *Builder) {
	namedCharset(b, j.Encoding)
	source := func(file format.File, layout column.Layout) json.Source {
		return json.Source{File: file, Layout: layout, Records: j.Records, Encoding: string(j.Encoding), NullWords: j.NullWords}
	}
	j.readFiles(b, j.Path, j, simpleReading(b, "records", source))
}
