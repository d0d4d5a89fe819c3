package remote

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"sluice/dataflow/connect"
)

type sftpClient struct{ *sftp.Client }

func loginSFTP(c connect.Connection, socket net.Conn, password string) (client, error) {
	if c.User == "" {
		return nil, errors.New("the address has no user; write it as sftp://USER@HOST")
	}
	config := &ssh.ClientConfig{User: c.User}
	var err error
	var tried bool
	if config.Auth, err = proofs(c, password, &tried); err != nil {
		return nil, err
	} else if err = verifyHost(c, socket, config); err != nil {
		return nil, err
	}
	conn, channels, requests, err := ssh.NewClientConn(socket, c.HostPort(), config)
	if stranger, ok := errors.AsType[refusal](err); ok {
		return nil, stranger
	} else if err != nil && (tried || strings.Contains(err.Error(), "unable to authenticate")) { // the library has no type for it
		return nil, connect.ErrLogin
	} else if err != nil {
		return nil, err
	}
	files, err := sftp.NewClient(ssh.NewClient(conn, channels, requests))
	if err != nil {
		return nil, err
	}
	// Others may cut a read of more than 32 KiB short. OpenSSH has taken this much since it tells of its limits.
	if _, tells := files.HasExtension("limits@openssh.com"); tells && strings.HasPrefix(string(conn.ServerVersion()), "SSH-2.0-OpenSSH") {
		err = sftp.MaxPacketUnchecked(255 << 10)(files)
	}
	return sftpClient{files}, err
}

func userFile(name string) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".ssh", name)
}

// proofs are the connection's key, which its password unlocks; or else that password; or else the user's usual keys.
// A server may ask for the password in two ways, and gets it once, as each try counts towards a lockout.
func proofs(c connect.Connection, password string, tried *bool) ([]ssh.AuthMethod, error) {
	if c.Key != "" {
		key, err := readKey(c.Key, password)
		return []ssh.AuthMethod{ssh.PublicKeys(key)}, err
	} else if password != "" {
		give := func() (string, error) {
			if *tried {
				return "", connect.ErrLogin
			}
			*tried = true
			return password, nil
		}
		return []ssh.AuthMethod{ssh.PasswordCallback(give), ssh.KeyboardInteractive(func(_, _ string, questions []string, _ []bool) (answers []string, err error) {
			answers = make([]string, len(questions))
			for i := 0; i < len(answers) && err == nil; i++ {
				answers[i], err = give()
			}
			return answers, err
		})}, nil
	}
	var keys []ssh.Signer
	for _, name := range []string{"id_ed25519", "id_ecdsa", "id_rsa"} {
		if key, err := readKey(userFile(name), ""); err == nil {
			keys = append(keys, key)
		}
	}
	return []ssh.AuthMethod{ssh.PublicKeys(keys...)}, nil
}

func readKey(file, passphrase string) (ssh.Signer, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	key, err := ssh.ParsePrivateKey(text)
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked {
		if key, err = ssh.ParsePrivateKeyWithPassphrase(text, []byte(passphrase)); err != nil {
			return nil, fmt.Errorf("%w, as the connection's password is not the passphrase of %s", connect.ErrLogin, file)
		}
	} else if err != nil {
		return nil, fmt.Errorf("%s is no private key in the form of OpenSSH or PEM", file)
	}
	return key, nil
}

// verifyHost makes a login accept only a key that the file of known hosts has for the host.
func verifyHost(c connect.Connection, socket net.Conn, config *ssh.ClientConfig) error {
	file := cmp.Or(c.KnownHosts, userFile("known_hosts"))
	verify, err := knownhosts.New(file)
	if errors.Is(err, fs.ErrNotExist) {
		verify, err = knownhosts.New()
	}
	if err != nil {
		return err
	}
	// A server has several keys, and must be asked for one that is known. To refuse one, the library lists those.
	none, _ := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize))
	if known, ok := errors.AsType[*knownhosts.KeyError](verify(c.HostPort(), socket.RemoteAddr(), none)); ok && len(known.Want) > 0 {
		for _, want := range known.Want {
			if want.Key.Type() == ssh.KeyAlgoRSA {
				config.HostKeyAlgorithms = append(config.HostKeyAlgorithms, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
			}
			config.HostKeyAlgorithms = append(config.HostKeyAlgorithms, want.Key.Type())
		}
		config.HostKeyAlgorithms = append(config.HostKeyAlgorithms, ssh.SupportedAlgorithms().HostKeys...)
	}
	config.HostKeyCallback = func(host string, address net.Addr, key ssh.PublicKey) error {
		err := verify(host, address, key)
		mismatch, ok := errors.AsType[*knownhosts.KeyError](err)
		if !ok {
			return err
		}
		advice := fmt.Sprintf("its fingerprint is %s; if the server's owner confirms that, add this line to %s: %s", ssh.FingerprintSHA256(key), file, knownhosts.Line([]string{host}, key))
		if len(mismatch.Want) > 0 {
			return refusal{fmt.Errorf("its host key is not the one in line %d of %s, so another machine may be posing as it; %s", mismatch.Want[0].Line, file, advice)}
		}
		return refusal{errors.New("its host key is not known yet; " + advice)}
	}
	return nil
}

func sftpError(err error) error {
	status, answered := errors.AsType[*sftp.StatusError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return refusal{fs.ErrNotExist}
	case errors.Is(err, fs.ErrPermission):
		return refusal{fs.ErrPermission}
	case answered && status.FxCode() != sftp.ErrSSHFxConnectionLost && status.FxCode() != sftp.ErrSSHFxNoConnection:
		return refusal{status}
	}
	return err
}

func (c sftpClient) home() (string, error) { return c.Getwd() }

func (c sftpClient) stat(path string) (fs.FileInfo, error) {
	info, err := c.Stat(path)
	return info, sftpError(err)
}

func (c sftpClient) list(path string) ([]fs.FileInfo, error) {
	infos, err := c.ReadDir(path)
	return infos, sftpError(err)
}

func (c sftpClient) fetch(path string, to io.Writer) error {
	file, err := c.Open(path)
	if err == nil {
		defer file.Close()
		_, err = file.WriteTo(to)
	}
	return sftpError(err)
}
