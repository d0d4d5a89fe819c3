package staged

import (
	"os"

	"golang.org/x/sys/unix"
)

// startFlush asks for a range to be written to disk, without waiting. It also
// lets go of the cache of a range far before it, which is on disk by now, so that
// a large output uses the same memory again and again. Both are only hints.
func startFlush(file *os.File, offset, length int64) {
	const cached = 64 << 20
	fd := int(file.Fd())
	_ = unix.SyncFileRange(fd, offset, length, unix.SYNC_FILE_RANGE_WRITE)
	if offset > cached {
		_ = unix.Fadvise(fd, max(offset-2*cached, 0), min(offset-cached, cached), unix.FADV_DONTNEED)
	}
}
