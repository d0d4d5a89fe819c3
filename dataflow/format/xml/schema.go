package xml

// This file loads an XSD.

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/antchfx/xpath"

	"sluice/dataflow/format"
)

const schemaSpace = "http://www.w3.org/2001/XMLSchema"

// A Schema is an XSD, with those that it includes and imports. It gives a layout, and validates nothing.
type Schema struct {
	// Files are all that it was read from.
	Files []string

	file format.File
	// globals are the parts at the top, by what they are and their local names.
	globals  map[[2]string][]*part
	elements []*part
	// substitutes are those of the elements that may stand for another.
	substitutes []*part
	// missing are the locations that were not loaded, as they are not on this computer.
	missing []string
}

// A part is an element of an XSD.
type part struct {
	tag        string
	attributes map[string]string
	// spaces has the namespaces of the attributes that name another part.
	spaces   map[string]string
	children []*part
	// target is the namespace of what it declares.
	target string
}

func (p *part) child(tags ...string) *part {
	for _, c := range p.children {
		if slices.Contains(tags, c.tag) {
			return c
		}
	}
	return nil
}

// LoadSchema reads an XSD, and those on this computer that it names.
func LoadSchema(path string) (*Schema, error) {
	s := &Schema{file: format.File{Path: path}, globals: map[[2]string][]*part{}}
	return s, s.load(filepath.Clean(path), "")
}

const maxSchemaFiles = 1000

// load reads one file. Without a namespace of its own, it takes that of the one that includes it.
func (s *Schema) load(path, target string) error {
	if slices.Contains(s.Files, path) {
		return nil
	}
	if s.Files = append(s.Files, path); len(s.Files) > maxSchemaFiles {
		return s.file.Errorf(0, "it includes more than %d files, which is the most that are read", maxSchemaFiles)
	}
	root, err := readSchema(format.File{Path: path}, target)
	if err != nil {
		return err
	}
	for _, p := range root.children {
		location := p.attributes["schemaLocation"]
		switch key := [2]string{p.tag, p.attributes["name"]}; {
		case location == "":
			if s.globals[key] = append(s.globals[key], p); p.tag == "element" {
				s.elements = append(s.elements, p)
			}
			if p.tag == "element" && p.attributes["substitutionGroup"] != "" {
				s.substitutes = append(s.substitutes, p)
			}
		case p.tag == "redefine" || p.tag == "override":
			return format.File{Path: path}.Errorf(0, "%s is not read; give a layout, or leave out the schema", p.tag)
		case strings.Contains(location, ":") || strings.IndexAny(location, `/\`) == 0:
			s.missing = append(s.missing, location)
		default:
			if err := s.load(filepath.Join(filepath.Dir(path), filepath.FromSlash(location)), map[string]string{"include": root.target}[p.tag]); err != nil {
				return err
			}
		}
	}
	return nil
}

func readSchema(file format.File, target string) (*part, error) {
	w, err := openWindow(file, "")
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if _, err := w.Measure(func([]byte) int { return -1 }); err != nil {
		return nil, err
	} else if !w.Ended {
		return nil, file.Errorf(0, "the schema is longer than %d MiB, which is the most that is read", format.MaxRecord>>20)
	}
	d := newDocument()
	d.allowance, d.declared = allowance(len(w.Data)), map[int32][]binding{}
	m := d.parse(w.Data)
	if m == nil && d.open != 0 {
		m = d.cutOff(len(w.Data))
	}
	if err := check(w, w.Place, w.Data, m); err != nil {
		return nil, err
	} else if !d.rooted || d.nodes[1].space != schemaSpace || string(d.nodes[1].local()) != "schema" {
		return nil, file.Errorf(0, "this is not an XSD, whose root element is schema in the namespace %s", schemaSpace)
	}
	if own := d.attribute(1, "targetNamespace"); own != "" {
		target = own
	}
	return d.part(1, target), nil
}

func (d *document) part(n int32, target string) *part {
	outer := len(d.bindings)
	d.bindings = append(d.bindings, d.declared[n]...)
	p := &part{tag: string(d.nodes[n].local()), attributes: map[string]string{}, spaces: map[string]string{}, target: target}
	for child := range d.within(n) {
		switch c := &d.nodes[child]; {
		case c.kind == xpath.ElementNode && c.space == schemaSpace:
			p.children = append(p.children, d.part(child, target))
		case c.kind == xpath.AttributeNode:
			name, value := string(c.name), strings.TrimSpace(string(c.value))
			if name == "type" || name == "ref" || name == "base" || name == "substitutionGroup" {
				colon := strings.IndexByte(value, ':')
				p.spaces[name], value = d.spaceOf([]byte(value[:max(colon, 0)])), value[colon+1:]
			}
			p.attributes[name] = value
		}
	}
	if form := p.attributes["form"]; d.nodes[n].parent > 1 && form != "qualified" && (form != "" || d.attribute(1, p.tag+"FormDefault") != "qualified") {
		p.target = ""
	}
	d.bindings = d.bindings[:outer]
	return p
}

// find returns the global part that an attribute names, or nil.
func (s *Schema) find(p *part, attribute string, tags ...string) (found *part) {
	for _, tag := range tags {
		for _, global := range s.globals[[2]string{tag, p.attributes[attribute]}] {
			if global.target == p.spaces[attribute] || found == nil && p.spaces[attribute] != schemaSpace {
				found = global
			}
		}
	}
	return found
}
