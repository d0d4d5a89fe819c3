package excel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow/format"
	"sluice/dataflow/lazy"
)

// A namedRange is a defined name or an Excel table. Without an Area it stands for something else, such as a formula.
type namedRange struct {
	name       string
	scope      string // the sheet that alone knows the name, if any
	sheet      string
	Area       // less a table's totals
	isTable    bool
	hasHeading bool // of a table
	hasTotals  bool
}

var referencePattern = lazy.Regexp(`^=?(?:(?:'((?:[^']|'')+)'|([^'!(),]+))!)?([$\w:]+)$`)

// parseReference reads such as 'My sheet'!$A$1:$C$9. The sheet may be left out, and what follows it may be a name.
func parseReference(text string) (sheet, rest string) {
	parts := referencePattern().FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return "", text
	}
	return strings.ReplaceAll(parts[1], "''", "'") + parts[2], parts[3]
}

func definedRange(name, scope, formula string) namedRange {
	named := namedRange{name: strings.TrimPrefix(name, "_xlnm."), scope: scope}
	if sheet, cells := parseReference(formula); sheet != "" {
		named.sheet = sheet
		if named.Area, _ = ParseArea(cells); !strings.Contains(cells, ":") {
			named.Right, named.Bottom = named.Left, named.Top
		}
	}
	return named
}

// ranges lists the workbook's names and tables.
func (w *workbook) ranges() ([]namedRange, error) {
	all := slices.DeleteFunc(slices.Clone(w.names), func(r namedRange) bool { return strings.HasPrefix(r.name, "_xl") || r.name == "_FilterDatabase" })
	for _, s := range w.sheets {
		tables, err := w.tables(s)
		if all = append(all, tables...); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// tables lists the Excel tables of a sheet.
func (w *workbook) tables(s sheet) (all []namedRange, err error) {
	if s.part == nil {
		return nil, nil
	}
	related, err := w.relationships(partName("", s.part.Name))
	if err != nil {
		return nil, damaged(err)
	}
	for _, r := range related {
		table := struct {
			Name    string `xml:"name,attr"`
			Shown   string `xml:"displayName,attr"`
			Cells   string `xml:"ref,attr"`
			Headers int    `xml:"headerRowCount,attr"`
			Totals  int    `xml:"totalsRowCount,attr"`
		}{Headers: 1}
		if r.Type != "table" {
			continue
		} else if err := w.decode(r.Target, &table); err != nil {
			return nil, damaged(err)
		}
		if area, _ := ParseArea(table.Cells); area != (Area{}) {
			area.Bottom -= min(max(table.Totals, 0), area.Bottom-area.Top)
			all = append(all, namedRange{name: cmp.Or(table.Shown, table.Name), sheet: s.name, Area: area, isTable: true, hasHeading: table.Headers > 0, hasTotals: table.Totals > 0})
		}
	}
	return all, nil
}

func namesOf(ranges []namedRange) (names []string) {
	listed := map[string]bool{}
	for _, r := range ranges {
		if r.Area != (Area{}) && !listed[r.name] {
			names, listed[r.name] = append(names, r.name), true
		}
	}
	return names
}

// locate finds the cells that a sheet's name and a range stand for, either of which may be empty.
// Without a range, they are those of the area.
func (w *workbook) locate(sheetName, text string, area Area) (sheet, namedRange, error) {
	found := namedRange{sheet: sheetName, Area: area}
	if text != "" {
		var err error
		if found, err = w.findRange(sheetName, text); err != nil {
			return sheet{}, found, err
		}
	}
	s, err := w.find(found.sheet)
	if err == nil && sheetName != "" && !sameName(s.name, sheetName) {
		err = fmt.Errorf("the range %q is on the sheet %q, and not on %q; leave sheet out", text, s.name, sheetName)
	}
	return s, found, err
}

func (w *workbook) findRange(sheetName, text string) (namedRange, error) {
	all, err := w.ranges()
	if err != nil {
		return namedRange{}, err
	}
	own, name := parseReference(text)
	sheetName = cmp.Or(own, sheetName)
	named := slices.DeleteFunc(slices.Clone(all), func(r namedRange) bool { return !sameName(r.name, name) })
	at := slices.IndexFunc(named, func(r namedRange) bool { return sameName(r.scope, sheetName) })
	if at < 0 {
		at = slices.IndexFunc(named, func(r namedRange) bool { return r.scope == "" || len(named) == 1 })
	}
	switch area, err := ParseArea(name); {
	case at >= 0 && named[at].Area == (Area{}):
		return namedRange{}, fmt.Errorf("the name %q stands for a formula, for several ranges or for cells that were deleted, and not for one range", name)
	case at >= 0:
		return named[at], nil
	case len(named) > 0:
		return namedRange{}, fmt.Errorf("several sheets have a range %q of their own; set sheet to one, such as %q", name, named[0].scope)
	case err == nil:
		return namedRange{sheet: sheetName, Area: area}, nil
	}
	return namedRange{}, fmt.Errorf("there is no named range or table %q; the workbook has %s", name, cmp.Or(format.List(namesOf(all)), "none"))
}

func sameName(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }
