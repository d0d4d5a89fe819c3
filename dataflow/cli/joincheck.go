package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"sluice/dataflow"
	"sluice/dataflow/job"
)

func (c console) joinCheckCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "join-check FLOW OBJECT", Short: "Show how well the keys of a join or a lookup match, and what keeps them apart"}
	return c.portCommand(cmd, nil, func(ctx context.Context, j *job.Job, port dataflow.Port) error {
		check, err := j.CheckJoin(ctx, port.Object)
		if err != nil {
			return err
		}
		c.showSide("Left", check.Left)
		c.showSide("Right", check.Right)
		adding := "Keys that repeat on the right"
		if check.Several > 0 {
			adding = "Those"
			fmt.Fprintf(c.out, "%s with several matches, such as %s\n", counted(check.Several, "left record"), keyExamples(check.Ambiguous))
		}
		if check.Added > 0 {
			fmt.Fprintf(c.out, "%s add %s.\n", adding, counted(check.Added, "record"))
		}
		for _, miss := range check.NearMisses {
			fmt.Fprintf(c.out, "Near miss by %s: %s, as in %s and %s. %s.\n", miss.Spelling.Name, counted(miss.Records, "left record"), miss.Left, miss.Right, remedy(miss))
		}
		return nil
	})
}

func (c console) showSide(name string, side job.JoinSide) {
	fmt.Fprintf(c.out, "%s: %s of %s match (%s).\n", name, humanize.Comma(side.Matched), counted(side.Records, "record"), side.Share())
	if side.Unmatched != nil {
		fmt.Fprintf(c.out, "  Unmatched, such as %s\n", keyExamples(side.Unmatched))
	}
	if side.Repeated != nil {
		fmt.Fprintf(c.out, "  %s with several records, such as %s\n", counted(side.RepeatedKeys, "matched key"), keyExamples(side.Repeated))
	}
}

func keyExamples(keys []job.KeyCount) string {
	words := make([]string, len(keys))
	for i, key := range keys {
		words[i] = fmt.Sprintf("%s: %d", key.Key, key.Records)
	}
	return strings.Join(words, "; ")
}

func remedy(miss job.NearMiss) string {
	if miss.Spelling.Remove == nil {
		return "Set case_sensitive: false"
	}
	sides := "both inputs"
	if !miss.OnRight {
		sides = "the left input"
	} else if !miss.OnLeft {
		sides = "the right input"
	}
	return fmt.Sprintf("Cleanse %s with remove: [%s]", sides, strings.Join(miss.Spelling.Remove, ", "))
}
