package sqlgen

// The view of an observed segment is not kept. Spark counts its records as they pass, and a doubt ends the job.

import (
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow/expr"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

// NewUnnumberedSegment is NewLineSegment for files whose lines have not been counted, and whose Head and Tail
// are known to be records. These have an order, but no origin. Its own count in Metrics is that of the pieces with records.
func NewUnnumberedSegment(port plan.Port, files []File) *Segment {
	const rowBits, fileBits = 25, 52
	s := newLineSegment(port, nil, list(files, " UNION ALL ", func(f File) string {
		lines := fmt.Sprintf("SELECT value, %s AS piece, %s - IF(%[1]s = 0, %[3]d, 0) AS row FROM %[4]s", piece, rowInPart, f.Body-1, table("text", f.Location))
		return fmt.Sprintf("SELECT %dL + shiftleft(piece, %d) + row AS o, 0L AS g, value, false AS edge FROM (%s) WHERE row >= 0", int64(f.Number)<<fileBits, rowBits, lines)
	}))
	s.own = []string{fmt.Sprintf("(o & %d) = 0", 1<<rowBits-1)}
	return s
}

// NewObservedPairs starts at the main output of a join that is Unique and keeps the order, and has some number of right records, whose places count from 0.
// Its own count is that of the records without a match. With Unmatched it has a further one, of the right records that have a match.
func NewObservedPairs(port plan.Port, j Join, out Shape, rights int64) *Segment {
	s := NewSegment(port, j.Pairs(out), nil)
	other := s.keep("other")
	const bits = 1 << 15 // of one of Spark's bitmaps
	var bitmaps []string
	for first := int64(0); first <= rights && j.Unmatched; first += bits {
		place := s.keep(fmt.Sprintf("IF(other >= %d AND other < %d, other - %[1]d, NULL)", first, first+bits))
		bitmaps = append(bitmaps, "bitmap_count(bitmap_construct_agg("+place+"))")
	}
	s.own = []string{other + " IS NULL"}
	if j.Unmatched {
		s.own = append(s.own, strings.Join(bitmaps, " + "))
	}
	return s
}

func orStop(doubt, sql string) string {
	return fmt.Sprintf("IF(%s, %s, %s)", doubt, raise("a record is in doubt"), sql)
}

// Metrics are like Totals, but start with the segment's own count, and end with any further one.
func (s *Segment) Metrics() []string {
	return slices.Concat([]string{"count_if(" + orStop("doubt", s.own[0]) + ")"}, s.totals, s.own[1:])
}

// Lines is Parts for an exit that nothing else reads. It comes before Query.
func (s *Segment) Lines(view string, port plan.Port, target format.Target, columns []int) (Output, bool) {
	at := s.ports[port]
	if s.scanned == nil && at.reached == "true" { // a line is less to copy than its columns
		line := s.line(target, columns, func(c int) value { return value{sql: at.columns[c](), Type: port.Types()[c]} })
		return Output{"SELECT " + s.keep(line) + " FROM " + view, "text", "none"}, line != ""
	}
	late, doubts := newSheet(), []string{"false"} // for just the records that are written
	var column func(c int) string
	values := translator{late, func(c int) string { return column(c) }, map[*expr.Expr]value{}}
	column = func(c int) string {
		if at.sure[c] == nil {
			return s.keep(at.columns[c]())
		}
		v := values.value(at.sure[c])
		doubts = append(doubts, v.doubt)
		return v.sql
	}
	line := late.line(target, columns, func(c int) value { return value{sql: column(c), Type: port.Types()[c]} })
	return Output{late.query(orStop(late.either(doubts...), line), "SELECT * FROM "+view+" WHERE "+s.keep(at.reached)), "text", "none"}, line != ""
}
