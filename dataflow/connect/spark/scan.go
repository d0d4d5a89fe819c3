package spark

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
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
		err = r.readLines(n, texts)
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

// locate returns the paths by which Spark reads some files, if it can and they are large.
func (r *run) locate(files []format.File) (paths []string, err error) {
	var size int64
	for _, file := range files {
		path, err := filepath.Abs(file.Path)
		if err != nil || !sqlgen.CanName(path) {
			return nil, errUnshared
		}
		paths, size = append(paths, path), size+file.Size
	}
	if size < r.large {
		return nil, errUnshared
	}
	return paths, nil
}

// inspect answers a query on a file, whose rows end with the size and the time of change that Spark sees.
func (r *run) inspect(file format.File, path, query string) ([][]int64, error) {
	rows, err := r.integers(r.ctx, query)
	failure, failed := errors.AsType[*serverError](err)
	switch {
	case failed && failure.isUnseen():
		return nil, unseen(path, r.Address)
	case failed && strings.Contains(failure.cause, "PARQUET_TYPE"), err == nil && (len(rows) == 0 || rows[0][1] == 0):
		return nil, errUnshared
	case slices.ContainsFunc(rows, func(row []int64) bool { return row[2] != file.Size || row[3] != file.Changed.Unix() }):
		return nil, fmt.Errorf("the file that Spark finds at %s has another size or date than the one on this machine", path)
	}
	return rows, err
}

// readParquet has Spark read files in which it finds no value that is an error, or rare.
func (r *run) readParquet(n *plan.Node, sources []parquet.Source) error {
	var files []format.File
	for _, source := range sources {
		files = append(files, source.File)
	}
	paths, err := r.locate(files)
	if err != nil {
		return err
	}
	var tables []sqlgen.Parquet
	var warnings []column.Message
	for i, source := range sources {
		columns, more := source.Share()
		if columns == nil {
			return errUnshared
		}
		tables, warnings = append(tables, sqlgen.Parquet{Location: paths[i], Number: len(r.result.Files) + i, Columns: columns}), append(warnings, more...)
		if found, err := r.inspect(files[i], paths[i], tables[i].Survey(n.Outputs[0])); err != nil {
			return err
		} else if found[0][0] > 0 {
			return errUnshared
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
	port, l := n.Port(0), r.local()
	sending, count, firstFile := r.send(r.shape(port)), int64(0), column.NewOrigin(len(r.result.Files), 0)
	l.copy(n)
	l.watch(port, sending.Columns, func(b *column.Batch) (err error) {
		for i := 0; i < b.Len && err == nil; i, count = i+1, count+1 {
			origin := b.Origin(i)
			err = sending.add(b, i, count, origin+firstFile*column.Origin(column.Bool(origin != 0)))
		}
		return err
	})
	result, stopped, err := l.judge()
	if r.result.Files = append(r.result.Files, result.Files...); err != nil {
		return err
	}
	relation, err := sending.end()
	if err != nil {
		return err
	}
	return r.settle(port, records{relation, stopped != nil}, count)
}

// readLines has Spark read delimited files. Their first and last lines are always judged here, for titles and footers.
func (r *run) readLines(n *plan.Node, sources []delimited.Source) error {
	files, err := r.share(sources)
	if err != nil {
		return err
	}
	s := r.segment(n.Port(0), sqlgen.NewLineSegment(n.Port(0), files, r.files()))
	doubtful, err := s.survey()
	if err != nil {
		return err
	}
	_, lines := r.blocksOf(doubtful)
	var texts [][]byte
	for _, b := range doubtful {
		for i := range b.Len {
			texts = append(texts, b.Columns[0].Text(i))
		}
	}
	var blocks []format.Records
	var spots []spot
	for start, end := 0, 0; start < len(lines); start = end {
		file, line := files[lines[start].origin.File()-files[0].Number], lines[start].origin.Line()
		if end++; line < file.Body {
			continue
		}
		var data []byte
		for end = start; end < len(lines) && lines[end].place == lines[start].place+int64(end-start); end++ {
			if data = append(append(data, texts[end]...), '\n'); !file.IsRecord(texts[end]) {
				return errUnshared
			}
		}
		first, last := line == file.Body, line+int64(end-start)-1 == file.Starts[len(file.Starts)-1]
		if last && !first && !file.IsTail(data) {
			return errUnshared
		}
		records, err := file.Decode(new(column.Arena), data, line, first, last)
		if blocks = append(blocks, records); err != nil {
			return errUnshared
		}
		for i := range records.Batch.Len {
			origin := column.NewOrigin(file.Number, records.Batch.Origin(i).Line())
			spots = append(spots, spot{int64(origin), origin})
		}
	}
	return s.conclude(blocks, spots, lines, false)
}

// share settles how a scan's files are read, and has Spark count their lines.
func (r *run) share(sources []delimited.Source) ([]sqlgen.File, error) {
	var stored []format.File
	for _, source := range sources {
		stored = append(stored, source.File)
	}
	paths, err := r.locate(stored)
	if err != nil {
		return nil, err
	}
	var files []sqlgen.File
	for i, source := range sources {
		shared, err := source.Share(r.ctx)
		if err != nil || shared == nil || !sqlgen.CanRead(shared.Layout) || i > 0 && !shared.IsAlike(files[0].Shared) {
			return nil, errUnshared
		}
		files = append(files, sqlgen.File{Shared: shared, Location: paths[i], Number: len(r.result.Files) + i})
	}
	for i := range files {
		if err := r.measure(&files[i]); err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		r.result.Files = append(r.result.Files, file.Label())
	}
	return files, nil
}

func (r *run) measure(f *sqlgen.File) error {
	pieces, err := r.inspect(f.File, f.Location, sqlgen.Pieces(f.Location))
	if err != nil {
		return err
	}
	f.Starts = make([]int64, pieces[len(pieces)-1][0]+2)
	for _, piece := range pieces {
		f.Starts[piece[0]+1] = piece[1]
	}
	for i := range f.Starts[1:] {
		f.Starts[i+1] += f.Starts[i]
	}
	const units = 3 // the lines among which a row of units may be
	lines := f.Starts[len(f.Starts)-1]
	if f.Head, f.Tail = f.Body+units, lines-2*int64(f.TailRows()); lines < f.Body {
		return errUnshared
	}
	return nil
}

func unseen(path string, a Address) error {
	return fmt.Errorf("the cluster at %v cannot see %s; it needs large files in a folder that has the same path here and on all its machines", a, path)
}
