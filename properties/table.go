package properties

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/ui/kit"
)

// A table edits a list of records, with an editor in each cell. Only the rows in sight have widgets.
type table struct {
	*form
	own  slot
	lane *lane
	// ticks is nil unless rows can be ticked, to change several at once.
	ticks []bool
	// warn, if set, says what is doubtful about a row.
	warn func(row dataflow.Value) string

	// For each column: whether it applies to any row, and whether any holds more than its usual width shows.
	used, crowded []bool
	doubt         *note
}

// A cell is the place of a slot in a table.
type cell struct {
	table  *table
	row    *int
	column int
}

const (
	tableRowHeight = kit.ControlHeight + 4
	mostTableRows  = 6 // before it scrolls
)

func (f *form) newTable(s slot, tickable bool) *table {
	t := &table{form: f, own: s, used: make([]bool, len(s.Columns)), crowded: make([]bool, len(s.Columns)), doubt: newNote()}
	if tickable {
		t.ticks = []bool{}
	}
	t.lane = f.newLane(tableRowHeight, t.newRow)
	return t
}

// rows has an empty row to start with, where there must be one.
func (t *table) rows() []dataflow.Value {
	if rows := t.own.get().Items; len(rows) > 0 || !t.own.Required {
		return rows
	}
	return []dataflow.Value{{}}
}

func (t *table) row(index int) dataflow.Value {
	if rows := t.rows(); index < len(rows) {
		return rows[index]
	}
	return absent
}

func (t *table) isTicked(index int) bool { return index < len(t.ticks) && t.ticks[index] }

// edit changes a copy of the rows, and stores it.
func (t *table) edit(change func(rows []dataflow.Value) []dataflow.Value) {
	t.own.store(dataflow.ListOf(change(slices.Clone(t.rows()))...))
}

func (t *table) slot(row *int, column int) slot {
	s := t.own.Columns[column]
	return slot{
		Setting: s, cell: &cell{t, row, column},
		get: func() dataflow.Value { return t.row(*row).Get(s.Key) },
		store: func(value dataflow.Value) {
			index, before := *row, t.row(*row)
			t.edit(func(rows []dataflow.Value) []dataflow.Value {
				for i := range rows { // the first column tells rows apart, so it is never changed in several
					if i == index || column > 0 && t.isTicked(index) && t.isTicked(i) {
						rows[i] = put(rows[i], t.own.Columns, s.Key, value)
					}
				}
				return rows
			})
			t.proposeFor(index, before)
		},
	}
}

// proposeFor finds the type of a row whose field was just picked, or the scale of one that just became a decimal.
func (t *table) proposeFor(index int, before dataflow.Value) {
	columns, row := t.own.Columns, t.row(index)
	field := slices.IndexFunc(columns, func(s component.Setting) bool { return s.Editor == component.FieldEditor })
	if t.proposeType == nil || field < 0 || component.IndexOf(columns, "type") < 0 || component.IndexOf(columns, "scale") < 0 {
		return
	}
	key := columns[field].Key
	same := func(a, b dataflow.Value, keys ...string) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return !a.Get(key).Equal(b.Get(key)) })
	}
	whole := !same(before, row, key) && (row.Get("type").IsAbsent() || !before.Get(key).IsAbsent())
	scaleOnly := !same(before, row, key, "type") && row.Get("type").Text == column.Decimal.String() && row.Get("scale").IsAbsent()
	if row.Get(key).Text == "" || !whole && !scaleOnly {
		return
	}
	t.proposeType(row.Get(key).Text, func(proposed column.Field, doubt string) {
		if !same(row, t.row(index), key, "type", "scale", "format") { // the user was quicker
			return
		}
		if t.doubt.set(doubt, assets.Warning); !whole {
			if proposed.Type.Kind == column.Integer {
				proposed.Type = column.DecimalType(0)
			}
			proposed.Format = cmp.Or(row.Get("format").Text, proposed.Format)
		}
		typed := component.TypeValue(absent, proposed)
		t.edit(func(rows []dataflow.Value) []dataflow.Value {
			for _, s := range columns {
				if slices.Contains([]string{"type", "scale", "format"}, s.Key) && (whole || proposed.Type.Kind == column.Decimal) {
					rows[index] = put(rows[index], columns, s.Key, plain(s, typed.Get(s.Key)))
				}
			}
			return rows
		})
	})
}

