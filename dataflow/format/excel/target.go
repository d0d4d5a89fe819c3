package excel

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
	"github.com/xuri/excelize/v2"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Target is a sheet to write.
type Target struct {
	Layout column.Layout
	// Sheet is Sheet1 if it is empty.
	Sheet    string
	NoHeader bool
	Area     Area
}

const defaultSheet = "Sheet1"

// rowsToFit is how many of the first records set the columns' widths.
const rowsToFit = 1000

// Check reports a target that no records can be written to.
func (t Target) Check() error {
	area := t.Area.orAll()
	if room := area.Right - area.Left + 1; len(t.Layout) > room {
		return fmt.Errorf("there are %d fields, and the sheet has room for %d", len(t.Layout), room)
	}
	for _, field := range t.Layout {
		if cause := checkText([]byte(field.Name)); cause != "" && !t.NoHeader {
			return fmt.Errorf("the name %s: %s", column.Quote(field.Name), cause)
		}
	}
	if strings.ContainsAny(t.Sheet, `:\/?*[]`) || strings.Trim(t.Sheet, "'") != t.Sheet || units([]byte(t.Sheet)) > excelize.MaxSheetNameLength || checkText([]byte(t.Sheet)) != "" {
		return fmt.Errorf(`%q cannot name a sheet: a name has at most %d characters, none of : \ / ? * [ ], and no ' at either end`, t.Sheet, excelize.MaxSheetNameLength)
	}
	return nil
}

type writer struct {
	Target
	out     io.Writer
	book    *excelize.File
	stream  *excelize.StreamWriter
	columns []sheetColumn

	first [][]any // the records that wait for the columns' widths
	fit   bool
	row   int // the next
}

// Create starts a workbook. Other sheets of the old one are kept.
func (t Target) Create(out io.Writer, old *io.SectionReader) (format.Writer, error) {
	if err := t.Check(); err != nil {
		return nil, err
	}
	w := &writer{Target: t, out: out}
	w.Area = t.Area.orAll()
	w.row = w.Area.Top
	var err error
	if err = w.openBook(old); err == nil {
		// The size is not known yet, and some readers would believe the default, one cell.
		err = w.book.SetSheetDimension(w.Sheet, "")
	}
	if err == nil {
		w.stream, err = w.book.NewStreamWriter(w.Sheet)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	for _, field := range t.Layout {
		w.columns = append(w.columns, newSheetColumn(field, !t.NoHeader))
	}
	return w, nil
}

// openBook leaves a workbook in which the target's sheet is empty.
func (w *writer) openBook(old *io.SectionReader) error {
	w.Sheet = cmp.Or(w.Sheet, defaultSheet)
	if old == nil || !isCompound(old) && !isArchive(old) {
		return w.newBook()
	}
	had, err := openWorkbook(old, old.Size())
	if err != nil {
		return fmt.Errorf("the file that is there may have sheets, which cannot be kept: %w", err)
	}
	at := slices.IndexFunc(had.sheets, func(s sheet) bool { return strings.EqualFold(s.name, w.Sheet) && s.part != nil })
	if at >= 0 {
		if err := had.checkReplaceable(had.sheets[at], w.Area); err != nil {
			return err
		}
		if had.tabs == 1 && had.names == nil && had.parts["xl/vbaproject.bin"] == nil {
			return w.newBook()
		}
	}
	if had.date1904 {
		return errors.New("the workbook that is there counts dates from 1904, so no sheet can be added to it; write to another file")
	}
	var kept io.Reader = io.NewSectionReader(old, 0, old.Size())
	if at >= 0 {
		if kept, err = had.without(had.sheets[at]); err != nil {
			return err
		}
	}
	if w.book, err = excelize.OpenReader(kept); err != nil {
		return fmt.Errorf("the other sheets of the workbook that is there cannot be kept: %w", err)
	}
	if at < 0 {
		_, err = w.book.NewSheet(w.Sheet)
		return err
	}
	w.Sheet = had.sheets[at].name
	return w.book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)})
}

func (w *writer) newBook() error {
	w.book = excelize.NewFile()
	return w.book.SetSheetName(defaultSheet, w.Sheet)
}

func (w *writer) Encode(_ *column.Arena, b *column.Batch) func() error {
	width := len(w.columns)
	cells := make([]any, b.Len*width)
	for c, v := range b.Columns[:width] {
		check := w.CheckOf(c)
		for i := range b.Len {
			if v.IsNull(i) {
				continue
			}
			if check != nil {
				if cause := check(v, i); cause != "" {
					return func() error { return column.Message{Field: w.Layout[c].Name, Cause: cause} }
				}
			}
			cells[i*width+c] = cellValue(v, i)
		}
	}
	return func() error {
		for i := range b.Len {
			if err := w.add(b, i, cells[i*width:][:width]); err != nil {
				return err
			}
		}
		return nil
	}
}

func (w *writer) add(b *column.Batch, i int, cells []any) error {
	if w.fit {
		return w.write(cells)
	}
	for c := range w.columns {
		w.columns[c].see(b.Columns[c], i)
	}
	if w.first = append(w.first, cells); len(w.first) < rowsToFit {
		return nil
	}
	return w.start()
}

// start sets the columns up, and writes the header and the first records.
func (w *writer) start() (err error) {
	w.fit = true
	for c := range w.columns {
		col, at := &w.columns[c], w.Area.Left+c
		if code := col.numberFormat(); code != "" {
			if col.style, err = w.book.NewStyle(&excelize.Style{CustomNumFmt: &code}); err != nil {
				return err
			}
		}
		if err := w.stream.SetColWidth(at, at, col.width()); err != nil {
			return err
		}
	}
	if !w.NoHeader {
		if err := w.writeHeader(); err != nil {
			return err
		}
	}
	for _, cells := range w.first {
		if err := w.write(cells); err != nil {
			return err
		}
	}
	w.first = nil
	return nil
}

func (w *writer) writeHeader() error {
	bold, err := w.book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	if err := w.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: w.row, TopLeftCell: cellName(1, w.row+1), ActivePane: "bottomLeft"}); err != nil {
		return err
	}
	names := make([]any, len(w.Layout))
	for c, field := range w.Layout {
		names[c] = excelize.Cell{StyleID: bold, Value: field.Name}
	}
	w.row++
	return w.stream.SetRow(cellName(w.Area.Left, w.row-1), names)
}

func (w *writer) write(cells []any) error {
	if w.row > w.Area.Bottom {
		return fmt.Errorf("there are more records than fit above row %d of the sheet; write a delimited file, or fewer records", w.Area.Bottom+1)
	}
	for c := range w.columns {
		if col := &w.columns[c]; col.style != 0 && cells[c] != nil {
			col.styled = excelize.Cell{StyleID: col.style, Value: cells[c]}
			cells[c] = &col.styled
		}
	}
	w.row++
	return w.stream.SetRow(cellName(w.Area.Left, w.row-1), cells)
}

func (w *writer) Finish() error {
	if !w.fit {
		if err := w.start(); err != nil {
			return err
		}
	}
	if err := w.stream.Flush(); err != nil {
		return err
	}
	// The archive goes straight to the output, and not through excelize's buffer.
	w.book.SetZipWriter(func(io.Writer) excelize.ZipWriter {
		archive := zip.NewWriter(w.out)
		archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, 2) })
		return archive
	})
	return w.book.Write(io.Discard)
}

func (w *writer) Close() error {
	if w.book == nil {
		return nil
	}
	return w.book.Close()
}

// KeepsOld is true, for the other sheets.
func (Target) KeepsOld() bool { return true }
