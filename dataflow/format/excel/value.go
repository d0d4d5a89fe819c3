package excel

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

const firstDay = epoch1900 + 2 // 1 January 1900

// CheckOf returns the check for a field's values, or nil if a sheet holds them all.
func (t Target) CheckOf(field int) format.Check {
	switch t.Layout[field].Type.Kind {
	case column.Text:
		return func(v *column.Vector, i int) string { return checkText(v.Text(i)) }
	case column.Binary:
		return func(v *column.Vector, i int) string { return checkText([]byte(v.String(i))) }
	case column.Integer, column.Decimal:
		return checkDigits
	case column.Float:
		return checkFloat
	case column.Date, column.Time, column.DateTime:
		return checkMoment
	}
	return nil
}

// tangledEscapes is text that readers of a workbook would take for other text.
var tangledEscapes = regexp.MustCompile(`_x005F_|_x[[:xdigit:]]{4}_x[[:xdigit:]]{4}_`)

func checkText(text []byte) string {
	if len(text) > excelize.TotalCellChars && units(text) > excelize.TotalCellChars {
		return fmt.Sprintf("the text has %d characters, and a cell holds %d", units(text), excelize.TotalCellChars)
	}
	for _, r := range string(text) {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
			return fmt.Sprintf("a cell cannot hold the control character %U; remove it first", r)
		}
	}
	if bytes.Contains(text, []byte("_x")) && tangledEscapes.Match(text) {
		return fmt.Sprintf("a cell cannot hold %q, which workbooks use as an escape", tangledEscapes.Find(text))
	}
	return ""
}

// units is the length of a text as a spreadsheet counts it, in UTF-16.
func units(text []byte) (n int) {
	for _, r := range string(text) {
		n += 1 + int(column.Bool(r > 0xFFFF))
	}
	return n
}

func checkDigits(v *column.Vector, i int) string {
	const limit = 1e15
	if !v.Wide && v.Values[i] < limit && v.Values[i] > -limit {
		return ""
	}
	text := v.String(i)
	if len(strings.Trim(strings.ReplaceAll(text, ".", ""), "-0")) <= sheetDigits {
		return ""
	}
	return tooManyDigits(text)
}

func checkFloat(v *column.Vector, i int) string {
	if shown(v.Float(i)) == v.Float(i) {
		return ""
	}
	return tooManyDigits(v.String(i))
}

func tooManyDigits(number string) string {
	return fmt.Sprintf("%s has more than the %d digits that a sheet keeps; round it, or convert it to text", number, sheetDigits)
}

func checkMoment(v *column.Vector, i int) string {
	days, clock := column.SplitMoment(v.Values[i])
	if v.Type.Kind == column.Date {
		days, clock = v.Values[i], 0
	}
	switch {
	case days < firstDay:
		return v.String(i) + " is before 1900, where a sheet's dates begin; convert it to text"
	case clock%1000 != 0:
		return v.String(i) + " is finer than the millisecond that a sheet keeps; convert it to text"
	}
	return ""
}

// cellValue is value i as excelize takes it. An instant is text, as a sheet knows no zones.
func cellValue(v *column.Vector, i int) any {
	switch value := v.Values[i]; v.Type.Kind {
	case column.Text:
		return string(v.Text(i))
	case column.Integer:
		return value
	case column.Decimal:
		return v.Dec(i).Float()
	case column.Float:
		return v.Float(i)
	case column.Boolean:
		return value != 0
	case column.Date:
		return serial(value)
	case column.Time:
		return shown(float64(value) / float64(column.Day))
	case column.DateTime:
		days, clock := column.SplitMoment(value)
		return shown(float64(serial(days)) + float64(clock)/float64(column.Day)) // excelize would cut it short
	}
	return v.String(i)
}

func serial(days int64) int64 {
	days -= epoch1900
	return days - column.Bool(days <= falseLeap)
}

// A sheetColumn is how a field looks in a sheet.
type sheetColumn struct {
	column.Field
	longest   int
	fractions bool // of seconds
	style     int
	styled    excelize.Cell
}

func newSheetColumn(field column.Field, header bool) sheetColumn {
	return sheetColumn{Field: field, longest: int(column.Bool(header)) * (utf8.RuneCountInString(field.Name) + 1)}
}

func (c *sheetColumn) see(v *column.Vector, i int) {
	text := v.String(i)
	c.longest = max(c.longest, utf8.RuneCountInString(text))
	c.fractions = c.fractions || c.Type.Kind.IsTemporal() && strings.Contains(text, ".")
}

// width leaves room for later numbers, which a narrow column would show as ####.
func (c *sheetColumn) width() float64 {
	width := max(c.longest, len(c.numberFormat())) + 2
	if c.Type.Kind.IsNumber() {
		width += 3
	}
	return float64(min(max(width, 9), 60))
}

// numberFormat is the code that shows the column's values, or "" for the general one.
func (c *sheetColumn) numberFormat() string {
	clock := "hh:mm:ss"
	if c.fractions {
		clock += ".000"
	}
	switch kind := c.Type.Kind; {
	case c.Format != "" && kind.IsTemporal() && kind != column.Instant:
		return dateCodes.Replace(c.Format)
	case c.Format != "" && kind.IsNumber():
		return numberCode(c.Format, c.Type.Scale)
	case kind == column.Date:
		return "yyyy-mm-dd"
	case kind == column.Time:
		return clock
	case kind == column.DateTime:
		return "yyyy-mm-dd " + clock
	case kind == column.Integer, kind == column.Decimal && c.Type.Scale != column.AnyScale:
		return "0" + places(c.Type.Scale)
	}
	return ""
}

var dateCodes = strings.NewReplacer("M", "m", "H", "h", "Y", "y", "D", "d", "E", "d", "S", "0", "f", "0", "tt", "AM/PM", "a", "AM/PM", "'T'", `\T`, "T", `\T`, "'", `"`, "X", "", "Z", "")

func places(n int) string {
	if n <= 0 {
		return ""
	}
	return "." + strings.Repeat("0", min(n, 30))
}

// numberCode gives a field's format in a sheet's terms, whose marks are the reader's own.
func numberCode(pattern string, scale int) string {
	spelling, _ := column.NewSpelling(column.Integer, pattern)
	million := &column.Vector{Type: column.Integer.Type(), Values: []int64{1_111_111}}
	first, last := strings.IndexAny(pattern, "#0"), strings.LastIndexAny(pattern, "#0")
	if first < 0 {
		return ""
	}
	sample := string(spelling.Append(nil, million, 0))
	code := "0"
	if !strings.Contains(sample, "1111") {
		code = "#,##0"
	}
	own := strings.Count(sample[strings.LastIndex(sample, "1"):], "0")
	if strings.Contains(pattern, "%") {
		own, scale = own-2, scale-2
	}
	literal := func(text string) string {
		if text == "" || strings.TrimSpace(text) == "%" {
			return text
		}
		return `"` + strings.ReplaceAll(text, `"`, "") + `"`
	}
	return literal(pattern[:first]) + code + places(max(own, scale)) + literal(pattern[last+1:])
}
