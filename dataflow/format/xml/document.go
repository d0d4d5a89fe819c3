package xml

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/antchfx/xpath"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

const (
	xmlSpace      = "http://www.w3.org/XML/1998/namespace"
	instanceSpace = "http://www.w3.org/2001/XMLSchema-instance"
)

// A node is an element, an attribute or a text. An element's attributes follow it, and then its children.
type node struct {
	name []byte // with its prefix
	// value is the text of a text or an attribute, and for an element what stands between its tags.
	value  []byte
	space  string
	kind   xpath.NodeType
	parent int32
	end    int32 // the node after all that is within it
	colon  int32 // where the local name starts
	// An element may have elements within it, and may be marked with xsi:nil.
	branches, isNil bool
}

func (n *node) local() []byte  { return n.name[n.colon:] }
func (n *node) prefix() []byte { return n.name[:max(n.colon-1, 0)] }

// unclosed is the end of an element that is still open.
const unclosed = math.MaxInt32

type binding struct {
	prefix, space string
	element       int32
}

// A document is the part of a file that is at hand: one record, and the
// elements around it. Its first node stands above the root element.
type document struct {
	nodes    []node
	bindings []binding
	open     int32
	depth    int
	rooted   bool
	// declared, unless it is nil, keeps each element's bindings after its end.
	declared map[int32][]binding

	entities map[string]entity
	// allowance is how much more text entities may give, and expanding how many are being read.
	allowance, expanding int
	decoded              []byte
}

func newDocument() *document {
	return &document{nodes: []node{{kind: xpath.RootNode, end: unclosed}}}
}

// cloneFrom has only the nodes from one on. It shares the texts, which never change.
func (d *document) cloneFrom(first int32) document {
	c := *d
	c.nodes, c.bindings, c.decoded = slices.Clone(d.nodes[first:]), slices.Clone(d.bindings), nil
	return c
}

// endOf is a node's end, also while it is open.
func (d *document) endOf(n int32) int32 { return min(d.nodes[n].end, int32(len(d.nodes))) }

// within yields an element's attributes and children.
func (d *document) within(n int32) func(func(int32) bool) {
	return func(yield func(int32) bool) {
		for child, end := n+1, d.endOf(n); child < end && yield(child); {
			child = d.nodes[child].end
		}
	}
}

// remove takes out a closed child of the open element.
func (d *document) remove(n int32) {
	size := d.nodes[n].end - n
	d.nodes = slices.Delete(d.nodes, int(n), int(n+size))
	for i := int(n); i < len(d.nodes); i++ {
		if d.nodes[i].end -= size; d.nodes[i].parent > n {
			d.nodes[i].parent -= size
		}
	}
}

// A mistake is why a text is not XML, at a position in it.
type mistake struct {
	at    int
	cause string
}

func mistaken(at int, cause string, args ...any) *mistake {
	return &mistake{at, "the XML is malformed: " + fmt.Sprintf(cause, args...)}
}

// parse adds whole tokens. Text may end the data.
func (d *document) parse(data []byte) *mistake {
	for i := 0; i < len(data); {
		if n := d.closing(data[i:]); n > 0 {
			d.close(data[i:])
			i += n
			continue
		}
		kind, length := nextToken(data[i:])
		if length < 0 && kind != textToken {
			return mistaken(i, "it is cut off within %s", column.Quote(string(data[i:min(i+100, len(data))])))
		} else if length < 0 {
			length = len(data) - i
		}
		if m := d.add(kind, data[i:i+length]); m != nil {
			m.at += i
			return m
		}
		i += length
	}
	return nil
}

// cutOff is the mistake of a file that ends within an element.
func (d *document) cutOff(at int) *mistake {
	return mistaken(at, "it is cut off, and <%s> is never closed", d.nodes[d.open].name)
}

// closing is the length of the open element's end tag, if data starts with that.
func (d *document) closing(data []byte) int {
	name := d.nodes[d.open].name
	if len(data) < len(name)+3 || data[1] != '/' || data[0] != '<' || d.open == 0 || string(data[2:2+len(name)]) != string(name) {
		return 0
	} else if end := skipSpace(data, 2+len(name)); end < len(data) && data[end] == '>' {
		return end + 1
	}
	return 0
}

