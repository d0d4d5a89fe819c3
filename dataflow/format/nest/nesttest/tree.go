// Package nesttest spells nested layouts and runs cases of nested files, for tests.
package nesttest

import (
	"fmt"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format/formattest"
)

// Tree is formattest.Layout for nested fields: "id:integer<@, to{city}, lines[qty:integer, note<a/b]".
// Braces hold a member's fields, brackets a collection's, and a path follows <.
func Tree(fields string) (layout column.Layout) {
	depth, start, open, closed := 0, 0, -1, -1
	for i, c := range fields + ", " {
		switch {
		case c == '<' && depth == 0:
			closed = max(closed, start)
		case strings.ContainsRune("{[", c):
			if depth++; depth == 1 && closed < start {
				open = i
			}
		case strings.ContainsRune("}]", c):
			if depth--; depth == 0 && closed < start {
				closed = i
			}
		case depth == 0 && i > start && strings.HasPrefix((fields + ", ")[i:], ", "):
			layout = append(layout, treeField(fields[start:i], open-start, closed-start))
			start = i + 2
		}
	}
	return layout
}

func treeField(text string, open, closed int) column.Field {
	if open < 0 {
		flat, path, _ := strings.Cut(text, "<")
		field := formattest.Layout(flat)[0]
		field.Path = path
		return field
	}
	field := column.Field{Name: text[:open], Type: column.MemberType(Tree(text[open+1 : closed])), Path: strings.TrimPrefix(text[closed+1:], "<")}
	if text[open] == '[' {
		field.Type = field.Type.Collection()
	}
	return field
}

// DescribeTree is the reverse of Tree.
func DescribeTree(layout column.Layout) string {
	fields := make([]string, len(layout))
	for i, f := range layout {
		switch fields[i] = formattest.Describe(layout[i : i+1]); f.Type.Kind {
		case column.Member:
			fields[i] = fmt.Sprintf("%s{%s}", f.Name, DescribeTree(f.Type.Fields()))
		case column.Collection:
			fields[i] = fmt.Sprintf("%s[%s]", f.Name, DescribeTree(f.Type.Fields()))
		}
		if f.Path != "" {
			fields[i] += "<" + f.Path
		}
	}
	return strings.Join(fields, ", ")
}
