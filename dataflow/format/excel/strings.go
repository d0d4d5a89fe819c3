package excel

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zip"
	"github.com/segmentio/asm/utf8"
)

var errNotUTF8 = errors.New("its text is not UTF-8")

// sharedStrings is the texts that a workbook's cells refer to by number. They
// are loaded as far as cells have asked, by whichever worker asks.
type sharedStrings struct {
	part *zip.File // nil if all are loaded

	turn   sync.Mutex
	r      io.ReadCloser
	list   *list
	buffer []byte
	loaded stringTable
	err    error
}

// A stringTable is the first of the shared strings. It only ever grows, so a copy stays valid.
type stringTable struct {
	text []byte
	ends []uint32 // after a zero
}

func (t *stringTable) has(i int) bool  { return i < len(t.ends)-1 }
func (t *stringTable) at(i int) []byte { return t.text[t.ends[i]:t.ends[i+1]] }

// reach returns a table that has string i, if the workbook does.
func (s *sharedStrings) reach(i int) (stringTable, error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.part == nil {
		return s.loaded, nil
	}
	if s.list == nil && s.err == nil {
		s.err = s.open()
	}
	for s.err == nil && !s.loaded.has(i) && !s.list.ended {
		s.err = s.loadSome()
	}
	return s.loaded, s.err
}

func (s *sharedStrings) open() (err error) {
	size := s.part.UncompressedSize64
	if size > maxStrings {
		return fmt.Errorf("the workbook's texts unpack to more than %d GiB, which is the most that they may", maxStrings>>30)
	}
	if s.r, err = s.part.Open(); err != nil {
		return damaged(err)
	}
	s.loaded = stringTable{make([]byte, 0, min(size/2, 16<<20)), []uint32{0}} // the rest is markup, as a rule
	s.list, err = openList(s.r, stringList)
	return err
}

func (s *sharedStrings) loadSome() error {
	data, err := s.list.next(&s.buffer, chunkSize)
	if err != nil {
		return err
	}
	if !utf8.Valid(data) {
		return damaged(errNotUTF8)
	}
	m, t := markup{data: data}, &s.loaded
	if cap(t.text)-len(t.text) < len(data) { // doubling copies less than append's own growth
		t.text = append(make([]byte, 0, 2*len(t.text)+len(data)), t.text...)
	}
	for name, isEnd := m.tag(); name != nil; name, isEnd = m.tag() {
		switch {
		case isEnd:
			m.fail()
		case string(name) != "si":
			m.skipElement()
		default:
			if m.enter() {
				t.text = m.appendRuns(t.text)
			}
			t.ends = append(t.ends, uint32(len(t.text)))
		}
	}
	if m.failed {
		return damaged(errMarkup)
	}
	return nil
}

func (s *sharedStrings) close() {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.r != nil {
		s.r.Close()
	}
	s.err = io.ErrClosedPipe
}
