package excel

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"sluice/dataflow/format"
	"sluice/dataflow/format/biff"
)

// A draft is a workbook being written: the one that it starts from, and the tables that go into it.
type draft struct {
	*workbook
	template io.Closer // or nil
	writers  []*writer

	spooling sync.Mutex
	spool    spool
}

// A table is the header and the records that go to one place.
type table struct {
	sheet   string
	room    Area
	fills   bool // a template's sheet, and does not replace it
	header  bool
	columns []sheetColumn
	count   int // of rows so far
	cursor
}

// used is the cells that the table's rows take.
func (t *table) used() Area {
	return Area{t.room.Left, t.room.Top, t.room.Left + len(t.columns) - 1, t.room.Top + t.count - 1}
}

func openDraft(template string, old *io.SectionReader) (*draft, error) {
	if template != "" {
		book, file, err := openTemplate(template)
		if err != nil {
			return nil, err
		}
		return &draft{workbook: book, template: file}, nil
	}
	start := make([]byte, 16)
	if old != nil {
		if _, err := old.ReadAt(start, 0); format.Failed(err) != nil { // a shorter file is no workbook
			return nil, err
		}
	}
	if !biff.Starts(start) && !bytes.HasPrefix(start, []byte("PK\x03\x04")) {
		return &draft{workbook: &workbook{main: "xl/workbook.xml"}}, nil
	}
	book, err := openEditable(old)
	if err != nil {
		return nil, fmt.Errorf("the file that is there may have sheets, which cannot be kept: %w", err)
	}
	return &draft{workbook: book}, nil
}

func openEditable(file *io.SectionReader) (*workbook, error) {
	book, err := openWorkbook(file, file.Size())
	if err == nil && book.legacy != nil {
		return nil, errors.New("this is an .xls workbook, which is read but not written; save it as .xlsx")
	}
	return book, err
}

func openTemplate(path string) (*workbook, io.Closer, error) {
	template := format.File{Path: path}
	file, err := template.OpenSection()
	if err != nil {
		return nil, nil, err
	}
	book, err := openEditable(file.SectionReader)
	if err != nil {
		file.Close()
		return nil, nil, template.Errorf(0, "%v", err)
	}
	return book, file, nil
}

func (d *draft) close() {
	if d.spool.close(); d.template != nil {
		d.template.Close()
	}
}

func (d *draft) sheetNamed(name string) (sheet, bool) {
	i := slices.IndexFunc(d.sheets, func(s sheet) bool { return strings.EqualFold(s.name, name) && s.part != nil })
	if i < 0 {
		return sheet{}, false
	}
	return d.sheets[i], true
}

func (d *draft) add(t *table, some *rows) error {
	switch t.count += some.count; {
	case t.used().Bottom <= t.room.Bottom:
	case t.room.Bottom == MaxRows:
		return fmt.Errorf("there are more records than fit in the %d rows of the sheet %q; set split_records or sheet_by, or write a delimited file", MaxRows, t.sheet)
	default:
		return fmt.Errorf("there are more records than fit in %s of the sheet %q; make that range longer", t.room, t.sheet)
	}
	for c, seen := range some.columns {
		own := &t.columns[c]
		own.longest, own.fractions = max(own.longest, seen.longest), own.fractions || seen.fractions
	}
	d.spooling.Lock()
	defer d.spooling.Unlock()
	e, err := d.spool.add(some.cells)
	t.extents = append(t.extents, e)
	return err
}

func (d *draft) tables() (all []*table) {
	for _, w := range d.writers {
		all = append(all, w.tables...)
	}
	return all
}

// bySheet groups the tables. Only those that fill a template can share a sheet.
func (d *draft) bySheet() (groups [][]*table, err error) {
	index := map[string]int{}
	for _, t := range d.tables() {
		at, shared := index[strings.ToLower(t.sheet)]
		if !shared {
			at, groups = len(groups), append(groups, nil)
			index[strings.ToLower(t.sheet)] = at
		}
		for _, other := range groups[at] {
			if !t.fills || !other.fills {
				return nil, fmt.Errorf("two destinations write the sheet %q, and one would replace the other", t.sheet)
			} else if t.claimed().meets(other.claimed()) {
				return nil, fmt.Errorf("two destinations fill %s and %s of the sheet %q, which overlap", other.claimed(), t.claimed(), t.sheet)
			}
		}
		groups[at] = append(groups[at], t)
	}
	return groups, nil
}
