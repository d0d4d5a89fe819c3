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
	"sluice/dataflow/format"
	"sluice/dataflow/staged"
)

// A Target publishes a message for each record, in a transaction that commits after the phase's files.
type Target struct {
	connect.Connection
	// Object is the one that writes, for messages.
	Object string
	// Without an Exchange, Key is the name of a queue. Create makes that if it is missing.
	Exchange, Key string
	Create        bool
	Transient     bool
	ContentType   string

	// Layout is that of the records, and the rest are places in it.
	Layout column.Layout
	// Body is the one field that is the body or, AsJSON, those of an object.
	Body   []int
	AsJSON bool
	// KeyFrom, if set, gives the routing key.
	KeyFrom    *int
	Properties map[int][]Property
	Headers    []int
}

// Part names the queue or the exchange in a report.
func (t Target) Part() string {
	if t.Exchange != "" {
		return fmt.Sprintf("exchange %s on %v", t.Exchange, t.Connection)
	}
	return fmt.Sprintf("queue %s on %v", t.Key, t.Connection)
}

// Check says why nothing can be published. It changes nothing.
func (t Target) Check(ctx context.Context) error {
	return with(ctx, t.Connection, func(b *broker) error {
		_, err := t.find(ctx, b)
		return err
	})
}

// find looks for the exchange or the queue, and reports whether that is yet to be made.
func (t Target) find(ctx context.Context, b *broker) (missing bool, err error) {
	if t.Exchange != "" {
		return false, b.aside(ctx, func(channel *amqp.Channel) error {
			return channel.ExchangeDeclarePassive(t.Exchange, amqp.ExchangeDirect, false, false, false, false, nil)
		})
	}
	if _, err = b.count(ctx, t.Key); !isMissing(err) {
		return false, err
	} else if t.Create {
		return true, nil
	}
	return false, fmt.Errorf("%w; to make it, set create: true", err)
}

// Start joins the phase's transaction with the broker, in a run.
func (t Target) Start(ctx context.Context, _ bool) (format.Session, error) {
	var out *outbox
	if work := staged.WorkOf(ctx); work != nil {
		var err error
		claim := staged.Claim{System: t.System(), Object: t.Object, Turn: staged.Messages}
		if out, err = staged.Hold(work, claim, func() (*outbox, error) { return begin(ctx, t.Connection, work) }); err != nil {
			return nil, err
		}
		if err = out.admit(ctx, t); err != nil {
			return nil, err
		}
	}
	return format.InTurn{Call: func(a *column.Arena, b *column.Batch) (format.Answer, error) {
		letters, faults := t.letters(a, b)
		if out == nil {
			return format.Answer{Faults: faults}, nil
		}
		return format.Answer{Faults: faults}, out.post(ctx, t.Exchange, letters)
	}}, nil
}

type letter struct {
	key string
	amqp.Publishing
}

// letters returns the messages of the records that have no fault.
func (t Target) letters(a *column.Arena, b *column.Batch) (letters []letter, faults []format.Fault) {
	bodies := t.bodies(a, b)
	for i := range b.Len {
		l, before := letter{t.Key, amqp.Publishing{Body: bodies.Text(i), ContentType: t.ContentType, DeliveryMode: amqp.Persistent}}, len(faults)
		fail := func(c int, err error) {
			if err != nil {
				faults = append(faults, format.Fault{Row: i, Field: t.Layout[c].Name, Text: b.Columns[c].String(i), Cause: err.Error()})
			}
		}
		if t.Transient {
			l.DeliveryMode = amqp.Transient
		}
		if bodies.IsNull(i) {
			fail(t.Body[0], errors.New("a body cannot be null; filter the record out, or give it empty text"))
		}
		if c := t.KeyFrom; c != nil {
			var err error
			l.key, err = short(b.Columns[*c], i, "routing key")
			fail(*c, err)
		}
		for c, v := range b.Columns {
			for _, p := range t.Properties[c] {
				if !v.IsNull(i) {
					fail(c, p.set(&l.Publishing, v, i))
				}
			}
		}
		for _, c := range t.Headers {
			if l.Headers == nil {
				l.Headers = amqp.Table{}
			}
			if !b.Columns[c].IsNull(i) {
				l.Headers[t.Layout[c].Name] = headerValue(b.Columns[c], i)
			}
		}
		if len(faults) == before {
			letters = append(letters, l)
		}
	}
	return letters, faults
}

func (t Target) bodies(a *column.Arena, b *column.Batch) *column.Vector {
	var layout column.Layout
	var fields []*column.Vector
	for _, c := range t.Body {
		layout, fields = append(layout, t.Layout[c]), append(fields, b.Columns[c])
	}
	if t.AsJSON {
		return column.JSONObjects(a, layout, fields, b.Len)
	} else if kind := layout[0].Type.Kind; kind == column.Text || kind == column.Binary {
		return fields[0]
	}
	spelling, _ := column.NewSpelling(layout[0].Type.Kind, layout[0].Format) // the layout was checked
	return spelling.Write(a, fields[0])
}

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
