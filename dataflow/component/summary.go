package component

import (
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow/connect"
)

// This file has the parts that kinds make their summaries of.

func names(fields []FieldName) string {
	return listed(fields, func(name FieldName) string { return string(name) })
}

// commas joins the words that are not empty.
func commas(words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), ", ")
}

// listed joins a word for each item.
func listed[T any](items []T, word func(T) string) string { return commas(rowValues(items, word)...) }

func rowValues[Row any](rows []Row, value func(Row) string) []string {
	values := make([]string, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	return values
}

// fileName is the summary of an object that reads or writes a file.
func fileName(path Path) string {
	if path == "" {
		return ""
	}
	return filepath.Base(connect.Hide(string(path)))
}

// firstLine is the summary of some code.
func firstLine(code Code) string {
	line, _, _ := strings.Cut(strings.TrimSpace(string(code)), "\n")
	return line
}

func sheetSummary(path Path, sheet string) string {
	return commas(fileName(path), sheet)
}
