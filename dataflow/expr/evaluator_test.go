package expr

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sluice/dataflow/column"
)

func TestALargeTreeTakesSomeRowsAtATime(t *testing.T) {
	const rows, terms = 5000, 1500
	var a column.Arena
	numbers := a.Vector(column.Integer.Type(), rows)
	for i := range numbers.Values {
		numbers.Values[i] = int64(i)
	}
	numbers.SetNull(4000)
	e, err := Compile("ToText(n"+strings.Repeat("+n", terms-1)+" + 0 / (n - 4500))", Scope{Fields: []Field{{"n", Column(0, numbers.Type)}}})
	if err != nil {
		t.Fatal(err)
	}
	var failed []int
	out := e.Evaluator().Eval(&a, &column.Batch{Len: rows, Columns: []*column.Vector{numbers}}, func(row int, _, _ string) { failed = append(failed, row) })
	for i := range rows {
		if null := i == 4000 || i == 4500; out.IsNull(i) != null || !null && out.String(i) != fmt.Sprint(terms*i) {
			t.Fatalf("row %d is %q", i, out.String(i))
		}
	}
	if !slices.Equal(failed, []int{4500}) {
		t.Errorf("the rows %v fail", failed)
	}
}
