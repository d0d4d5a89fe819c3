package preview

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"sluice/dataflow/column"
)

// TappedSecondary implements fyne.SecondaryTappable.
func (g *Grid) TappedSecondary(event *fyne.PointEvent) {
	at := g.within(g.cellAt(event.Position))
	if first, last := g.selection(); !g.selected || at.row < first.row || at.row > last.row || at.column < first.column || at.column > last.column {
		g.selectRange(at, at)
	}
	menu := fyne.NewMenu("",
		fyne.NewMenuItem("Copy", func() { g.copy(forSheet, false) }),
		fyne.NewMenuItem("Copy with Headers", func() { g.copy(forSheet, true) }),
		fyne.NewMenuItem("Copy as Plain Text", func() { g.copy(func(text string, _ column.Kind) string { return text }, false) }),
		fyne.NewMenuItem("Select All", func() { g.TypedShortcut(&fyne.ShortcutSelectAll{}) }),
	)
	widget.ShowPopUpMenuAtPosition(menu, fyne.CurrentApp().Driver().CanvasForObject(g), event.AbsolutePosition)
}

// copy puts the selected cells on the clipboard, between tabs.
func (g *Grid) copy(spell func(string, column.Kind) string, headers bool) {
	if !g.selected {
		return
	}
	first, last := g.selection()
	var lines []string
	line := func(cell func(i int) string) {
		var cells []string
		for i := first.column; i <= last.column; i++ {
			cells = append(cells, cell(i))
		}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	if headers {
		line(func(i int) string { name, _ := g.heading(i); return spell(name, column.Text) })
	}
	for row := first.row; row <= last.row; row++ {
		record, l := g.table.Record(row), g.table.line(row)
		line(func(i int) string { return spell(g.text(record, i), cmp.Or(l.kind(i), column.Text)) })
	}
	fyne.CurrentApp().Clipboard().SetContent(strings.Join(lines, "\n"))
}

// reinterpreted matches the text that a spreadsheet may take for something else:
// whatever starts with no letter, a truth value, or a date that starts with its month.
var reinterpreted = regexp.MustCompile(`(?i)^(\PL|(true|false)\s*$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\pL*[\s./-]*\d)`)

// forSheet spells a value so that a spreadsheet keeps it. Text such as 007 or =A1,
// and a number with more digits than a sheet holds, go as a formula of that text alone: ="007".
func forSheet(text string, kind column.Kind) string {
	const sheetDigits, longestLiteral = 15, 120 // a literal holds 255 UTF-16 units
	quoted := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
	digits := len(strings.Trim(strings.Replace(text, ".", "", 1), "-0"))
	if (kind == column.Text || kind == column.Binary) && reinterpreted.MatchString(text) || (kind == column.Integer || kind == column.Decimal) && digits > sheetDigits {
		var literals []string
		for part := range slices.Chunk([]rune(text), longestLiteral) {
			literals = append(literals, quoted(string(part)))
		}
		text = "=" + strings.Join(literals, "&")
	}
	if strings.ContainsAny(text, "\t\r\n") {
		return quoted(text)
	}
	return text
}
