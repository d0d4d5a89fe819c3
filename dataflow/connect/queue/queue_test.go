package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/servertest"
	"sluice/dataflow/staged"
)

// A rig is a queue of its own, which a source and a target reach through a relay, and the test by itself.
type rig struct {
	*testing.T
	relay  *servertest.Relay
	own    *amqp.Channel
	source Source
	target Target
}

func newRig(t *testing.T, autoDelete bool, arguments amqp.Table) *rig {
	c := servertest.Connection(t, "RABBITMQ")
	t.Parallel()
	b, err := open(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close() })
	r, name := &rig{T: t, relay: servertest.NewRelay(t, c), own: b.channel}, rand.Text()
	r.source = Source{Connection: r.relay.Connection, Queue: name, Body: column.Text}
	r.target = Target{Connection: r.relay.Connection, Key: name, Layout: r.source.Layout(), Body: []int{0}}
	_, err = r.own.QueueDeclare(name, true, autoDelete, false, false, arguments)
	r.must(errors.Join(err, r.own.Tx()))
	return r
}

func (r *rig) must(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) wantError(err error, part string) {
	if r.Helper(); err == nil || !strings.Contains(err.Error(), part) {
		r.Errorf("got the error %v, want one with %q", err, part)
	}
}

func numbers(from, to int) (texts []string) {
	for i := from; i <= to; i++ {
		texts = append(texts, fmt.Sprint(i))
	}
	return texts
}

func (r *rig) fill(bodies []string) {
	for _, body := range bodies {
		r.must(r.own.Publish("", r.source.Queue, false, false, amqp.Publishing{Body: []byte(body)}))
	}
	r.must(r.own.TxCommit())
}

