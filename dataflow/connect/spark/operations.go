package spark

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"sluice/dataflow/column"
	"sluice/dataflow/engine"
	"sluice/dataflow/plan"
	"sluice/dataflow/sqlgen"
)

// smallSide is the most records of a join's right side that are copied to every executor.
const smallSide = 500_000

// rank returns a node's inputs. If Spark might put some of their texts in another order, the engine numbers them all.
func (r *run) rank(n *plan.Node, in []*records) ([]*records, error) {
	columns := sqlgen.InDictionaryOrder(n)
	var relations []sqlgen.Relation
	for i, input := range in {
		columns[i] = slices.DeleteFunc(columns[i], func(c int) bool { return !slices.Contains(input.Columns, c) })
		relations = append(relations, input.Relation)
	}
	if len(slices.Concat(columns...)) == 0 {
		return in, nil
	}
	texts := sqlgen.Texts(relations, columns)
	if rare, err := r.count(r.ctx, texts.Rare().Count()); rare == 0 {
		return in, err
	}
	l, port := r.local(), plan.New(plan.Scan{Layout: column.Layout{{Type: column.Text.Type()}}}).Port(0)
	l.give(port, r.stream(texts, uncounted))
	sort := plan.New(plan.Sort{Ordering: plan.Ordering{Keys: []plan.SortKey{{Column: 0}}}}, port)
	l.copy(sort)
	sending, place := r.send(texts.Shape), int64(0)
	l.watch(sort.Port(0), texts.Columns, func(b *column.Batch) error {
		return sending.add(b, func(int) spot { place++; return spot{place: place} })
	})
	if _, err := engine.Run(r.ctx, l.ends, engine.Options{DryRun: true, Threads: 1}); err != nil {
		return nil, errors.New("some of these texts are put in dictionary order by this machine, unless case_sensitive is true, and that failed: " + err.Error())
	}
	dictionary, err := sending.end()
	ranked := make([]*records, len(in))
	for i, input := range in {
		ranked[i] = &records{input.Ranked(columns[i], dictionary), input.cut}
	}
	return ranked, err
}

// ordered finds the first two records out of order, and has the engine say why.
func (r *run) ordered(n *plan.Node, op plan.Ordered, in records) error {
	pair, err := r.collect(r.ctx, sqlgen.Disorder(op, in.Only(op.Columns())))
	in = *r.ports[n.Inputs[0]] // without ranks
	if err != nil {
		return err
	} else if pair == nil {
		return r.settle(n.Port(0), records{in.Only(r.needs[n.Port(0)]), in.cut}, r.result.Counts[n.Inputs[0]])
	}
	blocks, spots := r.blocksOf(pair)
	l := r.local()
	l.give(n.Inputs[0], sourceOf(blocks))
	l.copy(n)
	if _, _, err := l.judge(); err != nil {
		return err
	} else if r.failure == nil {
		return &serverError{r.Address, "it orders two keys in another way"}
	}
	return r.settle(n.Port(0), records{in.Only(r.needs[n.Port(0)]).Before(spots[1].place), true}, uncounted)
}

// aggregate has the engine group the marked records again, for the warnings that count them.
func (r *run) aggregate(n *plan.Node, op plan.Aggregate, in sqlgen.Relation) error {
	groups := sqlgen.Aggregate(op, in, r.shape(n.Port(0)))
	if !in.Marked {
		return r.settle(n.Port(0), records{Relation: groups}, uncounted)
	}
	marked, err := r.collect(r.ctx, sqlgen.MarkedMembers(op, in).First(mostDoubtful+1))
	if err != nil {
		return err
	}
	blocks, spots := r.blocksOf(marked)
	if len(spots) > mostDoubtful {
		return fmt.Errorf("more than %s records with errors or warnings reach this total, which is the most that a run on Spark can look into; filter them out first, or run the flow on this machine", humanize.Comma(mostDoubtful))
	}
	spots = slices.CompactFunc(spots, func(a, b spot) bool { return a.place == b.place })
	l, sending := r.local(), r.send(sqlgen.Shape{})
	l.give(n.Inputs[0], sourceOf(blocks))
	l.copy(n)
	l.watch(n.Port(0), nil, func(b *column.Batch) error {
		groups := *b
		groups.Len = min(b.Len, len(spots)) // without keys there is a group even of no records
		own := spots[:groups.Len]
		spots = spots[groups.Len:]
		return sending.add(&groups, func(i int) spot { return spot{place: own[i].place} })
	})
	if _, _, err := l.judge(); err != nil {
		return err
	}
	marks, err := sending.end()
	if err != nil {
		return err
	}
	return r.settle(n.Port(0), records{Relation: groups.WithMarks(marks)}, uncounted)
}

