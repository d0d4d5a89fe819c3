package preview

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/dataflow/column"
	"sluice/ui/kit"
)

// A Copying is a way to put cells on the clipboard.
type Copying struct {
	Label   string
	spell   func(string, column.Kind) string
	headers bool
}

// ForSheet is the usual way to copy, and Copyings are all of them.
var (
	ForSheet = Copying{"Copy", forSheet, false}
	Copyings = []Copying{ForSheet, {"Copy with Headers", forSheet, true}, {"Copy as Plain Text", func(text string, _ column.Kind) string { return text }, false}}
)

// mostCopied is how many cells the clipboard is given.
const mostCopied = 2_000_000

// Copy puts the selected cells on the clipboard, between tabs. Many are gathered in the background.
func (g *Grid) Copy(way Copying) {
	const quick = 500 // rows
	first, last := g.selection()
	last.row = min(last.row, g.table.Len()-1)
	var headings []string
	for i := first.column; way.headers && i <= last.column; i++ {
		name, _ := g.heading(i)
		headings = append(headings, way.spell(name, column.Text))
	}
	gather := func(ctx context.Context, table *unfolded) string {
		var lines []string
		if way.headers {
			lines = append(lines, strings.Join(headings, "\t"))
		}
		for row := first.row; row <= last.row && ctx.Err() == nil; row++ {
			l := table.line(row)
			var cells []string
			for i := first.column; i <= last.column; i++ {
				cells = append(cells, way.spell(table.text(l, i), cmp.Or(l.kind(i), column.Text)))
			}
			lines = append(lines, strings.Join(cells, "\t"))
		}
		return strings.Join(lines, "\n")
	}
	g.copying.Cancel()
	switch rows, clipboard := last.row-first.row+1, fyne.CurrentApp().Clipboard(); {
	case !g.selected:
	case rows*(last.column-first.column+1) > mostCopied:
		g.refuse("The clipboard takes up to " + kit.Count(mostCopied, "cell") + ". Export Rows writes any number to a file.")
	case rows <= quick:
		clipboard.SetContent(gather(context.Background(), g.table))
	default:
		table := g.table.clone()
		g.copying.Go(func(ctx context.Context, post func(func())) {
			text := gather(ctx, table)
			post(func() { clipboard.SetContent(text) })
		})
	}
}

func (g *Grid) refuse(reason string) {
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		if window.Canvas() == kit.SurfaceOf(g) {
			kit.Tell(window, "That is too much to copy", reason)
		}
	}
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
