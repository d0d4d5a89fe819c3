// Package directory searches and changes the entries of an LDAP server.
package directory

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/go-ldap/ldap/v3"

	"sluice/dataflow/connect"
)

// A client is one login.
type client struct {
	*connect.Line
	conn *ldap.Conn
}

func open(ctx context.Context, c connect.Connection) (*client, error) {
	cl := &client{Line: &connect.Line{Connection: c}}
	err := cl.Login(ctx, func(_ context.Context, socket net.Conn, password string) error {
		cl.conn = ldap.NewConn(socket, c.Wrapped)
		cl.conn.Start()
		if err := cl.startTLS(); err != nil || c.User == "" {
			return err
		}
		// The library refuses an empty password, which a server would take for no login at all.
		err := cl.conn.Bind(c.User, password)
		if ldap.IsErrorAnyOf(err, ldap.LDAPResultInvalidCredentials, ldap.ErrorEmptyPassword) {
			return connect.ErrLogin
		} else if ldap.IsErrorWithCode(err, ldap.LDAPResultInvalidDNSyntax) {
			return errors.New("the user is no distinguished name; write it as in ldap://cn=ana,dc=example,dc=org@HOST")
		}
		return plain(err)
	})
	if err != nil && cl.conn != nil {
		cl.Close()
	}
	return cl, err
}

func (c *client) startTLS() error {
	config, err := c.TLSConfig()
	if config == nil || err != nil || c.Wrapped {
		return err
	}
	err = c.conn.StartTLS(config)
	switch _, refused := errors.AsType[refusal](plain(err)); {
	case refused:
		return fmt.Errorf("it does not start TLS (%w); use ldaps:// or, to send the password and the entries unprotected, add ?tls=off", plain(err))
	case err != nil && strings.Contains(err.Error(), "x509: "): // the library keeps only the words
		_, cause, _ := strings.Cut(strings.TrimSuffix(err.Error(), ")"), "x509: ")
		return connect.ExplainTLS(&tls.CertificateVerificationError{Err: errors.New("x509: " + cause)})
	}
	return plain(err)
}

func (c *client) Close() error {
	c.Cut()
	c.conn.Close()
	return nil
}

func (c *client) do(ctx context.Context, call func() error) error {
	return c.Do(ctx, func() error { return plain(call()) })
}

func (c *client) search(ctx context.Context, request *ldap.SearchRequest) (result *ldap.SearchResult, err error) {
	err = c.do(ctx, func() error {
		result, err = c.conn.Search(request)
		return err
	})
	return result, err
}

const anyEntry = "(objectClass=*)"

// read returns some attributes of one entry, or nil if that does not fit the filter.
func (c *client) read(ctx context.Context, dn, filter string, attributes ...string) (*ldap.Entry, error) {
	result, err := c.search(ctx, &ldap.SearchRequest{BaseDN: dn, Scope: ldap.ScopeBaseObject, Filter: filter, Attributes: attributes})
	if err != nil || len(result.Entries) == 0 {
		return nil, err
	}
	return result.Entries[0], c.complete(ctx, result.Entries[0])
}

// complete fetches the values that a server has held back.
func (c *client) complete(ctx context.Context, entry *ldap.Entry) error {
	return followRanges(entry, func(attribute string) (*ldap.SearchResult, error) {
		return c.search(ctx, &ldap.SearchRequest{BaseDN: entry.DN, Scope: ldap.ScopeBaseObject, Filter: anyEntry, Attributes: []string{attribute}})
	})
}

// followRanges asks for the rest of each attribute such as member;range=0-1499, which is how Active Directory gives many values.
func followRanges(entry *ldap.Entry, ask func(attribute string) (*ldap.SearchResult, error)) error {
	const option = ";range="
	for _, whole := range entry.Attributes {
		for name, span, ranged := strings.Cut(whole.Name, option); ranged; {
			if whole.Name = name; strings.HasSuffix(span, "*") {
				break
			}
			result, err := ask(fmt.Sprintf("%s%s%d-*", name, option, len(whole.Values)))
			if err != nil {
				return err
			}
			before := len(whole.Values)
			for _, more := range result.Entries {
				for _, part := range more.Attributes {
					if _, next, found := strings.Cut(part.Name, option); found {
						whole.Values, span = append(whole.Values, part.Values...), next
					}
				}
			}
			if len(whole.Values) == before {
				return fmt.Errorf("the server gave only the first %d values of %s in %s", before, name, entry.DN)
			}
		}
	}
	return nil
}

// A refusal is the server's own answer, as against a lost connection.
type refusal struct {
	code  uint16
	words string
}

func (r refusal) Error() string { return r.words }

func plain(err error) error {
	e, ok := errors.AsType[*ldap.Error](err)
	switch {
	case err == nil:
		return nil
	case !ok:
		return fmt.Errorf("the connection was lost (%w)", err)
	case e.ResultCode >= ldap.ErrorNetwork && e.ResultCode <= ldap.ErrorEmptyPassword:
		return fmt.Errorf("the connection was lost (%w)", e.Err)
	}
	words := strings.ToLower(cmp.Or(ldap.LDAPResultCodeMap[e.ResultCode], fmt.Sprint("result ", e.ResultCode)))
	if said := strings.TrimRight(e.Err.Error(), "\x00\n"); said != "" {
		words += " (" + said + ")"
	} else if e.MatchedDN != "" {
		words += " (the nearest that there is, is " + e.MatchedDN + ")"
	}
	return refusal{e.ResultCode, words}
}

func refusedWith(err error, code uint16) bool {
	r, ok := errors.AsType[refusal](err)
	return ok && r.code == code
}

// with calls a function with a login of its own.
func with(ctx context.Context, c connect.Connection, use func(*client) error) error {
	cl, err := open(ctx, c)
	if err != nil {
		return err
	}
	defer cl.Close()
	return use(cl)
}

// bases lists the tops of the server's trees.
func (c *client) bases(ctx context.Context) ([]string, error) {
	root, err := c.read(ctx, "", anyEntry, "namingContexts")
	if _, refused := errors.AsType[refusal](err); refused || err == nil && root == nil {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return root.GetEqualFoldAttributeValues("namingContexts"), nil
}

// find says why there is no such entry.
func (c *client) find(ctx context.Context, dn string) error {
	_, err := c.read(ctx, dn, anyEntry, NoAttribute)
	if !refusedWith(err, ldap.LDAPResultNoSuchObject) {
		return err
	}
	err = fmt.Errorf("there is no entry %s in %v", dn, c.Connection)
	if bases, _ := c.bases(ctx); len(bases) > 0 {
		err = fmt.Errorf("%w, which has %s", err, strings.Join(bases, " and "))
	}
	return err
}

// Test logs in, and describes the directory.
func Test(ctx context.Context, c connect.Connection) (description string, err error) {
	err = with(ctx, c, func(cl *client) error {
		bases, err := cl.bases(ctx)
		if description = "LDAP directory"; len(bases) > 0 {
			description += " of " + strings.Join(bases, " and ")
		}
		return err
	})
	return description, err
}
