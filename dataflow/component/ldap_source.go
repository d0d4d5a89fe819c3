package component

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/directory"
	"sluice/dataflow/plan"
)

var _ = declare[ldapSource](Kind{
	Name: "ldap-source", Title: "LDAP Source", Group: Sources, Page: "Search",
	Help: "Searches a directory, and gives a record for each entry: its distinguished name as dn, and its attributes. " +
		"An attribute that has several values is a collection. Entries come by name, each after the one above it.",
	Aliases: []string{"directory", "Active Directory", "LDAPReader", "LDAP_READER"},
	Example: Example{
		Server: "LDAP", Made: "ldap-destination", MadeWith: "connection: server\nname_from: cn\nparent: dc=example,dc=org\nobject_classes: [inetOrgPerson]",
		Inputs:   []string{"cn,sn,l\nIda Berg,Berg,Oslo\nLuis Paz,Paz,Lima\nEva Dahl,Dahl,Oslo\n"},
		Settings: "connection: server\nbase: dc=example,dc=org\nfilter: (&(objectClass=person)(l=Oslo))\nattributes: [sn]",
		Result:   "dn,sn\n\"cn=Eva Dahl,dc=example,dc=org\",Dahl\n\"cn=Ida Berg,dc=example,dc=org\",Berg\n",
	},
})

type ldapSource struct {
	Connection ConnectionName `key:"connection" label:"Connection" required:"true" family:"directory" help:"The directory's name, or an address such as ldap://cn=ana,dc=example,dc=org@ldap.example.org."`
	Base       string         `key:"base" label:"Base" required:"true" help:"The distinguished name of the entry where the search starts. A parameter after a = is one value, whatever it holds."`
	Scope      searchScope    `key:"scope" label:"Scope" default:"subtree" help:"How far below the base it goes."`
	Filter     Code           `key:"filter" label:"Filter" help:"Such as (&(objectClass=person)(l=${city})), where a parameter is one value, whatever it holds. Left out, every entry fits."`
	Attributes []string       `key:"attributes" label:"Attributes" help:"Left out, they are those of the layout, or else all. * stands for all, and + for the server's own, such as modifyTimestamp."`
	PageSize   int            `key:"page_size" label:"Entries a page" default:"500" help:"How many are asked for at a time. It does not limit the result."`
}

type searchScope string

func (searchScope) Choices() []Choice {
	return choices("subtree", "The base and all below it", "one", "One level below the base", "base", "The base alone")
}

func (l ldapSource) summary() string { return cmp.Or(string(l.Filter), l.Base) }

func (l ldapSource) lower(b *Builder) {
	search, layout := l.search(b), b.Layout()
	named := l.Attributes
	if layout != nil {
		layout = attributeLayout(b, layout)
		if named = slices.DeleteFunc(layout.Names(), isDN); l.Attributes == nil {
			search.Attributes = append(slices.Clip(named), directory.NoAttribute)
		}
	}
	var usable bool
	if search.Connection, usable = b.connect(l.Connection, connect.Directory); usable && !b.Failed() {
		base := search.Base
		if b.changesBefore(search.System()) != nil && layout != nil {
			base = "" // an earlier phase may add it
		}
		schema, err := b.inspect(search.Connection, base)
		if b.knownAttributes(schema, slices.Concat(l.Attributes, named)); err == nil && layout == nil && !b.Failed() {
			layout, err = b.proposeEntries(search, schema)
		}
		if err != nil {
			b.unreachable("", err)
		}
	}
	if layout == nil || slices.ContainsFunc(b.result.Problems, func(p Problem) bool { return p.Level >= Invalid }) {
		return
	}
	node := b.Add(plan.Scan{Source: directory.Source{Search: search, Layout: layout}, Layout: append(slices.Clip(layout), directory.Order), Use: plan.Use{System: search.System(), Part: search.Part()}})
	s := b.Screen(Stream{Port: node.Port(0), Fields: fieldsFrom(0, layout)})
	b.result.File = node
	b.Output("", b.sort(s, plan.Ordering{Keys: []plan.SortKey{{Column: len(layout)}}, ByCodePoint: true}))
}

