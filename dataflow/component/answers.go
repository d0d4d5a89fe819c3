package component

// This file keeps a flow quick to edit while its servers are far, slow or down.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"sluice/dataflow"
	"sluice/dataflow/connect"
)

const (
	// patience is how long a check from samples waits for a server.
	patience = time.Second
	// freshFor is how long it takes an earlier answer as final.
	freshFor = 30 * time.Second
)

// A question is to the server of an address. That about "" is whether it can be reached.
type question struct{ address, about string }

type answer struct {
	value any
	err   error
	at    time.Time
}

// isFinal is true of a refused login, as trying again unbidden might lock the account.
func (a answer) isFinal() bool {
	failure, _ := errors.AsType[connect.DialError](a.err)
	return failure.Refused
}

// Forget drops what servers have answered.
func (p *Proposals) Forget() { p.answers.Clear() }

// inquire asks a server something for a check, which tries a dead one only once. A check from samples takes an
// earlier answer, and hardly waits for a new one. Where that leaves a doubt it is Sampled, so that a whole check follows.
func inquire[T any](b *Builder, c connect.Connection, about string, ask func(context.Context) (T, error)) (T, error) {
	ctx, answers := b.Context(), &b.env.Proposals.answers
	reachable := question{address: c.Address() + stampOf(c)}
	asked := question{reachable.address, about}
	for _, q := range []question{asked, reachable} {
		found, _ := answers.Load(q)
		if old, known := found.(answer); known && (b.env.Sample || old.isFinal() || old.at.After(b.env.Now)) {
			b.result.Sampled = b.result.Sampled || b.env.Sample && !old.isFinal() && time.Since(old.at) > freshFor
			value, _ := old.value.(T)
			return value, old.err
		}
	}
	if b.env.Sample {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	value, err := ask(ctx)
	switch {
	case b.Context().Err() != nil:
	case err != nil && ctx.Err() != nil:
		err, b.result.Sampled = connect.DialError{Cause: fmt.Sprintf("waiting for %v to answer", c)}, true
		answers.Store(reachable, answer{err: err})
	case errors.As(err, new(connect.DialError)):
		answers.Delete(asked)
		answers.Store(reachable, answer{err: err, at: time.Now()})
	default:
		answers.Delete(reachable)
		answers.Store(asked, answer{value, err, time.Now()})
	}
	return value, err
}

// stampOf changes with the file of a database on this machine.
func stampOf(c connect.Connection) (stamp string) {
	if !c.IsLocal() {
		return ""
	}
	for _, path := range []string{c.Path, c.Path + "-wal"} {
		if info, err := os.Stat(path); err == nil {
			stamp += fmt.Sprintln(info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

// verify is inquire for whether a server accepts the object as it is set up.
func (b *Builder) verify(c connect.Connection, check func(context.Context) error) error {
	_, err := inquire(b, c, "verify "+b.setup(), func(ctx context.Context) (any, error) { return nil, check(ctx) })
	return err
}

// setup is a text that changes with the object's settings, its inputs' fields and the parameters.
func (b *Builder) setup() string {
	var text strings.Builder
	var add func(key string, v dataflow.Value)
	add = func(key string, v dataflow.Value) {
		fmt.Fprintf(&text, "%q %q (", key, v.Text)
		for _, item := range v.Items {
			add("", item)
		}
		for _, entry := range v.Entries {
			add(entry.Key, entry.Value)
		}
		text.WriteByte(')')
	}
	add(b.env.Prefix+b.object.Name+" "+b.object.Kind, b.object.Settings)
	for _, input := range b.ports.Inputs {
		add(input, LayoutValue(b.Input(input).Layout()))
	}
	for _, name := range slices.Sorted(maps.Keys(b.env.Parameters)) {
		if value := b.env.Parameters[name]; value != nil {
			add(name, dataflow.Text(value.Type.String()+" "+value.String(0)))
		}
	}
	return text.String()
}
