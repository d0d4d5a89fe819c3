package database

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

func placesUpTo(scale int) format.Check {
	return func(v *column.Vector, i int) string {
		d := v.Dec(i).Trim()
		if digits := d.String(); d.Scale() > max(scale, 0) || scale < 0 && d.Sign() != 0 && !strings.HasSuffix(digits, strings.Repeat("0", -scale)) {
			return "would be rounded"
		}
		return ""
	}
}

// placesInText refuses a text in which some number has more places.
func placesInText(most int) format.Check {
	more := regexp.MustCompile(fmt.Sprintf(`\.\d{%d,}[1-9]`, min(max(most, 0), 1000)))
	return func(v *column.Vector, i int) string {
		if more.Match(v.Text(i)) {
			return "would be rounded"
		}
		return ""
	}
}

// notAmong refuses what is not one of some quoted labels, as a number would be taken for the position of one.
func notAmong(labels string, several bool) format.Check {
	quoting := strings.NewReplacer("'", "''", `\`, `\\`)
	return func(v *column.Vector, i int) string {
		parts := []string{v.String(i)}
		if several {
			parts = strings.FieldsFunc(parts[0], func(r rune) bool { return r == ',' })
		}
		for _, part := range parts {
			if !strings.Contains(","+labels+",", ",'"+quoting.Replace(part)+"',") {
				return "is none of those"
			}
		}
		return ""
	}
}

// refusal says why the column would change a value of its type, as the end of a sentence, or "" if it would not.
func (c *Column) refusal(v *column.Vector, i int) string {
	switch value := v.Values[i]; {
	case c.length > 0 && len(v.Text(i)) > c.length:
		if c.Type.Kind == column.Binary {
			return fmt.Sprintf("has %d bytes", len(v.Text(i)))
		} else if n := utf8.RuneCount(v.Text(i)); n > c.length {
			return fmt.Sprintf("has %d characters", n)
		}
	case c.digits != 0:
		if d := v.Dec(i); d.Sign() != 0 && d.Digits()-d.Scale() > max(c.digits, 0) {
			return "is too large"
		}
	case c.bits == 32 && c.Type.Kind == column.Float:
		if near, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(i), 'g', -1, 32), 64); near != v.Float(i) && float64(float32(v.Float(i))) != v.Float(i) {
			return "would be rounded"
		}
	case c.bits > 0 && c.unsigned && value>>c.bits != 0, c.bits > 0 && !c.unsigned && value>>(c.bits-1) != value>>63:
		return "is out of range"
	case c.grain > 1 && value%c.grain != 0:
		return "would be rounded"
	}
	if c.refuses != nil {
		return c.refuses(v, i)
	}
	return ""
}

func (c *Column) hasLimits() bool {
	return c.length > 0 || c.digits != 0 || c.bits%64 != 0 || c.grain > 1 || c.refuses != nil
}

// fit returns values in the column's type. Those that it cannot hold exactly fail.
func (c *Column) fit(a *column.Arena, v *column.Vector, fail column.Fail) *column.Vector {
	if v.Type != c.Type {
		v = column.Conversion{To: c.Type}.Apply(a, v, func(row int, text, cause string) {
			fail(row, text, fmt.Sprintf("the column is %s, but %s", c.Declared, cause))
		})
	}
	for row := 0; c.fillsNull && row < len(v.Nulls); row++ {
		if v.Nulls[row] {
			fail(row, "", "the column takes no null, and would have the present time in its place")
		}
	}
	if c.hasLimits() {
		format.Check(c.refusal).Vector(v, func(row int, text, cause string) {
			fail(row, text, fmt.Sprintf("the column is %s, but %s %s", c.Declared, column.Quote(text), cause))
		})
	}
	return v
}
