package component

// This file has the ways in which a lookup gets the rows of a database. Whichever it is, they are then matched here.

import (
	"slices"
	"time"

	"sluice/dataflow/column"
	"sluice/dataflow/connect/database"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
)

type lookupCache struct {
	Cache     cacheChoice   `key:"cache" label:"Cache" section:"Cache" default:"none" help:"Without one, the database is asked for the keys that occur, in batches. A static cache is the whole table in memory, a dynamic one is that in a temporary file, and a persistent one is in a file that later runs use too."`
	Fill      fillChoice    `key:"fill" label:"Fill it" when:"cache!=none" default:"start" help:"At its first use, it stays empty in a run in which no record arrives."`
	CacheFile Path          `key:"cache_file" label:"Cache file" when:"cache=persistent" required:"true" help:"It is filled again if the connection, the query or a parameter in it has changed, but not if only the table's rows have."`
	Rebuild   bool          `key:"rebuild" label:"Rebuild it at each run" when:"cache=persistent" help:"Fills the file again, also if it is there."`
	CacheKey  []FieldName   `key:"cache_key" label:"Cache key" when:"cache=dynamic,persistent" input:"table" help:"A row is not added if the cache has one that is equal in these fields."`
	Batch     int           `key:"batch" label:"Batch size" default:"1000" help:"How many keys are asked for, or about how many rows go into a cache's file, at a time."`
	Layout    []layoutField `key:"table_layout" label:"The table's fields" section:"Layout" help:"As a source's layout. Left out, they are the database's columns."`
}

type (
	cacheChoice string
	fillChoice  string
)

func (cacheChoice) Choices() []Choice {
	return choices("none", "No caching", "static", "Static", "dynamic", "Dynamic", "persistent", "Persistent")
}

func (fillChoice) Choices() []Choice {
	return choices("start", "At the start", "first-use", "At its first use")
}

// prepareTable finds the fields that the other settings can name.
func (c lookupCache) prepareTable(b *Builder, q database.Query, fields ...Field) {
	if b.lookedUp = b.describeQuery(q, c.Layout, "table_layout", fields...); b.lookedUp.Layout != nil {
		b.result.Tables["table"] = b.tableOf(b.lookedUp.Selection)
	}
}

func (b *Builder) tableUse() plan.Use { return useOf(b.lookedUp.DB, b.lookedUp.Label(), plan.Reads) }

func (b *Builder) tableOf(source format.Source) Stream {
	return b.fetch(source, b.lookedUp.Layout, b.tableUse())
}

// isBehindLock reports whether the records come from a change that shuts readers out of the table's database. The table must be read before that.
func (b *Builder) isBehindLock() bool {
	return slices.ContainsFunc(plan.Order(b.Input("").Port.Node), func(n *plan.Node) bool { return n.Phase == b.phase && ShutsOut(n, b.tableUse()) })
}

// ShutsOut reports whether a reader may have to wait for the commit of what a node does.
func ShutsOut(n *plan.Node, reader plan.Use) bool {
	call, _ := n.Op.(plan.Call)
	_, counts := call.Service.(database.Sequence) // which changes too little for SQLite to lock the file
	return call.Locks && call.Effect != plan.Reads && call.System == reader.System && !counts
}

// rows returns at least those rows of the table that match some record.
func (c lookupCache) rows(b *Builder, keys []lookupKey, o lookupOptions) Stream {
	d := b.lookedUp
	lookup := database.Lookup{Table: d.Direct, Layout: d.Layout, Batch: max(c.Batch, 1)}
	inFile := c.Cache == "dynamic" || c.Cache == "persistent"
	var asked []Field
	for _, key := range keys {
		at, field := d.Layout.Index(string(key.TableField)), b.Input("").Field(key.Field)
		t := d.Layout[at].Type
		finds := inFile && (t.Kind == column.Text || t.Kind == column.Integer) || !inFile && d.columns != nil && d.Closed() == "" && d.columns[at].Finds(t)
		fits := field.Type.Kind == t.Kind || field.Type.Kind.IsNumber() && field.Type.Kind != column.Float && t.Kind.IsNumber()
		if key.isEquality() && finds && fits && (o.Case != "false" || t.Kind != column.Text) {
			lookup.Keys, asked = append(lookup.Keys, at), append(asked, field)
		}
	}
	var whole format.Source = database.Whole(lookup.Table, d.Layout)
	if inFile {
		cache, fillsFile := c.file(b, lookup)
		if lookup.Table, whole = cache.Open, database.Whole(cache.Open, d.Layout); fillsFile {
			whole = keeping{whole}
		}
	}
	switch {
	case b.env.Whole || b.isBehindLock():
		return b.tableOf(whole)
	case c.Cache != "static" && len(asked) > 0:
		b.result.Partial = true
		lookup.Eager, lookup.FirstTwo = inFile && c.Fill == "start", len(asked) == len(keys) && (o.Matches == "" || o.Matches == "first")
		table, _ := b.askFor(b.Input(""), asked, lookup)
		return table
	case c.Fill == "first-use":
		b.result.Partial = true
		count := b.aggregate(b.unmarked(b.Input("")), plan.Aggregate{Measures: []plan.Measure{recordCount}})
		count, _ = b.Split(count, call(">", count.Fields[0].Value(), integer(0)))
		node := b.Add(plan.Read{Source: func([]string) format.Source { return whole }, Layout: d.Layout, Use: b.tableUse()}, count.Port)
		return b.Screen(Stream{Port: node.Port(0), Fields: fieldsFrom(len(count.Port.Types()), d.Layout)})
	case inFile:
		return b.tableOf(whole)
	}
	return b.result.Tables["table"]
}

// keeping is a source that fills a persistent cache, which only a run on this machine does.
type keeping struct{ format.Source }

func (keeping) KeepsCopy() {}

func (c lookupCache) file(b *Builder, lookup database.Lookup) (cache database.Cache, fillsFile bool) {
	cache = database.Cache{Selection: b.lookedUp.Selection, Rebuild: c.Rebuild, Keys: lookup.Keys, Chunk: lookup.Batch}
	for _, name := range c.CacheKey {
		cache.Unique = append(cache.Unique, cache.Layout.Index(string(name)))
	}
	if c.Cache != "persistent" {
		return cache, false
	}
	cache.File = b.env.locate(c.CacheFile)
	made, err := cache.Made(b.Context())
	if err != nil {
		b.Problem("cache_file", "%v", err)
	} else if !made.IsZero() {
		b.Notice("cache_file", "it looks up %s as that was on %s; for today's rows delete the file, or set rebuild", cache.Label(), made.Format(time.DateTime))
	}
	return cache, made.IsZero()
}

// askFor asks for the rows of each combination of some fields' values. Beside those rows stand further fields of the first record that had it.
func (b *Builder) askFor(s Stream, fields []Field, lookup database.Lookup, further ...Field) (table Stream, first []Field) {
	keys := b.aggregate(b.unmarked(s), plan.Aggregate{Keys: columnsOf(fields), Measures: append(firsts(fields), firsts(further)...)})
	answered, answer := b.ask(keys, keys.Fields[:len(fields)], plan.Call{Service: lookup, Layout: lookup.Answer(), Use: b.tableUse()})
	table, found := b.appended(answered, plan.Unnest{Column: answer[0].Column}, lookup.Layout.Names()...)
	return Stream{Port: table.Port, Fields: found}, keys.Fields[len(fields):]
}
