package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/staged"
)

// An outbox is the transaction of all that a phase publishes to one broker. Its targets take turns.
type outbox struct {
	*broker
	work    *staged.Work
	targets []Target
	// made are the queues that it has made, until it commits.
	made   []string
	posted int
}

func begin(ctx context.Context, c connect.Connection, work *staged.Work) (*outbox, error) {
	b, err := open(ctx, c)
	if err != nil {
		return nil, err
	} else if err = b.do(ctx, b.channel.Tx); err != nil {
		b.Close()
		return nil, err
	}
	return &outbox{broker: b, work: work}, nil
}

// admit makes a target's queue now, as a broker may route a message as soon as it has it.
func (o *outbox) admit(ctx context.Context, t Target) error {
	missing, err := t.find(ctx, o.broker)
	if o.targets = append(o.targets, t); !missing {
		return err
	}
	return o.aside(ctx, func(channel *amqp.Channel) error {
		const durable = true
		_, err := channel.QueueDeclare(t.Key, durable, false, false, false, nil)
		if err == nil {
			o.made = append(o.made, t.Key)
		}
		return err
	})
}

func (o *outbox) post(ctx context.Context, exchange string, letters []letter) error {
	const mandatory = true
	return o.do(ctx, func() error {
		for _, l := range letters {
			if err := o.channel.Publish(exchange, l.key, mandatory, false, l.Publishing); err != nil {
				return err
			}
			o.posted++
		}
		return nil
	})
}

// Prepare hears of any message that the broker has refused, and sees that the queues are still there.
func (o *outbox) Prepare(ctx context.Context) error {
	err := o.do(ctx, o.channel.Tx)
	for i := 0; i < len(o.targets) && err == nil; i++ {
		_, err = o.targets[i].find(ctx, o.broker)
	}
	return err
}

// Commit publishes. The broker returns the messages that no queue takes before it answers.
func (o *outbox) Commit(ctx context.Context) error {
	o.made = nil
	returns, answered := o.channel.NotifyReturn(make(chan amqp.Return)), make(chan error)
	go func() { answered <- o.do(ctx, o.channel.TxCommit) }()
	var first amqp.Return
	for returned := 0; ; {
		select {
		case r, open := <-returns:
			if !open {
				returns = nil
			} else if returned++; returned == 1 {
				first = r
			}
		case err := <-answered:
			return o.outcome(err, returned, first)
		}
	}
}

func (o *outbox) outcome(err error, returned int, first amqp.Return) error {
	if refused, ok := errors.AsType[refusal](err); ok && refused.code == amqp.PreconditionFailed {
		return fmt.Errorf("a queue is full or out of order, and took only some of the %d messages or none (%w); of each, %w", o.posted, err, staged.ErrInDoubt)
	} else if err != nil {
		return fmt.Errorf("%w, so %w", err, staged.ErrInDoubt)
	} else if returned == 0 {
		return nil
	}
	if returned < o.posted {
		o.work.Note(fmt.Sprintf("%d of %d messages were published to %v", o.posted-returned, o.posted, o.Connection))
	}
	return fmt.Errorf("no queue took %d of the %d messages; the first has the routing key %s at the exchange %s, and the body %s",
		returned, o.posted, column.Quote(first.RoutingKey), cmp.Or(first.Exchange, `""`), column.Quote(string(first.Body)))
}

// Close takes away the queues that were made for nothing, unless others use them by now.
func (o *outbox) Close() (err error) {
	defer o.broker.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	for _, name := range o.made {
		if o.aside(ctx, func(channel *amqp.Channel) error {
			_, err := channel.QueueDelete(name, true, true, false)
			return err
		}) != nil {
			err = errors.Join(err, fmt.Errorf("the queue %s was made", name))
		}
	}
	return err
}
