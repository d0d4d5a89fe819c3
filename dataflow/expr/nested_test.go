package expr

import (
	"strings"
	"testing"

	"sluice/dataflow/column"
)

func customers() *table {
	integer, text := column.Integer.Type(), column.Text.Type()
	lines := column.CollectionType(column.Layout{{Name: "n", Type: integer}, {Name: "price", Type: column.DecimalType(2)}})
	return new(table).
		add("limit", integer, "1", "2", "3", "4").
		add("id", integer, "7", "8", "9", "10").
		add("Address", column.MemberType(column.Layout{{Name: "City", Type: text}, {Name: "in", Type: column.MemberType(column.Layout{{Name: "Post Code", Type: text}})}}),
			`{"City":"Bern","in":{"Post Code":"03"}}`, `{"City":null}`, "~", `{"City":""}`).
		add("Orders", column.CollectionType(column.Layout{{Name: "id", Type: integer}, {Name: "Lines", Type: lines}}),
			`[{"id":1,"Lines":[{"n":2,"price":1.5},{"n":0,"price":4}]},{"id":2,"Lines":[{"n":1,"price":0.25}]}]`, "[]", "~", `[null,{"id":5,"Lines":[]}]`).
		add("tags", column.CollectionType(column.Layout{{Name: "value", Path: ".", Type: text}}), `["b","Zoe","a"]`, `[null]`, "[]", `["x"]`)
}

func TestNestedValues(t *testing.T) {
	for text, want := range map[string]string{
		`address.city`:                                      "Bern|~|~|",
		`Address.in.[Post Code] + "?"`:                      "03?|?|?|?",
		`Address = null`:                                    "false|false|true|false",
		`Count(Orders, id = Max(Orders, id))`:               "1|0|0|1",
		`Sum(Orders, If(id > 100, 1 / (limit - limit), 0))`: "0|~|~|0",
		`Sum(Orders, id + 1 / (limit - limit))`:             "!|~|~|!",
		`Count(Orders)`:                                     "2|0|0|2",
		`Count(Orders, id > limit)`:                         "1|0|0|1",
		`Sum(Orders, Sum(Lines, n * price))`:                "3.25|~|~|~",
		`Sum(Orders, Count(Lines, n >= id * limit))`:        "1|~|~|0",
		`Max(Orders, Max(Lines, price / n))`:                "!|~|~|~",
		`Max(Orders, Max(Lines, price / n, n <> 0))`:        "0.75|~|~|~",
		`If(limit > 1, Count(Orders, 1 / (id-1) > 0))`:      "~|0|0|1",
		`Any(Orders, Any(Lines, n = 0))`:                    "true|false|false|false",
		`All(Orders, id < 5)`:                               "true|true|true|false",
		`Min(tags)`:                                         "a|~|~|x",
		`JoinItems(tags, Upper(value), "+")`:                "B+ZOE+A|~|~|X",
		`Item(Orders, -1).id`:                               "2|~|~|5",
		`Item(Item(Orders, limit).Lines, 2).price`:          "4.00|~|~|~",
		`ToText(Where(tags, value > "a"))`:                  `["b","Zoe"]|[]|[]|["x"]`,
		`Where(Orders, true) = Orders`:                      "true|true|true|true",
		`Count(If(limit = 1, Orders, null))`:                "2|0|0|0",
	} {
		if got := customers().eval(t, text); got != want {
			t.Errorf("%s = %s, want %s", text, got, want)
		}
	}
}

func TestMistakesWithNestedValues(t *testing.T) {
	for text, want := range map[string]string{
		`Address.Cty`:           "position 9: there is no field Cty; did you mean City?",
		`Orders.id`:             "Orders is a collection, with any number of items; write Item(Orders, 1).id",
		`limit.x`:               "limit is an integer, which has no member x",
		`Sum(limit, id)`:        "Sum needs a collection first; write Sum(collection, value, [condition]), or Total(number, ...)",
		`Sum(Orders)`:           "too few arguments",
		`Sum(Orders, Lines)`:    "position 13: Sum needs a number here, not a collection",
		`Count(Orders, id)`:     "needs a condition here",
		`Count(Orders) + n`:     "there is no field n",
		`Orders < Orders`:       "collections have no order",
		`Max(Address, Address)`: "needs a single value here, not a member",
		`Address.`:              "the expression ends where a field of Address should follow",
	} {
		if _, err := Compile(text, customers().Scope); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", text, err, want)
		}
	}
}
