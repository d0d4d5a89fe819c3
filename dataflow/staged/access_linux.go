package staged

import (
	"os"

	"golang.org/x/sys/unix"
)

// copyAccessList gives a file the access control list of another, in place of any that its folder gave it.
func copyAccessList(to *os.File, from string) {
	const name = "system.posix_acl_access"
	size, _ := unix.Getxattr(from, name, nil)
	list := make([]byte, max(size, 0))
	if _, err := unix.Getxattr(from, name, list); err == nil {
		_ = unix.Fsetxattr(int(to.Fd()), name, list, 0)
	} else {
		_ = unix.Fremovexattr(int(to.Fd()), name)
	}
}
