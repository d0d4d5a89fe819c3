package excel

import (
	"cmp"
	"slices"
	"strconv"
)

const plainStyles = `<fonts count="1"><font><sz val="11"/><name val="Calibri"/><family val="2"/></font></fonts>` +
	`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
	`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
	`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
	`<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>` +
	`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>`

// looks is a workbook's styles, to which it adds those that are not there yet.
type looks struct {
	root                  element
	formats, fonts, cells []element
	known                 map[look]int
}

// A look is a cell style in bold, or with another number format.
type look struct {
	base int
	bold bool
	code string
}

func newLooks(root element) *looks {
	before := []string{"numFmts"}
	for _, plain := range (element{content: plainStyles}).children() {
		if own := root.child(plain.name); len(own.children()) == 0 {
			root = root.put(own.holding(plain.children()...).with("count", plain.get("count")), before...)
		}
		before = append(before, plain.name)
	}
	return &looks{root, root.child("numFmts").children(), root.child("fonts").children(), root.child("cellXfs").children(), map[look]int{}}
}

// indexIn returns where a list has an element, after adding it if need be.
func indexIn(list *[]element, e element) int {
	at := slices.IndexFunc(*list, func(other element) bool {
		return other.content == e.content && slices.Equal(other.attributes, e.attributes)
	})
	if at < 0 {
		at, *list = len(*list), append(*list, e)
	}
	return at
}

// of returns the number of a cell style.
func (l *looks) of(wanted look) int {
	if id, found := l.known[wanted]; found || !wanted.bold && wanted.code == "" {
		return cmp.Or(id, wanted.base)
	}
	cell := l.cells[min(wanted.base, len(l.cells)-1)]
	if wanted.bold {
		font := l.fonts[min(cell.number("fontId"), len(l.fonts)-1)]
		cell = cell.withNumber("fontId", indexIn(&l.fonts, font.put(element{name: font.child("b").name}))).with("applyFont", "1")
	}
	if wanted.code != "" {
		cell = cell.with("numFmtId", l.formatID(wanted.code)).with("applyNumberFormat", "1")
	}
	l.known[wanted] = indexIn(&l.cells, cell)
	return l.known[wanted]
}

func (l *looks) formatID(code string) string {
	free := 164 // the first that is not built in
	for _, format := range l.formats {
		if format.get("formatCode") == escapeAttribute.Replace(code) {
			return format.get("numFmtId")
		}
		free = max(free, format.number("numFmtId")+1)
	}
	l.formats = append(l.formats, newElement("numFmt", "numFmtId", strconv.Itoa(free), "formatCode", code))
	return strconv.Itoa(free)
}

func (l *looks) document() []byte {
	root := l.root
	for name, list := range map[string][]element{"numFmts": l.formats, "fonts": l.fonts, "cellXfs": l.cells} {
		if len(list) > 0 {
			root = root.put(root.child(name).holding(list...).withNumber("count", len(list)))
		}
	}
	return root.document()
}
