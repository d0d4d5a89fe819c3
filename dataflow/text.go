package dataflow

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// Limits of a flow file. A flow of a thousand objects stays far below them.
const (
	maxFileSize = 16 << 20
	maxDepth    = 64
	maxValues   = 2_000_000 // counted with aliases expanded
)

const byteOrderMark = "\uFEFF"

// A source is the text that a flow was read from.
type source struct {
	data  []byte
	lines []string // each with its line end, and without the byte order mark
	root  *yaml.Node
	value Value // the flow as it was read, in the form that encode gives
}

// lineEnd matches all that YAML counts as one.
var lineEnd = regexp.MustCompile("\r\n|[\n\r\u0085\u2028\u2029]")

func splitLines(text string) []string {
	var lines []string
	start := 0
	for _, match := range lineEnd.FindAllStringIndex(text, -1) {
		lines = append(lines, text[start:match[1]])
		start = match[1]
	}
	if start < len(text) {
		lines = append(lines, text[start:])
	}
	return lines
}

// readSource reads the one YAML document of a flow file.
func readSource(data []byte) (*source, error) {
	if len(data) > maxFileSize {
		return nil, &Error{Cause: fmt.Sprintf("the file is larger than %d MB, the limit for a flow", maxFileSize>>20)}
	}
	// YAML is read whole before its values can be counted, at hundreds of bytes for each.
	if bytes.Count(data, []byte(","))+bytes.Count(data, []byte("\n")) > maxValues {
		return nil, &Error{Cause: fmt.Sprintf("the file has more than %d lines and commas, the limit for a flow", maxValues)}
	}
	s := &source{data: bytes.Clone(data), lines: splitLines(strings.TrimPrefix(string(data), byteOrderMark))}
	for i, line := range s.lines {
		if !utf8.ValidString(line) {
			return nil, &Error{Line: i + 1, Cause: "this is not UTF-8 text; save the flow file as UTF-8"}
		}
	}
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, &Error{Cause: `the file is empty; a flow starts with the line "sluice: 1"`}
	} else if err != nil {
		return nil, s.syntaxError(err)
	}
	if err := decoder.Decode(&second); err == nil && second.Content[0].ShortTag() != nullTag {
		return nil, &Error{Line: second.Line, Cause: "a second document starts here, but a file holds one flow"}
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, s.syntaxError(err)
	}
	s.root = first.Content[0]
	return s, nil
}

// line returns the text of a line, counted from 1, without its end.
func (s *source) line(number int) string {
	if number < 1 || number > len(s.lines) {
		return ""
	}
	return strings.TrimRight(s.lines[number-1], " \t\r\n")
}

// mistakes collects the errors of a file, so that one reading reports them all.
type mistakes []error

const maxMistakes = 50

func (m *mistakes) add(line int, format string, args ...any) {
	if len(*m) < maxMistakes {
		*m = append(*m, &Error{Line: line, Cause: fmt.Sprintf(format, args...)})
	}
}