// close ends the open element, whose end tag starts rest.
func (d *document) close(rest []byte) {
	e := &d.nodes[d.open]
	if length := cap(e.value) - cap(rest); length > 0 && length < cap(e.value) && &e.value[:length+1][length] == &rest[0] {
		e.value = e.value[:length] // both tags stand in one text
	}
	for len(d.bindings) > 0 && d.bindings[len(d.bindings)-1].element == d.open {
		if d.declared != nil {
			d.declared[d.open] = append(d.declared[d.open], d.bindings[len(d.bindings)-1])
		}
		d.bindings = d.bindings[:len(d.bindings)-1]
	}
	e.end, d.open, d.depth = int32(len(d.nodes)), e.parent, d.depth-1
}

// add takes in one token.
func (d *document) add(kind token, text []byte) *mistake {
	switch kind {
	case textToken, cdataToken:
		if d.open == 0 && !isBlank(text) {
			return mistaken(skipSpace(text, 0), "%s stands outside the root element", column.Quote(string(bytes.TrimSpace(text))))
		} else if kind == cdataToken {
			return d.addText(text[len("<![CDATA["):len(text)-len("]]>")], literally)
		}
		return d.addText(text, inContent)
	case startToken, emptyToken:
		m := d.start(text)
		if m == nil && kind == emptyToken {
			d.close(nil)
		}
		return m
	case endToken:
		if d.open == 0 {
			return mistaken(0, "%s closes nothing", text)
		} else if d.closing(text) == 0 {
			return mistaken(0, "%s stands where </%s> should be", column.Quote(string(text)), d.nodes[d.open].name)
		}
		d.close(text)
	case doctypeToken:
		if d.rooted || d.entities != nil {
			return mistaken(0, "a DOCTYPE may only stand before the root element")
		}
		d.entities = entitiesOf(text)
	}
	return nil
}

func (d *document) push(kind xpath.NodeType, name []byte, colon int, value []byte) {
	d.nodes = append(d.nodes, node{})
	n := &d.nodes[len(d.nodes)-1] // filled in place, which is much faster than a copy
	n.kind, n.name, n.colon, n.value, n.parent, n.end = kind, name, int32(colon), value, d.open, int32(len(d.nodes))
}

// pushText adds to the open element's last text, if it ends with one.
func (d *document) pushText(text []byte) {
	switch last := &d.nodes[len(d.nodes)-1]; {
	case len(text) == 0:
	case last.kind != xpath.TextNode || last.parent != d.open:
		d.push(xpath.TextNode, nil, 0, text)
	case last.branches: // which for a text says that its bytes are its own
		last.value = append(last.value, text...)
	default:
		last.value, last.branches = slices.Concat(last.value, text), true
	}
}

func (d *document) start(tag []byte) *mistake {
	end, colon := skipName(tag, 1)
	switch {
	case end == 1:
		return mistaken(0, "a name should follow <; in a text it must be written as &lt;")
	case d.open == 0 && d.rooted:
		return mistaken(0, "<%s> is a second root element, and a file may have only one", tag[1:end])
	case d.depth >= column.MaxDepth:
		return &mistake{0, fmt.Sprintf("the elements nest more than %d deep, which is the most that is read", column.MaxDepth)}
	}
	element := int32(len(d.nodes))
	d.nodes[d.open].branches = true
	d.push(xpath.ElementNode, tag[1:end], colon, tag[len(tag):])
	d.nodes[element].end, d.open, d.depth, d.rooted = unclosed, element, d.depth+1, true
	if tag[end] != '>' {
		if m := d.attributes(tag, end); m != nil {
			return m
		}
	}
	e := &d.nodes[element]
	e.space = d.spaceOf(e.prefix())
	for i := int(element) + 1; i < len(d.nodes); i++ {
		if a := &d.nodes[i]; a.colon > 0 {
			a.space = d.spaceOf(a.prefix())
			e.isNil = e.isNil || a.space == instanceSpace && string(a.local()) == "nil" && (string(a.value) == "true" || string(a.value) == "1")
		}
	}
	return nil
}

