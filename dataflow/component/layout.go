package component

import (
	"fmt"
	"reflect"
	"strconv"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

type typeName string

func (typeName) Choices() []Choice {
	var choices []Choice
	for _, kind := range column.Kinds() {
		choices = append(choices, Choice{Value: kind.String(), Label: kind.String()})
	}
	return choices
}

// fieldType is a type as settings give it.
type fieldType struct {
	Type   typeName `key:"type" label:"Type" default:"text" help:"What the field holds."`
	Scale  *int     `key:"scale" label:"Scale" when:"type=decimal" help:"The places of a decimal, which are always written. Without it each value keeps its own."`
	Format string   `key:"format" label:"Format" help:"How values stand in text: dd/MM/yyyy HH:mm, #,##0.00, #.##0,00 or yes/no. Without it, point decimals and ISO dates."`
}

// resolve returns the type, or why there is none.
func (t fieldType) resolve() (column.Type, error) {
	kind, _ := column.KindNamed(string(t.Type))
	switch {
	case t.Scale == nil:
		return kind.Type(), nil
	case *t.Scale > column.MaxDigits:
		return kind.Type(), fmt.Errorf("a scale is at most %d", column.MaxDigits)
	}
	return column.DecimalType(*t.Scale), nil
}

// conversion returns the way from a kind to this type. The format is that of
// whichever side is text; between others it is kept for writing.
func (t fieldType) conversion(from column.Kind) (c column.Conversion, err error) {
	if c.To, err = t.resolve(); err != nil {
		return c, err
	}
	if !column.CanConvert(from, c.To.Kind) {
		return c, fmt.Errorf("%s cannot become %s", from.Phrase(), c.To.Kind.Phrase())
	}
	spelled := c.To.Kind
	if spelled == column.Text && from != column.Null {
		spelled = from
	}
	c.Spelling, err = column.NewSpelling(spelled, t.Format)
	return c, err
}

type layoutField struct {
	Name string `key:"name" label:"Name" required:"true" help:"The field's name."`
	fieldType
	Default *string `key:"default" label:"Default" help:"The value of a field that nothing feeds and, with keep_defaults, of a null."`
}

type withLayout struct {
	Layout []layoutField `key:"layout" label:"Layout" help:"The fields that the object hands on, in order. A field that nothing feeds takes its default or null, and a change of type follows convert. Without a layout, a source proposes one and other objects hand on every field."`
}

// LayoutSetting is the layout that any object may have.
var LayoutSetting = settingsOf(reflect.TypeFor[withLayout]())[0]

// LayoutValue writes a layout as the setting.
func LayoutValue(layout column.Layout) dataflow.Value {
	rows := make([]dataflow.Value, len(layout))
	for i, field := range layout {
		rows[i] = TypeValue(dataflow.Value{}.With("name", dataflow.Text(field.Name)), field)
	}
	return dataflow.ListOf(rows...)
}

// TypeValue returns a row of settings with the type, scale and format of a field.
func TypeValue(row dataflow.Value, field column.Field) dataflow.Value {
	var scale, format dataflow.Value
	if field.Type.Kind == column.Decimal && field.Type.Scale != column.AnyScale {
		scale = dataflow.Text(strconv.Itoa(field.Type.Scale))
	}
	if field.Format != "" {
		format = dataflow.Text(field.Format)
	}
	return row.With("type", dataflow.Text(field.Type.Kind.String())).With("scale", scale).With("format", format)
}

func (b *Builder) decodeLayout(d decoder) {
	var decoded withLayout
	before := len(b.result.Problems)
	d.record(b.object.Settings, []Setting{LayoutSetting}, reflect.ValueOf(&decoded).Elem(), place{})
	if len(b.result.Problems) > before {
		return
	}
	seen := map[string]bool{}
	for _, field := range decoded.Layout {
		if seen[field.Name] {
			b.Problem("layout", "two fields are named %s", column.Quote(field.Name))
		}
		seen[field.Name] = true
	}
	b.layout = decoded.Layout
}

// Layout returns a source's saved layout, or else that of the file which an
// earlier phase writes to its Path, or else nil.
func (b *Builder) Layout() column.Layout {
	if b.layout == nil {
		return b.awaited
	}
	var layout column.Layout
	for _, field := range b.layout {
		c, err := field.conversion(column.Text)
		if err != nil {
			b.Problem("layout", "%s: %v", field.Name, err)
			field.Format = ""
		}
		layout = append(layout, column.Field{Name: field.Name, Type: c.To, Format: field.Format})
	}
	return layout
}

// shape gives a stream the object's layout, if it has one. The fields of a
// destination keep their formats, for writing.
func (b *Builder) shape(s Stream) Stream {
	for _, field := range s.Fields {
		if b.result.Unshaped.Index(field.Name) < 0 {
			b.result.Unshaped = append(b.result.Unshaped, field.Field)
		}
	}
	if len(b.layout) == 0 {
		return s
	}
	formulas := make([]plan.Formula, len(b.layout))
	for i, field := range b.layout {
		value, err := field.value(s, b.general.KeepDefaults)
		if err != nil {
			b.Problem("layout", "%s: %v", field.Name, err)
			return Stream{}
		}
		if _, fed := s.Find(field.Name); !fed && field.Default == nil {
			if near := expr.Nearest(field.Name, s.Layout().Names()); near != "" && !b.hasLayoutField(near) {
				b.Notice("layout", "nothing feeds %s, so it is null, and the field %s is left out", column.Quote(field.Name), column.Quote(near))
			}
		}
		formulas[i] = plan.Formula{Field: field.Name, Value: value}
	}
	s, fields := b.Compute(s, formulas...)
	s.Fields = fields
	for i, field := range b.layout {
		if b.kind.Group == Destinations && s.Fields[i].Type.Kind != column.Text {
			s.Fields[i].Format = field.Format
		}
	}
	return s
}

func (b *Builder) hasLayoutField(name string) bool {
	for _, field := range b.layout {
		if field.Name == name {
			return true
		}
	}
	return false
}

// value is what a layout's field holds, given the fields that feed it.
func (f layoutField) value(s Stream, keepDefault bool) (*expr.Expr, error) {
	fed, ok := s.Find(f.Name)
	if !ok {
		return f.literal(f.Default)
	}
	c, err := f.conversion(fed.Type.Kind)
	if err != nil {
		return nil, err
	}
	value := expr.Convert(fed.Value(), c)
	if !keepDefault || f.Default == nil {
		return value, nil
	}
	fallback, err := f.literal(f.Default)
	return call("Coalesce", value, fallback), err
}

// literal reads a value of this type from a setting. Without one it is null.
func (t fieldType) literal(text *string) (*expr.Expr, error) {
	c, err := t.conversion(column.Text)
	if err != nil || text == nil {
		return expr.Null(c.To), err
	}
	value, err := c.Read(*text)
	return expr.Literal(value), err
}
