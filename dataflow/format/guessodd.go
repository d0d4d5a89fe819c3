package format

import (
	"fmt"

	"sluice/dataflow/column"
	"sluice/dataflow/lazy"
)

// This file says why a column stays text, though its first rows are mostly numbers or dates.

// An oddity is the first word in the block with which a column became text, if that has one.
type oddity struct {
	// block is the first line of that block, and zero until there is one.
	block, line int64
	word        string
}

func oddityIn(text, lines *column.Vector) oddity {
	odd := oddity{block: max(lines.Values[0], 1)}
	for i := range text.Len() {
		if cell := (Row{Cells: []string{string(text.Text(i))}}).cell(0); classOf(cell) == word && !anyDigit().MatchString(cell) {
			odd.line, odd.word = lines.Values[i], cell
			break
		}
	}
	return odd
}

// merge keeps the earlier, so that it does not matter which worker had which block.
func (o *oddity) merge(other oddity) {
	if other.block > 0 && (o.block == 0 || other.block < o.block) {
		*o = other
	}
}

var (
	anyDigit   = lazy.Regexp(`\d`)
	shortClock = lazy.Regexp(`^\d:[0-5]\d$`)
)

// doubt is empty for a column that is plainly one of words or codes.
func (o oddity) doubt(sample []Row, c int) string {
	var count [moment + 1]int
	clock, hasDate := "", false
	for _, row := range sample {
		cell := row.cell(c)
		if count[classOf(cell)]++; clock == "" && shortClock().MatchString(cell) {
			clock = cell
		}
		hasDate = hasDate || shapedLikeDate([]byte(cell))
	}
	mostly := func(of class) bool {
		return count[of] > 1 && count[of] >= 2*(count[word]+count[number]+count[moment]-count[of])
	}
	switch {
	case o.word != "" && (mostly(number) || mostly(moment)):
		return fmt.Sprintf("stays text because of %s on line %d; if that means no value, add it to null_words", column.Quote(o.word), o.line)
	case mostly(moment) && clock != "":
		return fmt.Sprintf("stays text, as %s may be a time of day, or minutes and seconds; for a time, give it that type and the format H:mm", clock)
	case mostly(moment) && hasDate: // and not only codes such as 1.2.3
		return mixedDates
	}
	return ""
}
