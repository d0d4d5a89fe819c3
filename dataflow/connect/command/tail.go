package command

import (
	"slices"
	"strings"
	"unicode"

	"sluice/dataflow/connect"
)

// A Tail keeps the end of what is written to it.
type Tail struct {
	data []byte
	cut  bool
}

func (t *Tail) Write(data []byte) (int, error) {
	const most = 1000
	if t.data = append(t.data, data...); len(t.data) > most {
		t.data, t.cut = slices.Delete(t.data, 0, len(t.data)-most), true
	}
	return len(data), nil
}

// String is the last lines as one that is safe to show. It starts with … if there were more.
func (t *Tail) String() string {
	const most = 5
	lines := strings.FieldsFunc(strings.TrimSpace(strings.ToValidUTF8(string(t.data), "?")), func(r rune) bool { return r == '\n' || r == '\r' })
	text := strings.Join(lines[max(len(lines)-most, 0):], " | ")
	if t.cut || len(lines) > most {
		text = "… " + text
	}
	return connect.HideUsed(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}
