package xml

// Plain steps are followed here, and anything else by a library, over one record at a time.

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/antchfx/xpath"

	"sluice/dataflow/column"
	"sluice/dataflow/lazy"
)

// Namespaces has the URI of each prefix that paths and names use.
type Namespaces map[string]string

// A step names the children or the attributes of an element.
type step struct {
	local, prefix, space string
	// bound says that space counts.
	bound, attribute bool
	// deep says that // stands before it.
	deep bool
}

// is reports whether a node has just that name. Without a namespace, a prefix is the file's own.
func (s *step) is(n *node) bool {
	return string(n.local()) == s.local && s.attribute == (n.kind == xpath.AttributeNode) &&
		(s.bound && s.space == n.space || !s.bound && (s.prefix == "" || s.prefix == string(n.prefix())))
}

// resembles allows another letter case or prefix, and an attribute for an element.
func (s *step) resembles(n *node) bool {
	return (s.local == "*" || bytes.EqualFold(n.local(), []byte(s.local))) && (!s.bound || s.space == n.space) && (!s.attribute || n.kind == xpath.AttributeNode)
}

const namePattern = `[\pL_][\pL\pN\pM_.·-]*`

const literalPattern = `"[^"]*"|'[^']*'`

var (
	stepPattern = lazy.Regexp(`^(/{0,2})(@?)(?:Q\{([^}]*)\}|(` + namePattern + `):)?(` + namePattern + `|\*)`)
	literals    = lazy.Regexp(literalPattern)
	prefixes    = lazy.Regexp(literalPattern + `|` + namePattern + `::|` + namePattern + `:`)
	names       = lazy.Regexp(namePattern + `|[/:@]\*|^\*|node\(`)
	predicates  = lazy.Regexp(`\[.*\]`)
	positional  = lazy.Regexp(`\[[\d\s()+-]*\]|\b(position|last)\s*\(|-sibling::|(preceding|following)::`)
	nameless    = lazy.Regexp(`\.($|[^./])|::`)
	upward      = lazy.Regexp(`\.\.|(^|[\s(\[,|=<>+])/|(ancestor|parent|preceding)[a-z-]*::`)
)

// steps reads a path of nothing but names, or returns nil.
func (ns Namespaces) steps(path string) (steps []step, err error) {
	for path != "" {
		parts := stepPattern().FindStringSubmatch(path)
		if parts == nil || steps != nil && (parts[1] == "" || steps[len(steps)-1].attribute) {
			return nil, nil
		}
		s := step{deep: parts[1] == "//", attribute: parts[2] != "", space: parts[3], bound: strings.Contains(parts[0], "{"), prefix: parts[4], local: parts[5]}
		if s.prefix != "" && s.prefix != "xml" && len(ns) > 0 {
			if s.space, s.bound = ns[s.prefix]; !s.bound {
				return nil, fmt.Errorf("the prefix %s is not among the namespaces", s.prefix)
			}
		}
		steps, path = append(steps, s), path[len(parts[0]):]
	}
	return steps, nil
}

// compile prepares any XPath, for one worker. Without namespaces, prefixes do not count.
func (ns Namespaces) compile(path string) (*xpath.Expr, error) {
	bare, known := path, map[string]string{"xml": xmlSpace}
	for prefix, space := range ns {
		known[prefix] = space
	}
	if len(ns) == 0 {
		bare = prefixes().ReplaceAllStringFunc(path, func(found string) string {
			if strings.HasSuffix(found, ":") && !strings.HasSuffix(found, "::") {
				return ""
			}
			return found
		})
	}
	compiled, err := xpath.CompileWithNS(bare, known)
	if err != nil {
		return nil, fmt.Errorf("%s is not an XPath: %w", column.Quote(path), err)
	}
	return compiled, nil
}

// A locator finds a field's value: by steps, which are none for the element itself, or else by an XPath.
type locator struct {
	steps []step
	xpath string
}

// locators are those of a layout's fields.
func (ns Namespaces) locators(layout column.Layout) ([]locator, error) {
	locators := make([]locator, len(layout))
	for i, name := range ns.names(layout) {
		path := strings.TrimPrefix(layout[i].Path, "./")
		switch {
		case strings.HasPrefix(layout[i].Path, ".//"):
			path = layout[i].Path
		case path == column.SelfPath && layout[i].Type.Kind != column.Collection:
			continue
		case path == "" || path == column.SelfPath || path == column.AttributePath:
			s := step{local: name, attribute: isAttribute(layout[i])}
			if prefix, local, prefixed := strings.Cut(name, ":"); prefixed {
				s.prefix, s.local = prefix, local
				s.space, s.bound = ns[prefix]
			}
			locators[i].steps = []step{s}
			continue
		}
		steps, err := ns.steps(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", layout[i].Name, err)
		}
		if locators[i].steps = steps; steps == nil || path[0] == '/' || slices.ContainsFunc(steps, func(s step) bool { return s.deep || s.local == "*" }) {
			locators[i] = locator{xpath: path}
		}
	}
	return locators, nil
}

