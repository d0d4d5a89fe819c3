package queue

// This file has the two ways to get messages. Each is unsafe for the queues that the other serves.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
	"golang.org/x/sync/errgroup"
)

// A taker gets a queue's messages in order.
type taker interface {
	// take returns about size bytes of them, and none if the queue is empty. left is how many more the source may take in all.
	take(ctx context.Context, left, size int) ([]amqp.Delivery, error)
	// end stops more from coming, and returns those that were on their way.
	end(ctx context.Context) ([]amqp.Delivery, error)
}

const (
	// overhead is about what a message weighs without its body.
	overhead = 256
	// pause is how often an empty queue is looked at.
	pause = 50 * time.Millisecond
)

// isQuorum takes no message. The protocol has no way to ask for a queue's type,
// but since 3.9 RabbitMQ names it when it refuses an argument that only streams take.
func (b *broker) isQuorum(ctx context.Context, queue string) (bool, error) {
	var major, minor int
	_, _ = fmt.Sscanf(fmt.Sprint(b.conn.Properties["product"], " ", b.conn.Properties["version"]), "RabbitMQ %d.%d", &major, &minor)
	if major < 3 || major == 3 && minor < 9 {
		return false, nil
	}
	err := b.aside(ctx, func(channel *amqp.Channel) error {
		_, err := channel.Consume(queue, "", false, false, false, false, amqp.Table{"x-stream-offset": "next"})
		return err
	})
	if refused, ok := errors.AsType[refusal](err); ok {
		return strings.HasSuffix(refused.reason, "rabbit_quorum_queue"), nil
	}
	return false, err
}

// An asker asks for each message, as to end a subscription deletes a queue that is marked auto-delete.
type asker struct {
	*broker
	queue string
}

// take has several requests under way at once. The answers' tags give their order.
func (a asker) take(ctx context.Context, left, size int) (messages []amqp.Delivery, err error) {
	const underWay = 32
	var mutex sync.Mutex
	wantsMore := func() bool {
		mutex.Lock()
		defer mutex.Unlock()
		left--
		return size > 0 && left >= 0
	}
	ask := func() error {
		for wantsMore() {
			message, found, err := a.channel.Get(a.queue, false)
			if !found {
				return err
			}
			mutex.Lock()
			messages, size = append(messages, message), size-overhead-len(message.Body)
			mutex.Unlock()
		}
		return nil
	}
	err = a.do(ctx, func() error {
		var askers errgroup.Group
		for range underWay {
			askers.Go(ask)
		}
		return askers.Wait()
	})
	slices.SortFunc(messages, func(x, y amqp.Delivery) int { return cmp.Compare(x.DeliveryTag, y.DeliveryTag) })
	return messages, err
}

func (asker) end(context.Context) ([]amqp.Delivery, error) { return nil, nil }

// A subscriber takes from a quorum queue. That treats each single request as a subscription
// of its own, loses their order if they are given back, and acknowledges only some 30 at once.
type subscriber struct {
	*broker
	queue      string
	deliveries <-chan amqp.Delivery
	// credit is how many more messages the present subscription gets.
	credit, subscriptions int
}

// mostOfQuorum fits into so few subscriptions that one acknowledgement covers them.
const mostOfQuorum = 30 * math.MaxUint16

func (s *subscriber) take(ctx context.Context, left, size int) (messages []amqp.Delivery, err error) {
	if s.credit == 0 {
		if err = s.subscribe(ctx, min(left, math.MaxUint16)); err != nil {
			return nil, err
		}
	}
	err = s.do(ctx, func() error {
		for size > 0 && s.credit > 0 {
			select {
			case message, open := <-s.deliveries:
				if !open {
					return errors.New("the queue was deleted while it was read")
				}
				messages, size, s.credit = append(messages, message), size-overhead-len(message.Body), s.credit-1
			case <-time.After(pause):
				found, err := s.channel.QueueDeclarePassive(s.queue, false, false, false, false, nil)
				if err != nil || found.Messages == 0 || len(messages) > 0 {
					return err
				}
			}
		}
		return nil
	})
	return messages, err
}

func (s *subscriber) name() string { return fmt.Sprint("sluice-", s.subscriptions) }

// subscribe replaces a subscription that has had all its messages.
func (s *subscriber) subscribe(ctx context.Context, credit int) error {
	if _, err := s.end(ctx); err != nil {
		return err
	} else if s.subscriptions == mostOfQuorum/math.MaxUint16 {
		return fmt.Errorf("a run takes at most %d messages from a quorum queue; set max_messages", mostOfQuorum)
	}
	s.credit, s.subscriptions = credit, s.subscriptions+1
	return s.do(ctx, func() (err error) {
		if err = s.channel.Qos(credit, 0, false); err == nil {
			s.deliveries, err = s.channel.Consume(s.queue, s.name(), false, false, false, false, nil)
		}
		return err
	})
}

func (s *subscriber) end(ctx context.Context) (messages []amqp.Delivery, err error) {
	if s.deliveries == nil {
		return nil, nil
	}
	err = s.do(ctx, func() error {
		if err := s.channel.Cancel(s.name(), false); err != nil {
			return err
		}
		for message := range s.deliveries {
			messages = append(messages, message)
		}
		return nil
	})
	s.deliveries = nil
	return messages, err
}
