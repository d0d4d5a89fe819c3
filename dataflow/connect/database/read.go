package database

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"time"
	"unicode/utf8"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
	"sluice/dataflow/format"
)

// A result is rows, with the column that each field of a layout is read from, and its place in a row.
type result struct {
	rows
	columns []Column
	places  []int
	// hasTexts says that texts were bound, which the server may have misread.
	hasTexts bool
}

// source reads a result in a session of its own.
func (db DB) source(label string, layout column.Layout, start func(context.Context, *session) (result, error)) format.SourceFunc {
	return func(ctx context.Context, blockSize int) (format.Reader, error) {
		s, err := db.open(ctx, reading)
		if err != nil {
			return nil, err
		}
		r, err := s.stream(ctx, label, layout, blockSize, start)
		if err != nil {
			s.Close()
			return nil, err
		}
		r.ownsSession = true
		return r, nil
	}
}

// A reader streams a result. The time limit is for each wait, and not for the whole.
type reader struct {
	*session
	result
	label       string
	layout      column.Layout
	blockSize   int
	ctx         context.Context
	stop        context.CancelCauseFunc
	ownsSession bool
	read        int64
	ended       error
}

func (s *session) stream(ctx context.Context, label string, layout column.Layout, blockSize int, start func(context.Context, *session) (result, error)) (*reader, error) {
	r := &reader{session: s, label: label, layout: layout, blockSize: blockSize}
	r.ctx, r.stop = context.WithCancelCause(ctx)
	err := r.wait(func() (err error) {
		r.result, err = start(r.ctx, s)
		return err
	})
	if err != nil {
		r.stop(nil)
	}
	return r, err
}

func (r *reader) wait(do func() error) error {
	timer := time.AfterFunc(r.Limit(), func() { r.stop(connect.TimedOut{Connection: r.Connection, After: r.Limit()}) })
	defer timer.Stop()
	switch err := do(); {
	case err == nil, err == io.EOF: //nolint:errorlint // a wrapped EOF is a broken connection
		return err
	case r.ctx.Err() != nil:
		return context.Cause(r.ctx)
	default:
		return r.lost(r.worded(err))
	}
}

func (r *reader) Progress() float64 { return 0 }

func (r *reader) Close() error {
	if r.ended == nil {
		r.stop(nil) // so that the rest is not sent
	}
	r.rows.Close()
	if r.stop(nil); r.ownsSession {
		return r.session.Close()
	}
	return nil
}

const null = -1

// Next only copies the cells, row by row.
func (r *reader) Next(a *column.Arena) (format.Block, error) {
	if r.ended != nil {
		return nil, r.ended
	}
	width := len(r.places)
	most := max(r.blockSize/(8*width), 1)
	data, spans, n := a.Buffer(), a.Vector(column.Integer.Type(), most*width).Values[:0], 0
	r.ended = r.wait(func() error {
		for ; n < most && (n == 0 || len(*data) < r.blockSize); n++ {
			cells, err := r.next()
			if err == io.EOF && r.hasTexts && r.showWarnings != "" { //nolint:errorlint // a wrapped EOF is a broken connection
				r.rows.Close()
				return cmp.Or(r.misread(r.ctx), err)
			} else if err != nil {
				return err
			}
			for _, at := range r.places {
				if start := len(*data); cells[at] == nil {
					spans = append(spans, null)
				} else {
					*data = append(*data, cells[at]...)
					spans = append(spans, column.Span(start, len(*data)))
				}
			}
		}
		return nil
	})
	first := r.read + 1
	r.read += int64(n)
	return func() (format.Records, error) { return r.decode(a, *data, spans, n, first), nil }, nil
}

func (r *reader) decode(a *column.Arena, data []byte, spans []int64, n int, first int64) format.Records {
	records := format.Records{File: r.label, InTable: true, Batch: column.Batch{Len: n, Origins: a.Vector(column.Integer.Type(), n)}}
	for row := range n {
		records.Batch.Origins.Values[row] = first + int64(row)
	}
	isText := utf8.Valid(data)
	for i, field := range r.layout {
		cells := a.View(column.Text.Type(), n, data)
		for row := range n {
			if cells.Values[row] = spans[row*len(r.layout)+i]; cells.Values[row] == null {
				cells.SetNull(row)
			}
		}
		fail := func(row int, text, cause string) {
			records.Faults = append(records.Faults, format.Fault{Row: row, Field: field.Name, Text: text, Cause: cause})
		}
		records.Batch.Columns = append(records.Batch.Columns, r.typed(a, cells, isText, r.columns[i], field, fail))
	}
	return records
}

// typed reads a column's cells as a field.
func (r *reader) typed(a *column.Arena, cells *column.Vector, isText bool, c Column, field column.Field, fail column.Fail) *column.Vector {
	from, to := c.Type.Kind, field.Type.Kind
	spelled := from == column.Text || r.untyped
	if to == column.Binary && (from == column.Binary || r.untyped) || from == column.Binary && !r.untyped {
		cells.Type = column.Binary.Type()
	} else if !isText {
		for row := range cells.Values {
			if !utf8.Valid(cells.Text(row)) {
				fail(row, string(bytes.ToValidUTF8(cells.Text(row), []byte("\uFFFD"))), "its bytes are not text; read the field as binary")
				cells.SetNull(row)
			}
		}
	}
	if !spelled {
		if field.Format = ""; from == column.Decimal && c.Type.Scale == column.AnyScale {
			trimZeros(cells)
		} else if c.inUTC {
			cells = withZone(a, cells)
		}
		if from != to && from != column.Binary && to != column.Text && to != column.Float && !c.wider { // which take what its own type may not, as a TINYINT(1) may be 2
			cells = column.Conversion{To: c.Type}.Apply(a, cells, fail)
		}
	}
	if cells.Type == field.Type {
		return cells
	}
	conversion, _ := column.FieldConversion(cells.Type, field) // the check has seen the format
	return conversion.Apply(a, cells, fail)
}

// trimZeros drops the places that only fill a column of more digits than a decimal has.
func trimZeros(cells *column.Vector) {
	for row, span := range cells.Values {
		if text := cells.Text(row); len(text) > column.MaxDigits && bytes.IndexByte(text, '.') >= 0 {
			start, _ := column.Unspan(span)
			cells.Values[row] = column.Span(start, start+len(bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))))
		}
	}
}

func withZone(a *column.Arena, cells *column.Vector) *column.Vector {
	zoned := a.Vector(column.Text.Type(), cells.Len())
	for row := range cells.Values {
		zoned.SetAppended(row, append(append(zoned.Bytes, cells.Text(row)...), 'Z'))
	}
	zoned.SetNullsOf(cells)
	return zoned
}
