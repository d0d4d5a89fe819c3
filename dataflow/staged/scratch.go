package staged

import (
	"fmt"
	"os"
	"runtime"
)

var scratchVariable = map[bool]string{false: "TMPDIR", true: "TMP"}[runtime.GOOS == "windows"]

// A Scratch is a temporary file that Close removes.
type Scratch struct{ *os.File }

// NewScratch takes the file's name away at once where that works, so that even a killed program leaves nothing.
func NewScratch() (*Scratch, error) {
	file, err := os.CreateTemp("", "sluice-")
	if err != nil {
		return nil, err
	}
	os.Remove(file.Name())
	return &Scratch{file}, nil
}

// Close drops the content.
func (s *Scratch) Close() error {
	defer os.Remove(s.Name())
	return s.File.Close()
}

// ScratchError words an error of a temporary file, which may be nil.
func ScratchError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot use the temporary folder %s: %w; make room there, or name another in %s", os.TempDir(), cause(err), scratchVariable)
}
