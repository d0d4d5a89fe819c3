package cli_test

import (
	"os"
	"slices"
	"testing"

	"sluice/dataflow/cli"
	"sluice/dataflow/connect/servertest"
	"sluice/dataflow/connect/spark"
)

const engineVariable = "SLUICE_SCRIPTS_ENGINE"

// withEngine sends a script's runs and previews to Spark, if its test says so.
func withEngine(args []string) []string {
	if address := os.Getenv(engineVariable); address != "" && len(args) > 0 && slices.Contains([]string{"run", "preview"}, args[0]) {
		cli.LeaveFilesToSpark()
		return append(args, "--engine", address)
	}
	return args
}

func TestSparkAcceptance(t *testing.T) {
	address := servertest.Address(t, "SPARK")
	if testing.Short() {
		t.Skip("it is not in the quick part")
	}
	runScripts(t, "testdata/accept", engineVariable+"="+address, spark.TokenVariable+"="+os.Getenv(spark.TokenVariable))
}
