package expr

import (
	"fmt"
	"testing"

	"sluice/dataflow/column"
)

// The formulas come in pairs that differ in one detail, some in one that only their kernels know.
func TestSharingChangesNoValueAndNoError(t *testing.T) {
	tb, a := sample(), new(column.Arena)
	var sharing Sharing
	for _, c := range []struct {
		text  string
		nodes int
	}{
		{`Trim(Region)`, 2}, {`Trim(Region)`, 1}, {`Length(Trim(Region))`, 2}, {`Length(Region)`, 2},
		{`Upper(Region) = Upper(Region)`, 3}, {`Upper(Region) = Lower(Region)`, 4},
		{`6 / n`, 3}, {`6 / n`, 3}, {`IfError(6 / n, 1)`, 0}, {`IfError(6 / n, 2)`, 0},
		{`FormatDate(Hired, "MMMM", "it")`, 0}, {`FormatDate(Hired, "MMMM", "de")`, 0},
		{`ToText(Hired, "dd")`, 0}, {`ToText(Hired, "MM")`, 0}, {`Round([Unit Price], 1)`, 0}, {`Round([Unit Price], 0)`, 0},
		{`Region in ("a", "b", "c", "d", "e", "f", "g", "h", "WA")`, 0}, {`Region in ("a", "b", "c", "d", "e", "f", "g", "h", "")`, 0},
		{`Coalesce(Region, "")`, 0}, {`Coalesce(Region, null)`, 0}, {`IsInteger(Region)`, 0}, {`IsDate(Region)`, 0},
	} {
		told := func(e *Expr) (out *column.Vector, text string) {
			out = e.Evaluator().Eval(a, &tb.Batch, func(row int, value, cause string) { text += fmt.Sprintln(row, value, cause) })
			for i := range tb.Len {
				text += fmt.Sprintln(out.IsNull(i), out.String(i))
			}
			return out, text
		}
		plain := must(Compile(c.text, tb.Scope))
		shared, nodes := sharing.Share(plain, len(tb.Columns)), map[*Expr]bool{}
		_, want := told(plain)
		out, got := told(shared)
		if shared.walk(nodes, func(*Expr) {}); got != want || c.nodes > 0 && len(nodes) != c.nodes {
			t.Errorf("%s has %d nodes, and gives\n%swant %d and\n%s", c.text, len(nodes), got, c.nodes, want)
		}
		tb.Columns = append(tb.Columns, out)
	}
}
