package expr

import (
	"slices"

	"sluice/dataflow/column"
)

func init() {
	define(conditions, []*Function{{
		Name: "Ifs", Signature: "Ifs(condition, then, ..., [otherwise])", Aliases: []string{"Case", "CaseWhen"},
		Help:     "The value after the first condition that is true. If none is, it is the last value on its own, or null.",
		Examples: []Example{{`Ifs(75 >= 90, "A", 75 >= 70, "B", "C")`, "B"}, {`Ifs(false, 1)`, "null"}},
		takes:    []param{aCondition, anyValue}, repeats: true,
		bind: func(e *Expr) error { return e.cascade(0, func(test *Expr) (*Expr, error) { return test, nil }) },
	}, {
		Name: "Switch", Signature: "Switch(value, case, then, ..., [otherwise])", Aliases: []string{"Decode"},
		Help:     "The value after the first case that equals the first value. If none does, it is the last value on its own, or null.",
		Examples: []Example{{`Switch("F", "M", "male", "F", "female", "unknown")`, "female"}, {`Switch(3, 1, "one", 2, "two")`, "null"}},
		takes:    []param{anyValue, anyValue, anyValue}, repeats: true,
		bind: func(e *Expr) error {
			return e.cascade(1, func(item *Expr) (*Expr, error) { return Call("=", e.Args[0], item) })
		},
	}, {
		Name: "Choose", Signature: "Choose(number, value, ...)", Aliases: []string{"Elt"}, Help: "One of the values, counted from 1. Null if there is no such value.",
		Examples: []Example{{`Choose(2, "low", "medium", "high")`, "medium"}, {`Choose(3, "low", "high")`, "null"}},
		takes:    []param{anInteger, anyValue}, repeats: true,
		bind: func(e *Expr) error {
			if _, err := commonType(e.Args[1:]); err != nil {
				return err
			}
			args := []*Expr{e.Args[0]}
			for i, value := range e.Args[1:] {
				args = append(args, Integer(int64(i+1)), value)
			}
			return e.become("Switch", args...)
		},
	}, {
		Name: "Between", Signature: "Between(value, low, high)", Aliases: []string{"InRange"}, Help: "Whether a value lies between two others, or is one of them.",
		Examples: []Example{{`Between(5, 1, 5)`, "true"}, {`Between(Date(2024, 2, 1), "2024-01-01", "2024-01-31")`, "false"}},
		takes:    []param{anyValue, anyValue, anyValue}, bind: meaning("a >= b and a <= c"),
	}, {
		Name: "IsNotNull", Signature: "IsNotNull(value)", Aliases: []string{"HasValue"}, Help: "Whether there is a value. Empty text is one.",
		Examples: []Example{{`IsNotNull("")`, "true"}, {`IsNotNull(null)`, "false"}},
		takes:    []param{anyValue}, bind: meaning("not IsNull(a)"),
	}, {
		Name: "NullIfBlank", Signature: "NullIfBlank(text)", Aliases: []string{"EmptyToNull"}, Help: "Null for text of nothing but whitespace, and otherwise the text.",
		Examples: []Example{{`NullIfBlank("  ")`, "null"}, {`NullIfBlank("a")`, "a"}},
		takes:    []param{aText}, bind: meaning("If(IsBlank(a), null, a)"),
	}, {
		Name: "IsError", Signature: "IsError(value)", Aliases: []string{"IsErr"}, Help: "Whether computing a value raises a record error, which then is not raised.",
		Examples: []Example{{`IsError(1 / 0)`, "true"}, {`IsError(null)`, "false"}},
		sql:      "false", sqlDoubt: Never,
		takes: []param{anyValue}, gives: column.Boolean,
		taken: func(*step, int, int) bool { return false },
		kernel: func(s *step) *column.Vector {
			out := s.result()
			clear(out.Values)
			for _, f := range s.args[0].faults {
				out.Values[f.row] = 1
			}
			return out
		},
	}, {
		Name: "IfError", Signature: "IfError(value, [otherwise])", Aliases: []string{"Try", "Try_Cast"},
		Help:     "The value or, where computing it raises a record error, another (or null) and no error.",
		Examples: []Example{{`IfError(ToInteger("n/a"), 0)`, "0"}, {`IfError(1 / 0)`, "null"}, {`IfError(6 / 3, 0)`, "2"}},
		takes:    []param{anyValue, anyValue}, defaults: []*Expr{Null(column.Type{})}, bind: meaning("If(IsError(a), b, a)"),
	}, {
		Name: "Require", Signature: "Require(value, condition, message)", Aliases: []string{"Assert", "RaiseError"},
		Help:     "The value where a condition is true, and otherwise a record error with the message.",
		Examples: []Example{{`Require(5, 5 > 0, "must be positive")`, "5"}, {`IsError(Require(-5, -5 > 0, "must be positive"))`, "true"}},
		sql:      "$1", sqlDoubt: "$2 IS NOT TRUE",
		takes: []param{anyValue, aCondition, aText}, fails: true, bind: typeOfFirst,
		kernel: everyRow(func(r *row) {
			if r.integer(1) == 0 {
				r.fail(string(r.text(2)))
			} else {
				r.to.Set(r.i, r.in[0], r.i)
			}
		}),
	}})
}

// cascade turns pairs of a test and a value, from an argument on, into nested Ifs.
func (e *Expr) cascade(first int, conditionOf func(test *Expr) (*Expr, error)) error {
	pairs := slices.Collect(slices.Chunk(e.Args[first:], 2))
	var values []*Expr
	for _, pair := range pairs {
		values = append(values, pair[len(pair)-1])
	}
	if err := unify(e, values); err != nil {
		return err
	}
	result := Null(e.Type)
	for i, pair := range slices.Backward(pairs) {
		if len(pair) == 1 {
			result = values[i]
			continue
		}
		test, err := conditionOf(pair[0])
		if err != nil {
			return &argumentError{first + 2*i, err.Error()}
		}
		if aCondition.fit(test) == nil {
			return &argumentError{first + 2*i, e.Function.Name + " needs a condition here, not " + test.Type.Kind.Phrase()}
		}
		result = Must("If", test, values[i], result)
	}
	*e = *result
	return nil
}
