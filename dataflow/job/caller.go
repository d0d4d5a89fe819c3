package job

// This file checks a subflow by itself, with the records and parameters of one call.

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/component"
)

// A Caller is a subflow object in a flow.
type Caller struct {
	Flow    *dataflow.Flow
	Options Options
	Object  string
}

// call checks the caller as far as its call.
func (caller Caller) call(ctx context.Context) (*Job, *component.Call, error) {
	caller.Options.Only = caller.Object
	j := Check(ctx, caller.Flow, caller.Options)
	o := j.objects[caller.Object]
	if o == nil || o.Kind == nil || o.Kind.Name != "subflow" {
		return nil, nil, Problems{{Level: component.Invalid, Cause: fmt.Sprintf("there is no subflow object %q", caller.Object)}}
	}
	upstream := caller.Flow.Upstream(caller.Object)
	if o.call != nil { // its own problems are those of the subflow as it was saved
		upstream = maps.Clone(upstream)
		delete(upstream, caller.Object)
	}
	return j, o.call, j.blockingAmong(upstream)
}

// answer gives a subflow that is checked by itself the records and parameters of a call.
func (c *checker) answer(ctx context.Context, caller Caller) {
	j, call, err := caller.call(ctx)
	if err != nil || call == nil {
		c.Problems = []Problem{{Level: component.Invalid, Cause: fmt.Sprintf("the flow that calls this one has a problem: %v", err)}}
		return
	}
	given := maps.Clone(call.Parameters)
	maps.Copy(given, c.options.Parameters)
	c.options.Parameters, c.env.Arrivals, c.Sampled = given, call.Arrivals, j.Sampled
}

// Inside follows a path such as "Outer > Inner > Object" into subflows. It
// returns the flow that holds the last object, the options to check it with, and that object's name.
func Inside(ctx context.Context, flow *dataflow.Flow, options Options, path string) (*dataflow.Flow, Options, string, error) {
	outer, rest, nested := strings.Cut(path, component.PathSeparator)
	if !nested || flow.Object(path) != nil {
		return flow, options, path, nil
	}
	inner, options, err := Enter(ctx, Caller{flow, options, outer})
	if err != nil {
		return flow, options, path, err
	}
	return Inside(ctx, inner, options, rest)
}

// Enter loads the flow that an object calls, and returns the options with which
// it gets that call's records. Its file is their Path.
func Enter(ctx context.Context, caller Caller) (*dataflow.Flow, Options, error) {
	_, call, err := caller.call(ctx)
	if call == nil {
		return nil, Options{}, err
	}
	options := caller.Options
	options.Folder, options.Path, options.Caller = filepath.Dir(call.Path), call.Path, &caller
	options.Parameters, options.Bindings, options.Only = nil, bindingsInside(options.Bindings, caller.Object), ""
	flow, err := options.load(call.Path)
	return flow, options, err
}
