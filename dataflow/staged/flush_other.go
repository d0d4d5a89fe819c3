//go:build !linux

package staged

import "os"

func startFlush(*os.File, int64, int64) {}
