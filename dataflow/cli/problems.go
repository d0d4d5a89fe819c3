package cli

import (
	"context"
	"errors"

	"github.com/dustin/go-humanize"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
)

// fail tells why a command on a flow failed, and returns its exit status.
func (c console) fail(ctx context.Context, path string, err error) error {
	var problems job.Problems
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		c.tell("Stopped.")
		return exit(interrupted)
	case errors.As(err, &problems):
		for _, problem := range problems {
			c.tellProblem(path, problem)
		}
		if problems.Level() >= component.Invalid {
			return exit(misused)
		}
	case errors.As(err, new(*dataflow.Error)):
		mistakes := []error{err}
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			mistakes = joined.Unwrap()
		}
		for _, mistake := range mistakes {
			c.tell("error: %s: %v", path, mistake)
		}
		return exit(misused)
	default:
		c.tell("error: %v", err)
	}
	return exit(failed)
}

func (c console) tellProblem(path string, problem job.Problem) {
	severity := column.Error
	if problem.Level == component.Notice {
		severity = column.Warning
	}
	switch {
	case path == "": // the flow is peek's own
		c.tell("%s: %s", severity, problem.Detail())
	case problem.Line > 0:
		c.tell("%s: %s %v", severity, path, problem)
	default:
		c.tell("%s: %s: %v", severity, path, problem)
	}
}

// tellMessages tells the first of a report's messages, all but the error that ended it.
func (c console) tellMessages(report *job.Report, err error, most int) {
	if errors.As(err, new(job.Problems)) {
		return
	}
	untold := report.Errors + report.Warnings
	for _, message := range report.Messages {
		if errors.Is(err, message) {
			untold--
		} else if most--; most >= 0 {
			c.tell("%s: %v", message.Severity, message)
			untold--
		}
	}
	if untold > 0 {
		c.tell("… and %s more", counted(untold, "message"))
	}
}

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(n) + " " + noun
}
