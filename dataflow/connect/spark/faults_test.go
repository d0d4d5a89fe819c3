package spark_test

import (
	"context"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"sluice/dataflow"
	"sluice/dataflow/connect/spark"
	"sluice/dataflow/job"
)

func TestAddresses(t *testing.T) {
	t.Setenv(spark.TokenVariable, "")
	for address, want := range map[string]string{
		"sc://host":                                "sc://host:15002",
		"sc://host:1/;use_ssl=true;token=secret":   "sc://host:1",
		"sc://[::1]:1/;token=secret;use_ssl=false": "sc://[::1]:1",
		"sc://host/;token=secret;use_ssl=false":    "only over TLS",
		"sc://host;token=secret":                   "looks like",
		"sc://host/;token=secret%":                 "percent sign",
		"sc://host/;use_ssl=maybe":                 "true or false",
		"spark://host:7077":                        "looks like",
	} {
		a, err := spark.ParseAddress(address)
		if got := fmt.Sprint(a, err); !strings.Contains(got, want) || strings.Contains(got, "secret") {
			t.Errorf("%s gives %s, want %s", address, got, want)
		}
	}
}

// closed is a cluster at a port that was this test's a moment ago.
func closed(t *testing.T) *spark.Cluster {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	c, err := job.ParseCluster("sc://" + listener.Addr().String())
	must(t, err)
	must(t, listener.Close())
	return c
}

func requireFailure(t *testing.T, o outcome, cause string) {
	t.Helper()
	if !strings.Contains(o.Report.Error, cause) || o.Files["/out0.csv"][0] != "old" {
		t.Errorf("the run ended with %q and left %.20q, want %q and the old file", o.Report.Error, o.Files["/out0.csv"][0], cause)
	}
	for name := range o.Files {
		if strings.HasPrefix(name, "/.") {
			t.Errorf("%s is left", name)
		}
	}
}

func TestAnUnreachableCluster(t *testing.T) {
	path := files(t, source+"}\n"+to("In"), "in.csv", orders(), "out0.csv", "old")(t.TempDir())
	requireFailure(t, runFlow(t.Context(), t, path, closed(t)), "cannot connect to Spark at sc://127.0.0.1:")
}

