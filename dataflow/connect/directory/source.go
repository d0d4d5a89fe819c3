package directory

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-ldap/ldap/v3"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Source has a record for each entry of a search, in the server's order.
// The fields of its layout are DN and attributes, for which ValueOf must hold.
type Source struct {
	Search
	Layout column.Layout
}

// Order is the field that follows those of the layout. To sort by it puts each entry after its parent, and by name among its like.
var Order = column.Field{Name: "order", Type: column.Binary.Type()}

// Open logs in.
func (s Source) Open(ctx context.Context, _ int) (format.Reader, error) {
	c, err := open(ctx, s.Connection)
	if err != nil {
		return nil, err
	}
	r := &reader{pager: pager{Search: s.Search, client: c}, ctx: ctx, layout: s.Layout, places: map[string][]int{}}
	if r.schema, err = c.schema(ctx); err != nil {
		c.Close()
		return nil, err
	}
	for i, field := range s.Layout {
		r.places[r.schema.key(field.Name)] = append(r.places[r.schema.key(field.Name)], i)
	}
	return r, nil
}

type reader struct {
	pager
	ctx    context.Context
	layout column.Layout
	schema Schema
	// places has the fields of each attribute, by its key.
	places map[string][]int
}

func (r *reader) Next(a *column.Arena) (format.Block, error) {
	first := r.count + 1
	page, err := r.next(r.ctx)
	return func() (format.Records, error) { return r.records(a, page, first), nil }, err
}

func (r *reader) Progress() float64 { return float64(column.Bool(r.done)) }
func (r *reader) Close() error      { return r.client.Close() }

func (r *reader) records(a *column.Arena, page *ldap.SearchResult, first int) format.Records {
	n := len(page.Entries)
	records := format.Records{File: r.Base, Batch: column.Batch{Len: n, Origins: a.Vector(column.Integer.Type(), n)}}
	omit := func(cause string) {
		records.Omissions = append(records.Omissions, format.File{Name: r.Base}.Warningf(0, "%s", cause))
	}
	for _, address := range page.Referrals {
		omit("the entries at " + address + " are on another server, and are not read")
	}
	values, order, places := make([][]string, n*len(r.layout)), a.Vector(Order.Type, n), map[string][]int{}
	for i, entry := range page.Entries {
		records.Batch.Origins.Values[i] = int64(first + i)
		key, _, _ := keyOf(entry.DN) // one that is no name comes first
		order.SetAppended(i, append(order.Bytes, key+"\x00"+entry.DN...))
		for _, attribute := range append(entry.Attributes, &ldap.EntryAttribute{Name: DN, Values: []string{entry.DN}}) {
			fields, met := places[attribute.Name]
			if !met {
				fields = r.places[r.schema.key(attribute.Name)]
				if places[attribute.Name] = fields; fields == nil && attribute.Name != DN {
					omit("the attribute " + attribute.Name + " is not in the layout, and is left out")
				}
			}
			for _, c := range fields {
				values[c*n+i] = append(values[c*n+i], attribute.Values...)
			}
		}
	}
	for c, field := range r.layout {
		records.Batch.Columns = append(records.Batch.Columns, vectorOf(a, field, values[c*n:][:n], func(row int, text, cause string) {
			records.Faults = append(records.Faults, format.Fault{Row: row, Field: field.Name, Text: text, Cause: fmt.Sprintf("in %s, %s", page.Entries[row].DN, cause)})
		}))
	}
	records.Batch.Columns = append(records.Batch.Columns, order)
	return records
}

// vectorOf makes a field of each entry's values.
func vectorOf(a *column.Arena, field column.Field, values [][]string, fail column.Fail) *column.Vector {
	item, _ := ValueOf(field)
	if field.Type.Kind == column.Collection {
		ends, count := a.Rows(len(values)), 0
		for i, own := range values {
			count += len(own)
			ends[i] = int32(count)
		}
		flat := slices.Concat(values...)
		items := convert(a, item, count, func(i int) []string { return flat[i : i+1] }, func(i int, text, cause string) { fail(column.OwnerOf(ends, i), text, cause) })
		return column.Collect(a, column.Pack(a, field.Type.Item(), []*column.Vector{items}, count), ends)
	}
	return convert(a, item, len(values), func(i int) []string { return values[i] }, fail)
}

// convert reads n values, each of which should be one text or none.
func convert(a *column.Arena, field column.Field, n int, values func(i int) []string, fail column.Fail) *column.Vector {
	kind, raw := field.Type.Kind, a.Vector(column.Text.Type(), n)
	for i := range n {
		switch own := values(i); {
		case len(own) == 0:
			raw.SetNull(i)
		case len(own) > 1:
			raw.SetNull(i)
			fail(i, strings.ToValidUTF8(strings.Join(own, "\n"), "\uFFFD"), fmt.Sprintf("it has %d values; to read them all, make it a collection in the layout", len(own)))
		case kind != column.Binary && !utf8.ValidString(own[0]):
			raw.SetNull(i)
			fail(i, fmt.Sprintf("%x", own[0]), "it is no UTF-8 text; make it binary in the layout")
		case kind.IsTemporal() && field.Format == "":
			raw.SetAppended(i, append(raw.Bytes, plainMoment(own[0], kind)...))
		default:
			raw.SetAppended(i, append(raw.Bytes, own[0]...))
		}
	}
	if kind == column.Binary {
		raw.Type = field.Type
		return raw
	}
	conversion, _ := column.FieldConversion(raw.Type, field) // the layout was checked
	return conversion.Apply(a, raw, fail)
}
