package directory

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-ldap/ldap/v3"

	"sluice/dataflow/column"
)

// Propose returns a layout for the entries: DN, the attributes that the search names, and then any others by name.
// With sample it looks at the first page, and sampled says that there are more.
func (s Search) Propose(ctx context.Context, schema Schema, sample bool) (layout column.Layout, sampled bool, err error) {
	seen := proposal{schema, map[string]*guess{}}
	for _, name := range s.Attributes {
		if IsAttribute(name) && name != NoAttribute {
			seen.of(name).place = len(seen.guesses)
		}
	}
	err = with(ctx, s.Connection, func(c *client) error {
		for p := (pager{Search: s, client: c}); !p.done && !sampled; sampled = sample && !p.done {
			page, err := p.next(ctx)
			if err != nil {
				return err
			}
			for _, entry := range page.Entries {
				seen.add(entry)
			}
		}
		return nil
	})
	return seen.layout(), sampled, err
}

type proposal struct {
	Schema
	// guesses are by key.
	guesses map[string]*guess
}

type guess struct {
	name    string
	kind    column.Kind
	several bool
	// place counts from 1 among the attributes that the search names.
	place int
}

func (p proposal) of(attribute string) *guess {
	key := p.key(attribute)
	if p.guesses[key] == nil {
		p.guesses[key] = &guess{name: attribute, kind: p.kindOf(attribute)}
	}
	return p.guesses[key]
}

// add gives up a type for text, and text for binary, at the first value that it cannot hold.
func (p proposal) add(entry *ldap.Entry) {
	for _, attribute := range entry.Attributes {
		g := p.of(attribute.Name)
		g.several = g.several || len(attribute.Values) > 1
		for _, value := range attribute.Values {
			switch {
			case g.kind == column.Binary:
			case !utf8.ValidString(value):
				g.kind = column.Binary
			case g.kind != column.Text && !fits(value, g.kind):
				g.kind = column.Text
			}
		}
	}
}

func fits(value string, kind column.Kind) bool {
	if kind == column.Instant {
		value = plainMoment(value, kind)
	}
	v, err := column.Conversion{To: kind.Type()}.Read(value)
	return err == nil && !v.IsNull(0) && (kind != column.Integer || v.String(0) == value)
}

func (p proposal) layout() column.Layout {
	layout := column.Layout{{Name: DN, Type: column.Text.Type()}}
	for _, g := range slices.SortedFunc(maps.Values(p.guesses), func(a, b *guess) int {
		if a.place != b.place {
			return cmp.Compare(uint(a.place-1), uint(b.place-1)) // those without one come last
		}
		return strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name))
	}) {
		field := column.Field{Name: g.name, Type: g.kind.Type()}
		if g.several {
			field.Type = column.CollectionType(column.Layout{{Name: column.BareName, Type: field.Type, Path: column.SelfPath}})
		}
		layout = append(layout, field)
	}
	return layout
}
