package json

import (
	"bytes"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format/nest"
)

// A form is how the records stand in a file.
type form struct {
	// lines says that no record has more than one line, so that a mistake spoils only that.
	lines bool
	// pages says the same of the values that hold the records.
	pages bool
	path  []string
}

func (f form) records() string {
	if len(f.path) == 0 {
		return column.SelfPath
	}
	keys := make([]string, len(f.path))
	for i, key := range f.path {
		keys[i] = pathEscaper.Replace(key)
	}
	return strings.Join(keys, "/")
}

// IsLines reports whether an extension is that of JSON Lines.
func IsLines(extension string) bool { return extension == ".jsonl" || extension == ".ndjson" }

func (s Source) settle(w *nest.Window) (f form, err error) {
	sample, named := &scanner{data: w.Data}, IsLines(s.Extension())
	start := sample.space(0)
	first := sample.at(start)
	if start == len(w.Data) {
		if w.Ended && !named {
			return f, s.Errorf(0, "the file is empty; JSON without records would be []")
		}
		return form{lines: named, path: steps(s.Records)}, nil
	}
	if first == '<' {
		return f, s.Errorf(0, "this is XML or a web page, which cannot be read as JSON")
	}
	tall := false
	for i := start; i < len(w.Data) && !tall; i = sample.space(i) {
		from := i
		if i = sample.skip(i); i == failed && !sample.stoppedShort() {
			break
		}
		tall = bytes.IndexByte(bytes.TrimSpace(w.Data[from:min(i, len(w.Data))]), '\n') >= 0
	}
	followed := hasSecondValue(w.Data, start)
	broken := sample.cause != "" && !sample.stoppedShort()
	if first != '{' && first != '[' && broken && !hasObjectLine(w.Data) {
		return f, s.Errorf(w.After(w.Data[:sample.wrong]).Line, "this is not JSON: %s", sample.cause)
	}
	byLine := !tall && (named || followed && bytes.IndexByte(w.Data[start:], '\n') >= 0 || broken && hasObjectLine(w.Data))
	if f.path = steps(s.Records); f.path != nil {
		f.pages = byLine
		return f, nil
	}
	if first == '[' { // a line that is an array of objects is a page of records, and any other a row
		f.lines = !tall && (followed || named) && !slices.Contains([]byte("{]"), sample.at(sample.space(start+1)))
		f.pages = byLine && !f.lines
		return f, nil
	}
	if f.lines = byLine; !f.lines && !followed && first == '{' && s.Records == "" {
		f.path = s.unwrap(entriesOf(w.Data, start, 0))
	}
	return f, nil
}

func hasSecondValue(data []byte, start int) bool {
	s := scanner{data: data}
	return s.space(s.skip(start)) < len(data)
}

// hasObjectLine reports whether some line is one whole object, without an indent.
func hasObjectLine(data []byte) bool {
	for line := range bytes.Lines(data) {
		if s := (scanner{data: line}); line[0] == '{' && s.space(s.skip(0)) == len(line) {
			return true
		}
	}
	return false
}

// An entry is a key of an object in the sample.
type entry struct {
	key   string
	first byte
	// list says that it is an array of objects, or an empty one.
	list, empty bool
	// endless says that the sample ends within it.
	endless bool
	// entries are those of an object, or of a list's first item.
	entries []entry
}

func entriesOf(data []byte, i, depth int) (entries []entry) {
	const deepest = 4
	s := scanner{data: data}
	i, more := s.open(i, '}')
	for ; more && depth <= deepest; i, more = s.next(i, '}') {
		key, value := s.name(i)
		e := entry{key: string(key), first: s.at(value)}
		switch item := s.space(value + 1); {
		case e.first == '{':
			e.entries = entriesOf(data, value, depth+1)
		case e.first == '[' && s.at(item) == '{':
			e.list, e.entries = true, entriesOf(data, item, deepest)
		case e.first == '[' && s.at(item) == ']':
			e.list, e.empty = true, true
		}
		i = s.skip(value)
		e.endless = len(data) >= nest.SampleSize && s.stoppedShort() && len(data)-value > len(data)/2
		entries = append(entries, e)
	}
	return entries
}

// unwrap returns the path to the records that an object wraps, or nil if it is a record itself.
func (s Source) unwrap(top []entry) []string {
	wrapped, empty := wrapped(top)
	own := s.fitOf(top)
	if s.Layout == nil || empty && own < len(s.Layout) && s.fitOf([]entry{{key: wrapped[0]}}) == 0 {
		return wrapped
	}
	path, best := []string(nil), own
	var visit func(entries []entry, above []string)
	visit = func(entries []entry, above []string) {
		for _, e := range entries {
			here := append(slices.Clip(above), e.key)
			if fit := s.fitOf(e.entries); e.list && fit > best {
				path, best = here, fit
			} else if !e.list {
				visit(e.entries, here)
			}
		}
	}
	if visit(top, nil); best == 0 {
		return wrapped
	}
	return path
}

// fitOf counts the layout's fields that an object has.
func (s Source) fitOf(entries []entry) (count int) {
	keys := map[string]bool{}
	for _, e := range entries {
		keys[strings.ToLower(e.key)] = true
	}
	for _, field := range s.Layout {
		if path := stepsOf(field); path == nil || keys[strings.ToLower(path[0])] {
			count++
		}
	}
	return count
}

// envelope has the usual keys for what a service says about its records.
var envelope = []string{"meta", "metadata", "links", "_links", "paging", "pagination", "errors", "crs", "bbox"}

// wrapped finds the one list that an object has beside a few scalars, or that most of a long file is.
func wrapped(entries []entry) (path []string, empty bool) {
	const fewScalars = 8
	nested := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		return e.first != '{' && e.first != '[' || slices.Contains(envelope, e.key)
	})
	if len(entries) > 0 && entries[len(entries)-1].endless {
		nested = entries[len(entries)-1:]
	} else if len(nested) != 1 || len(entries) > 1+fewScalars || slices.ContainsFunc(entries, func(e entry) bool { return nest.Identifies(e.key) }) {
		return nil, false
	}
	if e := nested[0]; e.list {
		return []string{e.key}, e.empty
	} else if path, empty = wrapped(e.entries); path != nil {
		return append([]string{e.key}, path...), empty
	}
	return nil, false
}
