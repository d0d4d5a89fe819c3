package directory

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-ldap/ldap/v3"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/format"
	"sluice/dataflow/staged"
)

// An Action is what a record does to its entry.
type Action string

// The actions.
const (
	Add Action = "add"
	// Modify replaces the values of the record's attributes. A null takes the attribute away.
	Modify       Action = "modify"
	Upsert       Action = "upsert"
	AddValues    Action = "add-values"
	RemoveValues Action = "remove-values"
	Delete       Action = "delete"
)

// A Target changes an entry for each record, when the phase commits.
type Target struct {
	connect.Connection
	// Object is the one that writes, for messages.
	Object string
	Action Action
	// Classes are the object classes of a new entry, besides any that its record has.
	Classes []string

	// Layout is that of the records, and Name and Attributes are places in it. ValueOf must hold for each attribute.
	Layout column.Layout
	// Name has the distinguished name or, with a Parent, the value of the attribute that names the entry below that.
	Name       int
	Parent     string
	Attributes []int
}

// Part names the entries in a report.
func (t Target) Part() string {
	if t.Parent != "" {
		return fmt.Sprintf("%s in %v", t.Parent, t.Connection)
	}
	return fmt.Sprintf("entries of %v", t.Connection)
}

// Start joins the phase's changes to the directory, in a run.
func (t Target) Start(ctx context.Context, _ bool) (format.Session, error) {
	var edits []edit
	work, count := staged.WorkOf(ctx), 0
	return format.InTurn{
		Call: func(a *column.Arena, b *column.Batch) (format.Answer, error) {
			some, faults := t.edits(a, b, count+1)
			if count += b.Len; work != nil {
				edits = append(edits, some...)
			}
			return format.Answer{Faults: faults}, nil
		},
		Done: func() error {
			if work == nil {
				return nil
			}
			claim := staged.Claim{System: t.System(), Object: t.Object, Turn: staged.Transactions}
			changes, err := staged.Hold(work, claim, func() (*changeSet, error) { return &changeSet{Connection: t.Connection, object: t.Object}, nil })
			changes.edits = append(changes.edits, t.ordered(edits)...)
			return err
		},
	}, nil
}

// ordered adds an entry before those below it, and deletes it after them.
func (t Target) ordered(edits []edit) []edit {
	if direction, matters := map[Action]int{Add: 1, Upsert: 1, Delete: -1}[t.Action]; matters {
		slices.SortStableFunc(edits, func(a, b edit) int { return direction * (a.depth - b.depth) })
	}
	return edits
}

// An origin is a record, by its number, and the entry that it names.
type origin struct {
	target *Target
	record int
	dn     string
}

// An edit is what one record asks for.
type edit struct {
	origin
	// key is the same for all spellings of the name, which has depth parts.
	key   string
	depth int
	// attributes has one without values for a null.
	attributes []ldap.Attribute
}

// edits returns those of the records that have no fault.
func (t *Target) edits(a *column.Arena, b *column.Batch, first int) (edits []edit, faults []format.Fault) {
	values := make([]func(int) []string, len(t.Attributes))
	for n, c := range t.Attributes {
		values[n] = valuesOf(a, t.Layout[c], b.Columns[c])
	}
	naming, spell := b.Columns[t.Name], speller(t.Layout[t.Name])
	for i := range b.Len {
		e, err := edit{origin: origin{target: t, record: first + i}}, errors.New("it is empty, so it names no entry")
		if naming.String(i) != "" {
			if e.dn = spell(naming, i); t.Parent != "" {
				e.dn = t.Layout[t.Name].Name + "=" + InName(e.dn) + "," + t.Parent
			}
			e.key, e.depth, err = keyOf(e.dn)
		}
		if err != nil {
			faults = append(faults, format.Fault{Row: i, Field: t.Layout[t.Name].Name, Text: naming.String(i), Cause: err.Error()})
			continue
		}
		e.attributes = make([]ldap.Attribute, len(t.Attributes))
		for n, c := range t.Attributes {
			e.attributes[n] = ldap.Attribute{Type: t.Layout[c].Name, Vals: values[n](i)}
		}
		edits = append(edits, e)
	}
	return edits, faults
}

// valuesOf returns each record's values of an attribute. A null is none.
func valuesOf(a *column.Arena, field column.Field, v *column.Vector) func(row int) []string {
	item, _ := ValueOf(field)
	spell, ends := speller(item), []int32(nil)
	if field.Type.Kind == column.Collection {
		v, ends = column.Items(a, v)
		v, ends = column.FieldOf(a, v, 0), append([]int32{0}, ends...)
	}
	return func(row int) (values []string) {
		from, to := row, row+1
		if ends != nil {
			from, to = int(ends[row]), int(ends[row+1])
		}
		for i := from; i < to; i++ {
			if !v.IsNull(i) {
				values = append(values, spell(v, i))
			}
		}
		return values
	}
}
