// Package parquet reads and writes Parquet files, flat or nested. The library
// deals with encodings and compression; this package with types and levels.
package parquet

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"sluice/dataflow/column"
)

// A node is a field as a file has it. A value is there from the definition level
// present on, and a collection has an item from that of its only child's slot.
type node struct {
	column.Field
	present  byte
	slot     slot
	children []*node
	leaf     *leaf
	// wraps says that a member has no level of its own, and only holds an item's bare value.
	wraps bool
}

// A slot says which entries of a leaf's levels stand for a node's values, null or not.
type slot struct{ definition, repetition byte }

// notesKey names the metadata with what Parquet's types cannot say, for each field by its path.
const notesKey = "sluice.fields"

type note struct {
	AnyScale bool   `json:"any_scale,omitempty"`
	Path     string `json:"path,omitempty"`
}

func noteKey(path []string) string { return strings.Join(path, "/") }

// A schema turns a file's columns into nodes.
type schema struct {
	Options
	notes map[string]note
}

func (o Options) nodesOf(file *parquet.File) ([]*node, error) {
	s := schema{Options: o}
	if text, ok := file.Lookup(notesKey); ok {
		_ = json.Unmarshal([]byte(text), &s.notes) // the file reads without them
	}
	root, err := s.member(file.Root(), slot{})
	return root.children, err
}

func (s schema) field(c *parquet.Column, at slot) (n *node, err error) {
	if c.Repeated() {
		n, err = s.collection(c, c, at, byte(c.MaxDefinitionLevel()-1))
	} else {
		n, err = s.value(c, at)
	}
	if err == nil {
		n.Name, n.Path = c.Name(), s.notes[noteKey(c.Path())].Path
	}
	return n, err
}

// value is one of a column's values, however often it repeats.
func (s schema) value(c *parquet.Column, at slot) (*node, error) {
	if c.Depth() > 2*column.MaxDepth {
		return nil, fmt.Errorf("the column %s nests more than %d deep", column.Quote(c.Path()[0]), column.MaxDepth)
	} else if c.Leaf() {
		l := s.leafOf(c, at)
		return &node{Field: column.Field{Type: l.t, Empty: l.decode == nil}, present: byte(c.MaxDefinitionLevel()), slot: at, leaf: l}, nil
	}
	annotation, inner := logicalType(c), c.Columns()
	_, isList := annotation.(*format.ListType)
	_, isMap := annotation.(*format.MapType)
	if !isList && !isMap || len(inner) != 1 || !inner[0].Repeated() {
		return s.member(c, at)
	}
	// Older writers have no group between a list and its items, and are told by these names.
	repeated, item := inner[0], inner[0]
	if isList && len(repeated.Columns()) == 1 && !repeated.Columns()[0].Repeated() && repeated.Name() != "array" && repeated.Name() != c.Name()+"_tuple" {
		item = repeated.Columns()[0]
	}
	return s.collection(repeated, item, at, byte(c.MaxDefinitionLevel()))
}

func logicalType(c *parquet.Column) format.LogicalTypeValue {
	if annotation := c.Type().LogicalType(); annotation != nil {
		return annotation.Value
	}
	return nil
}

func (s schema) member(c *parquet.Column, at slot) (*node, error) {
	n := &node{present: byte(c.MaxDefinitionLevel()), slot: at}
	var fields column.Layout
	taken := map[string]bool{}
	for _, inner := range c.Columns() {
		child, err := s.field(inner, at)
		if err != nil {
			return n, err
		}
		if taken[child.Name] {
			child.Name = fields.UnusedName(child.Name)
		}
		taken[child.Name] = true
		n.children, fields = append(n.children, child), append(fields, child.Field)
	}
	if len(fields) == 0 {
		return n, fmt.Errorf("the group %s has no columns", column.Quote(c.Name()))
	}
	n.Type = column.MemberType(fields)
	return n, nil
}

func (s schema) collection(repeated, item *parquet.Column, at slot, present byte) (*node, error) {
	each := slot{byte(repeated.MaxDefinitionLevel()), byte(repeated.MaxRepetitionLevel())}
	items, err := s.value(item, each)
	if err != nil {
		return nil, err
	}
	if items.Type.Kind != column.Member {
		items.Name, items.Path = column.BareName, column.SelfPath
		items = &node{Field: column.Field{Type: column.MemberType(column.Layout{items.Field})}, slot: each, children: []*node{items}, wraps: true}
	}
	return &node{Field: column.Field{Type: items.Type.Collection()}, present: present, slot: at, children: []*node{items}}, nil
}

func (n *node) leaves() (all []*leaf) {
	if n.leaf != nil {
		return []*leaf{n.leaf}
	}
	for _, child := range n.children {
		all = append(all, child.leaves()...)
	}
	return all
}

// assemble makes a node's values of the next pieces, one for each leaf, and returns those that are left.
func (n *node) assemble(a *column.Arena, pieces []*piece) (*column.Vector, []*piece) {
	first := pieces[0]
	if n.leaf != nil {
		return first.take(a), pieces[1:]
	}
	parts := make([]*column.Vector, len(n.children))
	for i, child := range n.children {
		parts[i], pieces = child.assemble(a, pieces)
	}
	var v *column.Vector
	if n.Type.Kind == column.Member {
		v = column.Pack(a, n.Type, parts, parts[0].Len())
	} else {
		v = column.Collect(a, parts[0], first.ends(a, n.slot, n.children[0].slot))
	}
	if n.wraps || n.present <= n.slot.definition {
		return v, pieces
	}
	row := 0
	for i, level := range first.definitions {
		if first.fills(i, n.slot) {
			if level < n.present {
				v.SetNull(row)
			}
			row++
		}
	}
	return v, pieces
}
