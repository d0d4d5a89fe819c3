package staged

import (
	"os"

	"golang.org/x/sys/unix"
)

// bypassCache is a wish, which some file systems refuse.
func bypassCache(file *os.File) { _, _ = unix.FcntlInt(file.Fd(), unix.F_SETFL, unix.O_DIRECT) }