func (l ldapSource) search(b *Builder) directory.Search {
	const mostAPage = 100_000
	scopes := map[searchScope]directory.Scope{"subtree": directory.Subtree, "one": directory.OneLevel, "base": directory.BaseAlone}
	search := directory.Search{Base: b.entryName("base"), Scope: scopes[l.Scope], Attributes: slices.DeleteFunc(slices.Clone(l.Attributes), isDN), PageSize: l.PageSize}
	if l.Attributes != nil {
		search.Attributes = append(search.Attributes, directory.NoAttribute)
	}
	if l.PageSize < 1 || l.PageSize > mostAPage {
		b.Problem("page_size", "it is from 1 to %d", mostAPage)
	}
	filter := b.withValues("filter", cmp.Or(string(l.Filter), "objectClass=*"), func(_, value string) string { return directory.InFilter(value) })
	var err error
	if search.Filter, err = directory.Filter(filter); err != nil && !b.Failed() {
		b.Problem("filter", "%v", err)
	}
	return search
}

func isDN(name string) bool { return strings.EqualFold(name, directory.DN) }

// attributeLayout checks a saved layout. A collection that names no field has text.
func attributeLayout(b *Builder, layout column.Layout) column.Layout {
	for i, field := range layout {
		if field.Type.Kind == column.Collection && len(field.Type.Fields()) == 0 {
			layout[i].Type = column.CollectionType(column.Layout{{Name: column.BareName, Type: column.Text.Type(), Path: column.SelfPath}})
		} else if _, err := directory.ValueOf(field); err != nil {
			b.Problem("layout", "%v", err)
		}
	}
	return layout
}

// withValues replaces the parameters in a setting with their values, as escape writes them behind the text before.
func (b *Builder) withValues(setting, text string, escape func(before, value string) string) string {
	var out strings.Builder
	done := 0
	for _, at := range reference().FindAllStringIndex(text, -1) {
		value, err := b.env.Substitute(text[at[0]:at[1]])
		b.refuse(setting, err)
		out.WriteString(text[done:at[0]] + escape(text[:at[0]], value))
		done = at[1]
	}
	return out.String() + text[done:]
}

// entryName returns a setting that is a distinguished name. A parameter in it is a value after a =, and else some whole parts.
func (b *Builder) entryName(setting string) string {
	dn := b.withValues(setting, b.object.Settings.Get(setting).Text, func(before, value string) string {
		if before = strings.ReplaceAll(before, `\,`, ""); strings.LastIndex(before, "=") > strings.LastIndex(before, ",") {
			return directory.InName(value)
		}
		return value
	})
	b.refuse(setting, directory.CheckName(dn))
	return dn
}

// knownAttributes reports the first name that the directory has no attribute for, as a server would pass over it in silence.
func (b *Builder) knownAttributes(schema directory.Schema, names []string) {
	for _, name := range names {
		if name != "*" && name != "+" && !isDN(name) && (schema.Lacks(name) || !directory.IsAttribute(name)) {
			b.report(Problem{Level: Unreadable, Cause: "in the directory " + Unknown("attribute", name, schema.Names())})
			return
		}
	}
}

type rememberedEntries struct {
	layout column.Layout
	at     time.Time
}

func (b *Builder) inspect(c connect.Connection, base string) (directory.Schema, error) {
	return inquire(b, c, "schema "+base, func(ctx context.Context) (directory.Schema, error) { return directory.Inspect(ctx, c, base) })
}

// proposeEntries finds a layout. For a while, the quick check after an edit takes that of the last whole search.
func (b *Builder) proposeEntries(search directory.Search, schema directory.Schema) (layout column.Layout, err error) {
	key := fmt.Sprint(search.Address(), []any{search.Base, search.Filter, search.Scope, search.Attributes})
	found, _ := b.env.Proposals.remembered.Load(key)
	if old, known := found.(rememberedEntries); known && b.env.Sample && time.Since(old.at) < time.Minute {
		layout = old.layout
	} else if layout, b.result.Sampled, err = search.Propose(b.Context(), schema, b.env.Sample); err != nil {
		return nil, err
	} else if !b.result.Sampled {
		b.env.Proposals.remembered.Store(key, rememberedEntries{layout, time.Now()})
	}
	b.Propose("layout", LayoutValue(layout))
	return layout, nil
}
