package connect_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"sluice/dataflow/connect"
	"sluice/dataflow/connect/servertest"
)

// sent returns the password that a server would get.
func sent(ctx context.Context, c connect.Connection) (password string) {
	_ = c.Dial(ctx, func(_ context.Context, given string) error { password = given; return nil })
	return password
}

func TestAPasswordComesFromItsVariableAndStaysOutOfErrors(t *testing.T) {
	c := parse(t, "postgres://ana@db?password_env=SLUICE_SOME_PASSWORD")
	if _, err := c.Password(); err == nil || !strings.Contains(err.Error(), "SLUICE_SOME_PASSWORD, which should hold its password, is not set") {
		t.Error(err)
	}
	t.Setenv("SLUICE_SOME_PASSWORD", "secret")
	if stored, tried := sent(t.Context(), c), sent(connect.Trying(t.Context(), "typed"), c); stored != "secret" || tried != "typed" {
		t.Errorf("it sent %q and %q", stored, tried)
	}
	err := c.Dial(t.Context(), func(_ context.Context, password string) error {
		return fmt.Errorf("%w: not %s", connect.ErrLogin, password)
	})
	if failure, _ := errors.AsType[connect.DialError](err); !failure.Refused || failure.Cause != "cannot connect to postgres://ana@db: the login was refused: not ***" {
		t.Error(err)
	}
}

func TestServerKeyringGivesAPasswordOnlyToItsUserAndServer(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", servertest.Address(t, "KEYRING"))
	const password = ` p@ss wörd;"/`
	c := parse(t, "postgres://ana@db/shop")
	if err := c.StorePassword(password); err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]string{
		"postgres://ana@db:5432/other": password, "postgres://bo@db/shop": "", "postgres://ana@elsewhere/shop": "", "postgres://ana@db:1/shop": "", "mysql://ana@db:5432/shop": "",
	} {
		if got := sent(t.Context(), parse(t, address)); got != want {
			t.Errorf("%s got %q", address, got)
		}
	}
	if err := errors.Join(c.StorePassword(""), c.StorePassword("")); err != nil || sent(t.Context(), c) != "" {
		t.Errorf("it is still there: %v", err)
	}
}
