package excel

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"sluice/dataflow/format"
	"sluice/dataflow/format/biff"
)

// A sheet is a tab that has cells.
type sheet struct {
	name   string
	hidden bool
	part   *zip.File
	legacy biff.Sheet
}

// A sheetXML reads a sheet's markup.
type sheetXML interface {
	io.Reader
	progress() float64
	close()
}

// An openSheet is a sheet whose rows are being read.
type openSheet struct {
	book    *workbook
	xml     sheetXML
	rows    *list
	strings *sharedStrings
}

func (w *workbook) open(s sheet) (*openSheet, error) {
	o := &openSheet{book: w, strings: &sharedStrings{part: w.strings}}
	if all := w.allStrings.Load(); all != nil {
		o.strings = &sharedStrings{loaded: *all}
	}
	var err error
	if w.legacy != nil {
		o.xml, o.strings, err = w.openLegacySheet(s)
	} else {
		o.xml, err = inflate(s.part)
	}
	if err != nil {
		return nil, err
	}
	if o.rows, err = openList(o.xml, rowList); err != nil {
		o.close()
		return nil, err
	}
	return o, nil
}

func (o *openSheet) close() {
	o.xml.close()
	o.strings.close()
}

// findCell returns the name of the first cell with a value or a formula that fits, up to a row, or "".
func (w *workbook) findCell(s sheet, lastRow int, fits func(column, row int, text []byte) bool) (string, error) {
	o, err := w.open(s)
	if err != nil {
		return "", err
	}
	defer o.close()
	for buffer, row := new([]byte), 0; !o.rows.ended && row < lastRow; {
		data, err := o.rows.next(buffer, chunkSize)
		if err != nil {
			return "", err
		}
		rows := o.scan(data, row, nil)
		for rows.next() && rows.row <= lastRow {
			for _, c := range rows.cells {
				if fits(c.column+1, rows.row, rows.textOf(c)) {
					return cellName(c.column+1, rows.row), nil
				}
			}
		}
		if row = rows.row; rows.err != nil {
			return "", rows.err
		}
	}
	return "", nil
}

// isEmpty is false for a damaged sheet, so that reading it tells why.
func (w *workbook) isEmpty(s sheet) bool {
	if s.part == nil && w.legacy == nil {
		return false
	}
	first, err := w.findCell(s, MaxRows, func(int, int, []byte) bool { return true })
	return first == "" && err == nil
}

func (w *workbook) sheetNames() (names []string) {
	for _, s := range w.sheets {
		names = append(names, s.name)
	}
	return names
}

// find returns the sheet of that name, or without one the first that is not hidden.
func (w *workbook) find(name string) (sheet, error) {
	i := slices.IndexFunc(w.sheets, func(s sheet) bool { return s.name == name || name == "" && !s.hidden })
	if i < 0 {
		i = slices.IndexFunc(w.sheets, func(s sheet) bool { return name == "" || sameName(s.name, name) })
	}
	switch {
	case i < 0:
		return sheet{}, fmt.Errorf("there is no sheet %q; the workbook has %s", name, format.List(w.sheetNames()))
	case w.sheets[i].part == nil && w.legacy == nil:
		return sheet{}, damaged(fmt.Errorf("the cells of the sheet %q are missing", w.sheets[i].name))
	}
	return w.sheets[i], nil
}

// IsPattern reports whether a sheet's name has wildcards, which no real one can.
func IsPattern(sheet string) bool { return strings.ContainsAny(sheet, "*?") }

// Sheets names those that the source reads, and those that fit its wildcard but are hidden or empty.
func (s Source) Sheets() (read, left []string, err error) {
	file, err := openBookOf(s.File)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	book := file.workbook
	if !IsPattern(s.Sheet) {
		one, _, err := s.locate(book)
		if err != nil {
			return nil, nil, s.Errorf(0, "%v", err)
		}
		return []string{one.name}, nil, nil
	}
	matches := format.Matcher(s.Sheet)
	for _, one := range book.sheets {
		switch {
		case !matches(one.name):
		case one.hidden || book.isEmpty(one):
			left = append(left, one.name)
		default:
			read = append(read, one.name)
		}
	}
	if read == nil {
		err = s.Errorf(0, "no visible sheet with values matches %q; the workbook has %s", s.Sheet, format.List(book.sheetNames()))
	}
	return read, left, err
}

// locate finds the source's cells. Where a sheet without any would be an error, it looks on for one that has some.
func (s Source) locate(book *workbook) (sheet, namedRange, error) {
	found, cells, err := book.locate(s.Sheet, s.Range, s.Area)
	if _, needsRows := s.LayoutHead(); err == nil && needsRows != nil && s.Sheet+s.Range == "" && len(book.sheets) > 1 {
		if i := slices.IndexFunc(book.sheets, func(one sheet) bool { return !one.hidden && !book.isEmpty(one) }); i >= 0 {
			found, err = book.find(book.sheets[i].name)
		}
	}
	return found, cells, err
}
