package connect_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sluice/dataflow/connect"
)

func ownFolder(t *testing.T) string {
	for _, variable := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(variable, t.TempDir())
	}
	folder, _ := connect.UserFolder()
	return folder
}

func writeBook(t *testing.T, folder, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, connect.BookName), []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestTheFrozenBook(t *testing.T) {
	folder, _ := filepath.Abs("testdata/frozen")
	book, err := connect.OpenBook(folder)
	if err != nil {
		t.Fatal(err)
	}
	for scheme, want := range map[string]connect.Connection{
		"postgres": {Name: "shop", User: "ana", Host: "db.example.org", OwnPort: 6432, Path: "shop", PasswordEnv: "SHOP_PASSWORD", Timeout: 2 * time.Hour},
		"sqlite":   {Name: "local copy", Path: filepath.Join(folder, "data", "shop.db")},
		"ldaps":    {Name: "staff", User: "cn=ana,dc=example,dc=org", Host: "ldap.example.org", CA: filepath.Join(folder, "ca.pem")},
		"amqp":     {Name: "orders", User: "ana", Host: "mq.example.org", Path: "sales", TLS: connect.Unverified},
		"sftp":     {Name: "partner", User: "ana", Host: "files.example.org", Key: filepath.Join(folder, "keys", "id"), KnownHosts: filepath.Join(folder, "keys", "hosts")},
	} {
		got, err := book.Find(want.Name)
		if want.Provider = got.Provider; err != nil || got != want || got.Scheme != scheme {
			t.Errorf("%s is %#v, %v", want.Name, got, err)
		}
	}
}

func TestEditsKeepTheRestOfABook(t *testing.T) {
	folder := writeBook(t, t.TempDir(), "# ours\nsluice: 1\nconnections:\n  a: sqlite:a.db # the first\n  b: sqlite:b.db\n")
	book, _ := connect.OpenBook(folder)
	err := errors.Join(book.Set("b", ""), book.Put("no", parse(t, "sqlite:data/c.db").In(folder)), book.Set("a", "postgres://ana@db"))
	data, _ := os.ReadFile(book.Path)
	again, _ := connect.OpenBook(folder)
	if err != nil || !strings.HasPrefix(string(data), "# ours\nsluice: 1\nconnections:\n  a: postgres://ana@db # the first\n") ||
		!slices.Equal(again.Names(), []string{"a", "no"}) || again.Addresses["no"] != "sqlite:data/c.db" {
		t.Errorf("%v in\n%s", err, data)
	}
	for name, address := range map[string]string{"a:b": "sqlite:x", "": "sqlite:x", "c": "postgres://ana:secret@db"} {
		if book.Set(name, address) == nil {
			t.Errorf("%q was set to %s", name, address)
		}
	}
}

func TestABookThatCannotBeReadIsLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"sluice: 2\nvaults: []\n": "needs a newer Sluice", "connections: [postgres://a:secret@h\n": "cannot be read", "shop: postgres://a:secret@h\n": "cannot be read",
	} {
		book, err := connect.OpenBook(writeBook(t, t.TempDir(), text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: %v", text, err)
		}
		err = book.Set("a", "sqlite:a.db")
		if data, _ := os.ReadFile(book.Path); err == nil || string(data) != text {
			t.Errorf("%q became %q", text, data)
		}
	}
}

func TestTheShelfsOrder(t *testing.T) {
	writeBook(t, ownFolder(t), "connections: {a: ftp://user, b: ftp://user, c: ftp://user, d: ftp://user, q: amqp://user}")
	inner, outer := writeBook(t, t.TempDir(), "connections: {a: ftp://inner, b: ftp://inner}"), writeBook(t, t.TempDir(), "connections: {b: ftp://outer, c: ftp://outer}")
	shelf := connect.Shelf{Folders: []string{inner, outer}, Overrides: map[string]string{"a": "ftp://run", "e": "c"}}
	for name, want := range map[string]string{"a": "run", "b": "inner", "c": "outer", "d": "user", "e": "outer", "ftp://plain": "plain"} {
		if c, err := shelf.Find(name); err != nil || c.Host != want {
			t.Errorf("%s is at %s, want %s; %v", name, c.Host, want, err)
		}
	}
	if _, err := shelf.Find("f"); !errors.Is(err, connect.ErrUnknown) {
		t.Error(err)
	}
	var used []string
	entries, _ := shelf.Entries()
	for _, entry := range entries {
		if entry.Own != (entry.Host == "user") {
			t.Errorf("%s of %s: own is %v", entry.Name, entry.Host, entry.Own)
		} else if !entry.Shadowed {
			used = append(used, entry.Name+" "+entry.Host)
		}
	}
	if got := strings.Join(append(used, shelf.Names(connect.Queue)...), ", "); got != "a inner, b inner, c outer, d user, q user, q" {
		t.Error(got)
	}
}

func TestABookOfOnlyCommentsKeepsThem(t *testing.T) {
	book, _ := connect.OpenBook(writeBook(t, t.TempDir(), "# ask Ana"))
	err := book.Set("a", "sqlite:a.db")
	if data, _ := os.ReadFile(book.Path); err != nil || string(data) != "# ask Ana\nsluice: 1\nconnections:\n  a: sqlite:a.db\n" {
		t.Errorf("%v in\n%s", err, data)
	}
}
