package spark

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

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

// errUnshared says that a source must be read here after all.
var errUnshared = errors.New("the files cannot be read by Spark")

func (r *run) scan(n *plan.Node, op plan.Scan) error {
	var sources []format.Source
	if op.Files != nil {
		sources, _ = op.Files(r.ctx) // reading them here words any error
	}
	err := errUnshared
	if texts, ok := allOf[delimited.Source](sources); ok {
		err = r.readLines(n, func() (lineSource, error) { return r.shareDelimited(texts) })
	} else if objects, ok := allOf[json.Source](sources); ok {
		err = r.readLines(n, func() (lineSource, error) { return r.shareJSON(objects) })
	} else if tables, ok := allOf[parquet.Source](sources); ok {
		err = r.readParquet(n, tables)
	}
	if errors.Is(err, errUnshared) {
		return r.readHere(n)
	}
	return err
}

func allOf[S format.Source](sources []format.Source) (all []S, ok bool) {
	for _, source := range sources {
		if one, is := source.(S); is {
			all = append(all, one)
		}
	}
	return all, len(all) == len(sources) && len(all) > 0 && len(all) <= mostFiles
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

// share makes sure that Spark can name some files, that they are large or the cluster's, and that it sees just those.
func (r *run) share(files []format.File) error {
	var size int64
	for _, file := range files {
		if size += file.Size; addressOf(file.Path) == "" || file.Size == 0 {
			return errUnshared
		}
	}
	if format.IsOnCluster(files[0].Path) {
		return nil
	} else if size < r.cluster.Large {
		return errUnshared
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
	if err := r.share(files); err != nil {
		return err
	}
	var tables []sqlgen.Parquet
	var warnings []column.Message
	for i, source := range sources {
		columns, more := source.Share()
		if columns == nil {
			return errUnshared
		}
		tables, warnings = append(tables, sqlgen.Parquet{Location: addressOf(source.Path), Number: len(r.result.Files) + i, Columns: columns}), append(warnings, more...)
		if rare, err := r.count(r.ctx, tables[i].Survey(n.Outputs[0])); rare > 0 || sparkSays(err, "PARQUET_TYPE", "DATATYPE_MISMATCH") {
			return errUnshared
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

// readHere has the engine read a source, and sends its records.
func (r *run) readHere(n *plan.Node) error {
	l := r.local()
	l.copy(n)
	return l.sendAll(n.Port(0))
}

func unseen(path string, a Address) error {
	return fmt.Errorf("the cluster at %v cannot see %s; it needs large files in a folder that has the same path here and on all its machines", a, path)
}
