package spark_test

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"sluice/dataflow/connect/spark"
	"sluice/dataflow/job"
)

// A call is one on its way to Spark. pass hands it on, and refuse answers as a server that fails or, without a cause, has nothing to say.
type call struct {
	method string
	body   []byte
	pass   func()
	refuse func(cause string)
}

// writes reports whether it saves parts in a folder whose address has some end.
func (c call) writes(end string) bool {
	return bytes.Contains(c.body, []byte(end+"\x28")) && bytes.Contains(c.body, []byte("compression")) // the mode follows the address
}

// through is the cluster behind a proxy.
func through(t *testing.T, handle func(call)) *spark.Cluster {
	plain := new(http.Protocols)
	plain.SetUnencryptedHTTP2(true)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: strings.TrimPrefix(cluster(t).String(), "sc://")})
	proxy.Transport, proxy.ErrorLog = &http.Transport{Protocols: plain}, log.New(io.Discard, "", 0)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		handle(call{path.Base(r.URL.Path), body, func() { proxy.ServeHTTP(w, r) }, func(cause string) {
			w.Header().Set("Content-Type", "application/grpc")
			w.Header().Set("Grpc-Status", map[bool]string{false: "13", true: "0"}[cause == ""])
			w.Header().Set("Grpc-Message", cause)
		}})
	}))
	server.Config.Protocols = plain
	server.Start()
	t.Cleanup(server.Close)
	c, err := job.ParseCluster("sc://" + server.Listener.Addr().String())
	must(t, err)
	return c
}

const toFolder = "- {name: Out, kind: delimited-destination, from: In, path: '@out'}\n"

// whole joins parts of delimited text.
func whole(parts []string) (text string) {
	for _, part := range parts {
		if text != "" {
			_, part, _ = strings.Cut(part, "\n")
		}
		text += part
	}
	return text
}

func TestSparkReplacesNoForeignFile(t *testing.T) {
	const part = "out/part-00000-0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f-c000.snappy.parquet"
	for i, name := range []string{"_delta_log/0.json", "part-numbers.csv", "_SUCCESSOR", ".notes"} {
		if testing.Short() && i > 0 {
			break
		}
		b := newBucket(t)
		b.request(http.MethodPut, part, "keep")
		b.request(http.MethodPut, "out/"+name, "keep")
		b.run(source+"}\n"+toFolder, "which would replace", "in.csv", orders())
		if got := strings.Join(b.contents(""), " "); got != "keep keep" {
			t.Errorf("with %s the bucket has %.40q", name, got)
		}
	}
}

func TestSparkWildcards(t *testing.T) {
	b := newBucket(t)
	slow(t)
	from := func(pattern string) string { return strings.Replace(fromStore, "in.csv", pattern, 1) }
	b.request(http.MethodPut, "in/a.csv", orders())
	for range 2 { // the second run must not read the result of the first
		b.run(from("**/*")+toFolder, "")
		if got := b.contents("out/"); whole(got) != copied(t, orders()) {
			t.Fatalf("the result has %d parts: %.40q", len(got), got)
		}
	}
	b.request(http.MethodPut, "in/_2023/b.csv", orders())
	b.run(from("in/*.csv")+to("In"), "")
	b.run(from("in/**/*.csv")+to("In"), "a name that starts with _")
	b.request(http.MethodPut, "in/_late.CSV", orders())
	b.run(from("in/*.csv")+to("In"), "a name that starts with _")
}

// The folder is on the shared drive, which has a name for each side.
func TestSparkReadsNoResultOfItsOwn(t *testing.T) {
	c, folder := cluster(t), t.TempDir()
	slow(t)
	flow := strings.Replace(source, "in.csv", "'**/*.*t'", 1) + "}\n" + strings.Replace(toFolder, "@", "file://"+folder+"/", 1)
	for range 2 {
		o := runFlow(t.Context(), t, files(t, flow, "in.txt", orders())(folder), c)
		parts, _ := filepath.Glob(filepath.Join(folder, "out", "part-*"))
		for i, part := range parts {
			parts[i] = strings.Join(o.Files[strings.TrimPrefix(part, folder)], "\n")
		}
		if o.Report.Status != job.Succeeded || whole(parts) != copied(t, orders()) {
			t.Fatalf("the run ended with %q and the parts %.40q", o.Report.Error, parts)
		}
	}
}

