package excel

import (
	"fmt"
	"io"
	"slices"
	"strconv"
)

// A filler writes a sheet's rows: those that it has, and in them the tables' cells.
type filler struct {
	*edition
	tables []*table // from left to right
	pens   [][]pen
	out    []byte
}

// A pen writes one column of a table.
type pen struct {
	start    []byte // a cell, up to its row
	base     int    // the template's style, which carries down
	style    []byte // what follows a cell's row
	styleOf  look
	ofColumn int // the style that the template gives the whole column
}

// A placed element is a row or a cell, with its number.
type placed struct {
	element
	at int
}

func place(all []element, name string, numberOf func(element) int) (list []placed, err error) {
	at := 0
	for _, e := range all {
		if !e.is(name) {
			continue
		}
		if own := numberOf(e); own == 0 {
			at++
		} else if own <= at || own > MaxRows {
			return nil, damaged(fmt.Errorf("its rows or cells are out of order at %s", e.get("r")))
		} else {
			at = own
		}
		list = append(list, placed{e, at})
	}
	return list, nil
}

func (e *edition) writeSheet(out io.Writer, tables []*table) (err error) {
	root := e.blankSheet(tables[0])
	if tables[0].fills {
		if root, err = e.templateSheet(tables); err != nil {
			return err
		}
	}
	slices.SortStableFunc(tables, func(a, b *table) int { return a.room.Left - b.room.Left })
	f := &filler{edition: e, tables: tables, out: append(root.appendStart([]byte(declaration)), '>')}
	widths := root.child("cols").children()
	for _, t := range tables {
		f.pens = append(f.pens, pensFor(t, widths))
	}
	for _, child := range root.children() {
		if !child.is("sheetData") {
			f.out = child.append(f.out)
			continue
		}
		f.out = append(child.appendStart(f.out), '>')
		if err := f.writeRows(out, child.children()); err != nil {
			return err
		}
		f.out = child.appendEnd(f.out)
	}
	_, err = out.Write(root.appendEnd(f.out))
	for _, t := range tables {
		t.cursor = cursor{} // its buffers
	}
	return err
}

func pensFor(t *table, columns []element) []pen {
	pens := make([]pen, len(t.columns))
	for c := range pens {
		pens[c].start = appendLetters([]byte(`<c r="`), t.room.Left+c)
	}
	for _, e := range slices.Backward(columns) { // so that the first to have a column counts
		style, end := e.number("style"), min(e.number("max")+1-t.room.Left, len(pens))
		for c := max(e.number("min")-t.room.Left, 0); c < end; c++ {
			pens[c].ofColumn, pens[c].base = style, style
		}
	}
	return pens
}

func (f *filler) writeRows(out io.Writer, own []element) error {
	rows, err := place(own, "row", func(row element) int { return row.number("r") })
	last := 0
	for _, t := range f.tables {
		last = max(last, t.used().Bottom)
	}
	for number := 1; err == nil && (number <= last || len(rows) > 0); number++ {
		switch {
		case len(rows) > 0 && rows[0].at == number:
			err, rows = f.appendOwnRow(rows[0]), rows[1:]
		case slices.ContainsFunc(f.tables, func(t *table) bool { return t.used().has(t.room.Left, number) }):
			f.out = append(strconv.AppendInt(append(f.out, `<row r="`...), int64(number), 10), `">`...)
			err = f.appendCells(number, nil)
			f.out = append(f.out, "</row>"...)
		}
		if len(f.out) > chunkSize && err == nil {
			_, err = out.Write(f.out)
			f.out = f.out[:0]
		}
	}
	return err
}

func (f *filler) appendOwnRow(row placed) error {
	cells, err := place(row.children(), "c", func(cell element) int { return columnOf([]byte(cell.get("r"))) + 1 })
	if err != nil {
		return err
	}
	f.out = append(row.withNumber("r", row.at).with("spans", "").appendStart(f.out), '>')
	err = f.appendCells(row.at, cells)
	f.out = row.appendEnd(f.out)
	return err
}

// appendCells merges the tables' cells of a row with its own.
func (f *filler) appendCells(row int, own []placed) error {
	var buffer [8]byte
	number := strconv.AppendInt(buffer[:0], int64(row), 10)
	for i, t := range f.tables {
		if !t.used().has(t.room.Left, row) {
			continue
		}
		isHeader := t.header && row == t.room.Top
		for c := range t.columns {
			p, at := &f.pens[i][c], t.room.Left+c
			for ; len(own) > 0 && own[0].at < at; own = own[1:] {
				f.keep(own[0], row)
			}
			if len(own) > 0 && own[0].at == at {
				if err := t.checkFree(own[0].element, at, row); err != nil {
					return err
				} else if style := own[0].number("s"); style != 0 {
					p.base = style
				}
				own = own[1:]
			}
			cell, err := t.next(&f.spool)
			switch {
			case err != nil:
				return err
			case len(cell) == 0 && p.base == 0:
				continue
			case len(cell) == 0:
				cell = []byte("/>")
			}
			if p.style == nil || p.styleOf.base != p.base || isHeader {
				p.styleOf = f.lookOf(t, c, p.base, isHeader)
				p.style = styleAttribute(f.looks.of(p.styleOf))
			}
			f.out = append(append(append(append(f.out, p.start...), number...), p.style...), cell...)
			if isHeader {
				p.style, p.base = nil, p.ofColumn
			}
		}
	}
	for _, cell := range own {
		f.keep(cell, row)
	}
	return nil
}

func styleAttribute(id int) []byte {
	if id == 0 {
		return []byte(`"`)
	}
	return fmt.Appendf(nil, `" s="%d"`, id)
}

// lookOf leaves a template's style as it is, unless that would show a date as a number.
func (f *filler) lookOf(t *table, c, base int, isHeader bool) look {
	showsDates := base < len(f.styles) && (f.styles[base].date || f.styles[base].clock)
	switch column := &t.columns[c]; {
	case isHeader:
		return look{base: base, bold: base == 0}
	case base == 0, column.isSerial() && !showsDates:
		return look{base: base, code: column.numberFormat()}
	}
	return look{base: base}
}

// keep writes one of the sheet's own cells. In a range, an old value below the records is cleared.
func (f *filler) keep(cell placed, row int) {
	if slices.ContainsFunc(f.tables, func(t *table) bool { return t.claimed().has(cell.at, row) }) && !hasChild(cell.element, "f") {
		cell.element = cell.with("t", "").holding()
	}
	f.out = cell.with("r", cellName(cell.at, row)).append(f.out)
}
