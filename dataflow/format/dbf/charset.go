package dbf

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"
	"golang.org/x/text/encoding"

	"sluice/dataflow/format"
	"sluice/dataflow/format/codepage"
)

// marksOf lists the header's marks for each code page. 0x57 is not among them: it
// means that of whichever computer wrote the table.
var marksOf = map[int]string{
	437: "\x01\x09\x0B\x0D\x0F\x11\x15\x18\x19\x1B", 850: "\x02\x0A\x0E\x10\x12\x14\x16\x1A\x1D\x25\x37", 852: "\x1F\x22\x23\x40\x64\x87",
	620: "\x69", 737: "\x6A\x86", 857: "\x6B\x88", 860: "\x24", 861: "\x67", 863: "\x1C\x6C", 865: "\x08\x17\x66", 866: "\x26\x65", 874: "\x50\x7C", 895: "\x68",
	932: "\x13\x7B", 936: "\x4D\x7A", 949: "\x4E\x79", 950: "\x4F\x78",
	1250: "\xC8", 1251: "\xC9", 1252: "\x03\x58\x59", 1253: "\xCB", 1254: "\xCA", 1255: "\x7D", 1256: "\x7E", 1257: "\xCC", 10000: "\x04", 10007: "\x96",
}

// CharsetNamed also knows code pages by their numbers, in the spellings of .cpg files.
func CharsetNamed(name string) (format.Charset, error) {
	name = strings.ToLower(strings.Trim(name, " \t\r\n\x00\uFEFF"))
	digits := strings.TrimLeft(name, "ansioemcp -")
	if part, isISO := strings.CutPrefix(digits, "8859"); isISO {
		return format.CharsetNamed("iso-8859-" + strings.TrimLeft(part, "-_"))
	} else if page, err := strconv.Atoi(digits); err == nil {
		return codepage.Charset(page)
	}
	return format.CharsetNamed(name)
}

// namedCharset goes by the setting, else by a .cpg file, else by the header's mark.
func (s Source) namedCharset(h *header) (c format.Charset, found bool, err error) {
	if s.Encoding != "" {
		c, err = CharsetNamed(s.Encoding)
		return c, true, err
	}
	if file, found := s.Beside(".cpg"); found {
		content, err := file.Open()
		if err != nil {
			return c, true, err
		}
		defer content.Close()
		if name, err := content.Peek(100); format.Failed(err) != nil {
			return c, true, err
		} else if len(bytes.TrimSpace(name)) > 0 {
			if c, err = CharsetNamed(string(name)); err != nil {
				err = file.Errorf(0, "%v; set encoding", err)
			}
			return c, true, err
		}
	}
	for page, marks := range marksOf {
		if strings.IndexByte(marks, h.mark) >= 0 {
			if c, err = codepage.Charset(page); err != nil { // its text may well be ASCII
				c = format.Charset{Name: fmt.Sprint("code page ", page), Encoding: encoding.Replacement}
			}
			return c, true, nil
		}
	}
	return c, false, nil
}

// proposeCharset takes a table for one that dBase itself wrote, under DOS, where its text does not fit the general proposal.
func proposeCharset(sample []byte) (c format.Charset, guessed bool, err error) {
	if c, guessed, err = format.SettleCharset("", sample); guessed {
		if text, _ := io.ReadAll(c.Decode(bytes.NewReader(sample))); !utf8.Valid(text) {
			c, err = codepage.Charset(850)
		}
	}
	return c, guessed, err
}

// sampleText returns the first texts that are not ASCII, from no more than the first 16 MiB.
func (r *reader) sampleText() ([]byte, error) {
	const enough, farthest = 16 << 10, 16 << 20
	content, err := r.source.File.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	if _, err := readHeader(content); err != nil {
		return nil, err
	}
	var sample, memo []byte
	seen := 0
	add := func(text []byte) {
		if seen += len(text); !ascii.Valid(text) {
			sample = append(append(sample, text[:min(len(text), enough)]...), '\n')
		}
	}
	for _, f := range r.fields {
		add(f.name)
	}
	record := make([]byte, r.size)
	for i := int64(0); i < r.count && len(sample) < enough && seen < farthest; i++ {
		if _, err := io.ReadFull(content, record); err != nil {
			break // which reading the records will tell
		}
		seen += r.size
		for _, f := range r.fields {
			switch f.kind {
			case 'C', 'V':
				add(unpadded(f.of(record)))
			case 'M':
				memo, _ = r.memos.read(f.of(record), memo)
				add(memo)
			}
		}
	}
	return sample, nil
}

// appendText appends text as UTF-8.
func (d *decoder) appendText(dst, raw []byte) ([]byte, error) {
	switch {
	case ascii.Valid(raw), d.text == nil && utf8.Valid(raw):
		return append(dst, raw...), nil
	case d.charset.Encoding == encoding.Replacement:
		return dst, fmt.Errorf("the text is in %s, of which only ASCII is read; save the table in a code page of Windows or in UTF-8", d.charset.Name)
	case d.text != nil:
		start := len(dst)
		dst = slices.Grow(dst, 4*len(raw))
		d.text.Reset()
		n, _, err := d.text.Transform(dst[start:cap(dst)], raw, true)
		if dst = dst[:start+n]; err == nil && !bytes.ContainsRune(dst[start:], utf8.RuneError) {
			return dst, nil
		}
	}
	return dst, fmt.Errorf("the text is not %s, or was cut within a character; set encoding to the one that the table was saved in", d.charset.Name)
}
