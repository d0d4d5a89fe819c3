package directory

import (
	"context"
	"fmt"
	"io"

	"github.com/go-ldap/ldap/v3"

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
