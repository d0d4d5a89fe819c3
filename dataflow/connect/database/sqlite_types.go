package database

import (
	"context"
	"fmt"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/lazy"
)

func isBeyondFloat(v *column.Vector, i int) string {
	if _, isBlob := bindSQLite(nil, v, i).([]byte); isBlob {
		return "has more than the 15 digits that SQLite keeps"
	}
	return ""
}

// bindSQLite keeps a decimal of more than 15 digits as a blob of them, which alone a numeric column does not round.
func bindSQLite(_ *Column, v *column.Vector, i int) any {
	if v.Type.Kind != column.Decimal {
		return nil
	}
	d := v.Dec(i).Trim()
	if whole, fits := d.Int64(); fits && d.Scale() == 0 {
		return whole
	} else if d.Digits() <= 15 {
		return d.Float()
	}
	return d.Append(nil)
}

var (
	textAffinity = lazy.Regexp(`(?i)^$|CHAR|CLOB|TEXT|BLOB`)
	likeANumber  = lazy.Regexp(`^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$`)
)

// withoutLimits returns a column as SQLite has it: with 64 bits to any number, and exact only for text and integers.
func withoutLimits(c Column) Column {
	c.bits, c.exact = 0, c.exact && (c.Type.Kind == column.Text || c.Type.Kind == column.Integer)
	return c
}

// takingLoosely returns a column as it takes values of a type. It has no types of its own for times, nor any under a name that it does not know.
func takingLoosely(c Column, t column.Type) Column {
	switch own := c.Type; {
	case own.Kind == column.Text && !c.exact && t.Kind != column.Text && !t.Kind.IsNested(), own.Kind.IsTemporal() && t.Kind == column.Instant:
		c.Type = t
	case own.Kind.IsTemporal() && t.Kind == column.Text: // which keeps the spelling of a key
		c.Type, c.grain, c.refuses = t, 0, func(v *column.Vector, i int) string {
			_, plain := column.Conversion{To: own}.Read(v.String(i))
			if _, zoned := (column.Conversion{To: column.Instant.Type()}).Read(v.String(i)); plain != nil && zoned != nil {
				return "is not " + own.Kind.Phrase()
			}
			return ""
		}
	case own.Kind == column.Text && !textAffinity().MatchString(c.Declared):
		c.refuses = func(v *column.Vector, i int) string {
			if _, same := asNumber(v.String(i)); !same && likeANumber().Match(v.Text(i)) {
				return "would become a number"
			}
			return ""
		}
	}
	return c
}

// asNumber reads a text that a number is written as again.
func asNumber(text string) (*column.Vector, bool) {
	v, err := column.Conversion{To: column.Decimal.Type()}.Read(text)
	return v, err == nil && !v.IsNull(0) && v.String(0) == text && isBeyondFloat(v, 0) == ""
}

const day, clock = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]", "[0-9][0-9]:[0-9][0-9]:[0-9][0-9]"

// ourSpellings are those of times as we write them, before and after any fraction.
var ourSpellings = map[column.Kind][2]string{column.Date: {day}, column.Time: {clock}, column.DateTime: {day + " " + clock}, column.Instant: {day + "T" + clock, "Z"}}

// vetSpelling refuses a key that is a time, if the table spells one otherwise than we do. It would find no row there.
func (s *session) vetSpelling(ctx context.Context, table string, key Column) error {
	ours, isTime := ourSpellings[key.Type.Kind]
	if !isTime {
		return nil
	}
	name := s.quote(key.Name)
	others, err := s.texts(ctx, statement(fmt.Sprintf("SELECT +%s FROM %s WHERE %[1]s NOT GLOB '%[3]s%[4]s' AND (%[1]s NOT GLOB '%[3]s.*[1-9]%[4]s' OR length(%[1]s) > 27) LIMIT 1", name, table, ours[0], ours[1])))
	if len(others) > 0 {
		return fmt.Errorf("its key %s is text to SQLite, and holds %s, which Sluice would spell in another way; convert the field to text of that form", key.Name, column.Quote(textOf(others[0][0])))
	}
	return err
}

// settleTypes gives a type to the columns that declare none that is known, by the values that they hold.
func (s *session) settleTypes(ctx context.Context, r *relation) error {
	var open []int
	var counts []string
	for i, c := range r.columns {
		if c.Type.Kind == column.Text && !c.exact {
			open, counts = append(open, i), append(counts, fmt.Sprintf("group_concat(DISTINCT typeof(%s))", s.quote(c.Name)))
		}
	}
	if err := s.settleZones(ctx, r); err != nil || len(open) == 0 {
		return err
	}
	found, err := s.texts(ctx, around("SELECT %s FROM %s", statement(strings.Join(counts, ", ")), r.filtered()))
	for n := 0; err == nil && n < len(open); n++ {
		has := func(class string) bool { return strings.Contains(textOf(found[0][n]), class) }
		switch t := &r.columns[open[n]].Type; {
		case has("text"), has("blob") && (has("real") || has("integer")):
		case has("blob"):
			*t = column.Binary.Type()
		case has("real") && has("integer"):
			*t = column.Decimal.Type()
		case has("real"):
			*t = column.Float.Type()
		case has("integer"):
			*t = column.Integer.Type()
		default:
			r.columns[open[n]].empty = true
		}
	}
	return err
}

// settleZones makes instants of the datetimes whose first value has a zone.
func (s *session) settleZones(ctx context.Context, r *relation) error {
	for i, c := range r.columns {
		if c.Type.Kind != column.DateTime {
			continue
		}
		name := statement(s.quote(c.Name))
		first, err := s.texts(ctx, around("SELECT +%s FROM %s LIMIT 1", name, r.filtered(around("%s IS NOT NULL", name))))
		if err != nil {
			return err
		} else if len(first) == 0 {
			continue
		} else if _, err := (column.Conversion{To: column.Instant.Type()}).Read(textOf(first[0][0])); err == nil {
			r.columns[i].Type = column.Instant.Type()
		}
	}
	return nil
}
