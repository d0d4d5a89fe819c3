//go:build unix

package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestSplit(t *testing.T) {
	for line, want := range map[string][]string{
		`  a  b`:                     {"a", "b"},
		`a "" 'b c'"d"`:              {"a", "", "b cd"},
		`C:\bin\x.exe "it's" '>' a;`: {`C:\bin\x.exe`, "it's", ">", "a;"},
		`a >out`:                     nil,
		`a 2>&1`:                     nil,
		`a && b`:                     nil,
		"rm a\nls b":                 nil,
		"a 'b\nc'\n":                 {"a", "b\nc"},
		`a "b`:                       nil,
	} {
		if got, err := Split(line); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%s gives %q, %v", line, got, err)
		}
	}
}

func TestShellCode(t *testing.T) {
	for line, want := range map[string]string{
		"sh -c code zero one": "-c code", "sudo /bin/bash -lc -e code": "-lc -e code", "sh file.sh one": "", "grep -c one": "", "sh -c": "",
		"RUN.BAT one": "one", "cmd.exe /c dir": "/c dir", "pwsh -Command code": "-Command code", "pwsh -File x.ps1 one": "",
	} {
		if got := strings.Join(ShellCode(strings.Fields(line)), " "); got != want {
			t.Errorf("%s gives %q", line, got)
		}
	}
}

// stopper cancels once it is written to.
type stopper struct {
	io.Writer
	stop func()
}

func (s stopper) Write(data []byte) (int, error) {
	defer s.stop()
	return s.Writer.Write(data)
}

// Each script prints the id of a process that it has started.
func TestNoProcessIsLeft(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		stops  bool
	}{
		"at the limit":             {"sleep 60 & echo $!; wait", false},
		"after the first has gone": {"sleep 60 & echo $!", false},
		"on Stop":                  {"sleep 60 & echo $!; wait", true},
		"if it ignores SIGTERM":    {"trap '' TERM; sleep 60 & echo $!; wait", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			var id strings.Builder
			limit, stdout := time.Second, io.Writer(&id)
			if c.stops {
				limit, stdout = time.Minute, stopper{&id, stop}
			}
			_, err := Command{Words: []string{"sh"}, Script: c.script, Folder: t.TempDir(), Limit: limit}.Run(ctx, nil, stdout)
			if c.stops != errors.Is(err, context.Canceled) || !c.stops && !strings.Contains(fmt.Sprint(err), "time_limit of 1s") || id.Len() == 0 {
				t.Fatalf("it printed %q, and ended with %v", id.String(), err)
			}
			for range 100 {
				if state, _ := exec.CommandContext(t.Context(), "ps", "-o", "stat=", "-p", strings.TrimSpace(id.String())).Output(); len(state) == 0 || state[0] == 'Z' {
					return
				}
				time.Sleep(20 * time.Millisecond)
			}
			t.Error("the process is still there")
		})
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space") }

func TestAnOutputThatCannotBeKeptEndsTheCommand(t *testing.T) {
	_, err := Command{Words: []string{"yes"}, Folder: ".", Limit: time.Minute}.Run(t.Context(), nil, fullDisk{})
	if fmt.Sprint(err) != "the output of yes cannot be kept: no space" {
		t.Error(err)
	}
}

func TestLastWordsAreShortAndSafe(t *testing.T) {
	var tail Tail
	fmt.Fprint(&tail, strings.Repeat("noise\n", 10_000), "\x1b[2Jat postgres://ana:secret@db/shop\r\n")
	if got, want := tail.String(), "… noise | noise | noise | noise |  [2Jat postgres://ana:***@db/shop"; got != want {
		t.Errorf("%q", got)
	}
}
