// Package excel reads and writes the sheets of .xlsx workbooks.
package excel

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"sluice/dataflow/format"
)

// The most that parts of a workbook may unpack to.
const (
	maxSmallPart = 256 << 20 // the list of sheets, relationships, styles
	maxStrings   = 2 << 30
	maxKeptSheet = 2 << 30
	maxElement   = 64 << 20 // one row, or one shared string
)

// A workbook is all that is known of one without unpacking its sheets.
type workbook struct {
	parts    map[string]*zip.File
	sheets   []sheet
	strings  *zip.File // or nil
	styles   []style
	date1904 bool
	tabs     int      // sheets of any kind
	names    []string // that it defines for formulas
}

type sheet struct {
	name   string
	hidden bool
	part   *zip.File
}

func damaged(err error) error {
	return fmt.Errorf("the workbook is damaged (%w); open it in a spreadsheet program and save it again, or get a new copy", err)
}

func openWorkbook(file io.ReaderAt, size int64) (*workbook, error) {
	archive, err := zip.NewReader(file, size)
	if archive == nil || isCompound(file) { // which may hold an archive of its own
		return nil, notAWorkbook(file, size, err)
	}
	w := &workbook{parts: map[string]*zip.File{}}
	for _, part := range archive.File {
		w.parts[partName("", part.Name)] = part
	}
	if w.parts["content.xml"] != nil {
		return nil, errors.New("this is an OpenDocument file, not an .xlsx workbook; save it as .xlsx")
	}
	if w.parts["xl/workbook.bin"] != nil {
		return nil, errors.New("this is a binary .xlsb workbook; save it as .xlsx")
	}
	if err := w.readStructure(); err != nil {
		return nil, damaged(err)
	}
	if len(w.sheets) == 0 {
		return nil, errors.New("this is a zip archive or a document with no sheet of cells, not an .xlsx workbook")
	}
	return w, nil
}

// isCompound reports whether the file is in the container of old and of encrypted Office documents.
func isCompound(file io.ReaderAt) bool { return startsWith(file, "\xD0\xCF\x11\xE0") }

func isArchive(file io.ReaderAt) bool { return startsWith(file, "PK\x03\x04") }

func startsWith(file io.ReaderAt, magic string) bool {
	start := make([]byte, len(magic))
	_, err := file.ReadAt(start, 0)
	return err == nil && string(start) == magic
}

// notAWorkbook says what a file is that is no zip archive.
func notAWorkbook(file io.ReaderAt, size int64, err error) error {
	start := make([]byte, min(size, 64<<10))
	if _, err := file.ReadAt(start, 0); err != nil {
		return err
	}
	switch {
	case size == 0:
		return errors.New("the file is empty, and not a workbook")
	case bytes.HasPrefix(start, []byte("PK")):
		return damaged(fmt.Errorf("it may be cut short: %w", err))
	case !isCompound(file):
		return errors.New("this is not an .xlsx workbook; if it is text such as CSV, read it with a delimited source")
	case bytes.Contains(start, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00")):
		return errors.New("the workbook is encrypted; save a copy without a password")
	}
	return errors.New("this is an old .xls workbook, or an encrypted one; save it as .xlsx, without a password")
}

// partName resolves a reference from a folder. Writers differ in case and slashes.
func partName(folder, target string) string {
	target = strings.ToLower(strings.ReplaceAll(target, `\`, "/"))
	if !strings.HasPrefix(target, "/") {
		target = path.Join("/", folder, target)
	}
	return path.Clean(target)[1:]
}

// decode reads a small part. One that is missing leaves into as it is.
func (w *workbook) decode(name string, into any) error {
	part := w.parts[name]
	if part == nil {
		return nil
	}
	data, err := unpack(part, maxSmallPart)
	if err == nil {
		err = xml.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func unpack(part *zip.File, most uint64) ([]byte, error) {
	if part.UncompressedSize64 > most {
		return nil, fmt.Errorf("it unpacks to more than %d MiB", most>>20)
	}
	r, err := part.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r) // to the end, where its checksum is
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// relationships returns a part's, with the last word of each type and the name of each part.
func (w *workbook) relationships(of string) ([]relationship, error) {
	folder, file := path.Split(of)
	var list struct {
		All []relationship `xml:"Relationship"`
	}
	err := w.decode(folder+"_rels/"+file+".rels", &list)
	for i, r := range list.All {
		list.All[i] = relationship{r.ID, path.Base(r.Type), partName(folder, r.Target)}
	}
	return list.All, err
}

func targetOf(all []relationship, kind, otherwise string) string {
	if i := slices.IndexFunc(all, func(r relationship) bool { return r.Type == kind }); i >= 0 {
		return all[i].Target
	}
	return otherwise
}

func (w *workbook) readStructure() error {
	related, err := w.relationships("")
	if err != nil {
		return err
	}
	main := targetOf(related, "officeDocument", "xl/workbook.xml")
	var book struct {
		Properties []struct {
			Date1904 string `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
		Names []struct {
			Name string `xml:"name,attr"`
		} `xml:"definedNames>definedName"`
	}
	if err := w.decode(main, &book); err != nil {
		return err
	}
	if related, err = w.relationships(main); err != nil {
		return err
	}
	for _, p := range book.Properties {
		w.date1904 = w.date1904 || p.Date1904 == "1" || p.Date1904 == "true"
	}
	for _, defined := range book.Names {
		w.names = append(w.names, defined.Name)
	}
	w.tabs = len(book.Sheets)
	for _, s := range book.Sheets {
		i := slices.IndexFunc(related, func(r relationship) bool { return r.ID == s.ID })
		if i < 0 {
			w.sheets = append(w.sheets, sheet{name: s.Name, hidden: true})
		} else if related[i].Type == "worksheet" {
			w.sheets = append(w.sheets, sheet{s.Name, s.State != "" && s.State != "visible", w.parts[related[i].Target]})
		}
	}
	w.strings = w.parts[targetOf(related, "sharedStrings", "xl/sharedstrings.xml")]
	var styles styleSheet
	err = w.decode(targetOf(related, "styles", "xl/styles.xml"), &styles)
	w.styles = styles.styles()
	return err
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
		i = slices.IndexFunc(w.sheets, func(s sheet) bool {
			return name == "" || strings.EqualFold(strings.TrimSpace(s.name), strings.TrimSpace(name))
		})
	}
	switch {
	case i < 0:
		return sheet{}, fmt.Errorf("there is no sheet %q; the workbook has %s", name, format.List(w.sheetNames()))
	case w.sheets[i].part == nil:
		return sheet{}, damaged(fmt.Errorf("the cells of the sheet %q are missing", w.sheets[i].name))
	}
	return w.sheets[i], nil
}
