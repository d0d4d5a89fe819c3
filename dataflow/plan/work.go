package plan

import (
	"crypto/sha256"
	"fmt"
	"io"
	"reflect"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
)

// Work is equal for two lists of nodes that do the same to the same columns, whatever the
// fields are called. It passes over texts other than values, and over sources and targets.
func Work(nodes []*Node) [sha256.Size]byte {
	sum, d := sha256.New(), describer{}
	for _, n := range nodes {
		fmt.Fprintf(sum, "%T", n.Op)
		d.describe(sum, reflect.ValueOf(n.Op))
	}
	return [sha256.Size]byte(sum.Sum(nil))
}

// A describer numbers the parts of expressions, which are shared.
type describer map[*expr.Expr]int

func (d describer) describe(w io.Writer, v reflect.Value) {
	switch value := v.Interface().(type) {
	case *column.Vector:
		for i := 0; value != nil && i < value.Len() && !value.Type.Kind.IsNested(); i++ {
			fmt.Fprintf(w, "%t%q", value.IsNull(i), value.String(i))
		}
		return
	case *expr.Expr:
		if number, seen := d[value]; seen {
			fmt.Fprintf(w, "#%d", number)
			return
		}
		d[value] = len(d)
	case *expr.Function:
		fmt.Fprintf(w, "%p", value)
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			d.describe(w, v.Elem())
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				d.describe(w, value)
			}
		}
	case reflect.Slice:
		fmt.Fprintf(w, "[%d", v.Len())
		for i := range v.Len() {
			d.describe(w, v.Index(i))
		}
	case reflect.String, reflect.Interface, reflect.Func:
	default:
		fmt.Fprint(w, v, " ")
	}
}
