package engine

import (
	"io"
	"sync/atomic"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

type scan struct {
	*step
	plan.Scan
	// The file's size weighs it in the run's progress.
	size int64
	read atomic.Int64
}

func newScan(s *step, op plan.Scan) *scan {
	scan := &scan{step: s, Scan: op, size: 1 + op.Size}
	s.run.tally.scans = append(s.run.tally.scans, scan)
	return scan
}

func (*scan) push(*worker, int, chunk) error { return nil }

func (s *scan) produce() (feed, error) {
	reader, err := s.Source.Open(s.run.ctx, s.run.BlockSize)
	if err != nil {
		return feed{}, s.failed(err)
	}
	return s.feedOf(reader), nil
}

func (s *scan) feedOf(reader format.Reader) feed {
	return feed{close: reader.Close, next: func(w *worker) (func() error, error) {
		block, err := reader.Next(&w.arena)
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a damaged file
			s.read.Store(s.size)
			return nil, err
		} else if err != nil {
			return nil, s.failed(err)
		}
		s.read.Store(int64(reader.Progress() * float64(s.size)))
		return func() error { return s.decode(w, block) }, nil
	}}
}

func (s *scan) decode(w *worker, block format.Block) error {
	records, damage := block()
	if !s.Quiet {
		s.blank.Add(int64(records.Blank))
	}
	for _, warning := range records.Warnings {
		warning.Object, warning.Severity = s.Object, column.Warning
		w.note(s.step, warning)
	}
	for i := 0; i < len(records.Omissions) && !s.Quiet; i++ {
		records.Omissions[i].Object = s.Object
		s.run.tally.noteEarliest(w.block, records.Omissions[i])
	}
	c := chunk{Batch: records.Batch, last: damage == nil}
	if c.Len == 0 { // a reader need not make columns for no records
		c.Batch = w.empty(s.Outputs[0], 0)
	} else if c.Origins != nil && (s.outputs[0].origins || len(records.Faults) > 0) {
		s.number(c.Origins.Values, records)
	}
	if err := w.emitWithFaults(s.step, c, records.Faults); err != nil || damage == nil {
		return err
	}
	return s.failed(damage)
}

// number gives origins their files' numbers in this run.
func (s *scan) number(origins []int64, records format.Records) {
	if records.InTable {
		s.run.tally.tables.Store(records.File, true)
	}
	if records.Files == nil {
		file := int64(column.NewOrigin(s.run.tally.number(records.File), 0))
		for i := range origins {
			origins[i] |= file
		}
		return
	}
	last, file := -1, 0
	for i, value := range origins {
		if origin := column.Origin(value); origin != 0 {
			if origin.File() != last {
				last, file = origin.File(), s.run.tally.number(records.Files[origin.File()])
			}
			origins[i] = int64(column.NewOrigin(file, origin.Line()))
		}
	}
}
