package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/staged"
)

// An Action is what a load does with each record.
type Action string

// The actions. All but Insert find rows by keys.
const (
	Insert Action = "insert"
	Update Action = "update"
	Upsert Action = "upsert"
	Delete Action = "delete"
)

// A Load is the service that writes records to a table. Each field has its column, and other columns are left alone.
type Load struct {
	DB
	Object, Table string
	Layout        column.Layout
	Action        Action
	// Keys are fields. Left out, they are those of the primary key. A new table has them as that.
	Keys []int
	// Create makes the table if it is missing. Clear first deletes its rows, or those that meet Where.
	Create, Clear bool
	Where         SQL
	// Missing says what becomes of a record that finds no row to update or delete.
	Missing func(answer *format.Answer, fault format.Fault)
}

// A target is a table as it takes a load.
type target struct {
	table
	// columns has that of each field, and keys are among them.
	columns []Column
	keys    []int
	isNew   bool
}

func (l Load) resolve(ctx context.Context, s *session) (t target, err error) {
	var all tables
	if s != nil {
		if all, err = s.tables(ctx); err != nil {
			return t, err
		}
	}
	if t.table, err = all.find("table", l.Table); errors.Is(err, ErrNoTable) && l.Create {
		return l.plan(all.named(l.Table))
	} else if errors.Is(err, ErrNoTable) {
		return t, fmt.Errorf("%v: %w; to make it, set create: true", l.DB, err)
	} else if err != nil {
		return t, err
	} else if t.kind == withoutRollback {
		return t, fmt.Errorf("the storage engine of %s cannot undo a load that fails; change it to InnoDB", t.table)
	}
	columns, err := s.columnsOf(ctx, t.table)
	if err != nil {
		return t, err
	}
	for _, field := range l.Layout {
		at, err := find(columns, field.Name)
		if err != nil {
			return t, fmt.Errorf("%s: %w; rename the field, or leave it out", t.table, err)
		}
		c := s.taking(columns[at], field.Type)
		if !column.CanConvert(field.Type.Kind, c.Type.Kind) {
			return t, fmt.Errorf("%s is %s, but its column is %s; convert it first", field.Name, field.Type.Kind.Phrase(), c.Declared)
		} else if slices.ContainsFunc(t.columns, func(other Column) bool { return other.Name == c.Name }) {
			return t, fmt.Errorf("two fields would go to the column %s", c.Name)
		}
		t.columns = append(t.columns, c)
	}
	if t.keys = l.Keys; l.Action != Insert && len(t.keys) == 0 {
		t.keys, err = t.primaryKey(ctx, s)
	}
	return t, cmp.Or(err, l.vetKeys(t))
}

// taking returns a column as it takes values of a type.
func (d *dialect) taking(c Column, t column.Type) Column {
	if d.loose && c.Type.Kind == column.Text && !c.exact && !t.Kind.IsNested() { // it has no type of its own
		c.Type = t
	}
	return c
}

func (t target) primaryKey(ctx context.Context, s *session) (keys []int, err error) {
	names, err := s.primaryKey(ctx, t.table)
	for _, name := range names {
		if keys = append(keys, LayoutOf(t.columns).Index(name)); slices.Contains(keys, -1) {
			return nil, fmt.Errorf("no field goes to %s, which is in the primary key of %s; add one, or choose other keys", name, t.table)
		}
	}
	return keys, err
}

func (l Load) vetKeys(t target) error {
	if l.Action != Insert && len(t.keys) == 0 {
		return fmt.Errorf("%s has no primary key, so choose the keys that find its rows", t.table)
	} else if l.Action == Update && len(t.keys) == len(t.columns) {
		return errors.New("every field is a key, so there is nothing to update")
	}
	return nil
}

// plan returns the table that the load would make.
func (l Load) plan(name table) (target, error) {
	t := target{table: name, keys: l.Keys, isNew: true}
	for i, field := range l.Layout {
		declared := l.declare(field.Type, slices.Contains(l.Keys, i))
		t.columns = append(t.columns, l.columnOf(field.Name, strings.TrimSuffix(declared, exactText)))
		t.columns[i].Declared = declared
	}
	for _, name := range append(l.Layout.Names(), t.name) {
		if l.longestName > 0 && len(name) > l.longestName || strings.Contains(name, slot) {
			return t, fmt.Errorf("%s would not keep the name %s whole; choose a shorter one", l.Title, column.Quote(name))
		}
	}
	return t, l.vetKeys(t)
}

// LayoutFor returns the fields that a table would be read as, if it were made for some others.
func LayoutFor(db DB, layout column.Layout) column.Layout {
	t, _ := Load{DB: db, Layout: layout, Action: Insert}.plan(table{})
	return LayoutOf(t.columns)
}