// holds waits until the queue has that many messages, and takes them.
func (r *rig) holds(want []string) {
	r.Helper()
	for range 500 {
		if q, _ := r.own.QueueDeclarePassive(r.source.Queue, false, false, false, false, nil); q.Messages >= len(want) {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	var got []string
	for m, found, _ := r.own.Get(r.source.Queue, true); found; m, found, _ = r.own.Get(r.source.Queue, true) {
		got = append(got, string(m.Body))
	}
	if !slices.Equal(got, want) {
		r.Errorf("the queue has %d messages, %.60s; want %d", len(got), fmt.Sprint(got), len(want))
	}
}

// read gives each record with commas between its fields, and then its faults.
func (r *rig) read(ctx context.Context) (rows []string, err error) {
	reader, err := r.source.Open(ctx, 20_000)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	for {
		block, err := reader.Next(new(column.Arena))
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return rows, err
		}
		records, _ := block()
		for i := range records.Batch.Len {
			var cells []string
			for _, v := range records.Batch.Columns {
				cells = append(cells, v.String(i))
			}
			rows = append(rows, strings.Join(cells, ","))
		}
		for _, fault := range records.Faults {
			rows = append(rows, fault.Field+": "+fault.Cause)
		}
	}
}

func (r *rig) reads(ctx context.Context, want []string) {
	if got, err := r.read(ctx); !slices.Equal(got, want) || err != nil {
		r.Helper()
		r.Errorf("it read %d records, %.300s, %v; want %d", len(got), fmt.Sprint(got), err, len(want))
	}
}

func (r *rig) post(ctx context.Context, bodies []string) error {
	a := new(column.Arena)
	v := a.Vector(column.Text.Type(), len(bodies))
	for i, body := range bodies {
		v.SetText(i, []byte(body))
	}
	session, err := r.target.Start(ctx, false)
	if err == nil {
		_, err = session.Prepare(a, &column.Batch{Len: len(bodies), Columns: []*column.Vector{v}})()
	}
	return err
}

func TestServerUsesUpMessagesOnlyOnCommit(t *testing.T) {
	const autoDelete = true // a subscription would delete it
	r := newRig(t, autoDelete, nil)
	r.fill(numbers(1, 1000))
	r.reads(t.Context(), numbers(1, 1000))
	ctx, failed := staged.Begin(t.Context())
	r.reads(ctx, numbers(1, 1000))
	failed.Close()

	ctx, work := staged.Begin(t.Context())
	r.source.Most = 333
	r.reads(ctx, numbers(1, 333))
	r.must(work.Commit(ctx))
	work.Close()
	r.holds(numbers(334, 1000))
}

func TestServerWaitsForMoreInARun(t *testing.T) {
	r := newRig(t, false, nil)
	r.source.Wait, r.source.Most = time.Hour, 2
	r.reads(t.Context(), nil)
	ctx, work := staged.Begin(t.Context())
	defer work.Close()
	time.AfterFunc(300*time.Millisecond, func() { r.fill(numbers(1, 2)) })
	r.reads(ctx, numbers(1, 2))
	stopped, stop := context.WithTimeout(ctx, 300*time.Millisecond)
	defer stop()
	_, err := r.read(stopped)
	r.wantError(err, context.DeadlineExceeded.Error())
}

func TestServerQuorumQueueLosesNothingToPreviews(t *testing.T) {
	r := newRig(t, false, amqp.Table{"x-queue-type": "quorum", "x-delivery-limit": 1})
	r.fill(numbers(1, 100))
	for range 3 {
		_, err := r.read(t.Context())
		r.wantError(err, "is a quorum queue")
	}
	ctx, failed := staged.Begin(t.Context())
	r.reads(ctx, numbers(1, 100))
	failed.Close()

	ctx, work := staged.Begin(t.Context())
	r.source.Most = 90
	r.reads(ctx, numbers(1, 90))
	r.must(work.Commit(ctx))
	work.Close()
	r.holds(numbers(91, 100))
}

func TestServerValuesOfOtherSenders(t *testing.T) {
	r := newRig(t, false, nil)
	r.source.Headers = []string{"n", "d", "t", "list"}
	r.source.Properties = slices.DeleteFunc(slices.Clone(Properties), func(p Property) bool { return p.Key != "timestamp" })
	moment := time.Date(2024, 3, 5, 10, 0, 0, 0, time.UTC)
	for _, m := range []amqp.Publishing{
		{Body: []byte("ö"), Timestamp: moment, Headers: amqp.Table{"n": int64(1<<62 + 1), "d": amqp.Decimal{Scale: 2, Value: 150}, "t": moment, "list": []any{"a", true}}},
		{Body: []byte{0xff, 0}, Timestamp: time.Unix(moment.UnixMilli(), 0)},
	} {
		r.must(errors.Join(r.own.Publish("", r.source.Queue, false, false, m), r.own.TxCommit()))
	}
	const rest = `,2024-03-05T10:00:00Z,4611686018427387905,1.50,2024-03-05T10:00:00Z,["a",true]`
	const late = "Timestamp: the timestamp is past the year 9999, so its sender gave something other than seconds"
	r.reads(t.Context(), []string{"ö" + rest, ",,,,,", "Body: the body is no UTF-8 text; read it with body: binary", late})
	r.source.Body = column.Binary
	r.reads(t.Context(), []string{"c3b6" + rest, "ff00,,,,,", late})
}

func TestServerLostBeforeTheCommit(t *testing.T) {
	r := newRig(t, false, nil)
	r.fill(numbers(1, 300))
	ctx, work := staged.Begin(t.Context())
	r.reads(ctx, numbers(1, 300))
	r.relay.Cut()
	r.wantError(work.Commit(ctx), "has its messages back, as the connection was lost")
	if work.Close(); work.Outcome().Placed {
		t.Error("the outputs were written")
	}
	r.holds(numbers(1, 300))

	ctx, work = staged.Begin(t.Context())
	defer work.Close()
	r.must(r.post(ctx, numbers(1, 300)))
	r.relay.Cut()
	r.wantError(work.Commit(ctx), "the connection was lost")
	r.holds(nil)
}

func TestServerThatHangs(t *testing.T) {
	r := newRig(t, false, nil)
	r.fill(numbers(1, 1000))
	r.source.Timeout = time.Second
	r.relay.Left.Store(20_000)
	_, err := r.read(t.Context())
	r.wantError(err, "there was no answer from")
	r.holds(numbers(1, 1000))
	r.wantError(r.source.Check(t.Context()), "cannot connect to")

	ctx, stop := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer stop()
	r.wantError(r.target.Check(ctx), context.DeadlineExceeded.Error())
}

func TestServerFullQueueIsAnError(t *testing.T) {
	r := newRig(t, false, amqp.Table{"x-max-length": 2, "x-overflow": "reject-publish"})
	ctx, work := staged.Begin(t.Context())
	defer work.Close()
	r.must(r.post(ctx, numbers(1, 5)))
	r.wantError(work.Commit(ctx), "a queue is full")
	if len(work.Outcome().InDoubt) != 1 {
		t.Error(work.Outcome())
	}
	r.holds(numbers(1, 2))
}

func TestServerSaysHowManyWereRouted(t *testing.T) {
	r := newRig(t, false, nil)
	r.must(r.own.QueueBind(r.source.Queue, r.source.Queue, "amq.direct", false, nil))
	r.target.Exchange, r.target.KeyFrom = "amq.direct", new(0)
	ctx, work := staged.Begin(t.Context())
	defer work.Close()
	r.must(r.post(ctx, append(numbers(1, 2000), r.source.Queue)))
	r.wantError(work.Commit(ctx), `no queue took 2000 of the 2001 messages; the first has the routing key "1"`)
	if effects := work.Outcome().Effects; len(effects) != 1 || !strings.HasPrefix(effects[0], "1 of 2001 messages were published") {
		t.Error(effects)
	}
	r.holds([]string{r.source.Queue})
}

func TestServerLogins(t *testing.T) {
	c := servertest.Connection(t, "AMQPS")
	if description, err := Test(t.Context(), c); !strings.HasPrefix(description, "RabbitMQ ") {
		t.Error(description, err)
	}
	wrongName, wrongHost := c, c
	wrongName.Host, wrongHost.Path = "127.0.0.1", "none"
	for c, want := range map[connect.Connection]string{wrongName: "its certificate is not trusted", wrongHost: "vhost none not found"} {
		_, err := Test(t.Context(), c)
		(&rig{T: t}).wantError(err, want)
	}
}
