package spark

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/plan"
	"sluice/dataflow/sqlgen"
)

// mostFiles is how many files of one source Spark reads. Each is a query of its own.
const mostFiles = 500

// errUnshared says that a source must be read here after all.
var errUnshared = errors.New("the files cannot be read line by line")

func (r *run) scan(n *plan.Node, op plan.Scan) error {
	if err := r.readThere(n, op); !errors.Is(err, errUnshared) {
		return err
	}
	return r.readHere(n)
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

// readThere has Spark read delimited files. Their first and last lines are always judged here, for titles and footers.
func (r *run) readThere(n *plan.Node, op plan.Scan) error {
	files, err := r.share(op)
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
func (r *run) share(op plan.Scan) ([]sqlgen.File, error) {
	if op.Files == nil {
		return nil, errUnshared
	}
	sources, err := op.Files(r.ctx)
	if err != nil || len(sources) == 0 || len(sources) > mostFiles {
		return nil, errUnshared // reading them here words the error
	}
	var files []sqlgen.File
	var size int64
	for i, source := range sources {
		text, isDelimited := source.(delimited.Source)
		if !isDelimited {
			return nil, errUnshared
		}
		shared, err := text.Share(r.ctx)
		if err != nil || shared == nil || !sqlgen.CanRead(shared.Layout) || i > 0 && !shared.IsAlike(files[0].Shared) {
			return nil, errUnshared
		}
		path, err := filepath.Abs(shared.Path)
		if err != nil || !sqlgen.CanName(path) {
			return nil, errUnshared
		}
		files, size = append(files, sqlgen.File{Shared: shared, Location: path, Number: len(r.result.Files) + i}), size+shared.Size
	}
	if size < r.large {
		return nil, errUnshared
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
	pieces, err := r.integers(r.ctx, sqlgen.Pieces(f.Location))
	if failure, ok := errors.AsType[*serverError](err); ok && failure.isUnseen() {
		return unseen(f.Location, r.Address)
	} else if err != nil {
		return err
	} else if len(pieces) == 0 {
		return errUnshared
	} else if slices.ContainsFunc(pieces, func(piece []int64) bool { return piece[2] != f.Size || piece[3] != f.Changed.Unix() }) {
		return fmt.Errorf("the file that Spark finds at %s has another size or date than the one on this machine", f.Location)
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
