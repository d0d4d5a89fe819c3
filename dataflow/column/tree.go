package column

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// MaxDepth is how deep members and collections may nest.
const MaxDepth = 100

// A tree is the fields of a nested type. There is one for each layout, so that types compare with ==.
type tree struct{ fields Layout }

var trees sync.Map // by their fields, spelled out

// MemberType returns the type of a record within a record.
func MemberType(fields Layout) Type {
	var key strings.Builder
	for _, f := range fields {
		fmt.Fprintf(&key, "%q %d %d %p %q %q %t,", f.Name, f.Type.Kind, f.Type.Scale, f.Type.tree, f.Format, f.Path, f.Empty)
	}
	one, _ := trees.LoadOrStore(key.String(), &tree{slices.Clone(fields)})
	return Type{Kind: Member, tree: one.(*tree)}
}

// CollectionType returns the type of any number of records within a record.
func CollectionType(fields Layout) Type { return MemberType(fields).Collection() }

// Collection is the collection of a member type.
func (t Type) Collection() Type { return Type{Kind: Collection, tree: t.tree} }

// Item is the member type of a collection's items.
func (t Type) Item() Type { return Type{Kind: Member, tree: t.tree} }

// Fields are those of a member, or of a collection's items. They must not be changed.
func (t Type) Fields() Layout {
	if t.tree == nil {
		return nil
	}
	return t.tree.fields
}

// WithFields returns a member or collection type with other fields.
func (t Type) WithFields(fields Layout) Type {
	t.tree = MemberType(fields).tree
	return t
}

// The paths that a field keeps once it is read, for the formats that tell them apart.
const (
	// SelfPath is an element's own text, or an item that is a bare value.
	SelfPath = "."
	// AttributePath is an attribute with the field's name.
	AttributePath = "@"
)

// BareName is the name of a field with SelfPath, unless a layout gives it another.
const BareName = "value"

// IsBare reports whether the layout is that of a collection of values, such as [1, 2].
func (l Layout) IsBare() bool { return len(l) == 1 && l[0].Path == SelfPath }

// Plain returns the field without what says how it was read, at any depth.
func (f Field) Plain() Field {
	last := f.Path[strings.LastIndexByte(f.Path, '/')+1:]
	switch f.Format = ""; {
	case strings.HasPrefix(last, AttributePath):
		f.Path = AttributePath
	case f.Path != SelfPath:
		f.Path = ""
	}
	if f.Type.Kind.IsNested() {
		fields := slices.Clone(f.Type.Fields())
		for i := range fields {
			fields[i] = fields[i].Plain()
		}
		f.Type = f.Type.WithFields(fields)
	}
	return f
}

// commonTree matches the fields of two members or collections by name.
func commonTree(a, b Type) (Type, bool) {
	fields := slices.Clone(a.Fields())
	for _, field := range b.Fields() {
		switch i := fields.Index(field.Name); {
		case i < 0:
			fields = append(fields, field)
		case fields[i].Empty:
			fields[i] = field
		case !field.Empty:
			common, ok := ExactCommon(fields[i].Type, field.Type)
			if fields[i].Type = common; !ok {
				return Type{}, false
			}
		}
	}
	return a.WithFields(fields), true
}

// ExactCommon is Common, less the floats that would round an exact number.
func ExactCommon(a, b Type) (Type, bool) {
	common, ok := Common(a, b)
	return common, ok && (common.Kind != Float || a == b)
}

// FieldConversion is that to a field. The format is that of whichever side is text.
func FieldConversion(from Type, to Field) (c Conversion, err error) {
	spelled := to.Type.Kind
	if spelled == Text && from.Kind != Null {
		spelled = from.Kind
	}
	c.To = to.Type
	c.Spelling, err = NewSpelling(spelled, to.Format)
	return c, err
}

// everyField reports whether something holds for each pair of fields with one name.
func everyField(from, to Type, holds func(from, to Type) bool) bool {
	return !slices.ContainsFunc(from.Fields(), func(field Field) bool {
		i := to.Fields().Index(field.Name)
		return i >= 0 && !field.Empty && !holds(field.Type, to.Fields()[i].Type)
	})
}

// sameBytes reports whether two types hold their values alike.
func sameBytes(a, b Type) bool {
	return a.Kind == b.Kind && a.Scale == b.Scale && slices.EqualFunc(a.Fields(), b.Fields(), func(x, y Field) bool {
		return x.Name == y.Name && sameBytes(x.Type, y.Type)
	})
}

// reshape converts members or collections field by field, by name. One that nothing feeds is null.
func (c Conversion) reshape(a *Arena, from *Vector, fail Fail) (to *Vector) {
	switch {
	case sameBytes(from.Type, c.To):
		to = a.View(c.To, from.Len(), from.Bytes)
		copy(to.Values, from.Values)
	case c.To.Kind == Collection:
		items, ends := Items(a, from)
		c.To = c.To.Item()
		to = Collect(a, c.reshape(a, items, func(item int, text, cause string) { fail(OwnerOf(ends, item), text, cause) }), ends)
	default:
		old, fields := Fields(a, from), make([]*Vector, len(c.To.Fields()))
		for i, field := range c.To.Fields() {
			fed := from.Type.Fields().Index(field.Name)
			if fed < 0 || !CanConvert(old[fed].Type.Kind, field.Type.Kind) { // the latter only for a field that is Empty
				fields[i] = a.Nulls(field.Type, from.Len())
				continue
			}
			inner, _ := FieldConversion(old[fed].Type, field)
			inner.Round = c.Round
			fields[i] = inner.Apply(a, old[fed], func(row int, text, cause string) { fail(row, text, field.Name+": "+cause) })
		}
		to = Pack(a, c.To, fields, from.Len())
	}
	to.SetNullsOf(from)
	return to
}
