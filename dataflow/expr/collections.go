package expr

import (
	"errors"
	"fmt"
	"slices"

	"sluice/dataflow/column"
)

// An overItems is a function's form for a collection. Its later arguments are
// evaluated for each item, whose fields they see before the record's.
type overItems struct {
	takes    []param
	defaults []*Expr
	// valued says that the first of them may be left out for a collection of bare values.
	valued bool
	bind   func(scope Scope, collection, item *Expr, args []*Expr) (*Expr, error)
}

// ExampleCollection is the field that the examples of collections use, as JSON.
const ExampleCollection = `[{"id":1,"freight":2.50,"late":true},{"id":2,"freight":4.00,"late":false},{"id":3,"freight":null,"late":true}]`

// ExampleScope is what the functions' examples can use: Orders is ExampleCollection.
func ExampleScope() Scope {
	orders, _ := column.Conversion{To: column.CollectionType(column.Layout{
		{Name: "id", Type: column.Integer.Type()}, {Name: "freight", Type: column.DecimalType(2)}, {Name: "late", Type: column.Boolean.Type()},
	})}.Read(ExampleCollection)
	return Scope{Fields: []Field{{"Orders", Literal(orders)}}}
}

var (
	aCollection = param{phrase: "a collection", kinds: []column.Kind{column.Collection}}
	always      = plain(column.Boolean, 1)
)

// ofValues is the form (collection, value, [condition]).
func ofValues(value param, bind func(scope Scope, collection, item, value *Expr) *Expr) *overItems {
	return &overItems{
		takes: []param{value, aCondition}, defaults: []*Expr{always}, valued: true,
		bind: func(scope Scope, collection, item *Expr, args []*Expr) (*Expr, error) {
			if args[1] != always {
				args[0] = Must("If", args[1], args[0])
			}
			return bind(scope, collection, item, args[0]), nil
		},
	}
}

// ofConditions is the form (collection, [condition]).
func ofConditions(bind func(collection, item, condition *Expr) *Expr) *overItems {
	return &overItems{takes: []param{aCondition}, defaults: []*Expr{always}, bind: func(_ Scope, collection, item *Expr, args []*Expr) (*Expr, error) {
		return bind(collection, item, args[0]), nil
	}}
}

const passedOver = " Nulls are passed over, and without any values it is null."

func init() {
	define("Collections", []*Function{{
		Name: "Count", Signature: "Count(collection, [condition])", Aliases: []string{"CountIf"},
		Help:     "How many items a collection has, or how many meet a condition. The condition sees an item's fields, and then the record's.",
		Examples: []Example{{`Count(Orders)`, "3"}, {`Count(Orders, freight > 3)`, "1"}},
		over:     ofConditions(CountOf),
	}, {
		Name: "Any", Signature: "Any(collection, [condition])", Aliases: []string{"Exists"},
		Help:     "Whether some item meets a condition.",
		Examples: []Example{{`Any(Orders, late and id > 2)`, "true"}, {`Any(Orders, id = 4)`, "false"}},
		over: ofConditions(func(collection, item, condition *Expr) *Expr {
			return Must(">", CountOf(collection, item, condition), Integer(0))
		}),
	}, {
		Name: "All", Signature: "All(collection, condition)", Aliases: []string{"Every"},
		Help:     "Whether every item meets a condition. It is true without any items.",
		Examples: []Example{{`All(Orders, id > 0)`, "true"}, {`All(Orders, late)`, "false"}},
		over: ofConditions(func(collection, item, condition *Expr) *Expr {
			return Must("=", CountOf(collection, item, Must("not", condition)), Integer(0))
		}),
	}, {
		Name: "Where", Signature: "Where(collection, condition)", Aliases: []string{"Filter"},
		Help:     "The items that meet a condition, as a collection.",
		Examples: []Example{{`Where(Orders, id = 2)`, `[{"id":2,"freight":4.00,"late":false}]`}},
		over:     ofConditions(Where),
	}, {
		Name: "Sum", Signature: "Sum(collection, value, [condition])", Aliases: []string{"SumIf"},
		Help:     "The sum of a value over the items, or over those that meet a condition." + passedOver,
		Examples: []Example{{`Sum(Orders, freight)`, "6.50"}, {`Sum(Orders, freight * id, late)`, "2.50"}},
		over:     ofValues(aNumber, sumOf), otherwise: "Total",
	}, {
		Name: "Average", Signature: "Average(collection, value, [condition])", Aliases: []string{"AverageIf"},
		Help:     "The average of a value over the items, or over those that meet a condition." + passedOver,
		Examples: []Example{{`Average(Orders, freight)`, "3.25"}, {`Average(Orders, id, id > 3)`, "null"}},
		over: ofValues(aNumber, func(scope Scope, collection, item, value *Expr) *Expr {
			known := Must("not", Must("IsNull", value))
			return Must("/", sumOf(scope, collection, item, value), CountOf(collection, item, known))
		}), otherwise: "Mean",
	}, {
		Name: "JoinItems", Signature: "JoinItems(collection, value, [separator])", Aliases: []string{"ListAgg", "String_Agg"},
		Help:     "A value of each item as one text, with a comma and a space or another separator between them." + passedOver,
		Examples: []Example{{`JoinItems(Orders, freight)`, "2.50, 4.00"}, {`JoinItems(Orders, id, "/")`, "1/2/3"}},
		over: &overItems{takes: []param{anyValue, aText}, defaults: []*Expr{Text(", ")}, valued: true, bind: func(_ Scope, collection, item *Expr, args []*Expr) (*Expr, error) {
			return JoinOf(collection, item, args[0], args[1]), nil
		}},
	}, {
		Name: "Item", Signature: "Item(collection, position)", Aliases: []string{"ElementAt"},
		Help:     "The item at a position from 1, or from -1 at the end, as a member. It is null where there is none.",
		Examples: []Example{{`Item(Orders, 2).freight`, "4.00"}, {`Item(Orders, -1).id`, "3"}, {`Item(Orders, 4).id`, "null"}},
		sql:      "try_element_at($1, nullif($int2, 0))", sqlDoubt: Never,
		takes: []param{aCollection, anInteger}, kernel: itemAt,
		bind: func(e *Expr) error {
			e.Type = e.Args[0].Type.Item()
			return nil
		},
	}})
}

