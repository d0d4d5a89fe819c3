package staged

import "os"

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
