package excel

import (
	"bytes"
	"errors"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"sluice/dataflow/format"
)

var errMarkup = errors.New("its XML is not well formed")

// A markup reads the little of XML that sheets and shared strings use, many
// times faster than a full parser. After a mistake it stays at the end.
type markup struct {
	data   []byte
	at     int
	closed bool // the last start tag was also its end
	failed bool
}

func (m *markup) fail() { m.at, m.closed, m.failed = len(m.data), true, true }

// skip passes text if that comes next.
func (m *markup) skip(text string) bool {
	if end := m.at + len(text); end <= len(m.data) && string(m.data[m.at:end]) == text {
		m.at = end
		return true
	}
	return false
}

func (m *markup) skipPast(text string) {
	if i := bytes.Index(m.data[m.at:], []byte(text)); i >= 0 {
		m.at += i + len(text)
	} else {
		m.fail()
	}
}

// tag goes to the next tag, and returns its name without a prefix: nil at the
// end of the data. A start tag's attributes come next.
func (m *markup) tag() (name []byte, isEnd bool) {
	data, at := m.data, m.at
	for at < len(data) && data[at] != '<' {
		at++
	}
	if m.at = at; at+2 >= len(data) {
		m.at = len(data)
		return nil, false
	}
	switch at++; data[at] {
	case '/':
		at, isEnd = at+1, true
	case '!', '?':
		for m.skipRemark() {
		}
		if m.at == at-1 {
			m.fail()
		}
		return m.tag()
	}
	start := at
	for ; at < len(data) && data[at] > ' ' && data[at] != '>' && data[at] != '/'; at++ {
		if data[at] == ':' {
			start = at + 1
		}
	}
	m.at = at
	return data[start:at], isEnd
}

// skipRemark passes a comment or a processing instruction, and the space after it.
func (m *markup) skipRemark() bool {
	switch {
	case m.skip("<!--"):
		m.skipPast("-->")
	case m.skip("<?"):
		m.skipPast("?>")
	default:
		return false
	}
	for m.at < len(m.data) && m.data[m.at] != '<' {
		m.at++
	}
	return true
}

// attribute returns the next one of a start tag. At its end the name is nil.
func (m *markup) attribute() (name, value []byte) {
	data, at := m.data, m.at
	for at < len(data) && data[at] <= ' ' {
		at++
	}
	if at < len(data) && data[at] == '>' {
		m.at, m.closed = at+1, false
		return nil, nil
	}
	if at+1 < len(data) && data[at] == '/' {
		m.at, m.closed = at+2, true
		return nil, nil
	}
	start := at
	for at < len(data) && data[at] != '=' && data[at] > ' ' {
		at++
	}
	name = data[start:at]
	for at < len(data) && data[at] != '"' && data[at] != '\'' {
		at++
	}
	for end := at + 1; end < len(data); end++ {
		if data[end] == data[at] {
			m.at = end + 1
			return name, data[at+1 : end]
		}
	}
	m.fail()
	return nil, nil
}

// enter passes a start tag's attributes, and reports whether the element has content.
func (m *markup) enter() bool {
	for name, _ := m.attribute(); name != nil; name, _ = m.attribute() {
	}
	return !m.closed
}

// child goes to the next element inside the present one. It returns nil at the end tag of that.
func (m *markup) child() []byte {
	name, isEnd := m.tag()
	if name == nil {
		m.fail()
	}
	if isEnd {
		m.enter()
		return nil
	}
	return name
}

// skipElement passes all of an element whose name has been read.
func (m *markup) skipElement() {
	for depth := 0; ; {
		if m.enter() {
			depth++
		}
		for depth > 0 && m.child() == nil && !m.failed {
			depth--
		}
		if depth == 0 || m.failed {
			return
		}
	}
}

// raw returns the content up to the next tag, as it is written.
func (m *markup) raw() []byte {
	data, end := m.data, m.at
	for end < len(data) && data[end] != '<' {
		end++
	}
	content := data[m.at:end]
	m.at = end
	return content
}

// appendText reads the rest of an element that holds only text.
func (m *markup) appendText(dst []byte) []byte {
	start := len(dst)
	for {
		if dst = m.appendUnescaped(dst, m.raw()); !m.skip("<![CDATA[") {
			break
		}
		from := m.at
		if m.skipPast("]]>"); !m.failed {
			dst = append(dst, m.data[from:m.at-len("]]>")]...)
		}
	}
	if !m.skip("</t>") && m.child() != nil {
		m.fail()
	}
	if bytes.IndexByte(dst[start:], '_') >= 0 {
		dst = appendDecoded(dst[:start], dst[start:])
	}
	return dst
}

// appendUnescaped resolves XML's references, and its line ends, which are all LF.
func (m *markup) appendUnescaped(dst, raw []byte) []byte {
	for {
		i := 0
		for i < len(raw) && raw[i] != '&' && raw[i] != '\r' {
			i++
		}
		if dst = append(dst, raw[:i]...); i == len(raw) {
			return dst
		}
		if raw[i] == '\r' {
			dst, raw = append(dst, '\n'), bytes.TrimPrefix(raw[i+1:], []byte{'\n'})
			continue
		}
		name, rest, _ := bytes.Cut(raw[i+1:], []byte{';'})
		r, ok := format.XMLReference(name)
		if !ok {
			m.fail()
			return dst
		}
		dst, raw = utf8.AppendRune(dst, r), rest
	}
}

// appendDecoded resolves the _x000D_ with which workbooks spell what XML cannot. text may follow dst.
func appendDecoded(dst, text []byte) []byte {
	const size = len("_x000D_")
	unit := func(text []byte) (rune, bool) {
		if len(text) < size || text[0] != '_' || text[1] != 'x' || text[size-1] != '_' {
			return 0, false
		}
		n, err := strconv.ParseUint(string(text[2:size-1]), 16, 16)
		return rune(n), err == nil
	}
	for len(text) > 0 {
		r, ok := unit(text)
		used := size
		if ok && utf16.IsSurrogate(r) {
			low, _ := unit(text[size:])
			r, used = utf16.DecodeRune(r, low), 2*size
			ok = r != utf8.RuneError
		}
		if ok {
			dst, text = utf8.AppendRune(dst, r), text[used:]
		} else {
			dst, text = append(dst, text[0]), text[1:]
		}
	}
	return dst
}

// appendRuns reads the rest of a string element: plain or in runs, less phonetic hints.
func (m *markup) appendRuns(dst []byte) []byte {
	for depth := 1; depth > 0 && !m.failed; {
		switch name := m.child(); string(name) {
		case "":
			depth--
		case "t":
			if m.enter() {
				dst = m.appendText(dst)
			}
		case "r":
			if m.enter() {
				depth++
			}
		default:
			m.skipElement()
		}
	}
	return dst
}

// lastStart returns where the last start tag in data begins that opens as open does, or -1.
func lastStart(data, open []byte) int {
	for {
		at := bytes.LastIndex(data, open)
		if end := at + len(open); at < 0 || end < len(data) && (data[end] <= ' ' || data[end] == '>' || data[end] == '/') {
			return at
		}
		data = data[:at]
	}
}
