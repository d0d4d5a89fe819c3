package directory

// LDAP has no transactions that every server knows. This file makes a phase's
// changes just before it commits, and notes for each how to take it back.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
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

	mutex sync.Mutex
	// applied is empty once they are committed.
	applied []applied
	// doubtful are those that got no answer.
	doubtful []applied
}

// An applied change knows how to take itself back.
type applied struct {
	origin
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
	for edits := s.edits; len(edits) > 0 && err == nil; {
		wave := edits[:independent(edits)]
		err = cmp.Or(s.applyAll(patient, wave), ctx.Err())
		edits = edits[len(wave):]
		clear(wave)
	}
	return cmp.Or(ctx.Err(), err)
}

// independent counts the first few edits that are about different entries of one level.
func independent(edits []edit) (n int) {
	const most = 32
	for n = 1; n < min(len(edits), most); n++ {
		next := edits[n]
		if slices.ContainsFunc(edits[:n], func(e edit) bool { return e.target != next.target || e.depth != next.depth || e.key == next.key }) {
			break
		}
	}
	return n
}

// applyAll has some edits under way at once, as each is mostly waiting. One that is
// refused is tried again alone, since the server's rules may have needed another first.
func (s *changeSet) applyAll(ctx context.Context, wave []edit) error {
	errs := make([]error, len(wave))
	var workers sync.WaitGroup
	for i, e := range wave {
		workers.Go(func() { errs[i] = s.apply(ctx, e) })
	}
	workers.Wait()
	for i, e := range wave {
		if _, refused := errors.AsType[refusal](errs[i]); refused && len(wave) > 1 {
			errs[i] = s.apply(ctx, e)
		}
		if errs[i] != nil && e.target.Object != s.object {
			return fmt.Errorf("record %d of %s, %s: %w", e.record, e.target.Object, e.dn, errs[i])
		} else if errs[i] != nil {
			return fmt.Errorf("record %d, %s: %w", e.record, e.dn, errs[i])
		}
	}
	return nil
}

func (s *changeSet) apply(ctx context.Context, e edit) error {
	switch e.target.Action {
	case Add:
		return s.add(ctx, e)
	case Delete:
		return s.delete(ctx, e.origin)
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
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if _, refused := errors.AsType[refusal](err); err == nil {
		s.applied = append(s.applied, done)
	} else if !refused {
		s.doubtful = append(s.doubtful, done)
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
	return s.send(ctx, func(c *ldap.Conn) error { return c.Add(request) }, applied{origin: e.origin, undo: func(c *ldap.Conn) error { return c.Del(&ldap.DelRequest{DN: dn}) }})
}

func (s *changeSet) delete(ctx context.Context, of origin) error {
	dn := of.dn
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
	return s.send(ctx, func(c *ldap.Conn) error { return c.Del(&ldap.DelRequest{DN: dn}) }, applied{of, func(c *ldap.Conn) error { return c.Add(again) },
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
	return s.send(ctx, modification(e.dn, operation, attributes), applied{origin: e.origin, undo: modification(e.dn, reverse, attributes)})
}

// modify replaces only the attributes that differ.
func (s *changeSet) modify(ctx context.Context, e edit) error {
	if i := slices.Index(e.target.Attributes, e.target.Name); i >= 0 { // the entry has that value, and perhaps others
		e.attributes = slices.Delete(slices.Clone(e.attributes), i, i+1)
	}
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
	done := applied{origin: e.origin, undo: modification(e.dn, ldap.ReplaceAttribute, before)}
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
	entry, err := s.client.read(ctx, e.dn, anyEntry, append(names, NoAttribute)...)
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