// Over applies a function's form for collections. The arguments were made of item.
func (scope Scope) Over(name string, collection, item *Expr, args ...*Expr) (*Expr, error) {
	f := Find(name)
	if len(args) == 0 && f.over.valued && item.Type.Fields().IsBare() {
		args = []*Expr{FieldOf(item, 0)}
	}
	form := Function{Name: f.Name, Signature: f.Signature, takes: slices.Concat([]param{aCollection}, f.over.takes), defaults: f.over.defaults}
	args, err := form.accept(slices.Concat([]*Expr{collection}, args))
	if err != nil {
		return nil, err
	}
	return f.over.bind(scope, collection, item, args[1:])
}

// needsCollection is the error of a function that has no other form.
func (f *Function) needsCollection() error {
	cause := fmt.Sprintf("%s needs a collection first; write %s", f.Name, f.Signature)
	if f.otherwise != "" {
		cause += fmt.Sprintf(", or %s for values of one record", Find(f.otherwise).Signature)
	}
	return errors.New(cause)
}

// CountOf is the number of items that meet a condition.
func CountOf(collection, item, condition *Expr) *Expr {
	return traverse("count", column.Integer.Type(), collection, item, []*Expr{condition}, func(t traversal) *column.Vector {
		out := t.result()
		t.each(func(row, from, to int) {
			out.Values[row] = 0
			for _, met := range t.values[0].Values[from:to] {
				out.Values[row] += met
			}
		})
		return out
	})
}

// reduce makes one value of those of each record's items that are not null, and null of none.
func reduce(name string, gives column.Type, collection, item *Expr, bodies []*Expr, combine func(r *row, values []*column.Vector, items []int)) *Expr {
	return traverse(name, gives, collection, item, bodies, func(t traversal) *column.Vector {
		r, items := &row{step: t.step, to: t.result()}, []int{}
		clear(r.to.Values)
		t.each(func(row, from, to int) {
			for items = items[:0]; from < to; from++ {
				if !t.values[0].IsNull(from) {
					items = append(items, from)
				}
			}
			if r.i = row; len(items) == 0 {
				r.setNull()
			} else {
				combine(r, t.values, items)
			}
		})
		return r.to
	})
}

func sumOf(_ Scope, collection, item, value *Expr) *Expr {
	e := reduce("sum", value.Type, collection, item, []*Expr{value}, func(r *row, values []*column.Vector, items []int) {
		v := values[0]
		if v.Type.Kind == column.Float {
			sum := 0.0
			for _, i := range items {
				sum += v.Float(i)
			}
			r.setFloat(sum)
			return
		}
		sum, ok := v.Dec(items[0]), true
		for i := 1; i < len(items) && ok; i++ {
			sum, ok = sum.Add(v.Dec(items[i]))
		}
		r.setDec(sum, ok)
	})
	e.canFail = e.Op != OpLiteral
	return e
}

// extremeOf is the form of Min (sign -1) or Max (1).
func extremeOf(name string, sign int) *overItems {
	return ofValues(aFlatValue, func(scope Scope, collection, item, value *Expr) *Expr {
		e := reduce(name, value.Type, collection, item, []*Expr{value}, func(r *row, values []*column.Vector, items []int) {
			r.order.ByCodePoint = scope.ByCodePoint
			v := values[0]
			r.to.Set(r.i, v, slices.MaxFunc(items, func(i, j int) int { return sign * r.order.Compare(v, i, v, j) }))
		})
		e.ByCodePoint = scope.ByCodePoint
		return e
	})
}

// JoinOf is the items' values as one text.
func JoinOf(collection, item, value, separator *Expr) *Expr {
	bodies := []*Expr{Convert(value, column.Conversion{To: column.Text.Type()}), separator}
	return reduce("join", column.Text.Type(), collection, item, bodies, func(r *row, values []*column.Vector, items []int) {
		text := r.to.Bytes
		for n, i := range items {
			if n > 0 {
				text = append(text, values[1].Text(i)...)
			}
			text = append(text, values[0].Text(i)...)
		}
		r.setAppended(text)
	})
}

func itemAt(s *step) *column.Vector {
	items, ends := column.Items(s.arena, s.arg(0))
	out := s.arena.View(s.Type, s.rows, items.Bytes)
	traversal{ends: ends}.each(func(row, from, to int) {
		position, count := s.arg(1).Values[row], int64(to-from)
		if position < 0 {
			position += count + 1
		}
		if position < 1 || position > count || items.IsNull(from+int(position)-1) {
			out.SetNull(row)
		} else {
			out.Values[row] = items.Values[from+int(position)-1]
		}
	})
	return out
}
