package spark

// This file writes a result at an address of the cluster's, where it is a folder of parts.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/lazy"
	"sluice/dataflow/plan"
	"sluice/dataflow/sqlgen"
	"sluice/dataflow/staged"
)

// A folder is a staged.Change. Spark cannot rename, shows the parts only once it has written all, and first removes any old ones.
// So a new folder is written in its place and removed unless the phase commits. While an old one is replaced, a spare folder has the whole new result.
type folder struct {
	*run
	sqlgen.Output
	address string
	// replaces says that there is an old result.
	replaces bool
	// draft is the folder that Prepare wrote, until that is to stay.
	draft string
}

var partName = lazy.Regexp(`^part-\d{5,}-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}-c\d{3,}(\.\w+)+$`)

func (r *run) folderAt(address string) *folder {
	return &folder{run: r, address: strings.TrimRight(address, "/")}
}

// writeFolder returns a node that holds the change until its phase commits.
func (r *run) writeFolder(n *plan.Node, write plan.Write) (standIn *plan.Node, err error) {
	in, f := n.Inputs[0], r.folderAt(write.Path)
	var header strings.Builder
	if _, hasHeader := write.Target.(delimited.Target); hasHeader {
		if _, err := write.Target.Create(&header, io.NewSectionReader(nil, 0, 0)); err != nil {
			return nil, err
		}
	}
	if f.Output, _ = sqlgen.Parts(write.Target, write.Columns, r.ports[in].Relation, header.String()); r.result.Counts[in] == 0 && header.Len() > 0 {
		f.Output = sqlgen.Line(strings.TrimSuffix(header.String(), "\n"))
	}
	hold := func(ctx context.Context, blockSize int) (format.Reader, error) {
		if work := staged.WorkOf(ctx); work != nil {
			_, _ = staged.Hold(work, staged.Claim{System: write.Path, Object: n.Object}, func() (*folder, error) { return f, nil })
		}
		return sourceOf(nil)(ctx, blockSize)
	}
	return plan.New(plan.Write{Target: watcher(func(*column.Batch) error { return nil })}, scanOf(in, format.SourceFunc(hold))), nil
}

// vet makes sure that nothing but an earlier result is replaced.
func (f *folder) vet(ctx context.Context) error {
	old, err := f.list(ctx, f.address)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	foreign := func(what string) error {
		return fmt.Errorf("%s is written as a folder of parts, which would replace %s; name a new folder, or that of an earlier result", f.address, what)
	}
	if i := slices.IndexFunc(old, func(file stored) bool { return !partName().MatchString(file.path) }); i >= 0 {
		return foreign(strings.TrimSuffix(f.address+"/"+old[i].path, "/"))
	} else if f.replaces = len(old) > 0; err != nil {
		return err
	}
	found, err := f.has(ctx, f.address, besides("", "part-*", ".part-*", "_SUCCESS", "._SUCCESS.crc", "_temporary"))
	if found {
		return foreign("something in it that is empty, or whose name starts with _ or a dot")
	}
	return err
}

// Prepare writes the new folder, or else the spare one.
func (f *folder) Prepare(ctx context.Context) error {
	if err := f.vet(ctx); err != nil {
		return err
	} else if err := f.set(ctx, sqlgen.HeaderSettings()); err != nil {
		return err
	}
	if f.draft, f.advance = f.address, f.tell; f.replaces { // nothing is being fetched any more
		f.draft = f.address[:strings.LastIndex(f.address, "/")+1] + "_" + f.newView()
	}
	if _, err := f.save(ctx, f.Output, f.draft, replaceFolder); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.draft, err)
	}
	return nil
}

func (f *folder) Commit(ctx context.Context) (err error) {
	if !f.replaces {
		f.draft = ""
	} else if _, err = f.save(ctx, f.Output, f.address, replaceFolder); err != nil {
		f.draft, err = "", fmt.Errorf("%s was being replaced, and the whole new result is in %s: %w; %w", f.address, f.draft, err, staged.ErrInDoubt)
	}
	return err
}

// Close removes the draft. Spark does that only to replace it, so it is given an output that fails.
func (f *folder) Close() error {
	if f.draft == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*patience)
	defer cancel()
	_ = f.interrupt(ctx) // a write that was stopped may still run
	_, _ = f.save(ctx, sqlgen.Failure(), f.draft, replaceFolder)
	if left, err := f.list(ctx, f.draft); len(left) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the folder %s may be left, and is not needed", f.draft)
	}
	return nil
}
