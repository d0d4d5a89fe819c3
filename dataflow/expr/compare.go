package expr

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"sluice/dataflow/column"
)

func init() {
	define("", []*Function{
		comparison("=", equal), comparison("<>", negated(equal)),
		comparison("<", ordering(0, 1, false)), comparison(">=", ordering(0, 1, true)),
		comparison(">", ordering(1, 0, false)), comparison("<=", ordering(1, 0, true)),
		{
			Name: "in", Signature: "value in (a, b, ...)", takes: []param{anyValue, anyValue}, repeats: true, gives: column.Boolean, bind: bindIn,
			sql: "IF($1 IS NULL, exists(array($rest), x -> x IS NULL), ($1 IN ($rest)) IS TRUE)", sqlDoubt: Never,
		},
	})
	byName["=="], byName["!="] = byName["="], byName["<>"]
}

func comparison(name string, compare kernel) *Function {
	return &Function{
		Name: name, Signature: "a " + name + " b", takes: []param{anyValue, anyValue}, gives: column.Boolean, kernel: compare, bind: bindComparison,
		sql: cmp.Or(map[string]string{"=": "$same1 <=> $same2", "<>": "NOT ($same1 <=> $same2)"}[name], "($order1 "+name+" $order2) IS TRUE"), sqlDoubt: Never,
	}
}

// bindComparison gives both sides one type. Exact numbers compare at any
// scales, so among them only a literal that fits is converted.
func bindComparison(e *Expr) error {
	common, err := commonType(e.Args)
	if err != nil {
		return err
	}
	if common.Kind.IsNested() && e.Function.Name != "=" && e.Function.Name != "<>" {
		return fmt.Errorf("%ss have no order; compare their fields", common.Kind)
	}
	for i, arg := range e.Args {
		converted := Convert(arg, column.Conversion{To: common, Round: true})
		if common.Kind != column.Decimal || converted.Op == OpLiteral || arg.Type.Kind == column.Null {
			e.Args[i] = converted
		}
	}
	return nil
}

// asIntegers reports whether two vectors compare as their Values do.
func asIntegers(a, b *column.Vector) bool {
	return !a.HasSpans() && !b.HasSpans() && a.Type.Scale == b.Type.Scale && a.Type.Kind != column.Float
}

// equal treats null as a value.
func equal(s *step) *column.Vector {
	out := s.result()
	for side, arg := range s.args {
		if arg.isConstant() && arg.Type.Kind == column.Text {
			other := s.arg(1 - side)
			equalText(out.Values, other, arg.Value.Text(0))
			falseWhere(out.Values, other.Nulls)
			return out
		}
	}
	a, b := s.arg(0), s.arg(1)
	switch to, x, y := out.Values, a.Values[:s.rows], b.Values[:s.rows]; {
	case asIntegers(a, b):
		for i := range to {
			to[i] = column.Bool(x[i] == y[i])
		}
	case a.Type.Kind == column.Text:
		for i := range to {
			to[i] = column.Bool(bytes.Equal(a.Text(i), b.Text(i)))
		}
	default:
		for i := range to {
			to[i] = column.Bool(s.order.Compare(a, i, b, i) == 0)
		}
	}
	if a.Nulls != nil || b.Nulls != nil { // two nulls are already equal, as zeros
		for i := range out.Values {
			out.Values[i] &= column.Bool(a.IsNull(i) == b.IsNull(i))
		}
	}
	return out
}

// equalText compares lengths and first words without a branch, and the rest only where those agree.
func equalText(to []int64, v *column.Vector, want []byte) {
	var first [8]byte
	mask := ^uint64(0) >> (64 - 8*copy(first[:], want))
	word, data := binary.LittleEndian.Uint64(first[:]), v.Bytes
	for i, span := range v.Values[:len(to)] {
		if start, length := column.Unspan(span); start+8 <= len(data) {
			differences := (binary.LittleEndian.Uint64(data[start:start+8])^word)&mask | uint64(length^len(want))
			to[i] = column.Bool(differences == 0)
		} else {
			to[i] = column.Bool(bytes.Equal(v.Text(i), want))
		}
	}
	if len(want) > len(first) {
		for i, alike := range to {
			to[i] = column.Bool(alike != 0 && bytes.Equal(v.Text(i), want))
		}
	}
}

func negated(test kernel) kernel {
	return func(s *step) *column.Vector {
		out := test(s)
		invert(out.Values, out.Values)
		return out
	}
}

// ordering tests whether one argument is less than another, or is not. It is false on null.
func ordering(left, right int, not bool) kernel {
	return func(s *step) *column.Vector {
		out, a, b, flip := s.result(), s.arg(left), s.arg(right), column.Bool(not)
		if to, x, y := out.Values, a.Values[:s.rows], b.Values[:s.rows]; asIntegers(a, b) {
			for i := range to {
				to[i] = column.Bool(x[i] < y[i]) ^ flip
			}
		} else if a.Type.Kind == column.Float {
			for i := range to {
				to[i] = column.Bool(math.Float64frombits(uint64(x[i])) < math.Float64frombits(uint64(y[i]))) ^ flip
			}
		} else {
			for i := range to {
				to[i] = column.Bool(s.order.Compare(a, i, b, i) < 0) ^ flip
			}
		}
		falseWhere(out.Values, a.Nulls)
		falseWhere(out.Values, b.Nulls)
		return out
	}
}

func falseWhere(conditions []int64, nulls []bool) {
	for i, null := range nulls {
		conditions[i] &^= column.Bool(null)
	}
}

// bindIn looks a value up among many literals, and otherwise compares it with each item.
func bindIn(e *Expr) error {
	const few = 8
	common, err := commonType(e.Args)
	if err != nil {
		return err
	}
	value, items := e.Args[0], e.Args[1:]
	if len(items) > few && !slices.ContainsFunc(items, func(item *Expr) bool { return item.Op != OpLiteral }) {
		convertAll(e.Args, column.Conversion{To: common.Kind.Type(), Round: true})
		e.kernel = amongLiterals(items)
		return nil
	}
	if len(items) > maxOperations {
		return fmt.Errorf("in takes at most %d values, unless all are literals", maxOperations)
	}
	var found *Expr
	for _, item := range items {
		same, err := Call("=", value, item)
		if err == nil && found != nil {
			same, err = Call("or", found, same)
		}
		if err != nil {
			return err
		}
		found = same
	}
	*e = *found
	return nil
}

func amongLiterals(items []*Expr) kernel {
	key := func(dst []byte, v *column.Vector, i int) []byte {
		if v.IsNull(i) {
			return dst
		}
		return (&column.Order{ByCodePoint: true}).AppendKey(dst, v, i)
	}
	set := map[string]bool{}
	for _, item := range items {
		set[string(key(nil, item.Value, 0))] = true
	}
	return func(s *step) *column.Vector {
		out, v, buffer := s.result(), s.arg(0), s.arena.Buffer()
		for i := range out.Values {
			*buffer = key((*buffer)[:0], v, i)
			out.Values[i] = column.Bool(set[string(*buffer)])
		}
		return out
	}
}
