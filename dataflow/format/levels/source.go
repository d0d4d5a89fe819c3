// Package levels reads text files that have several kinds of lines, where a line takes
// values from those above it: multi-level files, and printed reports.
package levels

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/lines"
)

// A Grammar says what a file's lines mean. MultiLevel and Report make one.
type Grammar struct {
	// Names are those of a record's cells.
	Names  []string
	levels []level
	// stray says why a line that no level takes is left out, and whether that is an error.
	stray func(line []byte) (cause string, fault bool)
	// pages says that a form feed starts a line.
	pages bool
}

// A level is one kind of line.
type level struct {
	name    string
	matches func(line []byte) bool
	fields  int
	// cutter makes the cut for one goroutine.
	cutter func(format.Charset) cut
	// parent is the level whose next line ends this one's, or -1. A record of this level needs one of those above it.
	parent int
	// record says that the line gives one, with these cells.
	record bool
	cells  []cell
	// kept says that later lines ask for this one.
	kept bool
}

// A cut sets the spans of a line's fields, or says why it cannot. It may change the line.
type cut func(data []byte, start, end int, spans []int64) (cause string)

// A cell of a record is a field of the last line of some level.
type cell struct{ column, level, field int }

// These stand for a field.
const (
	levelName = -1 - iota
	lineNumber
)

func (g *Grammar) markKept() {
	for i, l := range g.levels {
		if l.parent >= 0 {
			g.levels[l.parent].kept = true
		}
		for _, c := range l.cells {
			g.levels[c.level].kept = g.levels[c.level].kept || c.level != i
		}
	}
}

func (g *Grammar) levelOf(line []byte) int {
	for i := range g.levels {
		if g.levels[i].matches(line) {
			return i
		}
	}
	return -1
}

// A Source is a file of such lines.
type Source struct {
	format.Table
	*Grammar
	Encoding string
	Skip     int
}

type reader struct {
	*lines.Reader
	*Grammar
	table     *format.Binding
	blockSize int
	above     []keptLine // for each level, before the next block
}

// A keptLine is the last of its level. Its number is zero if there is none.
type keptLine struct {
	number int64
	text   []byte
}

