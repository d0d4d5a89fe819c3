package job

// This file has what a wizard can find out from the records that arrive at an object.

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/engine"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

// arriving returns some of the fields that arrive at an object's first input.
func (j *Job) arriving(object string, fields ...string) (component.Stream, error) {
	upstream := maps.Clone(j.Flow.Upstream(object))
	delete(upstream, object)
	if err := j.blockingAmong(upstream); err != nil {
		return component.Stream{}, err
	}
	in := j.objects[object].mainInput()
	s := component.Stream{Port: in.Port}
	for _, name := range fields {
		field, ok := in.Find(name)
		if !ok {
			return s, fmt.Errorf("no field %s arrives at %s", column.Quote(name), object)
		}
		s.Fields = append(s.Fields, field)
	}
	return s, nil
}

func (j *Job) watch(ctx context.Context, object string, s component.Stream, w watcher) error {
	p := preview{j, s, dataflow.Port{Object: object, Output: noOutput}}
	_, err := newRecall(p, false).run(ctx, []*plan.Node{p.write(plan.Write{Target: w})}, j.previewing())
	return err
}

// ProposeType reads all values of a field that arrives at an object, and returns
// the type and format that lose nothing. A doubt says why it stays text.
func (j *Job) ProposeType(ctx context.Context, object, field string) (proposed column.Field, doubt string, err error) {
	s, err := j.arriving(object, field)
	if err != nil {
		return proposed, "", err
	}
	var guess format.Guess
	err = j.watch(ctx, object, s, func(a *column.Arena, b *column.Batch) error {
		if guess.Add(a, column.Spelling{}.Write(a, b.Columns[0])); guess.IsText() {
			return engine.ErrEnough
		}
		return nil
	})
	proposed, doubt = guess.Field(field)
	return proposed, doubt, err
}

// MostDistinctValues is how many values DistinctValues lists.
const MostDistinctValues = 10_000

// DistinctValues returns each combination of some fields that arrives at an
// object, by first appearance, as plain text. Those with a null are left out.
func (j *Job) DistinctValues(ctx context.Context, object string, fields ...string) (values [][]string, err error) {
	s, err := j.arriving(object, fields...)
	if err != nil || len(fields) == 0 {
		return nil, err
	}
	ranked := plan.New(plan.Running{Keys: s.Columns(), Tallies: []plan.Tally{{Function: plan.RowNumber, Column: -1}}}, s.Port)
	s.Fields = append(s.Fields, component.Field{Field: column.Field{Type: column.Integer.Type()}, Column: len(s.Port.Types())})
	err = j.watch(ctx, object, s.At(ranked.Port(0)), func(_ *column.Arena, b *column.Batch) error {
		columns, numbers := b.Columns[:len(fields)], b.Columns[len(fields)].Values
		for row, number := range numbers {
			if number > 1 || slices.ContainsFunc(columns, func(v *column.Vector) bool { return v.IsNull(row) }) {
				continue
			} else if len(values) == MostDistinctValues {
				return fmt.Errorf("%s has more than %d different values", strings.Join(fields, ", "), MostDistinctValues)
			}
			texts := make([]string, len(columns))
			for i, v := range columns {
				texts[i] = v.String(row)
			}
			values = append(values, texts)
		}
		return nil
	})
	return values, err
}