func (t *table) addRow() {
	t.edit(func(rows []dataflow.Value) []dataflow.Value {
		return append(rows, dataflow.Value{Shape: dataflow.Record})
	})
	last := len(t.rows()) - 1
	t.lane.reveal(last)
	if row, shown := t.lane.rows[last]; shown {
		t.focus(row.object.(*fyne.Container).Objects[1])
	}
}

func (t *table) swap(a, b int) {
	t.edit(func(rows []dataflow.Value) []dataflow.Value {
		if rows[a], rows[b] = rows[b], rows[a]; t.ticks != nil {
			t.ticks[a], t.ticks[b] = t.ticks[b], t.ticks[a]
		}
		return rows
	})
}

func (t *table) remove(gone func(index int) bool) {
	t.edit(func(rows []dataflow.Value) (kept []dataflow.Value) {
		var ticks []bool
		for i, row := range rows {
			if !gone(i) {
				kept, ticks = append(kept, row), append(ticks, t.isTicked(i))
			}
		}
		if t.ticks != nil {
			t.ticks = append([]bool{}, ticks...)
		}
		return kept
	})
}

// editor is the table with its captions, and the button that adds a row.
func (t *table) editor() editor {
	captions, room := t.captions(), &height{}
	add := kit.NewLink("+ Add row", t.addRow)
	proposal, take := newNote(), kit.NewLink("Edit the proposal", func() { t.own.store(t.proposed.Get(t.own.Key)) })
	proposal.most = 2
	ruler := editor{container.NewStack(), func() {}}
	if ruler.Hide(); hasRuler(t.own) {
		ruler = t.ruler()
	}
	return editor{kit.Column(3, ruler.CanvasObject, captions.CanvasObject, kit.Grow(container.New(room, t.lane.scroll)), proposal, kit.Row(0, add, take), t.doubt), func() {
		ruler.sync()
		proposal.set(t.proposal(), assets.Muted)
		show(add, !show(take, proposal.Visible()))
		t.syncRows()
		captions.sync()
		show(captions.CanvasObject, t.lane.count > 0)
		room.least = float32(min(t.lane.count, mostTableRows) * tableRowHeight)
	}}
}

// proposal sums up the rows that a table comes to while it is left out, if there are any.
func (t *table) proposal() string {
	var rows []string
	for _, row := range t.proposed.Get(t.own.Key).Items {
		var cells []string
		for _, entry := range row.Entries {
			cells = append(cells, entry.Value.Text)
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	if len(rows) == 0 || len(t.rows()) > 0 || t.own.cell != nil {
		return ""
	}
	return automatic(strings.Join(rows, ", "))
}

func (t *table) syncRows() {
	rows := t.rows()
	for i, s := range t.own.Columns {
		wasUsed := t.used[i]
		t.used[i] = t.ticks != nil && s.Editor != component.SubtableEditor || slices.ContainsFunc(rows, func(row dataflow.Value) bool { return s.Applies(row, t.own.Columns) })
		if s.Key == "path" && component.IndexOf(t.own.Columns, "fields") >= 0 && !t.paths { // of a layout
			t.used[i] = wasUsed || slices.ContainsFunc(rows, func(row dataflow.Value) bool { return !row.Get(s.Key).IsAbsent() })
		}
		t.crowded[i] = slices.ContainsFunc(rows, func(row dataflow.Value) bool { return crowds(s, row.Get(s.Key).Text) })
	}
	if t.ticks != nil && len(t.ticks) != len(rows) {
		t.ticks = append(t.ticks, make([]bool, len(rows))...)[:len(rows)]
	}
	t.lane.reset(len(rows))
}
