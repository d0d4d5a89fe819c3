package directory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Close undoes the changes from the last, and says which entries are not as they were.
func (s *changeSet) Close() error {
	if s.client != nil {
		s.client.Close()
	}
	left := leftovers{}
	for _, change := range s.doubtful {
		left.add("perhaps changed, as no answer came", change)
	}
	if len(s.applied) == 0 {
		return left.err()
	}
	ctx := context.Background()
	c, lost := open(ctx, s.Connection) // the first login may be cut
	if lost == nil {
		defer c.Close()
	}
	for _, change := range slices.Backward(s.applied) {
		err := lost
		if err == nil {
			err = c.do(ctx, func() error { return change.undo(c.conn) })
		}
		if _, refused := errors.AsType[refusal](err); err != nil && !refused {
			lost = err
		}
		if err != nil {
			left.add("still changed ("+err.Error()+")", change)
		} else if change.loss != "" {
			left.add(change.loss, change)
		}
	}
	return left.err()
}

// leftovers are entries by how they differ from before.
type leftovers map[string][]origin

func (l leftovers) add(how string, change applied) { l[how] = append(l[how], change.origin) }

func (l leftovers) err() error {
	var sentences []string
	for _, how := range slices.Sorted(maps.Keys(l)) {
		sentences = append(sentences, how+": "+describe(l[how]))
	}
	if sentences == nil {
		return nil
	}
	return errors.New(strings.Join(sentences, "; "))
}

// describe names a few entries, and many by the numbers of their records.
func describe(entries []origin) string {
	const few = 5
	slices.SortFunc(entries, func(a, b origin) int { return cmp.Or(cmp.Compare(a.target.Object, b.target.Object), a.record-b.record) })
	var parts []string
	if len(entries) <= few {
		for _, entry := range entries {
			parts = append(parts, entry.dn)
		}
		return strings.Join(parts, " and ")
	}
	for from, to := 0, 1; from < len(entries); from, to = to, to+1 {
		first := entries[from]
		for to < len(entries) && entries[to].target == first.target && entries[to].record == entries[to-1].record+1 {
			to++
		}
		part := fmt.Sprint(first.record)
		if to-from > 1 {
			part += fmt.Sprint(" to ", entries[to-1].record)
		}
		if to == len(entries) || entries[to].target != first.target {
			part += " of " + first.target.Object
		}
		parts = append(parts, part)
	}
	return "the entries of the records " + strings.Join(parts, ", ")
}
