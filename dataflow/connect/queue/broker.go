// Package queue takes messages from the queues of an AMQP 0-9-1 broker, and publishes to it.
package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"sluice/dataflow/connect"
)

// MaxName is the most bytes that a name, a routing key or a property may have.
const MaxName = 255

// A broker is one login, with the channel that does the work.
type broker struct {
	*connect.Line
	conn    *amqp.Connection
	channel *amqp.Channel
	// closed tells why the channel is, once.
	closed chan *amqp.Error
}

func open(ctx context.Context, c connect.Connection) (*broker, error) {
	b := &broker{Line: &connect.Line{Connection: c}}
	return b, b.Login(ctx, func(_ context.Context, socket net.Conn, password string) (err error) {
		if !c.Wrapped && c.Security() != connect.Off {
			return errors.New("amqp:// has no TLS; use amqps:// or, to send the password and the messages unprotected, add ?tls=off")
		} else if c.User == "" {
			return errors.New("the address has no user; write it as " + c.Scheme + "://USER@HOST")
		}
		b.conn, err = amqp.Open(socket, amqp.Config{
			SASL:  []amqp.Authentication{&amqp.PlainAuth{Username: c.User, Password: password}},
			Vhost: cmp.Or(c.Path, "/"), Locale: "en_US", Properties: amqp.Table{"product": "Sluice"},
		})
		if refusal, ok := errors.AsType[*amqp.Error](err); ok && refusal.Code == amqp.AccessRefused && refusal != amqp.ErrVhost {
			return connect.ErrLogin
		} else if err == nil {
			b.channel, err = b.conn.Channel()
		}
		if err == nil {
			b.closed = b.channel.NotifyClose(make(chan *amqp.Error, 1))
		}
		return plain(err)
	})
}

// do makes a call on the channel. The broker closes that to refuse something, perhaps an earlier call, and its reason is then the error.
func (b *broker) do(ctx context.Context, call func() error) error {
	return b.Do(ctx, func() error {
		err := call()
		if err != nil && b.channel.IsClosed() {
			if reason := <-b.closed; reason != nil {
				err = reason
			}
		}
		return plain(err)
	})
}

// aside makes a call on a channel of its own, so that a refusal costs nothing.
func (b *broker) aside(ctx context.Context, call func(*amqp.Channel) error) error {
	return b.Do(ctx, func() error {
		channel, err := b.conn.Channel()
		if err == nil {
			defer channel.Close()
			err = call(channel)
		}
		return plain(err)
	})
}

// A refusal is the broker's own answer, as against a lost connection.
type refusal struct {
	code   int
	reason string
}

func (r refusal) Error() string { return "the broker says: " + r.reason }

func plain(err error) error {
	e, ok := errors.AsType[*amqp.Error](err)
	switch {
	case errors.As(err, new(*net.OpError)):
		return fmt.Errorf("the connection was lost (%w)", err)
	case !ok:
		return err
	case !e.Server:
		return fmt.Errorf("the connection was lost (%s)", e.Reason)
	}
	_, words, _ := strings.Cut(e.Reason, " - ")
	return refusal{e.Code, cmp.Or(words, e.Reason)}
}

func isMissing(err error) bool {
	r, _ := errors.AsType[refusal](err)
	return r.code == amqp.NotFound
}

// count returns how many messages wait in a queue.
func (b *broker) count(ctx context.Context, queue string) (count int, err error) {
	err = b.aside(ctx, func(channel *amqp.Channel) error {
		found, err := channel.QueueDeclarePassive(queue, false, false, false, false, nil)
		count = found.Messages
		return err
	})
	return count, err
}

// Close gives back the messages that were not acknowledged, and drops those that were not committed.
// The broker does that by itself if the goodbye does not reach it.
func (b *broker) Close() error {
	defer b.Cut()
	defer time.AfterFunc(2*time.Second, b.Cut).Stop()
	_, _ = b.channel.Close(), b.conn.Close()
	return nil
}

// with calls a function with a login of its own.
func with(ctx context.Context, c connect.Connection, use func(*broker) error) error {
	b, err := open(ctx, c)
	if err != nil {
		return err
	}
	defer b.Close()
	return use(b)
}

// Test logs in, and describes the broker.
func Test(ctx context.Context, c connect.Connection) (description string, err error) {
	err = with(ctx, c, func(b *broker) error {
		description = fmt.Sprintf("%v %v, virtual host %s", b.conn.Properties["product"], b.conn.Properties["version"], b.conn.Config.Vhost)
		return nil
	})
	return description, err
}
