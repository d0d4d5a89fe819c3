package queue

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"sluice/dataflow/column"
)

// A Property is something that a message has besides its body and headers.
type Property struct {
	// Key is its name in settings.
	Key string
	// Field is the one that a source gives it.
	column.Field
	get func(m *amqp.Delivery, v *column.Vector, i int)
	// set is nil for those that only the broker gives. Its value has the field's type, and is not null.
	set func(m *amqp.Publishing, v *column.Vector, i int) error
}

// IsSettable reports whether a destination can give it.
func (p Property) IsSettable() bool { return p.set != nil }

// Properties lists them all.
var Properties = []Property{
	textProperty("message-id", "MessageId", func(m *amqp.Delivery) string { return m.MessageId }, func(m *amqp.Publishing) *string { return &m.MessageId }),
	textProperty("correlation-id", "CorrelationId", func(m *amqp.Delivery) string { return m.CorrelationId }, func(m *amqp.Publishing) *string { return &m.CorrelationId }),
	textProperty("type", "Type", func(m *amqp.Delivery) string { return m.Type }, func(m *amqp.Publishing) *string { return &m.Type }),
	textProperty("content-type", "ContentType", func(m *amqp.Delivery) string { return m.ContentType }, func(m *amqp.Publishing) *string { return &m.ContentType }),
	textProperty("content-encoding", "ContentEncoding", func(m *amqp.Delivery) string { return m.ContentEncoding }, func(m *amqp.Publishing) *string { return &m.ContentEncoding }),
	textProperty("reply-to", "ReplyTo", func(m *amqp.Delivery) string { return m.ReplyTo }, func(m *amqp.Publishing) *string { return &m.ReplyTo }),
	textProperty("app-id", "AppId", func(m *amqp.Delivery) string { return m.AppId }, func(m *amqp.Publishing) *string { return &m.AppId }),
	textProperty("expiration", "Expiration", func(m *amqp.Delivery) string { return m.Expiration }, func(m *amqp.Publishing) *string { return &m.Expiration }),
	{"timestamp", column.Field{Name: "Timestamp", Type: column.Instant.Type()}, getTimestamp, setTimestamp},
	{"priority", column.Field{Name: "Priority", Type: column.Integer.Type()}, func(m *amqp.Delivery, v *column.Vector, i int) { v.Values[i] = int64(m.Priority) }, setPriority},
	textProperty("user-id", "UserId", func(m *amqp.Delivery) string { return m.UserId }, nil),
	textProperty("exchange", "Exchange", func(m *amqp.Delivery) string { return m.Exchange }, nil),
	textProperty("routing-key", "RoutingKey", func(m *amqp.Delivery) string { return m.RoutingKey }, nil),
	{"redelivered", column.Field{Name: "Redelivered", Type: column.Boolean.Type()}, func(m *amqp.Delivery, v *column.Vector, i int) { v.Values[i] = column.Bool(m.Redelivered) }, nil},
}

func textProperty(key, name string, get func(*amqp.Delivery) string, place func(*amqp.Publishing) *string) Property {
	p := Property{Key: key, Field: column.Field{Name: name, Type: column.Text.Type()}, get: func(m *amqp.Delivery, v *column.Vector, i int) {
		if text := get(m); text == "" {
			v.SetNull(i)
		} else {
			v.SetText(i, []byte(text))
		}
	}}
	if place != nil {
		p.set = func(m *amqp.Publishing, v *column.Vector, i int) (err error) {
			*place(m), err = short(v, i, key)
			return err
		}
	}
	return p
}

func short(v *column.Vector, i int, what string) (string, error) {
	text := v.String(i)
	if len(text) > MaxName {
		return "", fmt.Errorf("a %s has at most %d bytes, and this has %d", what, MaxName, len(text))
	}
	return text, nil
}

// Some senders give milliseconds, where the protocol has seconds. That is then a fault, and no date in the year 50,000.
func getTimestamp(m *amqp.Delivery, v *column.Vector, i int) {
	if m.Timestamp.IsZero() {
		v.SetNull(i)
	} else {
		v.Values[i] = min(max(m.Timestamp.Unix(), 0), lastInstant/column.Second+1) * column.Second
	}
}

const lastInstant = (column.LastDay+1)*column.Day - 1

func setTimestamp(m *amqp.Publishing, v *column.Vector, i int) error {
	if v.Values[i] < 0 || v.Values[i]%column.Second != 0 {
		return fmt.Errorf("a timestamp is whole seconds since 1970, which %s is not", v.String(i))
	}
	m.Timestamp = time.UnixMicro(v.Values[i])
	return nil
}

func setPriority(m *amqp.Publishing, v *column.Vector, i int) error {
	if v.Values[i] < 0 || v.Values[i] > math.MaxUint8 {
		return fmt.Errorf("a priority is from 0 to %d, which %d is not", math.MaxUint8, v.Values[i])
	}
	m.Priority = uint8(v.Values[i])
	return nil
}

// headerText is the plain spelling of a header's value. A table or a list is JSON.
func headerText(value any) []byte {
	switch v := value.(type) {
	case string:
		return []byte(v)
	case []byte:
		return v
	case float32:
		return strconv.AppendFloat(nil, float64(v), 'g', -1, 32)
	case float64:
		return column.AppendFloat(nil, v)
	case amqp.Decimal:
		return column.NewDec(int64(v.Value), int(v.Scale)).Append(nil)
	case time.Time:
		return v.UTC().AppendFormat(nil, time.RFC3339)
	}
	if text, err := json.Marshal(value); err == nil {
		return text
	}
	return fmt.Append(nil, value)
}

// headerValue keeps the types that the protocol holds exactly. Others go as text.
func headerValue(v *column.Vector, i int) any {
	switch v.Type.Kind {
	case column.Integer:
		return v.Values[i]
	case column.Float:
		return v.Float(i)
	case column.Boolean:
		return v.Values[i] != 0
	case column.Binary:
		return v.Text(i)
	}
	return v.String(i)
}
