package excel

import (
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow/format"
)

// A Template is what a target can fill.
type Template struct {
	Sheets, Ranges []string
	HasMacros      bool
}

// InspectTemplate checks that the template has the target's place. With an error it may still list what it has.
func (t Target) InspectTemplate() (Template, error) {
	book, file, err := openTemplate(t.Template)
	if err != nil {
		return Template{}, err
	}
	defer file.Close()
	ranges, _ := book.ranges() // which matter only to a target that names one
	found := Template{Sheets: book.sheetNames(), Ranges: namesOf(ranges)}
	if types := book.parts[partName("", typesPart)]; types != nil {
		listed, _ := unpack(types, maxSmallPart) // writing will say why not
		found.HasMacros = strings.Contains(string(listed), "macroEnabled.main")
	}
	return found, t.placeInTemplate(book, &table{})
}

// placeInTemplate gives a table its sheet and its room, which is below any headings that are there.
func (t Target) placeInTemplate(book *workbook, into *table) error {
	s, cells, err := book.locate(t.Sheet, t.Range, t.Area)
	room := cells.orAll()
	if room.Left == room.Right && room.Top == room.Bottom && cells.name != "" { // a name for the first cell
		room.Right, room.Bottom = MaxColumns, MaxRows
	}
	if err == nil {
		err = t.checkRoom(room)
	}
	headings := map[int]string{}
	if err == nil {
		_, err = book.findCell(s, room.Top, func(column, row int, text []byte) bool {
			if c := column - room.Left; row == room.Top && c >= 0 && c < len(t.Layout) {
				headings[c] = string(text)
			}
			return false
		})
	}
	headed, names := cells.hasHeading, t.Layout.Names()
	for c, field := range t.Layout {
		at := slices.IndexFunc(names, func(name string) bool { return sameName(name, headings[c]) })
		if headed = headed || at >= 0; at >= 0 && !sameName(field.Name, headings[c]) && err == nil {
			err = fmt.Errorf("%s has the heading %q, and would get the field %q; fields go by position, so order them as the headings are", cellName(room.Left+c, room.Top), headings[c], field.Name)
		}
	}
	if err != nil {
		return format.File{Path: t.Template}.Errorf(0, "%v", err)
	}
	if headed {
		room.Top++
	}
	into.sheet, into.room, into.fills, into.header = s.name, room, true, into.header && !headed && !cells.isTable
	return nil
}

// claimed is the cells that hold nothing but the table: those it uses, and in a range the rows below them.
func (t *table) claimed() Area {
	area := t.used()
	if !t.room.isOpen() {
		area.Bottom = t.room.Bottom
	}
	return area
}

// templateSheet returns the sheet that tables fill, less what they make untrue.
func (e *edition) templateSheet(tables []*table) (root element, err error) {
	s, _ := e.sheetNamed(tables[0].sheet)
	if data := e.emptied[s.name]; data != nil {
		root, err = rootOf(data)
	} else {
		root, err = e.root(s.part.Name)
	}
	if err != nil {
		return root, err
	}
	for _, merged := range root.child("mergeCells").children() {
		area, _ := ParseArea(merged.get("ref"))
		for _, t := range tables {
			used := t.used()
			right, below := Area{area.Left + 1, area.Top, area.Right, area.Bottom}, Area{area.Left, area.Top + 1, area.Right, area.Bottom}
			if !area.isOpen() && (used.meets(right) || used.meets(below)) {
				return root, fmt.Errorf("the records would fill %s of the sheet %q, where the merged cells %s would hide values; unmerge them in the template", used, t.sheet, area)
			}
		}
	}
	return root.holding(slices.DeleteFunc(root.children(), func(child element) bool { return child.is("dimension") })...), nil
}

// checkFree refuses a template's cell that a record would overwrite. The values in a range are there to be replaced.
func (t *table) checkFree(cell element, column, row int) error {
	what := "formula"
	if !hasChild(cell, "f") {
		if what = "value"; !t.room.isOpen() || cell.child("v").content == "" && !hasChild(cell, "is") {
			return nil
		}
	}
	return fmt.Errorf("the records would fill %s of the sheet %q, and overwrite the template's %s in %s; make room in the template", t.used(), t.sheet, what, cellName(column, row))
}

func hasChild(e element, name string) bool {
	return slices.ContainsFunc(e.children(), func(child element) bool { return child.is(name) })
}
