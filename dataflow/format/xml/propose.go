package xml

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/antchfx/xpath"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/nest"
)

// What a shape has seen.
const (
	sawText     = 1 << iota
	sawElements // within it
	sawMixture  // of both, in one element
	sawRepeat   // of it, in one parent
	sawAny
)

// Propose finds a layout for the file, whatever layout the source has.
func (s Source) Propose(ctx context.Context, extent format.Extent) (format.Proposal, error) {
	s.Layout = nil
	r, err := s.open(format.BlockSize)
	if err != nil {
		return format.Proposal{}, err
	}
	defer r.Close()
	if s.Schema != nil {
		extent = format.Sample
	}
	root, err := r.Explore(ctx, extent, s.NullWords)
	if err != nil {
		return format.Proposal{}, err
	}
	root.Confer()
	p := proposer{nest.Doubts{File: s.File}, s.Namespaces}
	layout := p.fields(root, "")
	switch {
	case s.Schema != nil:
		p.Messages = nil
		if layout, err = s.Schema.layout(r.pattern, layout, &p); err != nil {
			return format.Proposal{}, err
		}
	case root.Seen == 0 && r.Done && r.passed > 1:
		return format.Proposal{}, s.Errorf(0, "no element is at %s, so there is nothing to propose a layout from", r.Records)
	case root.Seen&sawMixture != 0:
		p.Add("", "the records mix text and elements; "+column.BareName+" has their texts joined, without the order among the elements")
	}
	s.proposed = r.Records
	return format.Proposal{Layout: layout, Doubts: p.Messages, Sampled: !r.Done && s.Schema == nil, Source: func(layout column.Layout) format.Source {
		pinned := s
		pinned.Layout = layout
		return pinned
	}}, nil
}

type surveyor struct {
	*document
	*nest.Survey
	key []byte
}

func (b *block) Survey(survey *nest.Survey) error {
	s := surveyor{Survey: survey}
	return b.each(func(d *document, record int32, _ int64) {
		s.document = d
		s.element(&s.Root, record)
	})
}

// A shape's key is an @ for an attribute, the local name, a space and the namespace.
func parseKey(key string) (s step) {
	key, s.attribute = strings.CutPrefix(key, "@")
	s.local, s.space, _ = strings.Cut(key, " ")
	return s
}

func (s *surveyor) element(h *nest.Shape, n int32) {
	visit, branches := s.NewVisit(), s.nodes[n].branches
	for child := range s.within(n) {
		c := &s.nodes[child]
		if !c.isData() {
			continue
		} else if s.key = s.key[:0]; c.kind == xpath.AttributeNode {
			s.key = append(s.key, '@')
		}
		s.key = append(append(append(s.key, c.local()...), ' '), c.space...)
		below := s.Child(h, s.key)
		if below == nil {
			break
		} else if below.Visit == visit {
			below.Seen |= sawRepeat
		}
		below.Visit = visit
		s.element(below, child)
	}
	if h.Seen |= sawAny; branches {
		h.Seen |= sawElements
	}
	if branches && !s.hasText(n) {
		return
	} else if branches {
		h.Seen |= sawMixture
	}
	if text := s.ownText(n); len(text) > 0 {
		if h.Seen |= sawText; !s.IsNull(text) {
			s.Add(h, text)
		}
	}
}

func (d *document) hasText(n int32) bool {
	for child := range d.within(n) {
		if d.nodes[child].kind == xpath.TextNode && !isBlank(d.nodes[child].value) {
			return true
		}
	}
	return false
}

type proposer struct {
	nest.Doubts
	namespaces Namespaces
}

// fields are those of a record, a member or an item.
func (p *proposer) fields(h *nest.Shape, prefix string) column.Layout {
	children := h.Children
	markup := prefix != "" && (h.Crowded || h.Seen&sawMixture != 0)
	if markup {
		children = slices.DeleteFunc(slices.Clone(children), func(c *nest.Shape) bool { return c.Key[0] != '@' })
	}
	steps := make([]step, len(children))
	for i, child := range children {
		steps[i] = parseKey(child.Key)
	}
	layout := p.namespaces.fieldsOf(steps)
	for i, child := range children {
		p.fill(&layout[i], child, prefix)
	}
	if h.Seen&sawText != 0 || markup || len(layout) == 0 {
		own := column.Field{Name: layout.UnusedName(column.BareName), Path: column.SelfPath}
		p.leaf(&own, h, prefix+own.Name, markup)
		layout = append(layout, own)
	}
	return layout
}

func (p *proposer) fill(field *column.Field, h *nest.Shape, prefix string) {
	markup := h.Crowded || h.Seen&sawMixture != 0
	switch dotted := prefix + field.Name; {
	case h.Seen&sawRepeat != 0:
		field.Type = column.CollectionType(p.fields(h, dotted+"."))
	case slices.ContainsFunc(h.Children, func(c *nest.Shape) bool { return !markup || c.Key[0] == '@' }):
		field.Type = column.MemberType(p.fields(h, dotted+"."))
	default:
		p.leaf(field, h, dotted, markup)
	}
}

func (p *proposer) leaf(field *column.Field, h *nest.Shape, dotted string, markup bool) {
	guess, doubt := h.Guess("")
	switch {
	case h.Crowded:
		guess, doubt = column.Field{Type: column.Text.Type()}, fmt.Sprintf("stays XML text, as it has more than %d different names within it", nest.MaxKeys)
	case markup:
		guess, doubt = column.Field{Type: column.Text.Type()}, "mixes text and elements, so where it has elements it is read as XML text, with their tags"
	}
	field.Type, field.Format, field.Empty = guess.Type, guess.Format, h.Seen&sawText == 0 && !markup
	p.Add(dotted, doubt)
}

// fieldsOf names a field for each child and attribute of an element, with a path where the name does not say enough.
func (ns Namespaces) fieldsOf(steps []step) column.Layout {
	layout, alike, taken := make(column.Layout, len(steps)), map[step]int{}, map[string]bool{}
	for _, s := range steps {
		alike[step{local: s.local, attribute: s.attribute}]++
	}
	for _, clashing := range []bool{false, true} { // so that the others keep their names
		for i, s := range steps {
			qualified, twin := alike[step{local: s.local, attribute: s.attribute}] > 1, s.attribute && alike[step{local: s.local}] > 0
			if clashing != (twin || qualified && s.space != "") {
				continue
			}
			name, path := s.local, s.local
			if qualified {
				path = "Q{" + s.space + "}" + s.local
				for _, prefix := range slices.Sorted(maps.Keys(ns)) {
					if ns[prefix] == s.space {
						name, path = prefix+"_"+s.local, prefix+":"+s.local
					}
				}
			}
			if twin {
				name += "_attribute"
			}
			for wanted, n := name, 2; taken[name]; n++ {
				name = fmt.Sprintf("%s_%d", wanted, n)
			}
			if taken[name] = true; path == name {
				path = ""
			}
			if s.attribute {
				path = column.AttributePath + path
			}
			layout[i] = column.Field{Name: name, Path: path}
		}
	}
	return layout
}
