package cli_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A traced run has its calls of some kinds, each with the paths of its files.
type traced struct {
	calls []string
	said  string
	err   error
}

// traced runs the command under strace, with some faults in strace's words. The calls may be those "of" one file.
func (r *rig) traced(calls string, faults ...string) traced {
	if _, err := exec.LookPath("strace"); err != nil {
		r.Skip("strace is not installed")
	}
	line := []string{"strace", "-f", "-qq", "-y", "-o", "trace", "-e", "signal=none"}
	calls, file, _ := strings.Cut(calls, " of ")
	line = append(line, "-e", "trace="+calls)
	if file != "" {
		line = append(line, "-P", r.path(file))
	}
	if !strings.Contains(fmt.Sprint(faults), "signal=") { // which needs the slower way
		line = append(line, "--seccomp-bpf")
	}
	for _, fault := range faults {
		line = append(line, "-e", "inject="+fault)
	}
	cmd := r.command(append(line, r.line...)...)
	cmd.Env = append(cmd.Env, "GOMAXPROCS=1") // strace counts for each thread
	said, err := cmd.CombinedOutput()
	// A call that another thread's interrupts stands in two lines.
	result, begun := traced{said: string(said), err: err}, map[string]string{}
	for line := range strings.Lines(string(must(os.ReadFile(r.path("trace"))))) {
		thread, call, _ := strings.Cut(strings.TrimSpace(line), " ")
		if start, unfinished := strings.CutSuffix(call, " <unfinished ...>"); unfinished {
			begun[thread] = start
			continue
		} else if _, rest, resumed := strings.Cut(call, " resumed>"); resumed {
			call = begun[thread] + rest
		}
		result.calls = append(result.calls, strings.TrimSpace(call))
	}
	return result
}

func (t traced) with(words string) []string {
	return slices.DeleteFunc(slices.Clone(t.calls), func(call string) bool { return !strings.Contains(call, words) })
}

// failEach fails each call of a kind in turn. The command then succeeds with all new files, or says why not and leaves all the old ones.
func (r *rig) failEach(calls string) (faults int) {
	call, _, _ := strings.Cut(calls, " ")
	code, words := "EIO", "input/output error"
	if call == "write" || call == "mkdirat" {
		code, words = "ENOSPC", "no space left on device"
	}
	for n := 1; ; n++ {
		run := r.traced(calls, fmt.Sprintf("%s:error=%s:when=%d", call, code, n))
		failed, now := run.with("(INJECTED)"), r.read("out")
		maps.DeleteFunc(now, func(name, _ string) bool { return strings.HasPrefix(name, ".sluice-") })
		// The runtime and the loader make such calls too, and end the program as a kill does.
		own := len(failed) > 0 && !slices.ContainsFunc(failed, func(call string) bool {
			return !strings.Contains(strings.ReplaceAll(call, r.folder+`>, "/`, "/"), r.folder)
		})
		switch {
		case run.err == nil && !maps.Equal(now, r.next):
			r.Errorf("after %v it succeeds, with other files", failed)
		case run.err != nil && len(failed) == 0:
			r.Fatalf("it fails without a fault: %s", run.said)
		case run.err != nil && own && !maps.Equal(now, r.old):
			r.Errorf("after %v it fails, but files have changed: %s", failed, run.said)
		case run.err != nil && own && !strings.Contains(run.said, words):
			r.Errorf("after %v it does not name the cause: %s", failed, run.said)
		case run.err == nil && own && call == "fsync":
			r.Errorf("after %v it succeeds", failed)
		}
		if r.recover(fmt.Sprint(failed)); len(failed) == 0 {
			return faults
		} else if own {
			faults++
		}
	}
}

func TestFaultsOfEachCallInTurn(t *testing.T) {
	writing := []string{"write", "fsync", "linkat", "renameat"}
	reading := []string{"pread64 of in/sales.csv", "pread64 of out/log.csv", "pread64 of out/book.xlsx"}
	if *long {
		writing = append(writing, "read", "openat", "mkdirat", "getdents64", "flock", "fchmod", "fchown", "unlinkat")
		reading = append(reading, "pread64 of in/sales.xlsx", "pread64 of in/sales.parquet", "pread64")
	}
	for _, c := range []struct {
		name  string
		rig   *rig
		calls []string
	}{{"run", closing(t), slices.Concat(reading, writing)}, {"save", saving(t), writing}} {
		all := 0
		for _, call := range c.calls {
			faults := c.rig.failEach(call)
			if all += faults; faults == 0 {
				t.Errorf("%s: no %s failed", c.name, call)
			}
		}
		t.Logf("%s: %d faults", c.name, all)
	}
}

