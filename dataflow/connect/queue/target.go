package queue

import (
	"context"
	"errors"
	"fmt"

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
