package component_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/connect/servertest"
	"sluice/dataflow/job"
)

// cluster is where jobOf's jobs run. It is nil outside the tests named TestSpark*.
var cluster *job.Cluster

// optionGaps are the reasons for which a case of TestSparkOptions may end on Spark.
var optionGaps = []string{`the format "d MMM yyyy"`, "the function HashCode", "the standard-deviation of integer", "the sum of float", "has more digits than Spark holds"}

// isGap reports whether a case ended in one of those.
func isGap(result string) bool {
	return cluster != nil && slices.ContainsFunc(optionGaps, func(gap string) bool { return strings.Contains(result, gap) })
}

func onSpark(t *testing.T) {
	c, err := job.ParseCluster(servertest.Address(t, "SPARK"))
	if err != nil {
		t.Fatal(err)
	} else if testing.Short() {
		t.Skip("it is not in the quick part")
	}
	cluster = c
	t.Cleanup(func() { cluster = nil })
}

// core lists the kinds that have no excuse.
var core = strings.Fields("delimited-source delimited-destination excel-source excel-destination convert cleanse expression constant filter join aggregate sort distinct rename select")

func TestSparkExamples(t *testing.T) {
	onSpark(t)
	page, err := os.ReadFile("../../docs/spark.md")
	if err != nil {
		t.Fatal(err)
	}
	transformations, running := 0, 0
	for _, kind := range component.Kinds() {
		transforms := int(column.Bool(kind.Group == component.Transformations))
		if transformations += transforms; kind.Example.Server != "" {
			continue
		}
		t.Run(kind.Name, func(t *testing.T) {
			// The engine judges the first and last lines of a file that Spark reads, which would leave nothing to a transformation's SQL.
			cluster.Large = int64(1 - transforms)
			got := regexp.MustCompile(`(?m)^(error|warning): (?s).*`).ReplaceAllString(resultOf(t, kind), "")
			if strings.Contains(got, "cannot run on Spark") && !slices.Contains(core, kind.Name) && strings.Contains(string(page), "`"+kind.Name+"`") {
				t.Skip(got)
			} else if got != kind.Example.Result {
				t.Fatalf("it gives\n%swant\n%s", got, kind.Example.Result)
			}
			running += transforms
		})
	}
	if t.Logf("%d of %d transformations run on Spark", running, transformations); 10*running < 9*transformations {
		t.Error("that is less than nine in ten")
	}
}

func TestSparkOptions(t *testing.T) {
	onSpark(t)
	for name, test := range map[string]func(*testing.T){
		"core": TestCoreOptions, "routing": TestRoutingOptions, "combining": TestCombiningOptions, "reshaping": TestReshapingOptions,
		"lookup": TestLookupOptions, "record": TestRecordOptions, "dimension": TestDimensionOptions,
	} {
		t.Run(name, test)
	}
}
