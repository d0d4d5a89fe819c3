package xml

// This file finds where things end. It checks next to nothing: a document does that.

import (
	"bytes"

	"sluice/dataflow/column"
)

type token uint8

const (
	textToken token = iota
	startToken
	emptyToken // <a/>
	endToken
	cdataToken
	commentToken
	instructionToken
	doctypeToken
)

func starts(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && string(data[:len(prefix)]) == prefix
}

// through is the length of data up to the end of a mark, which is looked for from a position, or -1.
func through(data []byte, from int, mark string) int {
	if i := bytes.Index(data[min(from, len(data)):], []byte(mark)); i >= 0 {
		return from + i + len(mark)
	}
	return -1
}

// stops marks the bytes that matter to the length of a tag.
var stops = [256]bool{'>': true, '<': true, '"': true, '\'': true}

// nextToken returns what data starts with, and its length, which is negative if data stops short.
func nextToken(data []byte) (_ token, length int) {
	switch {
	case len(data) == 0 || data[0] != '<':
		return textToken, bytes.IndexByte(data, '<')
	case len(data) == 1:
		return startToken, -1
	case data[1] == '?':
		return instructionToken, through(data, 2, "?>")
	case data[1] != '!':
	case starts(data, "<!--"):
		return commentToken, through(data, 4, "-->")
	case starts(data, "<![CDATA["):
		return cdataToken, through(data, 9, "]]>")
	case starts(data, "<!DOCTYPE"):
		return doctypeToken, declarationLength(data)
	}
	kind := startToken
	if data[1] == '/' {
		kind = endToken
	}
	for i := 1; i < len(data); i++ {
		switch c := data[i]; {
		case !stops[c]:
		case c == '>' && data[i-1] == '/' && kind == startToken:
			return emptyToken, i + 1
		case c == '>' || c == '<':
			return kind, i + 1
		default:
			for i++; i < len(data) && data[i] != c; i++ {
				if data[i] == '<' {
					return kind, i + 1
				}
			}
		}
	}
	return kind, -1
}

// declarationLength is that of <!DOCTYPE ...> with its internal subset, or of one declaration in that.
func declarationLength(data []byte) int {
	for i, inSubset := 1, false; 0 < i && i < len(data); {
		switch c := data[i]; {
		case c == '"' || c == '\'':
			i = through(data, i+1, string(c))
		case starts(data[i:], "<!--"):
			i = through(data, i+4, "-->")
		case starts(data[i:], "<?"):
			i = through(data, i+2, "?>")
		case c == '>' && !inSubset:
			return i + 1
		default:
			i, inSubset = i+1, c == '[' || inSubset && c != ']'
		}
	}
	return -1
}

// elementLength is that of the element that data starts with, or negative if data stops short.
func elementLength(data []byte) int {
	for i, depth := 0, 0; ; {
		for near := min(i+8, len(data)); i < near && data[i] != '<'; {
			i++
		}
		kind, length := nextToken(data[i:])
		if length < 0 {
			return -1
		}
		switch i += length; kind {
		case startToken:
			depth++
		case endToken:
			depth--
		}
		if depth == 0 || depth > column.MaxDepth {
			return i
		}
	}
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

func skipSpace(data []byte, i int) int {
	for i < len(data) && isSpace(data[i]) {
		i++
	}
	return i
}

func isBlank(text []byte) bool { return skipSpace(text, 0) == len(text) }

// inNames has 1 for the bytes that a name may go on with, and 2 for those that it may also start with.
var inNames = func() (marks [256]uint8) {
	for c := range marks {
		if 'a' <= c|' ' && c|' ' <= 'z' || c == '_' || c == ':' || c >= 0x80 {
			marks[c] = 2
		} else if '0' <= c && c <= '9' || c == '-' || c == '.' {
			marks[c] = 1
		}
	}
	return marks
}()

// skipName returns the end of the name at i, which is i if there is none, and where its local part starts within it.
func skipName(data []byte, i int) (end, local int) {
	if i >= len(data) || inNames[data[i]] != 2 {
		return i, 0
	}
	for end = i + 1; end < len(data) && inNames[data[end]] != 0; end++ {
		if data[end] == ':' {
			local = end + 1 - i
		}
	}
	return end, local
}
