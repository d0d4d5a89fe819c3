package component

import (
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

var _ = declare[scd](Kind{
	Name: "scd", Title: "Slowly Changing Dimension", Group: Transformations, Page: "Dimension",
	Help:    "Compares new records with a dimension, and says which rows to insert, which to update, and which stay unchanged. All three have the dimension's fields, and together they are the new dimension. Fields are matched by name, and null keys are equal.",
	Aliases: []string{"history", "type 2", "upsert", "data warehouse"},
	Inputs:  []string{"records", "dimension"}, NoMain: true, Outputs: []string{"insert", "update", "unchanged"},
	Example: Example{
		Inputs: []string{"shop,city\n7,Graz\n8,Lyon\n", "id,shop,city,since,until\n1,7,Linz,2020-01-01,2021-06-01\n2,7,Wien,2021-06-01,\n"},
		Settings: `keys: [shop]
fields:
  - {field: city, change: type-2}
surrogate_key: id
valid_from: since
valid_to: until
effective: '"2024-03-01"'`,
		Output: "insert", Result: "id,shop,city,since,until\n3,7,Graz,2024-03-01,\n4,8,Lyon,2024-03-01,\n",
	},
})

type scd struct {
	Keys   []FieldName `key:"keys" label:"Natural key" required:"true" help:"The fields, in both inputs, that identify a record. One that repeats among the records, or among the current rows, stops the run."`
	Fields []scdField  `key:"fields" label:"Changes" help:"One row for each field that is not of the usual type."`
	Others changeType  `key:"others" label:"Usual type" default:"type-1" help:"For all other fields that both inputs have."`

	Surrogate FieldName `key:"surrogate_key" label:"Surrogate key" input:"dimension" section:"The dimension's own fields" help:"An integer that each inserted row gets anew."`
	Start     *int      `key:"surrogate_start" label:"First new key" help:"Left out, the dimension's highest plus 1. A key that is taken stops the run."`
	ValidFrom FieldName `key:"valid_from" label:"Valid from" input:"dimension" help:"An inserted row gets the effective date here."`
	ValidTo   FieldName `key:"valid_to" label:"Valid to" input:"dimension" help:"It is null in a current row, and gets the effective date when the row is closed."`
	OpenEnd   string    `key:"open_end" label:"Valid to of a current row" help:"A date such as 9999-12-31, in place of null."`
	Current   FieldName `key:"current_flag" label:"Current flag" input:"dimension" help:"A boolean that is true in a current row."`

	Effective Expression `key:"effective" label:"Effective date" default:"Today()" section:"When" help:"When a change takes effect. It can use the record's fields. A date before the start of the row to close stops the run."`
	matching
}

type scdField struct {
	Field    FieldName  `key:"field" label:"Field" required:"true" help:"A field that both inputs have."`
	Change   changeType `key:"change" label:"Type" default:"type-1" help:"Type 1 overwrites every row of the key. Type 2 closes the current row and inserts another. Type 3 overwrites the current row, and keeps the old value."`
	Previous FieldName  `key:"previous" label:"Old value goes to" input:"dimension" required:"true" when:"change=type-3" help:"The dimension's field for the value before the last change."`
}

type changeType string

func (changeType) Choices() []Choice {
	return choices("type-0", "0: keep", "type-1", "1: overwrite", "type-2", "2: add a row", "type-3", "3: keep the previous")
}

func (s scd) summary() string { return "by " + names(s.Keys) }

// A meeting is records beside rows of the dimension. Either may be missing.
type meeting struct {
	scd
	b            *Builder
	records, old Stream
	rows         []scdField
}

func (s scd) lower(b *Builder) {
	records, dimension := b.Input("records"), b.Input("dimension")
	oldKeys, rows := b.sameNamed(s.Keys, dimension, "dimension"), s.tracked(b, records, dimension)
	if b.Failed() {
		return
	}
	b.noticeNearNames(slices.Concat(records.Layout(), dimension.Layout()))
	// The records take the dimension's types once, before they meet it, so that a bad one touches no row.
	var formulas []plan.Formula
	for _, name := range s.Keys {
		formulas = append(formulas, plan.Formula{Field: string(name), Value: b.converted("keys", records.Field(name).Value(), dimension.Field(name).Type)})
		b.comparable("keys", records.Field(name), dimension.Field(name))
	}
	for _, row := range rows {
		formulas = append(formulas, plan.Formula{Field: string(row.Field), Value: b.converted("fields", records.Field(row.Field).Value(), dimension.Field(row.Field).Type)})
	}
	records, converted := b.Compute(records, formulas...)
	records = records.With(converted...)
	// The effective date goes along under a name that no field can have.
	records, effective := b.value(records, "", b.Compile(s.Effective, b.Scope(records)))
	records.Fields = append(slices.Clip(records.Fields), effective)
	dimension, current := b.value(dimension, "", s.isCurrent(b, dimension))

	p := s.pair(b, dimension, records, oldKeys, records.Named(s.Keys))
	p.KeepLeft, p.NullsEqual, p.Repeats, p.Right = true, true, plan.RefuseRepeats, "the records"
	j := b.join(p)
	meeting{s, b, j.right, j.left, rows}.update(j.matched, current.Value())

	currentRows, _ := b.Split(b.unmarked(dimension), current.Value())
	p = s.pair(b, records, currentRows, records.Named(s.Keys), oldKeys)
	p.KeepLeft, p.NullsEqual, p.Repeats, p.Right = true, true, plan.RefuseRepeats, "the dimension's current rows"
	j = b.join(p)
	meeting{s, b, j.left, j.right, rows}.insert(j.matched, dimension)
}

// tracked returns a row for each field that can change.
func (s scd) tracked(b *Builder, records, dimension Stream) []scdField {
	rows := slices.Clone(s.Fields)
	taken := slices.Concat(s.Keys, []FieldName{s.Surrogate, s.ValidFrom, s.ValidTo, s.Current})
	for _, row := range rows {
		if _, shared := dimension.Find(string(row.Field)); !shared || slices.Contains(taken, row.Field) {
			b.Problem("fields", "%s is not in the dimension, or has another use there already", row.Field)
		}
		taken = append(taken, row.Field, row.Previous)
	}
	for _, field := range records.Without(taken...) {
		if _, shared := dimension.Find(field.Name); shared {
			rows = append(rows, scdField{Field: FieldName(field.Name), Change: s.Others})
		}
	}
	if s.Others == "type-3" {
		b.Problem("others", "type 3 needs a row for each field, to say where its old value goes")
	}
	if s.ValidTo == "" && s.Current == "" && slices.ContainsFunc(rows, func(row scdField) bool { return row.Change == "type-2" }) {
		b.Problem("valid_to", "type 2 needs valid_to or current_flag, to tell the current row from older ones")
	}
	return rows
}

func (s scd) openEnd(b *Builder, t column.Type) *expr.Expr {
	if s.OpenEnd == "" {
		return expr.Null(t)
	}
	return b.literal("open_end", t, s.OpenEnd)
}

func (s scd) isCurrent(b *Builder, dimension Stream) *expr.Expr {
	switch {
	case s.Current != "":
		return allOf(truth(true), b.converted("current_flag", dimension.Field(s.Current).Value(), column.Boolean.Type()))
	case s.ValidTo != "":
		end := dimension.Field(s.ValidTo)
		return anyOf(call("IsNull", end.Value()), call("=", end.Value(), s.openEnd(b, end.Type)))
	}
	return truth(true)
}

// changed is true where a field of one type differs.
func (m meeting) changed(t changeType) *expr.Expr {
	var differences []*expr.Expr
	for _, row := range m.rows {
		if row.Change == t {
			differences = append(differences, m.differsIn(row.Field))
		}
	}
	return anyOf(differences...)
}

func (m meeting) differsIn(name FieldName) *expr.Expr {
	return m.differs(m.b, "fields", m.records.Field(name), m.old.Field(name))
}

// A dimensionRow is the dimension's fields as formulas, at first the old values.
type dimensionRow struct {
	meeting
	formulas []plan.Formula
}

func (m meeting) row() dimensionRow {
	r := dimensionRow{meeting: m}
	for _, field := range m.old.Fields {
		r.formulas = append(r.formulas, plan.Formula{Field: field.Name, Value: field.Value()})
	}
	return r
}

// set gives a field, if one is named, a value where a condition holds.
func (r dimensionRow) set(name FieldName, where, value *expr.Expr) {
	if i := r.old.index(string(name)); name != "" {
		r.formulas[i].Value = choose(where, r.b.converted("fields", value, r.old.Fields[i].Type), r.formulas[i].Value)
	}
}

func (m meeting) update(matched, current *expr.Expr) {
	closes, r := allOf(matched, current, m.changed("type-2")), m.row()
	shifts := allOf(matched, current, not(closes))
	for _, row := range m.rows {
		switch value, differs := m.records.Field(row.Field).Value(), m.differsIn(row.Field); row.Change {
		case "type-1":
			r.set(row.Field, allOf(matched, differs), value)
		case "type-3":
			r.set(row.Field, allOf(shifts, differs), value)
			r.set(row.Previous, allOf(shifts, differs), m.old.Field(row.Field).Value())
		}
	}
	r.set(m.ValidTo, closes, m.records.Field("").Value())
	r.set(m.Current, closes, truth(false))
	updated, unchanged := m.b.Split(m.inSequence(closes), anyOf(closes, allOf(matched, m.changed("type-1")), allOf(shifts, m.changed("type-3"))))
	m.b.Output("update", m.b.project(updated, r.formulas...))
	m.b.Output("unchanged", unchanged)
}

// inSequence stops the run at a row that would be closed before it began.
func (m meeting) inSequence(closes *expr.Expr) Stream {
	if m.ValidFrom == "" || m.old.Field(m.ValidFrom).Type.Kind == column.Text { // text need not be in the order of time
		return m.old
	}
	start := m.old.Field(m.ValidFrom)
	s, effective := m.b.value(m.old, start.Name, choose(closes, m.b.converted("effective", m.records.Field("").Value(), start.Type), start.Value()))
	return m.b.mark(s, m.b.try("valid_from", m.b.Scope(s), "<", effective.Value(), start.Value()), fatal, "",
		"the key %s changes on %s, before its current row began on %s", m.old.Named(m.Keys), []Field{effective}, []Field{start})
}

func (m meeting) insert(matched *expr.Expr, dimension Stream) {
	b, r, always := m.b, m.row(), truth(true)
	s, _ := b.Split(m.old, anyOf(not(matched), m.changed("type-2")))
	for _, key := range m.Keys {
		r.set(key, not(matched), m.records.Field(key).Value())
	}
	for _, row := range m.rows {
		r.set(row.Field, anyOf(not(matched), truth(row.Change != "type-0")), m.records.Field(row.Field).Value())
		if row.Change == "type-3" {
			r.set(row.Previous, allOf(matched, m.differsIn(row.Field)), m.old.Field(row.Field).Value())
		}
	}
	r.set(m.ValidFrom, always, m.records.Field("").Value())
	r.set(m.Current, always, always)
	if m.ValidTo != "" {
		r.set(m.ValidTo, always, m.openEnd(b, m.old.Field(m.ValidTo).Type))
	}
	if m.Surrogate != "" {
		var before, number *expr.Expr
		s, before = m.lastKey(s, dimension)
		s, number = b.rank(s, nil)
		if number = call("+", before, number); m.Start != nil {
			s = m.unusedKeys(s, dimension, number)
		}
		r.set(m.Surrogate, always, number)
	}
	b.Output("insert", b.project(s, r.formulas...))
}

func (m meeting) surrogates(dimension Stream) (Stream, Field) {
	return m.b.value(m.b.unmarked(dimension), string(m.Surrogate), m.b.converted("surrogate_key", dimension.Field(m.Surrogate).Value(), column.Integer.Type()))
}

// unusedKeys stops the run at a new surrogate key that a row has already.
func (m meeting) unusedKeys(s, dimension Stream, number *expr.Expr) Stream {
	s, key := m.b.value(s, string(m.Surrogate), number)
	dimension, taken := m.surrogates(dimension)
	j := m.b.join(pairing{s, Stream{Port: dimension.Port}, plan.Join{LeftKeys: []int{key.Column}, RightKeys: []int{taken.Column}, KeepLeft: true, Pick: plan.FirstMatch}})
	return m.b.mark(j.left, j.matched, fatal, key.Name, "%s is in the dimension already; raise surrogate_start, or leave it out", []Field{key})
}

// lastKey gives each record the surrogate key before the first new one.
func (m meeting) lastKey(s, dimension Stream) (Stream, *expr.Expr) {
	if m.Start != nil {
		return s, integer(*m.Start - 1)
	}
	dimension, key := m.surrogates(dimension)
	highest := m.b.aggregate(dimension, plan.Aggregate{Measures: []plan.Measure{{Field: key.Name, Function: plan.Max, Column: key.Column}}})
	j := m.b.join(pairing{left: s, right: highest})
	return j.left, call("Coalesce", j.right.Fields[0].Value(), integer(0))
}
