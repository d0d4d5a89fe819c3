package preview

import (
	"context"
	"slices"
	"time"

	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

const watchEvery = 500 * time.Millisecond

// watch notes how the files of a job are now. The function that it returns waits
// until one of them comes, goes or changes, and reports false if it is cancelled first.
func watch(ctx context.Context, checked *job.Job, options job.Options) (changes func() bool) {
	stamp, unread, isOutside := checked.Stamp(), unreadable(checked), len(checked.Acts()) > 0
	options.Sample = true
	return func() bool {
		for turn := 1; checked.Stamp() == stamp; turn++ {
			if !kit.Sleep(ctx, watchEvery) {
				return false
			}
			// A file that cannot be read is not among the inputs. Only a check tells of it, which costs more.
			// A server is not asked unbidden, as a wrong password would lock the account.
			if len(unread) > 0 && !isOutside && turn%3 == 0 && !slices.Equal(unreadable(job.Check(ctx, checked.Flow, options)), unread) {
				break
			}
		}
		return ctx.Err() == nil
	}
}

func unreadable(checked *job.Job) []job.Problem {
	return slices.DeleteFunc(slices.Clone(checked.Problems), func(p job.Problem) bool { return p.Level != component.Unreadable })
}
