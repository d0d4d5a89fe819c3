package parquet

import (
	"slices"

	"github.com/parquet-go/parquet-go"
	schemas "github.com/parquet-go/parquet-go/format"

	"sluice/dataflow/column"
)

// Share names each field's column for another engine, and gives the file's warnings. It names
// none unless every column has its field's type, stored in a way that all readers agree on.
func (s Source) Share() (columns []string, warnings []column.Message) {
	r, err := s.open()
	if err != nil {
		return nil, nil
	}
	defer r.Close()
	if r.bind() != nil || !s.IsPlain() {
		return nil, nil
	}
	for i, n := range r.nodes {
		if n.storedType() != s.Layout[i].Type || n.isRare() {
			return nil, nil
		}
		for n.leaf == nil {
			n = n.children[0]
		}
		columns = append(columns, n.leaf.source.Path()[0])
	}
	return columns, r.warnings
}

// storedType is the node's type for a reader that knows nothing of notes, and so gives each decimal a scale.
func (n *node) storedType() column.Type {
	switch n.Type.Kind {
	case column.Collection:
		return n.children[0].storedType().Collection()
	case column.Member:
		fields := slices.Clone(n.Type.Fields())
		for i, child := range n.children {
			fields[i].Type = child.storedType()
		}
		return column.MemberType(fields)
	case column.Decimal:
		if stored, is := logicalType(n.leaf.source).(*schemas.DecimalType); is {
			return column.DecimalType(int(stored.Scale))
		}
	}
	return n.Type
}

func (n *node) isRare() bool {
	return n.leaf != nil && !isCommon(n.leaf.source) || slices.ContainsFunc(n.children, (*node).isRare)
}

func isCommon(c *parquet.Column) bool {
	switch annotation := logicalType(c).(type) {
	case *schemas.StringType, *schemas.DateType, *schemas.TimestampType, *schemas.DecimalType:
		return true
	case *schemas.IntType:
		return annotation.IsSigned
	case nil:
		kind := c.Type().Kind()
		return kind == parquet.Boolean || kind == parquet.Int32 || kind == parquet.Int64 || kind == parquet.Double
	}
	return false
}
