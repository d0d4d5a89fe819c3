package xml

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/antchfx/xpath"

	"sluice/dataflow/column"
)

// evaluate returns the nodes that an XPath selects from one, in the file's order, or else its value.
func (d *document) evaluate(path *xpath.Expr, from int32) (nodes []int32, value *string, err error) {
	defer func() {
		if cause := recover(); cause != nil { // which is how the library refuses arguments
			err = fmt.Errorf("the path %s cannot be evaluated: %v", column.Quote(path.String()), cause)
		}
	}()
	switch result := path.Evaluate(&navigator{d, from}).(type) {
	case *xpath.NodeIterator:
		for result.MoveNext() {
			nodes = append(nodes, result.Current().(*navigator).at)
		}
		slices.Sort(nodes)
		return slices.Compact(nodes), nil, nil
	case float64:
		return nil, new(strconv.FormatFloat(result, 'f', -1, 64)), nil
	default:
		return nil, new(fmt.Sprint(result)), nil
	}
}

// A navigator shows a document to the library. It hides prefixes, so that a name without one matches in any namespace.
type navigator struct {
	d  *document
	at int32
}

func (v *navigator) node() *node { return &v.d.nodes[v.at] }

func (v *navigator) NodeType() xpath.NodeType { return v.node().kind }

func (v *navigator) LocalName() string { return string(v.node().local()) }

func (v *navigator) Prefix() string { return "" }

func (v *navigator) NamespaceURL() string { return v.node().space }

func (v *navigator) Identity() uint64 { return uint64(v.at) }

func (v *navigator) Copy() xpath.NodeNavigator { return new(*v) }

func (v *navigator) MoveToRoot() { v.at = 0 }

func (v *navigator) isAttribute(n int32) bool { return v.d.nodes[n].kind == xpath.AttributeNode }

func (v *navigator) Value() string {
	var text []byte
	for n := v.at; n < v.d.endOf(v.at); n++ {
		if v.d.nodes[n].kind == xpath.TextNode || n == v.at && v.isAttribute(n) {
			text = append(text, v.d.nodes[n].value...)
		}
	}
	return string(text)
}

func (v *navigator) move(to int32, ok bool) bool {
	if ok {
		v.at = to
	}
	return ok
}

func (v *navigator) MoveTo(other xpath.NodeNavigator) bool {
	return v.move(other.(*navigator).at, true)
}

func (v *navigator) MoveToParent() bool { return v.move(v.node().parent, v.at > 0) }

func (v *navigator) MoveToNextAttribute() bool {
	next := v.at + 1
	return v.move(next, int(next) < len(v.d.nodes) && v.isAttribute(next))
}

func (v *navigator) MoveToChild() bool {
	for child := range v.d.within(v.at) {
		if !v.isAttribute(child) {
			return v.move(child, true)
		}
	}
	return false
}

func (v *navigator) MoveToFirst() bool {
	first := *v
	return !v.isAttribute(v.at) && first.MoveToParent() && first.MoveToChild() && v.move(first.at, first.at != v.at)
}

func (v *navigator) MoveToNext() bool {
	return v.move(v.node().end, !v.isAttribute(v.at) && v.node().end < v.d.endOf(v.node().parent))
}

func (v *navigator) MoveToPrevious() bool {
	if v.at == 0 || v.isAttribute(v.at) {
		return false
	}
	previous, parent := v.at-1, v.node().parent
	for previous != parent && v.d.nodes[previous].parent != parent {
		previous = v.d.nodes[previous].parent
	}
	return v.move(previous, previous != parent && !v.isAttribute(previous))
}
