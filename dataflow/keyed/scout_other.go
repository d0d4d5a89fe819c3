//go:build !amd64

package keyed

func prefetch(uintptr, []int32) {}
