package component

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/expr"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

// A fileSet is the files of one source: those of a wildcard or an archive, or those that records name.
type fileSet struct {
	fileOptions
	reading
	b   *Builder
	all column.Layout
	// own has what was proposed for each file, by its label.
	own map[string]fileProposal
	// sampled says that all is the proposal for a sample, and records name the files.
	sampled bool
	size    int64
	version string
	// servers are those that the check has met, by how their paths start.
	servers map[string]connect.Connection
}

// list returns a path's files and their parts. Only a check hears of what is left out.
func (f *fileSet) list(ctx context.Context, s format.Selection, part string, notice func(string)) (_ []format.File, err error) {
	if s.Server, err = f.serverOf(ctx, s.Path); err != nil {
		return nil, err
	}
	archive := staged.Resolve(f.b.env.locate(f.Archive))
	targets := f.b.laterTargets()
	s.Newest, s.Extensions, s.Except = f.Matches == "newest", f.b.kind.Extensions, func(path string) bool {
		resolved := staged.Resolve(path)
		i := slices.IndexFunc(targets, func(t Target) bool { return t.Writes(resolved) })
		if i >= 0 {
			notice(filepath.Base(path) + " fits the wildcard, but is not read, as " + targets[i].Object + " writes it")
		}
		return i >= 0 || f.Archive != "" && filepath.Dir(resolved) == archive
	}
	files, warnings, err := s.List()
	for _, warning := range warnings {
		notice(warning.Detail())
	}
	if f.parts == nil || err != nil {
		return files, err
	}
	var parts []format.File
	for _, file := range files {
		file.Part = part
		some, err := f.parts(file)
		if parts = append(parts, some...); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// settle looks at the files as they are now, and proposes a layout if there is none.
func (f *fileSet) settle(path string, settings definition) {
	b, noticed := f.b, 0
	files, err := f.list(b.Context(), format.Selection{Path: path}, "", func(cause string) {
		if noticed++; noticed <= mostNotices {
			b.Notice("path", "%s", cause)
		}
	})
	if err == nil && f.inspect != nil {
		err = f.inspect(files[0], f.all)
	}
	if err == nil && f.all == nil {
		f.all, f.own, err = b.proposeLayout(files, settings, f.propose)
	}
	if err != nil {
		b.Unreadable(err)
	}
	for _, file := range files {
		f.size += file.Size
	}
	f.version = format.Version(files, f.companions)
}

// tagged is the fields of the files, and those that tell where a record was read.
func (f *fileSet) tagged() column.Layout {
	layout := slices.Clone(f.all)
	for _, tag := range []column.Field{{Name: f.FileField, Type: column.Text.Type()}, {Name: f.partField, Type: column.Text.Type()}, {Name: f.LineField, Type: column.Integer.Type()}} {
		if tag.Name != "" {
			layout = append(layout, tag)
		}
	}
	return layout
}

// proposedFor reads one file with the layout that was proposed for it, or else with that of all.
func (f *fileSet) proposedFor(file format.File) (format.Source, column.Layout) {
	proposal, proposed := f.own[file.Label()]
	if !proposed || f.sampled {
		return f.source(file, f.all), f.all
	}
	own := format.Adopt(proposal.Layout, f.all)
	if proposal.Source != nil {
		return proposal.Source(own), own
	}
	return f.source(file, own), own
}

// sourceOf reads one file, with the fields of tagged.
func (f *fileSet) sourceOf(file format.File) format.Source {
	source, own := f.proposedFor(file)
	if f.sampled || f.isUnforeseen(file) {
		source = f.likeSample(file)
	} else if _, proposed := f.own[file.Label()]; proposed {
		source = format.Widened(source, own, f.all)
	}
	return format.Changed{Source: source, Change: func(a *column.Arena, records *format.Records) {
		b := &records.Batch
		for _, tag := range [...]struct{ field, value string }{{f.FileField, file.Title()}, {f.partField, file.Part}} {
			if tag.field != "" {
				b.Columns = append(b.Columns, a.Repeat(expr.Text(tag.value).Value, b.Len))
			}
		}
		if f.LineField != "" {
			b.Columns = append(b.Columns, a.Copy(b.Origins))
		}
	}}
}

// isUnforeseen reports whether a file has come or changed since the layout was proposed from the files.
func (f *fileSet) isUnforeseen(file format.File) bool {
	proposal, proposed := f.own[file.Label()]
	return proposed && !proposal.holdsFor(file) || !proposed && f.own != nil && !f.b.env.Sample
}

// likeSample reads a file with the sample's types, and its own spellings.
func (f *fileSet) likeSample(file format.File) format.SourceFunc {
	return func(ctx context.Context, blockSize int) (format.Reader, error) {
		own, err := f.propose(ctx, file, format.Extent(!f.b.env.Sample))
		if err != nil {
			return nil, err
		}
		layout, err := format.Respell(f.all, file, own)
		if err != nil && !f.sampled {
			return nil, file.Errorf(0, "the file has come or changed since the layout was proposed, and does not fit it; run again")
		} else if err != nil {
			return nil, err
		}
		return f.source(file, layout).Open(ctx, blockSize)
	}
}

// several lists its files only when the run gets to it, as an earlier phase may write them.
func (f *fileSet) several(s format.Selection, part string) format.Source {
	mover := f.b.result.Archive
	return format.SourceFunc(func(ctx context.Context, blockSize int) (format.Reader, error) {
		return format.Several{Source: f.sourceOf, List: func() ([]format.File, error) {
			files, err := f.list(ctx, s, part, func(string) {})
			mover.Note(files)
			return files, err
		}}.Open(ctx, blockSize)
	})
}

// bare is plan.Scan's Files.
func (f *fileSet) bare(path string) func(context.Context) ([]format.Source, error) {
	return func(ctx context.Context) (sources []format.Source, err error) {
		if len(f.tagged()) > len(f.all) || f.Archive != "" {
			return nil, nil
		}
		files, err := f.list(ctx, format.Selection{Path: path}, "", func(string) {})
		for _, file := range files {
			source, layout := f.proposedFor(file)
			if f.isUnforeseen(file) || !slices.EqualFunc(layout, f.all, func(a, b column.Field) bool { return a.Name == b.Name && a.Type == b.Type }) {
				return nil, nil
			}
			sources = append(sources, source)
		}
		return sources, err
	}
}

func (f *fileSet) scan(path string) Stream {
	layout := f.tagged()
	f.b.result.File = f.b.Add(plan.Scan{Source: f.several(format.Selection{Path: path}, ""), Files: f.bare(path), Layout: layout, Path: path, Size: f.size, Version: f.version})
	return Stream{Port: f.b.result.File.Port(0), Fields: fieldsFrom(0, layout)}
}

func (f *fileSet) readNamed(in Stream) Stream {
	b, names := f.b, in.Layout().Names()
	usual := slices.IndexFunc(names, func(name string) bool {
		return strings.EqualFold(name, "FullPath") || strings.EqualFold(name, "FilePath")
	})
	if f.PathFrom == "" && usual < 0 && len(names) != 1 {
		b.Problem("path_from", "choose the incoming field that has the path")
		return Stream{}
	}
	path := in.Field(cmp.Or(f.PathFrom, FieldName(names[max(usual, 0)])))
	b.Propose("path_from", dataflow.Text(path.Name))
	locate := func(path string) string { return b.env.locate(Path(path)) }
	listings := new(format.Listings)
	f.meetListed(in)
	op := plan.Read{Names: []int{path.Column}, Layout: f.tagged(), Locate: locate, Source: func(names []string) format.Source {
		return f.several(format.Selection{Path: locate(names[0]), Literal: true, Listings: listings}, strings.Join(names[1:], ""))
	}}
	if f.partFrom != "" {
		op.Names = append(op.Names, in.Field(f.partFrom).Column)
	}
	f.sampled = f.own != nil
	s := Stream{Port: b.Add(op, in.Port).Port(0), Fields: fieldsFrom(len(in.Port.Types()), op.Layout)}
	return s.Adding(in.Named(f.Keep)...)
}

// finish applies the rule for errors and the defaults.
func (f *fileSet) finish(s Stream) Stream {
	b := f.b
	if !s.Known() {
		return s
	}
	fields := s.values()
	for i, field := range fields {
		fields[i] = field.plain()
	}
	s = b.projectValues(b.Screen(s), fields)
	if b.general.KeepDefaults && f.layout == nil {
		added := s.Fields[len(f.all):]
		s = b.shape(Stream{Port: s.Port, Fields: s.Fields[:len(f.all)]}).With(added...)
	}
	return s
}
