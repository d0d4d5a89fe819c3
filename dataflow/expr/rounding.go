package expr

import (
	"fmt"
	"math"

	"sluice/dataflow/column"
)

func init() {
	define("Rounding", []*Function{{
		Name: "Round", Signature: "Round(number, [places])",
		Help:     "Rounds half away from zero, to a decimal with that many places (0 if left out). Negative places round to tens, hundreds and so on.",
		Examples: []Example{{`Round(1.005, 2)`, "1.01"}, {`Round(-2.5)`, "-3"}, {`Round(7, 2)`, "7.00"}, {`Round(1250, -2)`, "1300"}},
		takes:    []param{aNumber, anInteger}, defaults: []*Expr{Integer(0)}, fails: true, bind: bindRound,
	}, {
		Name: "RoundHalfEven", Signature: "RoundHalfEven(number, [places])", Aliases: []string{"BankersRound", "Round_Even", "BRound"},
		Help:     "Like Round, but a half goes to the even neighbour.",
		Examples: []Example{{`RoundHalfEven(2.5)`, "2"}, {`RoundHalfEven(-0.135, 2)`, "-0.14"}, {`RoundHalfEven(1250, -2)`, "1200"}},
		sql:      roundingSQL(pastHalfSQL + " > 0 OR " + pastHalfSQL + " = 0 AND try_mod(try_subtract($1, try_mod($1, $2)), try_add($2, $2)) <> 0"),
		takes:    []param{aNumber, anInteger}, defaults: []*Expr{Integer(0)}, fails: true, bind: bindPlaces, each: rounding(halfEven).row,
	}, {
		Name: "RoundUp", Signature: "RoundUp(number, [places])", Help: "Like Round, but always away from zero.",
		Examples: []Example{{`RoundUp(3.14159, 3)`, "3.142"}, {`RoundUp(-3.14159, 1)`, "-3.2"}, {`RoundUp(31415.92654, -2)`, "31500"}},
		sql:      roundingSQL("true"),
		takes:    []param{aNumber, anInteger}, defaults: []*Expr{Integer(0)}, fails: true, bind: bindPlaces,
		each: rounding(func(_, _, _ column.Dec) bool { return true }).row,
	}, {
		Name: "RoundDown", Signature: "RoundDown(number, [places])", Help: "Like Round, but always towards zero.",
		Examples: []Example{{`RoundDown(3.14159, 3)`, "3.141"}, {`RoundDown(-3.19, 1)`, "-3.1"}},
		sql:      roundingSQL("false"),
		takes:    []param{aNumber, anInteger}, defaults: []*Expr{Integer(0)}, fails: true, bind: bindPlaces,
		each: rounding(func(_, _, _ column.Dec) bool { return false }).row,
	}, {
		Name: "RoundToMultiple", Signature: "RoundToMultiple(number, multiple)", Aliases: []string{"MRound"},
		Help:     "The nearest multiple, in that multiple's type. A half goes away from zero.",
		Examples: []Example{{`RoundToMultiple(1.325, 0.05)`, "1.35"}, {`RoundToMultiple(-10, 3)`, "-9"}},
		sql:      roundingSQL(pastHalfSQL + " >= 0"),
		takes:    []param{aNumber, aNumber}, fails: true, bind: bindMultiple,
		each: rounding(func(_, rest, unit column.Dec) bool { return pastHalf(rest, unit) >= 0 }).row,
	}, {
		Name: "FloorToMultiple", Signature: "FloorToMultiple(number, multiple)", Aliases: []string{"Floor.Math", "Bin", "Bucket"},
		Help:     "The nearest multiple that is not greater, in that multiple's type.",
		Examples: []Example{{`FloorToMultiple(24.3, 5)`, "20"}, {`FloorToMultiple(-8.1, 2)`, "-10"}},
		sql:      roundingSQL("$1 < 0"),
		takes:    []param{aNumber, aNumber}, fails: true, bind: bindMultiple,
		each: rounding(func(_, rest, _ column.Dec) bool { return rest.Sign() < 0 }).row,
	}, {
		Name: "CeilingToMultiple", Signature: "CeilingToMultiple(number, multiple)", Aliases: []string{"Ceiling.Math"},
		Help:     "The nearest multiple that is not less, in that multiple's type.",
		Examples: []Example{{`CeilingToMultiple(4.42, 0.05)`, "4.45"}, {`CeilingToMultiple(-8.1, 2)`, "-8"}},
		sql:      roundingSQL("$1 > 0"),
		takes:    []param{aNumber, aNumber}, fails: true, bind: bindMultiple,
		each: rounding(func(_, rest, _ column.Dec) bool { return rest.Sign() > 0 }).row,
	}, {
		Name: "Floor", Signature: "Floor(number)", Aliases: []string{"Int"},
		Help:     "The nearest whole number that is not greater.",
		Examples: []Example{{`Floor(2.7)`, "2"}, {`Floor(-2.1)`, "-3"}, {`Floor(-25E-1)`, "-3"}},
		sql:      "$1 - $1 % 1 - IF($1 % 1 < 0, 1, 0)",
		takes:    []param{aNumber}, bind: wholeType, each: toWhole(math.Floor, func(column.Dec) int { return -1 }),
	}, {
		Name: "Ceiling", Signature: "Ceiling(number)", Aliases: []string{"Ceil"},
		Help:     "The nearest whole number that is not less.",
		Examples: []Example{{`Ceiling(2.1)`, "3"}, {`Ceiling(-2.7)`, "-2"}, {`Ceiling(2.0)`, "2"}},
		sql:      "$1 - $1 % 1 + IF($1 % 1 > 0, 1, 0)",
		takes:    []param{aNumber}, bind: wholeType, each: toWhole(math.Ceil, func(column.Dec) int { return 1 }),
	}, {
		Name: "Truncate", Signature: "Truncate(number)", Aliases: []string{"Trunc", "Fix"},
		Help:     "The number without its fraction.",
		Examples: []Example{{`Truncate(2.7)`, "2"}, {`Truncate(-2.7)`, "-2"}},
		sql:      "$1 - $1 % 1",
		takes:    []param{aNumber}, bind: wholeType, each: toWhole(math.Trunc, func(d column.Dec) int { return -d.Sign() }),
	}})
}

