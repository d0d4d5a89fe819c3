package cli

import (
	"runtime/debug"
	"testing"
)

func TestVersionNamesTheCommit(t *testing.T) {
	for stamp, want := range map[string]string{
		"": "(commit unknown)",
		"build\tvcs.revision=04e93da\nbuild\tvcs.modified=false\n": "(commit 04e93da)",
		"build\tvcs.revision=04e93da\nbuild\tvcs.modified=true\n":  "(commit 04e93da, modified)",
	} {
		build, err := debug.ParseBuildInfo(stamp)
		if err != nil {
			t.Fatal(err)
		}
		if got := versionLine(build); got != "sluice "+Version+" "+want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
