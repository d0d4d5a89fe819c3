package format

import (
	"bytes"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sluice/dataflow/column"
	"sluice/dataflow/lazy"
)

// A momentStyle is one way to write dates or times.
type momentStyle struct {
	format     string
	conversion column.Conversion
}

func (s *momentStyle) kind() column.Kind { return s.conversion.To.Kind }

func (s *momentStyle) hasShortYear() bool { return strings.Count(s.format, "y") == 2 }

// momentStyles has the ISO styles first.
var momentStyles = sync.OnceValue(func() (styles []*momentStyle) {
	add := func(kind column.Kind, format string) {
		spelling, _ := column.NewSpelling(kind, format)
		styles = append(styles, &momentStyle{format, column.Conversion{To: kind.Type(), Spelling: spelling}})
	}
	for _, kind := range []column.Kind{column.Date, column.DateTime, column.Instant, column.Time} {
		add(kind, "")
	}
	add(column.Time, "h:mm a")
	add(column.Time, "h:mm:ss a")
	dates := []string{
		"yyyy/MM/dd", "yyyy.MM.dd", "dd MMM yyyy", "dd-MMM-yyyy", "dd/MMM/yyyy", "ddMMMyyyy", "dd-MMM-yy", "dd MMM yy",
		"MMM d, yyyy", "MMM d yyyy", "EEE MMM d yyyy", "EEE, MMM d, yyyy", "EEE, d MMM yyyy",
		"d. MMM yyyy", "d 'de' MMM 'de' yyyy", "EEE d MMM yyyy", "MMM-dd-yyyy", "yyyy-MMM-dd", "yyyy年M月d日", "dd/MMM/yy", "ddMMMyy", "yy/MM/dd", "yy-MM-dd",
	}
	for _, order := range []string{"dd/MM/yyyy", "MM/dd/yyyy", "dd/MM/yy", "MM/dd/yy"} {
		for _, mark := range []string{"/", ".", "-"} {
			dates = append(dates, strings.ReplaceAll(order, "/", mark))
		}
	}
	add(column.DateTime, "yyyy-MM-dd h:mm a")
	add(column.DateTime, "yyyy-MM-dd h:mm:ss a")
	for _, date := range dates {
		add(column.Date, date)
		for _, time := range []string{"HH:mm", "HH:mm:ss", "HH:mm:ss.SSS", "h:mm a", "h:mm:ss a"} {
			add(column.DateTime, date+" "+time)
		}
	}
	return styles
})

// A momentGuess follows every style that reads all the values so far.
type momentGuess struct {
	started bool
	styles  []*momentStyle
	unlike  bool // some value is not even shaped like a date
	words   bool // that, and no style is left
	finer   bool // some value has digits past the microseconds
	// early has the styles by which a year of two digits is from 30 to 69, and so may be of either century.
	early map[*momentStyle]bool
	// firsts and thirds have a bit for each number up to 63 that stands there in a date such as 31/01/24.
	firsts, thirds uint64
}

func (g *momentGuess) add(a *column.Arena, values *column.Vector) {
	if values.Len() == 0 || g.words {
		return
	}
	for i := 0; i < values.Len() && !g.unlike; i++ {
		g.unlike, g.finer = !shapedLikeDate(values.Text(i)), g.finer || hasNanoseconds(values.Text(i))
	}
	g.narrow(a, values)
	g.words = g.unlike && len(g.styles) == 0
}

// shapedLikeDate reports whether a text starts as 2024-1-31 or 31/1/2024 do.
func shapedLikeDate(text []byte) bool {
	first := countDigits(text)
	if first == 0 || first == len(text) || text[first] != '-' && text[first] != '/' && text[first] != '.' {
		return false
	}
	rest := text[first+1:]
	second := countDigits(rest)
	if second == 0 || second > 2 || second == len(rest) || rest[second] != text[first] {
		return false
	}
	third := countDigits(rest[second+1:])
	return first == 4 && third > 0 && third <= 2 || first <= 2 && third == 4
}

func hasNanoseconds(text []byte) bool {
	const shortest = len("2024-01-31 08:05:00.1234567")
	if len(text) < shortest {
		return false
	}
	fraction := text[bytes.LastIndexByte(text, '.')+1:]
	return len(bytes.TrimRight(fraction[:countDigits(fraction)], "0")) > 6
}

func (g *momentGuess) narrow(a *column.Arena, values *column.Vector) {
	if !g.started {
		g.started, g.styles = true, slices.Clone(momentStyles())
	}
	if len(g.styles) == 0 {
		return
	}
	if !bytes.ContainsAny(values.Text(0), "0123456789") {
		g.styles = nil
		return
	}
	clock := false
	for i := range values.Values {
		text := values.Text(i)
		// Nothing shorter than 08:05 is taken for a time, and no number for a date.
		if len(text) < len("08:05") || len(text) > 50 || countDigits(text) > 4 {
			g.styles = nil
			return
		}
		clock = clock || bytes.IndexByte(text, ':') >= 0
	}
	if clock { // midnight is a time of day too
		g.keep(func(s *momentStyle) bool { return s.kind() != column.Date })
	}
	// Every style reads ISO, so the others need no trying where that fits.
	for _, iso := range momentStyles()[:4] {
		if (!clock || iso.kind() != column.Date) && g.reads(iso, a, values) {
			g.keep(func(s *momentStyle) bool {
				return s.kind() == iso.kind() || iso.kind() == column.Date && s.kind() == column.DateTime
			})
			return
		}
	}
	g.keep(func(s *momentStyle) bool { return g.reads(s, a, values) })
	if slices.ContainsFunc(g.styles, (*momentStyle).hasShortYear) {
		g.noteEnds(values)
	}
}

