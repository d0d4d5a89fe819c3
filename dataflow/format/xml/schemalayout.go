package xml

// This file makes a layout of an XSD.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/antchfx/xpath"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/nest"
)

// maxRecursion is how often a type is spelled out within itself. Below that it is XML text.
const maxRecursion = 3

// A content is what an element may hold.
type content struct {
	children []declared
	// places is where each step stands among the children, while they are gathered.
	places map[step]int
	// text is the type of its own text, if it has any.
	text  column.Type
	mixed bool
	// source is its complex type.
	source *part
}

func (c *content) add(d declared) {
	if i, known := c.places[d.step]; known {
		c.children[i].part, c.children[i].repeats = d.part, !d.attribute
	} else {
		c.places[d.step], c.children = len(c.children), append(c.children, d)
	}
}

func (c *content) keepAttributes() {
	children := c.children
	c.children, c.places = nil, map[step]int{}
	for _, d := range children {
		if d.attribute {
			c.add(d)
		}
	}
}

// A declared is an element or an attribute where it is used.
type declared struct {
	step
	*part
	repeats bool
}

// An expansion follows the references of a schema.
type expansion struct {
	*Schema
	*proposer
	steps  int
	within map[*part]int
	err    error
}

func (s *Schema) expansion(p *proposer) *expansion {
	return &expansion{Schema: s, proposer: p, within: map[*part]int{}}
}

func (e *expansion) fail(cause string, args ...any) {
	if e.err == nil {
		e.err = e.file.Errorf(0, cause, args...)
	}
}

// follow is find for a part that must be there.
func (e *expansion) follow(p *part, attribute string, tags ...string) *part {
	found := e.find(p, attribute, tags...)
	if found == nil && e.missing != nil {
		e.fail("%s is not declared, and %s is not loaded; put a copy beside the schema, and name that", column.Quote(p.attributes[attribute]), format.List(e.missing))
	} else if found == nil {
		e.fail("the %s %s is not declared", tags[0], column.Quote(p.attributes[attribute]))
	}
	return cmp.Or(found, new(part))
}

// gather adds what a part declares to a content.
func (e *expansion) gather(c *content, p *part, repeats bool, depth int) {
	if e.steps++; depth > column.MaxDepth || e.steps > 50*nest.MaxFields {
		e.fail("its types refer to each other without end, or give more than %d fields", nest.MaxFields)
	}
	most := p.attributes["maxOccurs"]
	if e.err != nil || most == "0" {
		return
	}
	repeats, c.mixed = repeats || most != "" && most != "1", c.mixed || p.attributes["mixed"] == "true"
	switch p.tag {
	case "element", "attribute":
		e.declare(c, p, repeats, depth)
		return
	case "group", "attributeGroup":
		if p.attributes["ref"] != "" {
			e.gather(c, e.follow(p, "ref", p.tag), repeats, depth+1)
		}
	case "extension", "restriction":
		e.named(c, p, "base", depth)
		if p.tag == "restriction" { // which lists its elements again
			c.keepAttributes()
		}
	case "fractionDigits":
		if places, err := strconv.Atoi(p.attributes["value"]); err == nil && c.text.Kind == column.Decimal && 0 <= places && places <= column.MaxDigits {
			c.text.Scale = places
		}
	case "list", "union":
		c.text = column.Text.Type()
		return
	case "annotation":
		return
	}
	for _, child := range p.children {
		e.gather(c, child, repeats, depth+1)
	}
}

func (e *expansion) declare(c *content, use *part, repeats bool, depth int) {
	p := use
	if use.spaces["ref"] == xmlSpace {
		p = &part{tag: use.tag, attributes: map[string]string{"name": use.attributes["ref"]}, target: xmlSpace}
	} else if use.attributes["ref"] != "" {
		p = e.follow(use, "ref", use.tag)
	}
	if p.attributes["abstract"] != "true" {
		c.add(declared{step{local: p.attributes["name"], space: p.target, attribute: use.tag == "attribute"}, p, repeats && use.tag == "element"})
	}
	for _, other := range e.substitutes {
		if use != p && e.find(other, "substitutionGroup", "element") == p {
			e.gather(c, &part{tag: "element", attributes: map[string]string{"ref": other.attributes["name"]}, spaces: map[string]string{"ref": other.target}}, repeats, depth+1)
		}
	}
}

var builtIn = map[string]column.Type{
	"decimal": column.Decimal.Type(), "unsignedLong": column.DecimalType(0), "float": column.Float.Type(), "double": column.Float.Type(),
	"boolean": column.Boolean.Type(), "date": column.Date.Type(), "time": column.Time.Type(), "dateTime": column.DateTime.Type(),
	"dateTimeStamp": column.Instant.Type(), "hexBinary": column.Binary.Type(), "anyType": {},
}

var wholeNumbers = []string{
	"integer", "long", "int", "short", "byte", "nonNegativeInteger", "positiveInteger", "nonPositiveInteger", "negativeInteger",
	"unsignedInt", "unsignedShort", "unsignedByte",
}

