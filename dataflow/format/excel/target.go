package excel

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/snappy"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Target is a sheet to write, or a range to fill in a copy of a template.
type Target struct {
	Layout column.Layout
	// Sheet is Sheet1 if it is empty, or a template's first. With SheetBy, a value stands for its *.
	Sheet string
	// SheetBy names the field each of whose values has a sheet.
	SheetBy  string
	NoHeader bool
	Area     Area
	// Template is the path of a workbook. Range, in place of Area, is one of its named ranges or tables.
	Template, Range string
}

const (
	defaultSheet = "Sheet1"
	maxSheetName = 31
	// MaxSheets is the most sheets that one target writes.
	MaxSheets = 5000
)

// Check reports a target that no records can be written to.
func (t Target) Check() error {
	if err := t.checkRoom(t.Area.orAll()); err != nil {
		return err
	}
	for _, field := range t.Layout {
		if cause := checkText([]byte(field.Name)); cause != "" && !t.NoHeader {
			return fmt.Errorf("the name %s: %s", column.Quote(field.Name), cause)
		}
	}
	name := t.Sheet
	if t.SheetBy != "" && name != "" {
		if name = strings.Replace(name, "*", "(empty)", 1); name == t.Sheet {
			return errors.New("with sheet_by, sheet needs a * where the value goes, or can be left out")
		}
	}
	if strings.ContainsAny(name, `:\/?*[]`) || strings.Trim(name, "'") != name || units([]byte(name)) > maxSheetName || checkText([]byte(name)) != "" {
		return fmt.Errorf(`%q cannot name a sheet: a name has at most %d characters, none of : \ / ? * [ ], and no ' at either end`, t.Sheet, maxSheetName)
	}
	return nil
}

func (t Target) checkRoom(area Area) error {
	if room := area.Right - area.Left + 1; len(t.Layout) > room {
		return fmt.Errorf("there are %d fields, and from %s on there is room for %d", len(t.Layout), cellName(area.Left, area.Top), room)
	}
	return nil
}

// KeepsOld is true, for the other sheets, unless they come from a template.
func (t Target) KeepsOld() bool { return t.Template == "" }

// Part is the sheet's name in lower case. Several ranges of a template's sheet can be filled, so there it has the range too.
func (t Target) Part() string {
	switch {
	case t.Template != "":
		return strings.ToLower(t.Sheet + "!" + cmp.Or(t.Range, t.Area.orAll().String()))
	case t.SheetBy != "":
		return strings.ToLower(cmp.Or(t.Sheet, "*"+t.SheetBy))
	}
	return strings.ToLower(cmp.Or(t.Sheet, defaultSheet))
}

// Create starts a workbook, which keeps the other sheets of the template or else of the old one.
func (t Target) Create(out io.Writer, old *io.SectionReader) (format.Writer, error) {
	d, err := openDraft(t.Template, old)
	if err != nil {
		return nil, err
	}
	w, err := t.createIn(d)
	if err != nil {
		d.close()
		return nil, err
	}
	w.out = out
	return w, nil
}

// CreateBeside writes into the workbook of another target's writer.
func (t Target) CreateBeside(first format.Writer) (format.Writer, error) {
	other, isWorkbook := first.(*writer)
	if !isWorkbook {
		return nil, errors.New("another destination writes the file, and not as a workbook")
	} else if t.Template != "" && t.Template != other.Template {
		return nil, errors.New("an earlier destination of this workbook has another template, or none; those that fill the template come first, and name the same")
	}
	return t.createIn(other.draft)
}

type writer struct {
	Target
	draft *draft
	out   io.Writer // nil unless it is the first of its workbook

	by      int // the field of SheetBy, or -1
	names   format.Names
	tables  []*table
	tableOf map[sheetKey]*table
}

// A sheetKey is a value of SheetBy.
type sheetKey struct {
	text string
	null bool
}

func (t Target) createIn(d *draft) (w *writer, err error) {
	if err := t.Check(); err != nil {
		return nil, err
	}
	w = &writer{Target: t, draft: d, by: -1, tableOf: map[sheetKey]*table{}}
	d.writers = append(d.writers, w)
	if t.SheetBy != "" {
		w.by = slices.Index(t.Layout.Names(), t.SheetBy)
	} else {
		err = w.addTable(sheetKey{}, t.Sheet)
	}
	return w, err
}