// reach is what the XPaths of a source may look at.
type reach struct {
	// names has those in the paths, and whole those that a path does more with than pass through.
	names, whole map[string]bool
	// any says that they have a wildcard, upward that they leave their record, and nameless that they may end at an element without naming it.
	any, upward, nameless bool
}

func (r *reach) add(path string) {
	path = literals().ReplaceAllString(path, "")
	if r.names == nil {
		r.names, r.whole = map[string]bool{}, map[string]bool{}
	}
	for _, at := range names().FindAllStringIndex(path, -1) {
		name, rest := path[at[0]:at[1]], path[at[1]:]
		r.names[name], r.any = true, r.any || strings.ContainsAny(name, "*(")
		r.whole[name] = r.whole[name] || !strings.HasPrefix(rest, "/") || strings.Contains(rest, "text(")
	}
	r.upward, r.nameless = r.upward || upward().MatchString(path), r.nameless || nameless().MatchString(path)
}

func (r *reach) covers(n *node) bool { return r.any || r.names[string(n.local())] }

func (r *reach) takes(n *node) bool {
	return r.covers(n) && (r.any || r.nameless || r.whole[string(n.local())])
}

// addLayout checks a layout's paths, and takes in those that are not plain.
func (r *reach) addLayout(ns Namespaces, layout column.Layout) error {
	locators, err := ns.locators(layout)
	for i := 0; i < len(locators) && err == nil; i++ {
		if path := locators[i].xpath; path != "" {
			r.add(path)
			_, err = ns.compile(path)
		}
		if err == nil {
			err = r.addLayout(ns, layout[i].Type.Fields())
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", layout[i].Name, err)
		}
	}
	return err
}

// A pattern tells the records by their names and those of the elements around them.
type pattern struct {
	ways [][]step
	// condition is the whole XPath, if it has predicates.
	condition string
}

func (ns Namespaces) pattern(path string) (p pattern, err error) {
	var ways, bare []string
	start, depth, plain := 0, 0, ""
	masked := literals().ReplaceAllStringFunc(path, func(literal string) string { return strings.Repeat("'", len(literal)) }) + "|"
	for i := range len(masked) {
		switch c := masked[i]; {
		case c == '[' || c == ']':
			depth += int(column.Bool(c == '[') - column.Bool(c == ']'))
		case depth != 0 || isSpace(c):
		case c == '|':
			way := strings.TrimSpace(path[start:i])
			if !strings.HasPrefix(way, "/") {
				way, plain = "//"+strings.TrimLeft(way, "./"), "//"+strings.TrimLeft(plain, "./")
			}
			ways, bare, start, plain = append(ways, way), append(bare, plain), i+1, ""
		default:
			plain += masked[i : i+1]
		}
	}
	for _, way := range bare {
		steps, err := ns.steps(way)
		if err != nil {
			return p, err
		} else if steps == nil || steps[len(steps)-1].attribute {
			break
		}
		p.ways = append(p.ways, steps)
	}
	switch {
	case len(p.ways) < len(ways) || depth != 0:
		return p, fmt.Errorf("%s is no path to elements; one looks like /orders/order or //order[@status='open']", column.Quote(path))
	case positional().MatchString(masked):
		return p, errors.New("records are read one at a time, so their path cannot count or compare them; use a sample or a filter after the source")
	case strings.Contains(masked, "["):
		p.condition = strings.Join(ways, " | ")
		_, err = ns.compile(p.condition)
	}
	return p, err
}

// matches reports whether an element is a record by its names.
func (p *pattern) matches(d *document, element int32) bool {
	return slices.ContainsFunc(p.ways, func(way []step) bool { return leadsTo(way, d, element) })
}

func leadsTo(way []step, d *document, n int32) bool {
	if len(way) == 0 || n == 0 {
		return len(way) == 0 && n == 0
	}
	last := &way[len(way)-1]
	if !last.is(&d.nodes[n]) && !last.resembles(&d.nodes[n]) {
		return false
	}
	for n = d.nodes[n].parent; !leadsTo(way[:len(way)-1], d, n); n = d.nodes[n].parent {
		if !last.deep || n == 0 {
			return false
		}
	}
	return true
}
