package excel

// This file presents an .xls workbook as the rest of the package knows one, so
// that cells are spelled and tables are found in one way.

import (
	"errors"
	"io"
	"strconv"

	"sluice/dataflow/format/biff"
)

func openLegacy(file io.ReaderAt, size int64) (*workbook, error) {
	book, err := biff.Open(file, size)
	if errors.Is(err, biff.ErrEncrypted) || errors.Is(err, biff.ErrOther) || errors.Is(err, biff.ErrTooLarge) {
		return nil, err
	} else if err != nil {
		return nil, damaged(err)
	}
	w := &workbook{legacy: book, date1904: book.Date1904}
	const builtIn = 164
	for id := range builtIn {
		w.styles = append(w.styles, builtInStyle(id))
	}
	for id, code := range book.Formats {
		w.styles = append(w.styles, make([]style, max(id+1-len(w.styles), 0))...)
		w.styles[id] = styleOf(code)
	}
	for _, s := range book.Sheets {
		if w.tabs = append(w.tabs, s.Name); s.HasCells {
			w.sheets = append(w.sheets, sheet{name: s.Name, hidden: s.Hidden, legacy: s})
		}
	}
	for _, n := range book.Names {
		named := namedRange{name: n.Name, scope: w.tab(n.Scope), sheet: w.tab(n.Sheet)}
		if named.sheet != "" {
			named.Area = Area{n.Left + 1, n.Top + 1, n.Right + 1, n.Bottom + 1}
		}
		w.names = append(w.names, named)
	}
	return w, nil
}

// legacyRows reads as the XML of a sheet with these cells.
type legacyRows struct {
	cells   []biff.Cell
	done    int
	pending []byte
	buffer  []byte
}

func (w *workbook) openLegacySheet(s sheet) (sheetXML, *sharedStrings, error) {
	cells, texts, err := w.legacy.Cells(s.legacy)
	if err != nil {
		return nil, nil, damaged(err)
	}
	return &legacyRows{cells: cells, pending: []byte("<sheetData>")}, &sharedStrings{loaded: stringTable{texts.Bytes, texts.Ends}}, nil
}

func (l *legacyRows) Read(p []byte) (int, error) {
	switch {
	case len(l.pending) > 0:
	case l.done < len(l.cells):
		l.buffer = l.appendRow(l.buffer[:0])
		l.pending = l.buffer
	case l.done == len(l.cells):
		l.pending, l.done = []byte("</sheetData>"), l.done+1
	default:
		return 0, io.EOF
	}
	n := copy(p, l.pending)
	l.pending = l.pending[n:]
	return n, nil
}

func (l *legacyRows) appendRow(dst []byte) []byte {
	row := l.cells[l.done].Row
	dst = append(strconv.AppendInt(append(dst, `<row r="`...), int64(row)+1, 10), `">`...)
	for ; l.done < len(l.cells) && l.cells[l.done].Row == row; l.done++ {
		cell := l.cells[l.done]
		dst = appendLetters(append(dst, `<c r="`...), int(cell.Column)+1)
		switch cell.Kind {
		case biff.NoResult:
			dst = append(dst, `"><f></f></c>`...)
			continue
		case biff.Error:
			dst = append(append(dst, `" t="e"><v>`...), cell.ErrorName()...)
		case biff.Text:
			dst = appendExact(append(dst, `" t="s"><v>`...), cell.Value)
		case biff.Boolean:
			dst = appendExact(append(dst, `" t="b"><v>`...), min(cell.Value, 1))
		default:
			dst = strconv.AppendInt(append(dst, `" s="`...), int64(cell.Format), 10)
			dst = appendExact(append(dst, `"><v>`...), cell.Value)
		}
		dst = append(dst, "</v></c>"...)
	}
	return append(dst, "</row>"...)
}

func (l *legacyRows) progress() float64 { return min(float64(l.done)/float64(max(len(l.cells), 1)), 1) }
func (l *legacyRows) close()            {}
