package staged

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestATapeGivesEachPieceBack(t *testing.T) {
	defer func(most int64) { mostCached = most }(mostCached)
	mostCached = 1 << 20
	random, pieces := rand.NewChaCha8([32]byte{}), map[int64][]byte{}
	var tape Tape
	var places []int64
	for i := range 300 {
		piece := make([]byte, 1+random.Uint64()%(1<<(i%23)))
		_, _ = random.Read(piece)
		at, err := tape.Add(piece)
		if pieces[at], places = piece, append(places, at); err != nil {
			t.Fatal(err)
		}
		for _, at := range []int64{at, places[max(i-3, 0)], places[random.Uint64()%uint64(i+1)]} {
			got := make([]byte, len(pieces[at]))
			if err := tape.Read(got, at); err != nil || !bytes.Equal(got, pieces[at]) {
				t.Fatalf("the %d bytes at %d differ: %v", len(got), at, err)
			}
		}
	}
	if tape.written == 0 || tape.Close() != nil || allCached.Load() != 0 {
		t.Errorf("%d bytes count as cached, or none went past the cache", allCached.Load())
	}
}
