package dataflow

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// This file knows when YAML wants quotes: it puts them around text that we
// write, and explains where a person left them out.

// scalar writes text so that it reads back exactly, with quotes only where needed.
func scalar(text string, inBraces bool) string {
	switch {
	case text == "", text == "~", text == "-", text == "<<", strings.EqualFold(text, "null"),
		strings.TrimSpace(text) != text, !isPrintable(text),
		strings.ContainsAny(text[:1], "?:,[]{}#&*!|>'\"%@`"), strings.HasPrefix(text, "- "),
		strings.Contains(text, ": "), strings.Contains(text, " #"), strings.HasSuffix(text, ":"),
		inBraces && strings.ContainsAny(text, ",[]{}?"):
		return quote(text)
	}
	return text
}

func quote(text string) string {
	if strings.ContainsAny(text, `"\`) && isPrintable(text) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strconv.Quote(text) // Go's escapes are all YAML's too
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

var (
	blockEntry = regexp.MustCompile(`^\s*(?:- +)*([\w-]+): +(.+)$`)
	// These two find an unquoted value between braces or brackets.
	bracedParameter = regexp.MustCompile(`(?:[\[,]|: ) *((?:[^\s,:"'\[\]{}][^,:"'\[\]{}]*)?(?:\$\{[^{}]*\}[^,$\[\]{}]*)+)`)
	bracedSign      = regexp.MustCompile(`[{,] *[\w-]+: +([^"'{},]*(?:\[[^\],]*\] *[^\s,}]|[^\s"'{},] *\[[^\],]*\]| #)[^{},]*)`)
)

// syntaxError explains why a file is not YAML. Mostly, a value lacks its quotes.
func (s *source) syntaxError(err error) error {
	var problem *yaml.LoadError
	if !errors.As(err, &problem) {
		return &Error{Cause: err.Error()}
	}
	line := min(problem.Mark.Line, len(s.lines))
	if text := s.line(line); strings.HasPrefix(strings.TrimLeft(text, " "), "\t") {
		return &Error{Line: line, Cause: "this line is indented with a tab; use spaces"}
	}
	for _, number := range []int{problem.Mark.Line, problem.Mark.Line - 1, problem.ContextMark.Line} {
		if hint := quotingHint(s.line(number)); hint != "" {
			return &Error{Line: number, Cause: hint}
		}
	}
	cause := "this is not valid YAML: " + problem.Message
	if start := problem.ContextMark.Line; start > 0 && start != line {
		cause += " (" + problem.ContextMsg + " that starts on line " + strconv.Itoa(start) + ")"
	}
	return &Error{Line: line, Cause: cause}
}

// quotingHint returns the advice for a line that is no YAML by itself, if quotes would mend it.
func quotingHint(line string) string {
	if isYAML(line) {
		return ""
	}
	entry := blockEntry.FindStringSubmatch(line)
	if match := bracedParameter.FindStringSubmatch(line); match != nil && (entry == nil || isCollection(entry[2])) {
		return "inside braces or brackets, a parameter needs quotes: " + quote(strings.TrimSpace(match[1]))
	}
	if entry != nil && !isCollection(entry[2]) {
		return "this value needs quotes: " + entry[1] + ": " + quote(entry[2])
	}
	if match := bracedSign.FindStringSubmatch(line); match != nil {
		return "this value needs quotes: " + quote(strings.TrimSpace(match[1]))
	}
	return ""
}

var leadingField = regexp.MustCompile(`^\[[^\[\],]*\] *\S`)

// isCollection tells {a: b} and [a, b] from an expression that starts with [a field].
func isCollection(text string) bool {
	return text[0] == '{' || text[0] == '[' && !leadingField.MatchString(text)
}

func isYAML(line string) bool {
	var node yaml.Node
	return yaml.Unmarshal([]byte(line), &node) == nil
}

var (
	// closedParts matches the text literals and [field names] of an expression.
	closedParts    = regexp.MustCompile(`"[^"]*"|\B'[^']*'|[“‘][^”’]*[”’]|\[[^\]]*\]`)
	opening        = regexp.MustCompile(`\B["']|[“‘\[]`)
	numberOrSwitch = regexp.MustCompile(`^(?:-?[0-9.]+|true|false)$`)
)

// checkComment finds an unquoted value whose tail YAML took for a comment. A
// real comment has a space after its #, or stands apart from the value.
func (r *valueReader) checkComment(name string, key, node *yaml.Node) {
	if node.Kind != yaml.ScalarNode || node.Style != 0 || name == "kind" || name == "from" || numberOrSwitch.MatchString(node.Value) {
		return
	}
	comment := strings.TrimSpace(node.LineComment)
	if node.Value == "" && comment == "" {
		comment = strings.TrimSpace(key.LineComment)
	}
	if comment == "" {
		return
	}
	// A value may run over several lines, with at least one word on each.
	for number := key.Line; number <= node.Line+strings.Count(node.Value, " "); number++ {
		before, ok := strings.CutSuffix(r.line(number), comment)
		if !ok {
			continue
		}
		gap := before[len(strings.TrimRight(before, " \t")):]
		attached := gap == " " && !strings.HasPrefix(comment, "# ")
		cutShort := opening.MatchString(closedParts.ReplaceAllString(node.Value, "")) && strings.ContainsAny(comment, `"'”’]`)
		if attached || cutShort {
			r.add(number, `YAML takes %q for a comment. If it belongs to the value, use quotes: %s. If it is a comment, put the value in quotes or a space after the #`,
				comment, quote(strings.TrimSpace(node.Value+gap+comment)))
		}
		return
	}
}

// checkCommas finds {value: 1,5}, which YAML reads as 1 and a key without a value.
func (r *valueReader) checkCommas(record *yaml.Node) {
	if record.Style&yaml.FlowStyle == 0 {
		return
	}
	for i := 2; i < len(record.Content); i += 2 {
		key, value := record.Content[i], record.Content[i+1]
		if value.Kind != yaml.ScalarNode || value.Value != "" || value.Style != 0 {
			continue
		}
		line := r.characters(key.Line)
		if rest := line[min(key.Column-1, len(line)):]; strings.HasPrefix(string(rest[:min(len(key.Value)+1, len(rest))]), key.Value+":") {
			continue
		}
		previous := record.Content[i-1]
		whole := previous.Value + ", " + key.Value
		if previous.Line == key.Line && previous.Column <= len(line) {
			whole = upToNextKey.ReplaceAllString(string(line[previous.Column-1:]), "")
		}
		r.add(key.Line, "inside braces, a value with a comma needs quotes: %s", quote(whole))
		return
	}
}

// characters returns a line as YAML counts its columns. A long one may be asked for again and again.
func (r *valueReader) characters(number int) []rune {
	if r.lastNumber != number {
		r.lastNumber, r.lastLine = number, []rune(r.line(number))
	}
	return r.lastLine
}

var upToNextKey = regexp.MustCompile(` *(?:, *[\w-]+: |\}).*`)

// checkBlockSign finds "delimiter: |", which YAML reads as the start of empty text.
func (r *valueReader) checkBlockSign(key, node *yaml.Node) {
	if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 || node.Value != "" {
		return
	}
	sign := "|"
	if node.Style&yaml.FoldedStyle != 0 {
		sign = ">"
	}
	r.add(key.Line, "this value needs quotes: %s: %s", key.Value, quote(sign))
}

// checkAnchors finds "replace: &co", which YAML reads as an anchor that nothing refers to.
func (r *valueReader) checkAnchors() {
	for _, node := range r.anchored {
		if !r.aliased[node] && node.Style == 0 {
			r.add(node.Line, `a value that starts with "&" needs quotes: %s`, quote(strings.TrimSpace("&"+node.Anchor+" "+node.Value)))
		}
	}
}