// Open starts reading.
func (s Source) Open(_ context.Context, blockSize int) (format.Reader, error) {
	r, err := s.open(blockSize)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (s Source) open(blockSize int) (r *reader, err error) {
	s.FooterRows = new(0)
	r = &reader{Grammar: s.Grammar, blockSize: blockSize, above: make([]keptLine, len(s.levels))}
	if r.table, err = s.Bind(format.Head{Names: s.Names}); err != nil {
		return nil, err
	}
	if r.Reader, err = lines.Open(s.File, s.Encoding, "lines of text"); err != nil {
		return nil, err
	}
	if err = r.Skip(s.Skip); err != nil {
		r.Close()
	}
	return r, err
}

// Inspect returns the file's encoding, or why it cannot be read.
func (s Source) Inspect() (encoding string, err error) {
	r, err := s.open(format.BlockSize)
	if err != nil {
		return "", err
	}
	return r.Charset().Name, r.Close()
}

// Propose finds the types of the cells, whatever layout the source has.
func (s Source) Propose(ctx context.Context, extent format.Extent) (format.Proposal, error) {
	s.Layout = nil
	r, err := s.open(format.BlockSize)
	if err != nil {
		return format.Proposal{}, err
	}
	defer r.Close()
	return r.table.Propose(ctx, r, extent, " ")
}

func (r *reader) Next(a *column.Arena) (format.Block, error) {
	next, err := r.Reader.Next(a, r.blockSize, len(r.Names))
	if err != nil {
		return nil, err
	}
	b := &block{reader: r, Block: next, above: r.above, arena: a}
	b.numberLines()
	r.above = b.below()
	return b.decode, nil
}

// A block is some lines, with the last of each level above them, so that it needs no other block.
type block struct {
	*reader
	lines.Block
	arena   *column.Arena
	above   []keptLine
	numbers []int64 // of the lines
	last    []parsed
}

// A parsed is the last line of a level.
type parsed struct {
	number int64
	spans  []int64
	cause  string
}

// numberLines also splits those that hold a form feed.
func (b *block) numberLines() {
	spans, numbers := b.arena.Vector(column.Integer.Type(), 0), b.arena.Vector(column.Integer.Type(), 0)
	feeds := b.pages && bytes.IndexByte(b.Data, '\f') >= 0
	for i, span := range b.Spans {
		start, length := column.Unspan(span)
		for end := start + length; start <= end; start += length + 1 {
			if length = end - start; feeds {
				line, _, _ := bytes.Cut(b.Data[start:end], []byte{'\f'})
				if length = len(line); length == 0 && start < end {
					continue
				}
			}
			spans.Values, numbers.Values = append(spans.Values, column.Span(start, start+length)), append(numbers.Values, b.Line+int64(i))
		}
	}
	b.Spans, b.numbers = spans.Values, numbers.Values
}

// below returns the last line of each kept level, as it is at the block's end.
func (b *block) below() []keptLine {
	kept := slices.Clone(b.above)
	for l, level := range b.levels {
		for i := len(b.Spans) - 1; level.kept && i >= 0; i-- {
			if text := b.Text(i); level.matches(text) && !lines.IsBlank(text) && b.levelOf(text) == l {
				kept[l] = keptLine{b.numbers[i], slices.Clone(text)}
				break
			}
		}
	}
	return kept
}

func (b *block) decode() (format.Records, error) {
	err := b.Check()
	if m, invalid := err.(column.Message); invalid { //nolint:errorlint // it is not wrapped
		m.Line = b.numbers[len(b.Spans)]
		err = m
	}
	buffer, cuts := b.arena.Buffer(), make([]cut, len(b.levels))
	data := append(*buffer, b.Data...) // so that a fault has its line as it was
	add := func(text []byte) int64 {
		data = append(data, text...)
		return column.Span(len(data)-len(text), len(data))
	}
	parse := func(l int, span, number int64) {
		start, length := column.Unspan(span)
		b.last[l].number, b.last[l].cause = number, cuts[l](data, start, start+length, b.last[l].spans)
	}
	names := make([]int64, len(b.levels))
	for l, level := range b.levels {
		cuts[l], names[l], b.last = level.cutter(b.Charset), add([]byte(level.name)), append(b.last, parsed{spans: make([]int64, level.fields)})
		if above := b.above[l]; above.number > 0 {
			parse(l, add(above.text), above.number)
		}
	}
	rows, spans := lines.NewRows(b.arena, &b.Block, nil, len(b.Names), len(b.Spans)), make([]int64, len(b.Names))
	for i, span := range b.Spans {
		text, number := b.Text(i), b.numbers[i]
		if lines.IsBlank(text) {
			rows.Blank++
			continue
		}
		l := b.levelOf(text)
		if l < 0 {
			if cause, fault := b.stray(text); fault {
				rows.Add(number, spans, text, cause)
			} else if cause != "" {
				b.Warnings = append(b.Warnings, b.table.Warningf(number, "%s %s", column.Quote(string(bytes.TrimSpace(text))), cause))
			}
			continue
		}
		if parse(l, span, number); !b.levels[l].record {
			continue
		}
		clear(spans)
		cause := b.faultOf(l)
		for _, c := range b.levels[l].cells {
			switch from := &b.last[c.level]; {
			case !b.isCurrent(c.level):
			case from.cause != "" && cause == "":
				cause = fmt.Sprintf("it takes values from line %d, where %s", from.number, from.cause)
			case c.field == levelName:
				spans[c.column] = names[l]
			case c.field == lineNumber:
				var digits [20]byte
				spans[c.column] = add(strconv.AppendInt(digits[:0], from.number, 10))
			default:
				spans[c.column] = from.spans[c.field]
			}
		}
		rows.Add(number, spans, text, cause)
	}
	*buffer = data
	for _, cells := range rows.Columns {
		cells.Bytes = data
	}
	return rows.Records(b.arena, b.table, b.Warnings), err
}

// isCurrent reports whether a level has a line, and no line of an ancestor has come since.
func (b *block) isCurrent(l int) bool {
	for p := b.levels[l].parent; p >= 0; p = b.levels[p].parent {
		if b.last[p].number > b.last[l].number {
			return false
		}
	}
	return b.last[l].number > 0
}

func (b *block) faultOf(l int) string {
	if p := b.levels[l].parent; p >= 0 && !b.isCurrent(p) {
		return fmt.Sprintf("this line of %s has no line of %s above it to belong to", b.levels[l].name, b.levels[p].name)
	}
	return b.last[l].cause
}

// parentOf finds a level among those before another, or returns -1 for no name.
func (g *Grammar) parentOf(child, name string) (int, error) {
	i := slices.IndexFunc(g.levels, func(l level) bool { return l.name == name })
	if i < 0 && name != "" {
		return i, fmt.Errorf("%s belongs to %s, which must be listed above it", child, column.Quote(name))
	}
	return i, nil
}