// The server stands for a proxy that refuses the token, and repeats it.
func TestATokenGoesOverTLS(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/grpc")
		w.Header().Set("Grpc-Status", "16")
		w.Header().Set("Grpc-Message", r.Header.Get("Authorization")+" is not valid for "+r.Header.Get("X-Cluster"))
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	authority := filepath.Join(t.TempDir(), "authority.pem")
	must(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	t.Setenv("SSL_CERT_FILE", authority)
	t.Setenv(spark.TokenVariable, "secret")
	c, err := job.ParseCluster("sc://" + server.Listener.Addr().String() + "/;use_ssl=true;x-cluster=7")
	must(t, err)
	path := files(t, source+"}\n"+to("In"), "in.csv", orders(), "out0.csv", "old")(t.TempDir())
	requireFailure(t, runFlow(t.Context(), t, path, c), "Bearer *** is not valid for 7")
}

func TestAGapIsRefusedBeforeConnecting(t *testing.T) {
	path := files(t, source+"}\n- {name: E, kind: expression, from: In, fields: [{name: x, expression: Sin(id)}]}\n"+to("E"), "in.csv", orders(), "out0.csv", "old")(t.TempDir())
	requireFailure(t, runFlow(t.Context(), t, path, closed(t)), "E: this cannot run on Spark with the same result: the function Sin")
}

// Each process has a /proc/self of its own, so Spark finds nothing at this one's path.
func TestSparkCannotSeeAPath(t *testing.T) {
	c := cluster(t)
	c.Large = 1
	t.Chdir(t.TempDir())
	store := source + "}\n- {name: Store, kind: parquet-destination, from: In, path: in.parquet}\n"
	runFlow(t.Context(), t, files(t, store, "in.csv", orders())("."), nil)
	for name, kind := range map[string]string{"in.csv": "delimited-source", "in.parquet": "parquet-source"} {
		path := files(t, "- {name: In, kind: "+kind+", path: /proc/self/cwd/"+name+"}\n"+to("In"), "out0.csv", "old")(t.TempDir())
		requireFailure(t, runFlow(t.Context(), t, path, c), "cannot see /proc/self/cwd/"+name)
	}
}

// A job of two billion records would keep both cores, and so the next run waiting, if it went on.
func TestSparkStops(t *testing.T) {
	c, folder := cluster(t), t.TempDir()
	flow, err := dataflow.Load(files(t, "- {name: In, kind: data-generator, records: 2000000000, fields: [{name: n, method: expression, expression: $Row % 7}]}\n"+to("In"), "out0.csv", "old")(folder))
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	defer time.AfterFunc(8*time.Second, stop).Stop()
	if report, err := job.Check(ctx, flow, job.Options{Folder: folder, Engine: c}).Run(ctx, job.RunOptions{}); report.Status != job.Cancelled {
		t.Fatalf("the run ended with %v", err)
	}
	ctx, stop = context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	if o := runFlow(ctx, t, files(t, source+"}\n"+to("In"), "in.csv", orders())(folder), c); o.Report.Status != job.Succeeded {
		t.Errorf("the next run ended with %s", o.Report.Error)
	}
}

// The executor dies once the joined records are cached on it.
func TestSparkLosesAnExecutor(t *testing.T) {
	c := cluster(t)
	found, _ := exec.Command("pgrep", "-P", os.Getenv("SLUICE_TEST_SPARK_PID"), "-f", "CoarseGrainedExecutorBackend").Output()
	executors := strings.Fields(string(found))
	if len(executors) < 2 || testing.Short() {
		t.Skip("it needs the two executors that .ci/spark starts, and is not in the quick part")
	}
	c.Large = 1
	regional, err := os.ReadFile("../../../bench/flows/regional.flow")
	must(t, err)
	_, objects, _ := strings.Cut(strings.NewReplacer("excel-source", "delimited-source", ".xlsx\n    sheet: Customers", ".csv", "${out}", "out.csv").Replace(string(regional)), "objects:\n")
	var rows strings.Builder
	var cents [2]int
	for i := range 2_000_000 { // two pieces
		fmt.Fprintf(&rows, "%d|%d.%02d|%s\n", i%2, i%1000/100, i%100, []string{"APPROVED", "APPROVED", "CANCELLED"}[i%3])
		cents[i%2] += i % 1000 * (1 - i%3/2)
	}
	folder := t.TempDir()
	flow, err := dataflow.Load(files(t, objects, "transactions.txt", "customer_id|amount|status\n"+rows.String(), "customers.csv", "customer_id,customer_name,region\n0,A, east\n1,B,Île\n")(folder))
	must(t, err)
	killed := false
	kill := sync.OnceFunc(func() {
		pid, _ := strconv.Atoi(executors[0])
		process, err := os.FindProcess(pid)
		killed = err == nil && process.Kill() == nil
	})
	_, err = job.Check(t.Context(), flow, job.Options{Folder: folder, Engine: c}).Run(t.Context(), job.RunOptions{Progress: func(r *job.Report) {
		if _, counted := r.Count(dataflow.Port{Object: "Approved"}); counted {
			kill()
		}
	}})
	must(t, err)
	got, _ := os.ReadFile(filepath.Join(folder, "out.csv"))
	if want := fmt.Sprintf("sales_region,approved_total\nILE,%d.%02d\nEAST,%d.%02d\n", cents[1]/100, cents[1]%100, cents[0]/100, cents[0]%100); string(got) != want || !killed {
		t.Errorf("killed: %v; got\n%swant\n%s", killed, got, want)
	}
}
