package levels

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/fixed"
	"sluice/dataflow/format/lines"
)

// A Role is what a line of a report does.
type Role string

// The roles.
const (
	Detail Role = "detail" // it gives a record
	Header Role = "header" // its values carry down
	Ignore Role = "ignore"
)

// A Line is one kind of line in a printed report.
type Line struct {
	Name string
	Role Role
	// Pattern is a regular expression. Its named groups are fields.
	Pattern string
	// Columns are further fields, by position.
	Columns []fixed.Column
	// Within names a header whose next line ends this one's values.
	Within string
}

// Unmatched is what becomes of a line that no pattern takes.
type Unmatched string

// The ways. Without one, a line with a digit may be a detail and is an error, and any other gets a warning.
const (
	Refuse Unmatched = "error"
	Warn   Unmatched = "warning"
)

// Report returns the grammar of a report. A line goes to the first kind that matches it. Detail lines
// of several kinds may share the name of a field.
func Report(kinds []Line, unmatched Unmatched) (*Grammar, error) {
	g := &Grammar{stray: unmatched.stray, pages: true}
	var carried []cell
	for i, kind := range kinds {
		next, names, err := kind.compile()
		if err == nil {
			next.parent, err = g.parentOf(kind.Name, kind.Within)
		}
		if err != nil {
			return nil, err
		} else if slices.ContainsFunc(g.levels, func(l level) bool { return l.name == kind.Name }) {
			return nil, fmt.Errorf("two kinds of line are named %s", column.Quote(kind.Name))
		}
		for f, name := range names {
			c := cell{slices.Index(g.Names, name), i, f}
			taken := func(other cell) bool { return other.column == c.column }
			switch {
			case c.column < 0:
				c.column, g.Names = len(g.Names), append(g.Names, name)
			case !next.record || slices.ContainsFunc(carried, taken) || slices.ContainsFunc(next.cells, taken):
				return nil, fmt.Errorf("two fields are named %s", column.Quote(name))
			}
			if next.record {
				next.cells = append(next.cells, c)
			} else {
				carried = append(carried, c)
			}
		}
		g.levels = append(g.levels, next)
	}
	if len(g.Names) == 0 || !slices.ContainsFunc(g.levels, func(l level) bool { return l.record }) {
		return nil, errors.New("a report needs a detail line, and a field: a group such as (?P<amount>\\S+) in a pattern, or a position under fields")
	}
	for i := range g.levels {
		if l := &g.levels[i]; l.record {
			l.cells = append(l.cells, carried...)
		}
	}
	g.markKept()
	return g, nil
}

func (u Unmatched) stray(line []byte) (cause string, fault bool) {
	switch {
	case lines.IsRule(line):
		return "", false
	case u == Refuse || u == "" && bytes.ContainsAny(line, "0123456789"):
		return "no pattern matches this line, which may be a detail; widen a pattern, add one with the role ignore, or set unmatched: warning", true
	}
	return "matches no pattern, and is left out", false
}

// compile also returns the names of the line's fields: its groups, and then its columns.
func (l Line) compile() (next level, names []string, err error) {
	pattern, err := regexp.Compile(l.Pattern)
	if err != nil {
		return next, nil, fmt.Errorf("the pattern of %s: %w", l.Name, err)
	}
	columns, err := fixed.Place(l.Columns, 0)
	if err != nil {
		return next, nil, fmt.Errorf("%s: %w", l.Name, err)
	}
	var groups []int
	for group, name := range pattern.SubexpNames() {
		if name != "" {
			groups, names = append(groups, group), append(names, name)
		}
	}
	if names = append(names, fixed.Names(columns)...); l.Role == Ignore && names != nil {
		return next, nil, fmt.Errorf("%s is ignored, so it can have no fields", l.Name)
	}
	next = level{name: l.Name, matches: pattern.Match, fields: len(names), record: l.Role == Detail}
	next.cutter = func(charset format.Charset) cut {
		cutter := fixed.NewCutter(columns, fixed.NewRuler(false, charset))
		cutter.Torn, cutter.Gaps = isOneNumber, true
		return func(data []byte, start, end int, spans []int64) string {
			if groups != nil {
				cutGroups(pattern, groups, data[start:end], start, spans)
			}
			_, cause := cutter.Cut(data, start, end, spans[len(groups):])
			return cause
		}
	}
	return next, names, nil
}

// cutGroups sets the spans of a line's groups, less their padding. The line stands at an offset.
func cutGroups(pattern *regexp.Regexp, groups []int, line []byte, offset int, spans []int64) {
	found := pattern.FindSubmatchIndex(line)
	for i, group := range groups {
		if spans[i] = 0; found[2*group] >= 0 {
			text := line[found[2*group]:found[2*group+1]]
			if value := bytes.TrimSpace(text); len(value) > 0 {
				from := offset + found[2*group] + cap(text) - cap(value)
				spans[i] = column.Span(from, from+len(value))
			}
		}
	}
}

// isOneNumber reports whether a border between two bytes would take digits or a sign off a number.
func isOneNumber(before, after byte) bool {
	digit := func(c byte) bool { return c-'0' <= 9 }
	mark := func(c byte) bool { return digit(c) || bytes.IndexByte([]byte(".,-()"), c) >= 0 }
	return digit(before) && mark(after) || mark(before) && digit(after)
}
