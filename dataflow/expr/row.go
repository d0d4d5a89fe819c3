package expr

import (
	"fmt"
	"math"

	"sluice/dataflow/column"
)

// maxText is the most bytes of text that one function makes for one batch.
const maxText = 256 << 20

// The causes that several functions share.
const (
	divisionByZero = "division by zero"
	integerRange   = "the result is out of range for an integer"
	decimalRange   = "the result has more than the 38 digits of a decimal"
	floatRange     = "the result is out of range for a float, or is no number"
	dateRange      = "the result is outside the years 1 to 9999"
	textRange      = "the result is too long: a function makes at most 256 MiB of text for a block of records"
)

// A row is one record's arguments and result, for functions that are written a value at a time.
type row struct {
	*step
	in []*column.Vector
	to *column.Vector
	i  int
}

// eachRow makes a kernel of a function of one row. A null argument gives null.
func eachRow(compute func(*row)) kernel {
	return func(s *step) *column.Vector {
		r := s.firstRow()
		for _, arg := range r.in {
			r.to.SetNullsOf(arg)
		}
		for ; r.i < s.rows; r.i++ {
			if !r.to.IsNull(r.i) {
				compute(r)
			}
		}
		return r.to
	}
}

// everyRow is like eachRow, for a function that deals with nulls itself.
func everyRow(compute func(*row)) kernel {
	return func(s *step) *column.Vector {
		r := s.firstRow()
		for ; r.i < s.rows; r.i++ {
			compute(r)
		}
		return r.to
	}
}

// condition is like eachRow, but a null argument gives false.
func condition(compute func(*row)) kernel {
	nullable := eachRow(compute)
	return func(s *step) *column.Vector {
		out := nullable(s)
		out.Nulls = nil
		return out
	}
}

func (s *step) firstRow() *row {
	r := &s.cursor
	*r = row{step: s, in: r.in[:0], to: s.result()}
	for i := range s.args {
		r.in = append(r.in, s.arg(i))
	}
	return r
}

func (r *row) text(arg int) []byte      { return r.in[arg].Text(r.i) }
func (r *row) integer(arg int) int64    { return r.in[arg].Values[r.i] }
func (r *row) float(arg int) float64    { return r.in[arg].Float(r.i) }
func (r *row) dec(arg int) column.Dec   { return r.in[arg].Dec(r.i) }
func (r *row) kind(arg int) column.Kind { return r.in[arg].Type.Kind }

func (r *row) fail(cause string)   { r.step.fail(r.to, r.i, cause) }
func (r *row) setNull()            { r.to.SetNull(r.i) }
func (r *row) setInteger(n int64)  { r.to.Values[r.i] = n }
func (r *row) setBool(b bool)      { r.to.Values[r.i] = column.Bool(b) }
func (r *row) setText(text []byte) { r.to.SetText(r.i, text) }

func (r *row) setString(text string) { r.setAppended(append(r.to.Bytes, text...)) }

// within reports whether an integer argument is from least to most, and fails the row if not.
func (r *row) within(arg int, least, most int64, what string) bool {
	n := r.integer(arg)
	if n < least || n > most {
		r.blame(arg, fmt.Sprintf("the %s of %s is %d, but must be from %d to %d", what, r.Function.Name, n, least, most))
	}
	return n >= least && n <= most
}

// blame fails the row because of one argument, unless that is a literal.
func (r *row) blame(arg int, cause string) {
	if r.Args[arg].Op == OpLiteral {
		r.fail(cause)
		return
	}
	r.setNull()
	r.report(r.i, r.in[arg].String(r.i), cause)
}

// setAppended takes r.to.Bytes with the result appended to it.
func (r *row) setAppended(grown []byte) { r.to.SetAppended(r.i, grown) }

// hasRoom reports whether that much more text may be made, and fails the row if not.
func (r *row) hasRoom(size int) bool {
	if size > maxText-len(r.to.Bytes) {
		r.fail(textRange)
		return false
	}
	return true
}

func (r *row) setFloat(f float64) {
	switch {
	case math.IsInf(f, 0) || math.IsNaN(f):
		r.fail(floatRange)
	case f == 0: // never -0
		r.setInteger(0)
	default:
		r.to.SetFloat(r.i, f)
	}
}

// setDec sets an integer or a decimal result, at the type's scale if it has one.
func (r *row) setDec(d column.Dec, ok bool) {
	switch small, fits := d.Int64(); {
	case r.Type.Kind == column.Integer && ok && fits:
		r.setInteger(small)
	case r.Type.Kind == column.Integer:
		r.fail(integerRange)
	case !ok:
		r.fail(decimalRange)
	case r.Type.Scale == column.AnyScale:
		r.to.SetDec(r.i, d.Trim())
	default:
		r.to.SetDec(r.i, d)
	}
}
