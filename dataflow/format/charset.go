package format

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	fastutf8 "github.com/segmentio/asm/utf8"
	"github.com/wlynxg/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Charset is an encoding of text.
type Charset struct {
	Name     string
	Encoding encoding.Encoding // nil for UTF-8
	Mark     string            // the byte order mark that a file starts with
}

var (
	plainUTF8 = Charset{Name: "utf-8"}
	marked    = []Charset{
		{"utf-8-bom", nil, "\xEF\xBB\xBF"},
		{"utf-16le", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "\xFF\xFE"},
		{"utf-16be", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "\xFE\xFF"},
	}
)

// aliases are the names that Java, Python and Windows use and the registries lack, without their punctuation.
var aliases = map[string]string{
	"utf8": "utf-8", "utf8sig": "utf-8-bom", "utf8bom": "utf-8-bom", "utf16": "utf-16le", "utf16le": "utf-16le", "utf16be": "utf-16be",
	"latin1": "latin1", "latin2": "latin2", "macroman": "macintosh", "maccyrillic": "x-mac-cyrillic", "koi8r": "koi8-r", "eucjp": "euc-jp", "euckr": "euc-kr",
	"cp874": "windows-874", "cp932": "shift_jis", "cp936": "gbk", "ms936": "gbk", "cp949": "euc-kr", "ms949": "euc-kr", "cp950": "big5", "ms950": "big5",
}

// CharsetNamed finds an encoding by any of its usual names. "" is UTF-8.
func CharsetNamed(name string) (Charset, error) {
	if name = strings.ToLower(name); name == "" {
		return plainUTF8, nil
	}
	bare := strings.NewReplacer("-", "", "_", "").Replace(name)
	if part, isISO := strings.CutPrefix(bare, "iso8859"); isISO && len(part) <= 2 && strings.Trim(part, "0123456789") == "" {
		name = "iso-8859-" + part
	}
	if name = cmp.Or(aliases[bare], name); name == plainUTF8.Name {
		return plainUTF8, nil
	}
	for _, c := range marked {
		if c.Name == name {
			return c, nil
		}
	}
	found, _ := ianaindex.IANA.Encoding(name)
	if found == nil {
		found, _ = htmlindex.Get(name)
	}
	if found == nil || found == encoding.Replacement {
		return Charset{}, fmt.Errorf("%q is not an encoding; some are utf-8, utf-8-bom, utf-16le, windows-1252, iso-8859-2 and shift_jis", name)
	}
	return Charset{Name: name, Encoding: found}, nil
}

// SettleCharset goes by a byte order mark, else by the name, else by a file's
// first bytes. Its mark is the one that the file has.
func SettleCharset(name string, start []byte) (c Charset, guessed bool, err error) {
	for _, c := range marked {
		if bytes.HasPrefix(start, []byte(c.Mark)) {
			return c, false, nil
		}
	}
	if name == "" && !looksUTF8(start) {
		name, guessed = cmp.Or(chardet.Detect(start).Charset, "utf-8"), true
		if web, err := htmlindex.Get(name); err == nil { // which knows that Latin-1 means windows-1252
			name, _ = htmlindex.Name(web)
		}
	}
	if c, err = CharsetNamed(name); err != nil && guessed {
		err = fmt.Errorf("the text is not UTF-8 but perhaps %s; set encoding to the one that it was saved in", name)
	}
	c.Mark = ""
	return c, guessed && c.Encoding != nil, err
}

// looksUTF8 also holds for UTF-8 with a few bad bytes, which are errors where they stand.
func looksUTF8(start []byte) bool {
	good, bad := 0, bytes.Count(start, []byte{0})/8
	if bad == 0 && fastutf8.Valid(start) {
		return true
	}
	for at := 0; at < len(start) && utf8.FullRune(start[at:]); {
		r, size := utf8.DecodeRune(start[at:])
		if at += size; size > 1 {
			good++
		} else if r == utf8.RuneError {
			bad++
		}
	}
	return good >= 2*bad
}

// Decode returns the text as UTF-8, which is invalid where the bytes do not fit the encoding.
func (c Charset) Decode(r io.Reader) io.Reader {
	if c.Encoding == nil {
		return r
	}
	spelled, _ := c.Encoding.NewEncoder().Bytes(replacement)
	return transform.NewReader(r, strictDecoder{c.Encoding.NewDecoder(), spelled})
}

var replacement = []byte(string(utf8.RuneError))

// A strictDecoder spoils the replacement characters that a decoder makes up.
type strictDecoder struct {
	transform.Transformer
	spelled []byte // the replacement character, if the encoding has it
}

func (d strictDecoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = d.Transformer.Transform(dst, src, atEOF)
	if at := bytes.Index(dst[:nDst], replacement); at >= 0 {
		if len(d.spelled) == 0 || bytes.Count(dst[:nDst], replacement) > bytes.Count(src[:nSrc], d.spelled) {
			dst[at] = 0xFF
		}
	}
	return nDst, nSrc, err
}

// Encode turns UTF-8 into the encoding.
func (c Charset) Encode(text []byte) ([]byte, error) {
	if c.Encoding == nil {
		return text, nil
	}
	encoded, n, err := transform.Bytes(c.Encoding.NewEncoder(), text)
	if err != nil {
		lacking, _ := utf8.DecodeRune(text[n:])
		return nil, fmt.Errorf("%s has no character %q; set encoding to utf-8, or replace the character", c.Name, lacking)
	}
	return encoded, nil
}

// Check is the error of Encode, which most single values can do without.
func (c Charset) Check(text []byte) error {
	table, isTable := c.Encoding.(*charmap.Charmap)
	if c.Encoding == nil || isTable && !bytes.ContainsFunc(text, func(r rune) bool { _, has := table.EncodeRune(r); return !has }) {
		return nil
	}
	_, err := c.Encode(bytes.Clone(text))
	return err
}

// FirstInvalid returns the position of the first byte that is not UTF-8.
func FirstInvalid(text []byte) (at int) {
	for at < len(text) {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		at += size
	}
	return at
}
