package directory

// This file has LDAP's own spellings: names, filters and values.

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-ldap/ldap/v3"

	"sluice/dataflow/column"
)

// DN is the field that has an entry's distinguished name.
const DN = "dn"

// NoAttribute, alone in a search's attributes, asks for none. Beside others it means nothing.
const NoAttribute = "1.1"

// InFilter makes a text a value in a filter.
func InFilter(value string) string { return ldap.EscapeFilter(value) }

// InName makes a text a value in a distinguished name.
func InName(value string) string { return ldap.EscapeDN(value) }

// CheckName says why a text is no distinguished name.
func CheckName(dn string) error {
	_, _, err := keyOf(dn)
	return err
}

// keyOf returns a name's parts from the top, without regard to case or spacing, and their number.
// In the order of their keys, an entry comes after the one above it.
func keyOf(dn string) (key string, depth int, err error) {
	name, err := ldap.ParseDN(dn)
	if err != nil || len(name.RDNs) == 0 {
		return "", 0, fmt.Errorf(`%s is no distinguished name; one looks like ou=people,dc=example,dc=org, with \, for a comma in a value`, column.Quote(dn))
	}
	var parts []string
	for _, part := range slices.Backward(name.RDNs) {
		var pairs []string
		for _, pair := range part.Attributes {
			pairs = append(pairs, pair.Type+"="+strings.Join(strings.Fields(pair.Value), " "))
		}
		slices.Sort(pairs)
		parts = append(parts, strings.Join(pairs, "+"))
	}
	return strings.ToLower(strings.Join(parts, "\x01")), len(parts), nil
}

// Filter returns one with its outer parentheses, or why it is none.
func Filter(text string) (string, error) {
	text = lineBreak.ReplaceAllString(strings.TrimSpace(text), "")
	if !strings.HasPrefix(text, "(") {
		text = "(" + text + ")"
	}
	if _, err := ldap.CompileFilter(text); err != nil {
		return "", fmt.Errorf(`%s is no filter; one looks like (&(objectClass=person)(l=Oslo)), with \28, \29 and \2a for ( ) and * in a value`, column.Quote(text))
	}
	return text, nil
}

var lineBreak = regexp.MustCompile(`\s*\n\s*`)

// IsAttribute reports whether a text can be the name of one, with any options such as ;binary.
var IsAttribute = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9_-]*|\d+(\.\d+)+)(;[A-Za-z0-9_-]+)*$`).MatchString

const generalizedTime = "20060102150405.999999Z0700"

// plainMoment turns a generalized time into an ISO one, and leaves any other text alone.
func plainMoment(text string, kind column.Kind) string {
	t, err := time.Parse(generalizedTime, text)
	if err != nil {
		return text
	} else if kind == column.Instant {
		return t.Format(time.RFC3339Nano)
	}
	return t.UTC().Format("2006-01-02T15:04:05.999999999")
}

// speller returns how a field's values are written as those of an attribute.
func speller(field column.Field) func(v *column.Vector, i int) string {
	spelling, _ := column.NewSpelling(field.Type.Kind, field.Format) // the layout was checked
	return func(v *column.Vector, i int) string {
		switch kind := field.Type.Kind; {
		case kind == column.Text || kind == column.Binary:
			return string(v.Text(i))
		case kind == column.Boolean && field.Format == "":
			return string(bytes.ToUpper(spelling.Append(nil, v, i)))
		case kind == column.Instant && field.Format == "":
			return column.GoTime(kind, v.Values[i]).Format(generalizedTime)
		}
		return string(spelling.Append(nil, v, i))
	}
}

// ValueOf returns the field that describes each value of an attribute: itself, or the one field of a collection's items.
func ValueOf(field column.Field) (column.Field, error) {
	if !field.Type.Kind.IsNested() {
		return field, nil
	} else if items := field.Type.Fields(); field.Type.Kind == column.Collection && len(items) == 1 && !items[0].Type.Kind.IsNested() {
		return items[0], nil
	}
	return field, fmt.Errorf("%s is %s, but an attribute is a single value, or a collection with one field", field.Name, field.Type.Kind.Phrase())
}
