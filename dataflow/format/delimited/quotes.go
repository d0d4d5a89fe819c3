package delimited

// This file has the quotes inside quoted text, which are written twice.

import "bytes"

// closingQuote returns the first quote from data[at] on that is not one of a pair, or the end of data.
func closingQuote(data []byte, at int, quote byte) (end int, doubled bool) {
	for ; ; at, doubled = passPairsWide(data, at+2, quote), true {
		i := bytes.IndexByte(data[at:], quote)
		if i < 0 {
			return len(data), doubled
		} else if at += i; at+1 == len(data) || data[at+1] != quote {
			return at, doubled
		}
	}
}

// undouble writes each quote in text once, in place, and returns the new length.
func (s *syntax) undouble(text []byte) int {
	read, n := undoubleWide(text, byte(s.quote))
	for rest := text[read:]; ; {
		i := bytes.IndexByte(rest, byte(s.quote))
		if i < 0 {
			return n + copy(text[n:], rest)
		}
		n, rest = n+copy(text[n:], rest[:i+1]), rest[min(i+2, len(rest)):]
	}
}

// double writes text with each quote twice, and returns the length. out has room for a text of only quotes.
func double(out, text []byte, quote byte) int {
	read, n := doubleWide(out, text, quote)
	for rest := text[read:]; ; {
		i := bytes.IndexByte(rest, quote)
		if i < 0 {
			return n + copy(out[n:], rest)
		}
		n += copy(out[n:], rest[:i+1])
		out[n], n, rest = quote, n+1, rest[i+1:]
	}
}
