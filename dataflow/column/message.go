package column

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Severity tells errors from warnings.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Warning
)

func (s Severity) String() string { return [...]string{"error", "warning"}[s] }

// MarshalText gives the severity's name, for reports.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// A Message is an error or a warning about a record, or about a whole object.
type Message struct {
	Severity Severity `json:"severity"`
	Object   string   `json:"object"`
	Field    string   `json:"field,omitempty"`
	Text     string   `json:"text,omitempty"` // the value as it was
	Cause    string   `json:"cause"`
	File     string   `json:"file,omitempty"`
	Line     int64    `json:"line,omitempty"`
	// InTable says that File is a database's table or query, and Line a row of it.
	InTable bool `json:"-"`
}

// Error names the object, the place and the cause.
func (m Message) Error() string {
	if m.Object == "" {
		return m.Detail()
	}
	return m.Object + ": " + m.Detail()
}

// Detail is the place and the cause.
func (m Message) Detail() string {
	var place []string
	switch {
	case m.Line > 0 && m.InTable:
		place = append(place, fmt.Sprintf("%s row %d", m.File, m.Line))
	case m.Line > 0:
		place = append(place, strings.TrimSpace(fmt.Sprintf("%s line %d", m.File, m.Line)))
	case m.File != "":
		place = append(place, m.File)
	}
	if m.Field != "" {
		place = append(place, "field "+m.Field)
	}
	if place == nil {
		return m.Cause
	}
	return strings.Join(place, ", ") + ": " + m.Cause
}

// Append encodes the message behind a record's other marks. As bytes, marks
// travel through filters, joins and sorts like any other column.
func (m Message) Append(marks []byte) []byte {
	marks = binary.AppendUvarint(append(marks, byte(m.Severity), byte(Bool(m.InTable))), uint64(m.Line))
	for _, part := range m.parts() {
		marks = append(binary.AppendUvarint(marks, uint64(len(*part))), *part...)
	}
	return marks
}

func decodeMessages(marks []byte) []Message {
	number := func() int {
		value, size := binary.Uvarint(marks)
		marks = marks[size:]
		return int(value)
	}
	var messages []Message
	for len(marks) > 0 {
		m := Message{Severity: Severity(number()), InTable: number() == 1, Line: int64(number())}
		for _, part := range m.parts() {
			length := number()
			*part, marks = string(marks[:length]), marks[length:]
		}
		messages = append(messages, m)
	}
	return messages
}

func (m *Message) parts() [5]*string {
	return [...]*string{&m.Object, &m.Field, &m.Text, &m.Cause, &m.File}
}

// Quote shows a user's text in a message: quoted, on one line, and short.
func Quote(text string) string {
	const longest = 60
	if utf8.RuneCountInString(text) > longest {
		text = string([]rune(text[:min(len(text), utf8.UTFMax*longest)])[:longest]) + "…"
	}
	return strconv.Quote(text)
}
