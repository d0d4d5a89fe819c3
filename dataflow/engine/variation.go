package engine

import (
	"bytes"
	"encoding/binary"
)

// A variation finds the bytes in which keys differ. Most bytes of a date or a
// small number are the same in all of them, and need no sorting.
type variation struct {
	first, differs []byte
}

func (v *variation) see(key []byte) {
	if v.first == nil {
		v.first = key
	}
	if len(key) > len(v.differs) {
		v.differs = extended(v.differs, len(key))
	}
	word, i := binary.LittleEndian, 0
	common := min(len(key), len(v.first))
	for ; i+8 <= common; i += 8 {
		word.PutUint64(v.differs[i:], word.Uint64(v.differs[i:])|(word.Uint64(key[i:])^word.Uint64(v.first[i:])))
	}
	for ; i < common; i++ {
		v.differs[i] |= key[i] ^ v.first[i]
	}
	for ; i < len(key); i++ {
		v.differs[i] = 1
	}
}

func (v *variation) seeAll(p page) {
	var open int // from here on all bytes are known to differ, as those of texts soon do
	for row := range p.starts {
		key := p.key(row)
		if len(key) > len(v.differs) || row%64 == 0 {
			v.see(key)
			open = bytes.LastIndexByte(v.differs, 0) + 1
		} else {
			v.see(key[:min(open, len(key))])
		}
	}
}

func (v *variation) merge(other variation) {
	v.see(other.first)
	v.differs = extended(v.differs, max(len(v.differs), len(other.differs)))
	for i, bits := range other.differs {
		v.differs[i] |= bits
	}
}

func (v *variation) positions() []int {
	var positions []int
	for i, bits := range v.differs {
		if bits != 0 {
			positions = append(positions, i)
		}
	}
	return positions
}
