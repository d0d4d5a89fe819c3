package connect

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"
)

// TimedOut is the error of a call that took longer than its connection allows.
type TimedOut struct {
	Connection
	After time.Duration
}

func (t TimedOut) Error() string {
	if t.After < t.Limit() {
		return fmt.Sprintf("there was no answer within %v", t.After)
	}
	return fmt.Sprintf("there was no answer from %v within %v; for more time give the connection a timeout, such as ?timeout=2h", t.Connection, t.After)
}

// Call makes one call under the connection's time limit. If that or the context ends it, the error says so.
func (c Connection) Call(ctx context.Context, call func(context.Context) error) error {
	return c.within(ctx, c.Limit(), call)
}

func (c Connection) within(ctx context.Context, limit time.Duration, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, TimedOut{c, limit})
	defer cancel()
	err := call(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Dial logs in with the password, under the time limit for that. Its error names the connection, and never the password.
func (c Connection) Dial(ctx context.Context, dial func(ctx context.Context, password string) error) error {
	password, isTried := ctx.Value(triedKey{}).(string)
	var missing error
	if !isTried {
		password, missing = c.Password()
	}
	if len(password) >= shortestHidden {
		used.Store(password, true)
	}
	err := missing
	if missing == nil || errors.Is(missing, ErrNoPassword) {
		err = c.within(ctx, c.DialLimit(), func(ctx context.Context) error { return dial(ctx, password) })
	}
	if err == nil || ctx.Err() != nil {
		return err
	}
	cause := HideUsed(plainly(err))
	if errors.Is(err, ErrLogin) && missing != nil {
		cause += "; " + missing.Error()
	}
	return DialError{fmt.Sprintf("cannot connect to %v: %s", c, cause), errors.Is(err, ErrLogin)}
}

// A DialError says that a system could not be reached, or did not let the user in.
type DialError struct {
	Cause string
	// Refused says that it was the login that failed.
	Refused bool
}

func (e DialError) Error() string { return e.Cause }

// plainly words an error of the network without the steps that led to it.
func plainly(err error) string {
	if e, is := errors.AsType[*net.DNSError](err); is {
		return e.Name + ": " + e.Err
	} else if e, is := errors.AsType[*net.OpError](err); is && e.Op == "dial" {
		return fmt.Sprintf("%v: %s", e.Addr, strings.TrimPrefix(e.Err.Error(), "connect: "))
	}
	return ExplainTLS(err).Error()
}

// No driver is known to repeat a password. To hide a very short one would garble the message, and so give it away.
const shortestHidden = 4

// ErrLogin is in the error of a dial whose user or password was refused.
var ErrLogin = errors.New("the login was refused")
