package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"sluice/dataflow/column"
)

// The limits of an expression.
const (
	maxLength     = 100_000 // characters
	maxNesting    = 200
	maxOperations = 2_000
)

// An Error is a mistake in an expression.
type Error struct {
	Position int // in characters, from 1
	Cause    string
}

func (e *Error) Error() string { return fmt.Sprintf("position %d: %s", e.Position, e.Cause) }

// Compile reads an expression and checks its types. The error is an *Error.
func Compile(text string, scope Scope) (*Expr, error) {
	if utf8.RuneCountInString(text) > maxLength {
		return nil, &Error{maxLength + 1, fmt.Sprintf("an expression may have at most %d characters", maxLength)}
	}
	p := parser{text: text, scope: scope, tokens: append(Tokens(text), Token{Kind: SymbolToken, Start: len(text), End: len(text)})}
	if len(p.tokens) == 1 {
		return nil, &Error{1, "the expression is empty"}
	}
	e := p.binary(0)
	if len(p.tokens) > 1 {
		p.unexpected("an operator")
	}
	if p.err != nil {
		return nil, p.err
	}
	return e, nil
}

// A parser types each node as it reads it. After the first mistake it sees only the end of the text.
type parser struct {
	text                string
	scope               Scope
	tokens              []Token // those not yet read, and one for the end
	nesting, operations int
	err                 *Error
}

// The levels of precedence, loosest first.
const (
	orLevel = iota + 1
	andLevel
	comparisonLevel
	sumLevel
	productLevel
)

var levels = map[string]int{
	"or": orLevel, "and": andLevel, "+": sumLevel, "-": sumLevel, "*": productLevel, "/": productLevel, "%": productLevel,
	"=": comparisonLevel, "==": comparisonLevel, "<>": comparisonLevel, "!=": comparisonLevel, "in": comparisonLevel, "not": comparisonLevel,
	"<": comparisonLevel, "<=": comparisonLevel, ">": comparisonLevel, ">=": comparisonLevel,
}

func (p *parser) fail(at Token, cause string) *Expr {
	if p.err == nil {
		p.err = &Error{utf8.RuneCountInString(p.text[:at.Start]) + 1, cause}
	}
	p.tokens = p.tokens[len(p.tokens)-1:]
	return nil
}

var foreignOperators = map[string]string{
	"&": "; join text with +, and conditions with and", "|": "; join text with +, and conditions with or", "!": "; write not",
	"^": "; write Power(number, exponent)", ";": "; separate arguments with commas", "is": "; write = null or <> null",
	"like": "; write Like(text, pattern)", "between": "; write Between(value, low, high)",
}

func (p *parser) unexpected(wanted string) *Expr {
	at := p.tokens[0]
	if len(p.tokens) == 1 {
		return p.fail(at, "the expression ends where "+wanted+" should follow")
	}
	found := p.text[at.Start:at.End]
	advice := foreignOperators[strings.ToLower(found)]
	if at.Kind == KeywordToken && slices.ContainsFunc(p.scope.Fields, func(f Field) bool { return f.Name == found }) {
		advice = "; for the field write [" + found + "]"
	}
	return p.fail(at, fmt.Sprintf("expected %s, but found %s%s", wanted, column.Quote(found), advice))
}

func (p *parser) next() Token {
	token := p.tokens[0]
	if len(p.tokens) > 1 {
		p.tokens = p.tokens[1:]
	}
	return token
}

// operator returns the next token's value if it is a symbol or a keyword.
func (p *parser) operator() string {
	if token := p.tokens[0]; token.Kind == SymbolToken || token.Kind == KeywordToken {
		return token.Value
	}
	return ""
}

