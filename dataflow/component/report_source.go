package component

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/fixed"
	"sluice/dataflow/format/levels"
)

var _ = declare[reportSource](Kind{
	Name: "report-source", Title: "Report Source", Group: Sources, Page: "File",
	Help:       "Reads records from a printed text report, by the patterns of its lines and by positions. The values of header lines carry down to the detail lines below them.",
	Aliases:    []string{"report mining", "ReportMiner", "print file", "spool", "listing", "log", "regular expression"},
	Extensions: []string{".txt", ".prn", ".rpt", ".lst"}, NeedsSettings: true,
	Example: Example{
		Inputs: []string{"Customer: Ann\n  bolt     4\n  nut      9\nCustomer: Bo\n  pin      1\n"},
		Settings: "path: sales.txt\nlines:\n  - {name: Customer, role: header, pattern: \"^Customer: (?P<customer>.+)\"}\n  - {name: Sale, pattern: '^  \\w'}\n" +
			"fields:\n  - {line: Sale, name: item, start: 3, width: 6}\n  - {line: Sale, name: count, width: 4}",
		Result: "customer,item,count\nAnn,bolt,4\nAnn,nut,9\nBo,pin,1\n",
	},
})

type reportSource struct {
	Path      Path           `key:"path" label:"File" help:"The file to read, or a wildcard such as reports/*.txt."`
	Lines     []reportLine   `key:"lines" label:"Lines" required:"true" help:"One row for each kind of line. A line goes to the first whose pattern matches it."`
	Fields    []reportField  `key:"fields" label:"Fields by position" help:"Those that are no groups of a pattern. The types of all are those of the layout, or proposed."`
	Unmatched unmatchedLines `key:"unmatched" label:"A line that no pattern matches" help:"Left out, it is a record error if it has a digit, as it may be a detail, and otherwise gets a warning. Blank lines and rules need no pattern."`
	textLines
	fileOptions
}

type reportLine struct {
	Name    string   `key:"name" label:"Name" required:"true" help:"What this kind of line is called."`
	Role    lineRole `key:"role" label:"Role" default:"detail" help:"A detail line gives a record. A header's values carry down, over page breaks too, until the next of its kind."`
	Pattern string   `key:"pattern" label:"Pattern" required:"true" help:"A regular expression that is found in the line. A group such as (?P<customer>.+) is a field."`
	Within  string   `key:"within" label:"Within" help:"A header that is listed above. Its next line ends this header's values, and a detail line without one is a record error."`
}

type reportField struct {
	Line string `key:"line" label:"Line" required:"true" help:"The kind of line that has the field."`
	Name string `key:"name" label:"Name" required:"true" help:"The field's name."`
	position
}

type (
	lineRole       string
	unmatchedLines string
)

func (lineRole) Choices() []Choice {
	return choices("detail", "Detail", "header", "Header", "ignore", "Ignore")
}

func (unmatchedLines) Choices() []Choice {
	return choices("", "Automatic", "error", "Is a record error", "warning", "Is left out with a warning")
}

func (r reportSource) summary() string { return fileName(r.Path) }

func (r reportSource) lower(b *Builder) {
	kinds := make([]levels.Line, len(r.Lines))
	for i, l := range r.Lines {
		kinds[i] = levels.Line{Name: l.Name, Role: levels.Role(l.Role), Pattern: l.Pattern, Within: l.Within}
	}
	for _, f := range r.Fields {
		if i := slices.IndexFunc(r.Lines, func(l reportLine) bool { return l.Name == f.Line }); i >= 0 {
			kinds[i].Columns = append(kinds[i].Columns, fixed.Column{Name: f.Name, Start: f.Start, Width: f.Width})
		} else {
			b.Problem("fields", "%s is of the line %s, which is not under lines", f.Name, column.Quote(f.Line))
			return
		}
	}
	grammar, err := levels.Report(kinds, levels.Unmatched(r.Unmatched))
	if err != nil {
		b.Problem("lines", "%v", err)
	} else if lacking := format.Unnamed(grammar.Names, b.Layout()); lacking != nil {
		b.Problem("layout", "it has %s, but the report's fields are %s", format.List(lacking), format.List(grammar.Names))
	} else {
		r.readFiles(b, r.Path, r, r.reading(b, grammar, false))
	}
}
