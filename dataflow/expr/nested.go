package expr

// This file makes and takes apart members, and has the way into a collection's items.

import (
	"slices"

	"sluice/dataflow/column"
)

// FieldOf is one field of a member.
func FieldOf(member *Expr, index int) *Expr {
	return settle(&Expr{
		Type: member.Type.Fields()[index].Type, Op: OpField, Index: index, Args: []*Expr{member},
		kernel: func(s *step) *column.Vector { return column.FieldOf(s.arena, s.arg(0), index) },
	})
}

// FieldsOf lists a member's fields.
func FieldsOf(member *Expr) []Field {
	fields := make([]Field, len(member.Type.Fields()))
	for i, field := range member.Type.Fields() {
		fields[i] = Field{field.Name, FieldOf(member, i)}
	}
	return fields
}

// Member makes a member of one value for each field of a layout. The values give the types.
func Member(layout column.Layout, values []*Expr) *Expr {
	layout = slices.Clone(layout)
	for i, value := range values {
		layout[i].Type = value.Type
	}
	return settle(&Expr{Type: column.MemberType(layout), Op: OpMember, Args: values, kernel: func(s *step) *column.Vector {
		fields := make([]*column.Vector, len(s.args))
		for i := range fields {
			fields[i] = s.arg(i)
		}
		return column.Pack(s.arena, s.Type, fields, s.rows)
	}})
}

// Collection is that of some members of one type, less those that are null.
func Collection(members ...*Expr) *Expr {
	return settle(&Expr{Type: members[0].Type.Collection(), Op: OpCollection, Args: members, kernel: func(s *step) *column.Vector {
		out := s.result()
		for row := range out.Values {
			data := out.Bytes
			for i := range s.args {
				if !s.arg(i).IsNull(row) {
					data = column.AppendCell(data, s.arg(i), row)
				}
			}
			out.SetAppended(row, data)
		}
		return out
	}})
}

// ItemOf stands for each item of a collection in turn, in what is given to Each and its kin.
func ItemOf(collection *Expr) *Expr { return &Expr{Type: collection.Type.Item(), Op: OpItem} }

// Within rebuilds a member, or each item of a collection. A null stays null.
func Within(nested *Expr, rebuild func(member *Expr) *Expr) *Expr {
	if nested.Type.Kind == column.Collection {
		item := ItemOf(nested)
		return Each(nested, item, Within(item, rebuild))
	}
	return Must("If", Must("IsNull", nested), Null(column.Type{}), rebuild(nested))
}

// A traversal has a collection's items, and some values for each, on their way to one value for each record.
type traversal struct {
	*step
	items  *column.Vector
	ends   []int32
	values []*column.Vector
}

// each visits the records, each with its first item and the one after its last.
func (t traversal) each(visit func(row, from, to int)) {
	from := 0
	for row, end := range t.ends {
		visit(row, from, int(end))
		from = int(end)
	}
}

// collect returns the chosen items as collections, which are null where the first ones were.
func (t traversal) collect(items *column.Vector, ends []int32) *column.Vector {
	out := column.Collect(t.arena, items, ends)
	out.SetNullsOf(t.arg(0))
	return out
}

// keep returns the collections with only some items, each of which has a position from 0 in its own.
func (t traversal) keep(wanted func(item, position int) bool) *column.Vector {
	kept, ends := t.arena.Rows(t.items.Len())[:0], t.arena.Rows(t.rows)
	t.each(func(row, from, to int) {
		for i := from; i < to; i++ {
			if wanted(i, i-from) {
				kept = append(kept, int32(i))
			}
		}
		ends[row] = int32(len(kept))
	})
	return t.collect(t.arena.Gather(t.items, kept), ends)
}

// traverse evaluates some bodies for each item of a collection. An error in one is its record's.
// Their parts that do not depend on the item become arguments: worked out once for a record, and spread over its items.
func traverse(name string, gives column.Type, collection, item *Expr, bodies []*Expr, finish func(traversal) *column.Vector) *Expr {
	e := &Expr{Type: gives, Op: OpItems, Traversal: name, Item: item, Bodies: bodies, Args: []*Expr{collection}}
	for _, body := range bodies {
		e.canFail = e.canFail || body.canFail
	}
	e.Args = append(e.Args, outerParts(bodies, item)...)
	e.kernel = func(s *step) *column.Vector {
		evaluators := cached[[]*Evaluator](s)
		for _, body := range bodies[len(*evaluators):] {
			*evaluators = append(*evaluators, body.evaluator(e.Args[1:]))
		}
		t := traversal{step: s}
		t.items, t.ends = column.Items(s.arena, s.arg(0))
		owners := column.Owners(s.arena, t.ends)
		for _, evaluator := range *evaluators {
			t.values = append(t.values, evaluator.eval(s.arena, len(owners), func(leaf *step) { t.give(leaf, owners) },
				func(i int, text, cause string) { s.report(int(owners[i]), text, cause) }))
		}
		return finish(t)
	}
	return settle(e)
}

