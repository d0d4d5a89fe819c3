package connect

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"sync"
)

// A Line is the sockets of one login, for a library that takes no context. To end a call early, they are closed.
type Line struct {
	Connection
	mutex sync.Mutex
	// sockets are the first, and the latest of any others.
	sockets []net.Conn
	// cut is why it is, if it is.
	cut error
}

// Login is Dial with a socket to the server, on which TLS has started if the provider is Wrapped.
func (l *Line) Login(ctx context.Context, login func(ctx context.Context, socket net.Conn, password string) error) error {
	err := l.Dial(ctx, func(ctx context.Context, password string) error {
		defer context.AfterFunc(ctx, l.Cut)()
		socket, err := l.Socket(ctx, l.HostPort())
		if err == nil && l.Wrapped {
			socket, err = l.wrap(socket)
		}
		if err == nil {
			err = login(ctx, socket, password)
		}
		return err
	})
	if err != nil {
		l.Cut()
	}
	return err
}

func (l *Line) wrap(socket net.Conn) (net.Conn, error) {
	config, err := l.TLSConfig()
	if err != nil {
		return nil, err
	}
	secure := tls.Client(socket, config)
	return secure, ExplainTLS(secure.Handshake())
}

// ExplainTLS adds what to do about a certificate that is not trusted.
func ExplainTLS(err error) error {
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("its certificate is not trusted (" + untrusted.Err.Error() + "); use the host name that it has, and give its authority's certificate as ?ca=FILE")
	}
	return err
}

// Socket opens one that Cut closes. Besides the first, only one is in use at a time.
func (l *Line) Socket(ctx context.Context, address string) (net.Conn, error) {
	socket, err := (&net.Dialer{Timeout: l.DialLimit()}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.sockets = append(l.sockets[:min(len(l.sockets), 1)], socket); l.cut != nil {
		socket.Close()
	}
	return socket, nil
}

// Do is Call for a function that waits on the line. Of several at once, all fail with the first that takes too long.
func (l *Line) Do(ctx context.Context, call func() error) error {
	return l.Call(ctx, func(ctx context.Context) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		defer context.AfterFunc(ctx, func() { l.cutFor(context.Cause(ctx)) })()
		err := call()
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if err != nil && errors.As(l.cut, new(TimedOut)) {
			return l.cut
		}
		return err
	})
}

// Cut closes the sockets, for good.
func (l *Line) Cut() { l.cutFor(net.ErrClosed) }

func (l *Line) cutFor(cause error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.cut = cmp.Or(l.cut, cause)
	for _, socket := range l.sockets {
		socket.Close()
	}
}
