package expr

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"

	"sluice/dataflow/column"
)

func init() {
	define("Regular expressions", []*Function{{
		Name: "Matches", Signature: "Matches(text, pattern)", Aliases: []string{"RegexTest", "RegexMatch"},
		Help:     "Whether a pattern matches anywhere in the text. Put it between ^ and $ to match the whole.",
		Examples: []Example{{`Matches("AB-123", "^[A-Z]+-\d+$")`, "true"}, {`Matches("abc", "(?i)B")`, "true"}},
		takes:    []param{aText, aText}, gives: column.Boolean, bind: bindPattern,
		kernel: condition(withPattern(func(r *row, p *pattern) { r.setBool(p.Match(r.text(0))) })),
	}, {
		Name: "RegexExtract", Signature: "RegexExtract(text, pattern)",
		Help:     "The first match of a pattern or, if it has groups in brackets, of its first group. Null if there is none.",
		Examples: []Example{{`RegexExtract("Order 123", "\d+")`, "123"}, {`RegexExtract("al@example.org", "@(.+)")`, "example.org"}, {`RegexExtract("abc", "\d")`, "null"}},
		takes:    []param{aText, aText}, gives: column.Text, bind: bindPattern,
		each: withPattern(func(r *row, p *pattern) {
			if match, group := p.FindSubmatchIndex(r.text(0)), 2*min(p.NumSubexp(), 1); match != nil && match[group] >= 0 {
				r.setText(r.text(0)[match[group]:match[group+1]])
			} else {
				r.setNull()
			}
		}),
	}, {
		Name: "RegexReplace", Signature: "RegexReplace(text, pattern, replacement)",
		Help:     "Replaces every match of a pattern. In the replacement, $1 or ${name} is a group, and $$ is a dollar sign.",
		Examples: []Example{{`RegexReplace("Doe, Jane", "(\w+), (\w+)", "$2 $1")`, "Jane Doe"}, {`RegexReplace("12", "(\d)", "$1x")`, "1x2x"}},
		takes:    []param{aText, aText, aText}, gives: column.Text, fails: true, bind: bindPattern, each: withPattern(replaceMatches),
	}})
}

// A pattern is a compiled regular expression with, for RegexReplace, its replacement.
type pattern struct {
	*regexp.Regexp
	replacement string // as it was written
	template    []byte // as Expand wants it
}

var groupReference = regexp.MustCompile(`\$(\$|\d+|\{\w+\})?`)

func compilePattern(text, replacement string) (*pattern, error) {
	if len(text) > maxLength {
		return nil, &argumentError{1, fmt.Sprintf("a regular expression may have at most %d bytes", maxLength)}
	}
	re, err := regexp.Compile(text)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, &argumentError{1, fmt.Sprintf("%s is not a regular expression: %s at %s", column.Quote(text), bad.Code, column.Quote(bad.Expr))}
	}
	// Left to itself, Expand reads $1x as a group "1x", and drops a group that does not exist.
	template := groupReference.ReplaceAllStringFunc(replacement, func(reference string) string {
		group := strings.Trim(reference, "${}")
		if group == "" {
			return "$$"
		}
		if n, notNumber := strconv.Atoi(group); notNumber == nil && n <= re.NumSubexp() {
			group = strconv.Itoa(n)
		} else if re.SubexpIndex(group) < 0 {
			err = &argumentError{2, fmt.Sprintf("the pattern has no group %s; write $$ for a dollar sign", group)}
		}
		return "${" + group + "}"
	})
	return &pattern{re, replacement, []byte(template)}, err
}

// bindPattern finds the mistakes in a literal pattern before the run.
func bindPattern(e *Expr) error {
	if !e.Args[1].isConstant() {
		e.canFail = true
		return nil
	}
	replacement := ""
	if len(e.Args) > 2 && e.Args[2].isConstant() {
		replacement = e.Args[2].Value.String(0)
	}
	_, err := compilePattern(e.Args[1].Value.String(0), replacement)
	return err
}

// withPattern compiles the row's pattern, unless it is that of the row before.
func withPattern(compute func(*row, *pattern)) func(*row) {
	return func(r *row) {
		var replacement []byte
		if len(r.in) > 2 {
			replacement = r.text(2)
		}
		p := cached[pattern](r.step)
		if p.Regexp == nil || p.String() != string(r.text(1)) || p.replacement != string(replacement) {
			compiled, err := compilePattern(string(r.text(1)), string(replacement))
			if err != nil {
				r.fail(err.Error())
				return
			}
			*p = *compiled
		}
		compute(r, p)
	}
}

func replaceMatches(r *row, p *pattern) {
	from, text, done := r.text(0), r.to.Bytes, 0
	references := bytes.Count(p.template, []byte("${"))
	for _, match := range p.FindAllSubmatchIndex(from, -1) {
		if !r.hasRoom(len(text) - len(r.to.Bytes) + len(p.template) + references*(match[1]-match[0])) {
			return
		}
		text, done = p.Expand(append(text, from[done:match[0]]...), p.template, from, match), match[1]
	}
	r.setAppended(append(text, from[done:]...))
}
