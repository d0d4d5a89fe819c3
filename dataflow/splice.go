package dataflow

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A splicer writes an edited flow into the text that it was read from. It goes
// down through block records and lists, keeps the lines of all that is
// unchanged, and writes anew the smallest entries that differ.
type splicer struct {
	lineEnd       string
	expandAliases bool
}

// A span is a run of lines of the source.
type span struct {
	first int // the number of lines[0]
	lines []string
}

// A piece is an entry or an item, with the comments and blank lines above it.
type piece struct {
	lead []string
	span
}

func (s *source) splice(edited Value, expandAliases bool) []byte {
	sp := splicer{lineEnd: "\n", expandAliases: expandAliases}
	if strings.HasSuffix(s.lines[0], "\r\n") {
		sp.lineEnd = "\r\n"
	}
	lines := slices.Clone(s.lines)
	if last := len(lines) - 1; !strings.HasSuffix(lines[last], "\n") {
		lines[last] += sp.lineEnd
	}
	lines, _ = sp.collection(span{1, lines}, s.root, s.value, edited, topLevel)
	if bytes.HasPrefix(s.data, []byte(byteOrderMark)) {
		lines = slices.Insert(lines, 0, byteOrderMark)
	}
	return []byte(strings.Join(lines, ""))
}

func (sp splicer) unchanged(node *yaml.Node, old, edited Value) bool {
	return old.Shape == edited.Shape && old.Equal(edited) && (!sp.expandAliases || !holdsAlias(node))
}

func holdsAlias(node *yaml.Node) bool {
	return node.Kind == yaml.AliasNode || slices.ContainsFunc(node.Content, holdsAlias)
}

// collection splices the lines of a block record or list. It reports false for any other value.
func (sp splicer) collection(text span, node *yaml.Node, old, edited Value, at level) ([]string, bool) {
	switch {
	case node.Style&yaml.FlowStyle != 0:
	case node.Kind == yaml.MappingNode && len(present(edited.Entries)) > 0:
		return sp.record(text, node, old, edited, at)
	case node.Kind == yaml.SequenceNode && len(edited.Items) > 0 && len(old.Items) == len(node.Content):
		return sp.list(text, node, old, edited, at)
	}
	return nil, false
}

func (sp splicer) record(text span, node *yaml.Node, old, edited Value, at level) ([]string, bool) {
	var keys []string
	var starts []int
	index := map[string]int{}
	for i := 0; i < len(node.Content); i += 2 {
		index[node.Content[i].Value] = len(keys)
		keys, starts = append(keys, node.Content[i].Value), append(starts, node.Content[i].Line-text.first)
	}
	if starts[0] < 0 {
		return nil, false
	}
	indent := indentOf(text.lines[starts[0]])
	pieces, tail := text.cut(starts, indent)
	before, after := byKey(old), byKey(edited)
	var lines []string
	for _, key := range keyOrder(keys, old, edited) {
		i, written := index[key]
		switch {
		case !written:
			lines = append(lines, sp.finish(entryLines(key, after[key], at), indent)...)
		case after[key].IsAbsent() && !before[key].IsAbsent():
			lines = append(lines, pieces[i].detachedComments()...)
		default:
			lines = append(lines, pieces[i].lead...)
			lines = append(lines, sp.entry(pieces[i].span, node.Content[2*i], node.Content[2*i+1], before[key], after[key], at)...)
		}
	}
	return append(lines, tail...), true
}

// keyOrder keeps the written order of keys unless the edit changed it, and
// puts each new key after the one that it follows in the edited record.
func keyOrder(written []string, old, edited Value) []string {
	shared := func(record, other Value) (keys []string) {
		others := byKey(other)
		for _, entry := range present(record.Entries) {
			if !others[entry.Key].IsAbsent() {
				keys = append(keys, entry.Key)
			}
		}
		return keys
	}
	order := slices.Clone(written)
	if kept := shared(edited, old); !slices.Equal(kept, shared(old, edited)) {
		order = slices.DeleteFunc(order, func(key string) bool { return slices.Contains(kept, key) })
	}
	at := 0
	for _, entry := range present(edited.Entries) {
		if i := slices.Index(order, entry.Key); i >= 0 {
			at = i + 1
			continue
		}
		order = slices.Insert(order, at, entry.Key)
		at++
	}
	return order
}

func (sp splicer) entry(text span, key, node *yaml.Node, old, edited Value, at level) []string {
	if sp.unchanged(node, old, edited) {
		return text.lines
	}
	if body, ok := sp.collection(span{text.first + 1, text.lines[1:]}, node, old, edited, at.below(key.Value)); ok {
		return append([]string{text.lines[0]}, body...)
	}
	lines := entryLines(key.Value, edited, at)
	if isOneLiner(node) {
		lines = []string{scalar(key.Value, false) + ": " + inline(edited, false)}
	}
	return sp.replace(text, lines, key, node)
}

func isOneLiner(node *yaml.Node) bool {
	return node.Style&yaml.FlowStyle != 0 && len(node.Content) > 0 && node.Content[len(node.Content)-1].Line == node.Line
}