func TestFaultsWhereThereAreNoLinks(t *testing.T) {
	r := closing(t)
	for n := range len(r.next) + len(r.old) { // the copies of the old files are renamed too
		run := r.traced("linkat,renameat", "linkat:error=EPERM", fmt.Sprint("renameat:error=EIO:when=", n+1))
		if run.err == nil || !maps.Equal(r.read("out"), r.old) {
			t.Errorf("after %v the files have changed: %s", run.with("EIO"), run.said)
		}
		r.reset()
	}
}

func TestFaultsOfTheUndoKeepTheOldFile(t *testing.T) {
	r := closing(t)
	run := r.traced("renameat", "renameat:error=EIO:when=2+")
	told := regexp.MustCompile(`/out/(\S+) has its new content all the same, and its old one is in (\S+)`).FindStringSubmatch(run.said)
	if told == nil {
		t.Fatalf("it says %s", run.said)
	}
	if r.succeed(r.line...); string(must(os.ReadFile(told[2]))) != r.old[told[1]] {
		t.Error("that is not the old content")
	}
}

func TestFaultsOfPowerFindDataOnDiskBeforeItsName(t *testing.T) {
	renaming := regexp.MustCompile(`^renameat\(.*?"(.*?)"`)
	for _, r := range []*rig{closing(t), saving(t)} {
		run, renamed := r.traced("fsync,renameat"), 0
		for i, call := range run.calls {
			if from := renaming.FindStringSubmatch(call); from != nil {
				if renamed++; len(traced{calls: run.calls[:i]}.with("<"+from[1]+">)")) != 1 {
					t.Errorf("%s is renamed before it is synced", from[1])
				}
			}
		}
		if last := run.calls[len(run.calls)-1]; renamed != len(r.next) || !strings.HasPrefix(last, "fsync") || !strings.Contains(last, r.path("out")+">") {
			t.Errorf("the calls are %q", run.calls)
		}
	}
}

func TestFaultsOfAFullDisk(t *testing.T) {
	r := closing(t)
	if r.command("unshare", "-rm", "mount", "-t", "tmpfs", "small", "tmp").Run() != nil {
		t.Skip("a file system cannot be mounted here")
	}
	// The small disk has room for the old files and one more page, and ends with the shell.
	r.fail("no space left on device", slices.Concat([]string{"unshare", "-rm", "sh", "-ec", `
		cp -r out before; mount -t tmpfs -o size=1m small out; cp before/* out
		cat /dev/zero >out/filling 2>/dev/null || truncate -s -4096 out/filling
		"$@" 2>said && exit; rm out/filling; diff -r before out && cat said; exit 1`, "sh"}, r.line)...)
}

func TestFaultsOfAReadOnlyFolder(t *testing.T) {
	for _, r := range []*rig{closing(t), saving(t)} {
		if os.Geteuid() == 0 {
			r.line = append([]string{"setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"}, r.line...)
		}
		r.check(os.Chmod(r.path("out"), 0o555))
		r.fail("permission denied", r.line...)
		r.check(os.Chmod(r.path("out"), 0o755))
	}
}

func TestFaultsOfRunsAtOnce(t *testing.T) {
	const flow = `sluice: 1
parameters: [{name: run}]
objects:
  - {name: One, kind: data-generator, records: 1, fields: [{name: n}]}
  - {name: Run, kind: expression, from: One, fields: [{name: run, expression: "${run}"}]}
  - {name: A, kind: delimited-destination, from: Run, path: out/a.csv}
  - {name: B, kind: delimited-destination, from: Run, path: out/b.csv}
`
	for name, flow := range map[string]string{"replacing": flow, "appending": flow + "  - {name: Log, kind: delimited-destination, from: Run, path: out/log.csv, append: true}\n"} {
		r := newRig(t, contents{"a.flow": flow, "out/log.csv": "n,run\n"})
		said, errs := make([][]byte, 12), make([]error, 12)
		var runs sync.WaitGroup
		for i := range errs {
			runs.Go(func() {
				said[i], errs[i] = r.command("sluice", "run", "a.flow", "-p", fmt.Sprint("run=r", i)).CombinedOutput()
			})
		}
		runs.Wait()
		now := r.read("out")
		if len(now) != 3 || now["a.csv"] != now["b.csv"] || !strings.HasPrefix(now["a.csv"], "n,run\n1,r") {
			t.Errorf("%s leaves %q", name, now)
		}
		for i, err := range errs {
			if err != nil && (name == "replacing" || !strings.Contains(string(said[i]), "log.csv: something else has changed it")) {
				t.Errorf("%s says %s", name, said[i])
			} else if name == "appending" && strings.Contains(now["log.csv"], fmt.Sprintf(",r%d\n", i)) != (err == nil) {
				t.Errorf("run %d ends with %v, and the log is %q", i, err, now["log.csv"])
			}
		}
	}
}
