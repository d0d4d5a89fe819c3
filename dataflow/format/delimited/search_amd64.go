package delimited

import (
	"encoding/binary"

	"golang.org/x/sys/cpu"
)

var wide = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// indexWide does as much of index as it can 64 bytes at a time.
func indexWide(data []byte, set byteSet, positions []int32) (done, n int) {
	if !wide {
		return 0, 0
	}
	done = len(data) &^ 63
	return done, indexAVX2(data[:done], binary.LittleEndian.Uint32(set[:]), positions)
}

// examineWide does examine up to the first cell that ends too near the end of
// data to be read 32 bytes at a time.
func examineWide(data []byte, spans []int64, set byteSet, findings []int32) (done int, all int32) {
	if !wide {
		return 0, 0
	}
	return examineAVX2(data, spans, binary.LittleEndian.Uint32(set[:]), findings[:len(spans)])
}

//go:noescape
func indexAVX2(data []byte, set uint32, positions []int32) int

//go:noescape
func examineAVX2(data []byte, spans []int64, set uint32, findings []int32) (done int, all int32)
