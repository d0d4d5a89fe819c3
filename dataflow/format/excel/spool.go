package excel

import (
	"bytes"
	"slices"

	"github.com/klauspost/compress/snappy"

	"sluice/dataflow/staged"
)

// A spool keeps encoded cells until a workbook's sheets can be written one after another.
// Past the first few, they are in a temporary file.
type spool struct {
	recent []byte
	file   *staged.Scratch
	stored int64
}

// An extent is where a spool has some packed cells.
type extent struct {
	at   int64
	size int
}

func (s *spool) add(packed []byte) (e extent, err error) {
	const inMemory = 1 << 20
	if len(s.recent) > inMemory {
		if s.file == nil {
			if s.file, err = staged.NewScratch(); err != nil {
				return e, err
			}
		}
		if _, err := s.file.Write(s.recent); err != nil {
			return e, err
		}
		s.stored, s.recent = s.stored+int64(len(s.recent)), s.recent[:0]
	}
	e = extent{s.stored + int64(len(s.recent)), len(packed)}
	s.recent = append(s.recent, packed...)
	return e, nil
}

func (s *spool) read(e extent, buffer []byte) ([]byte, error) {
	if e.at >= s.stored {
		return append(buffer[:0], s.recent[e.at-s.stored:][:e.size]...), nil
	}
	buffer = slices.Grow(buffer[:0], e.size)[:e.size]
	_, err := s.file.ReadAt(buffer, e.at)
	return buffer, err
}

func (s *spool) close() {
	if s.file != nil {
		s.file.Close()
	}
}

// A cursor reads a table's cells back in order.
type cursor struct {
	extents             []extent
	packed, plain, rest []byte
}

func (c *cursor) next(s *spool) (cell []byte, err error) {
	if len(c.rest) == 0 {
		if c.packed, err = s.read(c.extents[0], c.packed); err == nil {
			c.plain, err = snappy.Decode(c.plain[:cap(c.plain)], c.packed)
		}
		if err != nil {
			return nil, err
		}
		c.rest, c.extents = c.plain, c.extents[1:]
	}
	end := bytes.IndexByte(c.rest, cellEnd)
	cell, c.rest = c.rest[:end], c.rest[end+1:]
	return cell, nil
}
