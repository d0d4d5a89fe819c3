package format

import (
	"context"

	"sluice/dataflow/column"
)

// BlockSize suits a reader whose caller has no reason for another.
const BlockSize = 256 << 10

// A Proposal is a layout that loses nothing of what was seen.
type Proposal struct {
	Layout column.Layout
	// Doubts are warnings about fields, such as one that stays text because it is ambiguous.
	Doubts []column.Message
	// Sampled says that some of the file was not seen.
	Sampled bool
	// Source, if set, reads the file as it was read for this proposal, in the same fields with any types.
	Source func(column.Layout) Source
}

// Propose finds the types of a table that was bound without a layout, and which
// r reads. A text file gives its separator: there one column's decimal mark
// speaks for the others, which is not so where cells have types of their own.
func (b *Binding) Propose(ctx context.Context, r Reader, extent Extent, separator string) (Proposal, error) {
	guesses := make([]*Guess, len(b.Layout))
	for c := range guesses {
		guesses[c] = new(Guess)
	}
	if err := guess(ctx, r, extent, guesses); err != nil {
		return Proposal{}, err
	}
	if separator != "" {
		confer(guesses, marks{semicolons: separator == ";"})
	}
	p := Proposal{Sampled: extent == Sample && r.Progress() < 1}
	var blank []string
	for c, name := range b.Names {
		g := guesses[c]
		if name == positionName(c) && b.header.cell(c) == "" && !g.seen && g.placeholder == "" && (b.HasHeader || c < b.Indent) {
			if c >= b.Indent { // and not just left of the table
				blank = append(blank, name)
			}
			continue
		}
		field, doubt := g.Field(name)
		if field.Empty = !g.seen; g.IsText() {
			doubt = g.odd.doubt(b.sample, c)
		}
		p.Layout = append(p.Layout, field)
		if doubt != "" {
			p.Doubts = append(p.Doubts, column.Message{Severity: column.Warning, File: b.Label(), Field: name, Cause: doubt})
		}
	}
	if blank != nil {
		p.Doubts = append(p.Doubts, b.Warningf(0, "a column with neither heading nor values is left out; to read it, add %s to the layout", List(blank)))
	}
	return p, nil
}

// guess reads blocks of text on every core.
func guess(ctx context.Context, r Reader, extent Extent, guesses []*Guess) error {
	return Explore(ctx, extent, func() Explorer { return &guesser{r, make([]Guess, len(guesses)), guesses} })
}

type guesser struct {
	reader Reader
	own    []Guess
	all    []*Guess
}

func (g *guesser) Take(a *column.Arena, _ int) (func() error, error) {
	block, err := g.reader.Next(a)
	return func() error {
		records, err := block()
		for c, text := range records.Batch.Columns {
			if g.own[c].IsText() {
				continue
			} else if records.typed != nil {
				parts := splitTyped(a, text, records.typed[c].Values)
				g.own[c].add(a, parts[1], true)
				text = parts[0]
			}
			if g.own[c].Add(a, text); g.own[c].IsText() {
				g.own[c].odd = oddityIn(records.Batch.Columns[c], records.Batch.Origins)
			}
		}
		return err
	}, err
}

func (g *guesser) Finish() {
	for c := range g.own {
		g.all[c].Merge(&g.own[c])
	}
}
