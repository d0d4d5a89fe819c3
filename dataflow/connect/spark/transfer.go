package spark

// This file carries records to Spark and back, as Arrow.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/sqlgen"
)

const (
	// Records are sent in pieces. Spark's driver holds them all, so there is a limit.
	pieceSize = 8 << 20
	mostSent  = 256 << 20
)

// A batch is records with their places in the order.
type batch struct {
	column.Batch
	places []int64
}

// tables is the answer to a query.
type tables struct {
	*answer
	reader *ipc.Reader
}

// next returns a table that holds until the next call, or io.EOF.
func (t *tables) next() (arrow.Record, error) {
	for t.reader == nil || !t.reader.Next() {
		if t.reader != nil && t.reader.Err() != nil {
			return nil, t.reader.Err()
		}
		m, err := t.answer.next()
		m.each(2, func(arrowBatch message, _ uint64) {
			arrowBatch.each(2, func(data message, _ uint64) { t.reader, err = ipc.NewReader(bytes.NewReader(data)) })
		})
		if err != nil {
			return nil, err
		}
	}
	return t.reader.Record(), nil
}

// integers answers a query for integers, row by row.
func (s *session) integers(ctx context.Context, query string) (rows [][]int64, err error) {
	a, err := s.query(ctx, query)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	for t := (tables{answer: a}); ; {
		table, err := t.next()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		for i := range int(table.NumRows()) {
			var row []int64
			for _, values := range table.Columns() {
				row = append(row, values.(*array.Int64).Value(i))
			}
			rows = append(rows, row)
		}
	}
}

func (s *session) count(ctx context.Context, query string) (int64, error) {
	rows, err := s.integers(ctx, query)
	if err != nil {
		return 0, err
	}
	return rows[0][0], nil
}

// A fetching is a relation's records on their way here.
type fetching struct {
	tables
	sqlgen.Shape
	last int64
}

func (s *session) fetch(ctx context.Context, r sqlgen.Relation) (*fetching, error) {
	a, err := s.query(ctx, r.Fetch())
	return &fetching{tables{answer: a}, r.Shape, -1}, err
}

// next returns records in which the columns that are not read are null.
func (f *fetching) next(a *column.Arena) (batch, error) {
	table, err := f.tables.next()
	if err != nil {
		return batch{}, err
	}
	b := batch{Batch: column.Batch{Len: int(table.NumRows()), Columns: make([]*column.Vector, len(f.Types))}}
	b.places, b.Origins = vectorOf(a, table.Column(0), column.Integer.Type()).Values, vectorOf(a, table.Column(1), column.Integer.Type())
	if marks := table.Column(2); marks.NullN() < b.Len {
		b.Marks = vectorOf(a, marks, column.Binary.Type())
	}
	for i, c := range f.Columns {
		b.Columns[c] = vectorOf(a, table.Column(3+i), f.Types[c])
	}
	for c, t := range f.Types {
		if b.Columns[c] == nil {
			b.Columns[c] = a.Nulls(t, b.Len)
		}
	}
	for _, place := range b.places {
		if place < f.last {
			return batch{}, &serverError{f.Address, "it gave records out of order"}
		}
		f.last = place
	}
	return b, nil
}

func vectorOf(a *column.Arena, values arrow.Array, t column.Type) *column.Vector {
	if t.Kind == column.Decimal {
		return column.Conversion{To: t}.Apply(a, vectorOf(a, values, column.Text.Type()), func(_ int, _, cause string) { panic(cause) })
	}
	v := a.Vector(t, values.Len())
	for i := range v.Values {
		switch values := values.(type) {
		case *array.Int64:
			v.Values[i] = values.Value(i)
		case *array.Float64:
			v.SetFloat(i, values.Value(i))
		case *array.Binary:
			v.SetText(i, values.Value(i))
		}
		if values.IsNull(i) {
			v.SetNull(i)
		}
	}
	return v
}

