package expr

import (
	"fmt"
	"math"
	"math/bits"

	"sluice/dataflow/column"
)

// An arithmetic is an operator on each form of number.
type arithmetic struct {
	name, sql string
	divides   bool
	// result is the type for exact operands, given the one they have in common.
	result func(a, b, common column.Type) (column.Type, error)
	// narrow computes 64-bit operands in a tight loop. It reports false if any may have overflowed.
	narrow func(out, a, b *column.Vector) bool
	exact  func(a, b column.Dec) (column.Dec, bool)
	floats func(to, x, y []int64)
}

func init() {
	define("", []*Function{
		arithmetic{name: "+", sql: "try_add($1, $2)", narrow: addNarrow(1), exact: column.Dec.Add, floats: addFloats}.function(),
		arithmetic{
			name: "-", sql: "try_subtract($1, $2)", narrow: addNarrow(-1), floats: subtractFloats,
			exact: func(a, b column.Dec) (column.Dec, bool) { return a.Add(b.Neg()) },
		}.function(),
		arithmetic{name: "*", sql: "$product", result: productType, narrow: multiplyNarrow, exact: column.Dec.Mul, floats: multiplyFloats}.function(),
		arithmetic{name: "/", sql: "$quotient", divides: true, result: quotientType, exact: column.Dec.Quo, floats: divideFloats}.function(),
		arithmetic{name: "%", sql: "try_mod($1, $2)", divides: true, narrow: remainderNarrow, exact: column.Dec.Rem, floats: remainderFloats}.function(),
		{Name: "unary -", Signature: "-a", takes: []param{aNumber}, bind: func(e *Expr) error { return e.become("-", Integer(0), e.Args[0]) }},
		{Name: "unary +", Signature: "+a", takes: []param{aNumber}, bind: func(e *Expr) error { *e = *e.Args[0]; return nil }},
	})
}

func (op arithmetic) function() *Function {
	return &Function{Name: op.name, Signature: "a " + op.name + " b", takes: []param{anyValue, anyValue}, fails: true, bind: op.bind, sql: op.sql}
}

func (op arithmetic) bind(e *Expr) (err error) {
	for i, arg := range e.Args {
		if other := e.Args[1-i].Type; arg.Type.Kind == column.Null {
			if other.Kind != column.Text && !other.Kind.IsNumber() {
				other = column.Integer.Type()
			}
			e.Args[i] = Convert(arg, column.Conversion{To: other})
		}
	}
	a, b := e.Args[0], e.Args[1]
	if !a.Type.Kind.IsNumber() || !b.Type.Kind.IsNumber() {
		return op.bindOthers(e, a, b)
	}
	if e.Type, _ = column.Common(a.Type, b.Type); e.Type.Kind == column.Float {
		convertAll(e.Args, column.Conversion{To: e.Type, Round: true})
		e.kernel = op.floatKernel
		return nil
	}
	if op.result != nil {
		e.Type, err = op.result(a.Type, b.Type, e.Type)
	}
	e.kernel = op.exactKernel()
	return err
}

// bindOthers joins text, and counts days.
func (op arithmetic) bindOthers(e, a, b *Expr) error {
	if op.name == "-" {
		a, b = readISO(a, column.Date), readISO(b, column.Date)
	}
	switch x, y := a.Type.Kind, b.Type.Kind; {
	case op.name == "+" && x == column.Text && y == column.Text:
		if a.Function == byName["concat"] { // one pass for a whole chain
			return e.become("Concat", append(a.Args[:len(a.Args):len(a.Args)], b)...)
		}
		return e.become("Concat", a, b)
	case op.name == "+" && (x == column.Text && !y.IsNumber() || y == column.Text && !x.IsNumber()):
		return fmt.Errorf("+ cannot join %s and %s; convert with ToText, or use Concat", x.Phrase(), y.Phrase())
	case op.name == "+" && x == column.Date && y == column.Integer:
		return e.become("AddDays", a, b)
	case op.name == "+" && x == column.Integer && y == column.Date:
		return e.become("AddDays", b, a)
	case op.name == "-" && x == column.Date && y == column.Integer:
		return e.become("AddDays", a, Must("unary -", b))
	case op.name == "-" && x == column.Date && y == column.Date:
		return e.become("DaysBetween", b, a)
	case x.IsTemporal() || y.IsTemporal():
		return fmt.Errorf("%s does not work on %s and %s; use AddDays, AddMonths or DaysBetween", op.name, x.Phrase(), y.Phrase())
	case x.IsNumber() || y.IsNumber():
		return mismatch(a, b)
	}
	return fmt.Errorf("%s needs numbers, not %s%s", op.name, a.Type.Kind.Phrase(), conversionHint(a, column.Decimal))
}

func productType(a, b, common column.Type) (column.Type, error) {
	if common.Scale == column.AnyScale {
		return common, nil
	}
	if common.Scale = a.Scale + b.Scale; common.Scale > column.MaxDigits {
		return common, fmt.Errorf("the product would have %d places, and a decimal has at most %d; use Round on a factor", common.Scale, column.MaxDigits)
	}
	return common, nil
}

