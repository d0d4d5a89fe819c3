package spark

// This file carries records to Spark, as Arrow.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"sluice/dataflow/column"
	"sluice/dataflow/plan"
	"sluice/dataflow/sqlgen"
)

const (
	// Records are sent in pieces. Spark's driver holds them all, so there is a limit.
	pieceSize = 8 << 20
	mostSent  = 256 << 20
)

var errTooMuch = fmt.Errorf("a run sends at most %d MiB to Spark, and this one needs more", mostSent>>20)

// A sending is records on their way to Spark.
type sending struct {
	*run
	sqlgen.Shape
	// port is whose records they are, if they may have decimals.
	port    plan.Port
	builder *array.RecordBuilder
	views   []string
	size    int // of the piece
	marked  bool
	// unfit is the first value that Spark cannot hold.
	unfit string
}

func (r *run) send(shape sqlgen.Shape) *sending {
	fields := []arrow.Field{{Name: "o", Type: arrow.PrimitiveTypes.Int64}, {Name: "g", Type: arrow.PrimitiveTypes.Int64}, carrier("m", column.Binary.Type())}
	for _, c := range shape.Columns {
		fields = append(fields, carrier(fmt.Sprint("c", c), shape.Types[c]))
	}
	return &sending{run: r, Shape: shape, builder: array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(fields, nil))}
}

func (r *run) sendPort(port plan.Port) *sending {
	s := r.send(r.shape(port))
	s.port = port
	return s
}

// fieldOf names a column of a port as the step that made it did. It is empty where that gave no name.
func fieldOf(port plan.Port, c int) string {
	n := port.Node
	switch op := n.Op.(type) {
	case plan.Scan:
		return op.Layout[c].Name
	case plan.Aggregate:
		return op.Measures[c].Field
	case plan.Compute:
		if own := c - len(n.Inputs[0].Types()); own >= 0 {
			return op.Formulas[own].Field
		}
	}
	if sqlgen.IsRecordwise(n.Op) && c < len(n.Inputs[0].Types()) {
		return fieldOf(n.Inputs[0], c)
	}
	return ""
}

func carrier(name string, t column.Type) arrow.Field {
	f := arrow.Field{Name: name, Type: arrow.PrimitiveTypes.Int64, Nullable: true}
	switch {
	case t.Kind == column.Collection:
		f.Type = arrow.ListOfField(carrier("element", t.Item()))
	case t.Kind == column.Member:
		var fields []arrow.Field
		for i, field := range t.Fields() {
			fields = append(fields, carrier(fmt.Sprint("f", i), field.Type))
		}
		f.Type = arrow.StructOf(fields...)
	case sqlgen.Carrier(t) == column.Float:
		f.Type = arrow.PrimitiveTypes.Float64
	case sqlgen.Carrier(t) == column.Binary:
		f.Type = arrow.BinaryTypes.Binary
	}
	return f
}

// add takes a batch that has just the shape's columns. at says where each of its records stands, in turn.
func (s *sending) add(b *column.Batch, at func(row int) spot) error {
	var puts []func(int)
	for c, v := range b.Columns[:len(s.Columns)] {
		puts = append(puts, s.putter(s.builder.Field(3+c), v))
	}
	marks := s.builder.Field(2).(*array.BinaryBuilder)
	for i := range b.Len {
		spot := at(i)
		s.builder.Field(0).(*array.Int64Builder).Append(spot.place)
		s.builder.Field(1).(*array.Int64Builder).Append(int64(spot.origin))
		if s.size += 24; b.Marks == nil || len(b.Marks.Text(i)) == 0 {
			marks.AppendNull()
		} else {
			s.marked, s.size = true, s.size+len(b.Marks.Text(i))
			marks.Append(b.Marks.Text(i))
		}
		for c, put := range puts {
			if put(i); s.unfit != "" {
				return column.Message{Field: fieldOf(s.port, s.Columns[c]), Cause: sqlgen.TooWide(s.unfit)}
			}
		}
		if s.size >= pieceSize {
			if err := s.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// putter returns a function that appends one of a vector's values.
func (s *sending) putter(to array.Builder, v *column.Vector) func(i int) {
	var put func(i int)
	switch to := to.(type) {
	case *array.Int64Builder:
		put = func(i int) { to.Append(v.Values[i]) }
	case *array.Float64Builder:
		put = func(i int) { to.Append(v.Float(i)) }
	case *array.BinaryBuilder:
		texts := v
		if v.Type.Kind == column.Decimal {
			texts = column.Spelling{}.Write(new(column.Arena), v)
		}
		put = func(i int) {
			if !sqlgen.Holds(v, i) {
				s.unfit = cmp.Or(s.unfit, v.String(i))
			}
			s.size += len(texts.Text(i))
			to.Append(texts.Text(i))
		}
	case *array.StructBuilder:
		var fields []func(int)
		for f, values := range column.Fields(new(column.Arena), v) {
			fields = append(fields, s.putter(to.FieldBuilder(f), values))
		}
		put = func(i int) {
			to.Append(true)
			for _, put := range fields {
				put(i)
			}
		}
	case *array.ListBuilder:
		items, ends := column.Items(new(column.Arena), v)
		putItem, starts := s.putter(to.ValueBuilder(), items), append([]int32{0}, ends...)
		put = func(i int) {
			to.Append(true)
			for item := starts[i]; item < ends[i]; item++ {
				putItem(int(item))
			}
		}
	}
	return func(i int) {
		if s.size += 8; v.IsNull(i) {
			to.AppendNull()
		} else {
			put(i)
		}
	}
}

func (s *sending) flush() error {
	if s.sent += s.size; s.sent > mostSent {
		return errTooMuch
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
