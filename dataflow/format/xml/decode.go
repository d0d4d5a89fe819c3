package xml

import (
	"slices"
	"strings"

	"github.com/antchfx/xpath"

	"sluice/dataflow/column"
	"sluice/dataflow/format/nest"
)

// A route is a place within a record, with the fields that read what stands there.
type route struct {
	step
	path string // from the record, for messages

	leaves, members []*nest.Node
	// own are the leaves that read an element's own text, beside other fields.
	own         []*nest.Node
	collections []collection
	queries     []query

	children []*route
	byName   map[string][]*route
	first    *route // the child that came first last time
	follower *route // the sibling that followed this one last time
	// branches says that some field reads an element within it.
	branches bool
	// present says whether the parent of that visit has its very name.
	visit   int
	present bool
}

type collection struct {
	*nest.Node
	item *route
}

// A query reads what an XPath selects.
type query struct {
	*xpath.Expr
	field *nest.Node
	route *route
}

// A decoder reads records into a builder.
type decoder struct {
	*document
	*nest.Builder
	namespaces Namespaces
	reach      *reach
	visits     int
	// leftOut hears of what no field reads, and told has all that it has heard of.
	leftOut func(what string)
	told    map[*route]map[string]bool
}

// place gives some fields their routes, from one. Their paths have been checked.
func (d *decoder) place(r *route, layout column.Layout, fields []*nest.Node) {
	locators, _ := d.namespaces.locators(layout)
	for i, field := range fields {
		at := r
		for _, s := range locators[i].steps {
			at.branches = at.branches || !s.attribute
			at = at.child(s)
		}
		switch path := locators[i].xpath; {
		case path != "":
			compiled, _ := d.namespaces.compile(path)
			at = &route{path: strings.TrimPrefix(r.path+"/"+path, "/")}
			r.queries = append(r.queries, query{compiled, field, at})
		case at == r && !field.Type.Kind.IsNested():
			r.own = append(r.own, field)
			continue
		}
		d.assign(at, field)
	}
}

func (d *decoder) assign(r *route, field *nest.Node) {
	switch field.Type.Kind {
	case column.Member:
		r.members = append(r.members, field)
		d.place(r, field.Type.Fields(), field.Fields)
	case column.Collection:
		item := &route{path: r.path}
		d.assign(item, field.Item)
		r.collections = append(r.collections, collection{field, item})
	default:
		r.leaves = append(r.leaves, field)
	}
}

func (r *route) below(name string, attribute bool) string {
	if attribute {
		name = "@" + name
	}
	return strings.TrimPrefix(r.path+"/"+name, "/")
}

func (r *route) child(s step) *route {
	if i := slices.IndexFunc(r.byName[s.local], func(c *route) bool { return c.step == s }); i >= 0 {
		return r.byName[s.local][i]
	} else if r.byName == nil {
		r.byName = map[string][]*route{}
	}
	c := &route{step: s, path: r.below(s.local, s.attribute)}
	r.children, r.byName[s.local] = append(r.children, c), append(r.byName[s.local], c)
	slices.SortStableFunc(r.byName[s.local], func(a, b *route) int { return int(column.Bool(b.isQualified()) - column.Bool(a.isQualified())) })
	return c
}

func (s *step) isQualified() bool { return s.bound || s.prefix != "" }

// read takes a node into a row of the fields at a route.
func (d *decoder) read(r *route, n int32, row int) {
	e := &d.nodes[n]
	for _, leaf := range r.leaves {
		d.set(leaf, row, n, e.branches)
	}
	for _, c := range r.collections {
		if !c.Has(row) {
			c.Start(row)
		}
		d.read(c.item, n, c.Add(row))
	}
	if r.members == nil && r.children == nil && r.own == nil && r.queries == nil && (r.collections != nil || e.end == n+1 || d.nodes[n+1].kind != xpath.AttributeNode) {
		return
	}
	for _, member := range r.members {
		switch {
		case member.Has(row):
			member.Fail(row, string(e.value), repeated)
			return
		case e.isNil && r.own == nil && !d.hasData(n):
			member.SetNull(row)
		default:
			member.Set(row, 0)
		}
	}
	for _, leaf := range r.own {
		d.set(leaf, row, n, e.branches && !r.branches && r.queries == nil)
	}
	for _, q := range r.queries {
		d.ask(q, n, row)
	}
	d.readWithin(r, n, row)
}

