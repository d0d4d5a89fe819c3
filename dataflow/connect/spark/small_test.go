package spark_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/connect/spark"
	"sluice/dataflow/format"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/job"
)

// The orders are large here, the customers small, and up to 49 totals few.
func smallTables(t *testing.T) *spark.Cluster {
	c := cluster(t)
	c.Large = 5000
	return c
}

const (
	typedTable = "- {name: Customers, kind: delimited-source, path: customers.csv, layout: [{name: customer, type: integer}, {name: region, type: text}]"
	prepared   = "- {name: Upper, kind: cleanse, from: Customers, fields: [region], case: upper}\n- {name: Some, kind: filter, from: Upper, condition: region <> \"WEST\"}\n"
	byRegion   = "- {name: A, kind: aggregate, from: J, fields: [{field: region, function: group-by}, {field: price, function: sum, as: total}]}\n"
	byTotal    = "- {name: S, kind: sort, from: A, keys: [{field: total, order: descending}]}\n"
	regions    = "customer,region\n1,north\n4,west\n2,south\n7,east\n"
)

func joinOf(name, left, right, more string) string {
	return "- {name: " + name + ", kind: join, from: {left: " + left + ", right: " + right + "}, type: left, keys: [{left: customer, right: customer}]" + more + "}\n"
}

// Each case counts bytes too.
func TestSparkLeavesFewRecordsToTheEngine(t *testing.T) {
	joined, plain := prepared+joinOf("J", "In", "Some", ""), typedTable+"}\n"
	for i, c := range []struct {
		name, flow, table, stops string
		passes                   int
	}{
		{"a prepared table and sorted totals", plain + joined + byRegion + byTotal + to("S", "A"), regions, "", 1},
		{"totals that meet themselves", plain + joined + byRegion + byTotal + "- {name: K, kind: join, from: {left: A, right: S}, keys: [{left: region, right: region}]}\n" + to("K"), regions, "", 1},
		{"an error in the totals", plain + joined + byRegion + "- {name: E, kind: expression, from: A, fields: [{name: x, expression: 1 / (total - total)}]}\n" + to("E"), regions, "E: ", 1},
		{"totals in a later phase", plain + joined + byRegion + strings.Replace(byTotal, "from: A", "from: A, phase: 1", 1) + to("S"), regions, "", 1},
		{"an error in the table", plain + joined + to("J"), regions + "x,far\n", "customers.csv line 6", 0},
		{"a skipped error", typedTable + ", skip_errors: true}\n" + joined + to("J"), regions + "x,far\n\n9,near\n", "", 1},
		{"a kept error", typedTable + ", keep_errors: true}\n" + joinOf("J", "In", "Customers", ", nulls_equal: true, keep_errors: true") + byRegion + to("A"), regions + "x,far\n", "", 0},
		{"a repeated key", plain + joined + to("J"), regions + "1,again\n", "", 0},
		{"a refused key", plain + prepared + joinOf("J", "In", "Some", ", expect: many-to-one") + to("J"), regions + "1,again\n", "customers.csv line 6", 0},
		{"null keys", plain + joined + to("J"), regions + ",none\n,nor\n", "", 1},
		{"null keys that are equal", plain + prepared + joinOf("J", "In", "Some", ", nulls_equal: true") + to("J"), regions + ",none\n,nor\n", "", 0},
		{"two joins with one table", plain + joined + joinOf("K", "J", "Some", "") + to("K"), regions, "", 1},
		{"a table whose other records are written", plain + joined + to("J", "Some/rejected"), regions, "", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			cluster, passes := smallTables(t), 0
			if i > 0 {
				slow(t)
			}
			cluster.OnPassing(func() { passes++ })
			report := requireSameRunIn(context.WithValue(t.Context(), weighing{}, true), t, cluster, files(t, source+"}\n"+c.flow, "in.csv", orders(), "customers.csv", c.table)).Report
			if (report.Status == job.Succeeded) != (c.stops == "") || !strings.Contains(report.Error, c.stops) || passes != c.passes {
				t.Errorf("after %d passes the run ended with %q, want %d and %q", passes, report.Error, c.passes, c.stops)
			}
		})
	}
}

func TestSparkPreviewsFewRecords(t *testing.T) {
	c := smallTables(t)
	slow(t)
	for _, table := range []string{regions, regions + "x,far\n"} {
		path := files(t, source+"}\n"+typedTable+"}\n"+prepared+joinOf("J", "In", "Some", "")+byRegion+byTotal, "in.csv", orders(), "customers.csv", table)(t.TempDir())
		flow, err := dataflow.Load(path)
		must(t, err)
		var got [2]strings.Builder
		for i, engine := range []*spark.Cluster{nil, c} {
			report, err := job.Check(t.Context(), flow, job.Options{Folder: filepath.Dir(path), Engine: engine}).Preview(t.Context(), dataflow.Port{Object: "S"},
				job.View{Stream: &got[i], Target: func(layout column.Layout) format.Target { return delimited.Target{Layout: layout} }})
			must(t, err)
			for _, m := range report.Messages {
				got[i].WriteString(m.Error())
			}
		}
		if got[0].String() != got[1].String() || !strings.Contains(got[0].String(), "NORTH") {
			t.Errorf(" here: %s\nSpark: %s", &got[0], &got[1])
		}
	}
}
