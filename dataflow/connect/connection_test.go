package connect_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sluice/dataflow/connect"
)

func parse(t *testing.T, address string) connect.Connection {
	t.Helper()
	c, err := connect.Parse(address)
	if err != nil {
		t.Fatalf("%s: %v", address, err)
	}
	return c
}

func TestAddressesAsPeopleWriteThem(t *testing.T) {
	for given, want := range map[string]string{
		" PostgreSQL://ana@db:6432/shop ":        "postgres://ana@db:6432/shop",
		"mariadb://ana@[::1]/shop?timeout=300s":  "mysql://ana@[::1]/shop?timeout=5m",
		"mssql://ana@corp@db/a%20b?timeout=90m":  "sqlserver://ana%40corp@db/a%20b?timeout=1h30m",
		"oracle://db?tls=off&timeout=2h":         "oracle://db?timeout=2h&tls=off",
		"sqlite3://my data/shop.db?timeout=10ms": "sqlite:my data/shop.db?timeout=10ms",
		"sqlite:///var/shop.db":                  "sqlite:/var/shop.db",
	} {
		if got := parse(t, given).Address(); got != want {
			t.Errorf("%s became %s, want %s", given, got, want)
		}
	}
}

func TestParseReadsWhatAddressWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := func(label string) string { return rapid.StringMatching(`[a-cé :@/?#&=%;,+\\"]{0,6}`).Draw(t, label) }
		c := connect.Connection{
			Provider: rapid.SampledFrom(connect.Providers[1:]).Draw(t, "provider"), Host: rapid.SampledFrom([]string{"db", "a.example.org", "10.0.0.1", "::1"}).Draw(t, "host"),
			OwnPort: rapid.IntRange(0, 65535).Draw(t, "port"), User: text("user"), Path: strings.TrimLeft(text("path"), "/"), CA: text("ca"), Key: text("key"), PasswordEnv: text("variable"),
			TLS: rapid.SampledFrom([]connect.Security{"", connect.Verify, connect.Unverified}).Draw(t, "tls"), Timeout: time.Duration(rapid.IntRange(0, 8000).Draw(t, "seconds")) * time.Second,
		}
		if got, err := connect.Parse(c.Address()); err != nil || got != c {
			t.Fatalf("%s gave %#v, %v", c.Address(), got, err)
		}
	})
}

func TestWrongAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"db2://ana@db": "starts with one of", "sqlite:": "names no file", "postgres:shop": "write the address as", "postgres://db:70000": "at most 65535",
		"postgres://db?sslmode=require": `no option "sslmode"`, "postgres://db?timeout=5": "as 30s", "ldaps://db?tls=off": "where the provider allows it",
	} {
		if _, err := connect.Parse(address); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", address, err, want)
		}
	}
}

func TestPasswordsAreHiddenRefusedAndCut(t *testing.T) {
	for _, password := range []string{"secret", "12345", "1a/b", "/slash", "p@ss", `p@ss w0rd;"/`, "a:b?c#d"} {
		for _, user := range []string{"ana", "ana@corp", "cn=Ana Li,dc=org"} {
			address := "ldap://" + user + ":" + password + "@host:1/x"
			if got, want := connect.Hide(address), "ldap://"+user+":***@host:1/x"; got != want {
				t.Errorf("%s was hidden as %s", address, got)
			}
			if _, err := connect.Parse(address); !errors.Is(err, connect.ErrPassword) {
				t.Errorf("%s: %v", address, err)
			}
			if without, cut := connect.CutPassword(address); without != "ldap://"+user+"@host:1/x" || cut != password {
				t.Errorf("%s was cut into %s and %s", address, without, cut)
			}
		}
	}
	if without, cut := connect.CutPassword("mysql://a@h?Password=s%20t&tls=off"); without != "mysql://a@h?tls=off" || cut != "s t" {
		t.Errorf("got %s and %s", without, cut)
	}
	for text, want := range map[string]string{
		"curl -s https://ana:secret@host/x now": "curl -s https://ana:***@host/x now",
		"sqlserver://h?user=a;pwd=secret;x=1":   "sqlserver://h?user=a;pwd=***;x=1",
		"sftp://ana@host:22/in/a@b.csv":         "", "postgres://h:5432?key=a@b": "", "ftp://h:21 is run by ana@example.org": "",
		"postgres://ana@[::1]/a@b": "", "postgres://ana@h?password_env=X": "", "mailto:ana@example.org": "", "sftp://host/a:b@c": "",
	} {
		if got := connect.Hide(text); got != want && (want != "" || got != text) {
			t.Errorf("%s was hidden as %s", text, got)
		}
	}
}

func TestTLSIsVerifiedUnlessNothingCrossesANetwork(t *testing.T) {
	for address, want := range map[string]connect.Security{
		"postgres://db": connect.Verify, "postgres://10.0.0.1": connect.Verify, "postgres://localhost.example.org": connect.Verify, "ldaps://localhost": connect.Verify,
		"mysql://localhost?ca=ca.pem": connect.Verify, "postgres://LOCALHOST": connect.Off, "ftp://127.0.0.1": connect.Off, "amqp://[::1]": connect.Off,
	} {
		if got := parse(t, address).Security(); got != want {
			t.Errorf("%s: %s", address, got)
		}
	}
}

func TestEachWayToSendASecretIsAnActOfItsOwn(t *testing.T) {
	seen := map[string]bool{}
	for _, rest := range []string{"a@h/d", "b@h/d", "a@i/d", "a@h:1/d", "a@h/e", "a@h/d?password_env=X", "a@h/d?tls=off", "a@h/d?tls=unverified", "a@h/d?ca=f", "a@h/d?key=f", "a@h/d?known_hosts=f"} {
		act := parse(t, "postgres://"+rest).Act()
		if seen[act] {
			t.Errorf("%s has the act of another: %s", rest, act)
		}
		seen[act] = true
	}
	if act := parse(t, "postgres://a@h:5432/d?timeout=1s").Act(); !seen[act] {
		t.Errorf("a time limit made another act: %s", act)
	}
}
