package job

import (
	"context"

	"sluice/dataflow/component"
	"sluice/dataflow/connect/spark"
	"sluice/dataflow/engine"
	"sluice/dataflow/plan"
)

// A Cluster is a Spark Connect server that runs and previews flows in place of this machine.
type Cluster = spark.Cluster

// ParseCluster reads an address such as sc://HOST:PORT.
func ParseCluster(address string) (*Cluster, error) {
	a, err := spark.ParseAddress(address)
	if err != nil {
		return nil, err
	}
	return &Cluster{Address: a}, nil
}

// onEngine returns the runner of the job's cluster, if it has one, and otherwise the local one.
func (j *Job) onEngine(local runner) runner {
	if j.options.Engine == nil {
		return local
	}
	return func(ctx context.Context, ends []*plan.Node, options engine.Options) (*engine.Result, error) {
		gaps := spark.Gaps(ends, options.Preview)
		if len(gaps) == 0 {
			return j.options.Engine.Run(ctx, ends, options)
		}
		var problems Problems
		for _, gap := range gaps {
			problems = append(problems, Problem{Level: component.Invalid, Object: gap.Object, Cause: gap.Cause})
		}
		return &engine.Result{Messages: gaps, Tallies: engine.Tallies{Errors: int64(len(gaps))}}, problems
	}
}
