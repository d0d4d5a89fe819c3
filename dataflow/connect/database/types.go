package database

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/lazy"
)

// A Column is one of a table or of a query's result.
type Column struct {
	Name string
	// Declared is its type in the database's words, and Type is the nearest of ours.
	Declared string
	Type     column.Type
	// exact says that the database finds a value in it whenever one is equal to ours.
	exact bool
	// empty says that only its values could tell its type, and it has none.
	empty bool
	// selected is how it is read, around its name, if not as it is.
	selected string
	// inUTC says that its instants come as their time in UTC, without a zone, and wider that it may hold more than its type does.
	inUTC, wider bool
	// computed says that it cannot be written, and fillsNull that it would put another value in place of a null.
	computed, fillsNull bool

	// length is the most characters or bytes, digits those of a decimal, and bits those of an integer or a float. 0 is any.
	length, digits, bits int
	unsigned             bool
	// grain is the finest step of its times, in microseconds.
	grain int64
	// refuses, if set, is a further check of the values to write.
	refuses format.Check
}

var (
	aText     = Column{Type: column.Text.Type(), exact: true}
	aBinary   = Column{Type: column.Binary.Type()}
	aDecimal  = Column{Type: column.Decimal.Type(), exact: true}
	aFloat    = Column{Type: column.Float.Type()}
	aSingle   = Column{Type: column.Float.Type(), bits: 32}
	aBoolean  = Column{Type: column.Boolean.Type(), exact: true}
	aDate     = Column{Type: column.Date.Type(), exact: true}
	aTime     = Column{Type: column.Time.Type(), exact: true}
	aDateTime = Column{Type: column.DateTime.Type(), exact: true}
	anInstant = Column{Type: column.Instant.Type(), exact: true}
	// unknown is any other type, such as an interval or an array, which is read and written as the database spells it.
	unknown = Column{Type: column.Text.Type()}
)

func anInteger(bits int) Column { return Column{Type: column.Integer.Type(), bits: bits, exact: true} }

func (c Column) inStepsOf(grain int64) Column {
	c.grain = grain
	return c
}

func (c Column) refusing(check format.Check) Column {
	c.refuses = check
	return c
}

var standardTypes = map[string]Column{
	"text": aText, "varchar": aText, "char": aText, "character": aText, "character varying": aText, "nchar": aText, "nvarchar": aText, "clob": aText,
	"blob": aBinary, "binary": aBinary, "varbinary": aBinary,
	"smallint": anInteger(16), "int": anInteger(32), "integer": anInteger(32), "bigint": anInteger(64),
	"decimal": aDecimal, "numeric": aDecimal, "real": aSingle, "float": aFloat, "double": aFloat, "double precision": aFloat,
	"boolean": aBoolean, "bool": aBoolean, "date": aDate, "time": aTime, "time without time zone": aTime,
	"datetime": aDateTime, "timestamp": aDateTime, "timestamp without time zone": aDateTime, "timestamp with time zone": anInstant, "timestamptz": anInstant,
}

var (
	withLabels     = lazy.Regexp(`(?s)^(enum|set)\((.*)\)$`)
	keepsFractions = lazy.Regexp(`^(time|interval)`)
	coarseInterval = lazy.Regexp(`^interval (\w+ to )?(year|month|day|hour|minute)$`)
	sizes          = lazy.Regexp(`\s*\(\s*(-?\d+)?\s*(?:,\s*(-?\d+))?[^)]*\)`)
	signWords      = lazy.Regexp(`\s*\b(unsigned|zerofill)\b\s*`)
)

