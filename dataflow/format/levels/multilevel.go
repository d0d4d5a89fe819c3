package levels

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/format/fixed"
	"sluice/dataflow/format/lines"
)

// A Level is the lines of a multi-level file that start with one prefix.
type Level struct {
	Name, Prefix string
	// Delimiter stands between its fields. Without one they have fixed positions.
	Delimiter string
	Fields    []Field
	Parent    string
	// Carry names fields of the parent to add, and ParentLine one for the number of its line.
	Carry      []string
	ParentLine string
}

// A Field has a type, and for a level without a delimiter a position.
type Field struct {
	column.Field
	Start, Width int
}

// MultiLevel returns the grammar and the layout of all levels' records. The first field has a
// record's level, and the others are named as in Order.id, and null in records of other levels.
func MultiLevel(levels []Level, inBytes bool) (*Grammar, column.Layout, error) {
	g, layout := &Grammar{}, column.Layout{{Name: "level", Type: column.Text.Type()}}
	var prefixes []string
	for i, l := range levels {
		next, err := l.compile(levels, inBytes)
		if err == nil {
			next.parent, err = g.parentOf(l.Name, l.Parent)
		}
		if err != nil {
			return nil, nil, err
		} else if slices.Contains(prefixes, l.Prefix) {
			return nil, nil, fmt.Errorf("two levels have the prefix %s", column.Quote(l.Prefix))
		}
		add := func(field column.Field, level, from int) {
			field.Name = l.Name + "." + field.Name
			next.cells, layout = append(next.cells, cell{len(layout), level, from}), append(layout, field)
		}
		next.cells = []cell{{0, i, levelName}}
		for f, field := range l.Fields {
			add(field.Field, i, f)
		}
		if next.parent < 0 && (l.Carry != nil || l.ParentLine != "") {
			return nil, nil, fmt.Errorf("%s has no parent to take values from", l.Name)
		}
		for _, name := range l.Carry {
			cells := g.levels[next.parent].cells
			at := slices.IndexFunc(cells, func(c cell) bool { return layout[c.column].Name == l.Parent+"."+name })
			if at < 0 {
				return nil, nil, fmt.Errorf("%s cannot carry %s, as %s has no such field", l.Name, column.Quote(name), l.Parent)
			}
			field := layout[cells[at].column]
			field.Name = name
			add(field, cells[at].level, cells[at].field)
		}
		if l.ParentLine != "" {
			add(column.Field{Name: l.ParentLine, Type: column.Integer.Type()}, next.parent, lineNumber)
		}
		g.levels, prefixes = append(g.levels, next), append(prefixes, l.Prefix)
	}
	g.Names = layout.Names()
	for i, name := range g.Names {
		if layout.Index(name) < i {
			return nil, nil, fmt.Errorf("two fields would be named %s; give one another name", column.Quote(name))
		}
	}
	stray := "no level takes this line, as it starts with none of " + format.List(prefixes)
	g.stray = func([]byte) (string, bool) { return stray, true }
	g.markKept()
	return g, layout, nil
}

// starts reports whether a line has the prefix, which under a delimiter is its whole first field.
func (l *Level) starts(line []byte) bool {
	if l.Delimiter == "" || l.Prefix == "" {
		return bytes.HasPrefix(line, []byte(l.Prefix))
	}
	first, _, _ := bytes.Cut(line, []byte(l.Delimiter))
	return string(bytes.Trim(first, `" `)) == l.Prefix
}

func (l Level) compile(all []Level, inBytes bool) (level, error) {
	longer := slices.DeleteFunc(slices.Clone(all), func(other Level) bool {
		return len(other.Prefix) <= len(l.Prefix) || !strings.HasPrefix(other.Prefix, l.Prefix)
	})
	next := level{name: l.Name, fields: len(l.Fields), record: true, matches: func(line []byte) bool {
		return l.starts(line) && !slices.ContainsFunc(longer, func(other Level) bool { return other.starts(line) })
	}}
	var columns []fixed.Column
	for _, f := range l.Fields {
		if columns = append(columns, fixed.Column{Name: f.Name, Start: f.Start, Width: f.Width}); l.Delimiter != "" && f.Start+f.Width > 0 {
			return next, fmt.Errorf("%s has a delimiter, so its field %s has no start or width", l.Name, f.Name)
		}
	}
	if len(l.Fields) == 0 { // whatever follows the prefix is not wanted
		next.cutter = cutsNothing
		return next, nil
	}
	if l.Delimiter != "" {
		dialect := delimited.Dialect{Delimiter: l.Delimiter}
		next.cutter = func(format.Charset) cut {
			cutter := dialect.LineCutter()
			return func(data []byte, start, end int, spans []int64) string {
				return cutter.Cut(data, start, end, int(column.Bool(l.Prefix != "")), spans)
			}
		}
		return next, dialect.Check()
	}
	after := utf8.RuneCountInString(l.Prefix)
	if inBytes {
		after = len(l.Prefix)
	}
	columns, err := fixed.Place(columns, after)
	if err != nil {
		return next, fmt.Errorf("%s: %w", l.Name, err)
	}
	next.cutter = func(charset format.Charset) cut { return l.cutFixed(columns, fixed.NewRuler(inBytes, charset)) }
	return next, nil
}

func cutsNothing(format.Charset) cut { return func([]byte, int, int, []int64) string { return "" } }

// cutFixed lets a line end early, but not inside a number that stands at the right of its column.
func (l *Level) cutFixed(columns []fixed.Column, ruler *fixed.Ruler) cut {
	cutter, length := fixed.NewCutter(columns, ruler), fixed.Length(columns)
	return func(data []byte, start, end int, spans []int64) string {
		rest, cause := cutter.Cut(data, start, end, spans)
		have := ruler.Measure(data[start:end])
		if !lines.IsBlank(rest) {
			return fmt.Sprintf("the line is too long for %s, %d in place of %d", l.Name, have, length)
		}
		for i := 0; have < length && i < len(columns); i++ {
			if c := columns[i]; have >= c.Start && have < c.End() && l.Fields[i].Type.Kind.IsNumber() {
				if at, _ := ruler.Advance(data[start:end], c.Start-1); strings.IndexByte(" 0", data[min(start+at, end-1)]) >= 0 {
					return fmt.Sprintf("the line is too short for %s, %d in place of %d, and ends inside %s", l.Name, have, length, c.Name)
				}
			}
		}
		return cause
	}
}
