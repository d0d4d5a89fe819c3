package spark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/format/json"
	"sluice/dataflow/format/parquet"
	"sluice/dataflow/plan"
	"sluice/dataflow/sqlgen"
)

// mostFiles is how many files of one source Spark reads. Each is a query of its own.
const mostFiles = 500

// An unshared says why a source must be read here after all.
type unshared struct{ file, reason string }

func (u *unshared) Error() string {
	return fmt.Sprintf("Spark cannot read %s by itself, as %s", cmp.Or(u.file, "this source"), u.reason)
}

func tooMany(files int) *unshared {
	return &unshared{reason: fmt.Sprintf("it has %d files, and Spark reads up to %d for one source", files, mostFiles)}
}

// vetFiles refuses a source that is too large to be sent, and has too many files.
func (r *run) vetFiles(op plan.Scan) error {
	if op.Files == nil || op.Size <= mostSent {
		return nil
	} else if sources, _ := op.Files(r.ctx); len(sources) > mostFiles {
		return fmt.Errorf("%w; give them to several sources with a union, or make fewer", tooMany(len(sources)))
	}
	return nil
}

func (r *run) scan(n *plan.Node, op plan.Scan) error {
	var sources, empty []format.Source
	if op.Files != nil {
		sources, _ = op.Files(r.ctx) // reading them here words any error
	}
	if len(sources) > mostFiles {
		return r.readHere(n, tooMany(len(sources)))
	}
	for i := len(sources) - 1; i >= 0 && len(sources) > 1; i-- {
		if hasNoRecords(r.ctx, sources[i]) {
			empty, sources = slices.Insert(empty, 0, sources[i]), slices.Delete(sources, i, i+1)
		}
	}
	var err error = &unshared{reason: "it reads only delimited, JSON Lines and Parquet files with the same fields, and neither archives them nor adds their names or lines"}
	if texts, ok := allOf[delimited.Source](sources); ok {
		err = r.readLines(n, func() (lineSource, error) { return r.shareDelimited(texts) })
	} else if objects, ok := allOf[json.Source](sources); ok {
		err = r.readLines(n, func() (lineSource, error) { return r.shareJSON(objects) })
	} else if tables, ok := allOf[parquet.Source](sources); ok {
		err = r.readParquet(n, tables)
	}
	if why, is := errors.AsType[*unshared](err); is {
		return r.readHere(n, why)
	} else if err != nil || empty == nil {
		return err
	}
	l := r.local() // for their warnings and blank lines
	for _, source := range empty {
		l.ends = append(l.ends, scanOf(n.Port(0), source).Node)
	}
	_, _, err = l.judge()
	return err
}

// hasNoRecords reports whether a source is a small file that has at most a header.
func hasNoRecords(ctx context.Context, source format.Source) bool {
	if file, is := source.(interface{ IsSmall() bool }); !is || !file.IsSmall() {
		return false
	}
	reader, err := source.Open(ctx, format.BlockSize)
	if err != nil {
		return false
	}
	defer reader.Close()
	for {
		block, err := reader.Next(new(column.Arena))
		if err != nil {
			return errors.Is(err, io.EOF)
		} else if records, err := block(); err != nil || records.Batch.Len > 0 {
			return false
		}
	}
}

func allOf[S format.Source](sources []format.Source) (all []S, ok bool) {
	for _, source := range sources {
		if one, is := source.(S); is {
			all = append(all, one)
		}
	}
	return all, len(all) == len(sources) && len(all) > 0
}

func asAddress(path string) string {
	if absolute, err := filepath.Abs(path); err == nil && !format.IsRemote(path) {
		return "file://" + filepath.ToSlash(absolute)
	}
	return path
}

// addressOf returns the cluster's name for a path. It is empty if there is none.
func addressOf(path string) string {
	if address := asAddress(path); format.IsOnCluster(address) && sqlgen.CanName(address) {
		return address
	}
	return ""
}

// share makes sure that Spark can name a scan's files, that they stay, that they are large or the cluster's, and that it sees just those.
func (r *run) share(n *plan.Node, files []format.File) error {
	var size int64
	for _, file := range files {
		if size += file.Size; addressOf(file.Path) == "" || file.Size == 0 {
			return &unshared{file.Label(), `it is empty, or its name is hidden or has one of * ? [ ] { } \ : %`}
		} else if other := r.replacer(n, file.Path); other != nil { // Spark reads it again for what a lost executor held
			return &unshared{file.Label(), other.Object + " replaces it while a later phase still needs its records"}
		}
	}
	if format.IsOnCluster(files[0].Path) {
		return nil
	} else if size < r.cluster.Large {
		return &unshared{reason: "it is small"}
	}
	for _, file := range files {
		switch seen, err := r.list(r.ctx, addressOf(file.Path)); {
		case errors.Is(err, fs.ErrNotExist):
			return unseen(file.Path, r.Address)
		case err != nil:
			return err
		case len(seen) != 1 || seen[0].size != file.Size || seen[0].changed.Unix() != file.Changed.Unix():
			return fmt.Errorf("the file that Spark finds at %s has another size or date than the one on this machine", file.Path)
		}
	}
	return nil
}

// readParquet has Spark read files in which it finds no value that is an error, or rare.
func (r *run) readParquet(n *plan.Node, sources []parquet.Source) error {
	var files []format.File
	for _, source := range sources {
		files = append(files, source.File)
	}
	if err := r.share(n, files); err != nil {
		return err
	}
	var tables []sqlgen.Parquet
	var warnings []column.Message
	for i, source := range sources {
		columns, more := source.Share()
		if columns == nil {
			return &unshared{source.Label(), fmt.Sprintf("a column has a rare type, or another than its field; a decimal needs its scale in the layout, which is %d for one written without", parquet.AnyScalePlaces)}
		}
		tables, warnings = append(tables, sqlgen.Parquet{Location: addressOf(source.Path), Number: len(r.result.Files) + i, Columns: columns}), append(warnings, more...)
		if rare, err := r.count(r.ctx, tables[i].Survey(n.Outputs[0])); rare > 0 || sparkSays(err, "PARQUET_TYPE", "DATATYPE_MISMATCH") {
			return &unshared{source.Label(), "it has a rare type, a value that is an error, or a date before 1900"}
		} else if err != nil {
			return err
		}
	}
	for _, file := range files {
		r.result.Files = append(r.result.Files, file.Label())
	}
	for _, warning := range warnings {
		if warning.Object = n.Object; !n.Quiet {
			r.note(warning)
		}
	}
	return r.settle(n.Port(0), records{Relation: sqlgen.ParquetRecords(tables, r.shape(n.Port(0)))}, uncounted)
}

// readHere has the engine read a source, and sends its records. If they are too many for that, the error says why Spark did not read them.
func (r *run) readHere(n *plan.Node, why *unshared) error {
	l := r.local()
	l.copy(n)
	err := l.sendAll(n.Port(0))
	switch {
	case why != nil && r.sent > mostSent:
		r.failure = nil
		return fmt.Errorf("%w; and %w", why, errTooMuch)
	case why != nil && r.failure != nil && strings.Contains(r.failure.Error(), errLarge.Error()):
		r.failure = nil
		return fmt.Errorf("%w; and a file of more than %d MiB is not fetched from the cluster", why, mostFetched>>20)
	}
	return err
}

func unseen(path string, a Address) error {
	return fmt.Errorf("the cluster at %v cannot see %s; it needs large files in a folder that has the same path here and on all its machines", a, path)
}