// joinOf looks at the right records.
func (r *run) joinOf(n *plan.Node, op plan.Join, left, right sqlgen.Relation) (sqlgen.Join, error) {
	j := sqlgen.Join{Join: op, Left: left, Right: right, Small: r.result.Counts[n.Inputs[1]] <= smallSide}
	if j.Unique = r.unique[n]; j.Unique {
		return j, nil
	}
	repeated, err := r.count(r.ctx, j.Repeated().Count())
	j.Unique = repeated == 0
	return j, err
}

func (r *run) join(n *plan.Node, op plan.Join, left, right records) error {
	j, err := r.joinOf(n, op, left.Relation, right.Relation)
	if err == nil && !j.Unique {
		err = r.repeats(n, j)
	}
	if err != nil {
		return err
	}
	lefts, count := r.result.Counts[n.Inputs[0]], int64(uncounted)
	pairs := j.Pairs(r.shape(n.Port(0)))
	if j.KeepsOrder() && j.KeepLeft && pairs.InOrder {
		count = lefts
	}
	if err := r.settle(n.Port(0), records{pairs, left.cut}, count); err != nil {
		return err
	}
	for output, relation := range []sqlgen.Relation{plan.UnmatchedLeft: j.UnmatchedLeft(r.shape(n.Port(plan.UnmatchedLeft))), plan.UnmatchedRight: j.UnmatchedRight(r.shape(n.Port(plan.UnmatchedRight)))} {
		switch port := n.Port(output); {
		case output == 0 || r.failure != nil:
		case len(r.readers[port]) > 0:
			err = r.settle(port, records{Relation: relation}, uncounted)
		case output == plan.UnmatchedLeft && j.KeepsOrder() && !j.KeepLeft:
			r.result.Counts[port] = lefts - r.result.Counts[n.Port(0)]
		case output == plan.UnmatchedRight && !op.Unmatched && !op.KeepRight:
			r.result.Counts[port] = 0
		default:
			r.result.Counts[port], err = r.count(r.ctx, relation.Count())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// repeats refuses or warns of keys that several right records have.
func (r *run) repeats(n *plan.Node, j sqlgen.Join) error {
	switch {
	case j.Repeats == plan.RefuseRepeats:
		m, key, err := r.example(n, j.Repeated(), j.RightKeys)
		if m.Cause = j.Refusal(key); err != nil {
			return err
		}
		return m
	case j.Repeats != plan.WarnOfRepeats || n.Quiet:
		return nil
	case j.Pick != plan.EveryMatch:
		picks, err := r.count(r.ctx, j.Picks())
		if picks > 0 {
			r.note(column.Message{Severity: column.Warning, Object: n.Object, Cause: j.PickWarning(picks)})
		}
		return err
	case len(j.Ranges) > 0:
		return nil
	}
	keys, err := r.count(r.ctx, j.Multiplying().Count())
	if keys == 0 {
		return err
	}
	m, key, err := r.example(n, j.Multiplying(), j.RightKeys)
	m.Severity, m.Cause = column.Warning, j.RepeatWarning(keys, key)
	r.note(m)
	return err
}

// example returns the place and the key of a relation's first record.
func (r *run) example(n *plan.Node, relation sqlgen.Relation, keys []int) (m column.Message, key string, err error) {
	first, err := r.collect(r.ctx, relation.First(1))
	if m.Object = n.Object; len(first) == 0 {
		return m, "", err
	} else if origin := first[0].Origin(0); origin != 0 {
		m.File, m.Line = r.result.Files[origin.File()], origin.Line()
		m.InTable = slices.Contains(r.result.Tables, m.File)
	}
	var shown []string
	for _, c := range keys {
		if v := first[0].Columns[c]; v.IsNull(0) {
			shown = append(shown, "null")
		} else {
			shown = append(shown, column.Quote(v.String(0)))
		}
	}
	return m, strings.Join(shown, ", "), nil
}
