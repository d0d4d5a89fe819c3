package connect

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"os"
	"strings"
)

// Security says how far a server must prove itself. Left empty it is Verify, but
// Off for a server on this machine, to which nothing crosses a network.
type Security string

// The choices.
const (
	Verify     Security = "verify"
	Unverified Security = "unverified"
	Off        Security = "off"
)

// Security is the connection's, with the default settled.
func (c Connection) Security() Security {
	switch isLoopback := strings.EqualFold(c.Host, "localhost") || net.ParseIP(c.Host).IsLoopback(); {
	case c.TLS != "":
		return c.TLS
	case isLoopback && !c.Wrapped && c.CA == "":
		return Off
	}
	return Verify
}

// TLSConfig is nil where TLS is off.
func (c Connection) TLSConfig() (*tls.Config, error) {
	if c.Security() == Off {
		return nil, nil
	}
	config := &tls.Config{ServerName: c.Host, MinVersion: tls.VersionTLS12, InsecureSkipVerify: c.Security() == Unverified}
	if c.CA == "" {
		return config, nil
	}
	authorities, err := os.ReadFile(c.CA)
	if config.RootCAs = x509.NewCertPool(); err == nil && !config.RootCAs.AppendCertsFromPEM(authorities) {
		err = fmt.Errorf("%s has no certificate in PEM form", c.CA)
	}
	return config, err
}
