// Package remote lists and fetches the files of FTP and SFTP servers.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sluice/dataflow/connect"
	"sluice/dataflow/format"
)

// ErrPassword refuses a path that holds one.
var ErrPassword = errors.New("a path must not hold a password; add a connection with sluice connection add, and write its name in place of the host: sftp://NAME/folder/file")

// Find returns the connection of a remote path, whose host may be a connection's name.
func Find(shelf connect.Shelf, whole string) (connect.Connection, error) {
	server, _ := format.CutServer(whole)
	scheme, name, _ := strings.Cut(server, "://")
	if connect.Hide(whole) != whole {
		return connect.Connection{}, ErrPassword
	} else if name == "" || strings.ContainsAny(name, "?*") {
		return connect.Connection{}, fmt.Errorf("write the path as %s://USER@HOST/folder/file or, for a connection with options, as %[1]s://NAME/folder/file", scheme)
	}
	if !strings.Contains(name, ":") {
		switch c, err := shelf.Find(name); {
		case err == nil && c.Family != connect.FileServer:
			return c, fmt.Errorf("%v is a %s, but this needs a %s", c, c.Family, connect.FileServer)
		case !errors.Is(err, connect.ErrUnknown):
			return c, err
		case strings.EqualFold(scheme, "sftp") && !strings.Contains(name, "@"):
			return c, fmt.Errorf("%w; if that is a host, write the path as sftp://USER@%s/folder/file", err, name)
		}
	}
	return connect.Parse(server)
}

// Path returns the whole path of a folder on a connection's server. Unless it starts with a slash it is within the user's own.
func Path(c connect.Connection, folder string) string {
	if !strings.HasPrefix(folder, "/") && folder != "~" && !strings.HasPrefix(folder, "~/") {
		folder = "~/" + folder
	}
	if c.Path = ""; c.Name != "" {
		return c.Scheme + "://" + c.Name + path.Join("/", folder)
	}
	return c.String() + path.Join("/", folder)
}

// within returns the path that the server knows. One that starts at /~ is relative.
func within(whole string) string {
	_, rest := format.CutServer(whole)
	if rest == "/~" || strings.HasPrefix(rest, "/~/") {
		return path.Clean("." + rest[2:])
	}
	return path.Clean("/" + rest)
}

// A client is one login, which makes one call at a time.
type client interface {
	stat(path string) (fs.FileInfo, error)
	// list may give entries without their sizes and times, as links.
	list(path string) ([]fs.FileInfo, error)
	fetch(path string, to io.Writer) error
	// home is the folder that the user starts in.
	home() (string, error)
}

// A refusal is the server's own answer, as against a lost connection.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// A Server is a connection's files, for the time of a context.
type Server struct {
	connect.Connection
	Context context.Context
}

// Stat follows links.
func (s Server) Stat(whole string) (info fs.FileInfo, err error) {
	err = s.call(func(c client) error {
		info, err = c.stat(within(whole))
		return err
	})
	return info, err
}

// ReadDir lists a folder by name.
func (s Server) ReadDir(whole string) (entries []fs.DirEntry, err error) {
	var infos []fs.FileInfo
	err = s.call(func(c client) error {
		infos, err = c.list(within(whole))
		return err
	})
	for _, info := range infos {
		if name := info.Name(); name != "." && name != ".." && !strings.Contains(name, "/") {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	return entries, err
}

// A Listing is a source with a record for each file of a folder, which is a whole path.
type Listing struct {
	connect.Connection
	Folder, Pattern string
}

func (l Listing) within(ctx context.Context) format.Listing {
	return format.Listing{Folder: l.Folder, Pattern: l.Pattern, Server: Server{l.Connection, ctx}}
}

// Check says why the folder cannot be listed.
func (l Listing) Check(ctx context.Context) error { return l.within(ctx).Check() }

// Open lists the files.
func (l Listing) Open(ctx context.Context, blockSize int) (format.Reader, error) {
	return l.within(ctx).Open(ctx, blockSize)
}

// Test logs in anew, and describes the server.
func Test(ctx context.Context, c connect.Connection) (description string, err error) {
	s, err := login(ctx, c)
	if err != nil {
		return "", err
	}
	defer s.Cut()
	err = s.Do(ctx, func() error {
		home, err := s.home()
		if description = fmt.Sprintf("%s server, in the folder %s", c.Title, home); err == nil {
			_, err = s.list(".") // which FTP does on a socket of its own
		}
		return err
	})
	return description, err
}
