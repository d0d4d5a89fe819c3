package component

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

var _ = declare[treeJoin](Kind{
	Name: "tree-join", Title: "Tree Join", Group: Transformations, Page: "Tree",
	Help:      "Puts the records of other inputs under those of a parent, as collections or members, by keys and to any depth. Every parent is handed on, in order, with its items in theirs.",
	Aliases:   []string{"nest", "hierarchy", "parent child", "group into"},
	Inputs:    []string{parentInput, "child"},
	MorePorts: "Besides `parent` it takes any number of inputs, under the names that `from` gives them. The output `unmatched-NAME` has an input's records that found no parent.",
	Example: Example{
		Inputs:   []string{"id,name\n1,Ana\n2,Bo\n", "id,item\n1,bolt\n1,nut\n"},
		Settings: "nodes:\n  - {input: child, name: orders, keys: [id]}",
		Result:   "id,name,orders\n1,Ana,\"[{\"\"id\"\":1,\"\"item\"\":\"\"bolt\"\"},{\"\"id\"\":1,\"\"item\"\":\"\"nut\"\"}]\"\n2,Bo,[]\n",
	},
})

const parentInput = "parent"

type treeJoin struct {
	Nodes []treeNode `key:"nodes" label:"Members and collections" required:"true" help:"One row for each input besides the parent."`
	matching
	inDatabase
}

type treeNode struct {
	Input      string      `key:"input" label:"Input" required:"true" help:"The input whose records it holds."`
	Name       string      `key:"name" label:"Name" help:"The field that it becomes. Left out, it is named like the input."`
	As         nodeShape   `key:"as" label:"As" default:"collection" help:"A collection holds all the matches, or none. A member holds one, or is null, and its parent is repeated for each further match."`
	Under      string      `key:"under" label:"Under" default:"parent" help:"The input whose records get it."`
	Keys       []FieldName `key:"keys" label:"Its keys" input:"=input" members:"true" required:"true" help:"The fields that name the parent."`
	ParentKeys []FieldName `key:"parent_keys" label:"The parent's keys" input:"=under" members:"true" help:"Left out, those of the same names."`
	DropKeys   bool        `key:"drop_keys" label:"Drop keys" help:"Leaves its keys out of its items, as the parent has them."`
	Presorted  bool        `key:"presorted" label:"Presorted" help:"Promises that the input and its parent are in the order of their keys, ascending with nulls last, so that neither is held in memory. A broken promise stops the run."`
}

type nodeShape string

func (nodeShape) Choices() []Choice { return choices("collection", "Collection", "member", "Member") }

func (t treeJoin) summary() string {
	return listed(t.Nodes, func(n treeNode) string { return cmp.Or(n.Name, n.Input) })
}

func (t treeJoin) ports(p *Ports, object *dataflow.Object, _ *Environment) {
	names := []string{parentInput}
	for _, node := range t.Nodes {
		names = append(names, node.Input)
	}
	for _, link := range object.From {
		names = append(names, link.Input)
	}
	if names = portNames(names); len(names) > 1 {
		p.Inputs = names
	}
	for n := 2; p.Spare == "" || slices.Contains(p.Inputs, p.Spare); n++ {
		p.Spare = fmt.Sprint("child-", n)
	}
	for _, input := range p.Inputs[1:] {
		p.Outputs = append(p.Outputs, "unmatched-"+input)
	}
}

// propose puts each input under the earlier one with which it shares the most likely key.
func (t treeJoin) propose(b *Builder) {
	b.Offer("nodes.input", b.ports.Inputs[1:])
	b.Offer("nodes.under", b.ports.Inputs)
	var rows []dataflow.Value
	for i, input := range b.ports.Inputs[1:] {
		link, _ := b.object.Link(input)
		row := dataflow.Value{}.With("input", dataflow.Text(input)).With("name", dataflow.Text(link.From.Object))
		for _, above := range b.ports.Inputs[:i+1] {
			if key := likelyKey(b.Input(above), b.Input(input)); key != "" {
				if row = row.With("keys", dataflow.ListOf(LiteralValue(key))); above != parentInput {
					row = row.With("under", dataflow.Text(above))
				}
				break
			}
		}
		rows = append(rows, row)
	}
	b.Propose("nodes", dataflow.ListOf(rows...))
}