func (g *momentGuess) noteEnds(values *column.Vector) {
	for i := range values.Values {
		date, _, _ := bytes.Cut(values.Text(i), []byte(" "))
		first, _ := strconv.Atoi(string(date[:countDigits(date)]))
		third, _ := strconv.Atoi(string(date[bytes.LastIndexAny(date, "/-")+1:]))
		if len(date) <= len("31/01/24") {
			g.firsts, g.thirds = g.firsts|1<<uint(first), g.thirds|1<<uint(third)
		}
	}
}

// endsInYear reports whether the dates' last numbers are one year or two in a row, beside many days.
func (g *momentGuess) endsInYear() bool {
	year := bits.TrailingZeros64(g.thirds)
	return bits.OnesCount64(g.firsts) > 2 && year > 1 && g.thirds>>year <= 0b11
}

func (g *momentGuess) noteEarly(s *momentStyle) {
	if g.early == nil {
		g.early = map[*momentStyle]bool{}
	}
	g.early[s] = true
}

func (g *momentGuess) keep(fits func(*momentStyle) bool) {
	g.styles = slices.DeleteFunc(g.styles, func(s *momentStyle) bool { return !fits(s) })
}

// reads tries a few values first, as wording a fault for each of many takes long.
func (g *momentGuess) reads(s *momentStyle, a *column.Arena, values *column.Vector) bool {
	defer a.Release(a.Level())
	ok := true
	for from := 0; ok && from < values.Len(); from = 8*from + 1 {
		spans := values.Values[from:min(8*from+1, values.Len())]
		some := a.View(values.Type, len(spans), values.Bytes)
		copy(some.Values, spans)
		read := s.conversion.Apply(a, some, func(int, string, string) { ok = false })
		if ok && s.hasShortYear() && slices.Min(read.Values) < 0 {
			g.noteEarly(s)
		}
	}
	return ok
}

func (g *momentGuess) merge(other *momentGuess) {
	if !g.started {
		g.started, g.styles = other.started, slices.Clone(other.styles)
	} else if other.started {
		g.keep(func(s *momentStyle) bool { return slices.Contains(other.styles, s) })
	}
	for s := range other.early {
		g.noteEarly(s)
	}
	g.unlike, g.firsts, g.thirds = g.unlike || other.unlike, g.firsts|other.firsts, g.thirds|other.thirds
	g.words, g.finer = g.unlike && len(g.styles) == 0, g.finer || other.finer
}

const mixedDates = "stays text, as no one spelling makes a date of all its values; give it a type and a format to see those that differ"

// field has no type where the column stays text.
func (g *momentGuess) field() (field column.Field, doubt string) {
	if len(g.styles) == 0 && g.finer {
		return field, "stays text, as its times are finer than the microseconds that Sluice keeps; to drop the rest, convert it with round: true"
	} else if len(g.styles) == 0 {
		return field, mixedDates
	}
	styles := g.styles
	if others := slices.DeleteFunc(slices.Clone(styles), func(s *momentStyle) bool { return s.hasShortYear() && s.format[0] == 'y' }); len(others) > 0 && g.endsInYear() {
		styles = others
	}
	best := styles[0]
	for _, rival := range styles[1:] {
		if best.format != "" && rival.kind() == best.kind() {
			return field, "stays text, as its dates may be " + best.format + " or " + rival.format + "; give it a type, and one of these formats"
		}
	}
	if g.early[best] {
		return field, "stays text, as its years have two digits and may be of either century; to read them as 1930 to 2029, give it a type and the format " + best.format
	} else if best.hasShortYear() {
		doubt = "has years of two digits, which are read as 1970 to 2029, in the format " + best.format
	}
	return column.Field{Type: best.conversion.To, Format: best.format}, doubt
}

// isCompactDate reports whether a text is a date from 1900 to 2099, written as 20240131.
func isCompactDate(text []byte) bool {
	if len(text) != len("20240131") || countDigits(text) != len(text) {
		return false
	}
	n, _ := strconv.Atoi(string(text))
	_, exists := column.Days(n/10000, n/100%100, n%100)
	return exists && n >= 1900_00_00 && n < 2100_00_00
}

var (
	dateName = lazy.Regexp(`(?i:(^|[^\pL])(date|day|dt|dob|fecha|born)|datum|birth(date|day)|buchungstag)($|[^\p{Ll}])|\p{Ll}Date|(^|_)DATA_`)
	keyName  = lazy.Regexp(`(?i)(key|id|sk|no|number|code)$`)
)

// namesDate reports whether a heading says that its column holds dates, and not keys made of them.
func namesDate(name string) bool { return dateName().MatchString(name) && !keyName().MatchString(name) }
