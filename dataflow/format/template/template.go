// Package template writes records as text of any shape, in which their values stay values.
package template

import (
	"fmt"
	"regexp"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A piece is literal text, and then a value.
type piece struct {
	text string
	// field is an index of the layout, or one of the constants.
	field    int
	spelling column.Spelling
	escape   escaper
	null     string
}

// These stand for a field.
const (
	nothing = -1 - iota
	counter // the record's number, or in the footer the last one
)

var placeholder = regexp.MustCompile(`\{\{([^{}\n]*)\}\}`)

// parse reads a template that follows some literal text, which it returns with its own.
func (t Target) parse(source, before string, counters ...string) (pieces []piece, after string, err error) {
	source = strings.ReplaceAll(strings.TrimSuffix(strings.ReplaceAll(source, "\r\n", "\n"), "\n"), "\n", t.LineEnd)
	at := 0
	for _, found := range placeholder.FindAllStringSubmatchIndex(source, -1) {
		p := piece{text: source[at:found[0]], field: counter}
		inner := source[found[2]:found[3]]
		before, at = before+p.text, found[1]
		switch name := strings.TrimSpace(inner); {
		case name == "#open":
			p.text, p.field, before = p.text+"{{", nothing, before+"{{"
		case len(counters) > 0 && name == counters[0]:
		case name == "#count" || name == "#number":
			return nil, "", fmt.Errorf("{{#number}} can stand only in the record, and {{#count}} only in the footer")
		default:
			if err := t.bind(&p, name, before); err != nil {
				return nil, "", fmt.Errorf("{{%s}}: %w", inner, err)
			}
		}
		pieces, before = append(pieces, p), t.Escape.unsettled(before+"x")
	}
	return append(pieces, piece{text: source[at:], field: nothing}), before + source[at:] + "\n", nil
}

// bind finds the field and format of a placeholder, and how to escape it where it stands.
func (t Target) bind(p *piece, name, before string) (err error) {
	var pattern string
	if p.field, pattern = t.fieldOf(name); p.field < 0 {
		return fmt.Errorf("there is no such field; the records have %s", format.List(t.Layout.Names()))
	}
	field := t.Layout[p.field]
	if pattern != "" {
		field.Format = pattern
	}
	if p.spelling, err = column.NewSpelling(field.Type.Kind, field.Format); err != nil {
		return err
	}
	p.escape, p.null, err = t.Escape.at(before, field)
	return err
}

// fieldOf returns the field that a placeholder names, or -1, and the format after its colon.
func (t Target) fieldOf(name string) (field int, pattern string) {
	field = t.Layout.Index(name)
	for at := len(name); field < 0; {
		if at = strings.LastIndexByte(name[:at], ':'); at < 0 {
			break
		}
		field, pattern = t.Layout.Index(strings.TrimSpace(name[:at])), strings.TrimSpace(name[at+1:])
	}
	return field, pattern
}

// uses reports whether some placeholder names a field.
func (t Target) uses(field int) bool {
	for part := range strings.SplitSeq(t.Header+"\n"+t.Record+"\n"+t.Footer, "{{") {
		inner, _, closed := strings.Cut(strings.TrimLeft(part, "{"), "}}")
		if inner = strings.TrimSpace(inner); closed && strings.HasPrefix(inner, t.Layout[field].Name) {
			if named, _ := t.fieldOf(inner); named == field {
				return true
			}
		}
	}
	return false
}