// outerParts lists the largest parts of some trees, other than literals, that do not depend on an item.
func outerParts(bodies []*Expr, item *Expr) (parts []*Expr) {
	seen, inner := map[*Expr]bool{}, map[*Expr]bool{item: true}
	add := func(part *Expr) {
		if !inner[part] && part.Op != OpLiteral && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	for _, body := range bodies {
		body.walk(seen, func(node *Expr) {
			if slices.ContainsFunc(node.Args, func(arg *Expr) bool { return inner[arg] }) {
				inner[node] = true
				for _, arg := range node.Args {
					add(arg)
				}
			}
		})
		add(body)
	}
	return parts
}

// give hands a body the items, or an outer part's value and failure for each of them.
func (t traversal) give(leaf *step, owners []int32) {
	if leaf.Expr == t.Item {
		leaf.out = t.items
		return
	}
	outer := t.args[1+slices.Index(t.Args[1:], leaf.Expr)]
	leaf.out = t.arena.Gather(outer.vector(), owners)
	for _, f := range outer.faults {
		from, _ := slices.BinarySearch(owners, int32(f.row))
		for item := from; item < int(t.ends[f.row]); item++ {
			leaf.faults = append(leaf.faults, fault{item, f.text, f.cause})
		}
	}
}

// Each is the collection of a member that is made of each item.
func Each(collection, item, member *Expr) *Expr {
	return traverse("each", member.Type.Collection(), collection, item, []*Expr{member}, func(t traversal) *column.Vector {
		return t.collect(t.values[0], t.ends)
	})
}

// Where is the collection of the items that meet a condition.
func Where(collection, item, condition *Expr) *Expr {
	return traverse("where", collection.Type, collection, item, []*Expr{condition}, func(t traversal) *column.Vector {
		return t.keep(func(item, _ int) bool { return t.values[0].Values[item] != 0 })
	})
}

// A SortKey orders the items of a collection. Nulls come last in either direction.
type SortKey struct {
	Value      *Expr
	Descending bool
}

// Sorted is a collection with its items in order. Equal ones keep theirs.
func (scope Scope) Sorted(collection, item *Expr, keys []SortKey) *Expr {
	bodies, descending := make([]*Expr, len(keys)), make([]bool, len(keys))
	for i, key := range keys {
		bodies[i], descending[i] = key.Value, key.Descending
	}
	e := traverse("sorted", collection.Type, collection, item, bodies, func(t traversal) *column.Vector {
		t.order.ByCodePoint = scope.ByCodePoint
		compare := func(i, j int32) (order int) {
			for k := 0; k < len(keys) && order == 0; k++ {
				v := t.values[k]
				if order = int(column.Bool(v.IsNull(int(i))) - column.Bool(v.IsNull(int(j)))); order == 0 && !v.IsNull(int(i)) {
					order = t.order.Compare(v, int(i), v, int(j)) * int(1-2*column.Bool(keys[k].Descending))
				}
			}
			return order
		}
		order := t.arena.Rows(t.items.Len())
		for i := range order {
			order[i] = int32(i)
		}
		t.each(func(_, from, to int) { slices.SortStableFunc(order[from:to], compare) })
		return t.collect(t.arena.Gather(t.items, order), t.ends)
	})
	e.ByCodePoint, e.Descending = scope.ByCodePoint, descending
	return e
}

// Paired matches the items of two collections, each of which has a key and a
// value as its fields. The pairs have the fields first and second: those of the
// first collection in order, and then the unmatched ones of the second. Items
// whose keys repeat are paired in turn.
func Paired(first, second *Expr) *Expr {
	pair := column.MemberType(column.Layout{{Name: "first", Type: first.Type.Fields()[1].Type}, {Name: "second", Type: second.Type.Fields()[1].Type}})
	return settle(&Expr{Type: pair.Collection(), Op: OpPaired, Args: []*Expr{first, second}, kernel: func(s *step) *column.Vector {
		var keys, values, paired [2]*column.Vector
		var ends [2][]int32
		for side := range keys {
			var items *column.Vector
			items, ends[side] = column.Items(s.arena, s.arg(side))
			keys[side], values[side] = column.FieldOf(s.arena, items, 0), column.FieldOf(s.arena, items, 1)
		}
		picks, pairEnds := matchItems(keys, ends)
		for side := range paired {
			paired[side] = s.arena.Vector(values[side].Type, len(picks))
			for i, pick := range picks {
				if pick[side] < 0 {
					paired[side].SetNull(i)
				} else {
					paired[side].Set(i, values[side], pick[side])
				}
			}
		}
		return column.Collect(s.arena, column.Pack(s.arena, pair, paired[:], len(picks)), pairEnds)
	}})
}

// matchItems lists each pair's items, or -1, and where each record's pairs end.
func matchItems(keys [2]*column.Vector, ends [2][]int32) (picks [][2]int, pairEnds []int32) {
	i, j := 0, 0
	for row := range ends[0] {
		waiting := map[string][]int{}
		for ; i < int(ends[0][row]); i++ {
			key := string(keys[0].Text(i))
			waiting[key], picks = append(waiting[key], len(picks)), append(picks, [2]int{i, -1})
		}
		for ; j < int(ends[1][row]); j++ {
			if key := string(keys[1].Text(j)); len(waiting[key]) > 0 {
				picks[waiting[key][0]][1], waiting[key] = j, waiting[key][1:]
			} else {
				picks = append(picks, [2]int{-1, j})
			}
		}
		pairEnds = append(pairEnds, int32(len(picks)))
	}
	return picks, pairEnds
}

// First is a collection without the items past a count.
func First(collection *Expr, count int) *Expr {
	return traverse("first", collection.Type, collection, ItemOf(collection), []*Expr{Integer(int64(count))}, func(t traversal) *column.Vector {
		return t.keep(func(_, position int) bool { return position < count })
	})
}
