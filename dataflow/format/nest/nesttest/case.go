package nesttest

import (
	"context"
	"slices"
	"testing"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

// A Source is one that can propose its layout.
type Source interface {
	format.Source
	Propose(context.Context, format.Extent) (format.Proposal, error)
}

// A Case is a file with all that should come of it. Messages are given by phrases that they hold.
type Case struct {
	Name, Content, Records string
	// Layout is the saved one, as for Tree. Without it, Proposed is what should be.
	Layout, Proposed         string
	Rows                     string
	Lines                    []int64
	Doubts, Faults, Warnings []string
	Err                      string
}

// Run reads the case in blocks of several sizes.
func (c Case) Run(t *testing.T, source func(format.File, column.Layout) Source) {
	t.Run(c.Name, func(t *testing.T) {
		file := format.File{Path: formattest.File(t, []byte(c.Content))}
		var s format.Source = source(file, Tree(c.Layout))
		if c.Layout == "" {
			p, err := source(file, nil).Propose(t.Context(), format.Whole)
			if formattest.Fails(t, err, c.Err); err != nil {
				return
			} else if got := DescribeTree(p.Layout); got != c.Proposed {
				t.Errorf("proposed %s\n    want %s", got, c.Proposed)
			}
			var doubts []string
			for _, doubt := range p.Doubts {
				doubts = append(doubts, doubt.Detail())
			}
			formattest.Mentions(t, "the doubts", doubts, c.Doubts...)
			s = p.Source(p.Layout)
		}
		for _, size := range []int{format.BlockSize, 1, 40} {
			got := formattest.Read(t, s, size)
			if got.String() != c.Rows || c.Lines != nil && !slices.Equal(got.Lines, c.Lines) {
				t.Errorf("in blocks of %d, read %s at %v\nwant %s at %v", size, got, got.Lines, c.Rows, c.Lines)
			}
			formattest.Fails(t, got.Err, c.Err)
			formattest.Mentions(t, "the faults", got.Faults, c.Faults...)
			if formattest.Mentions(t, "the warnings", got.Warnings, c.Warnings...); t.Failed() {
				return
			}
		}
	})
}