func (w *writer) addTable(key sheetKey, sheet string) error {
	t := &table{sheet: cmp.Or(sheet, defaultSheet), room: w.Area.orAll(), columns: columnsOf(w.Layout), header: !w.NoHeader}
	if w.Template != "" {
		if err := w.placeInTemplate(w.draft.workbook, t); err != nil {
			return err
		}
	} else if old, exists := w.draft.sheetNamed(t.sheet); exists {
		if err := cmp.Or(w.checkOwn(old, key, t.room), w.draft.checkReplaceable(old, t.room)); err != nil {
			return err
		}
		t.sheet = old.name
	} else if slices.ContainsFunc(w.draft.tabs, func(tab string) bool { return strings.EqualFold(tab, t.sheet) }) {
		return fmt.Errorf("the workbook has a chart or another tab called %q; write to another sheet", t.sheet)
	}
	w.tables, w.tableOf[key] = append(w.tables, t), t
	if !t.header {
		return nil
	}
	header := &rows{columns: columnsOf(w.Layout), count: 1}
	for c, field := range w.Layout {
		header.cells = header.columns[c].appendText(header.cells, []byte(field.Name))
		header.columns[c].longest++ // it is bold
	}
	header.cells = snappy.Encode(nil, header.cells)
	return w.draft.add(t, header)
}

// rows are some records of a batch, encoded for one sheet.
type rows struct {
	key     sheetKey
	first   int // in the batch
	count   int
	cells   []byte
	columns []sheetColumn
}

func (w *writer) Encode(a *column.Arena, b *column.Batch) func() error {
	if err := w.vet(b); err != nil {
		return func() error { return err }
	}
	groups, members := w.group(b)
	plain := a.Buffer()
	for g, group := range groups {
		cells := (*plain)[:0]
		for _, i := range members[g] {
			for c := range group.columns {
				cells = group.columns[c].appendCell(cells, b.Columns[c], int(i), w.draft.date1904)
			}
		}
		*plain, group.count = cells, len(members[g])
		packed := a.Buffer()
		*packed = snappy.Encode((*packed)[:cap(*packed)], cells)
		group.cells = *packed
	}
	return func() error {
		for _, group := range groups {
			if w.tableOf[group.key] == nil {
				if len(w.tables) == MaxSheets {
					return fmt.Errorf("%s has more than %d values, which is the most sheets that are written; choose another field, or split_by", w.SheetBy, MaxSheets)
				} else if err := w.addTable(group.key, w.sheetFor(b.Columns[w.by], group.first)); err != nil {
					return err
				}
			}
			if err := w.draft.add(w.tableOf[group.key], group); err != nil {
				return err
			}
		}
		return nil
	}
}

// vet finds the first date that a workbook of the 1904 system cannot hold. All else is for CheckOf.
func (w *writer) vet(b *column.Batch) (err error) {
	for c, field := range w.Layout {
		if w.draft.date1904 && (field.Type.Kind == column.Date || field.Type.Kind == column.DateTime) {
			format.Check(checkMoment1904).Vector(b.Columns[c], func(_ int, _, cause string) {
				err = cmp.Or[error](err, column.Message{Field: field.Name, Cause: cause})
			})
		}
	}
	return err
}

// group lists the records of each sheet, in the order of their first.
func (w *writer) group(b *column.Batch) (groups []*rows, members [][]int32) {
	index, at := map[sheetKey]int{}, 0
	for i := range b.Len {
		if w.by >= 0 || i == 0 {
			key, known := sheetKey{}, false
			if w.by >= 0 {
				key = sheetKey{b.Columns[w.by].String(i), b.Columns[w.by].IsNull(i)}
			}
			if at, known = index[key]; !known {
				at, index[key] = len(groups), len(groups)
				groups, members = append(groups, &rows{key: key, first: i, columns: columnsOf(w.Layout)}), append(members, nil)
			}
		}
		members[at] = append(members[at], int32(i))
	}
	return groups, members
}

// sheetFor names the sheet of value i. A sheet counts characters such as emoji twice.
func (w *writer) sheetFor(v *column.Vector, i int) string {
	pattern := cmp.Or(w.Sheet, "*")
	room := maxSheetName + 1 - units([]byte(pattern))
	for longest := room; ; longest = room / 2 {
		if name := w.names.Of(v, i, max(longest, len("(null)"))); units([]byte(name)) <= room || longest < room {
			return strings.Replace(pattern, "*", name, 1)
		}
	}
}

// Finish writes the workbook, if this is its first writer and so the last to finish.
func (w *writer) Finish() error {
	if w.out == nil {
		return nil
	}
	if len(w.draft.tabs) == 0 && len(w.draft.tables()) == 0 { // a workbook needs a sheet
		if err := w.addTable(sheetKey{}, defaultSheet); err != nil {
			return err
		}
	}
	return w.draft.write(w.out)
}

func (w *writer) Close() error {
	if w.out != nil {
		w.draft.close()
	}
	return nil
}