// collect fetches a small relation whole.
func (s *session) collect(ctx context.Context, r sqlgen.Relation) (batches []batch, err error) {
	f, err := s.fetch(ctx, r)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	for {
		b, err := f.next(new(column.Arena))
		switch {
		case errors.Is(err, io.EOF):
			return batches, nil
		case err != nil:
			return nil, err
		case b.Len > 0:
			batches = append(batches, b)
		}
	}
}

// A feed is a reader of records that need no decoding.
type feed struct {
	next  func(*column.Arena) (format.Records, error)
	close func() error
}

func (f feed) Next(a *column.Arena) (format.Block, error) {
	records, err := f.next(a)
	return func() (format.Records, error) { return records, nil }, err
}

func (feed) Progress() float64 { return 0 }
func (f feed) Close() error    { return f.close() }

// A sending is records on their way to Spark.
type sending struct {
	*run
	sqlgen.Shape
	builder *array.RecordBuilder
	views   []string
	size    int // of the piece
	marked  bool
}

func (r *run) send(shape sqlgen.Shape) *sending {
	carriers := map[column.Kind]arrow.DataType{column.Integer: arrow.PrimitiveTypes.Int64, column.Float: arrow.PrimitiveTypes.Float64, column.Binary: arrow.BinaryTypes.Binary}
	fields := []arrow.Field{{Name: "o", Type: carriers[column.Integer]}, {Name: "g", Type: carriers[column.Integer]}, {Name: "m", Type: carriers[column.Binary], Nullable: true}}
	for _, c := range shape.Columns {
		fields = append(fields, arrow.Field{Name: fmt.Sprint("c", c), Type: carriers[sqlgen.Carrier(shape.Types[c])], Nullable: true})
	}
	return &sending{run: r, Shape: shape, builder: array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(fields, nil))}
}

// add takes record i of a batch that has just the shape's columns.
func (s *sending) add(b *column.Batch, i int, place int64, origin column.Origin) error {
	s.builder.Field(0).(*array.Int64Builder).Append(place)
	s.builder.Field(1).(*array.Int64Builder).Append(int64(origin))
	if b.Marks == nil || len(b.Marks.Text(i)) == 0 {
		s.builder.Field(2).AppendNull()
	} else {
		s.marked = true
		s.put(s.builder.Field(2), b.Marks, i)
	}
	for c, v := range b.Columns[:len(s.Columns)] {
		if !sqlgen.Holds(v, i) {
			return errors.New(sqlgen.TooWide(v.String(i)))
		}
		s.put(s.builder.Field(3+c), v, i)
	}
	if s.size += 8 * (3 + len(s.Columns)); s.size < pieceSize {
		return nil
	}
	return s.flush()
}

func (s *sending) put(to array.Builder, v *column.Vector, i int) {
	if v.IsNull(i) {
		to.AppendNull()
		return
	}
	switch to := to.(type) {
	case *array.Int64Builder:
		to.Append(v.Values[i])
	case *array.Float64Builder:
		to.Append(v.Float(i))
	case *array.BinaryBuilder:
		before := to.DataLen()
		if v.Type.Kind == column.Decimal {
			to.AppendString(v.String(i))
		} else {
			to.Append(v.Text(i))
		}
		s.size += to.DataLen() - before
	}
}

func (s *sending) flush() error {
	if s.sent += s.size; s.sent > mostSent {
		return fmt.Errorf("a run sends at most %d MiB to Spark, and this one needs more; Spark reads by itself only Parquet files of plain types, and JSON Lines and delimited files that are UTF-8, not packed, and have no line end in a value", mostSent>>20)
	}
	var data bytes.Buffer
	writer := ipc.NewWriter(&data, ipc.WithSchema(s.builder.Schema()))
	if err := errors.Join(writer.Write(s.builder.NewRecord()), writer.Close()); err != nil {
		return err
	}
	s.views, s.size = append(s.views, s.newView()), 0
	return s.name(s.ctx, s.views[len(s.views)-1], arrowRelation(data.Bytes()))
}

func (s *sending) end() (sqlgen.Relation, error) {
	err := s.flush()
	return sqlgen.Sent(s.views, s.Shape, s.marked), err
}
