package directory

// LDAP has no transactions that every server knows. This file makes a phase's
// changes one by one, just before it commits, and takes them back if anything fails.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-ldap/ldap/v3"

	"sluice/dataflow/connect"
)

// A changeSet is all that a phase changes in one directory.
type changeSet struct {
	connect.Connection
	// object is the one that messages name by themselves.
	object string
	edits  []edit

	client *client
	schema Schema
	// applied is empty once they are committed.
	applied []applied
	// doubtful is the entry whose change got no answer.
	doubtful string
}

// An applied change knows how to take itself back.
type applied struct {
	dn   string
	undo func(*ldap.Conn) error
	// loss says what the undoing cannot bring back.
	loss string
}

// Prepare makes the changes.
func (s *changeSet) Prepare(ctx context.Context) (err error) {
	if len(s.edits) == 0 {
		return nil
	} else if s.client, err = open(ctx, s.Connection); err != nil {
		s.client = nil
		return err
	} else if s.schema, err = s.client.schema(ctx); err != nil {
		return err
	}
	// A change that is under way gets a moment to end, so that Stop leaves none in doubt.
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, cancel) })()
	for i, e := range s.edits {
		if err = s.apply(patient, e); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil && e.target.Object != s.object {
			return fmt.Errorf("record %d of %s, %s: %w", e.record, e.target.Object, e.dn, err)
		} else if err != nil {
			return fmt.Errorf("record %d, %s: %w", e.record, e.dn, err)
		}
		s.edits[i] = edit{}
	}
	return nil
}

func (s *changeSet) apply(ctx context.Context, e edit) error {
	switch e.target.Action {
	case Add:
		return s.add(ctx, e)
	case Delete:
		return s.delete(ctx, e.dn)
	case AddValues:
		return s.changeValues(ctx, e, ldap.AddAttribute, ldap.DeleteAttribute)
	case RemoveValues:
		return s.changeValues(ctx, e, ldap.DeleteAttribute, ldap.AddAttribute)
	}
	err := s.modify(ctx, e)
	if e.target.Action == Upsert && refusedWith(err, ldap.LDAPResultNoSuchObject) {
		return s.add(ctx, e)
	}
	return err
}

// send makes one change, and notes how to undo it.
func (s *changeSet) send(ctx context.Context, change func(*ldap.Conn) error, done applied) error {
	err := s.client.do(ctx, func() error { return change(s.client.conn) })
	if _, refused := errors.AsType[refusal](err); err == nil {
		s.applied = append(s.applied, done)
	} else if !refused {
		s.doubtful = done.dn
	}
	return err
}

func given(attributes []ldap.Attribute) []ldap.Attribute {
	return slices.DeleteFunc(slices.Clone(attributes), func(a ldap.Attribute) bool { return len(a.Vals) == 0 })
}

func (s *changeSet) add(ctx context.Context, e edit) error {
	request := &ldap.AddRequest{DN: e.dn, Attributes: given(e.attributes)}
	for _, class := range e.target.Classes {
		i := slices.IndexFunc(request.Attributes, func(a ldap.Attribute) bool { return strings.EqualFold(a.Type, "objectClass") })
		if i < 0 {
			request.Attribute("objectClass", []string{class})
		} else if own := &request.Attributes[i].Vals; !slices.ContainsFunc(*own, func(name string) bool { return strings.EqualFold(name, class) }) {
			*own = append(*own, class)
		}
	}
	dn := e.dn
	return s.send(ctx, func(c *ldap.Conn) error { return c.Add(request) }, applied{dn: dn, undo: func(c *ldap.Conn) error { return c.Del(&ldap.DelRequest{DN: dn}) }})
}

func (s *changeSet) delete(ctx context.Context, dn string) error {
	old, err := s.client.read(ctx, dn, anyEntry)
	if err != nil {
		return err
	} else if old == nil {
		return errors.New("this user cannot read the entry, so it could not be put back if the run fails")
	}
	again := &ldap.AddRequest{DN: old.DN}
	for _, attribute := range old.Attributes {
		again.Attribute(attribute.Name, attribute.Values)
	}
	return s.send(ctx, func(c *ldap.Conn) error { return c.Del(&ldap.DelRequest{DN: dn}) }, applied{dn, func(c *ldap.Conn) error { return c.Add(again) },
		"deleted and added again, without the server's own attributes, such as entryUUID, and any that this user cannot read"})
}

func modification(dn string, operation uint, attributes []ldap.Attribute) func(*ldap.Conn) error {
	return func(c *ldap.Conn) error {
		request := &ldap.ModifyRequest{DN: dn}
		for _, attribute := range attributes {
			request.Changes = append(request.Changes, ldap.Change{Operation: operation, Modification: ldap.PartialAttribute(attribute)})
		}
		if len(attributes) == 0 {
			return nil
		}
		return c.Modify(request)
	}
}

