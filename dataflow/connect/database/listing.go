package database

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Listing is one kind of thing that a database holds.
type Listing string

// The listings.
const (
	OfTables  Listing = "tables"
	OfColumns Listing = "columns"
	OfKeys    Listing = "keys"
)

// Layout is that of the listing's records.
func (l Listing) Layout() (layout column.Layout) {
	kinds := map[string]column.Kind{"position": column.Integer, "nullable": column.Boolean, "computed": column.Boolean}
	for name := range strings.FieldsSeq(map[Listing]string{
		OfTables:  "schema table kind",
		OfColumns: "schema table position column declared_type nullable default computed type",
		OfKeys:    "schema table position key kind column referenced_table referenced_column",
	}[l]) {
		layout = append(layout, column.Field{Name: name, Type: cmp.Or(kinds[name], column.Text).Type()})
	}
	return layout
}

// Metadata is the source of a listing, by schema and table, for the tables whose names a test accepts.
func (db DB) Metadata(l Listing, wanted func(schema, table string) bool) format.SourceFunc {
	return db.source(string(l), l.Layout(), func(ctx context.Context, s *session) (result, error) {
		all, err := s.tables(ctx)
		if err != nil {
			return result{}, err
		}
		chosen := map[[2]string]bool{}
		for _, t := range all {
			chosen[[2]string{t.schema, t.name}] = t.name != "" && wanted(t.schema, t.name)
		}
		found, err := s.texts(ctx, statement(map[Listing]string{OfTables: s.catalog.tables, OfColumns: s.catalog.columns, OfKeys: s.catalog.keys}[l]))
		found = slices.DeleteFunc(found, func(row []*string) bool { return !chosen[[2]string{textOf(row[0]), textOf(row[1])}] })
		slices.SortFunc(found, l.compare)
		for i := 0; l == OfColumns && i < len(found); i++ {
			found[i] = append(found[i], new(s.columnOf("", textOf(found[i][4])).Type.String()))
		}
		return result{rows: &listedRows{found}, columns: slices.Repeat([]Column{unknown}, len(l.Layout())), places: upTo(len(l.Layout()))}, err
	})
}

func (l Listing) compare(a, b []*string) int {
	by := func(i int) int { return cmp.Compare(textOf(a[i]), textOf(b[i])) }
	x, _ := strconv.Atoi(textOf(a[2]))
	y, _ := strconv.Atoi(textOf(b[2]))
	if l == OfKeys {
		return cmp.Or(by(0), by(1), by(4), by(3), x-y)
	}
	return cmp.Or(by(0), by(1), x-y)
}

// listedRows are rows that are at hand.
type listedRows struct{ all [][]*string }

func (*listedRows) names() []string { return nil }

func (*listedRows) Close() error { return nil }

func (r *listedRows) next() (cells [][]byte, err error) {
	if len(r.all) == 0 {
		return nil, io.EOF
	}
	for _, text := range r.all[0] {
		if cells = append(cells, nil); text != nil {
			cells[len(cells)-1] = append([]byte{}, *text...)
		}
	}
	r.all = r.all[1:]
	return cells, nil
}
