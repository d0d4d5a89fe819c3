// Package codepage finds the encodings that DOS and Windows files name by number.
package codepage

import (
	"fmt"

	"sluice/dataflow/format"
)

var names = map[int]string{
	367: "windows-1252", 858: "ibm00858", 874: "windows-874", 932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5",
	10000: "macintosh", 10007: "x-mac-cyrillic", 20866: "koi8-r", 32768: "macintosh", 32769: "windows-1252", 65001: "utf-8",
}

// Charset returns the encoding of a code page.
func Charset(page int) (format.Charset, error) {
	name := names[page]
	switch {
	case name != "":
	case page < 1000:
		name = fmt.Sprint("ibm", page)
	case page > 28590 && page < 28610:
		name = fmt.Sprint("iso-8859-", page-28590)
	default:
		name = fmt.Sprint("windows-", page)
	}
	charset, err := format.CharsetNamed(name)
	if err != nil {
		return charset, fmt.Errorf("its text is in code page %d, which is not known", page)
	}
	return charset, nil
}
