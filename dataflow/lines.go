package dataflow

import (
	"slices"
	"strings"
)

// A level is where in the file a value stands, which decides how it is written.
type level int

const (
	topLevel     level = iota // the flow's own keys
	sectionLevel              // a parameter, a place
	objectLevel               // an item of "objects"
	settingLevel              // anything inside one of those
)

func (l level) below(key string) level {
	switch {
	case l == topLevel && key == "objects":
		return objectLevel
	case l == topLevel:
		return sectionLevel
	}
	return settingLevel
}

// lineWidth is the length up to which a list of words stays on one line.
const lineWidth = 100

// entryLines writes a key and its value, as lines without their ends.
func entryLines(key string, value Value, at level) []string {
	head := scalar(key, false) + ":"
	var body []string
	switch {
	case value.Shape == List && (slices.ContainsFunc(value.Items, isCompound) || len(inline(value, false)) > lineWidth):
		for _, item := range value.Items {
			body = append(body, itemLines(item, at.below(key))...)
		}
	case value.Shape == Record && (at == topLevel || slices.ContainsFunc(value.Entries, func(e Entry) bool { return isCompound(e.Value) })):
		body = recordLines(value, at.below(key))
	}
	if len(body) == 0 {
		return []string{head + " " + inline(value, false)}
	}
	return append([]string{head}, indented(body, 2)...)
}

// itemLines writes an item of a list: a table row on one line, an object on several.
func itemLines(item Value, at level) []string {
	holdsTable := slices.ContainsFunc(item.Entries, func(e Entry) bool { return slices.ContainsFunc(e.Value.Items, isCompound) })
	if at != objectLevel && !holdsTable {
		return []string{"- " + inline(item, false)}
	}
	lines := indented(recordLines(item, settingLevel), 2)
	lines[0] = "-" + lines[0][1:]
	return lines
}

func recordLines(record Value, at level) []string {
	var lines []string
	for _, entry := range present(record.Entries) {
		lines = append(lines, entryLines(entry.Key, entry.Value, at)...)
	}
	return lines
}

// inline writes a value on one line.
func inline(value Value, inBraces bool) string {
	var parts []string
	switch value.Shape {
	case Scalar:
		return scalar(value.Text, inBraces)
	case List:
		for _, item := range value.Items {
			parts = append(parts, inline(item, true))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	for _, entry := range present(value.Entries) {
		parts = append(parts, scalar(entry.Key, true)+": "+inline(entry.Value, true))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func isCompound(value Value) bool { return value.Shape != Scalar }

func indented(lines []string, by int) []string {
	result := make([]string, len(lines))
	for i, line := range lines {
		result[i] = strings.Repeat(" ", by) + line
	}
	return result
}
