package expr

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sluice/dataflow/column"
)

// A Field is a name that an expression may use, and its value.
type Field struct {
	Name  string
	Value *Expr
}

// A Scope is all that an expression can refer to.
type Scope struct {
	Fields      []Field          // a later field hides an earlier one of its name
	Parameters  map[string]*Expr // ${name} is a typed value, never code
	ByCodePoint bool             // for <, Min and their kin on text
	Now         time.Time        // one moment for the whole run, in the zone of its clock
}

// field finds a field by its exact name, or else in any letter case if only one fits.
func (scope Scope) field(name string) (*Expr, error) {
	for _, field := range slices.Backward(scope.Fields) {
		if field.Name == name {
			return field.Value, nil
		}
	}
	var alike []string
	var value *Expr
	for _, field := range slices.Backward(scope.Fields) {
		if strings.EqualFold(field.Name, name) && !slices.Contains(alike, QuoteField(field.Name)) {
			alike, value = append(alike, QuoteField(field.Name)), field.Value
		}
	}
	switch len(alike) {
	case 0:
		return nil, fmt.Errorf("there is no field %s%s", QuoteField(name), didYouMean(scope.insteadOf(name)))
	case 1:
		return value, nil
	}
	slices.Reverse(alike)
	return nil, fmt.Errorf("%s could be %s; write it in the field's own letter case", QuoteField(name), strings.Join(alike, " or "))
}

// insteadOf suggests what to write for a name that is no field.
func (scope Scope) insteadOf(name string) string {
	var names []string
	for _, field := range scope.Fields {
		if strings.HasPrefix(field.Name, name+" ") {
			return QuoteField(field.Name)
		}
		names = append(names, field.Name)
	}
	if scope.Parameters[name] != nil {
		return "${" + name + "}"
	}
	if nearest := Nearest(name, names); nearest != "" {
		return QuoteField(nearest)
	}
	if f := byName[strings.ToLower(name)]; f != nil {
		return f.Signature
	}
	return ""
}

func (scope Scope) parameter(name string) (*Expr, error) {
	value := scope.Parameters[name]
	if value == nil {
		return nil, fmt.Errorf("there is no parameter %s%s", name, didYouMean(Nearest(name, slices.Sorted(maps.Keys(scope.Parameters)))))
	}
	named := *value
	named.parameter = name
	return &named, nil
}

// wallClock is the run's moment as a datetime.
func (scope Scope) wallClock() int64 {
	now := scope.Now
	if now.IsZero() {
		now = time.Now()
	}
	_, offset := now.Zone()
	return now.UnixMicro() + int64(offset)*column.Second
}
