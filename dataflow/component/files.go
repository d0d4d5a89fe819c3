package component

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

// Context ends when the check is cancelled.
func (b *Builder) Context() context.Context { return b.env.Context }

// Path returns where a file is: relative to the flow, unless it is bound for this run.
func (b *Builder) Path(path Path) string {
	where, bound := b.env.Bindings[b.object.Name]
	if !bound {
		where = b.env.locate(path)
	}
	if b.kind.Group != Destinations {
		b.result.Reads = where
		for _, written := range b.env.Written[staged.Resolve(where)] {
			if written.Phase >= b.phase {
				continue
			} else if b.result.Awaits = true; written.Sheet == b.sheet() {
				b.awaited = written.Layout
			}
		}
	}
	return where
}

// sheet is the part of its file that the object reads or writes, if it names one.
func (b *Builder) sheet() string {
	name, _ := b.env.Substitute(b.object.Settings.Get("sheet").Text)
	return strings.ToLower(name)
}

func (e *Environment) locate(path Path) string {
	if filepath.IsAbs(string(path)) {
		return string(path)
	}
	return filepath.Join(e.Folder, filepath.FromSlash(string(path)))
}

// Unreadable reports a file, sheet or column that is missing or damaged, unless
// an earlier phase is yet to write it.
func (b *Builder) Unreadable(err error) {
	p := Problem{Level: Unreadable, Cause: err.Error()}
	if b.kind.Group != Sources { // whose every setting is about the file
		p.Setting = "path"
	}
	if !b.result.Awaits || b.layout == nil && b.awaited == nil {
		b.report(p)
	}
}

// Scan makes a source's records the main output. A source with a saved layout
// calls it even after Unreadable, so that later objects can be checked.
func (b *Builder) Scan(source format.Source, layout column.Layout, path string) {
	b.result.File = b.Add(plan.Scan{Source: source, Layout: layout, Path: path})
	s := Stream{b.result.File.Port(0), fieldsFrom(0, layout)}
	for i := range s.Fields {
		s.Fields[i].Format = "" // how a value was read says nothing of how to write it
	}
	if s = b.Screen(s); b.general.KeepDefaults {
		s = b.shape(s)
	}
	b.shaped = true
	b.Output("", s)
}

// Write ends a destination. s is also its main output, for previews.
func (b *Builder) Write(s Stream, target format.Target, path string) {
	if len(s.Fields) == 0 {
		b.Problem("", "there are no fields to write")
	}
	b.Output("", s)
	b.result.File = b.Add(plan.Write{Target: target, Columns: s.Columns(), Path: path}, s.Port)
	file := staged.Resolve(path)
	b.env.Written[file] = append(b.env.Written[file], Written{b.result.File.Phase, b.sheet(), s.Layout()})
}

// A Proposal is the layout that a file seems to have.
type Proposal struct {
	Layout column.Layout
	// Notes say why a field stays text, and the like.
	Notes []string
	// Sampled says that only the start of the file was read.
	Sampled bool
}

// ProposeLayout returns the layout for a source that has none saved, or nil
// after a problem. propose is asked for a sample or for the whole file, unless
// its answer for this file and these settings is remembered.
func (b *Builder) ProposeLayout(path string, settings definition, propose func(sample bool) (Proposal, error)) column.Layout {
	proposal, err := b.env.Proposals.get(b.object.Kind, path, settings, b.env.Sample, propose)
	if err != nil {
		b.Unreadable(err)
		return nil
	}
	for _, note := range proposal.Notes {
		b.Notice("", "%s", note)
	}
	b.Propose("layout", LayoutValue(proposal.Layout))
	b.result.Sampled = proposal.Sampled
	return proposal.Layout
}

// Proposals remembers proposed layouts until their files change, so that
// editing a flow does not read them again. It is safe for concurrent use.
type Proposals struct{ remembered sync.Map }

type rememberedProposal struct {
	version string
	Proposal
}

func (p *Proposals) get(kind, path string, settings definition, sample bool, propose func(bool) (Proposal, error)) (Proposal, error) {
	info, err := os.Stat(path)
	if p == nil || err != nil {
		return propose(sample)
	}
	written, err := json.Marshal(settings)
	if err != nil {
		return Proposal{}, err
	}
	key, version := [...]string{kind, path, string(written)}, fmt.Sprint(info.Size(), info.ModTime())
	if found, ok := p.remembered.Load(key); ok {
		if old := found.(rememberedProposal); old.version == version && (sample || !old.Sampled) {
			return old.Proposal, nil
		}
	}
	proposal, err := propose(sample)
	if err == nil {
		p.remembered.Store(key, rememberedProposal{version, proposal})
	}
	return proposal, err
}
