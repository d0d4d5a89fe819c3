package format

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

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

// An Extent is how much of a file a proposal looks at.
type Extent bool

// The extents.
const (
	Sample Extent = false
	Whole  Extent = true
)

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
		field.Empty = !g.seen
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

// guess reads blocks of text on every core. Its error is the earliest in the file.
func guess(ctx context.Context, r Reader, extent Extent, guesses []*Guess) error {
	const sampleBlocks = 4
	var (
		turn            sync.Mutex
		taken, failedAt int
		failure         error
		workers         errgroup.Group
	)
	next := func(a *column.Arena) (block Block, number int, err error) {
		turn.Lock()
		defer turn.Unlock()
		if taken++; failure != nil || extent == Sample && taken > sampleBlocks {
			return nil, taken, io.EOF
		}
		block, err = r.Next(a)
		return block, taken, err
	}
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() error {
			var (
				a       column.Arena
				block   Block
				records Records
				number  int
				err     error
			)
			own := make([]Guess, len(guesses))
			for err == nil && ctx.Err() == nil {
				a.Release(column.Level{})
				if block, number, err = next(&a); err == nil {
					records, err = block()
					for c, text := range records.Batch.Columns {
						if records.typed != nil {
							parts := splitTyped(&a, text, records.typed[c].Values)
							own[c].add(&a, parts[1], true)
							text = parts[0]
						}
						own[c].Add(&a, text)
					}
				}
			}
			turn.Lock()
			defer turn.Unlock()
			if err != nil && !errors.Is(err, io.EOF) && (failure == nil || number < failedAt) {
				failure, failedAt = err, number
			}
			for c := range own {
				guesses[c].Merge(&own[c])
			}
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	return failure
}
