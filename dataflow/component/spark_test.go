package component_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"sluice/dataflow/component"
	"sluice/dataflow/connect/servertest"
	"sluice/dataflow/job"
)

// cluster is where jobOf's jobs run. It is nil outside the tests named TestSpark*.
var cluster *job.Cluster

// isGap reports whether a case ended in saying what Spark cannot do alike.
func isGap(result string) bool {
	return cluster != nil && (strings.Contains(result, "cannot run on Spark") || strings.Contains(result, "than Spark holds"))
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

func TestSparkExamples(t *testing.T) {
	onSpark(t)
	page, err := os.ReadFile("../../docs/spark.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range component.Kinds() {
		if kind.Example.Server != "" {
			continue
		}
		t.Run(kind.Name, func(t *testing.T) {
			got := regexp.MustCompile(`(?m)^(error|warning): (?s).*`).ReplaceAllString(resultOf(t, kind), "")
			if isGap(got) && strings.Contains(string(page), "`"+kind.Name+"`") {
				t.Skip(got)
			} else if got != kind.Example.Result {
				t.Errorf("it gives\n%swant\n%s", got, kind.Example.Result)
			}
		})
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
