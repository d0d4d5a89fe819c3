package component

import (
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/format"
	"sluice/dataflow/format/levels"
)

var _ = declare[multiLevelSource](Kind{
	Name: "multi-level-source", Title: "Multi-Level File Source", Group: Sources, Page: "File",
	Help:       "Reads a text file with several kinds of record, where a line's prefix picks its fields and its output. A line that no level takes is a record error.",
	Aliases:    []string{"record types", "header detail trailer", "master detail", "MultiLevelReader", "MULTI_LEVEL_READER", "ComplexDataReader"},
	Extensions: []string{".txt", ".dat"}, NeedsSettings: true,
	NoMain: true, MorePorts: "Each level is an output.",
	Example: Example{
		Inputs: []string{"H,17,Ann\nD,bolt,4\nD,nut,9\nH,18,Bo\nD,pin,1\n"},
		Settings: "path: orders.txt\nlevels:\n  - {name: Orders, prefix: H, delimiter: \",\"}\n  - {name: Items, prefix: D, delimiter: \",\", parent: Orders, carry: [order]}\n" +
			"fields:\n  - {level: Orders, name: order, type: integer}\n  - {level: Orders, name: customer}\n  - {level: Items, name: item}\n  - {level: Items, name: count, type: integer}",
		Output: "Items", Result: "item,count,order\nbolt,4,17\nnut,9,17\npin,1,18\n",
	},
})

type multiLevelSource struct {
	Path   Path         `key:"path" label:"File" help:"The file to read, or a wildcard such as orders/*.txt."`
	Levels []lineLevel  `key:"levels" label:"Levels" required:"true" help:"One row for each kind of line, parents first."`
	Fields []levelField `key:"fields" label:"Fields" required:"true" help:"Those that follow each level's prefix, in order. They have a start or width only in a level without a delimiter."`

	Unit widthUnit `key:"widths_in" label:"Widths count" default:"characters" section:"Text" help:"Bytes are those of the file's encoding."`
	Trim bool      `key:"trim" label:"Trim text" help:"Takes the spaces off both ends of delimited text. Fixed fields always lose their padding."`
	textLines
	fileOptions
}

type lineLevel struct {
	Name       string    `key:"name" label:"Output" required:"true" help:"The name of the level and of its output."`
	Prefix     string    `key:"prefix" label:"Prefix" help:"What its lines start with; under a delimiter, their whole first field. The longest that fits wins. Left out, it takes all other lines."`
	Delimiter  delimiter `key:"delimiter" label:"Delimiter" help:"What stands between its fields. Left out, they have fixed positions."`
	Parent     string    `key:"parent" label:"Parent" help:"A level that is listed above. Each line belongs to the last line of that level before it."`
	Carry      []string  `key:"carry" label:"Parent's fields to add" help:"Such as its key, to join by. They may be fields that the parent carries itself."`
	ParentLine string    `key:"parent_line" label:"Add the parent's line as" help:"The name of a further field, which joins with the parent's line_field."`
}

type levelField struct {
	Level string `key:"level" label:"Level" required:"true" help:"The level that has the field."`
	Name  string `key:"name" label:"Name" required:"true" help:"The field's name."`
	position
	fieldType
}

func (m multiLevelSource) summary() string { return fileName(m.Path) }

func (m multiLevelSource) names() (names []string) {
	for _, level := range m.Levels {
		names = append(names, level.Name)
	}
	return names
}

func (m multiLevelSource) ports(p *Ports, object *dataflow.Object, env *Environment) {
	m.fileOptions.ports(p, object, env)
	p.Outputs = portNames(m.names(), ErrorsOutput)
}

func (m multiLevelSource) levels(b *Builder) []levels.Level {
	all := make([]levels.Level, len(m.Levels))
	for i, l := range m.Levels {
		all[i] = levels.Level{Name: l.Name, Prefix: l.Prefix, Delimiter: l.Delimiter.characters(), Parent: l.Parent, Carry: l.Carry, ParentLine: l.ParentLine}
	}
	for _, f := range m.Fields {
		c, err := f.conversion(column.Text)
		if i := slices.Index(m.names(), f.Level); i < 0 {
			b.Problem("fields", "%s is of the level %s, but the levels are %s", f.Name, column.Quote(f.Level), format.List(m.names()))
		} else if err != nil {
			b.Problem("fields", "%s: %v", f.Name, err)
		} else {
			all[i].Fields = append(all[i].Fields, levels.Field{Field: column.Field{Name: f.Name, Type: c.To, Format: f.Format}, Start: f.Start, Width: f.Width})
		}
	}
	return all
}

func (m multiLevelSource) lower(b *Builder) {
	b.checkPortNames("levels", m.names(), ErrorsOutput)
	if b.layout != nil {
		b.Problem("layout", "each level has its own fields; give their types under fields")
	}
	all := m.levels(b)
	grammar, layout, err := levels.MultiLevel(all, m.Unit == "bytes")
	if err != nil && !b.Failed() {
		b.Problem("levels", "%v", err)
	}
	if b.Failed() {
		return
	}
	r := m.reading(b, grammar, m.Trim)
	r.layout = layout
	s := m.records(b, m.Path, m, r)
	if !s.Known() {
		return
	}
	first := 1 // after the level
	for _, level := range all {
		count := len(level.Fields) + len(level.Carry) + int(column.Bool(level.ParentLine != ""))
		taken, _ := b.Split(s, call("=", s.Fields[0].Value(), expr.Text(level.Name)))
		taken.Fields = nil
		for _, field := range s.Fields[first : first+count] {
			taken.Fields = append(taken.Fields, field.Named(strings.TrimPrefix(field.Name, level.Name+".")))
		}
		b.Output(level.Name, taken.Adding(s.Fields[len(layout):]...))
		first += count
	}
}
