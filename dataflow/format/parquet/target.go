package parquet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	schemas "github.com/parquet-go/parquet-go/format"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Target is a Parquet file to write.
type Target struct {
	Layout column.Layout
	// Compression is snappy, zstd, gzip or none. Left empty, it is snappy.
	Compression string
}

var codecs = map[string]compress.Codec{"snappy": quickSnappy{&parquet.Snappy}, "zstd": &parquet.Zstd, "gzip": &parquet.Gzip, "none": &parquet.Uncompressed}

// quickSnappy compresses as Snappy usually does. The library's tries harder, and takes three times as long.
type quickSnappy struct{ compress.Codec }

func (quickSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}

// AnyScalePlaces is the scale with which a decimal without one is stored.
const AnyScalePlaces = 18

// Check says why the layout cannot be written.
func (t Target) Check() error {
	if count := countLeaves(t.Layout); count > maxColumns {
		return fmt.Errorf("the records have %d columns, and a Parquet file may have at most %d", count, maxColumns)
	}
	return checkFields(t.Layout)
}

// maxColumns is the most that the library reads.
const maxColumns = parquet.MaxColumnIndex + 1

func countLeaves(layout column.Layout) (count int) {
	for _, field := range layout {
		count += max(countLeaves(field.Type.Fields()), 1)
	}
	return count
}

func checkFields(layout column.Layout) error {
	for _, field := range layout {
		if field.Type.Kind.IsNested() && len(field.Type.Fields()) == 0 {
			return fmt.Errorf("%s has no fields, which Parquet cannot hold; leave it out, or make it text", field.Name)
		} else if err := checkFields(field.Type.Fields()); err != nil {
			return err
		}
	}
	return nil
}

// CheckOf returns the check for the flat values within a field, or nil if all can be written.
func (t Target) CheckOf(field int) format.Check {
	if !hasAnyScale(t.Layout[field]) {
		return nil
	}
	return func(v *column.Vector, i int) string {
		if v.Type.Scale != column.AnyScale {
			return ""
		}
		return unfit(v.Dec(i))
	}
}

func hasAnyScale(field column.Field) bool {
	return field.Type.Scale == column.AnyScale || slices.ContainsFunc(field.Type.Fields(), hasAnyScale)
}

func unfit(d column.Dec) string {
	if _, exact, ok := d.Rescale(AnyScalePlaces); exact && ok {
		return ""
	}
	return fmt.Sprintf("%s does not fit the %d digits and %d places in which Parquet keeps a decimal without a scale; give the field a scale",
		d.Trim(), column.MaxDigits-AnyScalePlaces, AnyScalePlaces)
}

// A targetLeaf is one column of values, with the highest of its levels.
type targetLeaf struct {
	physical               schemas.Type
	path                   []string
	definition, repetition byte
}

// A targetSchema lists a layout's fields as a file's footer does. Every field is optional.
type targetSchema struct {
	elements []schemas.SchemaElement
	leaves   []*targetLeaf
	notes    map[string]note
}

// add lists an element below another, and returns its place.
func (s *targetSchema) add(e schemas.SchemaElement, repetition schemas.FieldRepetitionType, above targetLeaf) targetLeaf {
	e.RepetitionType = thrift.New(repetition)
	s.elements = append(s.elements, e)
	return targetLeaf{e.Type.V, append(slices.Clip(above.path), e.Name), above.definition + 1, above.repetition + byte(column.Bool(repetition == schemas.Repeated))}
}

func (s *targetSchema) addField(field column.Field, above targetLeaf) {
	t := field.Type
	at := s.add(elementOf(field), schemas.Optional, above)
	if own := (note{t.Scale == column.AnyScale, field.Path}); own != (note{}) {
		s.notes[noteKey(at.path)] = own
	}
	switch t.Kind {
	case column.Member:
		for _, inner := range t.Fields() {
			s.addField(inner, at)
		}
	case column.Collection:
		item := column.Field{Name: "element", Type: t.Item()}
		if t.Fields().IsBare() {
			item.Type = t.Fields()[0].Type
		}
		s.addField(item, s.add(schemas.SchemaElement{Name: "list", NumChildren: thrift.New[int32](1)}, schemas.Repeated, at))
	default:
		s.leaves = append(s.leaves, &at)
	}
}

func elementOf(field column.Field) schemas.SchemaElement {
	e, stored := schemas.SchemaElement{Name: field.Name}, flatNodes[field.Type.Kind]
	switch field.Type.Kind {
	case column.Member:
		e.NumChildren = thrift.New(int32(len(field.Type.Fields())))
		return e
	case column.Collection:
		e.NumChildren, stored = thrift.New[int32](1), parquet.List(parquet.String())
	case column.Decimal:
		stored = parquet.Decimal(storedScale(field.Type), column.MaxDigits, parquet.FixedLenByteArrayType(16))
		e.Scale, e.Precision, e.TypeLength = thrift.New(int32(storedScale(field.Type))), thrift.New[int32](column.MaxDigits), thrift.New[int32](16)
	}
	if stored.Leaf() {
		e.Type = thrift.New(*stored.Type().PhysicalType())
	}
	if logical := stored.Type().LogicalType(); logical != nil {
		e.LogicalType = *logical
	}
	// The older annotation has only times in UTC.
	if converted := stored.Type().ConvertedType(); converted != nil && field.Type.Kind != column.Time && field.Type.Kind != column.DateTime {
		e.ConvertedType = thrift.New(*converted)
	}
	return e
}

var flatNodes = map[column.Kind]parquet.Node{
	column.Text: parquet.String(), column.Binary: parquet.Leaf(parquet.ByteArrayType),
	column.Integer: parquet.Int(64), column.Float: parquet.Leaf(parquet.DoubleType), column.Boolean: parquet.Leaf(parquet.BooleanType),
	column.Date: parquet.Date(), column.Time: parquet.TimeAdjusted(parquet.Microsecond, false),
	column.DateTime: parquet.TimestampAdjusted(parquet.Microsecond, false), column.Instant: parquet.Timestamp(parquet.Microsecond),
}

func storedScale(t column.Type) int {
	if t.Scale == column.AnyScale {
		return AnyScalePlaces
	}
	return t.Scale
}

// Create starts the file.
func (t Target) Create(out io.Writer, _ *io.SectionReader) (format.Writer, error) {
	if err := t.Check(); err != nil {
		return nil, err
	}
	s := targetSchema{elements: []schemas.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(t.Layout)))}}, notes: map[string]note{}}
	for _, field := range t.Layout {
		s.addField(field, targetLeaf{})
	}
	w := &writer{
		out: out, codec: codecs[cmp.Or(t.Compression, "snappy")], shredders: sync.Pool{New: func() any { return &shredder{leaves: make([]run, len(s.leaves))} }},
		footer: schemas.FileMetaData{Version: 1, Schema: s.elements, CreatedBy: "Sluice version 1"},
	}
	for _, leaf := range s.leaves {
		w.filling, w.other = append(w.filling, chunk{target: leaf}), append(w.other, chunk{target: leaf})
		w.footer.ColumnOrders = append(w.footer.ColumnOrders, *parquet.Int64Type.ColumnOrder())
	}
	if len(s.notes) > 0 {
		text, _ := json.Marshal(s.notes)
		w.footer.KeyValueMetadata = []schemas.KeyValue{{Key: notesKey, Value: string(text)}}
	}
	return w, w.write([]byte(magic))
}
