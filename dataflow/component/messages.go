package component

import (
	"sluice/dataflow/expr"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/plan"
)

var _ = declare[messageFields](Kind{
	Name: "messages", Title: "Messages", Group: Transformations, Page: "Messages",
	Help:    "Adds each record's messages as fields: status (ok, warning or error), the counts errors and warnings, message with all their texts, and the first one's object, field, text, file and line. Without a message, file and line are the record's.",
	Aliases: []string{"errors as fields", "origin", "line number"}, RecordLevel: true,
	Example: Example{
		Inputs:   []string{"item\nbolt\n"},
		Settings: "fields: [status, file, line]",
		Result:   "item,record_status,record_file,record_line\nbolt,ok,input-1.csv,2\n",
	},
})

var _ = declare[recordLog](Kind{
	Name: "record-log", Title: "Record Log", Group: Destinations, Page: "Log File",
	Help:       "Writes a CSV file with each record's status and messages, as messages describes them, and then its fields.",
	Aliases:    []string{"error log", "reject file", "audit"},
	Extensions: []string{".csv", ".log"},
	Example: Example{
		Inputs:   []string{"item\nbolt\n"},
		Settings: "path: log.csv",
		Result:   "status,errors,warnings,message,object,field,text,file,line,item\nok,0,0,,,,,input-1.csv,2,bolt\n",
	},
})

type messageFields struct {
	Fields []describedField `key:"fields" label:"Fields to add" help:"Left out, all."`
	Prefix string           `key:"prefix" label:"Start their names with" default:"record_" help:"A name that is taken gets _2."`
}

type describedField string

func (describedField) Choices() []Choice { return spelledOut(plan.Description.Names()) }

func (m messageFields) summary() string { return "as fields" }

func (m messageFields) lower(b *Builder) {
	s, all := b.describe(b.Input(""), plan.Describe{})
	var chosen []FieldName
	for _, name := range m.Fields {
		chosen = append(chosen, FieldName(name))
	}
	for _, field := range (Stream{Fields: all}).Chosen(chosen) {
		s = s.Adding(field.Named(m.Prefix + field.Name))
	}
	b.Output("", s)
}

type recordLog struct {
	Path   Path     `key:"path" label:"File" required:"true" help:"The file to write."`
	Level  logLevel `key:"records" label:"Records to log" default:"all" help:"Which records get a line."`
	Fields bool     `key:"with_fields" label:"Include the record's fields" default:"true" help:"They follow the log's own, with _2 behind a name that is taken."`
	Append bool     `key:"append" label:"Append to the file" help:"Keeps the lines that the file has."`
}

type logLevel string

func (logLevel) Choices() []Choice {
	return choices("all", "All", "errors", "With errors", "warnings", "With warnings", "errors-and-warnings", "With any message")
}

func (r recordLog) summary() string { return fileName(r.Path) }

func (r recordLog) lower(b *Builder) {
	in, described := b.describe(b.Input(""), plan.Describe{})
	s := Stream{Port: in.Port, Fields: described}
	errors, warnings := call(">", s.Field("errors").Value(), integer(0)), call(">", s.Field("warnings").Value(), integer(0))
	if wanted, ok := map[logLevel]*expr.Expr{"errors": errors, "warnings": warnings, "errors-and-warnings": anyOf(errors, warnings)}[r.Level]; ok {
		s, _ = b.Split(s, wanted)
	}
	if r.Fields {
		s = s.Adding(in.Fields...)
	}
	b.Write(s, delimited.Target{Layout: s.Layout(), Append: r.Append}, b.Path(r.Path))
}
