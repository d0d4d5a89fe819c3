//go:build !amd64

package column

// HasAVX2 is false on this kind of processor.
var HasAVX2 = false

func readNumbersWide(_, _ []int64, _ []byte, _ int, _ byte, _ bool) int { return 0 }

func writeNumbersWide(_, _ []int64, _ []byte, row, _ int) int { return row }

func readPlainsWide(*[stride]plainNumber, []byte, []int64, byte) int { return 0 }

func spellSlotsWide([]int64, []byte) int { return 0 }
