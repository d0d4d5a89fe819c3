package format

import (
	"bytes"
	"strings"
	"sync"

	"sluice/dataflow/column"
	"sluice/dataflow/lazy"
)

// A class is what a cell looks like at a glance.
type class int

const (
	empty class = iota
	word
	number
	moment
)

var (
	numberLike = lazy.Regexp(`^[-−+(]?\s?(\p{Sc}|` + column.CurrencyCodes + `)?\s?[-(]?[.,]?\d[\d.,'’\s\x{A0}\x{202F}]*([eE][-+]?\d+)?\s?([%\p{Sc}]|` + column.CurrencyCodes + `)?[-)]?$`)
	momentLike = lazy.Regexp(`^(\d{1,4}[-/.](\d{1,2}|\pL{3})[-/.]\d{1,4}([ T]\d.*)?|\d{1,2}:\d\d.{0,14})$`)
)

func classOf(cell string) class {
	switch {
	case cell == "" || isPlaceholder([]byte(cell)):
		return empty
	case cell[0] == '#' && len(cell) > 2 && strings.ContainsAny(cell[len(cell)-1:], "!?"): // a formula's error
		return number
	case len(cell) > longestValue:
		return word
	}
	// Only the places of the digits count, and a column's cells have few such shapes.
	var buffer [longestValue]byte
	shape := append(buffer[:0], cell...)
	for i, c := range shape {
		if c-'0' <= 9 {
			shape[i] = '0'
		}
	}
	if bytes.IndexByte(shape, '0') < 0 {
		return word
	}
	return shapes.classOf(shape)
}

// longestValue is the most bytes of a number or a date.
const longestValue = 50

// shapes spares a flow that reads many files the patterns.
var shapes = shapeClasses{known: map[string]class{}}

type shapeClasses struct {
	sync.Mutex
	known map[string]class
}

func (s *shapeClasses) classOf(shape []byte) class {
	s.Lock()
	defer s.Unlock()
	found, known := s.known[string(shape)]
	if known {
		return found
	} else if len(s.known) == 1<<12 {
		clear(s.known)
	}
	switch text := string(shape); {
	case momentLike().MatchString(text):
		found = moment
	case numberLike().MatchString(text) || strings.Trim(text, "0") == ".":
		found = number
	default:
		found = word
	}
	s.known[string(shape)] = found
	return found
}
