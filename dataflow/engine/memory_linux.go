package engine

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// adviseHuge asks for huge pages under some memory. It is only a hint.
func adviseHuge(memory []byte) {
	toNextPage := -uintptr(unsafe.Pointer(&memory[0])) % uintptr(os.Getpagesize())
	_ = unix.Madvise(memory[toNextPage:], unix.MADV_HUGEPAGE)
}
