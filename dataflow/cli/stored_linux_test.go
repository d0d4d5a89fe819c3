package cli_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sluice/dataflow"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/database"
	"sluice/dataflow/format/formattest"
	"sluice/dataflow/history"
	"sluice/dataflow/job"
	"sluice/dataflow/trust"
)

// The samples of testdata/stored/1 are as they were stored for flows in this folder. They never change: a new format gets new ones.
const storedIn = "/srv/flows/"

func stored(t *testing.T) *rig {
	r := newRig(t, nil)
	r.check(os.CopyFS(r.folder, os.DirFS("testdata/stored/1")))
	t.Setenv("XDG_CONFIG_HOME", r.path("settings"))
	return r
}

func storedCache(r *rig) database.Cache {
	shop := database.At(must(connect.Parse("sqlite:" + storedIn + "shop.db")))
	return database.Cache{
		Selection: database.Selection{Query: database.Query{DB: shop, Table: "regions"}, Layout: formattest.Layout("code, name")},
		File:      r.path("flows/regions.cache"), Keys: []int{0},
	}
}

func TestStoredFlowsVersionsPinsAndSequencesOpenWhole(t *testing.T) {
	r := stored(t)
	if text := must(os.ReadFile(r.path("flows/month.flow"))); !bytes.Equal(must(dataflow.Parse(text)).Bytes(), text) {
		t.Error("the flow does not save as it was")
	}
	r.succeed("sluice", "test", "flows/month.flow")
	for i, line := range [][]string{{"flows/month.flow"}, {"flows/month.flow", "--version", "1"}, {"flows/close.flow", "--version", "latest"}} {
		r.succeed(append([]string{"sluice", "run"}, line...)...)
		next := 110 + 10*i
		if got := r.read("flows")["totals.csv"]; got != fmt.Sprintf("Invoice,Region,Gross\n%d,N,12.9\n%d,S,5.1\n", next, next+5) {
			t.Errorf("%v writes %q", line, got)
		}
	}
	if listed := string(must(r.command("sluice", "versions", "flows/month.flow").Output())); !strings.Contains(listed, "Für den März") {
		t.Errorf("the versions are %s", listed)
	}
}

func TestStoredSettingsOpenWhole(t *testing.T) {
	stored(t)
	books := must(connect.Shelf{}.Find("books"))
	if books.Address() != "postgres://ana@db.example.org:5433/books?password_env=BOOKS_PASSWORD" || !trust.Of(storedIn+"month.flow").Trusts(books.Act()) {
		t.Errorf("the connection is %s, and the flow may %q", books.Address(), trust.Of(storedIn+"month.flow").Acts())
	}
	runs := history.List(storedIn + "month.flow")
	if len(runs) != 1 {
		t.Fatalf("the history is %v", runs)
	}
	run := runs[0]
	got := fmt.Sprint(run.Started.Format(time.TimeOnly), " ", run.Seconds, " ", run.Status, run.Parameters, run.Counts[:3], len(run.Counts))
	if got != "21:38:43 0.045134672 succeededmap[out:totals.csv] [{Sales 3} {Taxed 3} {Taxed > In 3}] 8" ||
		!slices.Equal(run.Inputs, []job.File{{Object: "Sales", Path: "sales.csv", Records: 3, Size: 45}}) {
		t.Errorf("the run is %s, of %v", got, run.Inputs)
	}
}

func TestStoredCacheOpensWhole(t *testing.T) {
	cache := storedCache(stored(t))
	if rows := formattest.Read(t, database.Whole(cache.Open, cache.Layout), 1000); rows.String() != "N|Nörd / S|South" {
		t.Errorf("it has %v", rows)
	}
}

func TestStoredByANewerSluiceIsLeftAlone(t *testing.T) {
	r := stored(t)
	later := map[string][]byte{}
	advance := func(pattern, version string) {
		path := must(filepath.Glob(r.path(pattern)))[0]
		later[path] = bytes.ReplaceAll(must(os.ReadFile(path)), []byte(version+"1"), []byte(version+"2"))
		r.check(os.WriteFile(path, later[path], 0o600))
	}
	advance("flows/month.flow", "sluice: ")
	advance("flows/close.versions/1/version.yaml", "sluice: ")
	advance("flows/regions.cache", "sluice cache ")
	advance("settings/sluice/connections.yaml", "sluice: ")
	advance("settings/sluice/trust.json", `"sluice": `)
	advance("settings/sluice/history/*/*", `"sluice":`)
	advance("flows/connections.yaml", "sluice: ")

	for _, line := range []string{"test flows/month.flow --update", "run flows/close.flow --version 1", "connection add a sqlite:a.db", "connection add a sqlite:a.db --folder flows"} {
		if said, err := r.command(strings.Fields("sluice " + line)...).CombinedOutput(); err == nil || !strings.Contains(string(said), "newer") {
			t.Errorf("%s says %s", line, said)
		}
	}
	grants := trust.Of(storedIn + "month.flow")
	grants.Grant("run a")
	_, _, ofCache := storedCache(r).Open(t.Context())
	formattest.Fails(t, ofCache, "newer Sluice")
	formattest.Fails(t, grants.Keep(storedIn+"month.flow"), "newer Sluice")
	if runs := history.List(storedIn + "month.flow"); runs != nil {
		t.Errorf("the history is %v", runs)
	}
	for n := range history.Most + 1 {
		history.Add(storedIn+"month.flow", &job.Report{Started: time.Date(2100+n, 1, 1, 0, 0, 0, 0, time.UTC), Phases: []job.Phase{{}}})
	}
	for path, want := range later {
		if now, err := os.ReadFile(path); !bytes.Equal(now, want) {
			t.Errorf("%s has changed: %v", path, err)
		}
	}
}
