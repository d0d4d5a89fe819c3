package sqlgen

import (
	"fmt"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format/json"
)

// isBare reports whether JSON has a field's values without quotes.
func isBare(f column.Field) bool {
	return f.Format == "" && (f.Type.Kind.IsNumber() || f.Type.Kind == column.Boolean)
}

// ReadJSON makes records of a segment's lines. It vouches for objects whose keys are fields, in the layout's order.
func (s *Segment) ReadJSON(layout column.Layout) {
	const between = "\x01" // which JSON writes as an escape
	pattern, groups := `\A *\{ *`, ""
	for i, field := range layout {
		form := `"(?:[^"\\\x00-\x1f]++|\\["\\/nrt]|\\u(?![dD][89a-fA-F])\p{XDigit}{4})*+"`
		if field.Type.Kind == column.Boolean && isBare(field) {
			form = "true|false"
		} else if isBare(field) {
			form = `-?(?:0|[1-9]\d*+)(?:\.\d++)?(?:[eE][-+]?\d++)?`
		}
		pattern += `(?:` + escaped(string(column.AppendJSONString(nil, []byte(field.Name)))) + ` *: *(?:null|(` + form + `)) *(?:, *(?=")|(?=\})))?+`
		groups += fmt.Sprint("$", i+1, between)
	}
	parts := s.let("split(regexp_replace(value, %s, %s), %s, -1)", text(pattern+`\} *\z`), text(groups), text(between))
	s.doubts = append(s.doubts, "contains(value, "+text(between)+")", fmt.Sprintf("size(%s) <> %d", parts, len(layout)+1))
	s.fields(layout, func(i int) value {
		raw := s.let("get(%s, %d)", parts, i)
		inner := fmt.Sprintf("IF(contains(%s, %s), get(from_json('[' || %[1]s || ']', 'array<string>'), 0), substr(%[1]s, 2, length(%[1]s) - 2))", raw, text(`\`))
		if isBare(layout[i]) {
			inner = raw
		}
		return value{sql: s.let("IF(%s = '', NULL, %s)", raw, inner), Type: column.Text.Type()}
	})
}

// objects is the line of each record in JSON Lines.
func (s *sheet) objects(t json.Target, columns []int, in Shape) string {
	if t.Style != json.Lines {
		return ""
	}
	parts := make([]string, len(columns))
	for i, field := range t.Layout {
		sql := s.let("%s", s.spell(in.value(columns[i]), field.Format))
		if field.Type.Kind == column.Text || field.Format != "" {
			plain := fmt.Sprintf("replace(replace(%s, %s, %s), '\"', %s)", sql, text(`\`), text(`\\`), text(`\"`))
			all := plain
			for c := range byte(' ') {
				all = fmt.Sprintf("replace(%s, %s, %s)", all, text(string(rune(c))), text(strings.Trim(string(column.AppendJSONString(nil, []byte{c})), `"`)))
			}
			sql = fmt.Sprintf("IF(%s RLIKE %s, %s, %s)", sql, text(`[\x00-\x1f]`), all, plain)
		}
		if !isBare(field) {
			sql = `'"' || ` + sql + ` || '"'`
		}
		parts[i] = text(string(column.AppendJSONString(nil, []byte(field.Name)))+":") + " || coalesce(" + sql + ", 'null')"
	}
	return "'{' || concat_ws(',', " + strings.Join(parts, ", ") + ") || '}'"
}
