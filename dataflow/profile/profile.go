// Package profile sums up the values of a field, over all records.
package profile

import (
	"context"
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
)

// A Profile sums up one field.
type Profile struct {
	Records, Nulls int64
	// Distinct does not count null. Past MostExact it is an estimate, within about 1%.
	Distinct  int64
	Estimated bool
	// Least and Greatest are empty for nested and binary values, and for more than MostCompared distinct texts.
	Least, Greatest string
	// Shortest and Longest count the characters of text.
	Shortest, Longest int
	// A field has either its Commonest values or, if they are many numbers or times, a Histogram.
	Commonest []Value
	Histogram []Bin
	// Lookalikes are sets of texts that differ only in letter case, spaces or accents, the commonest first.
	// They are sought among at most MostCompared.
	Lookalikes [][]Value
	// Spellings has all such sets whole, also those of a single text.
	Spellings [][]Value
}

// A Value is one, as it is plainly written, and how many records have it.
type Value struct {
	Text    string
	Records int64
}

// A Bin is one of a range's equal parts, with the least and the greatest value in it.
type Bin struct {
	Least, Greatest string
	Records         int64
}

// The limits of a profile.
const (
	MostExact     = 1 << 18
	MostCompared  = 10_000
	MostCommonest = 10
	Bins          = 20
)

// A Table has columns that can be read again and again.
type Table interface {
	Types() []column.Type
	Column(ctx context.Context, c int, visit func(*column.Vector)) error
}

// Of profiles each column of a table of about so many records.
func Of(ctx context.Context, table Table, records int) ([]Profile, error) {
	profiles := make([]Profile, len(table.Types()))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for c, t := range table.Types() {
		group.Go(func() error {
			p := profiler{Profile: &profiles[c], kind: t.Kind, every: int64(records/samples + 1), least: extreme{sign: -1}, greatest: extreme{sign: 1}}
			return p.run(func(visit func(*column.Vector)) error { return table.Column(ctx, c, visit) })
		})
	}
	return profiles, group.Wait()
}

// samples is how many evenly spaced records name the candidates for the commonest of very many values.
const samples = 1 << 16

type profiler struct {
	*Profile
	kind            column.Kind
	every           int64
	hashes          []uint64
	all, sampled    counter
	least, greatest extreme
}

func (p *profiler) isMeasured() bool { return p.kind.IsNumber() || p.kind.IsTemporal() }

func (p *profiler) run(read func(func(*column.Vector)) error) error {
	p.Shortest = math.MaxInt
	if err := read(p.see); err != nil {
		return err
	}
	p.Distinct, p.Estimated = min(p.all.distinct(), p.Records-p.Nulls), p.all.level > 0
	p.Least, p.Greatest, p.Shortest = p.least.text(), p.greatest.text(), min(p.Shortest, p.Longest)
	switch {
	case p.isMeasured() && p.Distinct > MostCommonest:
		h := newHistogram(p.least, p.greatest)
		err := read(h.see)
		p.Histogram = h.finish()
		return err
	case p.Estimated:
		return p.recount(read)
	}
	if p.Commonest = p.all.values(MostCommonest); p.kind == column.Text && p.Distinct <= MostCompared {
		p.compareTexts(p.all.values(MostCompared))
	}
	return nil
}

func (p *profiler) see(v *column.Vector) {
	p.hashes = hashes(p.hashes[:0], v)
	p.all.fetch(p.hashes)
	measured := p.isMeasured()
	for i := p.all.addKnown(p.hashes, v.Nulls, 0); i < len(p.hashes); i = p.all.addKnown(p.hashes, v.Nulls, i+1) {
		hash := p.hashes[i]
		switch exact := p.all.level == 0; {
		case v.IsNull(i):
			p.Nulls++
			continue
		case p.all.takes(hash) && !p.all.add(hash):
			continue
		case exact && (!measured || p.all.size <= MostCommonest):
			p.all.name(hash, v, i)
		}
		if p.kind == column.Text {
			p.measure(v.Text(i))
		}
	}
	if measured {
		p.least.see(v)
		p.greatest.see(v)
	} else {
		p.sample(v)
	}
	p.Records += int64(v.Len())
}

func (p *profiler) sample(v *column.Vector) {
	for i := int((p.every - p.Records%p.every) % p.every); i < v.Len(); i += int(p.every) {
		if !v.IsNull(i) && p.sampled.add(p.hashes[i]) {
			p.sampled.name(p.hashes[i], v, i)
		}
	}
}

func (p *profiler) measure(text []byte) {
	n := column.Characters(text)
	p.Shortest, p.Longest = min(p.Shortest, n), max(p.Longest, n)
}

// recount counts, over all records, the values that were commonest in the sample.
func (p *profiler) recount(read func(func(*column.Vector)) error) error {
	exact := p.sampled.top(4 * MostCommonest)
	err := read(func(v *column.Vector) {
		p.hashes = hashes(p.hashes[:0], v)
		for i, hash := range p.hashes {
			if s := exact.slot(hash); s.hash == hash && !v.IsNull(i) {
				s.count++
			}
		}
	})
	p.Commonest = exact.values(MostCommonest)
	return err
}

// compareTexts finds the range and the lookalikes among all distinct texts.
func (p *profiler) compareTexts(values []Value) {
	var a column.Arena
	texts := a.Vector(column.Text.Type(), len(values))
	for i, value := range values {
		texts.SetText(i, []byte(value.Text))
	}
	p.least.see(texts)
	p.greatest.see(texts)
	p.Least, p.Greatest = p.least.text(), p.greatest.text()

	cleaning := expr.Cleaning{LeadingWhitespace: true, TrailingWhitespace: true, DuplicateWhitespace: true, Accents: true, Case: expr.FoldedCase}
	plain := expr.Clean(expr.Column(0, texts.Type), cleaning).Evaluator().Eval(&a, &column.Batch{Len: len(values), Columns: []*column.Vector{texts}}, nil)
	sets := make(map[string]int, len(values))
	for i, value := range values {
		set, known := sets[string(plain.Text(i))]
		if !known {
			set, sets[string(plain.Text(i))], p.Spellings = len(p.Spellings), len(p.Spellings), append(p.Spellings, nil)
		}
		p.Spellings[set] = append(p.Spellings[set], value)
	}
	for _, set := range p.Spellings {
		if len(set) > 1 && len(p.Lookalikes) < MostCommonest {
			p.Lookalikes = append(p.Lookalikes, set[:min(len(set), MostCommonest)])
		}
	}
}
