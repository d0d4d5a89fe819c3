package excel

// This file writes a draft as an archive. Parts that need no change are copied as they are.

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
)

const (
	typesPart      = "[Content_Types].xml"
	schemas        = "http://schemas.openxmlformats.org/"
	mainSpace      = schemas + "spreadsheetml/2006/main"
	relationsSpace = schemas + "officeDocument/2006/relationships"
	contentType    = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	relationsStart = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
)

// blankParts are those of a workbook without sheets or styles.
var blankParts = map[string]string{
	typesPart: `<Types xmlns="` + schemas + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `sheet.main+xml"/></Types>`,
	"_rels/.rels":                relationsStart + `<Relationship Id="rId1" Type="` + relationsSpace + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
	"xl/workbook.xml":            `<workbook xmlns="` + mainSpace + `" xmlns:r="` + relationsSpace + `"><bookViews><workbookView/></bookViews><sheets/></workbook>`,
	"xl/_rels/workbook.xml.rels": relationsStart + `</Relationships>`,
}

// An edition is the changes to a draft's parts.
type edition struct {
	*draft
	types, relations, book element
	tabList                element
	lastID                 int // of the tabs
	// These will follow what types, relations and tabList have.
	newTypes, newRelations, newTabs []byte
	newIDs                          map[string]bool
	changed                         map[string][]byte // by name; nil leaves a part out, for now
	emptied                         map[string][]byte // the sheets that lost their results, by name
	looks                           *looks
}

func (d *draft) write(out io.Writer) error {
	groups, err := d.bySheet()
	if err != nil {
		return err
	}
	e := &edition{draft: d, changed: map[string][]byte{}, emptied: map[string][]byte{}, newIDs: map[string]bool{}}
	stylesPart, err := e.start()
	if err != nil {
		return err
	}
	if err := e.dropResults(groups); err != nil {
		return err
	}
	sheetParts := make([]string, len(groups))
	for i, tables := range groups {
		sheetParts[i] = e.partFor(tables[0].sheet)
	}
	archive := zip.NewWriter(out)
	packer, _ := flate.NewWriter(nil, 2) // a valid level
	archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) {
		packer.Reset(out)
		return packer, nil
	})
	if err := e.writeOthers(archive); err != nil {
		return err
	}
	for i, tables := range groups {
		part, err := archive.Create(sheetParts[i])
		if err == nil {
			err = e.writeSheet(part, tables)
		}
		if err != nil {
			return err
		}
	}
	if err := writePart(archive, stylesPart, e.looks.document()); err != nil {
		return err
	}
	return archive.Close()
}

func writePart(archive *zip.Writer, name string, content []byte) error {
	part, err := archive.Create(name)
	if err == nil {
		_, err = part.Write(content)
	}
	return err
}

// spelled returns a part's name as the archive has it.
func (e *edition) spelled(name string) string {
	if part := e.parts[partName("", name)]; part != nil {
		return part.Name
	}
	return name
}

func (e *edition) root(name string) (element, error) {
	part := e.parts[partName("", name)]
	if part == nil {
		return rootOf([]byte(blankParts[name]))
	}
	data, err := unpack(part, maxSmallPart)
	if err != nil {
		return element{}, fmt.Errorf("%s: %w", name, err)
	}
	return rootOf(data)
}

func (e *edition) relationsPart() string {
	return path.Join(path.Dir(e.main), "_rels", path.Base(e.main)+".rels")
}

// start reads the parts that describe the workbook, and returns the name of that with its styles.
func (e *edition) start() (stylesPart string, err error) {
	for name, into := range map[string]*element{typesPart: &e.types, e.relationsPart(): &e.relations, e.main: &e.book} {
		if *into, err = e.root(name); err != nil {
			return "", err
		}
	}
	e.tabList = e.book.child("sheets")
	for _, tab := range e.tabList.children() {
		e.lastID = max(e.lastID, tab.number("sheetId"))
	}
	related, err := e.relationships(e.main)
	if err != nil {
		return "", err
	}
	styles := newElement("styleSheet", "xmlns", e.book.get("xmlns"))
	if stylesPart = targetOf(related, "styles", ""); stylesPart == "" {
		stylesPart = path.Join(path.Dir(e.main), "styles.xml")
		e.addPart("styles", "styles.xml")
	}
	if e.parts[stylesPart] != nil {
		styles, err = e.root(stylesPart)
	}
	stylesPart = e.spelled(stylesPart)
	e.looks, e.changed[stylesPart] = newLooks(styles), nil
	return stylesPart, err
}

// relationsSpace is that of the workbook, which differs in strict OOXML.
func (e *edition) relationsSpace() string {
	if strings.Contains(e.book.get("xmlns"), "purl.oclc.org") {
		return "http://purl.oclc.org/ooxml/officeDocument/relationships"
	}
	return relationsSpace
}