func (p *parser) accept(operator string) bool {
	found := p.operator() == operator
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(operator, wanted string) {
	if !p.accept(operator) {
		p.unexpected(wanted)
	}
}

// binary reads operands joined by the operators that bind tighter than a level.
func (p *parser) binary(above int) *Expr {
	if p.nesting++; p.nesting > maxNesting {
		return p.fail(p.tokens[0], fmt.Sprintf("an expression may be nested at most %d deep", maxNesting))
	}
	left := p.members(p.operand())
	for compared := false; levels[p.operator()] > above; {
		level, at := levels[p.operator()], p.next()
		switch {
		case level == comparisonLevel && compared:
			return p.fail(at, "comparisons cannot be chained; join them with and")
		case at.Value == "in" || at.Value == "not":
			left = p.in(at, left)
		default:
			left = p.call(at, at.Value, nil, left, p.binary(level))
		}
		compared = level == comparisonLevel
	}
	p.nesting--
	return left
}

func (p *parser) in(at Token, value *Expr) *Expr {
	if at.Value == "not" {
		p.expect("in", "in")
	}
	items, _ := p.list(func(*Expr) {})
	if len(items) == 0 {
		return p.fail(at, "in needs at least one value")
	}
	found := p.call(at, "in", nil, slices.Insert(items, 0, value)...)
	if at.Value == "not" {
		return p.call(at, "not", nil, found)
	}
	return found
}

// list reads values in brackets, and returns the first token of each too.
func (p *parser) list(afterFirst func(*Expr)) (items []*Expr, starts []Token) {
	if p.expect("(", "a list in brackets"); p.accept(")") {
		return nil, nil
	}
	for more := true; more; more = p.accept(",") {
		starts = append(starts, p.tokens[0])
		if items = append(items, p.binary(0)); len(items) == 1 && p.err == nil {
			afterFirst(items[0])
		}
	}
	p.expect(")", "a comma or a closing bracket")
	return items, starts
}

func (p *parser) operand() *Expr {
	at := p.tokens[0]
	switch {
	case at.Unclosed:
		return p.fail(at, fmt.Sprintf("%s is never closed", column.Quote(p.text[at.Start:])))
	case at.Kind == NumberToken:
		return p.number(p.next(), "")
	case at.Kind == TextToken:
		return Text(p.next().Value)
	case at.Kind == ParameterToken:
		value, err := p.scope.parameter(p.next().Value)
		return p.checked(at, value, err)
	case at.Kind == FieldToken:
		return p.field(p.next())
	case at.Kind == FunctionToken:
		if byName[strings.ToLower(p.next().Value)] == nil {
			return p.fail(at, unknownFunction(at.Value).Error())
		}
		return p.function(at)
	case p.accept("("):
		inner := p.binary(0)
		p.expect(")", "a closing bracket")
		return inner
	case p.accept("not"):
		return p.call(at, "not", nil, p.binary(andLevel))
	case p.accept("-") || p.accept("+"):
		if p.tokens[0].Kind == NumberToken { // so that the least integer can be written
			return p.number(p.next(), at.Value)
		}
		return p.call(at, "unary "+at.Value, nil, p.binary(productLevel))
	case p.accept("null"):
		return Null(column.Type{})
	case p.accept("true") || p.accept("false"):
		return plain(column.Boolean, column.Bool(at.Value == "true"))
	}
	return p.unexpected("a value")
}

// number reads 12 as an integer, 1.50 as a decimal of its places, and 1E5 as a float.
func (p *parser) number(at Token, sign string) *Expr {
	text := sign + at.Value
	d, err := column.ParseDec([]byte(text))
	to := column.DecimalType(d.Scale())
	if small, fits := d.Int64(); err == nil && fits && !strings.ContainsAny(text, ".eE") {
		return Integer(small)
	}
	if strings.ContainsAny(text, "eE") {
		to = column.Float.Type()
	}
	value, err := column.Conversion{To: to}.Read(text)
	if err != nil {
		return p.fail(at, fmt.Sprintf("%s is not a number of up to %d digits; if it is a field, put it in [square brackets]", column.Quote(text), column.MaxDigits))
	}
	return Literal(value)
}

// function reads a call's arguments. Those after a collection see its items' fields.
func (p *parser) function(at Token) *Expr {
	var item *Expr
	outer := p.scope
	args, starts := p.list(func(first *Expr) {
		if byName[strings.ToLower(at.Value)].over != nil && first.Type.Kind == column.Collection {
			item = ItemOf(first)
			p.scope.Fields = slices.Concat(outer.Fields, FieldsOf(item))
		}
	})
	if p.scope = outer; item == nil {
		return p.call(at, at.Value, starts, args...)
	}
	return p.apply(at, starts, func() (*Expr, error) { return p.scope.Over(at.Value, args[0], item, args[1:]...) })
}

func (p *parser) field(at Token) *Expr {
	value, err := p.scope.field(at.Value)
	if p.operator() == "." && (err != nil || !value.Type.Kind.IsNested()) {
		path := at.Value + "." + p.tokens[1].Value
		if _, err := p.scope.field(path); err == nil {
			return p.fail(at, "a field with a dot in its name is written "+QuoteField(path))
		}
	}
	return p.checked(at, value, err)
}

// members follows the dots after a value.
func (p *parser) members(value *Expr) *Expr {
	for p.err == nil && p.operator() == "." {
		dot, at := p.next(), p.tokens[0]
		name := strings.TrimSpace(p.text[:dot.Start])
		name = name[strings.LastIndexAny(name, " (,")+1:]
		switch kind := value.Type.Kind; {
		case at.Kind != FieldToken && at.Kind != KeywordToken:
			return p.unexpected("a field of " + name)
		case kind == column.Collection:
			return p.fail(dot, fmt.Sprintf("%s is a collection, with any number of items; write Item(%[1]s, 1).%s, or a function such as Count(%[1]s) or Max(%[1]s, %[2]s)", name, QuoteField(at.Value)))
		case kind != column.Member:
			return p.fail(dot, fmt.Sprintf("%s is %s, which has no member %s", name, kind.Phrase(), at.Value))
		}
		field, err := Scope{Fields: FieldsOf(value)}.field(p.next().Value)
		value = p.checked(at, field, err)
	}
	return value
}

func (p *parser) call(at Token, name string, starts []Token, args ...*Expr) *Expr {
	return p.apply(at, starts, func() (*Expr, error) { return p.scope.Call(name, args...) })
}

func (p *parser) apply(at Token, starts []Token, call func() (*Expr, error)) *Expr {
	if p.operations++; p.err != nil || p.operations > maxOperations {
		return p.fail(at, fmt.Sprintf("an expression may have at most %d operators and functions", maxOperations))
	}
	e, err := call()
	if bad, ok := errors.AsType[*argumentError](err); ok && bad.index < len(starts) {
		at = starts[bad.index]
	}
	return p.checked(at, e, err)
}

func (p *parser) checked(at Token, e *Expr, err error) *Expr {
	if err != nil {
		return p.fail(at, err.Error())
	}
	return e
}
