package remote_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"sluice/dataflow/connect"
	"sluice/dataflow/connect/remote"
	"sluice/dataflow/connect/servertest"
	"sluice/dataflow/format"
)

// A site is a folder of its own on a server, which is reached through a relay.
type site struct {
	*testing.T
	*servertest.Relay
	server, folder string
}

var longAgo = time.Date(2020, 2, 3, 4, 5, 6, 0, time.UTC)

func newSite(t *testing.T, server string) site {
	s := site{t, servertest.NewRelay(t, servertest.Connection(t, server)), server, rand.Text() + " [ä]"}
	if known, err := os.ReadFile(s.KnownHosts); err == nil { // a key is known for one port
		_, key, _ := strings.Cut(string(known), " ")
		s.KnownHosts = filepath.Join(t.TempDir(), "known_hosts")
		if err = os.WriteFile(s.KnownHosts, fmt.Appendf(nil, "[%s]:%d %s", s.Host, s.OwnPort, key), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func onEachServer(t *testing.T, test func(site)) {
	for _, server := range []string{"SFTP", "FTP", "OLD_FTP"} {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			test(newSite(t, server))
		})
	}
}

func (s site) put(name, content string, changed time.Time) string {
	path := servertest.Put(s.T, s.server, s.folder+"/"+name, content)
	if err := os.Chtimes(path, changed, changed); err != nil {
		s.Fatal(err)
	}
	return path
}

func (s site) list(ctx context.Context, pattern string) ([]format.File, error) {
	files, _, err := format.Selection{Path: remote.Path(s.Connection, s.folder+"/"+pattern), Server: remote.Server{Connection: s.Connection, Context: ctx}}.List()
	return files, err
}

func (s site) read(ctx context.Context, name string) (string, error) {
	files, err := s.list(ctx, name)
	if err != nil {
		return "", err
	}
	return contentOf(files[0])
}

func contentOf(file format.File) (string, error) {
	content, err := file.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	data, err := io.ReadAll(content)
	return string(data), err
}

func (s site) want(name, want string) {
	s.Helper()
	if got, err := s.read(s.Context(), name); got != want || err != nil {
		s.Errorf("%s has %.40q, %v; want %.40q", name, got, err, want)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

func TestServerListsAndFetchesAnyName(t *testing.T) {
	onEachServer(t, func(s site) {
		names := []string{"-l.csv", "a  b.csv", "deep/er/c.csv", `it's "Zoë", x; 5%20 #1.csv`, "link.csv", "x -> y.csv", "日本.csv"}
		for _, name := range names {
			s.put(name, "of "+name, longAgo)
		}
		link := s.put("link.csv", "", longAgo)
		if err := errors.Join(os.Remove(link), os.Symlink(s.put("target.txt", "of link.csv", longAgo), link), os.Mkdir(filepath.Dir(link)+"/empty", 0o755)); err != nil {
			s.Fatal(err)
		}
		files, err := s.list(s.Context(), "**/*.csv")
		var got []string
		for _, file := range files {
			got = append(got, file.Name)
			if content, err := contentOf(file); content != "of "+file.Name || file.Size != int64(len(content)) || !file.Changed.Equal(longAgo) {
				s.Errorf("%s has %q, %v, and is listed with %d bytes at %v", file.Name, content, err, file.Size, file.Changed)
			}
		}
		if diff := cmp.Diff(names, got); diff != "" || err != nil {
			s.Error(diff, err)
		}
		large := strings.Repeat(rand.Text()+"\r\n", 100_000)
		s.put("large", large, longAgo)
		s.want("large", large)
		s.put("nothing", "", longAgo)
		s.want("nothing", "")
		_, err = s.read(s.Context(), "none.csv")
		wantError(s.T, err, "there is no such file in")
		if description, err := remote.Test(s.Context(), s.Connection); !strings.HasSuffix(description, "/files") {
			s.Error(description, err)
		}
	})
}

func TestServerFetchesOnlyWhatChanged(t *testing.T) {
	onEachServer(t, func(s site) {
		s.put("a", "one", longAgo)
		s.want("a", "one")
		s.put("a", "two", longAgo)
		s.want("a", "one") // the copy
		s.put("a", "two", longAgo.Add(time.Second))
		s.want("a", "two")
		s.put("a", "three", longAgo.Add(time.Second))
		s.want("a", "three")
		now := time.Now()
		for _, content := range []string{"new", "now"} { // within one second
			s.put("a", content, now)
			s.want("a", content)
		}
	})
}

func TestServerThatFailsIsNoEndOfFile(t *testing.T) {
	onEachServer(t, func(s site) {
		s.Timeout = time.Second
		s.put("a", "one", longAgo)
		s.want("a", "one")
		s.Cut()
		s.want("a", "one") // after a new login

		s.Left.Store(0)
		_, err := s.read(s.Context(), "a")
		wantError(s.T, err, "there was no answer from")
		_, err = s.read(s.Context(), "a")
		wantError(s.T, err, "cannot connect to")

		s.Timeout = time.Hour
		ctx, cancel := context.WithTimeout(s.Context(), 50*time.Millisecond)
		defer cancel()
		_, err = s.read(ctx, "a")
		wantError(s.T, err, context.DeadlineExceeded.Error())
	})
}

// FTP sends files on sockets that the relay does not see.
func TestServerThatFailsWithinAFile(t *testing.T) {
	s := newSite(t, "SFTP")
	s.Timeout = time.Second
	large := strings.Repeat(rand.Text(), 200_000)
	s.put("a", large, longAgo)
	s.Left.Store(1 << 20)
	_, err := s.read(t.Context(), "a")
	wantError(t, err, "there was no answer from")
	s.Left.Store(1 << 20)
	s.Drops.Store(true)
	s.want("a", large) // at the second try
}

func TestServerHostKeysAreVerified(t *testing.T) {
	c := servertest.Connection(t, "SFTP")
	known, _ := os.ReadFile(c.KnownHosts)
	c.KnownHosts = filepath.Join(t.TempDir(), "known_hosts")
	_, err := remote.Test(t.Context(), c)
	wantError(t, err, "its host key is not known yet; its fingerprint is SHA256:")
	if _, missing := os.Stat(c.KnownHosts); missing == nil || err == nil {
		t.Fatal("the key was trusted")
	}
	_, advised, _ := strings.Cut(err.Error(), c.KnownHosts+": ")
	other, _ := os.ReadFile(servertest.Address(t, "SFTP_KEY") + ".pub")
	for line, want := range map[string]string{advised: "", strings.Fields(string(known))[0] + " " + string(other): "is not the one in line 1 of"} {
		if err := os.WriteFile(c.KnownHosts, []byte(line+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err = remote.Test(t.Context(), c); want != "" {
			wantError(t, err, want)
		} else if err != nil {
			t.Error(err)
		}
	}
}

func TestServerCertificatesAreVerified(t *testing.T) {
	c := servertest.Connection(t, "FTP")
	wrongName, unknown := c, c
	wrongName.Host, unknown.CA, unknown.TLS = "127.0.0.1", "", connect.Verify
	for _, c := range []connect.Connection{wrongName, unknown} {
		_, err := remote.Test(t.Context(), c)
		wantError(t, err, "its certificate is not trusted")
	}
}

func TestFind(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	shelf := connect.Shelf{Overrides: map[string]string{"box": "sftp://ana@files.example.org:2222?timeout=5s"}}
	for path, want := range map[string]string{
		"sftp://box/in/a?.csv":           "sftp://ana@files.example.org:2222?timeout=5s",
		"SFTP://bo@box/a@b.csv":          "sftp://bo@box",
		"ftp://files.example.org:21/a#b": "ftp://files.example.org:21",
	} {
		if c, err := remote.Find(shelf, path); c.Address() != want || err != nil {
			t.Errorf("%s is on %s, %v; want %s", path, c.Address(), err, want)
		}
	}
	_, err := remote.Find(shelf, "sftp://bax/a")
	wantError(t, err, `there is no such connection as "bax"`)
	for _, path := range []string{"ftp://ana:secret@box/a", "ftp://ana:se/cret@box/a", "ftp://ana:se@cret@box/a", "ftp://box/a?password=secret"} {
		if _, err := remote.Find(shelf, path); !errors.Is(err, remote.ErrPassword) {
			t.Errorf("%s gives %v", path, err)
		}
	}
}
