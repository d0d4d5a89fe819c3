//go:build unix

package staged

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner gives a file the owner and the group of another, as far as this user may, and reports whether it has that group.
func copyOwner(to *os.File, from fs.FileInfo) bool {
	old := from.Sys().(*syscall.Stat_t)
	if to.Chown(int(old.Uid), int(old.Gid)) == nil || to.Chown(-1, int(old.Gid)) == nil {
		return true
	}
	now, err := to.Stat()
	return err == nil && now.Sys().(*syscall.Stat_t).Gid == old.Gid
}
