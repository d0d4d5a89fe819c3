package format

import (
	"bytes"
	"strings"

	"sluice/dataflow/column"
)

// A dress is what stands around the digits of a column's numbers.
type dress struct {
	prefix, suffix string // a currency, or a percent sign
	mixed          bool   // they differ between values
	bare           bool   // some value has neither
	unsigned       bool   // some value has no sign
	minus          bool   // some value starts with a hyphen
	accounting     bool   // some value stands in brackets, or ends in its sign
	dashed         bool   // some value is a dash for zero
	formatted      bool   // some value cannot be read without a format
}

func (d *dress) cover(other dress) {
	if d.prefix+d.suffix == "" {
		d.prefix, d.suffix = other.prefix, other.suffix
	}
	d.mixed = d.mixed || other.mixed || other.prefix+other.suffix != "" && (other.prefix != d.prefix || other.suffix != d.suffix)
	d.bare, d.unsigned, d.minus = d.bare || other.bare, d.unsigned || other.unsigned, d.minus || other.minus
	d.accounting, d.dashed, d.formatted = d.accounting || other.accounting, d.dashed || other.dashed, d.formatted || other.formatted
}

// undress returns the digits and marks of an amount, in the spellings that a number format reads.
func (d *dress) undress(text []byte) (digits []byte, ok bool) {
	own, signs, plus := dress{formatted: true}, 0, false
	cut := func(prefix, suffix string) bool {
		found := len(text) > len(prefix)+len(suffix) && bytes.HasPrefix(text, []byte(prefix)) && bytes.HasSuffix(text, []byte(suffix))
		if found {
			text, signs = bytes.TrimSpace(text[len(prefix):len(text)-len(suffix)]), signs+1
		}
		return found
	}
	cutSign := func() {
		switch {
		case cut("(", ")"):
			own.accounting = true
		case cut("-", "") || cut("−", ""):
			own.minus = true
		case cut("", "-"):
			own.accounting = true
		case cut("+", ""):
			plus = true
		}
	}
	if prefix, suffix, found := column.CutLoneDash(text); found {
		d.cover(dress{prefix: string(prefix), suffix: string(suffix), formatted: true, dashed: true})
		return []byte("0"), true
	}
	cutSign()
	from, to := bytes.IndexAny(text, "0123456789(-−+"), bytes.LastIndexAny(text, "0123456789)-")+1
	if from < 0 || to <= from {
		return nil, false
	}
	if from > 0 && text[from-1] == '.' && !d.isCurrency(text[:from]) {
		from--
	}
	prefix, suffix := bytes.TrimSpace(text[:from]), bytes.TrimSpace(text[to:])
	switch {
	case len(prefix) == 0 && len(suffix) == 0:
		if own.bare = true; plus { // a telephone number
			return nil, false
		}
	case len(suffix) == 0 && d.isCurrency(prefix):
		own.prefix = string(prefix)
	case len(prefix) == 0 && (string(suffix) == "%" || d.isCurrency(suffix)):
		own.suffix = string(suffix)
	default:
		return nil, false
	}
	text = text[from:to]
	cutSign()
	own.unsigned = signs == 0
	d.cover(own)
	return text, signs <= 1 && len(text) > 0 && !bytes.ContainsAny(text, "eE")
}

func (d *dress) isCurrency(text []byte) bool {
	return string(text) == d.prefix || string(text) == d.suffix && d.suffix != "%" || column.IsCurrency(text)
}

func (d *dress) isPercent() bool { return d.suffix == "%" }

// isContinental reports whether the currency is written as it is where points mark thousands.
func (d *dress) isContinental() bool {
	return d.suffix != "" && !d.isPercent() || d.prefix != "" && d.prefix != "$" && d.prefix != "£"
}

// refusal says why numbers of that shape stay text, if they do.
func (d *dress) refusal(shape numberShape) string {
	switch {
	case d.mixed || d.isPercent() && d.bare:
		return "stays text, as its numbers carry different signs, such as two currencies; take the signs off in an expression, and keep them in a field"
	case d.formatted && shape.exponent:
		return "stays text, as it mixes exponents with signs such as $, % or brackets"
	case d.accounting && (d.minus || !d.unsigned && shape.places == 0 && d.prefix+d.suffix == ""):
		return "stays text, as its brackets or last hyphens may not mean negative numbers; if they do, give it a type and the format #,##0.##"
	}
	return ""
}

// around puts the currency or the percent sign around a format.
func (d *dress) around(format string) string {
	spaced := func(sign string) bool { return len([]rune(sign)) > 1 && !strings.HasSuffix(sign, "$") }
	switch {
	case spaced(d.prefix):
		return d.prefix + " " + format
	case d.suffix != "" && !d.isPercent():
		return format + " " + d.suffix
	}
	return d.prefix + format + d.suffix
}

// remark says how the values differ from their digits.
func (d *dress) remark() string {
	switch {
	case d.isPercent():
		return "has percentages, which are read as fractions: 5% is 0.05"
	case d.prefix+d.suffix != "" && d.bare:
		return "has amounts with " + column.Quote(d.prefix+d.suffix) + " and without, which are read alike"
	case d.dashed:
		return "has amounts as accountants write them: a dash is read as zero, and any in brackets as negative"
	case d.accounting:
		return "has numbers in brackets or with a last minus, which are read as negative"
	}
	return ""
}
