// Sluice is a desktop designer for dataflows, and the engine that runs them.
package main

import (
	"os"

	"sluice/dataflow/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], designer)) }
