package excel

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zip"

	"sluice/dataflow/column"
)

// This file empties a sheet of a workbook that is already there, and sees to it
// that nothing else in the workbook is lost or becomes untrue.

const emptySheet = `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData/></worksheet>`

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	// formula has the whole element, its attributes and its text, and takes in the saved result.
	formula = lazily(`(<(?:\w+:)?f(\s[^>]*?)?(?:/>|>([^<]*)</(?:\w+:)?f>))(?:\s*<(?:\w+:)?v(?:\s[^>]*?)?(?:/>|>[^<]*</(?:\w+:)?v>))?`)
	// spread finds, in a formula's attributes, that its results fill other cells too.
	spread = lazily(`t=["'](?:array|dataTable)["'].*ref=["']\w+:|ref=["']\w+:.*t=["'](?:array|dataTable)["']`)
	// chainEntry lists the order of calculation as a part, which a spreadsheet program makes anew.
	chainEntry = lazily(`(?i)<[^<>]*calcChain\.xml[^<>]*?(?:/>|>\s*</[^<>]*>)`)
)

// checkReplaceable says what would be lost with a sheet, beyond its cells in the area.
func (w *workbook) checkReplaceable(s sheet, area Area) error {
	related, err := w.relationships(partName("", s.part.Name))
	if err != nil {
		return damaged(err)
	}
	for _, r := range related {
		if r.Type == "printerSettings" || r.Type == "hyperlink" || r.Type == "customProperty" {
			continue
		}
		what, known := map[string]string{"table": "an Excel table", "drawing": "a chart or a picture", "pivotTable": "a pivot table"}[r.Type]
		if !known {
			what = "comments or other objects"
		}
		return fmt.Errorf("the sheet %q has %s, which replacing it would destroy; write to another sheet, or take that off this one", s.name, what)
	}
	if area == (Area{}).orAll() {
		return nil
	}
	outside, err := w.cellOutside(s, area)
	if outside != "" {
		return fmt.Errorf("the sheet %q has a value in %s, outside the table at %s, which replacing the sheet would erase; write to another sheet, or clear that cell",
			s.name, outside, cellName(area.Left, area.Top))
	}
	return err
}

// cellOutside names the first cell outside the area that has a value, if any has.
func (w *workbook) cellOutside(s sheet, area Area) (string, error) {
	part, err := s.part.Open()
	if err != nil {
		return "", damaged(err)
	}
	defer part.Close()
	r := &reader{book: w}
	r.strings.part = w.strings
	defer r.strings.close()
	if r.rows, err = openList(part, rowList); err != nil {
		return "", err
	}
	for buffer := new([]byte); !r.rows.ended; {
		data, err := r.rows.next(buffer, chunkSize)
		if err != nil {
			return "", err
		}
		rows := r.scan(data, r.row, nil)
		for rows.next() {
			for _, c := range rows.cells {
				if rows.row < area.Top || rows.row > area.Bottom || c.column+1 < area.Left || c.column >= area.Right {
					return cellName(c.column+1, rows.row), nil
				}
			}
		}
		if r.row = rows.row; rows.err != nil {
			return "", rows.err
		}
	}
	return "", nil
}

// without returns a copy of the workbook in which a sheet is empty, and formulas
// that may depend on it have no saved results.
func (w *workbook) without(emptied sheet) (io.Reader, error) {
	changed := map[*zip.File][]byte{emptied.part: []byte(emptySheet)}
	stale := []string{emptied.name}
	for _, s := range w.sheets {
		if s.part == nil || s.part == emptied.part {
			continue
		}
		data, err := w.withoutResults(s)
		if err != nil {
			return nil, err
		}
		if data != nil {
			changed[s.part], stale = data, append(stale, s.name)
		}
	}
	if err := w.checkPivots(stale); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(w.parts)) {
		part := w.parts[name]
		if name == "[content_types].xml" || strings.HasSuffix(name, "workbook.xml.rels") {
			data, err := unpack(part, maxSmallPart)
			if err != nil {
				return nil, damaged(err)
			}
			changed[part] = chainEntry().ReplaceAll(data, nil)
		}
		if !strings.HasSuffix(name, "/calcchain.xml") {
			if err := addPart(archive, part, changed[part]); err != nil {
				return nil, err
			}
		}
	}
	return &out, archive.Close()
}

// addPart copies a part, with other content unless that is nil.
func addPart(archive *zip.Writer, part *zip.File, content []byte) error {
	if content == nil {
		return archive.Copy(part)
	}
	out, err := archive.CreateHeader(&zip.FileHeader{Name: part.Name})
	if err == nil {
		_, err = out.Write(content)
	}
	return err
}

// withoutResults returns a sheet's part less its formulas' results, or nil if no formula looks beyond the sheet.
func (w *workbook) withoutResults(s sheet) ([]byte, error) {
	data, err := unpack(s.part, maxKeptSheet)
	if err != nil {
		return nil, fmt.Errorf("the sheet %q cannot be kept: %w", s.name, err)
	}
	if !bytes.Contains(data, []byte("f>")) {
		return nil, nil
	}
	formulas := formula().FindAllSubmatch(data, -1)
	signs := slices.Concat([]string{"!", "[", "indirect("}, w.names)
	if !slices.ContainsFunc(formulas, func(f [][]byte) bool {
		text := strings.ToLower(string(f[3]))
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, strings.ToLower(sign)) })
	}) {
		return nil, nil
	}
	if slices.ContainsFunc(formulas, func(f [][]byte) bool { return spread().Match(f[2]) }) {
		return nil, fmt.Errorf("the sheet %q has a formula that fills several cells, which would keep their old values; write to another workbook", s.name)
	}
	return formula().ReplaceAll(data, []byte("$1")), nil
}

// checkPivots refuses a pivot table that may sum up one of these sheets.
func (w *workbook) checkPivots(stale []string) error {
	for _, name := range slices.Sorted(maps.Keys(w.parts)) {
		if !strings.Contains(name, "pivotcachedefinition") || !strings.HasSuffix(name, ".xml") {
			continue
		}
		var cache struct {
			Sources []struct {
				Sheet string `xml:"sheet,attr"`
			} `xml:"cacheSource>worksheetSource"`
		}
		if err := w.decode(name, &cache); err != nil {
			return damaged(err)
		}
		for _, source := range cache.Sources {
			if source.Sheet == "" || slices.Contains(stale, source.Sheet) {
				return errors.New("a pivot table may draw on the sheet " + column.Quote(stale[0]) + ", and would keep its old figures; write to another workbook")
			}
		}
	}
	return nil
}
