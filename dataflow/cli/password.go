package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"sluice/dataflow/connect"
)

func (c console) passwordCommand(s *shelving) *cobra.Command {
	cmd := &cobra.Command{Use: "password CONNECTION", Short: "Store a password in the system's keyring, from a prompt or the first line of standard input"}
	remove := cmd.Flags().Bool("remove", false, "take the password out of the keyring")
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("give only the connection; the password comes from a prompt or standard input, as others can see arguments")
		}
		return nil
	}
	cmd.RunE = c.on(s, func(ctx context.Context, to connect.Connection, _ []string) (err error) {
		password, done := "", "Removed"
		switch {
		case to.IsLocal():
			return fmt.Errorf("%v is a file, and has no password", to)
		case to.User == "":
			return connect.ErrNoUser
		case *remove:
		case to.PasswordEnv != "":
			return fmt.Errorf("%v takes its password from the environment variable %s, and not from the keyring", to, to.PasswordEnv)
		default:
			if password, err = c.readPassword(ctx, to); err != nil {
				return err
			} else if done = "Stored"; password == "" {
				return errors.New("the password is empty; to take one out of the keyring, use --remove")
			}
		}
		if err = to.StorePassword(password); err == nil {
			c.tell("%s the password of %s at %s.", done, to.User, to.HostPort())
		}
		return err
	})
	return cmd
}

// readPassword leaves a terminal as it was, also after Ctrl-C.
func (c console) readPassword(ctx context.Context, of connect.Connection) (string, error) {
	in := int(os.Stdin.Fd())
	if !term.IsTerminal(in) {
		defer context.AfterFunc(ctx, func() { os.Stdin.Close() })()
		line, err := bufio.NewReader(os.Stdin).ReadString('\n')
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), err
	}
	before, err := term.MakeRaw(in)
	if err != nil {
		return "", err
	}
	defer term.Restore(in, before) //nolint:errcheck // a terminal that is gone needs none
	password, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, c.err}, "").ReadPassword(fmt.Sprintf("Password of %s at %s: ", of.User, of.HostPort()))
	if errors.Is(err, io.EOF) {
		fmt.Fprint(c.err, "\r\n")
		err = errors.New("no password was given")
	}
	return password, err
}
