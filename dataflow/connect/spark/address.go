package spark

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
)

// TokenVariable holds the token where the address has none, which keeps it off the command line.
const TokenVariable = "SPARK_CONNECT_AUTHENTICATE_TOKEN"

// An Address is a Spark Connect server: sc://HOST:PORT/;use_ssl=true;token=TOKEN.
type Address struct {
	host        string // with the port
	secure      bool
	user, token string
	headers     map[string]string
}

// ParseAddress reads an address as Spark Connect defines it. Its errors never hold the token.
func ParseAddress(text string) (Address, error) {
	server, parameters, _ := strings.Cut(text, "/;")
	u, err := url.Parse(server)
	if err != nil || u.Scheme != "sc" || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" || u.User != nil || strings.ContainsAny(server, ";?#") {
		return Address{}, errors.New("a Spark address looks like sc://HOST:PORT, or sc://HOST:PORT/;use_ssl=true")
	}
	a := Address{host: net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "15002")), user: cmp.Or(os.Getenv("USER"), "sluice"), token: os.Getenv(TokenVariable), headers: map[string]string{}}
	tls := ""
	for parameter := range strings.FieldsFuncSeq(parameters, func(r rune) bool { return r == ';' }) {
		key, value, found := strings.Cut(parameter, "=")
		if value, err = url.PathUnescape(value); err != nil || !found {
			return Address{}, errors.New("each parameter of a Spark address is written ;NAME=VALUE, with %25 for a percent sign")
		}
		switch key = strings.ToLower(strings.TrimSpace(key)); key {
		case "use_ssl":
			tls = value
		case "token":
			a.token = value
		case "user_id":
			a.user = value
		case "session_id":
			return Address{}, errors.New("each run has a session of its own; leave session_id out of the Spark address")
		default:
			a.headers[key] = value
		}
	}
	// As in Spark's own clients, a token turns TLS on unless the server is on this machine. Any header may be one.
	exposed := (a.token != "" || len(a.headers) > 0) && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback()
	if a.secure, err = strconv.ParseBool(cmp.Or(tls, fmt.Sprint(exposed))); err != nil {
		return Address{}, errors.New("use_ssl in a Spark address is true or false")
	} else if exposed && !a.secure {
		return Address{}, errors.New("a token or a header is sent only over TLS; leave use_ssl=false out of the Spark address")
	}
	return a, nil
}

// mask hides the token and the words of headers, but for those so short that any text has them.
func (a Address) mask(text string) string {
	const shortest = 3
	secrets := strings.Fields(a.token)
	for _, value := range a.headers {
		secrets = append(secrets, slices.DeleteFunc(strings.Fields(value), func(word string) bool { return len(word) < shortest })...)
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) }) // one may hold another
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}

// String is the address without its parameters.
func (a Address) String() string { return "sc://" + a.host }
