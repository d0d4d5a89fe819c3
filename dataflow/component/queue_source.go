package component

import (
	"slices"
	"time"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/queue"
	"sluice/dataflow/plan"
)

var _ = declare[queueSource](Kind{
	Name: "queue-source", Title: "Queue Source", Group: Sources, Page: "Queue",
	Help: "Takes the messages that wait in an AMQP queue, as records with the field Body. They leave the queue only once the whole run has succeeded. " +
		"To read a body of JSON, make Body a member in the layout.",
	Aliases: []string{"AMQP", "RabbitMQ", "message", "consume", "JMSReader", "JMS_READER"},
	Example: Example{
		Server: "RABBITMQ", Made: "queue-destination", MadeWith: "connection: server\nqueue: orders\ncreate: true\nheaders: [shop]",
		Inputs:   []string{"Body,shop\n12 bolts,Oslo\n30 nuts,Lima\n4 washers,Oslo\n"},
		Settings: "connection: server\nqueue: orders\nheaders: [shop]\nmax_messages: 2",
		Result:   "Body,shop\n12 bolts,Oslo\n30 nuts,Lima\n",
	},
})

type queueSource struct {
	Connection ConnectionName    `key:"connection" label:"Connection" required:"true" family:"queue" help:"The broker's name, or an address such as amqps://ana@mq.example.org/VIRTUAL-HOST."`
	Queue      string            `key:"queue" label:"Queue" required:"true" help:"The queue to take from."`
	Body       bodyType          `key:"body" label:"The body is" default:"text" help:"Text is UTF-8, and any other body is a record error."`
	Properties []messageProperty `key:"properties" label:"Properties to add" help:"Each is a further field, such as MessageId."`
	Headers    []string          `key:"headers" label:"Headers to add" help:"Each is a further text field, which is null where a message lacks it."`

	Most          *int `key:"max_messages" label:"Take at most" section:"When it ends" help:"Left out, it goes on until the queue is empty."`
	Wait          int  `key:"wait" label:"Seconds to wait for more" help:"A run ends only once the queue has been empty for so long. A preview does not wait."`
	PreviewQuorum bool `key:"preview_quorum" label:"Preview even a quorum queue" help:"Such a queue counts a preview as a failed delivery. That is safe only if it has no delivery limit."`
}

type bodyType string

func (bodyType) Choices() []Choice { return choices("text", "Text", "binary", "Binary") }

type messageProperty string

func (messageProperty) Choices() (all []Choice) {
	for _, p := range queue.Properties {
		all = append(all, Choice{Value: p.Key, Label: p.Name})
	}
	return all
}

func (name messageProperty) property() queue.Property {
	return queue.Properties[slices.IndexFunc(queue.Properties, func(p queue.Property) bool { return p.Key == string(name) })]
}

func (q queueSource) summary() string { return q.Queue }

func (q queueSource) lower(b *Builder) {
	source := queue.Source{Object: b.fullName(), Queue: q.Queue, Headers: q.Headers, Wait: time.Duration(q.Wait) * time.Second, LookAtQuorum: q.PreviewQuorum}
	source.Body, _ = column.KindNamed(string(q.Body))
	for _, name := range q.Properties {
		source.Properties = append(source.Properties, name.property())
	}
	if q.Most != nil {
		if source.Most = *q.Most; source.Most == 0 {
			b.Problem("max_messages", "it is at least 1")
		}
	}
	checkQueueName(b, "queue", q.Queue)
	var usable bool
	if source.Connection, usable = b.connect(q.Connection, connect.Queue); usable && !b.Failed() && b.changesBefore(source.System()) == nil {
		if err := b.verify(source.Connection, source.Check); err != nil {
			b.unreachable("", err)
		}
	}
	b.Output("", b.fetch(source, source.Layout(), plan.Use{System: source.System(), Part: source.Part()}))
}

func checkQueueName(b *Builder, setting, name string) {
	if len(name) > queue.MaxName {
		b.Problem(setting, "it has at most %d bytes", queue.MaxName)
	}
}
