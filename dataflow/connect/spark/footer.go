package spark

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"sluice/dataflow/column"
	"sluice/dataflow/format/parquet"
)

// footer stands for a large Parquet file. It has the columns that Spark finds in that, and a record that cannot be read.
func (s *session) footer(ctx context.Context, address string) (*io.SectionReader, error) {
	t, err := s.query(ctx, limited(read("parquet", address), 0))
	if err != nil {
		return nil, err
	}
	defer t.Close()
	table, err := t.next()
	if err != nil {
		return nil, err
	}
	var target parquet.Target
	if target.Layout, err = layoutOf(table.Schema().Fields()); err != nil {
		return nil, err
	}
	a, record := new(column.Arena), column.Batch{Len: 1}
	for _, field := range target.Layout {
		record.Columns = append(record.Columns, a.Nulls(field.Type, 1))
	}
	var file bytes.Buffer
	w, err := target.Create(&file, nil)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if err = w.Encode(a, &record)(); err == nil {
		err = w.Finish()
	}
	if err != nil {
		return nil, err
	}
	const head, end = 16, 8 // the bytes that tell a format, which end within the header of the first page, and those behind the footer
	data := file.Bytes()
	start := int64(len(data)-end) - int64(binary.LittleEndian.Uint32(data[len(data)-end:]))
	return io.NewSectionReader(excerpt{data, head, start}, 0, int64(len(data))), nil
}

func layoutOf(fields []arrow.Field) (layout column.Layout, _ error) {
	for _, field := range fields {
		t, known := typeOf(field.Type)
		if !known {
			return nil, fmt.Errorf("its column %s has the type %v, and %w", field.Name, field.Type, errLarge)
		}
		layout = append(layout, column.Field{Name: field.Name, Type: t})
	}
	return layout, nil
}

func typeOf(t arrow.DataType) (_ column.Type, known bool) {
	switch t := t.(type) {
	case *arrow.Decimal128Type:
		if t.Precision == column.MaxDigits && t.Scale == parquet.AnyScalePlaces { // Sluice stores one without a scale so, with a note that Spark does not show
			return column.Decimal.Type(), true
		}
		return column.DecimalType(int(t.Scale)), true
	case *arrow.StructType:
		layout, err := layoutOf(t.Fields())
		return column.MemberType(layout), err == nil
	case *arrow.ListType:
		item, known := typeOf(t.Elem())
		if item.Kind != column.Member {
			item = column.MemberType(column.Layout{{Name: column.BareName, Path: column.SelfPath, Type: item}})
		}
		return item.Collection(), known
	case *arrow.TimestampType:
		if t.TimeZone == "" {
			return column.DateTime.Type(), true
		}
		return column.Instant.Type(), true
	}
	kind, known := map[arrow.Type]column.Kind{
		arrow.STRING: column.Text, arrow.BOOL: column.Boolean, arrow.FLOAT64: column.Float, arrow.DATE32: column.Date,
		arrow.INT8: column.Integer, arrow.INT16: column.Integer, arrow.INT32: column.Integer, arrow.INT64: column.Integer,
	}[t.ID()]
	return kind.Type(), known
}
