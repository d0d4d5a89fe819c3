//go:build !unix

package staged

import (
	"io/fs"
	"os"
)

func copyOwner(*os.File, fs.FileInfo) bool { return true }
