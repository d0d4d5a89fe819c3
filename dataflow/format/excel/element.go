package excel

import (
	"slices"
	"strconv"
	"strings"
)

// An element is a piece of XML to change. All that is not changed stays as it was written.
type element struct {
	name       string // with its prefix
	attributes [][2]string
	content    string
}

// elementsIn returns those at the top of some XML.
func elementsIn(text string) (all []element, err error) {
	m := markup{data: []byte(text)}
	for name, isEnd := m.tag(); name != nil && !isEnd; name, isEnd = m.tag() {
		afterName := m.at
		e := element{name: text[strings.LastIndexByte(text[:afterName], '<')+1 : afterName]}
		for name, value := m.attribute(); name != nil; name, value = m.attribute() {
			e.attributes = append(e.attributes, [2]string{string(name), strings.ReplaceAll(string(value), `"`, "&quot;")})
		}
		if start := m.at; !m.closed {
			m.at = afterName
			if m.skipElement(); !m.failed {
				e.content = text[start:strings.LastIndexByte(text[:m.at], '<')]
			}
		}
		all = append(all, e)
	}
	if m.failed {
		return nil, damaged(errMarkup)
	}
	return all, nil
}

// rootOf returns a part's element, in which new ones need no prefix.
func rootOf(part []byte) (element, error) {
	all, err := elementsIn(string(part))
	if err != nil || len(all) != 1 {
		return element{}, damaged(errMarkup)
	}
	root := all[0]
	if prefix, _, has := strings.Cut(root.name, ":"); has && root.get("xmlns") == "" {
		root = root.with("xmlns", root.get("xmlns:"+prefix))
	}
	return root, nil
}

func newElement(name string, attributes ...string) element {
	e := element{name: name}
	for pair := range slices.Chunk(attributes, 2) {
		e.attributes = append(e.attributes, [2]string{pair[0], escapeAttribute.Replace(pair[1])})
	}
	return e
}

var escapeAttribute = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\t", "&#9;", "\n", "&#10;", "\r", "&#13;")

func (e element) is(name string) bool { return e.name[strings.IndexByte(e.name, ':')+1:] == name }

// children cannot fail, as the element was read to its end.
func (e element) children() []element {
	all, _ := elementsIn(e.content)
	return all
}

// child returns the first of that name, or a new one.
func (e element) child(name string) element {
	for _, child := range e.children() {
		if child.is(name) {
			return child
		}
	}
	return element{name: name}
}

// holding returns the element with these children and no others.
func (e element) holding(children ...element) element {
	var content []byte
	for _, child := range children {
		content = child.append(content)
	}
	e.content = string(content)
	return e
}

// put replaces the child of that name. A new one follows those of the names that come before it.
func (e element) put(child element, after ...string) element {
	all, at := e.children(), 0
	for i, other := range all {
		if other.name == child.name {
			all[i] = child
			return e.holding(all...)
		} else if slices.ContainsFunc(after, other.is) {
			at = i + 1
		}
	}
	return e.holding(slices.Insert(all, at, child)...)
}

// get returns an attribute as it is written.
func (e element) get(name string) string {
	for _, attribute := range e.attributes {
		if attribute[0] == name {
			return attribute[1]
		}
	}
	return ""
}

func (e element) number(name string) int {
	n, _ := natural([]byte(e.get(name)))
	return max(n, 0)
}

// with sets an attribute, or with no value removes it.
func (e element) with(name, value string) element {
	e.attributes = slices.Clone(e.attributes)
	at := slices.IndexFunc(e.attributes, func(attribute [2]string) bool { return attribute[0] == name })
	switch {
	case at >= 0 && value == "":
		e.attributes = slices.Delete(e.attributes, at, at+1)
	case at >= 0:
		e.attributes[at][1] = value
	case value != "":
		e.attributes = append(e.attributes, [2]string{name, value})
	}
	return e
}

func (e element) withNumber(name string, n int) element { return e.with(name, strconv.Itoa(n)) }

// appendStart appends the start tag, less its last character.
func (e element) appendStart(dst []byte) []byte {
	dst = append(append(dst, '<'), e.name...)
	for _, attribute := range e.attributes {
		dst = append(append(append(append(append(dst, ' '), attribute[0]...), `="`...), attribute[1]...), '"')
	}
	return dst
}

func (e element) appendEnd(dst []byte) []byte {
	return append(append(append(dst, "</"...), e.name...), '>')
}

func (e element) append(dst []byte) []byte {
	if dst = e.appendStart(dst); e.content == "" {
		return append(dst, "/>"...)
	}
	return e.appendEnd(append(append(dst, '>'), e.content...))
}

const declaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"

func (e element) document() []byte { return e.append([]byte(declaration)) }
