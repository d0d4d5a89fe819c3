package parquet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"golang.org/x/sync/errgroup"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Target is a Parquet file to write.
type Target struct {
	Layout column.Layout
	// Compression is snappy, zstd, gzip or none. Left empty, it is snappy.
	Compression string
}

var codecs = map[string]compress.Codec{"snappy": &parquet.Snappy, "zstd": &parquet.Zstd, "gzip": &parquet.Gzip, "none": &parquet.Uncompressed}

// AnyScalePlaces is the scale with which a decimal without one is stored.
const AnyScalePlaces = 18

// A row group ends at whichever of these comes first. Its pages are held in memory.
const (
	groupRows  = 1 << 18
	groupBytes = 64 << 20
)

// Check says why the layout cannot be written.
func (t Target) Check() error { return checkFields(t.Layout) }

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

// CheckOf returns the check for a field's values, or nil if all can be written.
func (t Target) CheckOf(field int) format.Check {
	if !hasAnyScale(t.Layout[field]) {
		return nil
	}
	return func(v *column.Vector, i int) (cause string) {
		if !v.Type.Kind.IsNested() {
			return unfit(v.Dec(i))
		}
		var a column.Arena
		column.EachLeaf(&a, a.Gather(v, []int32{int32(i)}), func(leaf *column.Vector) {
			for i := 0; i < leaf.Len() && cause == "" && leaf.Type.Scale == column.AnyScale; i++ {
				cause = unfit(leaf.Dec(i))
			}
		})
		return cause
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

// A group keeps its fields in order, where the library's sorts them.
type group struct {
	parquet.Group
	fields []parquet.Field
}

func (g group) Fields() []parquet.Field { return g.fields }

type groupField struct {
	parquet.Node
	name string
}

func (f groupField) Name() string                    { return f.name }
func (groupField) Value(reflect.Value) reflect.Value { return reflect.Value{} }

func groupOf(layout column.Layout, path []string, notes map[string]note) parquet.Node {
	g := group{Group: parquet.Group{}}
	for _, field := range layout {
		n := nodeOf(field, append(slices.Clip(path), field.Name), notes)
		g.Group[field.Name], g.fields = n, append(g.fields, groupField{n, field.Name})
	}
	return g
}

func nodeOf(field column.Field, path []string, notes map[string]note) parquet.Node {
	t := field.Type
	if own := (note{t.Scale == column.AnyScale, field.Path}); own != (note{}) {
		notes[noteKey(path)] = own
	}
	var n parquet.Node
	switch t.Kind {
	case column.Member:
		n = groupOf(t.Fields(), path, notes)
	case column.Collection:
		item := column.Field{Type: t.Item()}
		if t.Fields().IsBare() {
			item.Type = t.Fields()[0].Type
		}
		n = parquet.List(nodeOf(item, slices.Concat(path, []string{"list", "element"}), notes))
	case column.Decimal:
		n = parquet.Decimal(storedScale(t), column.MaxDigits, parquet.FixedLenByteArrayType(16))
	case column.Text:
		n = parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
	default:
		n = flatNodes[t.Kind]
	}
	return parquet.Optional(n)
}

var flatNodes = map[column.Kind]parquet.Node{
	column.Integer: parquet.Int(64), column.Float: parquet.Leaf(parquet.DoubleType), column.Boolean: parquet.Leaf(parquet.BooleanType),
	column.Date: parquet.Date(), column.Time: parquet.TimeAdjusted(parquet.Microsecond, false),
	column.DateTime: parquet.TimestampAdjusted(parquet.Microsecond, false), column.Instant: parquet.Timestamp(parquet.Microsecond),
	column.Binary: parquet.Encoded(parquet.Leaf(parquet.ByteArrayType), &parquet.Plain),
}

func storedScale(t column.Type) int {
	if t.Scale == column.AnyScale {
		return AnyScalePlaces
	}
	return t.Scale
}

type writer struct {
	file      *parquet.Writer
	shredders sync.Pool
	rows      int
	flushed   int64
}

// Create starts the file.
func (t Target) Create(out io.Writer, _ *io.SectionReader) (format.Writer, error) {
	if err := t.Check(); err != nil {
		return nil, err
	}
	notes := map[string]note{}
	options := []parquet.WriterOption{
		parquet.NewSchema("schema", groupOf(t.Layout, nil, notes)), parquet.Compression(codecs[cmp.Or(t.Compression, "snappy")]),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain), parquet.DictionaryMaxBytes(256 << 10),
		parquet.DataPageVersion(1), parquet.CreatedBy("Sluice", "1", "go"),
	}
	if len(notes) > 0 {
		text, _ := json.Marshal(notes)
		options = append(options, parquet.KeyValueMetadata(notesKey, string(text)))
	}
	return &writer{file: parquet.NewWriter(out, options...), shredders: sync.Pool{New: func() any { return new(shredder) }}}, nil
}

func (w *writer) Encode(a *column.Arena, b *column.Batch) func() error {
	s := w.shredders.Get().(*shredder)
	s.shredAll(a, b)
	return func() error {
		defer w.shredders.Put(s)
		if b.Len == 0 {
			return nil
		}
		var columns errgroup.Group
		columns.SetLimit(runtime.GOMAXPROCS(0))
		for i, c := range w.file.ColumnWriters() {
			columns.Go(func() error {
				_, err := c.WriteRowValues(s.leaves[i])
				return err
			})
		}
		err := columns.Wait()
		if w.rows += b.Len; err == nil && (w.rows >= groupRows || w.file.Size()-w.flushed >= groupBytes) {
			err, w.rows = w.file.Flush(), 0
			w.flushed = w.file.Size()
		}
		return err
	}
}

func (w *writer) Finish() error { return w.file.Close() }
func (w *writer) Close() error  { return nil }
