package spark

import (
	"cmp"
	"fmt"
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

// A lineFile has a record on each line of its body.
type lineFile struct {
	lineReader
	sqlgen.File
}

// A lineSource is files that are spelled alike, and how their lines become records in SQL.
type lineSource struct {
	files []lineFile
	read  func(*sqlgen.Segment)
}

const rareField = "a field has a format or a type that Spark does not read alike"

func (r *run) shareDelimited(sources []delimited.Source) (lines lineSource, _ error) {
	const units = 4 // the lines among which a row of units may be
	var first *delimited.Shared
	for _, source := range sources {
		shared, err := source.Share(r.ctx)
		switch first = cmp.Or(first, shared); {
		case err != nil:
			return lines, &unshared{source.Label(), err.Error()}
		case shared == nil:
			return lines, &unshared{source.Label(), "it is packed or not in UTF-8, or has no separator of one character"}
		case !sqlgen.CanRead(shared.Layout, false):
			return lines, &unshared{source.Label(), rareField}
		case !shared.IsAlike(first):
			return lines, &unshared{source.Label(), "its columns or their spelling are not those of " + sources[0].Label()}
		}
		lines.files = append(lines.files, lineFile{shared, sqlgen.File{File: source.File, Body: shared.Body, Head: units, Tail: 2*int64(shared.TailRows()) + 1}})
	}
	lines.read = func(s *sqlgen.Segment) { s.ReadDelimited(first) }
	return lines, nil
}

func (r *run) shareJSON(sources []json.Source) (lines lineSource, _ error) {
	for _, source := range sources {
		shared := source.Share()
		switch {
		case shared == nil:
			return lines, &unshared{source.Label(), "it is packed or no JSON Lines in UTF-8, or the source has paths or null words"}
		case !sqlgen.CanRead(source.Layout, true):
			return lines, &unshared{source.Label(), rareField}
		case !slices.Equal(source.Layout, sources[0].Layout):
			return lines, &unshared{source.Label(), "its values are not spelled like those of " + sources[0].Label()}
		}
		lines.files = append(lines.files, lineFile{shared, sqlgen.File{File: source.File, Body: 1, Head: 1, Tail: 1}})
	}
	lines.read = func(s *sqlgen.Segment) { s.ReadJSON(sources[0].Layout) }
	return lines, nil
}

// readLines has Spark read files of lines. It opens them anew for a second try, as a reader warns only once.
func (r *run) readLines(n *plan.Node, open func() (lineSource, error)) error {
	lines, err := open()
	if err != nil {
		return err
	}
	var stored []format.File
	for _, f := range lines.files {
		stored = append(stored, f.File.File)
	}
	if err := r.share(n, stored); err != nil {
		return err
	} else if passed, err := r.tryOnePass(n, lines); passed || err != nil {
		return err
	} else if lines, err = open(); err != nil {
		return err
	}
	return r.readWithCare(n, lines)
}

// number has Spark count the lines of each piece of the files.
func (r *run) number(files []lineFile) (numbered []sqlgen.File, err error) {
	for i := range files {
		f := &files[i].File
		f.Location, f.Number = addressOf(f.Path), len(r.result.Files)
		pieces, err := r.integers(r.ctx, sqlgen.Pieces(f.Location))
		if err != nil {
			return nil, err
		} else if len(pieces) == 0 {
			return nil, &unshared{f.Label(), "it has no lines"}
		}
		f.Starts = make([]int64, pieces[len(pieces)-1][0]+2)
		for _, piece := range pieces {
			f.Starts[piece[0]+1] = piece[1]
		}
		for i := range f.Starts[1:] {
			f.Starts[i+1] += f.Starts[i]
		}
		if f.Starts[len(f.Starts)-1] < f.Body {
			return nil, &unshared{f.Label(), "it has no records"}
		}
		numbered, r.result.Files = append(numbered, *f), append(r.result.Files, f.Label())
	}
	return numbered, nil
}

// readWithCare judges the lines at the ends of each file here, and all others that Spark doubts.
func (r *run) readWithCare(n *plan.Node, source lineSource) error {
	files := source.files
	numbered, err := r.number(files)
	if err != nil {
		return err
	}
	sql := sqlgen.NewLineSegment(n.Port(0), numbered, r.files())
	source.read(sql)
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
		if end++; line < file.Body {
			continue
		}
		var data []byte
		for end = start; end < len(lines) && lines[end].place == lines[start].place+int64(end-start); end++ {
			if data = append(append(data, texts[end]...), '\n'); !file.IsRecord(texts[end]) {
				return &unshared{file.Label(), fmt.Sprintf("line %d is no whole record in UTF-8; a value may have a line end", lines[end].origin.Line())}
			}
		}
		first, last := line == file.Body, line+int64(end-start)-1 == file.Starts[len(file.Starts)-1]
		if last && !first && !file.IsTail(data) {
			return &unshared{file.Label(), "it ends in many blank lines"}
		}
		records, err := file.Decode(new(column.Arena), data, line, first, last)
		if blocks = append(blocks, records); err != nil {
			return &unshared{file.Label(), err.Error()}
		}
		for i := range records.Batch.Len {
			origin := column.NewOrigin(file.Number, records.Batch.Origin(i).Line())
			spots = append(spots, spot{int64(origin), origin})
		}
	}
	return s.conclude(blocks, spots, lines, false)
}