const repeated = "it stands more than once; make the field a collection, or choose one with a path such as name[1]"

func (d *document) hasData(n int32) bool {
	for child := range d.within(n) {
		if d.nodes[child].isData() {
			return true
		}
	}
	return false
}

// set gives a leaf a node's own text, or with whole the markup within it.
func (d *decoder) set(leaf *nest.Node, row int, n int32, whole bool) {
	e := &d.nodes[n]
	text, element := e.value, e.kind == xpath.ElementNode
	if element && !whole {
		text = d.ownText(n)
	}
	switch {
	case leaf.Has(row):
		leaf.Fail(row, string(text), repeated)
	case element && (e.isNil || e.branches) && isBlank(text):
		leaf.SetNull(row)
	default:
		leaf.Set(row, d.Keep(text))
	}
}

func (d *decoder) ask(q query, n int32, row int) {
	nodes, value, err := d.evaluate(q.Expr, n)
	switch {
	case err != nil:
		q.field.Fail(row, "", err.Error())
	case value != nil && q.field.Type.Kind.IsNested():
		q.field.Fail(row, *value, "its path gives a value, and not elements")
	case value != nil && !q.field.Has(row):
		q.field.Set(row, d.Keep([]byte(*value)))
	}
	for _, found := range nodes {
		d.read(q.route, found, row)
	}
}

func (d *decoder) readWithin(r *route, n int32, row int) {
	d.visits++
	visit, likely, whole := d.visits, &r.first, r.leaves != nil || r.collections != nil || r.own != nil && !r.branches
	for child, end := n+1, d.endOf(n); child < end; child = d.nodes[child].end {
		c := &d.nodes[child]
		if c.kind == xpath.TextNode {
			if !whole && r.own == nil && !isBlank(c.value) && r.queries == nil {
				d.omit(r, c)
			}
			continue
		}
		at := *likely
		if at == nil || !at.is(c) {
			if at = d.find(r, child, likely, visit); at == nil {
				if c.isData() && r.collections == nil && (!whole || c.kind == xpath.AttributeNode) && !d.reach.covers(c) {
					d.omit(r, c)
				}
				continue
			}
		}
		likely = &at.follower
		d.read(at, child, row)
	}
}

// find returns a node's route. One that it only resembles counts if no sibling has the very name.
func (d *decoder) find(r *route, n int32, likely **route, visit int) *route {
	c := &d.nodes[n]
	namesakes := r.byName[string(c.local())]
	for i, at := range namesakes {
		if at.is(c) {
			if i == 0 || at.isQualified() || !namesakes[0].isQualified() {
				*likely = at
			}
			return at
		}
	}
	if !c.isData() {
		return nil
	}
	for _, at := range r.children {
		if len(at.local) != len(c.local()) || !at.resembles(c) {
			continue
		}
		if at.visit != visit {
			at.visit, at.present = visit, false
			for sibling := range d.within(c.parent) {
				at.present = at.present || at.is(&d.nodes[sibling])
			}
		}
		if !at.present {
			return at
		}
	}
	return nil
}

func (d *decoder) omit(r *route, c *node) {
	if d.told[r][string(c.name)] {
		return
	} else if d.told[r] == nil {
		d.told[r] = map[string]bool{}
	}
	switch d.told[r][string(c.name)] = true; c.kind {
	case xpath.TextNode:
		d.leftOut("the text within " + column.Quote(string(d.nodes[c.parent].name)))
	case xpath.AttributeNode:
		d.leftOut("the attribute " + column.Quote(r.below(string(c.name), true)))
	default:
		d.leftOut("the element " + column.Quote(r.below(string(c.name), false)))
	}
}
