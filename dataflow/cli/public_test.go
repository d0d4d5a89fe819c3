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
		Dir: "testdata/public",
		Setup: func(env *testscript.Env) error {
			env.Setenv("DATA", data)
			env.Setenv("XDG_CONFIG_HOME", t.TempDir())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"samevalues": sameValues},
	})
}

// samevalues SEPARATOR OURS THEIRS [OUR=THEIR...] compares two files cell by
// cell, and numbers by value. Each pair is a difference that must occur. The
// separator ' ' stands for any run of spaces, as between padded columns.
func sameValues(ts *testscript.TestScript, _ bool, args []string) {
	separator := args[0]
	ours, theirs := records(ts, args[1], separator), records(ts, args[2], separator)
	if len(ours) > 1 && len(theirs) == 1 { // a file without line ends
		theirs = slices.Collect(slices.Chunk(theirs[0], len(ours[0])))
	}
	if len(ours) != len(theirs) || len(ours) == 0 {
		ts.Fatalf("%d records, want %d", len(ours), len(theirs))
	}
	var differences []string
	for line, record := range ours {
		last, other := len(record)-1, theirs[line]
		if len(other) <= last {
			ts.Fatalf("record %d has %d cells, want %d", line+1, len(record), len(other))
		}
		// CloverETL writes separators in a last field without quotes.
		other[last] = strings.Join(other[last:], separator)
		for i, our := range record {
			x, isNumber := new(big.Rat).SetString(our)
			y, isOtherNumber := new(big.Rat).SetString(other[i])
			if our != other[i] && (!isNumber || !isOtherNumber || x.Cmp(y) != 0) {
				differences = append(differences, our+"="+other[i])
			}
		}
	}
	if !slices.Equal(differences, args[3:]) {
		ts.Fatalf("the differences are %q, want %q", differences, args[3:])
	}
}

func records(ts *testscript.TestScript, path, separator string) [][]string {
	text := strings.TrimSuffix(ts.ReadFile(path), ";")
	if separator == " " {
		var rows [][]string
		for line := range strings.Lines(text) {
			rows = append(rows, strings.Fields(line))
		}
		return rows
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = rune(separator[0]), true, -1
	rows, err := reader.ReadAll()
	ts.Check(err)
	return rows
}
