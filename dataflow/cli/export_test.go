package cli

import "sluice/dataflow/job"

// LeaveFilesToSpark has a cluster read and write even the smallest by itself.
func LeaveFilesToSpark() {
	parseCluster = func(address string) (*job.Cluster, error) {
		c, err := job.ParseCluster(address)
		if err == nil {
			c.Large = 1
		}
		return c, err
	}
}