// likelyKey is the first field of a parent that its child has too, if that is its very first or is named like a key.
func likelyKey(parent, child Stream) string {
	for i, field := range parent.Fields {
		name := strings.ToLower(field.Name)
		if _, shared := child.Find(field.Name); shared && (i == 0 || strings.HasSuffix(name, "id") || strings.HasSuffix(name, "key")) {
			return field.Name
		}
	}
	return ""
}

func (t treeJoin) lower(b *Builder) {
	s := t.grow(b, b.inputs)
	if t.pushes(b) && !b.Failed() {
		unmatched := maps.Clone(b.result.Outputs)
		s = t.grow(b, t.matchedInDatabase(b))
		maps.Copy(b.result.Outputs, unmatched)
	}
	if s.Known() {
		b.Output("", s)
	}
}

// grow returns the tree of some inputs, and hands on their unmatched records.
func (t treeJoin) grow(b *Builder, inputs map[string]Stream) Stream {
	placed := map[string]bool{parentInput: true}
	var tree func(input string) Stream
	tree = func(input string) Stream {
		s := inputs[input]
		for _, node := range t.Nodes {
			if node.Under != input {
				continue
			} else if placed[node.Input] {
				b.Problem("nodes", "the input %s has a place in the tree already", node.Input)
				continue
			}
			placed[node.Input] = true
			s = t.attach(b, s, tree(node.Input), node)
		}
		return s
	}
	b.checkPortNames("nodes", rowValues(t.Nodes, func(n treeNode) string { return n.Input }), parentInput)
	if b.Failed() {
		return Stream{}
	}
	s := tree(parentInput)
	for _, input := range b.ports.Inputs {
		if !placed[input] {
			b.Problem("nodes", "the input %s needs a row that puts it under %s, or under an input that is", input, parentInput)
		}
	}
	return s
}

func (n treeNode) parentKeys(b *Builder, parent Stream) []Field {
	if n.ParentKeys == nil {
		return b.sameNamed(n.Keys, parent, n.Under)
	}
	return parent.Named(n.ParentKeys)
}

func (t treeJoin) attach(b *Builder, parent, child Stream, node treeNode) Stream {
	parentKeys := node.parentKeys(b, parent)
	name, fields := cmp.Or(node.Name, node.Input), child.Fields
	if node.DropKeys {
		fields = child.Without(node.Keys...)
	}
	if len(parentKeys) != len(node.Keys) {
		b.Problem("nodes", "%s has %d keys, and its parent %d", name, len(node.Keys), len(parentKeys))
	} else if parent.index(name) >= 0 {
		b.Problem("nodes", "%s has a field %s already; give the node another name", node.Under, column.Quote(name))
	}
	if b.Failed() {
		return parent
	}
	p := presortedInputs{node.Presorted}.keep(b, t.matching, t.pair(b, parent, child, parentKeys, child.Named(node.Keys)), "the input "+node.Under, "the input "+node.Input)
	defer func() { b.presorted = nil }()
	p.KeepLeft = true
	if node.As == "member" {
		p.right = b.project(p.right, plan.Formula{Field: name, Value: Stream{Fields: fields}.values().member(b)})
		p.Unmatched, p.Repeats, p.Right = true, plan.WarnOfRepeats, "the input "+node.Input
		j := b.join(p)
		b.Output("unmatched-"+node.Input, child.At(j.unmatchedRight.Port))
		return j.left.With(j.right.Fields[0])
	}
	// The records without a parent are found apart from the groups, which would lose their order and their marks.
	orphans := b.join(pairing{
		left: p.right, right: Stream{Port: p.left.Port},
		Join: plan.Join{LeftKeys: p.RightKeys, RightKeys: p.LeftKeys, NullsEqual: p.NullsEqual, Pick: plan.FirstMatch, Informs: true},
	})
	b.Output("unmatched-"+node.Input, child.At(orphans.unmatchedLeft.Port))
	items, one := b.value(p.right, name, expr.Collection(Stream{Fields: fields}.values().member(b)))
	op := plan.Aggregate{Keys: p.RightKeys, Measures: []plan.Measure{{Field: name, Function: plan.Concatenate, Column: one.Column}}}
	for i, key := range op.Keys {
		op.Measures = append(op.Measures, plan.Measure{Function: plan.First, Column: key})
		p.RightKeys = append(p.RightKeys[:i:i], i+1)
	}
	p.right = b.aggregate(items, op)
	p.right.Fields = p.right.Fields[:1]
	j := b.join(p)
	s, collection := b.value(j.left, name, call("Coalesce", j.right.Fields[0].Value(), expr.Collection(expr.Null(one.Type.Item()))))
	return s.With(collection)
}
