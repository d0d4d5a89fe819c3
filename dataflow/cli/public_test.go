package cli_test

import (
	"encoding/csv"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestPublicData runs flows on files that others made, which are in $DATA.
func TestPublicData(t *testing.T) {
	data, _ := filepath.Abs("../../../shared/data")
	if _, err := os.Stat(data); err != nil {
		t.Skip("the public files are not in ../shared/data")
	}
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/public",
		Setup: func(env *testscript.Env) error { env.Setenv("DATA", data); return nil },
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"samevalues": sameValues},
	})
}

// samevalues SEPARATOR OURS THEIRS [OUR=THEIR...] compares two files cell by
// cell, and numbers by value. Each pair is a difference that must occur.
func sameValues(ts *testscript.TestScript, _ bool, args []string) {
	cells := func(path string) []string {
		reader := csv.NewReader(strings.NewReader(strings.TrimSuffix(ts.ReadFile(path), ";")))
		reader.Comma = rune(args[0][0])
		records, err := reader.ReadAll()
		ts.Check(err)
		return slices.Concat(records...)
	}
	ours, theirs := cells(args[1]), cells(args[2])
	if len(ours) != len(theirs) || len(ours) == 0 {
		ts.Fatalf("%d cells, want %d", len(ours), len(theirs))
	}
	var differences []string
	for i, our := range ours {
		x, isNumber := new(big.Rat).SetString(our)
		y, isOtherNumber := new(big.Rat).SetString(theirs[i])
		if our != theirs[i] && (!isNumber || !isOtherNumber || x.Cmp(y) != 0) {
			differences = append(differences, our+"="+theirs[i])
		}
	}
	if !slices.Equal(differences, args[3:]) {
		ts.Fatalf("the differences are %q, want %q", differences, args[3:])
	}
}
