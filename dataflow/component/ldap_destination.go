package component

import (
	"cmp"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/directory"
	"sluice/dataflow/plan"
)

var _ = declare[ldapDestination](Kind{
	Name: "ldap-destination", Title: "LDAP Destination", Group: Destinations, Page: "Entries",
	Help: "Adds, modifies or deletes an entry of a directory for each record. Each field is an attribute, and a collection gives several values. " +
		"Nothing changes before the phase commits. If the server then refuses one change, the run fails and the others are undone.",
	Aliases: []string{"directory", "Active Directory", "LDAPWriter", "LDAP_WRITER"},
	Example: Example{
		Server: "LDAP", Made: "ldap-source", MadeWith: "connection: server\nbase: dc=example,dc=org\nfilter: objectClass=room\nattributes: [roomNumber]",
		Inputs:   []string{"cn,roomNumber\nLibrary,2b\n\"Stores, north\",1a\n"},
		Settings: "connection: server\naction: add\nname_from: cn\nparent: dc=example,dc=org\nobject_classes: [room]",
		Result:   "dn,roomNumber\n\"cn=Library,dc=example,dc=org\",2b\n\"cn=Stores\\2C north,dc=example,dc=org\",1a\n",
	},
})

type ldapDestination struct {
	Connection ConnectionName `key:"connection" label:"Connection" required:"true" family:"directory" help:"The directory's name, or an address such as ldap://cn=ana,dc=example,dc=org@ldap.example.org."`
	Action     entryAction    `key:"action" label:"Action" default:"add" help:"To modify replaces the values of the attributes that arrive, and a null takes one away. Otherwise a null does nothing."`
	Classes    []string       `key:"object_classes" label:"Object classes" when:"action=add,upsert" help:"Those of a new entry, besides any in a field objectClass."`

	DNFrom   FieldName `key:"dn_from" label:"Distinguished name from" section:"Which entry" help:"The field that has it whole. Left out, it is the field dn."`
	NameFrom FieldName `key:"name_from" label:"Or name it by" help:"The field of the attribute that names the entry below its parent, such as uid. Its value may hold any characters."`
	Parent   string    `key:"parent" label:"Below" help:"The distinguished name of that parent. A parameter after a = is one value, whatever it holds."`
}

type entryAction directory.Action

func (entryAction) Choices() []Choice {
	return choices("add", "Add", "modify", "Modify", "upsert", "Modify, or add if it is missing", "add-values", "Add values", "remove-values", "Remove values", "delete", "Delete")
}

func (l ldapDestination) summary() string {
	return strings.TrimSpace(string(l.Action) + " " + l.Parent)
}

func (l ldapDestination) lower(b *Builder) {
	layout := b.Input("").Layout()
	target := directory.Target{Object: b.fullName(), Action: directory.Action(l.Action), Classes: l.Classes, Layout: layout}
	whole := slices.IndexFunc(layout.Names(), isDN)
	if target.Name = layout.Index(string(cmp.Or(l.DNFrom, l.NameFrom))); target.Name < 0 {
		target.Name = whole
	}
	switch {
	case l.DNFrom != "" && l.NameFrom != "":
		b.Problem("name_from", "give either this or dn_from")
	case (l.NameFrom == "") != (l.Parent == ""):
		b.Problem("parent", "name_from and parent go together")
	case target.Name < 0:
		b.Problem("dn_from", "there is no field dn; choose the one with the distinguished name, or give name_from and parent")
	case layout[target.Name].Type.Kind.IsNested() || layout[target.Name].Type.Kind == column.Binary:
		b.Problem("", "%s is %s, which cannot name an entry", layout[target.Name].Name, layout[target.Name].Type.Kind.Phrase())
	case l.Parent != "":
		target.Parent = b.entryName("parent")
	}
	names := l.attributes(b, &target, whole)
	var usable bool
	if target.Connection, usable = b.connect(l.Connection, connect.Directory); usable && !b.Failed() {
		schema, err := b.inspect(target.Connection, "")
		if b.knownAttributes(schema, append(names, string(cmp.Or(l.NameFrom, directory.DN)))); err != nil {
			b.unreachable("", err)
		}
	}
	b.deliver(b.Input(""), target, plan.Use{System: target.System(), Part: target.Part(), Effect: plan.Changes})
}

// attributes picks the fields that the action writes. The one that names an entry is written only to a new one.
func (l ldapDestination) attributes(b *Builder, target *directory.Target, whole int) (names []string) {
	adds := target.Action == directory.Add || target.Action == directory.Upsert
	for c, field := range target.Layout {
		if target.Action == directory.Delete || c == whole || c == target.Name && (target.Parent == "" || !adds) {
			continue
		} else if _, err := directory.ValueOf(field); err != nil {
			b.Problem("", "%v", err)
		}
		target.Attributes, names = append(target.Attributes, c), append(names, field.Name)
	}
	if adds && l.Classes == nil && !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, "objectClass") }) {
		b.Problem("object_classes", "a new entry needs them, or a field objectClass")
	} else if names == nil && !adds && target.Action != directory.Delete {
		b.Problem("", "there is no field besides the entry's name, so nothing would change")
	}
	return names
}