// addPart announces a part in the workbook's folder, and returns the id that refers to it.
func (e *edition) addPart(kind, name string) (id string) {
	for n := e.lastID + 1; id == "" || e.newIDs[id] || strings.Contains(e.relations.content, id); n++ {
		id = "rId" + strconv.Itoa(n)
	}
	e.newIDs[id], e.newRelations = true, newElement("Relationship", "Id", id, "Type", e.relationsSpace()+"/"+kind, "Target", name).append(e.newRelations)
	if name = path.Join("/", path.Dir(e.main), name); !strings.Contains(e.types.content, `"`+name+`"`) {
		e.newTypes = newElement("Override", "PartName", name, "ContentType", contentType+kind+"+xml").append(e.newTypes)
	}
	return id
}

// partFor returns the name of a sheet's part, and adds the sheet if it is new.
func (e *edition) partFor(sheetName string) string {
	if old, exists := e.sheetNamed(sheetName); exists {
		e.changed[old.part.Name] = nil
		return old.part.Name
	}
	var name string
	for name == "" || e.parts[partName(path.Dir(e.main), name)] != nil {
		e.lastID++
		name = fmt.Sprintf("worksheets/sheet%d.xml", e.lastID)
	}
	tab := newElement("sheet", "name", sheetName, "sheetId", strconv.Itoa(e.lastID), "r:id", e.addPart("worksheet", name))
	if e.book.get("xmlns:r") != e.relationsSpace() {
		tab = tab.with("xmlns:r", e.relationsSpace())
	}
	e.newTabs = tab.append(e.newTabs)
	return path.Join(path.Dir(e.main), name)
}

// dropResults takes the saved results off the formulas that may depend on a sheet that changes.
func (e *edition) dropResults(groups [][]*table) error {
	var stale []string
	fills := map[string]bool{}
	for _, tables := range groups {
		if _, exists := e.sheetNamed(tables[0].sheet); exists {
			stale, fills[tables[0].sheet] = append(stale, tables[0].sheet), tables[0].fills
		}
	}
	if stale == nil {
		return nil
	}
	for _, s := range e.sheets {
		filled, written := fills[s.name]
		if s.part == nil || written && !filled {
			continue
		}
		data, err := e.withoutResults(s, filled)
		if err != nil {
			return fmt.Errorf("the sheet %q cannot be kept: %w", s.name, err)
		} else if data == nil {
			continue
		}
		e.changed[s.part.Name], e.emptied[s.name], stale = data, data, append(stale, s.name)
		e.book = e.book.put(e.book.child("calcPr").with("fullCalcOnLoad", "1"), "sheets", "functionGroups", "externalReferences", "definedNames")
	}
	for _, listing := range []*element{&e.types, &e.relations} {
		listing.content = chainEntry().ReplaceAllString(listing.content, "")
	}
	for name, part := range e.parts {
		if strings.HasSuffix(name, "/calcchain.xml") {
			e.changed[part.Name] = nil
		}
	}
	return e.checkPivots(stale)
}

// writeOthers writes all but the styles and the tables' sheets.
func (e *edition) writeOthers(archive *zip.Writer) error {
	e.types.content += string(e.newTypes)
	e.relations.content += string(e.newRelations)
	e.tabList.content += string(e.newTabs)
	if e.template != nil { // the copy of an .xltx or .xltm file is a workbook
		e.types.content = strings.NewReplacer("template.main+xml", "sheet.main+xml", "template.macroEnabled.main", "sheet.macroEnabled.main").Replace(e.types.content)
	}
	for name, root := range map[string]element{typesPart: e.types, e.relationsPart(): e.relations, e.main: e.book.put(e.tabList)} {
		e.changed[e.spelled(name)] = root.document()
	}
	if e.parts == nil {
		e.changed["_rels/.rels"] = []byte(declaration + blankParts["_rels/.rels"])
	}
	names := slices.Collect(maps.Keys(e.changed))
	for _, part := range e.parts {
		if !strings.HasSuffix(part.Name, "/") {
			names = append(names, part.Name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		var err error
		if content, changed := e.changed[name]; !changed {
			err = archive.Copy(e.parts[partName("", name)])
		} else if content != nil {
			err = writePart(archive, name, content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// blankSheet is a new sheet for a table, with its widths and its frozen header.
func (e *edition) blankSheet(t *table) element {
	used := t.used()
	used.Bottom = max(used.Bottom, used.Top)
	view := newElement("sheetView", "workbookViewId", "0")
	if t.header {
		view = view.holding(newElement("pane", "ySplit", strconv.Itoa(used.Top), "topLeftCell", cellName(1, min(used.Top+1, MaxRows)), "activePane", "bottomLeft", "state", "frozen"))
	}
	var widths []element
	for c := range t.columns {
		at := strconv.Itoa(used.Left + c)
		widths = append(widths, newElement("col", "min", at, "max", at, "width", strconv.Itoa(t.columns[c].width()), "customWidth", "1"))
	}
	return newElement("worksheet", "xmlns", cmp.Or(e.book.get("xmlns"), mainSpace)).holding(
		newElement("dimension", "ref", used.String()), newElement("sheetViews").holding(view), newElement("cols").holding(widths...), newElement("sheetData"))
}
