package spark_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/dataflow/connect/database"
	"sluice/dataflow/job"
)

var fromSeveral = strings.Replace(source, "in.csv", "'in*.csv'", 1) + "}\n"

func TestSparkReadsFilesBesideEmptyOnes(t *testing.T) {
	c, passes := cluster(t), 0
	slow(t)
	c.Large = 1
	c.OnPassing(func() { passes++ })
	o := requireSameRun(t, c, files(t, fromSeveral+to("In"), "in1.csv", "id,name,day,price,customer,more\n\n", "in2.csv", orders(), "in3.csv", "id,name,day,price,customer", "in4.csv", orders()))
	if passes != 1 || o.Report.Status != job.Succeeded {
		t.Errorf("after %d passes the run ended with %q", passes, o.Report.Error)
	}
}

// The files take no room, as they are holes but for their start.
func TestSparkRefusesTooManyFilesAtOnce(t *testing.T) {
	c, folder := cluster(t), t.TempDir()
	path := files(t, "- {name: First, kind: data-generator, records: 1, fields: [{name: n, method: expression, expression: $Row}]}\n"+
		strings.Replace(fromSeveral, "kind:", "phase: 1, kind:", 1)+to("First", "In"), "out0.csv", "old")(folder)
	start := []byte(orders() + strings.Repeat("1,a,2024-01-01,1,1\n", 4000))
	must(t, os.WriteFile(filepath.Join(folder, "in.csv"), start, 0o666))
	for i := range 500 {
		name := filepath.Join(folder, fmt.Sprintf("in%d.csv", i))
		must(t, os.WriteFile(name, nil, 0o666))
		must(t, os.Truncate(name, 540_000))
	}
	report := reportOf(t.Context(), t, path, c)
	if old, _ := os.ReadFile(filepath.Join(folder, "out0.csv")); string(old) != "old" || !strings.Contains(report.Error, "it has 501 files, and Spark reads up to 500") {
		t.Errorf("the run ended with %q, and left %q", report.Error, old)
	}
}

// Spark would read the new file for what a lost executor held.
func TestSparkLeavesAFileThatIsReplacedTooSoon(t *testing.T) {
	c, judged := cluster(t), 0
	slow(t)
	c.Large = 1
	c.OnJudging(func(int64) { judged++ })
	flow := source + "}\n- {name: F, kind: filter, from: In, condition: id < 9}\n- {name: Over, kind: delimited-destination, from: F, path: in.csv}\n" +
		"- {name: Late, kind: delimited-destination, from: In, path: late.csv, phase: 1}\n"
	if o := requireSameRun(t, c, files(t, flow, "in.csv", orders())); judged > 0 || o.Report.Status != job.Succeeded {
		t.Errorf("Spark read the file and doubted %d lines, or the run ended with %q", judged, o.Report.Error)
	}
}

func withShop(t *testing.T, flow string) func(string) string {
	return func(folder string) string {
		path := files(t, flow, "in.csv", orders(), "out0.csv", "old")(folder)
		must(t, database.Make(t.Context(), filepath.Join(folder, "shop.db"), "CREATE TABLE shops (customer INTEGER, size INTEGER); INSERT INTO shops VALUES (1, 5), (2, 0), (2, 1)"))
		return path
	}
}

func TestSparkCallsARowOfATableARow(t *testing.T) {
	const shops = "- {name: Shops, kind: database-source, connection: 'sqlite:shop.db', table: shops}\n"
	c := cluster(t)
	slow(t)
	for flow, place := range map[string]string{
		"- {name: E, kind: expression, from: Shops, fields: [{name: x, expression: 1 / size}]}\n" + to("E"): "row 2",
		source + "}\n" + joinOf("J", "In", "Shops", ", expect: many-to-one") + to("J"):                      "row 3",
	} {
		if cause := reportOf(t.Context(), t, withShop(t, shops+flow)(t.TempDir()), c).Error; !strings.Contains(cause, place) {
			t.Errorf("the run ended with %q, want %s", cause, place)
		}
	}
}

func TestFillingACacheIsAGap(t *testing.T) {
	flow := source + "}\n- {name: L, kind: sql-lookup, from: In, connection: 'sqlite:shop.db', query: SELECT * FROM shops, keys: [{field: id, operator: '<', table_field: customer}], cache: persistent, cache_file: a.cache, rebuild: true}\n" + to("L")
	requireFailure(t, runFlow(t.Context(), t, withShop(t, flow)(t.TempDir()), closed(t)), "filling a lookup's persistent cache")
}

func TestSparkNamesAFieldThatIsTooWide(t *testing.T) {
	flow := "- {name: In, kind: delimited-source, path: in.csv, layout: [{name: rate, type: decimal}]}\n" + to("In")
	path := files(t, flow, "in.csv", "rate\n0.1234567890123456789\n", "out0.csv", "old")(t.TempDir())
	requireFailure(t, runFlow(t.Context(), t, path, cluster(t)), "field rate: Spark cannot hold 0.1234567890123456789")
}

func TestSparkLimitsTheMarksOfATotal(t *testing.T) {
	c := cluster(t)
	slow(t)
	flow := "- {name: In, kind: delimited-source, path: in.csv, keep_errors: true, layout: [{name: n, type: integer}]}\n" +
		"- {name: Many, kind: data-generator, records: 500001, fields: [{name: k, method: expression, expression: $Row}]}\n" +
		"- {name: J, kind: join, from: {left: Many, right: In}, type: cross, keep_errors: true}\n- {name: A, kind: aggregate, from: J, fields: [{field: k, function: sum}]}\n" + to("A")
	path := files(t, flow, "in.csv", "n\nx\ny\n", "out0.csv", "old")(t.TempDir())
	requireFailure(t, runFlow(t.Context(), t, path, c), "more than 1,000,000 records with errors")
}
