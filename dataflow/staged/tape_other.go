//go:build !linux

package staged

import "os"

func bypassCache(*os.File) {}
