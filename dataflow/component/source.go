package component

// This file has what all file sources share: their settings, and how a kind says that it reads one file.

import (
	"context"
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A reading is how a kind reads one file.
type reading struct {
	source func(format.File, column.Layout) format.Source
	// propose finds a file's layout, for a source that has none.
	propose proposeFunc
	// inspect, if set, tells the wizard how the first file is read with a layout or none, or why it cannot be.
	inspect func(format.File, column.Layout) error
	// layout, if set, stands for the object's own.
	layout column.Layout

	// parts, if set, lists the sheets to read of a file, whose Part may be one that a record named.
	parts func(format.File) ([]format.File, error)
	// partFrom names the incoming field that gives the part, and partField the field to add for it.
	partFrom  FieldName
	partField string
	// companions are the extensions of the files that belong to one, and are archived with it.
	companions []string
}

type proposingSource interface {
	format.Source
	Propose(context.Context, format.Extent) (format.Proposal, error)
}

func readingOf[S proposingSource](source func(format.File, column.Layout) S, inspect func(S) error) reading {
	return reading{
		source: func(file format.File, layout column.Layout) format.Source { return source(file, layout) },
		propose: func(ctx context.Context, file format.File, extent format.Extent) (format.Proposal, error) {
			return source(file, nil).Propose(ctx, extent)
		},
		inspect: func(file format.File, layout column.Layout) error { return inspect(source(file, layout)) },
	}
}

// A simpleSource settles one setting from a file, which Inspect returns.
type simpleSource interface {
	proposingSource
	Inspect() (string, error)
}

func simpleReading[S simpleSource](b *Builder, setting string, source func(format.File, column.Layout) S) reading {
	return readingOf(source, func(s S) error {
		found, err := s.Inspect()
		if err == nil {
			b.Propose(setting, dataflow.Text(found))
		}
		return err
	})
}

// fileOptions are the settings of every file source, besides its path.
type fileOptions struct {
	Matches   matches `key:"matches" label:"Of several files, read" default:"all" section:"Several files" help:"In the path, * stands for any characters, ? for one, and ** for any folders. A zip archive stands for the files in it. Files are read by name. A path that starts with ftp:// or sftp:// is on a server."`
	FileField string  `key:"file_field" label:"Add the file's name as" help:"The name of a further field."`
	LineField string  `key:"line_field" label:"Add the line as" help:"The name of a further field. Where a format has no lines, it is the record's number."`
	Archive   Path    `key:"archive" label:"Then move the files to" folder:"true" help:"A folder that takes the files after a successful run. Nothing in it is replaced."`

	Transformation bool        `key:"transformation" label:"Take the paths from incoming records" section:"As a transformation" help:"Reads a file for each record. The path above is then a sample, for the layout. A link into the source does the same."`
	PathFrom       FieldName   `key:"path_from" label:"Path from" help:"Left out, it is the field FullPath or FilePath, or the only one. A relative path starts at the flow's folder."`
	Keep           []FieldName `key:"keep" label:"Incoming fields to add" help:"They follow the file's fields."`
}

const fileOptionsHelp = "As a transformation it has an input, whose records name the files."

type matches string

func (matches) Choices() []Choice { return choices("all", "All", "newest", "The newest") }

func (o fileOptions) ports(p *Ports, object *dataflow.Object, _ *Environment) {
	if o.Transformation || len(object.From) > 0 {
		p.Inputs = []string{""}
	}
}

// readFiles makes the files' records the main output.
func (o fileOptions) readFiles(b *Builder, path Path, settings definition, r reading) {
	if s := o.records(b, path, settings, r); s.Known() {
		b.Output("", s)
	}
}

// records returns the fields of the layout, and then those that the settings add. With
// a saved layout it does so even for a file that is missing, so that later objects can be checked.
func (o fileOptions) records(b *Builder, path Path, settings definition, r reading) Stream {
	f := &fileSet{fileOptions: o, reading: r, b: b, all: r.layout}
	f.reach(b.Path(path))
	_, bound := b.env.Bindings[b.object.Name]
	transforms := b.kind.Group == Sources && len(b.ports.Inputs) > 0
	if !transforms {
		b.await(b.Path(path))
	}
	if f.all == nil {
		f.all = b.Layout()
	}
	switch {
	case !transforms && (o.PathFrom != "" || o.Keep != nil || r.partFrom != ""):
		b.Problem("transformation", "incoming fields count only for a transformation; turn that on, or remove them")
	case path == "" && !bound && !transforms:
		b.report(Problem{Level: Invalid, Setting: "path", Cause: "not set yet", Lacks: LacksFile})
	case path == "" && !bound && f.all == nil:
		b.Problem("path", "choose one of the files as a sample, or give a layout")
	case b.Failed():
	case !transforms || f.all == nil:
		f.settle(b.Path(path), settings)
	}
	if f.all == nil || slices.ContainsFunc(b.result.Problems, func(p Problem) bool { return p.Level >= Invalid }) {
		return Stream{}
	}
	if b.result.Companions = r.companions; o.Archive != "" {
		b.result.Archive = &format.Mover{Folder: b.env.locate(o.Archive), Companions: r.companions}
	}
	if b.shaped = true; transforms {
		return f.finish(f.readNamed(b.Input("")))
	}
	return f.finish(f.scan(b.Path(path)))
}
