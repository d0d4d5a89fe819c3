package keyed

// prefetch asks for the slots at some places, and for those that follow them.
//
//go:noescape
func prefetch(slots uintptr, places []int32)
