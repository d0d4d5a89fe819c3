package parquet

import (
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
		if n.leaf == nil || n.Type != s.Layout[i].Type || n.Type.Scale == column.AnyScale || !isCommon(n.leaf.source) {
			return nil, nil
		}
		columns = append(columns, n.leaf.source.Name())
	}
	return columns, r.warnings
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
