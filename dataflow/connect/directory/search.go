package directory

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-ldap/ldap/v3"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
)

// A Scope is how far below its base a search goes.
type Scope int

// The scopes.
const (
	BaseAlone Scope = ldap.ScopeBaseObject
	OneLevel  Scope = ldap.ScopeSingleLevel
	Subtree   Scope = ldap.ScopeWholeSubtree
)

// A Search finds entries, a page at a time.
type Search struct {
	connect.Connection
	Base, Filter string
	Scope        Scope
	// Attributes is empty for all but the operational ones.
	Attributes []string
	PageSize   int
}

// Part names the search in a report.
func (s Search) Part() string { return fmt.Sprintf("%s in %v", s.Base, s.Connection) }

// Inspect returns the server's schema, or why the entry base cannot be read. An empty base is not looked for.
func Inspect(ctx context.Context, c connect.Connection, base string) (schema Schema, err error) {
	err = with(ctx, c, func(cl *client) error {
		if schema, err = cl.schema(ctx); err != nil || base == "" {
			return err
		}
		return cl.find(ctx, base)
	})
	return schema, err
}

// A pager is a search under way.
type pager struct {
	Search
	client *client
	cookie []byte
	count  int
	done   bool
}

// next returns a page, which may be empty, or io.EOF.
func (p *pager) next(ctx context.Context) (*ldap.SearchResult, error) {
	if p.done {
		return nil, io.EOF
	}
	page, err := p.client.search(ctx, &ldap.SearchRequest{
		BaseDN: p.Base, Scope: int(p.Scope), Filter: p.Filter, Attributes: p.Attributes,
		Controls: []ldap.Control{&ldap.ControlPaging{PagingSize: uint32(p.PageSize), Cookie: p.cookie}},
	})
	switch {
	case refusedWith(err, ldap.LDAPResultSizeLimitExceeded):
		return nil, fmt.Errorf("the server gives this user only %d entries of a search, and there are more; narrow the filter, or have its size limit raised", p.count+len(page.Entries))
	case refusedWith(err, ldap.LDAPResultAdminLimitExceeded):
		return nil, fmt.Errorf("the search failed: %w; try a lower page_size, or a narrower filter", err)
	case refusedWith(err, ldap.LDAPResultNoSuchObject):
		return nil, fmt.Errorf("there is no entry %s in %v", p.Base, p.Connection)
	case err != nil:
		return nil, fmt.Errorf("the search failed: %w", err)
	}
	p.cookie = nil // a server without pages gives all at once
	if paging, ok := ldap.FindControl(page.Controls, ldap.ControlTypePaging).(*ldap.ControlPaging); ok {
		p.cookie = paging.Cookie
	}
	p.count, p.done = p.count+len(page.Entries), len(p.cookie) == 0
	for _, entry := range page.Entries {
		if err := p.client.complete(ctx, entry); err != nil {
			return nil, err
		}
	}
	return page, nil
}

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
