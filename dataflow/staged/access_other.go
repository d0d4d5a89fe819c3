//go:build !linux

package staged

import "os"

func copyAccessList(*os.File, string) {}
