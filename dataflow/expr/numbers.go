package expr

import (
	"fmt"
	"math"

	"sluice/dataflow/column"
)

func init() {
	define("Numbers", []*Function{{
		Name: "Round", Signature: "Round(number, [places])",
		Help:     "Rounds half away from zero, to a decimal with that many places (0 if left out). Negative places round to tens, hundreds and so on.",
		Examples: []Example{{`Round(1.005, 2)`, "1.01"}, {`Round(-2.5)`, "-3"}, {`Round(7, 2)`, "7.00"}, {`Round(1250, -2)`, "1300"}},
		takes:    []param{aNumber, anInteger}, defaults: []*Expr{Integer(0)}, fails: true, bind: bindRound,
	}, {
		Name: "Floor", Signature: "Floor(number)", Aliases: []string{"Int"},
		Help:     "The nearest whole number that is not greater.",
		Examples: []Example{{`Floor(2.7)`, "2"}, {`Floor(-2.1)`, "-3"}, {`Floor(-25E-1)`, "-3"}},
		takes:    []param{aNumber}, bind: wholeType, each: toWhole(math.Floor, func(column.Dec) int { return -1 }),
	}, {
		Name: "Ceiling", Signature: "Ceiling(number)", Aliases: []string{"Ceil", "RoundUp"},
		Help:     "The nearest whole number that is not less.",
		Examples: []Example{{`Ceiling(2.1)`, "3"}, {`Ceiling(-2.7)`, "-2"}, {`Ceiling(2.0)`, "2"}},
		takes:    []param{aNumber}, bind: wholeType, each: toWhole(math.Ceil, func(column.Dec) int { return 1 }),
	}, {
		Name: "Truncate", Signature: "Truncate(number)", Aliases: []string{"Trunc", "RoundDown", "Fix"},
		Help:     "The number without its fraction.",
		Examples: []Example{{`Truncate(2.7)`, "2"}, {`Truncate(-2.7)`, "-2"}},
		takes:    []param{aNumber}, bind: wholeType, each: toWhole(math.Trunc, func(d column.Dec) int { return -d.Sign() }),
	}, {
		Name: "Abs", Signature: "Abs(number)",
		Help:     "The number without its sign.",
		Examples: []Example{{`Abs(-1.50)`, "1.50"}, {`Abs(3)`, "3"}},
		takes:    []param{aNumber},
		bind: func(e *Expr) error {
			x := e.Args[0]
			return e.become("If", must(Call("<", x, Integer(0))), must(Call("unary -", x)), x)
		},
	}, {
		Name: "Sign", Signature: "Sign(number)",
		Help:     "-1 for a negative number, 0 for zero and 1 for a positive number.",
		Examples: []Example{{`Sign(-0.01)`, "-1"}, {`Sign(0)`, "0"}},
		takes:    []param{aFloat}, gives: column.Integer,
		each: func(r *row) { r.setInteger(column.Bool(r.float(0) > 0) - column.Bool(r.float(0) < 0)) },
	}, {
		Name: "Power", Signature: "Power(number, exponent)", Aliases: []string{"Pow"},
		Help:     "A number raised to a power, as a float.",
		Examples: []Example{{`Power(2, 10)`, "1024"}, {`Power(4, -0.5)`, "0.5"}},
		takes:    []param{aFloat, aFloat}, gives: column.Float, fails: true,
		each: func(r *row) { r.setFloat(math.Pow(r.float(0), r.float(1))) },
	}, {
		Name: "Sqrt", Signature: "Sqrt(number)",
		Help:     "The square root, as a float.",
		Examples: []Example{{`Sqrt(6.25)`, "2.5"}},
		takes:    []param{aFloat}, gives: column.Float, fails: true,
		each: func(r *row) { r.setFloat(math.Sqrt(r.float(0))) },
	}})
}

// bindRound needs the places before the run, because they are the scale of the result.
func bindRound(e *Expr) error {
	const fewest = -18
	number, given := e.Args[0], e.Args[1]
	if !given.isConstant() || given.Value.Values[0] < fewest || given.Value.Values[0] > column.MaxDigits {
		return &argumentError{1, fmt.Sprintf("the places of Round must be a fixed integer from %d to %d", fewest, column.MaxDigits)}
	}
	places := int(given.Value.Values[0])
	if places >= 0 {
		*e = *Convert(number, column.Conversion{To: column.DecimalType(places), Round: true})
		return nil
	}
	// The fraction cannot tip a rounding to tens, so it goes first.
	e.Type = column.DecimalType(0)
	e.Args[0] = Convert(must(Call("Truncate", number)), column.Conversion{To: e.Type})
	unit, _ := column.Pow10(-places)
	e.kernel = eachRow(func(r *row) {
		units, _ := r.dec(0).Mul(column.NewDec(1, -places))
		units, _, _ = units.Rescale(0)
		r.setDec(units.Mul(column.NewDec(unit, 0)))
	})
	return nil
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
