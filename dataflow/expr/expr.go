// Package expr is the expression language: it compiles text to typed trees,
// and evaluates them a column at a time.
package expr

import "sluice/dataflow/column"

// An Op says what a node of a tree does.
type Op uint8

// The operations, each with the field of Expr that describes it.
const (
	OpColumn      Op = iota // Index
	OpLiteral               // Value
	OpConvert               // Conversion, of Args[0]
	OpVet                   // a check of Args[0]
	OpClean                 // Cleaning, of Args[0]
	OpCall                  // Function, of Args
	OpReinterpret           // Args[0], as Type
	OpField                 // Index, of the member Args[0]
	OpMember                // of Args
	OpCollection            // of Args
	OpPaired                // the items of Args
	OpItems                 // Traversal of Bodies, with Item for each item of Args[0]
	OpItem                  // see OpItems
)

// An Expr is a typed tree. It never changes once it is made, so trees share
// nodes, and workers share trees.
type Expr struct {
	Type        column.Type
	Op          Op
	Index       int
	Value       *column.Vector
	Conversion  column.Conversion
	Cleaning    Cleaning
	Function    *Function
	Args        []*Expr
	Traversal   string
	Item        *Expr
	Bodies      []*Expr
	ByCodePoint bool   // how a call or a traversal orders text
	Descending  []bool // for each body of the traversal "sorted"

	kernel    kernel
	written   *written
	canFail   bool
	parameter string // the parameter that this value is, for hints
}

// Column is a column of the batch.
func Column(index int, t column.Type) *Expr { return &Expr{Type: t, Op: OpColumn, Index: index} }

// Literal is the first value of a vector, which may be null.
func Literal(one *column.Vector) *Expr {
	return literal(one.Type, func(v *column.Vector) { v.Set(0, one, 0) })
}

// Null is the null of a type.
func Null(t column.Type) *Expr { return literal(t, func(v *column.Vector) { v.SetNull(0) }) }

// Integer is a whole number.
func Integer(n int64) *Expr { return plain(column.Integer, n) }

// Text is a text.
func Text(text string) *Expr {
	return literal(column.Text.Type(), func(v *column.Vector) { v.SetText(0, []byte(text)) })
}

func plain(kind column.Kind, value int64) *Expr {
	return literal(kind.Type(), func(v *column.Vector) { v.Values[0] = value })
}

func literal(t column.Type, set func(*column.Vector)) *Expr {
	v := new(column.Arena).Vector(t, 1)
	set(v)
	return &Expr{Type: t, Op: OpLiteral, Value: v}
}

// Convert changes e's type, which column.CanConvert must allow. It is e itself
// if the type is already c.To.
func Convert(e *Expr, c column.Conversion) *Expr {
	if e.Type == c.To {
		return e
	}
	rounded := c.Round && c.To.Kind == column.Float && e.Type.Kind.IsNumber()
	return settle(&Expr{
		Type: c.To, Op: OpConvert, Conversion: c, Args: []*Expr{e},
		canFail: !rounded && !column.Lossless(e.Type, c.To),
		kernel:  func(s *step) *column.Vector { return c.Apply(s.arena, s.arg(0), s.report) },
	})
}

// Vet passes e's values on. For those that check refuses, by calling fail, it
// gives null and a record error.
func Vet(e *Expr, check func(v *column.Vector, fail column.Fail)) *Expr {
	return settle(&Expr{
		Type: e.Type, Op: OpVet, Args: []*Expr{e}, canFail: true,
		kernel: func(s *step) *column.Vector {
			check(s.arg(0), s.report)
			return s.arg(0)
		},
	})
}

// settle finishes a node. One that has only literals below it becomes a
// literal, unless it fails: it may stand in a branch that is never taken.
func settle(e *Expr) *Expr {
	constant := true
	for _, arg := range e.Args {
		e.canFail = e.canFail || arg.canFail
		constant = constant && arg.Op == OpLiteral
	}
	if !constant {
		return e
	}
	value := e.Evaluator().Eval(new(column.Arena), &column.Batch{Len: 1}, func(int, string, string) { constant = false })
	if !constant || len(value.Bytes) > maxLength {
		return e
	}
	return Literal(value)
}

// AsColumn returns the column that e is, if it is no more than that.
func (e *Expr) AsColumn() (index int, ok bool) { return e.Index, e.Op == OpColumn }

// EachColumn visits the columns that e reads, some perhaps more than once.
func (e *Expr) EachColumn(visit func(index int)) {
	e.walk(map[*Expr]bool{}, func(node *Expr) {
		if node.Op == OpColumn {
			visit(node.Index)
		}
	})
}

// CanFail reports whether evaluating e can raise a record error.
func (e *Expr) CanFail() bool { return e.canFail }

// walk visits each node once, after its arguments.
func (e *Expr) walk(seen map[*Expr]bool, visit func(*Expr)) {
	if seen[e] {
		return
	}
	seen[e] = true
	for _, arg := range e.Args {
		arg.walk(seen, visit)
	}
	visit(e)
}

// isConstant reports whether e is a literal other than null.
func (e *Expr) isConstant() bool { return e.Op == OpLiteral && !e.Value.IsNull(0) }