func (sp splicer) list(text span, node *yaml.Node, old, edited Value, at level) ([]string, bool) {
	first := slices.IndexFunc(text.lines, isContent)
	if first < 0 {
		return nil, false
	}
	indent := indentOf(text.lines[first])
	var starts []int
	for i, line := range text.lines {
		if indentOf(line) == indent && strings.HasPrefix(line[indent:], "-") {
			starts = append(starts, i)
		}
	}
	if len(starts) != len(node.Content) {
		return nil, false
	}
	pieces, tail := text.cut(starts, indent)
	origins := matchItems(old.Items, edited.Items, at)
	var lines []string
	passed := 0
	passRemoved := func(upTo int) {
		for ; passed < upTo; passed++ {
			if !slices.Contains(origins, passed) {
				lines = append(lines, pieces[passed].detachedComments()...)
			}
		}
	}
	for i, item := range edited.Items {
		from := origins[i]
		if from < 0 {
			lines = append(lines, sp.finish(itemLines(item, at), indent)...)
			continue
		}
		passRemoved(from)
		lines = append(lines, pieces[from].lead...)
		lines = append(lines, sp.item(pieces[from].span, node.Content[from], old.Items[from], item, at)...)
	}
	passRemoved(len(pieces))
	return append(lines, tail...), true
}

// matchItems finds for each edited item the old one whose text it takes over, or -1.
func matchItems(old, edited []Value, at level) []int {
	rules := []func(o, e int) bool{
		func(o, e int) bool { return old[o].Line == edited[e].Line && old[o].Equal(edited[e]) },
		func(o, e int) bool { return old[o].Equal(edited[e]) },
		func(o, e int) bool { return old[o].Line == edited[e].Line },
		func(o, e int) bool { return o == e && at != objectLevel },
	}
	origins := slices.Repeat([]int{-1}, len(edited))
	used := make([]bool, len(old))
	for _, matches := range rules {
		for e := range edited {
			for o := 0; o < len(old) && origins[e] < 0; o++ {
				if !used[o] && matches(o, e) {
					origins[e], used[o] = o, true
				}
			}
		}
	}
	return origins
}

func (sp splicer) item(text span, node *yaml.Node, old, edited Value, at level) []string {
	if sp.unchanged(node, old, edited) {
		return text.lines
	}
	// With its dash blanked out, the item is a collection like any other.
	dash := indentOf(text.lines[0])
	blanked := slices.Clone(text.lines)
	blanked[0] = strings.Replace(blanked[0], "-", " ", 1)
	if lines, ok := sp.collection(span{text.first, blanked}, node, old, edited, settingLevel); ok {
		first := 0
		if isContent(blanked[0]) {
			first = slices.IndexFunc(lines, isContent)
		}
		if first >= 0 && indentOf(lines[first]) > dash {
			lines[first] = lines[first][:dash] + "-" + lines[first][dash+1:]
			return lines
		}
	}
	if isOneLiner(node) {
		return sp.replace(text, []string{"- " + inline(edited, false)}, node)
	}
	return sp.replace(text, itemLines(edited, at), node)
}

// replace puts new lines in the place of a span, and keeps the span's comments:
// that of the first line where it was, and the others above.
func (sp splicer) replace(text span, lines []string, nodes ...*yaml.Node) []string {
	comments := lineComments(nodes)
	isText := nodes[len(nodes)-1].Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	var above []string
	for i, line := range text.lines {
		line = strings.TrimRight(line, " \t\r\n")
		found := slices.IndexFunc(comments, func(comment string) bool { return strings.HasSuffix(line, comment) })
		switch {
		case line != "" && !isContent(line) && !isText:
			above = append(above, strings.TrimSpace(line))
		case found >= 0 && i > 0:
			above = append(above, comments[found])
		case found >= 0:
			code := strings.TrimSuffix(line, comments[found])
			gap := len(code) - len(strings.TrimRight(code, " \t"))
			lines[0] += strings.Repeat(" ", max(gap, 2)) + comments[found]
		}
	}
	return sp.finish(append(above, lines...), indentOf(text.lines[0]))
}

func lineComments(nodes []*yaml.Node) []string {
	var comments []string
	for _, node := range nodes {
		if comment := strings.TrimSpace(node.LineComment); comment != "" {
			comments = append(comments, comment)
		}
		comments = append(comments, lineComments(node.Content)...)
	}
	return comments
}

// finish indents new lines, and ends them as the file's others.
func (sp splicer) finish(lines []string, indent int) []string {
	lines = indented(lines, indent)
	for i := range lines {
		lines[i] += sp.lineEnd
	}
	return lines
}

// cut divides a span at the lines where its entries start. Blank lines and
// comments that are indented no deeper than the entries lead the next one, or
// are the tail.
func (s span) cut(starts []int, indent int) (pieces []piece, tail []string) {
	from := 0
	for i, start := range starts {
		end := len(s.lines)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		for end > start+1 && isBetweenEntries(s.lines[end-1], indent) {
			end--
		}
		pieces = append(pieces, piece{lead: s.lines[from:start], span: span{s.first + start, s.lines[start:end]}})
		from = end
	}
	return pieces, s.lines[from:]
}

func isBetweenEntries(line string, indent int) bool {
	return isBlank(line) || !isContent(line) && indentOf(line) <= indent || strings.HasPrefix(line, "...")
}

// detachedComments returns what stays when a piece is removed: the comments
// that a blank line sets apart from it.
func (p piece) detachedComments() []string {
	for i, line := range slices.Backward(p.lead) {
		if isBlank(line) {
			return p.lead[:i]
		}
	}
	return nil
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func isContent(line string) bool {
	return !isBlank(line) && !strings.HasPrefix(strings.TrimSpace(line), "#")
}
