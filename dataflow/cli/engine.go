package cli

import (
	"github.com/spf13/cobra"

	"sluice/dataflow/job"
)

// parseCluster is replaced by tests.
var parseCluster = job.ParseCluster

// engineOption adds --engine. The address is read after the flags, whose errors would repeat its token.
func engineOption(cmd *cobra.Command, options *job.Options) {
	address := cmd.Flags().String("engine", "local", "run on Apache Spark, through the Spark Connect server at `sc://HOST:PORT`")
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) (err error) {
		if earlier != nil {
			err = earlier(cmd, args)
		}
		if err == nil && *address != "local" {
			options.Engine, err = parseCluster(*address)
		}
		return err
	}
}
