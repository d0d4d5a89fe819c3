package component

import (
	"slices"
)

var _ = declare[reconcile](Kind{
	Name: "reconcile", Title: "Reconcile", Group: Transformations, Page: "Comparison",
	Help:    "Compares two versions of some records by key. The last field, change, tells whether a record is unchanged, changed, deleted (only in the first input) or inserted (only in the second). Fields are matched by name.",
	Aliases: []string{"compare", "diff", "changes", "delta"},
	Inputs:  []string{"first", "second"},
	Example: Example{
		Inputs:   []string{"id,state\n1,open\n2,open\n3,open\n", "id,state\n1,open\n2,closed\n4,open\n"},
		Settings: "keys: [id]\nrecords: [changed, deleted, inserted]",
		Result:   "id,state_1,state_2,state_changed,change\n2,open,closed,true,changed\n3,open,,true,deleted\n4,,open,true,inserted\n",
	},
})

type reconcile struct {
	Keys       []FieldName      `key:"keys" label:"Key fields" required:"true" help:"The fields, in both inputs, that identify a record. One that repeats in an input gets a warning, and is compared with each of its matches."`
	Compare    []FieldName      `key:"compare" label:"Fields to compare" help:"Left out, all that both inputs have."`
	OutputType reconcileOutput  `key:"output_type" label:"Output type" default:"side-by-side" help:"Side by side, each field is there as name_1 and name_2, and a compared one also as name_changed. The original layout has one survivor for each field, and may add the collection changes, with each changed field's name and both its values as text."`
	Records    []change         `key:"records" label:"Record filter" help:"Which records to hand on. Left out, all."`
	Items      []change         `key:"items" label:"Inner node filter" help:"Which items of the collections to hand on. Left out, all."`
	ItemKeys   []itemKeys       `key:"item_keys" label:"Keys of items" help:"The items of a collection are compared one by one, and get a field change, if it has a row here, or with an inner node filter or the collection of changes. Without keys they match if they are equal, in any order."`
	Fields     []reconcileField `key:"fields" label:"Survivor values" when:"output_type!=side-by-side" help:"One row for each field that should not take the second value. A record on one side only keeps its values, unless an expression says otherwise."`
	SortFirst  bool             `key:"sort_first" label:"Sort first input" help:"Puts the output in key order, up to the inserted records."`
	SortSecond bool             `key:"sort_second" label:"Sort second input" help:"Puts the inserted records in key order."`
	matching
}

type itemKeys struct {
	Collection FieldName   `key:"collection" label:"Collection" input:"nested" required:"true" help:"Such as Orders, or Orders/Details."`
	Keys       []FieldName `key:"keys" label:"Keys" input:"=collection" required:"true" help:"The fields that identify an item."`
}

type reconcileField struct {
	Field      FieldName     `key:"field" label:"Field" required:"true" help:"A field that both inputs have."`
	Survivor   survivorValue `key:"survivor" label:"Survivor value" default:"second" help:"Which value is kept."`
	Expression Expression    `key:"expression" label:"Expression" names:"$First,$Second" required:"true" when:"survivor=expression" help:"The value. $First and $Second are this field's, and name_1 and name_2 any field's."`
}

type (
	reconcileOutput string
	change          string
	survivorValue   string
)

func (reconcileOutput) Choices() []Choice {
	return choices("side-by-side", "Side by side, with change flags", "original", "Original layout", "changed-elements", "Original layout, with a collection of changes")
}

func (change) Choices() []Choice {
	return choices("unchanged", "Unchanged", "changed", "Changed", "deleted", "Only in the first input", "inserted", "Only in the second input")
}

func (survivorValue) Choices() []Choice {
	return choices("second", "Second", "first", "First", "first-if-not-null", "First if not null, otherwise second",
		"second-if-not-null", "Second if not null, otherwise first", "higher", "Higher", "lower", "Lower", "expression", "Expression")
}

func (r reconcile) summary() string { return "by " + names(r.Keys) }

func (reconcile) prepare(b *Builder) { b.offerNested(b.Input("first")) }

func (r reconcile) lower(b *Builder) {
	first, second := b.Input("first"), b.Input("second")
	secondKeys := b.sameNamed(slices.Concat(r.Keys, r.Compare), second, "second")
	layout := b.commonLayout("from", b.ports.Inputs, [][]Field{first.Fields, second.Fields})
	if b.Failed() {
		return
	}
	b.noticeNearNames(layout)
	first, present := b.value(first, "", truth(true))
	p := r.pair(b, first, second, first.Named(r.Keys), secondKeys[:len(r.Keys)])
	p.KeepLeft, p.KeepRight = true, true
	p.left, p.right = r.warnOfRepeats(b, p.left, p.LeftKeys, "first"), r.warnOfRepeats(b, p.right, p.RightKeys, "second")
	if r.SortFirst {
		p.left = r.sorted(b, p.left, p.LeftKeys)
	}
	if r.SortSecond {
		p.right = r.sorted(b, p.right, p.RightKeys)
	}
	j := b.join(p)
	c := reconciliation{reconcile: r, b: b, inFirst: isNotNull(present.Value()), inSecond: j.matched}
	fields, status := c.compare(layout, j.left.values(), j.right.values())
	s, statusField := b.value(j.left, "change", status)
	if len(r.Records) > 0 {
		s, _ = b.Split(s, isAmong(statusField.Value(), r.Records))
	}
	if !b.Failed() {
		b.Output("", b.projectValues(s, fields).Adding(statusField))
	}
}

// warnOfRepeats marks each record whose key an earlier one has: both could pass for unchanged.
func (r reconcile) warnOfRepeats(b *Builder, s Stream, keys []int, input string) Stream {
	s, rank := b.rank(s, keys)
	return b.mark(s, call(">", rank, integer(1)), warning, "", "the key %s occurs more than once in the "+input+" input", s.Named(r.Keys))
}
