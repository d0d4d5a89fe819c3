package sqlgen

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"unicode"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
)

// pattern fills a placeholder for a regular expression.
func (c *call) pattern(form string, e *expr.Expr) string {
	if e.Op != expr.OpLiteral || e.Value.IsNull(0) {
		c.refuse(patternGap, c.Function.Name, "a pattern that is not fixed")
		return "NULL"
	}
	re, err := syntax.Parse(e.Value.String(0), syntax.Perl)
	java, ok := "", false
	if err == nil {
		java, ok = javaPattern(re)
	}
	switch {
	case !ok || form == "solid" && canBeEmpty(re):
		c.refuse(patternGap, c.Function.Name, "the pattern "+column.Quote(e.Value.String(0)))
		return "NULL"
	case form == "group":
		return fmt.Sprint(min(re.MaxCap(), 1))
	case form == "groups":
		return fmt.Sprint(min(re.MaxCap(), 9))
	}
	return text(java)
}

// javaPattern spells out a regular expression, so that nothing depends on what Java takes \w or $ for.
// It reports false where the two may still differ, or where Java may take exponential time.
func javaPattern(re *syntax.Regexp) (string, bool) {
	ok := true
	var spell func(re *syntax.Regexp) string
	spell = func(re *syntax.Regexp) string {
		switch re.Op {
		case syntax.OpLiteral:
			return list(re.Rune, "", func(r rune) string {
				same := string(r)
				for other := unicode.SimpleFold(r); re.Flags&syntax.FoldCase != 0 && other != r; other = unicode.SimpleFold(other) {
					same += string(other)
				}
				return "[" + escaped(same) + "]"
			})
		case syntax.OpCharClass:
			ok = ok && len(re.Rune) > 0
			return "[" + list(slices.Collect(slices.Chunk(re.Rune, 2)), "", func(r []rune) string { return fmt.Sprintf(`\x{%x}-\x{%x}`, r[0], r[1]) }) + "]"
		case syntax.OpCapture:
			return "(" + spell(re.Sub[0]) + ")"
		case syntax.OpConcat:
			return list(re.Sub, "", spell)
		case syntax.OpAlternate:
			return "(?:" + list(re.Sub, "|", spell) + ")"
		case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
			ok = ok && (re.Op == syntax.OpQuest && !canBeEmpty(re.Sub[0]) || isRigid(re.Sub[0]))
			return "(?:" + spell(re.Sub[0]) + ")" + repetition(re)
		}
		const word = `[0-9A-Za-z_]`
		fixed, known := map[syntax.Op]string{
			syntax.OpEmptyMatch: "(?:)", syntax.OpAnyCharNotNL: `[^\n]`, syntax.OpAnyChar: `(?s:.)`,
			syntax.OpBeginText: `\A`, syntax.OpEndText: `\z`, syntax.OpBeginLine: `(?:\A|(?<=\n))`, syntax.OpEndLine: `(?:\z|(?=\n))`,
			syntax.OpWordBoundary: `(?:(?<=` + word + `)(?!` + word + `)|(?<!` + word + `)(?=` + word + `))`,
		}[re.Op]
		ok = ok && known
		return fixed
	}
	java := spell(re)
	return java, ok
}

func repetition(re *syntax.Regexp) string {
	times := map[syntax.Op]string{syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?", syntax.OpRepeat: fmt.Sprintf("{%d,%d}", re.Min, re.Max)}[re.Op]
	if re.Op == syntax.OpRepeat && re.Max < 0 {
		times = fmt.Sprintf("{%d,}", re.Min)
	}
	if re.Flags&syntax.NonGreedy != 0 {
		times += "?"
	}
	return times
}

// isRigid reports whether a part matches in one way at most, and never nothing.
func isRigid(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return true
	case syntax.OpConcat, syntax.OpRepeat:
		return re.Min == re.Max && !canBeEmpty(re) && !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isRigid(sub) })
	}
	return false
}

func canBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpConcat:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !canBeEmpty(sub) })
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(re.Sub, canBeEmpty)
	case syntax.OpRepeat:
		return re.Min == 0 || canBeEmpty(re.Sub[0])
	}
	return true
}
