package xml

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// The names of the root element and of each record's, unless a target has others.
const (
	DefaultRoot   = "records"
	DefaultRecord = "record"
)

// A Target is an XML file to write.
type Target struct {
	// Layout gives the names, types and paths, and the formats to write values in.
	Layout       column.Layout
	Root, Record string
	// Namespaces are declared on the root. That of the prefix "" is the default one.
	Namespaces Namespaces
	Indent     bool
	// Nil writes a null as an element with xsi:nil. Otherwise its element is left out.
	Nil     bool
	Charset format.Charset
}

// Check reports what is wrong with the target.
func (t Target) Check() error {
	for _, name := range []string{t.Root, t.Record} {
		if mended := t.Namespaces.mend(name); name != "" && mended != name {
			return fmt.Errorf("%s is no XML name, or its prefix is not among the namespaces; %s would do", column.Quote(name), mended)
		}
	}
	for prefix, space := range t.Namespaces {
		if prefix != "" && Namespaces(nil).mend(prefix) != prefix || prefix == "xsi" && space != instanceSpace || prefix == "xml" || unwritable([]byte(space)) != "" {
			return fmt.Errorf("%s cannot be the prefix of %s", column.Quote(prefix), column.Quote(space))
		}
	}
	return t.checkFields(t.Layout)
}

func (t Target) checkFields(layout column.Layout) error {
	texts := 0
	for i, name := range t.Namespaces.names(layout) {
		field := layout[i]
		if path := strings.TrimPrefix(field.Path, column.AttributePath); path != "" && field.Path != column.SelfPath && path != name {
			return fmt.Errorf("%s: a path to write is . or @, or one name that no other field has, such as id or @id", field.Name)
		} else if texts += int(column.Bool(isOwnText(field))); texts > 1 {
			return fmt.Errorf("%s: only one field can be an element's own text", field.Name)
		} else if _, err := t.Charset.Encode([]byte(name + t.Root + t.Record)); err != nil {
			return fmt.Errorf("%s: %w", field.Name, err)
		} else if err := t.checkFields(field.Type.Fields()); err != nil {
			return fmt.Errorf("%s.%w", field.Name, err)
		}
	}
	return nil
}

func isOwnText(field column.Field) bool {
	return field.Path == column.SelfPath && !field.Type.Kind.IsNested()
}

func hasText(t column.Type) bool {
	return t.Kind == column.Text || slices.ContainsFunc(t.Fields(), func(f column.Field) bool { return hasText(f.Type) })
}

// CheckOf returns the check for the flat values within a field, or nil if all can be written.
func (t Target) CheckOf(field int) format.Check {
	if !hasText(t.Layout[field].Type) {
		return nil
	}
	return func(v *column.Vector, i int) string {
		if v.Type.Kind != column.Text {
			return ""
		}
		return unwritable(v.Text(i))
	}
}

func unwritable(text []byte) string {
	for i, c := range text {
		if c >= ' ' && c != 0xEF {
			continue
		} else if r, _ := utf8.DecodeRune(text[i:]); !isCharacter(r) {
			return fmt.Sprintf("%s has the character %U, which XML cannot hold; remove or replace it", column.Quote(string(text)), r)
		}
	}
	return ""
}

type writer struct {
	Target
	out io.Writer
	// nilEnd ends the tag of a null.
	nilEnd string
}

// Create writes the declaration and the root's start tag.
func (t Target) Create(out io.Writer, _ *io.SectionReader) (format.Writer, error) {
	if err := t.Check(); err != nil {
		return nil, err
	}
	t.Root, t.Record = cmp.Or(t.Root, DefaultRoot), cmp.Or(t.Record, DefaultRecord)
	w := &writer{t, out, ` xsi:nil="true"/>`}
	head := fmt.Appendf(nil, "<?xml version=\"1.0\" encoding=\"%s\"?>\n<%s", declaredName(t.Charset), t.Root)
	for _, prefix := range slices.Sorted(maps.Keys(t.Namespaces)) {
		head = append(escape(fmt.Appendf(head, ` %s="`, strings.TrimSuffix("xmlns:"+prefix, ":")), []byte(t.Namespaces[prefix]), inAttribute), '"')
	}
	if declaration := ` xmlns:xsi="` + instanceSpace + `"`; t.Namespaces["xsi"] == "" && t.Nil {
		head = append(head, declaration...)
	} else if t.Namespaces["xsi"] == "" { // few files need it then
		w.nilEnd = declaration + w.nilEnd
	}
	if _, err := io.WriteString(out, t.Charset.Mark); err != nil {
		return nil, err
	}
	return w, w.prepare(append(head, '>'))()
}

func declaredName(c format.Charset) string {
	if c.Encoding == nil {
		return "UTF-8"
	} else if c.Mark != "" {
		return "UTF-16"
	} else if name, err := ianaindex.MIME.Name(c.Encoding); err == nil && name != "" {
		return name
	}
	name, _ := htmlindex.Name(c.Encoding)
	return cmp.Or(name, c.Name)
}

