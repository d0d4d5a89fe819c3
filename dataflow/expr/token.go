package expr

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A TokenKind is the part that a token plays.
type TokenKind uint8

// The kinds of token.
const (
	InvalidToken   TokenKind = iota // a character that means nothing
	FieldToken                      // Name or [a name]
	FunctionToken                   // a name before a bracket
	KeywordToken                    // and, or, not, in, null, true, false
	ParameterToken                  // ${name}
	NumberToken
	TextToken
	SymbolToken // an operator, a bracket, a comma or a dot
)

// A Token is text[Start:End] of an expression, counted in bytes.
type Token struct {
	Kind       TokenKind
	Start, End int
	// Value is what the token stands for: without its quotes or brackets, and in lower case if a keyword.
	Value    string
	Unclosed bool // the closing quote or bracket is missing
}

const (
	doubleQuotes = `"“”„`
	singleQuotes = `'‘’‚`
)

var (
	keywords = []string{"and", "or", "not", "in", "null", "true", "false"}
	symbols  = strings.Fields("== <> != <= >= = < > + - * / % ( ) , .")
)

// Tokens splits any text, finished or not, into tokens. Spaces are left out.
func Tokens(text string) []Token {
	var tokens []Token
	for rest := text; ; {
		if rest = strings.TrimLeftFunc(rest, unicode.IsSpace); rest == "" {
			return tokens
		}
		token := firstToken(rest)
		start := len(text) - len(rest)
		rest = rest[token.End:]
		token.Start, token.End = start, start+token.End
		tokens = append(tokens, token)
	}
}

func firstToken(text string) Token {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case strings.ContainsRune(doubleQuotes, r):
		return enclosed(TextToken, text, size, doubleQuotes)
	case strings.ContainsRune(singleQuotes, r):
		return enclosed(TextToken, text, size, singleQuotes)
	case r == '[':
		return enclosed(FieldToken, text, size, "]")
	case strings.HasPrefix(text, "${"):
		return enclosed(ParameterToken, text, len("${"), "}")
	case digitAt(text, 0) || r == '.' && digitAt(text, 1):
		return number(text)
	case unicode.IsLetter(r) || r == '_' || r == '$':
		return word(text, size)
	}
	for _, symbol := range symbols {
		if strings.HasPrefix(text, symbol) {
			return Token{Kind: SymbolToken, End: len(symbol), Value: symbol}
		}
	}
	return Token{End: size, Value: text[:size]}
}

// enclosed reads up to one of the closing characters. Doubled, one stands for itself.
func enclosed(kind TokenKind, text string, at int, closers string) Token {
	var value strings.Builder
	for {
		n := strings.IndexAny(text[at:], closers)
		if n < 0 {
			return Token{Kind: kind, End: len(text), Value: value.String() + text[at:], Unclosed: true}
		}
		closer, size := utf8.DecodeRuneInString(text[at+n:])
		value.WriteString(text[at : at+n])
		at += n + size
		next, size := utf8.DecodeRuneInString(text[at:])
		if !strings.ContainsRune(closers, next) {
			return Token{Kind: kind, End: at, Value: value.String()}
		}
		value.WriteRune(closer)
		at += size
	}
}

func digitAt(text string, i int) bool { return i < len(text) && text[i]-'0' <= 9 }

func inName(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

// number takes the letters that touch it too, so that 2x is one bad number.
func number(text string) Token {
	end := len(text)
	for i, r := range text {
		signsExponent := (r == '-' || r == '+') && text[i-1]|' ' == 'e' && digitAt(text, i+1)
		if !inName(r) && r != '.' && !signsExponent {
			end = i
			break
		}
	}
	return Token{Kind: NumberToken, End: end, Value: text[:end]}
}

func word(text string, first int) Token {
	rest := strings.TrimLeftFunc(text[first:], inName)
	token := Token{Kind: FieldToken, End: len(text) - len(rest)}
	token.Value = text[:token.End]
	if lower := strings.ToLower(token.Value); slices.Contains(keywords, lower) {
		token.Kind, token.Value = KeywordToken, lower
	} else if strings.HasPrefix(strings.TrimLeftFunc(rest, unicode.IsSpace), "(") {
		token.Kind = FunctionToken
	}
	return token
}

// QuoteField spells a field's name as an expression must: bare, or in square brackets.
func QuoteField(name string) string {
	if token := firstToken(name); token.Kind == FieldToken && token.Value == name {
		return name
	}
	return "[" + strings.ReplaceAll(name, "]", "]]") + "]"
}

// QuoteText spells a text as an expression must, whatever it holds.
func QuoteText(text string) string {
	for _, quote := range doubleQuotes {
		text = strings.ReplaceAll(text, string(quote), string(quote)+string(quote))
	}
	return `"` + text + `"`
}

// RenameFields returns an expression in which each field's name has gone through rename. Those within members stay.
func RenameFields(text string, rename func(field string) string) string {
	tokens := Tokens(text)
	for i, token := range slices.Backward(tokens) {
		if token.Kind != FieldToken || i > 0 && tokens[i-1].Kind == SymbolToken && tokens[i-1].Value == "." {
			continue
		} else if to := rename(token.Value); to != token.Value {
			text = text[:token.Start] + QuoteField(to) + text[token.End:]
		}
	}
	return text
}

// ReadsClock reports whether a text, as an expression, depends on when it runs.
func ReadsClock(text string) bool {
	return slices.ContainsFunc(Tokens(text), func(t Token) bool {
		f := byName[strings.ToLower(t.Value)]
		return t.Kind == FunctionToken && f != nil && f.now != nil
	})
}
