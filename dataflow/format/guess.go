package format

import (
	"bytes"
	"fmt"

	"sluice/dataflow/column"
)

// A Guess finds the type that holds every value of a column of text, without
// losing anything. The zero Guess has seen nothing. What it finds does not
// depend on the order of the values, or on how they were split among guesses.
type Guess struct {
	seen        bool
	notBoolean  bool
	notCompact  bool // some value is no date such as 20240131
	numbers     numberGuess
	moments     momentGuess
	elsewhere   marks  // what the file's other columns show
	placeholder string // a word such as NA, which might have been meant as null
	odd         oddity
}

// Add takes in a vector of text. It leaves the arena as it was.
func (g *Guess) Add(a *column.Arena, text *column.Vector) { g.add(a, text, false) }

// add takes in text, or typed cells, which are spelled plainly and say nothing of how the text is.
func (g *Guess) add(a *column.Arena, text *column.Vector, typed bool) {
	const chunk = 512 // small enough to give up soon on a column of words
	level := a.Level()
	for from := 0; from < text.Len() && !g.IsText(); from += chunk {
		values := g.values(a, text, from, min(from+chunk, text.Len()))
		g.seen = g.seen || values.Len() > 0
		for i := 0; i < values.Len() && !g.notBoolean; i++ {
			g.notBoolean = !bytes.EqualFold(values.Text(i), []byte("true")) && !bytes.EqualFold(values.Text(i), []byte("false"))
		}
		for i := 0; i < values.Len() && !g.notCompact; i++ {
			g.notCompact = typed || !isCompactDate(values.Text(i))
		}
		g.numbers.add(values, typed)
		g.moments.add(a, values)
		a.Release(level)
	}
}

// values returns those rows without their padding, less nulls and placeholders.
func (g *Guess) values(a *column.Arena, text *column.Vector, from, to int) *column.Vector {
	values := a.View(text.Type, to-from, text.Bytes)
	values.Values = values.Values[:0]
	for i := from; i < to; i++ {
		span, cell := text.Values[i], text.Text(i)
		if len(cell) == 0 {
			continue
		}
		if !isDigit(cell[0]) || !isDigit(cell[len(cell)-1]) {
			word := bytes.TrimSpace(cell)
			if len(word) == 0 || isPlaceholder(word) {
				g.placeholder = max(g.placeholder, string(word))
				continue
			}
			start, _ := column.Unspan(span)
			start += cap(cell) - cap(word)
			span = column.Span(start, start+len(word))
		}
		values.Values = append(values.Values, span)
	}
	return values
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isPlaceholder(word []byte) bool {
	switch string(word) {
	case "NA", "N/A", "n/a", "#N/A", "NULL", "null", "Null", "None", "NaN", "nan", `\N`, "-", "--", "–", "—", "?", ".":
		return true
	}
	return false
}

// NullAdvice ends the error of a value such as NA, and is empty for any other.
func NullAdvice(text string) string {
	if isPlaceholder(bytes.TrimSpace([]byte(text))) {
		return "; if it means no value, add it to null_words"
	}
	return ""
}

// IsText reports whether the column is text whatever else it holds.
func (g *Guess) IsText() bool { return g.notBoolean && g.numbers.words && g.moments.words }

// Merge takes in all that another guess has seen.
func (g *Guess) Merge(other *Guess) {
	g.seen, g.notBoolean = g.seen || other.seen, g.notBoolean || other.notBoolean
	g.notCompact = g.notCompact || other.notCompact
	g.placeholder = max(g.placeholder, other.placeholder)
	g.odd.merge(other.odd)
	g.numbers.merge(&other.numbers)
	g.moments.merge(&other.moments)
}

// Confer lets the columns of a file whose numbers usually have points see each other's
// marks, so that 1.234 beside a decimal comma is in doubt.
func Confer(guesses []*Guess) { confer(guesses, marks{pointsUsual: true}) }

func confer(guesses []*Guess, known marks) {
	for _, g := range guesses {
		g.numbers.prove(&known)
	}
	for _, g := range guesses {
		g.elsewhere = known
	}
}

// Field returns the type and format as a field of that name. A doubt says why a
// column that looks like numbers or dates stays text, or what was assumed.
func (g *Guess) Field(name string) (field column.Field, doubt string) {
	text := column.Field{Name: name, Type: column.Text.Type()}
	switch {
	case !g.seen || g.IsText():
		return text, ""
	case !g.notBoolean:
		field.Type = column.Boolean.Type()
	case !g.notCompact && namesDate(name):
		field, doubt = column.Field{Type: column.Date.Type(), Format: "yyyyMMdd"}, "has numbers such as 20240131, which are read as dates because of its name"
	case !g.numbers.words:
		field, doubt = g.numbers.field(g.elsewhere)
	default:
		field, doubt = g.moments.field()
	}
	switch {
	case field.Type.Kind == column.Null:
		return text, doubt
	case g.placeholder != "":
		return text, fmt.Sprintf("stays text because of %s; if that means no value, add it to null_words", column.Quote(g.placeholder))
	}
	field.Name = name
	return field, doubt
}
