package spark_test

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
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
		"sc://host/;Token=secret;use_SSL=false":    "only over TLS",
		"sc://host/;x-key=secret;use_ssl=false":    "only over TLS",
		"sc://host/;USE_SSL=maybe":                 "true or false",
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
func TestATokenIsNeverShown(t *testing.T) {
	t.Setenv(spark.TokenVariable, "secret")
	c, err := job.ParseCluster(overTLS(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/grpc")
		w.Header().Set("Grpc-Status", "16")
		w.Header().Set("Grpc-Message", r.Header.Get("Authorization")+" is not valid for "+r.Header.Get("X-Cluster"))
	})) + ";X-Cluster=7%20hidden")
	must(t, err)
	path := files(t, source+"}\n"+to("In"), "in.csv", orders(), "out0.csv", "old")(t.TempDir())
	requireFailure(t, runFlow(t.Context(), t, path, c), "Bearer *** is not valid for 7 ***")
}

// overTLS returns the address of a server whose certificate this process trusts.
func overTLS(t *testing.T, handler http.Handler) string {
	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	authority := filepath.Join(t.TempDir(), "authority.pem")
	must(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	t.Setenv("SSL_CERT_FILE", authority)
	return "sc://" + server.Listener.Addr().String() + "/;use_ssl=true"
}

// Spark has no TLS of its own, so a proxy stands before it. It is Spark that checks the token.
func TestSparkBehindTLS(t *testing.T) {
	plain := &http.Transport{Protocols: new(http.Protocols)}
	plain.Protocols.SetUnencryptedHTTP2(true)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: strings.TrimPrefix(cluster(t).String(), "sc://")})
	proxy.Transport = plain
	address, fill := overTLS(t, proxy), files(t, source+"}\n"+to("In"), "in.csv", orders(), "out0.csv", "old")
	at := func(address string) *spark.Cluster {
		c, err := job.ParseCluster(address)
		must(t, err)
		return c
	}
	if o := requireSameRun(t, at(address), fill); o.Report.Status != job.Succeeded {
		t.Errorf("the run ended with %s", o.Report.Error)
	}
	for address, cause := range map[string]string{
		address + ";token=wrong":                              "Invalid authentication token",
		address + ";token=":                                   "No authentication token",
		strings.Replace(address, "127.0.0.1", "localhost", 1): "certificate is valid for",
	} {
		requireFailure(t, runFlow(t.Context(), t, fill(t.TempDir()), at(address)), cause)
	}
}

func TestAGapIsRefusedBeforeConnecting(t *testing.T) {
	path := files(t, source+"}\n- {name: E, kind: expression, from: In, fields: [{name: x, expression: Exp(id)}]}\n"+to("E"), "in.csv", orders(), "out0.csv", "old")(t.TempDir())
	requireFailure(t, runFlow(t.Context(), t, path, closed(t)), "E: this cannot run on Spark with the same result: the function Exp")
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
