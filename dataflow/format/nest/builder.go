// Package nest holds what the formats of nested records share: a window on a
// file's text, a builder of nested columns, and the survey behind a proposal.
package nest

import (
	"bytes"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Builder collects the records of one block column by column, as text, and then gives them their types.
type Builder struct {
	// Fields follow the layout.
	Fields []*Node
	// Text is what the leaves' spans point into. It may be appended to.
	Text *[]byte
	// NullWords are the texts that stand for no value.
	NullWords []string
	// NoNullCollections makes an empty collection of one that was never started.
	NoNullCollections bool

	arena  *column.Arena
	lines  *column.Vector
	faults []format.Fault

	omissions Omissions
	leftOut   []column.Message
}

// A Node collects the values of one field. Its rows are those of the record,
// or of the nearest collection's items. A row that is never set is null.
type Node struct {
	column.Field
	// Dotted is the way to it from the record, such as Orders.Address.City.
	Dotted string
	// Fields are those of a member, and Item is the member that stands for a collection's items.
	Fields []*Node
	Item   *Node
	// Plain takes the values that are spelled plainly whatever the format. It is the node itself without one.
	Plain *Node

	cells  *column.Vector // a leaf's spans, or how many items a collection has had by the end of each row
	items  int
	faults []format.Fault
}

// These stand among a node's cells for null.
const (
	unset = -1
	void  = -2
)

// NewBuilder starts a block whose bytes are text.
func NewBuilder(a *column.Arena, layout column.Layout, text *[]byte) *Builder {
	b := &Builder{Text: text, arena: a, lines: a.Vector(column.Integer.Type(), 0)}
	b.Fields = b.nodes(layout, "")
	return b
}

func (b *Builder) nodes(layout column.Layout, prefix string) []*Node {
	nodes := make([]*Node, len(layout))
	for i, field := range layout {
		nodes[i] = b.node(field, prefix+field.Name)
	}
	return nodes
}

func (b *Builder) node(field column.Field, dotted string) *Node {
	n := &Node{Field: field, Dotted: dotted, cells: b.arena.Vector(column.Text.Type(), 0)}
	switch n.Plain = n; {
	case field.Type.Kind == column.Member:
		n.Fields = b.nodes(field.Type.Fields(), dotted+".")
	case field.Type.Kind == column.Collection:
		n.Item = b.node(column.Field{Type: field.Type.Item()}, dotted)
	case field.Format != "" && !field.Type.Kind.IsTemporal():
		n.Plain = b.node(column.Field{Type: field.Type}, dotted)
	}
	return n
}

func countFields(layout column.Layout) int {
	count := len(layout)
	for _, field := range layout {
		count += countFields(field.Type.Fields())
	}
	return count
}

// Record starts a record, and returns its row.
func (b *Builder) Record(line int64) int {
	b.lines.Values = append(b.lines.Values, line)
	return len(b.lines.Values) - 1
}

// LeaveOut warns of something in the last record that no field reads.
func (b *Builder) LeaveOut(file format.File, what string) {
	b.leftOut = b.omissions.Note(b.leftOut, file, b.lines.Values[b.lines.Len()-1], what+" is not in the layout, and is left out")
}

// Keep adds to Text, and returns the span.
func (b *Builder) Keep(text []byte) int64 {
	*b.Text = append(*b.Text, text...)
	return column.Span(len(*b.Text)-len(text), len(*b.Text))
}

// Spoil makes every field of the last record null, with an error in place of those that it had.
func (b *Builder) Spoil(text []byte, cause string) {
	row := b.lines.Len() - 1
	for _, n := range b.Fields {
		n.truncate(row)
	}
	if last := len(b.faults) - 1; last >= 0 && b.faults[last].Row == row {
		b.faults = b.faults[:last]
	}
	b.faults = append(b.faults, format.Fault{Row: row, Text: string(text), Cause: cause})
}

// Drop forgets the last record.
func (b *Builder) Drop() {
	b.Spoil(nil, "")
	b.lines.Values, b.faults = b.lines.Values[:b.lines.Len()-1], b.faults[:len(b.faults)-1]
}

// Set gives a leaf the span of its text, or says that a member is there. The row is past all that were set.
func (n *Node) Set(row int, span int64) {
	cells := n.cells
	for len(cells.Values) < row {
		cells.Values = append(cells.Values, unset)
	}
	cells.Values = append(cells.Values, span)
}

// SetNull is Set for a null, which Has tells from a row that was not set.
func (n *Node) SetNull(row int) { n.Set(row, void) }

// Has reports whether the row has been set.
func (n *Node) Has(row int) bool { return len(n.cells.Values) > row }

// Start says that a collection is there, so far without items.
func (n *Node) Start(row int) { n.Set(row, int64(n.items)) }

// Add gives a collection that was started one more item, and returns its row in Item.
func (n *Node) Add(row int) int {
	n.items++
	n.cells.Values[row] = int64(n.items)
	return n.items - 1
}

// Fail makes a leaf or a member null in its last row or a later one, with an error.
func (n *Node) Fail(row int, text, cause string) {
	if !n.Has(row) {
		n.SetNull(row)
	}
	n.cells.Values[row] = void
	if last := len(n.faults) - 1; last < 0 || n.faults[last].Row != row {
		n.faults = append(n.faults, format.Fault{Row: row, Field: n.Dotted, Text: text, Cause: cause})
	}
}

func (n *Node) truncate(rows int) {
	n.cells.Values = n.cells.Values[:min(rows, n.cells.Len())]
	for len(n.faults) > 0 && n.faults[len(n.faults)-1].Row >= rows {
		n.faults = n.faults[:len(n.faults)-1]
	}
	for _, field := range n.Fields {
		field.truncate(rows)
	}
	if n.Plain != n {
		n.Plain.truncate(rows)
	}
	if n.Item != nil {
		for n.cells.Len() > 0 && n.cells.Values[n.cells.Len()-1] < 0 {
			n.cells.Values = n.cells.Values[:n.cells.Len()-1]
		}
		if n.items = 0; n.cells.Len() > 0 {
			n.items = int(n.cells.Values[n.cells.Len()-1])
		}
		n.Item.truncate(n.items)
	}
}

// Records ends the block.
func (b *Builder) Records(file format.File) format.Records {
	*b.Text = slices.Grow(*b.Text, format.Slack)
	rows := b.lines.Len()
	columns := b.vectors(b.Fields, rows)
	return format.Records{File: file.Label(), Faults: b.faults, Omissions: b.leftOut, Batch: column.Batch{Len: rows, Origins: b.lines, Columns: columns}}
}

func (b *Builder) vectors(nodes []*Node, rows int) []*column.Vector {
	vectors := make([]*column.Vector, len(nodes))
	for i, n := range nodes {
		vectors[i] = b.vector(n, rows)
	}
	return vectors
}

// vector returns a node's values, and adds its faults to the builder's, in its own rows.
func (b *Builder) vector(n *Node, rows int) (v *column.Vector) {
	if rows > 0 && !n.Has(rows-1) {
		n.SetNull(rows - 1)
	}
	b.faults = append(b.faults, n.faults...)
	switch n.Type.Kind {
	case column.Member:
		v = column.Pack(b.arena, n.Type, b.vectors(n.Fields, rows), rows)
	case column.Collection:
		if v = b.collections(n); b.NoNullCollections {
			return v
		}
	default:
		return b.leaves(n, rows)
	}
	setNulls(v, n.cells.Values)
	return v
}

func setNulls(v *column.Vector, cells []int64) {
	for row, cell := range cells {
		if cell < 0 {
			v.SetNull(row)
		}
	}
}

func (b *Builder) collections(n *Node) *column.Vector {
	ends, end := b.arena.Rows(n.cells.Len()), int64(0)
	for row, cell := range n.cells.Values {
		end = max(end, cell)
		ends[row] = int32(end)
	}
	before := len(b.faults)
	items := b.vector(n.Item, n.items)
	for i := before; i < len(b.faults); i++ {
		b.faults[i].Row = column.OwnerOf(ends, b.faults[i].Row)
	}
	return column.Collect(b.arena, items, ends)
}

func (b *Builder) leaves(n *Node, rows int) *column.Vector {
	text := b.arena.View(column.Text.Type(), rows, *b.Text)
	copy(text.Values, n.cells.Values)
	setNulls(text, n.cells.Values)
	for row := 0; row < rows && len(b.NullWords) > 0; row++ {
		if isNullWord(b.NullWords, text.Text(row)) {
			text.SetNull(row)
		}
	}
	spelling, _ := column.NewSpelling(n.Type.Kind, n.Format) // the layout has been checked
	v := column.Conversion{To: n.Type, Spelling: spelling}.Apply(b.arena, text, func(row int, text, cause string) {
		b.faults = append(b.faults, format.Fault{Row: row, Field: n.Dotted, Text: text, Cause: cause + format.NullAdvice(text)})
	})
	for row := 0; row < rows && n.Type.Kind == column.Binary; row++ {
		if !text.IsNull(row) && len(text.Text(row)) == 0 { // no bytes, which is not no value
			v.Nulls[row] = false
		}
	}
	if n.Plain != n && n.Plain.cells.Len() > 0 {
		plain := b.vector(n.Plain, rows)
		for row := range rows {
			if !plain.IsNull(row) {
				v.Nulls[row] = false
				v.Set(row, plain, row)
			}
		}
	}
	return v
}

func isNullWord(words []string, text []byte) bool {
	return slices.ContainsFunc(words, func(word string) bool { return word == string(bytes.TrimSpace(text)) })
}
