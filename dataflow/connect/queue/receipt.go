package queue

import (
	"cmp"
	"context"
	"fmt"
)

// A receipt is the acknowledgement of what a run has taken.
type receipt struct {
	*broker
	queue string
	count int
	last  uint64
}

// Prepare finds out whether the messages are still the run's. Once they are back in the queue, no output may be written.
func (r *receipt) Prepare(ctx context.Context) error {
	if r.count == 0 {
		return nil
	} else if err := r.do(ctx, r.channel.Tx); err != nil {
		return fmt.Errorf("the queue %s has its messages back, as %w", r.queue, err)
	}
	return nil
}

// Commit acknowledges in a transaction, as only that has an answer.
func (r *receipt) Commit(ctx context.Context) error {
	if r.count == 0 {
		return nil
	}
	err := r.do(ctx, func() error { return cmp.Or(r.channel.Ack(r.last, true), r.channel.TxCommit()) })
	if err != nil {
		return fmt.Errorf("the outputs are written, but the queue %s may deliver their %d messages again, as %w", r.queue, r.count, err)
	}
	return nil
}
