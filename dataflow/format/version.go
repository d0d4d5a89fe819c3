package format

import (
	"crypto/sha256"
	"fmt"
	"time"
)

// Version returns a text that changes whenever one of some files does, or one
// of its companions with the given extensions. It is empty while a file is so
// new that the coarse clock of some file systems could hide another change.
func Version(files []File, companions []string) string {
	const coarsest = 2 * time.Second
	sum, settled := sha256.New(), len(files) > 0
	add := func(path string, size int64, changed time.Time) {
		fmt.Fprintf(sum, "%q %d %d\n", path, size, changed.UnixNano())
		settled = settled && time.Since(changed).Abs() > coarsest
	}
	for _, file := range files {
		add(file.Path, file.Size, file.Changed)
		for _, extension := range companions {
			if companion, found := file.Beside(extension); found {
				if info, err := serverOr(file.server).Stat(companion.Path); err == nil {
					add(companion.Path, info.Size(), info.ModTime())
				}
			}
		}
	}
	if !settled {
		return ""
	}
	return string(sum.Sum(nil))
}