func quotientType(_, _, _ column.Type) (column.Type, error) { return column.Decimal.Type(), nil }

// floatKernel computes all the rows alike, and then looks for those that have failed.
func (op arithmetic) floatKernel(s *step) *column.Vector {
	r := s.firstRow()
	op.floats(r.to.Values, r.in[0].Values, r.in[1].Values)
	r.to.SetNullsOf(r.in[0])
	r.to.SetNullsOf(r.in[1])
	for i, bits := range r.to.Values {
		if bits>>52&0x7FF != 0x7FF { // as it is for infinities, and what is no number
			continue
		} else if r.i = i; op.divides && r.float(1) == 0 {
			r.blame(1, divisionByZero)
		} else {
			r.fail(floatRange)
		}
	}
	return r.to
}

func addFloats(to, x, y []int64) { eachFloat(to, x, y, func(a, b float64) float64 { return a + b }) }
func subtractFloats(to, x, y []int64) {
	eachFloat(to, x, y, func(a, b float64) float64 { return a - b })
}
func multiplyFloats(to, x, y []int64) {
	eachFloat(to, x, y, func(a, b float64) float64 { return a * b })
}
func divideFloats(to, x, y []int64)    { eachFloat(to, x, y, func(a, b float64) float64 { return a / b }) }
func remainderFloats(to, x, y []int64) { eachFloat(to, x, y, math.Mod) }

// eachFloat is small enough to be inlined, with its operator.
func eachFloat(to, x, y []int64, op func(a, b float64) float64) {
	for i := range to {
		to[i] = int64(math.Float64bits(op(math.Float64frombits(uint64(x[i])), math.Float64frombits(uint64(y[i]))) + 0)) // never -0
	}
}

func (op arithmetic) exactKernel() kernel {
	careful := eachRow(func(r *row) {
		if b := r.dec(1); op.divides && b.Sign() == 0 {
			r.blame(1, divisionByZero)
		} else {
			r.setDec(op.exact(r.dec(0), b))
		}
	})
	return func(s *step) *column.Vector {
		if a, b := s.arg(0), s.arg(1); op.narrow != nil && !a.Wide && !b.Wide {
			if out := s.result(); op.narrow(out, a, b) {
				out.SetNullsOf(a)
				out.SetNullsOf(b)
				return out
			}
		}
		return careful(s)
	}
}

// magnitude is about |n|. Joined by OR, magnitudes have as many bits as the largest.
func magnitude(n int64) uint64 { return uint64(n ^ n>>63) }

// productFits reports whether factors of such magnitudes give a product below 2^62.
func productFits(a, b uint64) bool { return bits.Len64(a)+bits.Len64(b) < 62 }

func addNarrow(sign int64) func(out, a, b *column.Vector) bool {
	return func(out, a, b *column.Vector) bool {
		aFactor, aFits := column.Pow10(out.Type.Scale - a.Type.Scale)
		bFactor, bFits := column.Pow10(out.Type.Scale - b.Type.Scale)
		bFactor *= sign
		xBits, yBits := addScaled(out.Values, a.Values, b.Values, aFactor, bFactor)
		return aFits && bFits && productFits(xBits, magnitude(aFactor)) && productFits(yBits, magnitude(bFactor))
	}
}

// addScaled returns the magnitudes of x and of y. Inlined, its loop would run out of registers.
//
//go:noinline
func addScaled(to, x, y []int64, xFactor, yFactor int64) (xBits, yBits uint64) {
	x, y = x[:len(to)], y[:len(to)]
	for i := range to {
		xBits, yBits = xBits|magnitude(x[i]), yBits|magnitude(y[i])
		to[i] = x[i]*xFactor + y[i]*yFactor
	}
	return xBits, yBits
}

func multiplyNarrow(out, a, b *column.Vector) bool {
	to := out.Values
	x, y := a.Values[:len(to)], b.Values[:len(to)]
	var xBits, yBits uint64
	for i := range to {
		xBits, yBits = xBits|magnitude(x[i]), yBits|magnitude(y[i])
		to[i] = x[i] * y[i]
	}
	return productFits(xBits, yBits)
}

func remainderNarrow(out, a, b *column.Vector) bool {
	if a.Type.Scale != b.Type.Scale {
		return false
	}
	to := out.Values
	x, y := a.Values[:len(to)], b.Values[:len(to)]
	var usual, inverse uint64 // most divisors are one small number, by which it is quicker to multiply
	if len(y) > 0 && y[0] > 0 && y[0] <= math.MaxUint32 {
		usual, inverse = uint64(y[0]), math.MaxUint64/uint64(y[0])+1
	}
	for i := range to {
		switch {
		case uint64(x[i]) <= math.MaxUint32 && uint64(y[i]) == usual && usual > 0:
			rest, _ := bits.Mul64(inverse*uint64(x[i]), usual)
			to[i] = int64(rest)
		case y[i] != 0:
			to[i] = x[i] % y[i]
		case !b.IsNull(i):
			return false
		}
	}
	return true
}
