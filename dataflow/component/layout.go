package component

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
)

type typeName string

func (typeName) Choices() []Choice {
	var choices []Choice
	for _, kind := range column.Kinds() {
		choices = append(choices, Choice{Value: kind.String(), Label: kind.String()})
	}
	return choices
}

// anyTypeName is a typeName, or that of a nested type.
type anyTypeName string

func (anyTypeName) Choices() []Choice {
	return append(typeName("").Choices(), choices("member", "member", "collection", "collection")...)
}

// fieldType is a flat type as settings give it.
type fieldType = typeSettings[typeName]

type typeSettings[Name ~string] struct {
	Type   Name   `key:"type" label:"Type" default:"text" help:"What the field holds."`
	Scale  *int   `key:"scale" label:"Scale" when:"type=decimal" help:"The places of a decimal, which are always written. Without it each value keeps its own."`
	Format string `key:"format" label:"Format" help:"How values stand in text: dd/MM/yyyy HH:mm, #,##0.00, #.##0,00 or yes/no. Without it, point decimals and ISO dates."`
}

// resolve returns the type, or why there is none.
func (t typeSettings[Name]) resolve() (column.Type, error) {
	switch kind := t.kind(); {
	case t.Scale == nil:
		return kind.Type(), nil
	case *t.Scale > column.MaxDigits:
		return kind.Type(), fmt.Errorf("a scale is at most %d", column.MaxDigits)
	}
	return column.DecimalType(*t.Scale), nil
}

// conversion returns the way from a kind to this type. The format is that of
// whichever side is text; between others it is kept for writing.
func (t typeSettings[Name]) conversion(from column.Kind) (c column.Conversion, err error) {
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
	typeSettings[anyTypeName]
	Default *string       `key:"default" label:"Default" when:"type!=member,collection" help:"The value of a field that nothing feeds and, with keep_defaults, of a null."`
	Path    string        `key:"path" label:"Path" help:"For XML and JSON: where the value stands, if the name does not say. @ is an attribute, and . an element's own text or a bare item."`
	Fields  []layoutField `key:"fields" label:"Fields" when:"type=member,collection" help:"Those of a member, or of a collection's items, as a layout. Left out, they are those that arrive."`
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
		rows[i] = TypeValue(dataflow.Value{}.With("name", LiteralValue(field.Name)), field)
		if field.Path != "" {
			rows[i] = rows[i].With("path", LiteralValue(field.Path))
		}
		if field.Type.Kind.IsNested() {
			rows[i] = rows[i].With("fields", LayoutValue(field.Type.Fields()))
		}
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
	b.checkLayout(decoded.Layout, 0)
	b.layout = decoded.Layout
}

func (b *Builder) checkLayout(fields []layoutField, depth int) {
	if depth > column.MaxDepth {
		b.Problem("layout", "it nests more than %d deep", column.MaxDepth)
		return
	}
	seen := map[string]bool{}
	for _, field := range fields {
		if seen[field.Name] {
			b.Problem("layout", "two fields are named %s", column.Quote(field.Name))
		}
		if seen[field.Name] = true; !b.kind.Paths && !slices.Contains([]string{"", column.SelfPath, column.AttributePath}, field.Path) {
			b.Problem("layout", "%s has a path, which only XML and JSON have", field.Name)
		}
		b.checkLayout(field.Fields, depth+1)
	}
}

// Layout returns a source's saved layout, or else that of the file which an
// earlier phase writes to its Path, or else nil.
func (b *Builder) Layout() column.Layout {
	if b.layout == nil {
		return b.awaited
	}
	return b.layoutOf(b.layout)
}

