package queue

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"time"
	"unicode/utf8"

	amqp "github.com/rabbitmq/amqp091-go"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/format"
	"sluice/dataflow/staged"
)

// A Source has a record for each message of a queue. A run acknowledges them
// after all its outputs. Anything else gives them back.
type Source struct {
	connect.Connection
	// Object is the one that reads, for messages.
	Object, Queue string
	// Body is text or binary.
	Body       column.Kind
	Properties []Property
	Headers    []string
	// Most is 0 for no limit. Wait is how long a run waits at an empty queue.
	Most int
	Wait time.Duration
	// LookAtQuorum lets a preview take from a quorum queue.
	LookAtQuorum bool
}

// Layout is the body, the properties and the headers.
func (s Source) Layout() column.Layout {
	layout := column.Layout{{Name: "Body", Type: s.Body.Type()}}
	for _, p := range s.Properties {
		layout = append(layout, p.Field)
	}
	for _, name := range s.Headers {
		layout = append(layout, column.Field{Name: layout.UnusedName(name), Type: column.Text.Type()})
	}
	return layout
}

// Part names the queue in a report.
func (s Source) Part() string { return fmt.Sprintf("queue %s on %v", s.Queue, s.Connection) }

// UsesUp tells a job that the records must lead somewhere.
func (Source) UsesUp() {}

// Check says why the queue cannot be read. It takes no message.
func (s Source) Check(ctx context.Context) error {
	return with(ctx, s.Connection, func(b *broker) error {
		_, err := b.count(ctx, s.Queue)
		return err
	})
}

// Open logs in. In a run the login outlasts the reader, as the messages are its own until they are acknowledged.
func (s Source) Open(ctx context.Context, blockSize int) (format.Reader, error) {
	b, err := open(ctx, s.Connection)
	if err != nil {
		return nil, err
	}
	r := &reader{Source: s, ctx: ctx, blockSize: blockSize, receipt: &receipt{broker: b, queue: s.Queue}, work: staged.WorkOf(ctx)}
	if err = r.begin(); err != nil {
		b.Close()
		return nil, err
	}
	return r, nil
}

type reader struct {
	Source
	ctx       context.Context
	blockSize int
	receipt   *receipt
	work      *staged.Work
	expected  int
	taker     taker
	ended     bool
}

func (r *reader) begin() (err error) {
	b := r.receipt.broker
	if r.expected, err = b.count(r.ctx, r.Queue); err != nil {
		return err
	}
	isQuorum, err := b.isQuorum(r.ctx, r.Queue)
	if r.taker = (asker{b, r.Queue}); isQuorum {
		r.taker = &subscriber{broker: b, queue: r.Queue}
	}
	switch {
	case err != nil:
	case r.work != nil:
		claim := staged.Claim{System: fmt.Sprintf("%s %p", r.System(), b), Object: r.Object, Turn: staged.Receipts}
		_, err = staged.Hold(r.work, claim, func() (*receipt, error) { return r.receipt, nil })
	case isQuorum && !r.LookAtQuorum:
		err = fmt.Errorf("%s is a quorum queue, which counts a preview or a dry run as a failed delivery, and drops a message at its delivery limit; if it has no such limit, set preview_quorum: true", r.Queue)
	default:
		r.Wait = 0
	}
	return err
}

func (r *reader) Next(a *column.Arena) (format.Block, error) {
	messages, err := r.next()
	if err != nil || len(messages) == 0 {
		return nil, cmp.Or(err, io.EOF)
	}
	first := r.receipt.count + 1
	r.receipt.count, r.receipt.last = r.receipt.count+len(messages), messages[len(messages)-1].DeliveryTag
	return func() (format.Records, error) { return r.records(a, messages, first), nil }, nil
}

// next returns no messages only at the end.
func (r *reader) next() ([]amqp.Delivery, error) {
	left, deadline := cmp.Or(r.Most, math.MaxInt)-r.receipt.count, time.Now().Add(r.Wait)
	for left > 0 && !r.ended {
		if messages, err := r.taker.take(r.ctx, left, r.blockSize); err != nil || len(messages) > 0 {
			return messages, err
		} else if !time.Now().Before(deadline) {
			break
		}
		select {
		case <-r.ctx.Done():
			return nil, r.ctx.Err()
		case <-time.After(pause):
		}
	}
	r.ended = true
	return r.taker.end(r.ctx)
}

func (r *reader) records(a *column.Arena, messages []amqp.Delivery, first int) format.Records {
	layout, n := r.Layout(), len(messages)
	records := format.Records{File: "queue " + r.Queue, Batch: column.Batch{Len: n, Origins: a.Vector(column.Integer.Type(), n)}}
	for _, field := range layout {
		records.Batch.Columns = append(records.Batch.Columns, a.Vector(field.Type, n))
	}
	columns := records.Batch.Columns
	for i := range messages {
		m := &messages[i]
		records.Batch.Origins.Values[i] = int64(first + i)
		columns[0].SetText(i, m.Body)
		for c, p := range r.Properties {
			p.get(m, columns[1+c], i)
		}
		for c, name := range r.Headers {
			if v, value := columns[1+len(r.Properties)+c], m.Headers[name]; value == nil {
				v.SetNull(i)
			} else {
				v.SetText(i, headerText(value))
			}
		}
		for c, v := range columns {
			if text, cause := flaw(v, i, c == 0); cause != "" {
				records.Faults = append(records.Faults, format.Fault{Row: i, Field: layout[c].Name, Text: text, Cause: cause})
				v.SetNull(i)
			}
		}
	}
	return records
}

// flaw says why a value is none of its type.
func flaw(v *column.Vector, i int, isBody bool) (text, cause string) {
	switch {
	case v.Type.Kind == column.Instant && v.Values[i] > lastInstant:
		return "", "the timestamp is past the year 9999, so its sender gave something other than seconds"
	case v.Type.Kind != column.Text || utf8.Valid(v.Text(i)):
		return "", ""
	case isBody:
		return fmt.Sprintf("%x", v.Text(i)), "the body is no UTF-8 text; read it with body: binary"
	}
	return fmt.Sprintf("%x", v.Text(i)), "the value is no UTF-8 text"
}

func (r *reader) Progress() float64 {
	return min(float64(r.receipt.count)/float64(max(min(r.expected, cmp.Or(r.Most, r.expected)), 1)), 1)
}

func (r *reader) Close() error {
	if r.work != nil {
		return nil
	}
	return r.receipt.Close()
}
