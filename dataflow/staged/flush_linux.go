package staged

import (
	"os"

	"golang.org/x/sys/unix"
)

// startFlush asks for a range to be written to disk, without waiting. It is only a hint.
func startFlush(file *os.File, offset, length int64) {
	_ = unix.SyncFileRange(int(file.Fd()), offset, length, unix.SYNC_FILE_RANGE_WRITE)
}
