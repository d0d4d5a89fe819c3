package connect

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/zalando/go-keyring"
)

const keyringService = "Sluice"

// ErrNoPassword says that a connection has none, which some servers allow.
var ErrNoPassword = errors.New("it has no password: store one with sluice connection password, or name an environment variable: ?password_env=NAME")

// ErrNoUser refuses a password that would be no one's.
var ErrNoUser = errors.New("a password needs a user, and the address has none")

// ErrNoKeyring is in the error of a keyring that is missing, or stays locked.
var ErrNoKeyring = errors.New("the system's keyring cannot be used")

type triedKey struct{}

// Trying returns a context in which Dial uses a password that is stored nowhere.
func Trying(ctx context.Context, password string) context.Context {
	return context.WithValue(ctx, triedKey{}, password)
}

// held has passwords by their accounts.
var held sync.Map

// HoldPassword stands in for the keyring until the program ends.
func (c Connection) HoldPassword(password string) { held.Store(c.account(), password) }

// account is what the keyring knows a password by. It has the host, so an edited address cannot send it elsewhere.
func (c Connection) account() string {
	c.Path = ""
	return c.System()
}

// Password returns that of the environment variable, if one is named, or else the keyring's.
func (c Connection) Password() (string, error) {
	if c.PasswordEnv != "" {
		if password, set := os.LookupEnv(c.PasswordEnv); set {
			return password, nil
		}
		return "", fmt.Errorf("the environment variable %s, which should hold its password, is not set", c.PasswordEnv)
	}
	if c.IsLocal() || c.User == "" {
		return "", ErrNoPassword
	}
	if password, isHeld := held.Load(c.account()); isHeld {
		return password.(string), nil
	}
	password, err := keyring.Get(keyringService, c.account())
	if err != nil { // a server has no keyring, and that is no fault until a password is wanted
		return "", ErrNoPassword
	}
	return password, nil
}

// StorePassword puts the password of the connection's user and server into the system's keyring. An empty one is taken out.
func (c Connection) StorePassword(password string) error {
	var err error
	if held.Delete(c.account()); c.User == "" {
		return ErrNoUser
	} else if password != "" {
		err = keyring.Set(keyringService, c.account(), password)
	} else if err = keyring.Delete(keyringService, c.account()); errors.Is(err, keyring.ErrNotFound) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("%w (%w); name an environment variable instead: ?password_env=NAME", ErrNoKeyring, err)
	}
	return nil
}
