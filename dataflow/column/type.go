// Package column holds records as batches of typed columns, and converts
// values between types and text without ever changing one silently.
package column

import (
	"fmt"
	"slices"
)

// Kind is a type without its scale.
type Kind uint8

// Null is the kind of the literal null, which fits every other kind.
const (
	Null Kind = iota
	Text
	Integer
	Decimal
	Float
	Boolean
	Date
	Time
	DateTime
	Instant
	Binary
	Member
	Collection
)

var kindNames = [...]string{"null", "text", "integer", "decimal", "float", "boolean", "date", "time", "datetime", "instant", "binary", "member", "collection"}

// Kinds lists the flat kinds that a field may have.
func Kinds() []Kind {
	return []Kind{Text, Integer, Decimal, Float, Boolean, Date, Time, DateTime, Instant, Binary}
}

// KindNamed finds a kind by the name that flows use.
func KindNamed(name string) (Kind, bool) {
	i := slices.Index(kindNames[:], name)
	return Kind(max(i, 0)), i > 0
}

func (k Kind) String() string { return kindNames[k] }

// IsNumber reports whether arithmetic applies.
func (k Kind) IsNumber() bool { return k == Integer || k == Decimal || k == Float }

// IsTemporal reports whether the kind is a date, a time or both.
func (k Kind) IsTemporal() bool { return k >= Date && k <= Instant }

// IsNested reports whether the kind has fields of its own.
func (k Kind) IsNested() bool { return k >= Member }

// HasBytes reports whether every value of the kind is a span of bytes.
func (k Kind) HasBytes() bool { return k == Text || k >= Binary }

// Phrase is the kind's name for use in a sentence: "an integer", "text".
func (k Kind) Phrase() string {
	switch k {
	case Null, Text, Binary:
		return k.String()
	case Integer, Instant:
		return "an " + k.String()
	}
	return "a " + k.String()
}

// AnyScale is the scale of a decimal whose values each have their own places.
const AnyScale = -1

// A Type says what a field holds. Scale is zero for all but decimals.
type Type struct {
	Kind  Kind
	Scale int
	tree  *tree // see MemberType
}

// Type returns the kind's plain type; for Decimal, the one without a scale.
func (k Kind) Type() Type {
	if k == Decimal {
		return DecimalType(AnyScale)
	}
	return Type{Kind: k}
}

// DecimalType returns the decimal type with that many places.
func DecimalType(scale int) Type { return Type{Kind: Decimal, Scale: scale} }

func (t Type) String() string {
	if t.Kind == Decimal && t.Scale != AnyScale {
		return fmt.Sprintf("decimal(%d)", t.Scale)
	}
	return t.Kind.String()
}

// Common returns the type that holds the values of both a and b: the larger
// scale for exact numbers, float beside a float, datetime beside a date, and
// the fields of both for nested values.
func Common(a, b Type) (Type, bool) {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a == b || a.Kind == Null:
		return b, true
	case a.Kind == b.Kind && a.Kind.IsNested():
		return commonTree(a, b)
	case a.Kind.IsNumber() && b.Kind == Float, a.Kind == Date && b.Kind == DateTime:
		return b, true
	case a.Kind.IsNumber() && b.Kind == Decimal:
		if a.Scale == AnyScale || b.Scale == AnyScale {
			return DecimalType(AnyScale), true
		}
		return DecimalType(max(a.Scale, b.Scale)), true
	}
	return Type{}, false
}

// A Field is a named column. Format is the pattern of its values as text, if
// they are not spelled plainly; see Spelling.
type Field struct {
	Name   string
	Type   Type
	Format string
	// Path is where the value stands in an XML or JSON record, if its name does not say.
	Path string
	// Empty says that the field was proposed from a column without values, so its type is no more than a guess.
	Empty bool
}

// A Layout is the fields of a record, in order.
type Layout []Field

// Index returns the position of the named field, or -1.
func (l Layout) Index(name string) int {
	return slices.IndexFunc(l, func(f Field) bool { return f.Name == name })
}

// Positions is Index for every name, for those who look up many.
func (l Layout) Positions() map[string]int {
	positions := make(map[string]int, len(l))
	for i, field := range slices.Backward(l) {
		positions[field.Name] = i
	}
	return positions
}

// Types lists the fields' types.
func (l Layout) Types() []Type {
	types := make([]Type, len(l))
	for i, field := range l {
		types[i] = field.Type
	}
	return types
}

// Unnamed is the layout of fields that have only these types.
func Unnamed(types []Type) Layout {
	l := make(Layout, len(types))
	for i, t := range types {
		l[i].Type = t
	}
	return l
}

// Names lists the fields' names.
func (l Layout) Names() []string {
	names := make([]string, len(l))
	for i, field := range l {
		names[i] = field.Name
	}
	return names
}

// UnusedName returns name, or the first of name_2, name_3, ... that no field has.
func (l Layout) UnusedName(name string) string {
	unused := name
	for n := 2; l.Index(unused) >= 0; n++ {
		unused = fmt.Sprintf("%s_%d", name, n)
	}
	return unused
}
