package staged

import (
	"os"
	"testing"
)

func TestAScratchLeavesNothing(t *testing.T) {
	s, err := NewScratch()
	if err != nil {
		t.Fatal(err)
	}
	got := make([]byte, 2)
	if _, err := s.WriteString("abc"); err != nil {
		t.Fatal(err)
	} else if _, err := s.ReadAt(got, 1); err != nil || string(got) != "bc" {
		t.Errorf("it has %q, %v", got, err)
	}
	s.Close()
	if _, err := os.Stat(s.Name()); err == nil {
		t.Error("it is still there")
	}
}