// named adds the type that an attribute names, if there is one.
func (e *expansion) named(c *content, p *part, attribute string, depth int) {
	name := p.attributes[attribute]
	switch t, known := builtIn[name]; {
	case name == "":
	case p.spaces[attribute] != schemaSpace:
		e.gather(c, e.follow(p, attribute, "complexType", "simpleType"), false, depth+1)
	case known:
		c.text = t
	case slices.Contains(wholeNumbers, name):
		c.text = column.Integer.Type()
	default:
		c.text = column.Text.Type()
	}
}

func (e *expansion) contentOf(p *part) content {
	c := content{places: map[step]int{}}
	e.named(&c, p, "type", 0)
	if c.source = p.child("complexType", "simpleType"); c.source != nil {
		e.gather(&c, c.source, false, 0)
	} else {
		c.source = e.find(p, "type", "complexType")
	}
	return c
}

// records is the path from a root element, through those that only wrap one other, to one that repeats. Without one it is the root.
func (s *Schema) records(root string) (string, error) {
	roots := s.globals[[2]string{"element", root}]
	if roots == nil {
		return "", s.file.Errorf(0, "it declares no element %s, which is the file's root", column.Quote(root))
	}
	e, path, p := s.expansion(nil), "/"+root, roots[0]
	for depth := range column.MaxDepth {
		inner := slices.DeleteFunc(e.contentOf(p).children, func(d declared) bool { return d.attribute && depth == 0 })
		if len(inner) != 1 || inner[0].attribute {
			break
		} else if path, p = path+"/"+inner[0].local, inner[0].part; inner[0].repeats {
			return path, e.err
		}
	}
	return "/" + root, e.err
}

// layout returns the fields of the records. Those that were seen in the file tell whether times have zones.
func (s *Schema) layout(records pattern, seen column.Layout, p *proposer) (column.Layout, error) {
	e := s.expansion(p)
	record := e.seek(records)
	if record == nil {
		e.fail("it declares no element at the path of the records")
		return nil, e.err
	}
	layout := e.fields(e.contentOf(record), seen, "")
	return layout, e.err
}

// seek finds the declaration that is nearest to a root, of those at a path.
func (e *expansion) seek(records pattern) *part {
	d, parts, seen := newDocument(), []*part{nil}, map[[2]*part]bool{}
	add := func(parent int, p *part) {
		if pair := [2]*part{parts[parent], p}; !seen[pair] {
			seen[pair], d.open, parts = true, int32(parent), append(parts, p)
			d.push(xpath.ElementNode, []byte(p.attributes["name"]), 0, nil)
			d.nodes[len(d.nodes)-1].space = p.target
		}
	}
	for _, global := range e.elements {
		add(0, global)
	}
	for n := 1; n < len(parts); n++ {
		if records.matches(d, int32(n)) {
			return parts[n]
		}
		for _, child := range e.Schema.expansion(nil).contentOf(parts[n]).children {
			if !child.attribute {
				add(n, child.part)
			}
		}
	}
	return nil
}

func (e *expansion) fields(c content, seen column.Layout, prefix string) column.Layout {
	e.within[c.source]++
	defer func() { e.within[c.source]-- }()
	if c.mixed && prefix != "" {
		c.keepAttributes()
	}
	slices.SortStableFunc(c.children, func(a, b declared) int { return int(column.Bool(b.attribute) - column.Bool(a.attribute)) })
	steps := make([]step, len(c.children))
	for i, child := range c.children {
		steps[i] = child.step
	}
	layout := e.namespaces.fieldsOf(steps)
	for i, child := range c.children {
		layout[i].Type = e.typeOf(child, typeIn(seen, layout[i].Name), prefix+layout[i].Name)
	}
	if c.mixed || c.text.Kind != column.Null || len(layout) == 0 {
		name := layout.UnusedName(column.BareName)
		layout = append(layout, column.Field{Name: name, Path: column.SelfPath, Type: textType(c, typeIn(seen, name))})
	}
	return layout
}

func (e *expansion) typeOf(d declared, seen column.Type, dotted string) column.Type {
	if e.steps += 49; e.err != nil {
		return column.Text.Type()
	}
	c := e.contentOf(d.part)
	if c.source != nil && e.within[c.source] == maxRecursion || strings.Count(dotted, ".") > column.MaxDepth/2 {
		e.Add(dotted, fmt.Sprintf("stays XML text, as its type stands within itself %d times, or too deep", maxRecursion))
		c = content{}
	}
	within := seen.Fields()
	if !seen.Kind.IsNested() {
		within = column.Layout{{Name: column.BareName, Type: seen}}
	}
	switch {
	case d.repeats:
		return column.CollectionType(e.fields(c, within, dotted+"."))
	case slices.ContainsFunc(c.children, func(child declared) bool { return child.attribute || !c.mixed }):
		return column.MemberType(e.fields(c, within, dotted+"."))
	}
	return textType(c, seen)
}

func typeIn(layout column.Layout, name string) column.Type {
	if i := layout.Index(name); i >= 0 {
		return layout[i].Type
	}
	return column.Type{}
}

func textType(c content, seen column.Type) column.Type {
	switch {
	case c.text.Kind == column.Null:
		return column.Text.Type()
	case c.text.Kind == column.DateTime && seen.Kind == column.Instant:
		return seen
	}
	return c.text
}
