package component

import (
	"cmp"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/queue"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

var _ = declare[queueDestination](Kind{
	Name: "queue-destination", Title: "Queue Destination", Group: Destinations, Page: "Queue",
	Help:    "Publishes a message for each record to an AMQP queue or exchange. None is sent before the phase's files are written, and one that no queue takes fails the run.",
	Aliases: []string{"AMQP", "RabbitMQ", "message", "publish", "JMSWriter", "JMS_WRITER"},
	Example: Example{
		Server: "RABBITMQ", Made: "queue-source", MadeWith: "connection: server\nqueue: stock\nproperties: [content-type]",
		Inputs:   []string{"item,amount\nbolt,12\nnut,30\n"},
		Settings: "connection: server\nqueue: stock\ncreate: true",
		Result:   `Body,ContentType` + "\n" + `"{""item"":""bolt"",""amount"":12}",application/json` + "\n" + `"{""item"":""nut"",""amount"":30}",application/json` + "\n",
	},
})

type queueDestination struct {
	Connection ConnectionName `key:"connection" label:"Connection" required:"true" family:"queue" help:"The broker's name, or an address such as amqps://ana@mq.example.org/VIRTUAL-HOST."`
	Queue      string         `key:"queue" label:"Queue" help:"The queue that takes the messages. Give this or an exchange."`
	Create     bool           `key:"create" label:"Make the queue if it is missing" help:"It is durable, and of the broker's usual type."`

	Exchange string    `key:"exchange" label:"Exchange" section:"Through an exchange" help:"The exchange that routes the messages."`
	Key      string    `key:"routing_key" label:"Routing key" help:"That of every message."`
	KeyFrom  FieldName `key:"routing_key_from" label:"Routing key from" help:"The field that gives each message its own."`

	BodyFrom    FieldName      `key:"body_from" label:"Body from" section:"Messages" help:"Left out, it is the field Body. Without that, the body is a JSON object of the fields that no other setting names."`
	ContentType string         `key:"content_type" label:"Content type" help:"Left out, it is application/json for a JSON object, and else there is none."`
	Properties  []propertyFrom `key:"properties" label:"Properties" help:"Those that fields give. A null gives none."`
	Headers     []FieldName    `key:"headers" label:"Headers" help:"Each field is a header of its name. A null gives none."`
	Transient   bool           `key:"transient" label:"The broker need not store them" help:"Otherwise they outlast its restart, in a durable queue."`
}

type propertyFrom struct {
	Property settableProperty `key:"property" label:"Property" required:"true" help:"The property to set."`
	Field    FieldName        `key:"field" label:"Field" required:"true" help:"A timestamp needs an instant, and a priority an integer."`
}

type settableProperty string

func (settableProperty) Choices() []Choice {
	return slices.DeleteFunc(messageProperty("").Choices(), func(c Choice) bool { return !messageProperty(c.Value).property().IsSettable() })
}

func (q queueDestination) summary() string { return cmp.Or(q.Queue, q.Exchange) }

func (q queueDestination) lower(b *Builder) {
	switch {
	case (q.Queue == "") == (q.Exchange == ""):
		b.Problem("queue", "give either a queue or an exchange")
	case q.Exchange == "" && q.Key+string(q.KeyFrom) != "":
		b.Problem("exchange", "a routing key counts only at an exchange; give one in place of the queue")
	case q.Exchange != "" && q.Create:
		b.Problem("create", "only a queue is made, and no exchange")
	case q.Key != "" && q.KeyFrom != "":
		b.Problem("routing_key", "give either a routing key or the field that has it")
	}
	for _, name := range [][2]string{{"queue", q.Queue}, {"exchange", q.Exchange}, {"routing_key", q.Key}, {"content_type", q.ContentType}} {
		checkQueueName(b, name[0], name[1])
	}
	target := q.target(b, b.Input("").Layout())
	var usable bool
	if target.Connection, usable = b.connect(q.Connection, connect.Queue); usable && !b.Failed() {
		if err := b.verify(target.Connection, target.Check); err != nil {
			b.unreachable("", err)
		}
	}
	b.deliver(b.Input(""), target, plan.Use{System: target.System(), Part: target.Part(), Effect: plan.Changes})
}

// target gives each field its place in a message.
func (q queueDestination) target(b *Builder, layout column.Layout) queue.Target {
	t := queue.Target{
		Object: b.fullName(), Exchange: q.Exchange, Key: cmp.Or(q.Queue, q.Key), Create: q.Create,
		Transient: q.Transient, ContentType: q.ContentType, Layout: layout, Properties: map[int][]queue.Property{},
	}
	rest := layout.Names()
	use := func(name FieldName) int {
		rest = slices.DeleteFunc(rest, func(other string) bool { return other == string(name) })
		return layout.Index(string(name))
	}
	if q.KeyFrom != "" {
		t.KeyFrom = new(use(q.KeyFrom))
	}
	for _, row := range q.Properties {
		p, c := messageProperty(row.Property).property(), use(row.Field)
		if t.Properties[c] = append(t.Properties[c], p); p.Type.Kind != column.Text && p.Type.Kind != layout[c].Type.Kind {
			b.Problem("properties", "a %s is %s, but %s is %s", p.Key, p.Type.Kind.Phrase(), row.Field, layout[c].Type.Kind.Phrase())
		}
	}
	for _, name := range q.Headers {
		checkQueueName(b, "headers", string(name))
		t.Headers = append(t.Headers, use(name))
	}
	if body := cmp.Or(q.BodyFrom, "Body"); layout.Index(string(body)) >= 0 {
		if t.Body = []int{use(body)}; len(rest) > 0 && q.BodyFrom == "" {
			b.Notice("body_from", "the field Body is the whole body, so %s would be left out; if that is meant, set body_from: Body", format.List(rest))
		}
		return t
	}
	t.AsJSON, t.ContentType = true, cmp.Or(q.ContentType, "application/json")
	for _, name := range rest {
		t.Body = append(t.Body, layout.Index(name))
	}
	return t
}
