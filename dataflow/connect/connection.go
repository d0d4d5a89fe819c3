// Package connect says where an outside system is, and how to get in: addresses,
// their names, passwords and TLS. Each kind of system is a package below it.
package connect

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"sluice/dataflow/staged"
)

// A Connection is the address of a system. It never holds a password.
type Connection struct {
	// Name is empty for an address that has none.
	Name string
	Provider
	Host, User string
	// OwnPort is 0 for the usual one.
	OwnPort int
	Path    string

	// PasswordEnv names the environment variable with the password. Without it that is in the keyring, if anywhere.
	PasswordEnv string
	TLS         Security
	// CA is a file of the authorities to trust, in place of the system's.
	CA string
	// Key is the file of a private SSH key, and KnownHosts that of the hosts' keys.
	Key, KnownHosts string
	// Timeout is 0 for DefaultTimeout.
	Timeout time.Duration
}

// The time limits: for one call, and for reaching a server.
const (
	DefaultTimeout = 10 * time.Minute
	dialTimeout    = 15 * time.Second
)

// IsAddress tells an address from the name of a connection.
func IsAddress(text string) bool { return strings.Contains(text, ":") }

// ErrPassword refuses an address that holds one.
var ErrPassword = errors.New("an address must not hold a password; store it with sluice connection password, or name an environment variable: ?password_env=NAME")

// Parse reads an address such as postgres://ana@db.example.org/shop?timeout=30s or sqlite:shop.db.
// No error repeats it, as it may hold a password.
func Parse(address string) (c Connection, err error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(address), ":")
	scheme = strings.ToLower(scheme)
	i := slices.IndexFunc(Providers, func(p Provider) bool { return p.Scheme == cmp.Or(otherSchemes[scheme], scheme) })
	switch {
	case Hide(address) != address:
		return c, ErrPassword
	case i < 0:
		var schemes []string
		for _, p := range Providers {
			schemes = append(schemes, p.Scheme+":")
		}
		return c, errors.New("an address starts with one of " + strings.Join(schemes, " "))
	}
	var query string
	if c.Provider = Providers[i]; c.IsLocal() {
		if c.Path, query, _ = strings.Cut(strings.TrimPrefix(rest, "//"), "?"); c.Path == "" {
			return c, errors.New("the address names no file; write it as sqlite:shop.db")
		}
	} else if query, err = c.parseServer(rest); err != nil {
		return c, err
	}
	return c, c.parseOptions(query)
}

func (c *Connection) parseServer(rest string) (query string, err error) {
	u, err := url.Parse(c.Scheme + ":" + rest)
	if err != nil || u.Hostname() == "" || u.Fragment != "" {
		return "", fmt.Errorf("write the address as %s://USER@HOST:PORT/NAME, with %%20 for a space and %%23 for #", c.Scheme)
	}
	if u.Port() != "" {
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if c.OwnPort = int(port); err != nil {
			return "", errors.New("a port is at most 65535")
		}
	}
	c.Host, c.User, c.Path = u.Hostname(), u.User.Username(), strings.TrimPrefix(u.Path, "/")
	return u.RawQuery, nil
}

func (c *Connection) options(timeout *string) map[string]*string {
	return map[string]*string{
		"password_env": &c.PasswordEnv, "tls": (*string)(&c.TLS), "ca": &c.CA, "key": &c.Key, "known_hosts": &c.KnownHosts, "timeout": timeout,
	}
}

func (c *Connection) parseOptions(query string) error {
	given, err := url.ParseQuery(query)
	if err != nil {
		return errors.New("write the options as ?NAME=VALUE&NAME=VALUE")
	}
	var timeout string
	options := c.options(&timeout)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if options[name] == nil {
			return fmt.Errorf("an address has no option %q; choose from %s", name, strings.Join(slices.Sorted(maps.Keys(options)), ", "))
		}
		*options[name] = given.Get(name)
	}
	if timeout != "" {
		if c.Timeout, err = time.ParseDuration(timeout); err != nil || c.Timeout <= 0 {
			return errors.New("write a timeout as 30s, 5m or 2h")
		}
	}
	if !slices.Contains([]Security{"", Verify, Unverified, Off}, c.TLS) || c.Wrapped && c.TLS == Off {
		return fmt.Errorf("tls is %s, %s or, where the provider allows it, %s", Verify, Unverified, Off)
	}
	return nil
}

// Address is the reverse of Parse.
func (c Connection) Address() string {
	var timeout string
	if c.Timeout > 0 {
		timeout = Span(c.Timeout)
	}
	query := url.Values{}
	for name, value := range c.options(&timeout) {
		if *value != "" {
			query.Set(name, *value)
		}
	}
	return strings.TrimSuffix(c.at(c.OwnPort)+"?"+query.Encode(), "?")
}

// Span writes a time limit as people do: 5m, and not 5m0s.
func Span(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

func (c Connection) at(port int) string {
	if c.IsLocal() {
		return c.Scheme + ":" + c.Path
	}
	u := url.URL{Scheme: c.Scheme, Host: strings.TrimSuffix(net.JoinHostPort(c.Host, strconv.Itoa(port)), ":0"), Path: c.Path}
	if c.User != "" {
		u.User = url.User(c.User)
	}
	return u.String()
}

// System is the same for all connections that reach one system as one user.
func (c Connection) System() string {
	if c.IsLocal() {
		c.Path = staged.Resolve(c.Path)
	}
	return c.at(cmp.Or(c.OwnPort, c.Port))
}

// Act words what a flow must be trusted with to use the connection. It has all that decides who gets which secret.
func (c Connection) Act() string {
	act := "connect to " + c.System()
	for _, part := range [][2]string{
		{" with the password in ", c.PasswordEnv}, {", with the key ", c.Key}, {", with the known hosts of ", c.KnownHosts}, {", with the authorities of ", c.CA},
	} {
		if part[1] != "" {
			act += part[0] + part[1]
		}
	}
	return act + map[Security]string{Unverified: ", without verifying the server", Off: ", without TLS"}[c.TLS]
}

// HostPort is what to dial.
func (c Connection) HostPort() string {
	return net.JoinHostPort(c.Host, strconv.Itoa(cmp.Or(c.OwnPort, c.Port)))
}

// String is what messages call the connection.
func (c Connection) String() string {
	if c.Name == "" && c.IsLocal() {
		return filepath.Base(c.Path)
	}
	return cmp.Or(c.Name, c.at(c.OwnPort))
}

// In returns the connection with its files' paths settled, as those of a folder.
func (c Connection) In(folder string) Connection {
	return c.WithFiles(func(path string) string {
		if !filepath.IsAbs(path) {
			path, _ = filepath.Abs(filepath.Join(folder, filepath.FromSlash(path)))
		}
		return path
	})
}

// WithFiles returns the connection with the path of each of its files changed.
func (c Connection) WithFiles(change func(path string) string) Connection {
	files := []*string{&c.CA, &c.Key, &c.KnownHosts}
	if c.IsLocal() {
		files = append(files, &c.Path)
	}
	for _, file := range files {
		if *file != "" {
			*file = change(*file)
		}
	}
	return c
}

// Limit is how long one call may take.
func (c Connection) Limit() time.Duration { return cmp.Or(c.Timeout, DefaultTimeout) }

// DialLimit is how long reaching the server and logging in may take.
func (c Connection) DialLimit() time.Duration { return min(c.Limit(), dialTimeout) }
