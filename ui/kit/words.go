package kit

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"
)

// This file words counts, sizes and messages.

// Count writes a number of things: "1 row", "1,000 rows".
func Count[N int | int64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return humanize.Comma(int64(n)) + " " + thing
}

// plainStart matches a text that starts with a plain word, not with the name of a file or a field.
var plainStart = regexp.MustCompile(`^[a-z]+(?: |$)`)

// "amount is text" starts with a field's name, and "there is no field" does not.
var (
	aboutAName  = regexp.MustCompile(`^[a-z]+ (is|has) `)
	aboutNoName = regexp.MustCompile(`^(there|it|this|nothing) `)
)

// Sentence starts a message with a capital.
func Sentence(text string) string {
	if !plainStart.MatchString(text) || aboutAName.MatchString(text) && !aboutNoName.MatchString(text) {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Seconds words a short time: "6 ms", "1.2 s".
func Seconds(s float64) string {
	if s < 1 {
		return fmt.Sprintf("%d ms", max(int(1000*s), 1))
	}
	return fmt.Sprintf("%.1f s", s)
}

// Bytes words a size: "1.2 MB".
func Bytes(size int64) string { return humanize.Bytes(uint64(max(size, 0))) }

// Dot stands between the parts of a line.
const Dot = "  ·  "
