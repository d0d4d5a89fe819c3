// Package probe tests a connection of any family.
package probe

import (
	"context"

	"sluice/dataflow/connect"
	"sluice/dataflow/connect/database"
	"sluice/dataflow/connect/directory"
	"sluice/dataflow/connect/queue"
	"sluice/dataflow/connect/remote"
)

var tests = map[connect.Family]func(context.Context, connect.Connection) (string, error){
	connect.Database: database.Test, connect.Directory: directory.Test, connect.Queue: queue.Test, connect.FileServer: remote.Test,
}

// Test logs in, and says what answered. It changes nothing.
func Test(ctx context.Context, c connect.Connection) (description string, err error) {
	return tests[c.Family](ctx, c)
}
