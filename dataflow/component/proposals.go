package component

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// mostNotices is how many files a check names for one cause.
const mostNotices = 5

type proposeFunc = func(context.Context, format.File, format.Extent) (format.Proposal, error)

// proposeLayout returns a layout that holds all the files, and each one's own, by its label.
func (b *Builder) proposeLayout(files []format.File, settings definition, propose proposeFunc) (all column.Layout, own map[string]fileProposal, err error) {
	proposals, err := b.proposeEach(files, settings, propose)
	if err != nil {
		return nil, nil, err
	}
	own = map[string]fileProposal{}
	doubted, sampled := map[[2]string]bool{}, false
	for i, file := range files {
		if proposals[i] == nil {
			sampled = true
			continue
		}
		proposal := *proposals[i]
		if layout := proposal.Layout; layout.IsBare() && layout[0].Empty && (all != nil || i < len(files)-1) {
			proposal.Layout = nil // a file without records, whose one field is only a stand-in
		}
		for _, doubt := range proposal.Doubts {
			if key := [2]string{doubt.Field, doubt.Cause}; !doubted[key] {
				doubted[key] = true
				b.Notice("", "%s", doubt.Detail())
			}
		}
		all, own[file.Label()], sampled = format.Merge(all, proposal.Layout), fileProposal{file, proposal}, sampled || proposal.Sampled
	}
	b.noticeDifferences(files, own, all)
	b.Propose("layout", LayoutValue(all))
	b.result.Sampled = sampled
	return all, own, nil
}

// proposeEach has nil for the files that a sample leaves out. Small files are proposed side
// by side, and a large one takes every core itself. The error is that of the earliest file.
func (b *Builder) proposeEach(files []format.File, settings definition, propose proposeFunc) ([]*format.Proposal, error) {
	written, err := json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	proposals, errs := make([]*format.Proposal, len(files)), make([]error, len(files))
	workers, going := errgroup.WithContext(b.Context())
	workers.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i := 0; i < len(files) && going.Err() == nil && err == nil; i++ {
		file := files[i]
		key := [...]string{b.object.Kind, file.Path, file.Label(), string(written)}
		one := func() error {
			proposal, err := propose(b.Context(), file, format.Extent(!b.env.Sample))
			if proposals[i], errs[i] = &proposal, err; err == nil {
				b.env.Proposals.remember(key, file, proposal)
			}
			return err
		}
		switch proposal, known := b.env.Proposals.recall(key, file, b.env.Sample); {
		case known:
			proposals[i] = &proposal
		case b.env.Sample && i >= mostNotices:
		case file.IsSmall():
			workers.Go(one)
		default:
			err = one()
		}
	}
	_ = workers.Wait() // errs has it
	return proposals, cmp.Or(cmp.Or(errs...), b.Context().Err())
}

// noticeDifferences tells of the files that lack a field, or whose types gave way to text.
func (b *Builder) noticeDifferences(files []format.File, own map[string]fileProposal, all column.Layout) {
	var causes []string
	retyped := map[string]bool{}
	for _, file := range files {
		proposal, proposed := own[file.Label()]
		if !proposed {
			continue
		}
		lacking, gaveWay := format.Differences(proposal.Layout, all)
		if lacking != nil {
			causes = append(causes, fmt.Sprintf("%s lacks %s, which other files have, so its records have null there", file.Label(), format.List(lacking)))
		}
		for _, field := range gaveWay {
			if !retyped[field.Name] {
				retyped[field.Name] = true
				causes = append(causes, fmt.Sprintf("%s stays text, as it is %s in %s, but not in every file", field.Name, format.Phrase(field), file.Label()))
			}
		}
	}
	if len(causes) > 2*mostNotices {
		causes = append(slices.Clip(causes[:2*mostNotices]), fmt.Sprintf("the files differ in %d more such ways", len(causes)-2*mostNotices))
	}
	for _, cause := range causes {
		b.Notice("", "%s", cause)
	}
}

// Proposals remembers proposed layouts until their files change, so that
// editing a flow does not read them again, and for a while what servers answer. It is safe for concurrent use.
type Proposals struct{ remembered, answers sync.Map }

// A fileProposal has the file as it was when it was proposed.
type fileProposal struct {
	file format.File
	format.Proposal
}

func (p fileProposal) holdsFor(file format.File) bool { return p.file.IsAs(file.Size, file.Changed) }

func (p *Proposals) recall(key [4]string, file format.File, sample bool) (format.Proposal, bool) {
	found, _ := p.remembered.Load(key)
	old, known := found.(fileProposal)
	return old.Proposal, known && old.holdsFor(file) && (sample || !old.Sampled)
}

func (p *Proposals) remember(key [4]string, file format.File, proposal format.Proposal) {
	p.remembered.Store(key, fileProposal{file, proposal})
}
