package dataflow

import (
	"strings"

	"go.yaml.in/yaml/v4"
)

const nullTag = "!!null"

// A valueReader turns YAML nodes into values.
type valueReader struct {
	*source
	mistakes
	values, size int
	overLimit    bool
	anchored     []*yaml.Node // scalars
	aliased      map[*yaml.Node]bool
	lastNumber   int // see characters
	lastLine     []rune
}

func (r *valueReader) read(node *yaml.Node, depth int) Value {
	if !r.withinLimits(node, depth) {
		return Value{}
	}
	if node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!") {
		r.add(node.Line, `a value that starts with "!" needs quotes: %s`, quote(strings.TrimSpace(node.Tag+" "+node.Value)))
	}
	switch node.Kind {
	case yaml.AliasNode:
		r.aliased[node.Alias] = true
		return r.read(node.Alias, depth+1)
	case yaml.SequenceNode:
		return r.readList(node, depth)
	case yaml.MappingNode:
		return r.readRecord(node, depth)
	}
	if node.Anchor != "" {
		r.anchored = append(r.anchored, node)
	}
	if node.ShortTag() == nullTag && (node.Value == "" || node.Value == "null") {
		return Value{}
	}
	return Value{Shape: Scalar, Text: node.Value, Line: node.Line}
}

func (r *valueReader) withinLimits(node *yaml.Node, depth int) bool {
	r.values++
	r.size += len(node.Value)
	switch {
	case r.overLimit:
	case depth > maxDepth:
		r.overLimit = true
		r.add(node.Line, "values are nested more than %d deep", maxDepth)
	case r.values > maxValues || r.size > 4*maxFileSize:
		r.overLimit = true
		r.add(node.Line, "the flow is too large with its aliases expanded; the limit is %d values and %d MB", maxValues, 4*maxFileSize>>20)
	}
	return !r.overLimit
}

// readWord is read for places where null is meant as the word: in a list, and as an expression.
func (r *valueReader) readWord(node *yaml.Node, depth int) Value {
	value := r.read(node, depth)
	if value.IsAbsent() && node.Kind == yaml.ScalarNode && node.Value != "" {
		return Value{Shape: Scalar, Text: node.Value, Line: node.Line}
	}
	return value
}

func (r *valueReader) readList(node *yaml.Node, depth int) Value {
	list := Value{Shape: List, Line: node.Line}
	for _, child := range node.Content {
		r.checkComment("", child, child)
		if item := r.readWord(child, depth+1); !item.IsAbsent() {
			list.Items = append(list.Items, item)
		}
	}
	return list
}

func (r *valueReader) readRecord(node *yaml.Node, depth int) Value {
	record := Value{Shape: Record, Line: node.Line}
	seen := map[string]int{}
	r.checkCommas(node)
	for i := 0; i < len(node.Content) && !r.overLimit; i += 2 {
		key, child := node.Content[i], node.Content[i+1]
		if key.Kind != yaml.ScalarNode {
			r.add(key.Line, "a key must be plain text; a value in braces or brackets needs quotes")
			continue
		}
		if first, ok := seen[key.Value]; ok {
			r.add(key.Line, "%q is given twice, first on line %d", key.Value, first)
			continue
		}
		seen[key.Value] = key.Line
		r.checkComment(key.Value, key, child)
		r.checkBlockSign(key, child)
		read := r.read
		if key.Value == "expression" || key.Value == "condition" {
			read = r.readWord
		}
		if value := read(child, depth+1); !value.IsAbsent() {
			record.Entries = append(record.Entries, Entry{Key: key.Value, Value: value, Line: key.Line})
		}
	}
	return record
}
