package expr

import (
	"fmt"
	"strings"

	"sluice/dataflow/column"
)

// A Sharing lets formulas that follow one another on the same records do equal work once. The zero Sharing is ready to use.
type Sharing struct {
	// Trees have the same number if they do the same work.
	numbers map[work]int
	known   map[*Expr]int
	shared  map[int]*Expr
}

type work struct {
	t        column.Type
	function *Function
	cleaning Cleaning
	details  string
	// alone is a node that equals no other.
	alone *Expr
}

// A written is a call before it was bound, as binding may move arguments into the kernel.
type written struct {
	function    *Function
	args        []*Expr
	byCodePoint bool
}

// Share returns a formula in which equal parts are one node, and those that an earlier formula has computed are that one's column.
func (s *Sharing) Share(formula *Expr, ownColumn int) *Expr {
	if s.numbers == nil {
		s.numbers, s.known, s.shared = map[work]int{}, map[*Expr]int{}, map[int]*Expr{}
	}
	shared := s.share(formula)
	if len(formula.Args) > 0 && !formula.canFail { // an error belongs to each field that meets it
		s.shared[s.number(formula)] = Column(ownColumn, formula.Type)
	}
	return shared
}

func (s *Sharing) share(e *Expr) *Expr {
	number := s.number(e)
	if s.shared[number] != nil {
		return s.shared[number]
	} else if e.Op == OpCall || e.Op == OpConvert || e.Op == OpClean {
		own := *e
		own.Args = nil
		for _, arg := range e.Args {
			own.Args = append(own.Args, s.share(arg))
		}
		e = &own
	}
	s.shared[number] = e
	return e
}

func (s *Sharing) number(e *Expr) int {
	if s.known[e] > 0 {
		return s.known[e]
	}
	w, args := work{t: e.Type}, e.Args
	var details strings.Builder
	switch fmt.Fprint(&details, e.Op, " "); {
	case e.Op == OpColumn:
		fmt.Fprint(&details, e.Index)
	case e.Op == OpLiteral && !e.Type.Kind.IsNested():
		fmt.Fprintf(&details, "%t %x %x", e.Value.IsNull(0), e.Value.Values[0], e.Value.Bytes)
	case e.Op == OpConvert:
		fmt.Fprintf(&details, "%t %q", e.Conversion.Round, e.Conversion.Spelling.Pattern())
	case e.Op == OpClean:
		w.cleaning = e.Cleaning
	case e.Op == OpCall && e.written != nil:
		w.function, args = e.written.function, e.written.args
		fmt.Fprint(&details, e.written.byCodePoint)
	default:
		w.alone, args = e, nil
	}
	for _, arg := range args {
		fmt.Fprint(&details, " ", s.number(arg))
	}
	if w.details = details.String(); s.numbers[w] == 0 {
		s.numbers[w] = len(s.numbers) + 1
	}
	s.known[e] = s.numbers[w]
	return s.known[e]
}
