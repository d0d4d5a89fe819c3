package excel

import (
	"strings"

	"sluice/dataflow/lazy"
)

// A style is what a cell's number format says of its number.
type style struct {
	date, clock bool
	elapsed     bool // hours go past 23
	zeros       int  // the digits of a code such as 02134
}

type styleSheet struct {
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Cells []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

func (s styleSheet) styles() []style {
	custom := map[int]style{}
	for _, f := range s.Formats {
		custom[f.ID] = styleOf(f.Code)
	}
	styles := make([]style, len(s.Cells))
	for i, cell := range s.Cells {
		var found bool
		if styles[i], found = custom[cell.Format]; !found {
			styles[i] = builtInStyle(cell.Format)
		}
	}
	return styles
}

// builtInStyle knows the formats that workbooks use by number, East Asian and Thai ones too.
func builtInStyle(id int) style {
	within := func(first, last int) bool { return id >= first && id <= last }
	switch {
	case id == 22 || id == 77:
		return style{date: true, clock: true}
	case id == 46 || id == 79:
		return style{clock: true, elapsed: true}
	case within(18, 21), within(32, 33), within(45, 47), within(75, 80):
		return style{clock: true}
	case within(14, 17), within(27, 36), within(50, 58), within(71, 74), id == 81:
		return style{date: true}
	}
	return style{}
}

var (
	literals     = lazy.Regexp(`"[^"]*"|[\\_*].`)
	elapsedUnit  = lazy.Regexp(`\[(h+|m+|s+)\]`)
	notDateCodes = lazy.Regexp(`\[[^\]]*\]|general|standard|am/pm|a/p`)
)

func styleOf(code string) style {
	const longestCode = 255
	if len(code) > 1 && len(code) <= longestCode && strings.Trim(code, "0") == "" {
		return style{zeros: len(code)}
	}
	code, _, _ = strings.Cut(literals().ReplaceAllString(strings.ToLower(code), ""), ";")
	if elapsedUnit().MatchString(code) {
		return style{clock: true, elapsed: true}
	}
	code = notDateCodes().ReplaceAllString(code, "")
	if strings.ContainsAny(code, "#?") || strings.Contains(code, "0") && !strings.Contains(code, "s.0") && !strings.Contains(code, "s,0") {
		return style{} // whatever letters stand beside its digits
	}
	clock := strings.ContainsAny(code, "hs")
	return style{date: strings.ContainsAny(code, "yd") || !clock && strings.Contains(code, "m"), clock: clock}
}
