package format_test

import (
	"io"
	"strings"
	"testing"

	"sluice/dataflow/format"
)

func TestEncodingsByTheNamesOfJavaAndPython(t *testing.T) {
	for _, c := range [][3]string{
		{"MacCyrillic", "\x8F\xF0\xE8", "При"}, {"mac_roman", "\x8E", "é"}, {"ISO8859_15", "\xA4", "€"}, {"latin-1", "\xE9", "é"},
		{"cp932", "\x93\xFA", "日"}, {"UTF_8", "é", "é"}, {"utf-8-sig", "é", "é"}, {"ISO-8859-8-I", "\xE0", "א"}, {"UTF_16BE", "\x00\xE9", "é"},
	} {
		charset, err := format.CharsetNamed(c[0])
		if got, _ := io.ReadAll(charset.Decode(strings.NewReader(c[1]))); err != nil || string(got) != c[2] {
			t.Errorf("%s: got %q, %v; want %s", c[0], got, err, c[2])
		}
	}
}