func (d *dialect) definition(t target) string {
	text := listOf(t.columns, ", ", func(c Column) string { return d.quote(c.Name) + " " + c.Declared })
	if len(t.keys) > 0 {
		text += ", PRIMARY KEY (" + d.names(picked(t.columns, t.keys), "") + ")"
	}
	return text
}

// Check finds what is in the way of the load, and changes nothing.
func (l Load) Check(ctx context.Context) error {
	_, err := l.rehearse(ctx)
	return err
}

func (l Load) rehearse(ctx context.Context) (t target, err error) {
	if l.lacksFile() && l.Create {
		t, err = l.resolve(ctx, nil)
		return t, cmp.Or(err, staged.Probe(l.Path))
	}
	err = l.read(ctx, func(s *session) (err error) {
		if t, err = l.resolve(ctx, s); err == nil && !t.isNew && !l.Where.IsEmpty() {
			_, err = s.texts(ctx, around("SELECT 1 FROM %s WHERE 1 = 0 AND %s", statement(s.qualified(t.table)), l.Where))
		}
		return err
	})
	return t, err
}

// Start is that of a format.Service. Outside a run it only checks that the values fit their columns.
func (l Load) Start(ctx context.Context, goOn bool) (_ format.Session, err error) {
	x, work := &loader{Load: l, ctx: ctx, goOn: goOn}, staged.WorkOf(ctx)
	if work == nil {
		if x.target, err = l.rehearse(ctx); errors.Is(err, ErrNoTable) || errors.Is(err, ErrNoFile) { // the check has seen that something makes it
			return x, nil
		}
		return x, err
	}
	if x.tx, err = l.transaction(ctx, work, l.Object, map[bool]mode{false: changing, true: creating}[l.Create]); err != nil {
		return nil, err
	} else if x.target, err = l.resolve(ctx, x.tx.session); err != nil {
		return nil, err
	}
	return x, x.setUp()
}

type loader struct {
	Load
	ctx    context.Context
	goOn   bool
	tx     *transaction // nil outside a run
	target target
	// into is the table, and stage the temporary one through which rows go that have keys.
	into, stage string
	// words fill the dialect's templates.
	words []string
}

// rowNumber is the further column of a stage.
const rowNumber = "sluice_row"

func (x *loader) setUp() error {
	if x.into = x.qualified(x.target.table); x.target.isNew {
		if err := x.tx.create(x.ctx, x.into, x.definition(x.target)); err != nil {
			return err
		}
	}
	if x.Clear { // TRUNCATE commits in some databases, and in others shuts out the phase's own readers
		x.tx.changed = true
		if err := x.tx.exec(x.ctx, around("DELETE FROM %s", relation{from: statement(x.into), where: x.Where}.filtered())); err != nil {
			return fmt.Errorf("cannot delete the rows of %s: %w", x.target.table, err)
		}
	}
	if x.Action == Insert {
		return nil
	}
	x.tx.stages++
	x.stage = x.stagePrefix + "sluice_stage_" + strconv.Itoa(x.tx.stages)
	keys := picked(x.target.columns, x.target.keys)
	others := slices.DeleteFunc(slices.Clone(x.target.columns), func(c Column) bool { return LayoutOf(keys).Index(c.Name) >= 0 })
	pairs := func(columns []Column, prefix, separator string) string {
		return listOf(columns, separator, func(c Column) string { return prefix + x.quote(c.Name) + " = s." + x.quote(c.Name) })
	}
	x.words = []string{
		"{table}", x.into, "{stage}", x.stage, "{names}", x.names(x.target.columns, ""), "{match}", pairs(keys, "t.", " AND "),
		"{set}", pairs(others, "", ", "), "{t.set}", pairs(others, "t.", ", "), "{keys}", x.names(keys, ""), "{row}", x.quote(rowNumber),
		"{columns}", x.definition(target{columns: x.target.columns}),
		// Through the outer join, no column of the copy refuses a null.
		"{select}", fmt.Sprintf("SELECT %s, 1000000 AS %s FROM %s o LEFT JOIN %[3]s t ON 1 = 0 WHERE 1 = 0", x.names(x.target.columns, "t."), x.quote(rowNumber), x.into),
	}
	return x.run(x.dialect.stage...)
}

func (x *loader) run(templates ...string) error {
	for _, template := range templates {
		if err := x.tx.do(x.ctx, fill(template, x.words...)); err != nil {
			return err
		}
	}
	return nil
}

