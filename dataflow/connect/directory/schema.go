package directory

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"sluice/dataflow/column"
)

// A Schema has a server's attributes by each of their names, in lower case. It is empty if the server does not tell.
type Schema map[string]*attributeType

type attributeType struct {
	names            []string
	superior, syntax string
}

var (
	namesIn    = regexp.MustCompile(`^\(\s*(\S+)(?:\s+NAME\s+('[^']*'|\([^)]*\)))?`)
	superiorIn = regexp.MustCompile(`\sSUP\s+([\w.-]+)`)
	syntaxIn   = regexp.MustCompile(`\sSYNTAX\s+'?([\d.]+)`)
	quoted     = regexp.MustCompile(`\sDESC\s+'[^']*'`)
)

// schema reads the definitions of RFC 4512.
func (c *client) schema(ctx context.Context) (Schema, error) {
	var definitions []string
	entry, err := c.read(ctx, "", anyEntry, "subschemaSubentry")
	if entry != nil && err == nil {
		entry, err = c.read(ctx, entry.GetEqualFoldAttributeValue("subschemaSubentry"), "(objectClass=subschema)", "attributeTypes")
	}
	if _, refused := errors.AsType[refusal](err); err != nil && !refused {
		return nil, err
	} else if entry != nil {
		definitions = entry.GetEqualFoldAttributeValues("attributeTypes")
	}
	schema := Schema{}
	for _, text := range definitions {
		text = quoted.ReplaceAllString(text, "")
		find := func(pattern *regexp.Regexp) []string { return append(pattern.FindStringSubmatch(text), "", "", "")[1:] }
		names := find(namesIn)
		t := &attributeType{append(strings.FieldsFunc(names[1], func(r rune) bool { return strings.ContainsRune("()' ", r) }), names[0]), find(superiorIn)[0], find(syntaxIn)[0]}
		for _, name := range t.names {
			schema[strings.ToLower(name)] = t
		}
	}
	return schema, nil
}

// key is the same for all spellings of an attribute. The option ;binary only says how it travels.
func (s Schema) key(attribute string) string {
	name, options, _ := strings.Cut(strings.Replace(strings.ToLower(attribute), ";binary", "", 1), ";")
	if t := s[name]; t != nil {
		name = strings.ToLower(t.names[0])
	}
	if options != "" {
		return name + ";" + options
	}
	return name
}

func (s Schema) find(attribute string) *attributeType {
	name, _, _ := strings.Cut(strings.ToLower(attribute), ";")
	return s[name]
}

// Lacks reports whether the server is known to have no such attribute.
func (s Schema) Lacks(attribute string) bool { return len(s) > 0 && s.find(attribute) == nil }

// Names lists the attributes.
func (s Schema) Names() (names []string) {
	for _, t := range s {
		names = append(names, t.names[:len(t.names)-1]...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// The syntaxes of RFC 4517 and 4523 that are no text, by the end of their numbers.
var kindOfSyntax = map[string]column.Kind{
	"7": column.Boolean, "24": column.Instant, "27": column.Integer,
	"4": column.Binary, "5": column.Binary, "8": column.Binary, "9": column.Binary, "10": column.Binary, "23": column.Binary, "28": column.Binary, "40": column.Binary,
}

func (s Schema) kindOf(attribute string) column.Kind {
	t := s.find(attribute)
	for steps := 0; t != nil && t.syntax == "" && steps < len(s); steps++ {
		t = s.find(t.superior)
	}
	if t != nil {
		if kind, special := kindOfSyntax[strings.TrimPrefix(t.syntax, "1.3.6.1.4.1.1466.115.121.1.")]; special {
			return kind
		}
	}
	return column.Text
}