func TestSparkIsInterruptedAtAFolder(t *testing.T) {
	b := newBucket(t)
	slow(t)
	fill := files(t, source+"}\n"+strings.Replace(toFolder, "@", b.address, 1), "in.csv", orders())
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var written []string
	var first sync.Once
	o := runFlow(ctx, t, fill(t.TempDir()), through(t, func(c call) {
		if c.pass(); c.writes("/out") { // the answer has not ended yet
			first.Do(func() { written = b.contents("out/"); stop() })
		}
	}))
	if left := b.contents(""); o.Report.Status != job.Cancelled || len(written) == 0 || len(left) != 0 {
		t.Fatalf("the run wrote %d parts, was stopped, ended as %v and left %d", len(written), o.Report.Status, len(left))
	}

	b.run(source+"}\n"+toFolder, "", "in.csv", orders(rareRows[0]))
	o = runFlow(t.Context(), t, fill(t.TempDir()), through(t, func(c call) {
		if c.writes("/out") {
			c.refuse("the store is full")
		} else {
			c.pass()
		}
	}))
	_, spare, _ := strings.Cut(o.Report.Error, "the whole new result is in "+b.address)
	spare, _, _ = strings.Cut(spare, ":")
	if got := b.contents(spare + "/"); spare == "" || whole(got) != copied(t, orders()) {
		t.Errorf("the run ended with %q, and the spare folder has %.40q", o.Report.Error, got)
	}
}

// The pass fails for a reason that a second try would not cure. Until then its folder is open to those who share the file's.
func TestSparkWritesPartsBesideAFile(t *testing.T) {
	folder, writes, mode := t.TempDir(), 0, fs.FileMode(0)
	c := through(t, func(c call) {
		if !c.writes("/parts") {
			c.pass()
			return
		}
		found, _ := filepath.Glob(filepath.Join(folder, ".sluice_*", "parts"))
		if info, err := os.Stat(strings.Join(found, "")); err == nil {
			mode = info.Mode().Perm()
		}
		writes++
		c.refuse("the disk is full")
	})
	c.Large = 1
	host, _ := os.Hostname()
	for name, owner := range map[string]string{"killed": host, "running": host, "elsewhere": host + "2"} {
		must(t, os.CopyFS(filepath.Join(folder, ".sluice_1_"+name), os.DirFS(t.TempDir())))
		must(t, os.WriteFile(filepath.Join(folder, ".sluice_1_"+name, "probe"), []byte(owner+"\n"), 0o666))
	}
	lock := flock.New(filepath.Join(folder, ".sluice_1_running", "lock"))
	must(t, lock.Lock())
	defer lock.Close()
	must(t, os.Chmod(folder, 0o775))
	o := runFlow(t.Context(), t, files(t, source+"}\n"+to("In"), "in.csv", orders())(folder), c)
	if !strings.HasPrefix(o.Report.Error, "Out0: ") || !strings.Contains(o.Report.Error, "the disk is full") || writes != 1 || mode != 0o770 {
		t.Errorf("after %d writes into a folder of mode %o the run ended with %q", writes, mode, o.Report.Error)
	}
	if left, _ := fs.Glob(os.DirFS(folder), ".*"); strings.Join(left, " ") != ".sluice_1_elsewhere .sluice_1_running" {
		t.Errorf("%v are left", left)
	}
}

func TestSparkMustGiveWhatItCounted(t *testing.T) {
	c := through(t, func(c call) {
		if bytes.Contains(c.body, []byte("CAST(try_cast(c0")) {
			c.refuse("")
		} else {
			c.pass()
		}
	})
	path := files(t, source+"}\n"+to("In"), "in.csv", orders(), "out0.csv", "old")(t.TempDir())
	requireFailure(t, runFlow(t.Context(), t, path, c), "it gave 0 records where it had counted 600")
}

// A server before 4.1 clones no session.
func TestSparkReleasesItsSessions(t *testing.T) {
	slow(t)
	for _, clones := range []bool{true, false} {
		var mutex sync.Mutex
		used, released := map[string]bool{}, map[string]bool{}
		c := through(t, func(c call) {
			id := string(c.body[7:][:36])
			mutex.Lock()
			used[id], released[id] = true, c.method == "ReleaseSession"
			mutex.Unlock()
			if c.method == "CloneSession" && !clones {
				c.refuse("Method not found")
			} else {
				c.pass()
			}
		})
		// With Spark's own settings the division would stop the job.
		requireSameRun(t, c, files(t, source+"}\n- {name: E, kind: expression, from: In, keep_errors: true, fields: [{name: x, expression: 1 / (id - 100)}]}\n"+to("E"), "in.csv", orders()))
		for id := range used {
			if !released[id] || (len(used) == 2) != clones {
				t.Errorf("with clones %t, the sessions that were released are %v", clones, released)
			}
		}
	}
}