func (b *Builder) layoutOf(fields []layoutField) (layout column.Layout) {
	for _, field := range fields {
		c, err := field.conversion(column.Text)
		if err != nil {
			b.Problem("layout", "%s: %v", field.Name, err)
			field.Format = ""
		}
		if c.To.Kind.IsNested() {
			c.To = c.To.WithFields(b.layoutOf(field.Fields))
		}
		layout = append(layout, column.Field{Name: field.Name, Type: c.To, Format: field.Format, Path: field.Path})
	}
	return layout
}

// shape gives a stream the object's layout, if it has one. The fields of a
// destination keep their formats, for writing.
func (b *Builder) shape(s Stream) Stream {
	known := b.result.Unshaped.Positions()
	for _, field := range s.Fields {
		if _, found := known[field.Name]; !found {
			known[field.Name] = len(b.result.Unshaped)
			b.result.Unshaped = append(b.result.Unshaped, field.Field)
		}
	}
	if len(b.layout) == 0 {
		return s
	}
	fields, err := b.fit(b.layout, s.values())
	if err != nil {
		b.Problem("layout", "%v", err)
		return Stream{}
	}
	return b.projectValues(s, fields)
}

// fit returns the fields of a layout, given those that feed them.
func (b *Builder) fit(rows []layoutField, feeding values) (fields values, err error) {
	positions := feeding.layout().Positions()
	for _, row := range rows {
		field := namedValue{column.Field{Name: row.Name, Path: row.Path}, expr.Null(column.Type{})}
		if i, fed := positions[row.Name]; fed {
			if field.Path = cmp.Or(row.Path, feeding[i].Path); !feeding[i].Empty || column.CanConvert(feeding[i].Value.Type.Kind, row.kind()) {
				field.Value = feeding[i].Value
			}
		} else if near := expr.Nearest(row.Name, feeding.layout().Names()); near != "" && row.Default == nil &&
			!slices.ContainsFunc(rows, func(f layoutField) bool { return f.Name == near }) {
			b.Notice("layout", "nothing feeds %s, so it is null, and the field %s is left out", column.Quote(row.Name), column.Quote(near))
		}
		if field.Value, err = b.valueOf(row, field.Value); err != nil {
			return nil, fmt.Errorf("%s: %w", row.Name, err)
		}
		if field.Type = field.Value.Type; b.kind.Group != Destinations {
			field = field.plain()
		} else if field.Type.Kind != column.Text {
			field.Format = row.Format
		}
		fields = append(fields, field)
	}
	return fields, nil
}

func (t typeSettings[Name]) kind() column.Kind {
	kind, _ := column.KindNamed(string(t.Type))
	return kind
}

// valueOf is what a layout's field holds, given the value that feeds it, which is a bare null if none does.
func (b *Builder) valueOf(f layoutField, fed *expr.Expr) (*expr.Expr, error) {
	c, err := f.conversion(fed.Type.Kind)
	switch {
	case err != nil:
		return nil, err
	case fed.Type.Kind.IsNested() && c.To.Kind.IsNested() && f.Fields == nil:
		return fed, nil
	case fed.Type.Kind.IsNested() && c.To.Kind.IsNested():
		value := expr.Within(fed, func(member *expr.Expr) *expr.Expr {
			var fields values
			fields, err = b.fit(f.Fields, valuesIn(member))
			return fields.member(b)
		})
		return value, err
	case c.To.Kind.IsNested():
		c.To = c.To.WithFields(b.layoutOf(f.Fields))
	case fed.Type.Kind == column.Null:
		return f.literal(f.Default)
	}
	value := expr.Convert(fed, c)
	if !b.general.KeepDefaults || f.Default == nil {
		return value, nil
	}
	fallback, err := f.literal(f.Default)
	return call("Coalesce", value, fallback), err
}

// literal reads a value of this type from a setting. Without one it is null.
func (t typeSettings[Name]) literal(text *string) (*expr.Expr, error) {
	c, err := t.conversion(column.Text)
	if err != nil || text == nil {
		return expr.Null(c.To), err
	}
	value, err := c.Read(*text)
	return expr.Literal(value), err
}