func (*loader) Finish() error { return nil }
func (*loader) Close() error  { return nil }

func (x *loader) Prepare(a *column.Arena, b *column.Batch) func() (format.Answer, error) {
	var answer format.Answer
	values, refused := make([]*column.Vector, len(x.target.columns)), make([]bool, b.Len)
	for i := range values {
		values[i] = x.target.columns[i].fit(a, b.Columns[i], func(row int, text, cause string) {
			answer.Faults, refused[row] = append(answer.Faults, format.Fault{Row: row, Field: x.Layout[i].Name, Text: text, Cause: cause}), true
		})
	}
	if x.tx == nil {
		return func() (format.Answer, error) { return answer, nil }
	}
	rows := a.Rows(b.Len)[:0]
	for row := 0; row < b.Len && (x.goOn || !refused[row]); row++ {
		if !refused[row] {
			rows = append(rows, int32(row))
		}
	}
	rounds, apply := x.encode(a, values, rows, &answer)
	return func() (format.Answer, error) {
		for _, rows := range rounds {
			faults, err := x.tx.attempt(x.ctx, rows, x.goOn, apply)
			if answer.Faults = append(answer.Faults, faults...); err != nil {
				return answer, fmt.Errorf("cannot write to %s: %w", x.target.table, err)
			}
		}
		return answer, nil
	}
}

// encode returns the sets of rows that can go in one step each, and that step.
func (x *loader) encode(a *column.Arena, values []*column.Vector, rows []int32, answer *format.Answer) ([][]int32, func([]int32) error) {
	table, columns := x.into, x.target.columns
	if x.Action != Insert {
		numbers := a.Vector(column.Integer.Type(), values[0].Len())
		for i := range numbers.Values {
			numbers.Values[i] = int64(i)
		}
		table, columns, values = x.stage, append(slices.Clip(columns), x.columnOf(rowNumber, "integer")), append(values, numbers)
	}
	encoded := x.tx.link.encode(a, table, columns, values)
	insert := func(rows []int32) error {
		return x.tx.call(x.ctx, func(ctx context.Context) error { return encoded(ctx, rows) })
	}
	if x.Action == Insert {
		return [][]int32{rows}, insert
	}
	keys := picked(values, x.target.keys)
	return rounds(keys, rows), func(rows []int32) error {
		if err := x.run(x.restage...); err != nil {
			return err
		} else if err := insert(rows); err != nil {
			return err
		}
		return x.merge(keys, answer)
	}
}

// rounds sets records with equal keys apart, so that each finds what the one before it has left.
func rounds(keys []*column.Vector, rows []int32) (rounds [][]int32) {
	seen, key := make(map[string]int, len(rows)), []byte{}
	for _, row := range rows {
		key = appendKey(key[:0], keys, int(row))
		round := seen[string(key)]
		if seen[string(key)]++; round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], row)
	}
	return rounds
}

func appendKey(key []byte, values []*column.Vector, row int) []byte {
	order := column.Order{ByCodePoint: true}
	for _, v := range values {
		if key = append(key, byte(column.Bool(v.IsNull(row)))); !v.IsNull(row) {
			key = order.AppendKey(key, v, row)
		}
	}
	return key
}

const withoutRow = " FROM {stage} s WHERE NOT EXISTS (SELECT 1 FROM {table} t WHERE {match})"

// merge does with the table what the action says, for the rows in the stage.
func (x *loader) merge(keys []*column.Vector, answer *format.Answer) error {
	update := cmp.Or(x.update, "UPDATE {table} AS t SET {set} FROM {stage} s WHERE {match}")
	if len(keys) == len(x.target.columns) {
		update = ""
	}
	if x.Action == Upsert {
		return x.run(update, "INSERT INTO {table} ({names}) SELECT {names}"+withoutRow+" ORDER BY {row}")
	}
	missing, err := x.tx.texts(x.ctx, statement(fill("SELECT {row}"+withoutRow, x.words...)))
	if x.Action == Delete {
		update = cmp.Or(x.delete, "DELETE FROM {table} WHERE ({keys}) IN (SELECT {keys} FROM {stage})")
	}
	if err == nil {
		err = x.run(update)
	}
	for i := 0; err == nil && i < len(missing); i++ {
		row, _ := strconv.Atoi(textOf(missing[i][0]))
		key := listOf(keys, ", ", func(v *column.Vector) string {
			return map[bool]string{true: "null", false: column.Quote(v.String(row))}[v.IsNull(row)]
		})
		x.Missing(answer, format.Fault{Row: row, Cause: fmt.Sprintf("%s has no row to %s with the key %s", x.target.table, x.Action, key)})
	}
	return err
}