// changeValues leaves nulls out, as to remove no values would remove them all.
func (s *changeSet) changeValues(ctx context.Context, e edit, operation, reverse uint) error {
	attributes := given(e.attributes)
	return s.send(ctx, modification(e.dn, operation, attributes), applied{dn: e.dn, undo: modification(e.dn, reverse, attributes)})
}

// modify replaces only the attributes that differ.
func (s *changeSet) modify(ctx context.Context, e edit) error {
	old, hidden, err := s.valuesNow(ctx, e)
	if err != nil {
		return err
	}
	var changed, before []ldap.Attribute
	for i, attribute := range e.attributes {
		if slices.Contains(hidden, attribute.Type) {
			changed = append(changed, attribute)
		} else if !slices.Equal(attribute.Vals, old[i].Vals) {
			changed, before = append(changed, attribute), append(before, old[i])
		}
	}
	done := applied{dn: e.dn, undo: modification(e.dn, ldap.ReplaceAttribute, before)}
	if len(changed) == 0 {
		return nil
	} else if hidden != nil {
		done.loss = "left with the new " + strings.Join(hidden, " and ") + ", as this user cannot read the old"
	}
	return s.send(ctx, modification(e.dn, ldap.ReplaceAttribute, changed), done)
}

// valuesNow reads the attributes that an edit has. One that does not come may be absent or hidden,
// and only of an absent one does a server agree that it is not present.
func (s *changeSet) valuesNow(ctx context.Context, e edit) (old []ldap.Attribute, hidden []string, err error) {
	var names []string
	for _, attribute := range e.attributes {
		names = append(names, attribute.Type)
	}
	entry, err := s.client.read(ctx, e.dn, anyEntry, names...)
	if entry == nil || err != nil {
		return make([]ldap.Attribute, len(names)), names, err
	}
	values := map[string][]string{}
	for _, attribute := range entry.Attributes {
		values[s.schema.key(attribute.Name)] = append(values[s.schema.key(attribute.Name)], attribute.Values...)
	}
	for _, name := range names {
		if old = append(old, ldap.Attribute{Type: name, Vals: values[s.schema.key(name)]}); old[len(old)-1].Vals == nil {
			hidden = append(hidden, name)
		}
	}
	lacks := func(names ...string) bool {
		entry, err := s.client.read(ctx, e.dn, "(&(!("+strings.Join(names, "=*))(!(")+"=*)))", NoAttribute)
		return entry != nil && err == nil
	}
	if hidden == nil || lacks(hidden...) {
		return old, nil, nil
	}
	return old, slices.DeleteFunc(hidden, func(name string) bool { return lacks(name) }), nil
}

// Commit lets the changes stand.
func (s *changeSet) Commit(context.Context) error {
	s.applied = nil
	return nil
}

// Close undoes the changes from the last, and says which are left.
func (s *changeSet) Close() error {
	if s.client != nil {
		s.client.Close()
	}
	var left leftovers
	if s.doubtful != "" {
		left.add("may or may not be changed, as no answer came", s.doubtful)
	}
	if len(s.applied) == 0 {
		return left.err()
	}
	ctx := context.Background()
	c, lost := open(ctx, s.Connection) // the first login may be cut
	if lost == nil {
		defer c.Close()
	}
	for _, change := range slices.Backward(s.applied) {
		err := lost
		if err == nil {
			err = c.do(ctx, func() error { return change.undo(c.conn) })
		}
		if _, refused := errors.AsType[refusal](err); err != nil && !refused {
			lost = err
		}
		if err != nil {
			left.add("still changed ("+err.Error()+")", change.dn)
		} else if change.loss != "" {
			left.add(change.loss, change.dn)
		}
	}
	return left.err()
}

// leftovers are the entries that are not as they were, by how.
type leftovers struct {
	ways    []string
	entries map[string][]string
}

func (l *leftovers) add(how, dn string) {
	if l.entries == nil {
		l.entries = map[string][]string{}
	}
	if l.entries[how] = append(l.entries[how], dn); len(l.entries[how]) == 1 {
		l.ways = append(l.ways, how)
	}
}

// err names a few entries whole, and many by their count and their ends.
func (l *leftovers) err() error {
	const most = 20
	var sentences []string
	for _, how := range l.ways {
		dns := l.entries[how]
		slices.Reverse(dns)
		which := strings.Join(dns, " and ")
		if len(dns) > most {
			which = fmt.Sprintf("%d entries, from %s to %s in the order of the changes", len(dns), dns[0], dns[len(dns)-1])
		}
		sentences = append(sentences, how+": "+which)
	}
	if sentences == nil {
		return nil
	}
	return errors.New(strings.Join(sentences, "; "))
}
