package expr

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"sluice/dataflow/column"
)

func init() {
	define("Numbers", []*Function{{
		Name: "Abs", Signature: "Abs(number)",
		Help:     "The number without its sign.",
		Examples: []Example{{`Abs(-1.50)`, "1.50"}, {`Abs(3)`, "3"}},
		takes:    []param{aNumber},
		bind: func(e *Expr) error {
			x := e.Args[0]
			return e.become("If", Must("<", x, Integer(0)), Must("unary -", x), x)
		},
	}, {
		Name: "Sign", Signature: "Sign(number)",
		Help:     "-1 for a negative number, 0 for zero and 1 for a positive number.",
		Examples: []Example{{`Sign(-0.01)`, "-1"}, {`Sign(0)`, "0"}},
		sql:      "signum($1)",
		takes:    []param{aFloat}, gives: column.Integer,
		each: func(r *row) { r.setInteger(column.Bool(r.float(0) > 0) - column.Bool(r.float(0) < 0)) },
	}, {
		Name: "Mod", Signature: "Mod(number, divisor)", Aliases: []string{"Modulo", "PMod"},
		Help:     "The remainder with the sign of the divisor, as in a spreadsheet. The operator % gives it the sign of the number.",
		Examples: []Example{{`Mod(-3, 2)`, "1"}, {`Mod(3, -2)`, "-1"}, {`Mod(5.5, 2)`, "1.5"}},
		takes:    []param{aNumber, aNumber},
		bind:     meaning("If(Sign(a % b) = -Sign(b), a % b + b, a % b)"),
	}, {
		Name: "Quotient", Signature: "Quotient(number, divisor)", Aliases: []string{"Div"}, Help: "How many whole times the divisor goes into the number, towards zero.",
		Examples: []Example{{`Quotient(4.5, 3.1)`, "1"}, {`Quotient(-10, 3)`, "-3"}},
		takes:    []param{aNumber, aNumber}, bind: meaning("ToInteger(Round((a - a % b) / b))"),
	}, {
		Name: "SafeDivide", Signature: "SafeDivide(number, divisor)", Aliases: []string{"Divide", "Try_Divide"}, Help: "A division that gives null, and no error, where the divisor is 0.",
		Examples: []Example{{`SafeDivide(7, 2)`, "3.5"}, {`SafeDivide(7, 0)`, "null"}},
		takes:    []param{aNumber, aNumber}, bind: meaning("a / NullIf(b, 0)"),
	}, {
		Name: "Clamp", Signature: "Clamp(value, low, high)", Aliases: []string{"Clip"}, Help: "The value, or the limit that it lies beyond. A null limit is none.",
		Examples: []Example{{`Clamp(120, 0, 100)`, "100"}, {`Clamp(-1, 0, null)`, "0"}, {`Clamp(null, 0, 100)`, "null"}},
		takes:    []param{anyValue, anyValue, anyValue}, bind: meaning("If(a < b, b, If(a > c, c, a))"),
	}, {
		Name: "Total", Signature: "Total(number, ...)", Aliases: []string{"RowSum"}, Help: "The sum of some numbers. Nulls are passed over, and only nulls give 0.",
		Examples: []Example{{`Total(1, null, 2.50)`, "3.50"}},
		takes:    []param{aNumber}, repeats: true,
		bind: func(e *Expr) error { *e = *sumOver(e.Args, "Coalesce(a, 0)"); return nil },
	}, {
		Name: "Mean", Signature: "Mean(number, ...)", Aliases: []string{"Avg"}, Help: "The average of some numbers. Nulls are passed over, and only nulls give null.",
		Examples: []Example{{`Mean(1, null, 2)`, "1.5"}, {`Mean(null)`, "null"}},
		takes:    []param{aNumber}, repeats: true,
		bind: func(e *Expr) error {
			return e.become("SafeDivide", sumOver(e.Args, "Coalesce(a, 0)"), sumOver(e.Args, "If(a = null, 0, 1)"))
		},
	}, {
		Name: "IsEven", Signature: "IsEven(integer)", Help: "Whether an integer divides by 2.",
		Examples: []Example{{`IsEven(-2)`, "true"}, {`IsEven(null)`, "false"}},
		takes:    []param{anInteger}, bind: meaning("a % 2 = 0"),
	}, {
		Name: "IsOdd", Signature: "IsOdd(integer)", Help: "Whether an integer does not divide by 2.",
		Examples: []Example{{`IsOdd(-1)`, "true"}, {`IsOdd(null)`, "false"}},
		takes:    []param{anInteger}, bind: meaning("a % 2 in (1, -1)"),
	}, {
		Name: "Gcd", Signature: "Gcd(integer, other)", Help: "The greatest common divisor.",
		Examples: []Example{{`Gcd(24, -36)`, "12"}},
		sql:      "IF(least($1, $2) < -9E18, NULL, aggregate(sequence(1, 92), array(abs($1), abs($2)), (x, y) -> IF(x[1] = 0, x, array(x[1], x[0] % x[1])))[0])",
		takes:    []param{anInteger, anInteger}, gives: column.Integer, fails: true,
		each: func(r *row) { r.setBig(new(big.Int).GCD(nil, nil, big.NewInt(r.integer(0)), big.NewInt(r.integer(1)))) },
	}, {
		Name: "Lcm", Signature: "Lcm(integer, other)", Help: "The least common multiple.",
		Examples: []Example{{`Lcm(24, 36)`, "72"}, {`Lcm(0, 0)`, "0"}},
		takes:    []param{anInteger, anInteger}, bind: meaning("Abs(Quotient(a, Max(Gcd(a, b), 1)) * b)"),
	}, {
		Name: "Factorial", Signature: "Factorial(integer)", Aliases: []string{"Fact"}, Help: "The product of 1 to an integer, which is at most 20.",
		Examples: []Example{{`Factorial(5)`, "120"}, {`Factorial(0)`, "1"}},
		sql:      "factorial($int1)",
		takes:    []param{anInteger}, gives: column.Integer, fails: true,
		each: func(r *row) {
			if r.atLeast(r.integer(0), 0, "number") {
				r.setBig(new(big.Int).MulRange(1, min(r.integer(0), 21)))
			}
		},
	}, {
		Name: "Combinations", Signature: "Combinations(items, chosen)", Aliases: []string{"Combin", "Binomial"}, Help: "The number of ways to choose some of the items, in any order.",
		Examples: []Example{{`Combinations(49, 6)`, "13983816"}, {`Combinations(2, 3)`, "0"}},
		sql:      "CASE WHEN least($1, $2) < 0 THEN NULL WHEN $2 > $1 THEN 0 WHEN $2 IN (0, $1) THEN 1 WHEN least($2, $1 - $2) < 64 THEN aggregate(sequence(1L, least($2, $1 - $2)), 1L, (x, y) -> try_multiply(x, $1 + 1 - y) div y) END",
		takes:    []param{anInteger, anInteger}, gives: column.Integer, fails: true,
		each: func(r *row) {
			const overflows = 64 // choosing this many gives 2^64 or more
			if n, k := r.integer(0), r.integer(1); r.atLeast(min(n, k), 0, "count") {
				if r.setInteger(0); k <= n {
					r.setBig(new(big.Int).Binomial(n, min(k, n-k, overflows)))
				}
			}
		},
	},
		bitwise("BitAnd", "$1 & $2", "both integers", "9", func(a, b int64) int64 { return a & b }),
		bitwise("BitOr", "$1 | $2", "either integer", "29", func(a, b int64) int64 { return a | b }),
		bitwise("BitXor", "$1 ^ $2", "just one of the integers", "20", func(a, b int64) int64 { return a ^ b }),
		{
			Name: "ToBase", Signature: "ToBase(integer, base)", Aliases: []string{"Base", "Dec2Hex", "Dec2Bin"}, Help: "Writes an integer in a base from 2 to 36.",
			Examples: []Example{{`ToBase(255, 16)`, "FF"}, {`ToBase(-5, 2)`, "-101"}},
			sql:      "IF($2 BETWEEN 2 AND 36 AND $1 > -9E18, IF($1 < 0, '-', '') || conv(abs($1), 10, $int2), NULL)",
			takes:    []param{anInteger, anInteger}, gives: column.Text, fails: true,
			each: func(r *row) {
				if r.within(1, 2, 36, "base") {
					r.setString(strings.ToUpper(strconv.FormatInt(r.integer(0), int(r.integer(1)))))
				}
			},
		}, {
			Name: "FromBase", Signature: "FromBase(text, base)", Aliases: []string{"Decimal", "Hex2Dec", "Bin2Dec"}, Help: "Reads an integer in a base from 2 to 36.",
			Examples: []Example{{`FromBase("ff", 16)`, "255"}},
			sql:      `IF($2 BETWEEN 2 AND 36 AND $1 RLIKE r'^[1-9a-zA-Z][0-9a-zA-Z]{0,11}\z' AND conv(conv($1, $int2, 10), 10, $int2) = upper($1), conv($1, $int2, 10), NULL)`,
			takes:    []param{aText, anInteger}, gives: column.Integer, fails: true,
			each: func(r *row) {
				if !r.within(1, 2, 36, "base") {
					return
				}
				n, err := strconv.ParseInt(strings.TrimSpace(string(r.text(0))), int(r.integer(1)), 64)
				if r.setInteger(n); err != nil {
					r.fail(fmt.Sprintf("%s is not an integer of 64 bits in base %d", column.Quote(string(r.text(0))), r.integer(1)))
				}
			},
		}, {
			Name: "Random", Signature: "Random(seed, key, ...)", Aliases: []string{"Rand", "RandBetween"},
			Help:     "A float from 0 up to 1 that looks random, but is the same for the same seed and keys. Give each record's own key, such as its id.",
			Examples: []Example{{`Random(7, "a") = Random(7, "a")`, "true"}, {`Random(7, "a") = Random(8, "a")`, "false"}},
			takes:    []param{anInteger, anyValue}, repeats: true,
			bind: func(e *Expr) error {
				e.Args = []*Expr{Must("HashCode", e.Args...)}
				return meaning("a % 9007199254740992 / 9007199254740992E0")(e) // 2^53
			},
		},
	})
}

// sumOver adds up a formula of each number.
func sumOver(numbers []*Expr, term string) *Expr {
	sum := Integer(0)
	for _, number := range numbers {
		if number.Op != OpLiteral || number.isConstant() { // a null would take the scale away
			sum = Must("+", sum, must(Scope{}.formula(term, number)))
		}
	}
	return sum
}

func bitwise(name, sql, where, example string, combine func(a, b int64) int64) *Function {
	return &Function{
		Name: name, Signature: name + "(integer, other)", Help: "The bits that are set in " + where + ".",
		Examples: []Example{{name + "(13, 25)", example}},
		takes:    []param{anInteger, anInteger}, gives: column.Integer,
		sql: sql, each: func(r *row) { r.setInteger(combine(r.integer(0), r.integer(1))) },
	}
}

func (r *row) setBig(n *big.Int) {
	if r.setInteger(n.Int64()); !n.IsInt64() {
		r.fail(integerRange)
	}
}