// fixedPlaces needs the places before the run, because they are the scale of the result.
func fixedPlaces(e *Expr) (int, error) {
	const fewest = -18
	given := e.Args[1]
	if !given.isConstant() || given.Value.Values[0] < fewest || given.Value.Values[0] > column.MaxDigits {
		return 0, &argumentError{1, fmt.Sprintf("the places of %s must be a fixed integer from %d to %d", e.Function.Name, fewest, column.MaxDigits)}
	}
	return int(given.Value.Values[0]), nil
}

func bindRound(e *Expr) error {
	places, err := fixedPlaces(e)
	switch {
	case err != nil:
		return err
	case places < 0: // the fraction cannot tip a rounding to tens, so it goes first
		return e.become("RoundToMultiple", Must("Truncate", e.Args[0]), unitOf(places))
	}
	*e = *Convert(e.Args[0], column.Conversion{To: column.DecimalType(places), Round: true})
	return nil
}

// bindPlaces makes a rounding to places one to a multiple.
func bindPlaces(e *Expr) error {
	places, err := fixedPlaces(e)
	if err != nil {
		return err
	}
	e.Args[1] = unitOf(places)
	return bindMultiple(e)
}

// unitOf is 0.01 for 2 places, and 100 for -2.
func unitOf(places int) *Expr {
	digits, _ := column.Pow10(max(-places, 0))
	return literal(column.DecimalType(max(places, 0)), func(v *column.Vector) { v.Values[0] = digits })
}

func bindMultiple(e *Expr) error {
	for i, arg := range e.Args {
		if arg.Type.Kind == column.Float {
			e.Args[i] = Convert(arg, column.Conversion{To: column.Decimal.Type()})
		}
	}
	e.Type = e.Args[1].Type
	return nil
}

// A rounding says whether a number between two multiples of a unit goes to the
// one further from zero. It is given the nearer one, and the rest.
type rounding func(inner, rest, unit column.Dec) bool

// row rounds the first argument to a multiple of the second.
func (away rounding) row(r *row) {
	d, unit := r.dec(0), r.dec(1)
	if unit.Sign() <= 0 {
		r.blame(1, fmt.Sprintf("the multiple of %s is %s, but must be more than 0", r.Function.Name, unit))
		return
	}
	rest, restFits := d.Rem(unit)
	result, ok := d.Add(rest.Neg())
	if ok = ok && restFits; ok {
		result, _, ok = result.Rescale(unit.Scale())
	}
	if ok && rest.Sign() != 0 && away(result, rest, unit) {
		if rest.Sign() < 0 {
			unit = unit.Neg()
		}
		result, ok = result.Add(unit)
	}
	r.setDec(result, ok)
}

// pastHalf compares the size of a rest with half a unit.
func pastHalf(rest, unit column.Dec) int {
	if rest.Sign() < 0 {
		rest = rest.Neg()
	}
	other, fits := unit.Add(rest.Neg())
	if !fits { // the unit dwarfs the rest
		return -1
	}
	return rest.Cmp(other)
}

func halfEven(inner, rest, unit column.Dec) bool {
	if side := pastHalf(rest, unit); side != 0 {
		return side > 0
	}
	pair, _ := unit.Add(unit)
	odd, _ := inner.Rem(pair)
	return odd.Sign() != 0
}

func wholeType(e *Expr) error {
	e.Type = column.Type{Kind: e.Args[0].Type.Kind}
	return nil
}

// toWhole rounds a number down (direction -1) or up (1).
func toWhole(float func(float64) float64, direction func(column.Dec) int) func(*row) {
	return func(r *row) {
		if r.kind(0) == column.Float {
			r.setFloat(float(r.float(0)))
			return
		}
		d := r.dec(0)
		whole, _, ok := d.Rescale(0)
		if way := direction(d); way != 0 && d.Cmp(whole) == way {
			whole, ok = whole.Add(column.NewDec(int64(way), 0))
		}
		r.setDec(whole, ok)
	}
}

// pastHalfSQL has the sign of pastHalf.
const pastHalfSQL = "abs(try_mod($1, $2)) - ($2 - abs(try_mod($1, $2)))"

// roundingSQL is rounding.row, given the condition for going away from zero.
func roundingSQL(away string) string {
	return "IF($2 > 0, try_add(try_subtract($1, try_mod($1, $2)), CASE try_mod($1, $2) <> 0 AND (" + away + ") WHEN true THEN IF($1 < 0, -$2, $2) WHEN false THEN $2 - $2 END), NULL)"
}
