package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"sluice/dataflow"
	"sluice/dataflow/job"
)

func (c console) listCounts(report *job.Report) {
	files := map[string]string{}
	for _, file := range report.Inputs {
		files[file.Object] = "from " + file.Path
	}
	parts := map[string]int64{}
	for _, file := range report.Outputs {
		if files[file.Object], parts[file.Object] = "to "+file.Path, parts[file.Object]+1; parts[file.Object] > 1 {
			files[file.Object] = fmt.Sprintf("to %s in %s", counted(parts[file.Object], "file"), filepath.Dir(file.Path))
		}
	}
	widest := 0
	for _, count := range report.Ports {
		widest = max(widest, len(humanize.Comma(count.Records)))
	}
	table := aligned(c.err)
	for _, count := range report.Ports {
		port := dataflow.Port{Object: count.Object, Output: count.Output}
		if port.Output == "" || count.Records > 0 {
			fmt.Fprintln(table, strings.TrimSpace(fmt.Sprintf("%s\t%*s  %s", port, widest, humanize.Comma(count.Records), files[port.String()])))
		}
	}
	table.Flush()
}

func (c console) track(report *job.Report) {
	table := tabwriter.NewWriter(c.err, 0, 0, 2, ' ', tabwriter.AlignRight)
	widest := len("Port")
	for _, count := range report.Ports {
		widest = max(widest, utf8.RuneCountInString(count.Object+"/"+count.Output))
	}
	for _, phase := range report.Phases {
		fmt.Fprintf(table, "Phase %d: %s, %.3f s, %s of memory\n", phase.Number, phase.Status, phase.Seconds, humanize.Bytes(uint64(phase.Memory)))
		fmt.Fprintf(table, "%-*s\tRecords\tBytes\tRecords/s\tBytes/s\t\n", widest, "Port")
		for _, n := range report.Ports {
			if n.Phase == phase.Number {
				fmt.Fprintf(table, "%-*s\t%s\t%s\t%s\t%s\t\n", widest, dataflow.Port{Object: n.Object, Output: n.Output},
					humanize.Comma(n.Records), humanize.Bytes(uint64(n.Bytes)), humanize.Comma(n.RecordsPerSecond), humanize.Bytes(uint64(n.BytesPerSecond)))
			}
		}
	}
	table.Flush()
}

func (c console) listAccounts(report *job.Report) {
	table := tabwriter.NewWriter(c.err, 0, 0, 2, ' ', tabwriter.AlignRight)
	for i, a := range report.Accounts {
		if i == 0 {
			fmt.Fprintln(table, "In\tOut\tFiltered\tUnmatched\tMerged\tMultiplied\tSkipped\t  Object")
		}
		for _, n := range []int64{a.In, a.Out, a.Filtered, a.Unmatched, a.Merged, a.Multiplied, a.Skipped} {
			fmt.Fprint(table, humanize.Comma(n), "\t")
		}
		fmt.Fprintln(table, " ", a.Object)
	}
	table.Flush()
}

func (c console) conclude(report *job.Report) {
	written := report.Aftermath()
	switch {
	case report.Status == job.Failed:
		c.tell("The run failed. %s", written)
	case report.Status == job.Cancelled:
		c.tell("%s", written)
	case report.DryRun:
		c.tell("Dry run done in %s: %s. %s", elapsed(report), tallies(report), written)
	case len(report.Outputs) == 0 && len(report.Effects) == 0:
		c.tell("Done in %s: %s. The flow has no file to write.", elapsed(report), tallies(report))
	default:
		c.tell("Done in %s: %s.", elapsed(report), tallies(report))
	}
}

func elapsed(report *job.Report) time.Duration {
	return time.Duration(report.Seconds * float64(time.Second)).Round(time.Millisecond)
}

func tallies(report *job.Report) string {
	parts := []string{counted(report.Errors, "error"), counted(report.Warnings, "warning")}
	if report.SkippedRecords > 0 {
		parts = append(parts, counted(report.SkippedRecords, "record")+" skipped")
	}
	if report.BlankLines > 0 {
		parts = append(parts, counted(report.BlankLines, "blank line")+" skipped")
	}
	if report.Spilled > 0 {
		parts = append(parts, humanize.Bytes(uint64(report.Spilled))+" spilled to disk")
	}
	return strings.Join(parts, ", ")
}

// listEffects says which version ran, and what a successful run did besides writing its outputs.
func (c console) listEffects(path string, report *job.Report) {
	const most = 20
	if report.Version > 0 {
		c.tell("This is version %d of %s.", report.Version, path)
	}
	if report.Status != job.Succeeded { // its last line tells of them
		return
	}
	for _, effect := range report.Effects[:min(len(report.Effects), most)] {
		c.tell("%s.", effect)
	}
	if len(report.Effects) > most {
		c.tell("… and %d more, which --report lists", len(report.Effects)-most)
	}
}
