package biff

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// A Kind is what a cell holds.
type Kind uint8

// The kinds. A formula is its saved result.
const (
	Number Kind = iota
	Text
	Boolean
	Error
	NoResult
)

// A Cell has a value. Rows and columns count from 0.
type Cell struct {
	Row, Column uint16
	Format      uint16 // of its number
	Kind        Kind
	// Value is a number, the number of a text, 0 or 1, or an error's code.
	Value float64
}

var errorNames = map[float64]string{0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A", 43: "#GETTING_DATA"}

// ErrorName spells the value of an error cell.
func (c Cell) ErrorName() string { return cmp.Or(errorNames[c.Value], "#ERROR!") }

func (c Cell) place() int { return int(c.Row)<<16 | int(c.Column) }

// Cells returns a sheet's cells row by row, and the texts that they refer to.
func (b *Book) Cells(sheet Sheet) ([]Cell, Texts, error) {
	s := &cellReader{Book: b, texts: Texts{slices.Clip(b.shared.Bytes), slices.Clip(b.shared.Ends)}}
	if err := b.walk(sheet.offset, s.read); err != nil {
		return nil, Texts{}, err
	}
	byPlace := func(x, y Cell) int { return x.place() - y.place() }
	if !slices.IsSortedFunc(s.cells, byPlace) {
		slices.SortStableFunc(s.cells, byPlace)
	}
	kept := s.cells[:0]
	for i, cell := range s.cells { // of two in one place, a spreadsheet shows the later
		if i+1 == len(s.cells) || s.cells[i+1].place() != cell.place() {
			kept = append(kept, cell)
		}
	}
	return kept, s.texts, nil
}

type cellReader struct {
	*Book
	cells []Cell
	texts Texts
}

// start reads a cell's place and format. Excel 2 has the number format in the cell itself.
func (s *cellReader) start(r *record, oldest bool) Cell {
	cell := Cell{Row: uint16(r.int(2)), Column: uint16(r.int(2))}
	if oldest {
		cell.Format = uint16(r.int(3) >> 8 & 0x3F)
	} else {
		cell.Format = s.numberFormat(r.int(2))
	}
	return cell
}

func (s *cellReader) numberFormat(cellFormat int) uint16 {
	if cellFormat < len(s.formatOf) {
		return uint16(s.formatOf[cellFormat])
	}
	return 0
}

func (s *cellReader) add(cell Cell, kind Kind, value float64) {
	cell.Kind, cell.Value = kind, value
	s.cells = append(s.cells, cell)
}

func (s *cellReader) read(r *record) error {
	oldest, lengthSize := r.kind <= string2 && (r.kind != formula || s.version == 2), 2
	if oldest {
		lengthSize = 1
	}
	switch r.kind {
	case integer2:
		s.add(s.start(r, oldest), Number, float64(r.int(2)))
	case number, number2:
		s.add(s.start(r, oldest), Number, math.Float64frombits(r.bits(8)))
	case rk, multipleRK:
		cell := s.start(r, oldest)
		for s.add(cell, Number, unpackRK(r.bits(4))); r.kind == multipleRK && len(r.data) >= 6; {
			cell.Column, cell.Format = cell.Column+1, s.numberFormat(r.int(2))
			s.add(cell, Number, unpackRK(r.bits(4)))
		}
	case label, label2, richLabel:
		s.add(s.start(r, oldest), Text, float64(s.addText(&s.texts, r, lengthSize)))
	case sharedLabel:
		cell, text := s.start(r, oldest), r.int(4)
		if text >= len(s.shared.Ends)-1 {
			return errors.New("a cell refers to a text that is not there")
		}
		s.add(cell, Text, float64(text))
	case boolErr, boolErr2:
		cell, value := s.start(r, oldest), r.int(1)
		s.add(cell, Boolean+Kind(r.int(1)&1), float64(value))
	case formula, formula3, formula4:
		s.addResult(s.start(r, oldest), r.bits(8))
	case stringResult, string2:
		if last := len(s.cells) - 1; last >= 0 && s.cells[last].Kind == NoResult {
			s.cells[last].Kind, s.cells[last].Value = Text, float64(s.addText(&s.texts, r, lengthSize))
		}
	}
	return nil
}

// addResult adds a formula's result. A text follows in a record of its own, unless it is empty.
func (s *cellReader) addResult(cell Cell, result uint64) {
	const noNumber, text, boolean, failure = 0xFFFF, 0, 1, 2
	switch kind, value := byte(result), float64(byte(result>>16)); {
	case result>>48 != noNumber:
		s.add(cell, Number, math.Float64frombits(result))
	case kind == text:
		s.add(cell, NoResult, 0)
	case kind == boolean:
		s.add(cell, Boolean, value)
	case kind == failure:
		s.add(cell, Error, value)
	}
}