// spaceOf returns a prefix's namespace. One that was never declared stands for itself.
func (d *document) spaceOf(prefix []byte) string {
	for i := len(d.bindings) - 1; i >= 0; i-- {
		if d.bindings[i].prefix == string(prefix) {
			return d.bindings[i].space
		}
	}
	switch string(prefix) {
	case "":
		return ""
	case "xml":
		return xmlSpace
	case "xsi":
		return instanceSpace
	}
	return string(prefix)
}

// The most attributes that an element may have, and namespaces that may be declared around it.
const maxAttributes, maxBindings = format.MaxColumns / 10, 1000

func (d *document) attributes(tag []byte, i int) *mistake {
	element := d.nodes[d.open].name
	var many map[string]bool
	for {
		from := skipSpace(tag, i)
		if rest := tag[from:]; string(rest) == ">" || string(rest) == "/>" {
			return nil
		}
		end, colon := skipName(tag, from)
		name, equals := tag[from:end], skipSpace(tag, end)
		if end == from || from == i {
			return mistaken(from, "%s stands where the tag <%s> should go on or end", column.Quote(string(tag[from:])), element)
		}
		quote := skipSpace(tag, equals+1)
		if tag[equals] != '=' || tag[quote] != '"' && tag[quote] != '\'' {
			return mistaken(from, "the attribute %s needs = and a value in quotes", name)
		}
		length := bytes.IndexByte(tag[quote+1:], tag[quote])
		if length < 0 {
			return mistaken(from, "the value of %s has no closing quote, or has a < that must be written as &lt;", name)
		}
		value, m := d.decode(tag[quote+1:quote+1+length], inAttribute)
		if m != nil {
			m.at += quote + 1
			return m
		}
		others := d.nodes[d.open+1:]
		switch i = quote + length + 2; {
		case len(others) == maxAttributes || len(d.bindings) == maxBindings:
			return &mistake{from, fmt.Sprintf("<%s> has more than %d attributes or %d namespaces, which is the most that is read", element, maxAttributes, maxBindings)}
		case string(name) == "xmlns" || starts(name, "xmlns:"):
			d.bindings = append(d.bindings, binding{string(name[min(len("xmlns:"), len(name)):]), string(value), d.open})
			continue
		}
		const few = 32 // the names after these are looked up
		twice := false
		for other := range others[:min(len(others), few)] {
			twice = twice || string(others[other].name) == string(name)
		}
		if len(others) == few {
			many = map[string]bool{string(name): true}
		} else if len(others) > few {
			twice, many[string(name)] = twice || many[string(name)], true
		}
		if twice {
			return mistaken(from, "<%s> has the attribute %s twice", element, name)
		}
		d.push(xpath.AttributeNode, name, colon, value)
	}
}

// ownText joins an element's own texts. That of any other node is its value.
func (d *document) ownText(n int32) (text []byte) {
	if d.nodes[n].kind != xpath.ElementNode {
		return d.nodes[n].value
	}
	for child := range d.within(n) {
		if c := &d.nodes[child]; c.kind == xpath.TextNode && text == nil {
			text = slices.Clip(c.value)
		} else if c.kind == xpath.TextNode {
			text = append(text, c.value...)
		}
	}
	return text
}

// isData reports whether a node is an element, or an attribute other than those that only speak to a validator.
func (n *node) isData() bool {
	return n.kind == xpath.ElementNode || n.kind == xpath.AttributeNode && (n.space != instanceSpace || string(n.local()) == "type")
}

// attribute returns the value of the attribute with a name, or "".
func (d *document) attribute(n int32, name string) string {
	for child := n + 1; child < d.endOf(n) && d.nodes[child].kind == xpath.AttributeNode; child++ {
		if string(d.nodes[child].name) == name {
			return string(d.nodes[child].value)
		}
	}
	return ""
}
