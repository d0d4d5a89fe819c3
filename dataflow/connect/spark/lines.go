package spark

import (
	"cmp"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/format/json"
	"sluice/dataflow/plan"
	"sluice/dataflow/sqlgen"
)

// A lineReader decodes the lines of a file that Spark doubts.
type lineReader interface {
	IsRecord(line []byte) bool
	IsTail(lines []byte) bool
	Decode(a *column.Arena, lines []byte, line int64, first, last bool) (format.Records, error)
}

// A lineFile has a record on each line from body on. Some at its start and its end are always judged here, for units and footers.
type lineFile struct {
	lineReader
	sqlgen.File
	stored           format.File
	body, head, tail int64
}

func (r *run) readDelimited(n *plan.Node, sources []delimited.Source) error {
	const units = 3 // the lines among which a row of units may be
	var files []lineFile
	var first *delimited.Shared
	for _, source := range sources {
		shared, err := source.Share(r.ctx)
		if first = cmp.Or(first, shared); err != nil || shared == nil || !sqlgen.CanRead(shared.Layout) || !shared.IsAlike(first) {
			return errUnshared
		}
		files = append(files, lineFile{lineReader: shared, stored: source.File, body: shared.Body, head: shared.Body + units, tail: 2 * int64(shared.TailRows())})
	}
	return r.readLines(n, files, func(s *sqlgen.Segment) { s.ReadDelimited(first) })
}

func (r *run) readJSON(n *plan.Node, sources []json.Source) error {
	var files []lineFile
	for _, source := range sources {
		shared := source.Share()
		if shared == nil || !sqlgen.CanRead(source.Layout) || !slices.Equal(source.Layout, sources[0].Layout) {
			return errUnshared
		}
		files = append(files, lineFile{lineReader: shared, stored: source.File, body: 1, head: 1})
	}
	return r.readLines(n, files, func(s *sqlgen.Segment) { s.ReadJSON(sources[0].Layout) })
}

// measure has Spark count the lines of each piece of the files, so that it can number them.
func (r *run) measure(files []lineFile) (measured []sqlgen.File, err error) {
	var stored []format.File
	for _, f := range files {
		stored = append(stored, f.stored)
	}
	paths, err := r.locate(stored)
	if err != nil {
		return nil, err
	}
	for i, f := range files {
		pieces, err := r.inspect(f.stored, paths[i], sqlgen.Pieces(paths[i]))
		if err != nil {
			return nil, err
		}
		starts := make([]int64, pieces[len(pieces)-1][0]+2)
		for _, piece := range pieces {
			starts[piece[0]+1] = piece[1]
		}
		for i := range starts[1:] {
			starts[i+1] += starts[i]
		}
		lines := starts[len(starts)-1]
		if lines < f.body {
			return nil, errUnshared
		}
		files[i].File = sqlgen.File{Location: paths[i], Number: len(r.result.Files), Starts: starts, Head: f.head, Tail: lines - f.tail}
		measured, r.result.Files = append(measured, files[i].File), append(r.result.Files, f.stored.Label())
	}
	return measured, nil
}

func (r *run) readLines(n *plan.Node, files []lineFile, read func(*sqlgen.Segment)) error {
	measured, err := r.measure(files)
	if err != nil {
		return err
	}
	sql := sqlgen.NewLineSegment(n.Port(0), measured, r.files())
	read(sql)
	s := r.segment(n.Port(0), sql)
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
		if end++; line < file.body {
			continue
		}
		var data []byte
		for end = start; end < len(lines) && lines[end].place == lines[start].place+int64(end-start); end++ {
			if data = append(append(data, texts[end]...), '\n'); !file.IsRecord(texts[end]) {
				return errUnshared
			}
		}
		first, last := line == file.body, line+int64(end-start)-1 == file.Starts[len(file.Starts)-1]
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
