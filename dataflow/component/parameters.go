package component

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/lazy"
)

// This file has the references to parameters in the text of settings.

// A reference is ${name}. $${name} stands for that text itself, and ${1} is
// left to regular expressions.
var reference = lazy.Regexp(`\$?\$\{(` + dataflow.ParameterName + `)\}`)

// HasParameter reports whether a setting's text refers to a parameter.
func HasParameter(text string) bool { return reference().MatchString(text) }

// Literal writes a name or a path as a setting, so that no part of it is taken for a parameter.
func Literal(text string) string { return reference().ReplaceAllString(text, "$$$0") }

// LiteralValue is Literal as a value.
func LiteralValue(text string) dataflow.Value { return dataflow.Text(Literal(text)) }

// ParametersIn lists the parameters that a value refers to.
func ParametersIn(value dataflow.Value) []string {
	var names []string
	for _, match := range reference().FindAllStringSubmatch(value.Text, -1) {
		if !strings.HasPrefix(match[0], "$$") {
			names = append(names, match[1])
		}
	}
	for _, item := range value.Items {
		names = append(names, ParametersIn(item)...)
	}
	for _, entry := range value.Entries {
		names = append(names, ParametersIn(entry.Value)...)
	}
	return names
}

// RenameParameters returns a setting's text with new names in its references.
func RenameParameters(text string, names map[string]string) string {
	return reference().ReplaceAllStringFunc(text, func(match string) string {
		if to, ok := names[match[len("${"):len(match)-1]]; ok {
			return "${" + to + "}"
		}
		return match
	})
}

// Substitute replaces each ${name} in a text with the parameter's value.
func (e *Environment) Substitute(text string) (string, error) {
	var failed error
	text = reference().ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasPrefix(match, "$$") {
			return match[1:]
		}
		value, err := e.parameter(match[2 : len(match)-1])
		if err != nil {
			failed = err
			return match
		}
		return value.String(0)
	})
	return text, failed
}

func (e *Environment) parameter(name string) (*column.Vector, error) {
	value, declared := e.Parameters[name]
	switch {
	case !declared:
		return nil, errors.New(Unknown("parameter", name, slices.Sorted(maps.Keys(e.Parameters))))
	case value == nil:
		return nil, fmt.Errorf("the parameter %s has no value; %w", name, errNoValue)
	}
	return value, nil
}
