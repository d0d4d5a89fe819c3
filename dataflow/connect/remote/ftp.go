package remote

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/textproto"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/jlaffaye/ftp"

	"sluice/dataflow/connect"
)

type ftpClient struct {
	*ftp.ServerConn
	// start is the user's folder. Every path that is sent is a whole one, as listing changes the folder.
	start string
	// heard, while it is set, gets a copy of what the server sends besides its answers.
	heard *strings.Builder
}

type overheard struct {
	net.Conn
	to io.Writer
}

func (o overheard) Read(data []byte) (int, error) { return io.TeeReader(o.Conn, o.to).Read(data) }

// The library takes a link in the answer to MLSD for a file, with the link's own size and time.
var linkLine = regexp.MustCompile(`(?im)^\S*type=OS\.unix=s(?:ym)?link\S* ([^\r\n]+)`)

func loginFTP(line *connect.Line, first net.Conn, password string) (client, error) {
	config, err := line.TLSConfig()
	if err != nil {
		return nil, err
	}
	c := new(ftpClient)
	options := []ftp.DialOption{ftp.DialWithDialFunc(func(_, address string) (socket net.Conn, err error) {
		if socket, first = first, nil; socket != nil {
			return socket, nil
		} else if socket, err = line.Socket(context.Background(), address); err == nil && config != nil {
			socket = tls.Client(socket, config)
		}
		if c.heard != nil {
			socket = overheard{socket, c.heard}
		}
		return socket, err
	})}
	if config != nil {
		config.ClientSessionCache = tls.NewLRUClientSessionCache(1) // servers want proof that a file's socket is the login's
		options = append(options, ftp.DialWithExplicitTLS(config))
	}
	conn, err := ftp.Dial(line.HostPort(), options...)
	if code := codeOf(err); code >= ftp.StatusBadCommand && config != nil {
		return nil, fmt.Errorf("it does not start TLS (%w); use sftp:// or, to send the password and the files unprotected, add ?tls=off", ftpError(err))
	} else if err != nil {
		return nil, ftpError(err)
	}
	if line.User == "" {
		password = "anonymous"
	}
	if err = conn.Login(cmp.Or(line.User, "anonymous"), password); codeOf(err) == ftp.StatusNotLoggedIn {
		return nil, connect.ErrLogin
	} else if err != nil {
		return nil, connect.ExplainTLS(ftpError(err))
	}
	c.ServerConn = conn
	c.start, err = conn.CurrentDir()
	return c, ftpError(err)
}

func codeOf(err error) int {
	if answer, ok := errors.AsType[*textproto.Error](err); ok {
		return answer.Code
	}
	return 0
}

func ftpError(err error) error {
	if errors.Is(err, ftp.ErrInvalidCommand) {
		return refusal{errors.New("FTP cannot send a name with a line break")}
	}
	answer, ok := errors.AsType[*textproto.Error](err)
	if !ok {
		return err
	} else if err = fmt.Errorf("the server says: %d %s", answer.Code, answer.Msg); answer.Code < ftp.StatusBadCommand {
		return err // it has ended the session, or a transfer
	}
	return refusal{err}
}

func (c *ftpClient) home() (string, error) { return c.start, nil }

func (c *ftpClient) whole(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(c.start, name)
}

// stat cannot tell what is missing from what is forbidden, as FTP has one code for both.
func (c *ftpClient) stat(name string) (fs.FileInfo, error) {
	name = c.whole(name)
	size, err := c.FileSize(name)
	if codeOf(err) == ftp.StatusFileUnavailable {
		return info{name: path.Base(name), mode: fs.ModeDir}, c.enter(name)
	}
	found := info{name: path.Base(name), size: size}
	if err == nil && c.IsGetTimeSupported() {
		found.changed, err = c.GetTime(name)
	}
	return found, ftpError(err)
}

func (c *ftpClient) enter(folder string) error {
	err := c.ChangeDir(folder)
	if codeOf(err) == ftp.StatusFileUnavailable {
		return refusal{fs.ErrNotExist}
	}
	return ftpError(err)
}

// list enters the folder, as servers take the argument of LIST for a pattern. The library passes over
// a line that it cannot read, so the plain list of names has the last word on what there is.
func (c *ftpClient) list(folder string) (infos []fs.FileInfo, err error) {
	if err = c.enter(c.whole(folder)); err != nil {
		return nil, err
	}
	links := map[string]bool{}
	c.heard = new(strings.Builder)
	entries, err := c.List("")
	for _, line := range linkLine.FindAllStringSubmatch(c.heard.String(), -1) {
		links[line[1]] = true
	}
	if c.heard = nil; err != nil {
		return nil, ftpError(err)
	}
	names, err := c.NameList("")
	if code := codeOf(err); err != nil && code != ftp.StatusFileActionIgnored && code != ftp.StatusFileUnavailable { // some say so of an empty folder
		return nil, ftpError(err)
	}
	listed := map[string]bool{}
	for _, entry := range entries {
		found := info{name: entry.Name, size: int64(entry.Size), changed: entry.Time}
		if listed[entry.Name] = true; entry.Type == ftp.EntryTypeFolder {
			found.mode = fs.ModeDir
		} else if entry.Type == ftp.EntryTypeLink || links[entry.Name] || !c.IsTimePreciseInList() {
			found.mode = fs.ModeSymlink
		}
		infos = append(infos, found)
	}
	for _, name := range names {
		if !listed[name] {
			infos = append(infos, info{name: name, mode: fs.ModeSymlink})
		}
	}
	return infos, nil
}

func (c *ftpClient) fetch(name string, to io.Writer) error {
	content, err := c.Retr(c.whole(name))
	if err != nil {
		return ftpError(err)
	} else if _, err = io.CopyBuffer(to, content, make([]byte, 256<<10)); err != nil {
		return err
	}
	return ftpError(content.Close())
}

type info struct {
	name    string
	size    int64
	mode    fs.FileMode
	changed time.Time
}

func (i info) Name() string       { return i.name }
func (i info) Size() int64        { return i.size }
func (i info) Mode() fs.FileMode  { return i.mode }
func (i info) ModTime() time.Time { return i.changed }
func (i info) IsDir() bool        { return i.mode.IsDir() }
func (i info) Sys() any           { return nil }
