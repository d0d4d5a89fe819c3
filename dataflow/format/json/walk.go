package json

// This file finds the records of a file that is not cut by lines.

import (
	"bytes"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A frame is an object or an array that is open around the reader.
type frame struct {
	closer byte
	// step is how many keys of the path lead to it, or aside.
	step    int
	started bool
	// matched is the key by which an object has led on.
	matched string
}

// aside is the step of what is not on the way to the records.
const aside = -1

func (r *reader) cutValues(b *block) error {
	for len(*b.text) < r.BlockSize && !r.Done {
		if err := r.advance(b); err != nil {
			return err
		}
	}
	return nil
}

// peek passes any space, and returns the next byte, or zero at the end.
func (r *reader) peek() (byte, error) {
	for {
		s := scanner{data: r.Data}
		if n := s.space(0); n > 0 {
			r.Skip(n)
		}
		if len(r.Data) > 0 {
			return r.Data[0], nil
		} else if err := r.Fill(1); err != nil || len(r.Data) == 0 {
			return 0, err
		}
	}
}

// advance passes one entry of the innermost frame, or its end.
func (r *reader) advance(b *block) error {
	c, err := r.peek()
	switch {
	case err != nil:
		return err
	case len(r.within) > 0:
	case len(r.Data) > 0 && r.pages && r.Line > r.checked:
		return r.checkLine(b)
	case len(r.Data) > 0:
		return r.enter(b, 0, false)
	default:
		if r.Done = true; !r.found && r.others != nil {
			return r.Errorf(0, "there is nothing at %s, where the records should be; some keys are %s", column.Quote(r.records()), format.List(r.others))
		}
		return nil
	}
	f := &r.within[len(r.within)-1]
	switch {
	case c == f.closer:
		r.within = r.within[:len(r.within)-1]
		r.Skip(1)
		return nil
	case f.started && c != ',':
		return r.pass(func(s *scanner) int { return s.expected(0, "a comma or "+string(f.closer)) })
	case f.started:
		r.Skip(1)
	}
	if f.started = true; f.closer == ']' {
		return r.enter(b, f.step, true)
	}
	var key string
	if err := r.pass(func(s *scanner) int {
		name, value := s.name(s.space(0))
		key = string(name)
		return value
	}); err != nil {
		return err
	}
	if f.step == aside {
		return r.enter(b, aside, false)
	} else if wanted := r.path[f.step]; !strings.EqualFold(key, wanted) || f.matched == wanted && key != wanted {
		r.leaveOut(key)
		return r.enter(b, aside, false)
	} else if f.matched != "" {
		return r.Errorf(r.Line, "%s, in some letter case, so it is not clear where the records are", twice(key))
	}
	f.matched = key
	return r.enter(b, f.step+1, false)
}

// checkLine takes a malformed line as one spoiled record. A line past a record's limit is read unchecked.
func (r *reader) checkLine(b *block) error {
	r.checked = r.Line
	n, err := r.Measure(func(data []byte) int { return bytes.IndexByte(data, '\n') })
	if n < 0 && r.Ended {
		n = len(r.Data)
	}
	if err != nil || n < 0 {
		return err
	}
	s := scanner{data: r.Data[:n]}
	for i := 0; i < n; {
		if i = s.space(s.skip(i)); i < n && s.at(i) != '{' && s.at(i) != '[' {
			i = s.expected(i, "the end of the line")
		}
	}
	if s.cause != "" {
		cause := malformed(r.After(r.Data[:s.wrong]), s.cause)
		r.take(b, n)
		b.pieces[len(b.pieces)-1].cause = cause
	}
	return nil
}

func (r *reader) leaveOut(key string) {
	if len(r.others) < 20 && !slices.Contains(r.others, key) {
		r.others = append(r.others, key)
	}
	if r.source.Records == "" {
		r.Warnings = r.Omissions.Note(r.Warnings, r.File, r.Line, "the key "+column.Quote(key)+" stands beside the records, and is left out; "+keepAll)
	}
}

const keepAll = "to read the whole object as one record, set records to ."

// enter opens a value, or takes it as a record, or passes it.
func (r *reader) enter(b *block, step int, isItem bool) error {
	c, err := r.peek()
	arrived := step == len(r.path)
	r.found = r.found || arrived
	switch {
	case err != nil:
		return err
	case arrived && (isItem || c != '[' && (c != 'n' || step == 0)) && len(r.Data) > 0:
		return r.record(b)
	case c != '[' && c != '{':
		return r.pass(func(s *scanner) int {
			if end := s.skip(0); end < len(s.data) || end == failed || r.Ended {
				return end
			}
			return s.expected(len(s.data), "the rest of a number")
		})
	case len(r.within) >= column.MaxDepth:
		return r.Errorf(r.Line, "it nests more than %d deep, which is the most that is read", column.MaxDepth)
	}
	r.within = append(r.within, frame{closer: c + ']' - '[', step: step})
	r.Skip(1)
	return nil
}

const recordsAdvice = "if the records stand within it, set records to their path"

func (r *reader) record(b *block) error {
	n, err := r.Measure(extent)
	switch {
	case err != nil:
		return err
	case n >= 0:
		r.take(b, n)
	case r.Ended: // whoever reads it will find what is wrong
		r.take(b, len(r.Data))
	default:
		s := scanner{data: r.Data}
		if s.skip(0); !s.stoppedShort() {
			return r.mistake(&s)
		}
		return r.TooLong(r.Line, recordsAdvice)
	}
	return nil
}

// pass skips what scan does, which gets more text for as long as it stops short.
func (r *reader) pass(scan func(*scanner) int) error {
	var s scanner
	n, err := r.Measure(func(data []byte) int {
		s.reset(data)
		if end := scan(&s); !s.stoppedShort() {
			return end
		}
		return -1
	})
	switch {
	case err != nil:
		return err
	case n < 0 && !r.Ended:
		return r.TooLong(r.Line, recordsAdvice)
	case s.cause != "":
		return r.mistake(&s)
	}
	r.Skip(n)
	return nil
}

// mistake is the error of a scanner on the window's data.
func (r *reader) mistake(s *scanner) error {
	wrong := r.After(r.Data[:s.wrong])
	return r.Errorf(wrong.Line, "%s", malformed(wrong, s.cause))
}
