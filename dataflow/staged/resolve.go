package staged

import (
	"os"
	"path/filepath"
)

// Resolve returns the file that writing to path would replace or make.
func Resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else {
		path = inRealFolder(followDangling(path))
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func inRealFolder(path string) string {
	parent, name := filepath.Split(path)
	if folder, err := filepath.EvalSymlinks(parent); err == nil {
		return filepath.Join(folder, name)
	}
	return path
}

// followDangling returns where a link leads, even if nothing is there. Any other path stays as it is.
func followDangling(path string) string {
	const mostLinks = 40
	for range mostLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		} else if parent, _ := filepath.Split(path); !filepath.IsAbs(next) {
			next = parent + next
		}
		path = inRealFolder(next)
	}
	return path
}