// columnOf makes sense of a declared type, such as numeric(12,2) or int unsigned.
func (d *dialect) columnOf(name, declared string) Column {
	lower := strings.ToLower(strings.TrimSpace(declared))
	base := signWords().ReplaceAllString(sizes().ReplaceAllString(lower, ""), "")
	c := unknown
	if own, is := d.types[lower]; is {
		c, lower = own, ""
	} else if own, is := d.types[base]; is {
		c = own
	} else if standard, is := standardTypes[base]; is {
		c = standard
	}
	c.Name, c.Declared, c.unsigned = name, declared, c.unsigned || signWords().MatchString(lower)
	if size := sizes().FindStringSubmatch(lower); size != nil && size[1] != "" {
		c.size(size[1], size[2])
	}
	if labels := withLabels().FindStringSubmatch(declared); labels != nil {
		c.refuses = notAmong(labels[2], labels[1] == "set")
	} else if coarseInterval().MatchString(lower) {
		c.refuses = func(*column.Vector, int) string { return "might be cut short, so write it with database-execute" }
	}
	if c.unsigned && c.bits == 64 && c.Type.Kind == column.Integer {
		c.Type, c.bits = column.DecimalType(0), 0
	}
	if d.adjust != nil {
		return d.adjust(c)
	}
	return c
}

func (c *Column) size(first, second string) {
	n, _ := strconv.Atoi(first)
	scale, _ := strconv.Atoi(second)
	switch kind := c.Type.Kind; {
	case kind == column.Text && c.exact, kind == column.Binary:
		c.length = max(n, 0)
	case kind == column.Text && second != "": // an array of decimals
		c.refuses = placesInText(scale)
	case kind == column.Text && keepsFractions().MatchString(c.Declared):
		c.refuses = placesInText(n)
	case kind == column.Decimal && n > 0, kind == column.Float && second != "":
		if c.digits, c.bits = n-scale, 0; n <= column.MaxDigits && scale >= 0 && scale <= n {
			c.Type = column.DecimalType(scale)
		} else {
			c.Type, c.refuses = column.Decimal.Type(), placesUpTo(scale)
		}
		if c.digits == 0 {
			c.digits = noDigits
		}
	case kind.IsTemporal():
		c.grain, _ = column.Pow10(max(6-n, 0))
	}
}

// noDigits is Column.digits for a decimal that is all places.
const noDigits = math.MinInt

var standardCreates = map[column.Kind]string{
	column.Text: "TEXT", column.Integer: "BIGINT", column.Decimal: "DECIMAL", column.Float: "DOUBLE PRECISION", column.Boolean: "BOOLEAN", column.Date: "DATE",
	column.Time: "TIME(6)", column.DateTime: "TIMESTAMP(6)", column.Instant: "TIMESTAMP(6) WITH TIME ZONE", column.Binary: "BLOB",
}

// declare returns the type of a new column for values of a type. Nested values are JSON text.
func (d *dialect) declare(t column.Type, isKey bool) string {
	if _, has := standardCreates[t.Kind]; !has {
		t = column.Text.Type()
	}
	declared, own := d.creates[t.Kind]
	if !own {
		declared = standardCreates[t.Kind]
	}
	switch {
	case t.Kind == column.Decimal && t.Scale != column.AnyScale:
		return fmt.Sprintf("%s(%d,%d)", declared, column.MaxDigits, t.Scale)
	case t.Kind == column.Decimal && d.anyDecimal != "":
		return d.anyDecimal
	case t.Kind == column.Text && isKey && d.keyText != "":
		return d.keyText
	}
	return declared
}

// find returns the position of a column by its name or, failing that, by the only one in another letter case.
func find(columns []Column, name string) (at int, err error) {
	var names []string
	at = -1
	for i, c := range columns {
		if names = append(names, c.Name); c.Name == name {
			return i, nil
		} else if strings.EqualFold(c.Name, strings.TrimSpace(name)) {
			if at >= 0 {
				err = fmt.Errorf("%s could mean %s or %s", column.Quote(name), column.Quote(columns[at].Name), column.Quote(c.Name))
			}
			at = i
		}
	}
	if at < 0 {
		return at, unknownName("column", name, names)
	}
	return at, err
}

// LayoutOf returns the fields that some columns are read as.
func LayoutOf(columns []Column) (layout column.Layout) {
	for _, c := range columns {
		layout = append(layout, column.Field{Name: c.Name, Type: c.Type, Empty: c.empty})
	}
	return layout
}