// prepare encodes a text, with references for the characters that the encoding lacks.
func (w *writer) prepare(text []byte) (write func() error) {
	var err error
	if w.Charset.Encoding != nil {
		text, err = encoding.HTMLEscapeUnsupported(w.Charset.Encoding.NewEncoder()).Bytes(text)
	}
	return func() error {
		if err == nil {
			_, err = w.out.Write(text)
		}
		return err
	}
}

func (w *writer) Encode(a *column.Arena, b *column.Batch) func() error {
	record := &strip{name: w.Record}
	w.fill(a, record, w.Layout, b.Columns)
	buffer := a.Buffer()
	for row := range b.Len {
		*buffer = w.element(*buffer, record, row, 1)
	}
	return w.prepare(*buffer)
}

func (w *writer) Finish() error { return w.prepare([]byte("\n</" + w.Root + ">\n"))() }
func (*writer) Close() error    { return nil }

// A strip is a vector taken apart to any depth, as its elements or attributes will stand in the file.
type strip struct {
	name  string
	nulls []bool
	// text is an attribute's value, or an element's own text.
	text                 *column.Vector
	attributes, children []*strip
	// ends, for a collection, says which of the rows belong to each of its parent's.
	ends []int32
}

func (w *writer) fill(a *column.Arena, s *strip, layout column.Layout, vectors []*column.Vector) {
	for i, name := range w.Namespaces.names(layout) {
		field, v, child := layout[i], vectors[i], &strip{name: name}
		if v.Type.Kind == column.Collection {
			v, child.ends = column.Items(a, v)
		}
		if child.nulls = v.Nulls; v.Type.Kind == column.Member {
			w.fill(a, child, field.Type.Fields(), column.Fields(a, v))
		} else {
			child.text = spell(a, v, field.Format)
		}
		switch {
		case isOwnText(field):
			s.text = child.text
		case isAttribute(field):
			s.attributes = append(s.attributes, child)
		default:
			s.children = append(s.children, child)
		}
	}
}

// spell writes values as XML Schema does, unless they have a format.
func spell(a *column.Arena, v *column.Vector, pattern string) *column.Vector {
	spelling, _ := column.NewSpelling(v.Type.Kind, pattern) // the layout has been checked
	text := spelling.Write(a, v)
	if v.Type.Kind == column.DateTime && pattern == "" {
		for i, c := range text.Bytes {
			if c == ' ' {
				text.Bytes[i] = 'T'
			}
		}
	}
	return text
}

var indents = "\n" + strings.Repeat("  ", 2*column.MaxDepth)

// newLine starts a line at a depth, which is negative where space would become part of a text.
func (w *writer) newLine(data []byte, depth int) []byte {
	if depth < 0 || !w.Indent {
		return data
	}
	return append(data, indents[:min(1+2*depth, len(indents))]...)
}

func (w *writer) element(data []byte, s *strip, row, depth int) []byte {
	if data = w.newLine(data, depth); depth == 1 && !w.Indent {
		data = append(data, '\n')
	}
	data = append(append(data, '<'), s.name...)
	if s.nulls != nil && s.nulls[row] {
		return append(data, w.nilEnd...)
	}
	for _, attribute := range s.attributes {
		if !attribute.text.IsNull(row) {
			data = append(append(append(data, ' '), attribute.name...), `="`...)
			data = append(escape(data, attribute.text.Text(row), inAttribute), '"')
		}
	}
	data = append(data, '>')
	start, inner := len(data), depth+1
	if s.text != nil && !s.text.IsNull(row) {
		data, inner = escape(data, s.text.Text(row), inContent), math.MinInt32
	}
	for _, child := range s.children {
		switch {
		case child.ends != nil:
			first := 0
			if row > 0 {
				first = int(child.ends[row-1])
			}
			for item := first; item < int(child.ends[row]); item++ {
				data = w.element(data, child, item, inner)
			}
		case w.Nil || child.nulls == nil || !child.nulls[row]:
			data = w.element(data, child, row, inner)
		}
	}
	switch {
	case len(data) == start && s.text != nil && s.text.IsNull(row):
		return append(data[:start-1], w.nilEnd...)
	case len(data) == start:
		return append(data[:start-1], "/>"...)
	}
	return append(append(append(w.newLine(data, inner-1), "</"...), s.name...), '>')
}

// references are for the bytes that would not read back as themselves. In content, the first four.
var references = func() (all [256]string) {
	for i, c := range []byte(escapedBytes) {
		all[c] = strings.Fields("&amp; &lt; &gt; &#13; &quot; &#9; &#10;")[i]
	}
	return all
}()

const escapedBytes = "&<>\r\"\t\n"

func escape(data, text []byte, where setting) []byte {
	done := 0
	for i, c := range text {
		if references[c] != "" && (where == inAttribute || bytes.IndexByte([]byte(escapedBytes[:4]), c) >= 0) {
			data, done = append(append(data, text[done:i]...), references[c]...), i+1
		}
	}
	return append(data, text[done:]...)
}
