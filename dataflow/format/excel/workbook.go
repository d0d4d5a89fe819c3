// Package excel reads and writes the sheets of .xlsx workbooks, and reads those of .xls ones.
package excel

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/zip"

	"sluice/dataflow/format"
	"sluice/dataflow/format/biff"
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
	parts   map[string]*zip.File
	sheets  []sheet
	strings *zip.File // or nil
	// allStrings has those texts, once a sheet has been read to its end.
	allStrings atomic.Pointer[stringTable]
	styles     []style
	date1904   bool
	// uncomputed says that a library wrote the workbook which saves 0 for every formula's result.
	uncomputed bool
	tabs       []string // the names of sheets of any kind
	names      []namedRange
	main       string     // the part that lists them
	legacy     *biff.Book // in place of parts
}

func (w *workbook) tab(i int) string {
	if i < 0 || i >= len(w.tabs) {
		return ""
	}
	return w.tabs[i]
}

func damaged(err error) error {
	return fmt.Errorf("the workbook is damaged (%w); open it in a spreadsheet program and save it again, or get a new copy", err)
}

// openWorkbook goes by a file's content, whatever its name.
func openWorkbook(file io.ReaderAt, size int64) (*workbook, error) {
	start := make([]byte, min(size, 4<<10))
	if _, err := file.ReadAt(start, 0); err != nil && size > 0 {
		return nil, err
	}
	open := openPackage
	if biff.Starts(start) {
		open = openLegacy
	} else if !bytes.HasPrefix(start, []byte("PK")) {
		return nil, notAWorkbook(start)
	}
	w, err := open(file, size)
	if err == nil && len(w.sheets) == 0 {
		return nil, errors.New("this is a zip archive or a document with no sheet of cells, and not a workbook")
	}
	return w, err
}

func openPackage(file io.ReaderAt, size int64) (*workbook, error) {
	archive, err := zip.NewReader(file, size)
	if archive == nil {
		return nil, damaged(fmt.Errorf("it may be cut short: %w", err))
	}
	w := &workbook{parts: map[string]*zip.File{}}
	for _, part := range archive.File {
		const encrypted = 1
		if part.Flags&encrypted != 0 {
			return nil, biff.ErrEncrypted
		} else if err := format.CheckRatio(int64(part.CompressedSize64), int64(min(part.UncompressedSize64, 1<<62))); err != nil {
			return nil, fmt.Errorf("the workbook's part %s is refused: %w", part.Name, err)
		}
		w.parts[partName("", part.Name)] = part
	}
	switch {
	case w.parts["content.xml"] != nil:
		return nil, errors.New("this is an OpenDocument file such as .ods, and not an Excel workbook; save it as .xlsx")
	case w.parts["xl/workbook.bin"] != nil:
		return nil, errors.New("this is a binary .xlsb workbook; save it as .xlsx")
	}
	if err := w.readStructure(); err != nil {
		return nil, damaged(err)
	}
	return w, nil
}

// notAWorkbook says what a file is. Many programs export such files under the name .xls.
func notAWorkbook(start []byte) error {
	text := strings.ToLower(strings.ReplaceAll(string(start), "\x00", "")) // also of UTF-16
	has := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
	}
	switch what := format.Recognize(start); {
	case len(start) == 0:
		return errors.New("the file is empty, and not a workbook")
	case what != "":
		return fmt.Errorf("this is %s, and not a workbook", what)
	case has("<html", "<table", "<!doctype html", "mime-version:") && !has("urn:schemas-microsoft-com:office:spreadsheet", "opendocument"), has("<html"):
		return errors.New("this is an HTML page, and not a workbook; open it in a spreadsheet program and save it as .xlsx")
	case has("urn:schemas-microsoft-com:office:spreadsheet"):
		return errors.New("this is an XML Spreadsheet 2003 file, and not a workbook; open it in a spreadsheet program and save it as .xlsx")
	case has("<?xml"):
		return errors.New("this is XML, and not a workbook; read it with an XML source")
	}
	return errors.New("this is not a workbook; if it is text such as CSV, read it with a delimited source")
}

// partName resolves a reference from a folder. Writers differ in case and slashes.
func partName(folder, target string) string {
	target = strings.ToLower(strings.ReplaceAll(target, `\`, "/"))
	if plain, err := url.PathUnescape(target); err == nil {
		target = plain
	}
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
	w.main = targetOf(related, "officeDocument", "xl/workbook.xml")
	var book struct {
		Properties []struct {
			Date1904 string `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Computing struct {
			Version string `xml:"calcId,attr"`
			OnLoad  string `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
		Names []struct {
			Name    string `xml:"name,attr"`
			Scope   *int   `xml:"localSheetId,attr"`
			Formula string `xml:",chardata"`
		} `xml:"definedNames>definedName"`
	}
	if err := w.decode(w.main, &book); err != nil {
		return err
	}
	if related, err = w.relationships(w.main); err != nil {
		return err
	}
	w.uncomputed = book.Computing.Version == "124519" && book.Computing.OnLoad == "1" // XlsxWriter, and so pandas and Polars
	for _, p := range book.Properties {
		w.date1904 = w.date1904 || p.Date1904 == "1" || p.Date1904 == "true"
	}
	byID := make(map[string]relationship, len(related))
	for _, r := range slices.Backward(related) {
		byID[r.ID] = r
	}
	for _, s := range book.Sheets {
		w.tabs = append(w.tabs, s.Name)
		if r, found := byID[s.ID]; !found {
			w.sheets = append(w.sheets, sheet{name: s.Name, hidden: true})
		} else if r.Type == "worksheet" {
			w.sheets = append(w.sheets, sheet{name: s.Name, hidden: s.State != "" && s.State != "visible", part: w.parts[r.Target]})
		}
	}
	for _, defined := range book.Names {
		scope := ""
		if defined.Scope != nil {
			scope = w.tab(*defined.Scope)
		}
		w.names = append(w.names, definedRange(defined.Name, scope, defined.Formula))
	}
	w.strings = w.parts[targetOf(related, "sharedStrings", "xl/sharedstrings.xml")]
	var styles styleSheet
	err = w.decode(targetOf(related, "styles", "xl/styles.xml"), &styles)
	w.styles = styles.styles()
	return err
}
