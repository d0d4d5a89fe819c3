package sqlgen

import (
	"cmp"
	"fmt"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// The reasons for which an operation is refused.
const (
	nestedGap    = "reading members and collections from text, or comparing collections by a key"
	vetGap       = "the check of whether a destination can hold each value"
	formatGap    = "the format %s, as only dates in numbers and the reading of plain grouped numbers mean the same there"
	statisticGap = "the %s of %s values, whose last digits would differ"
	callGap      = "a step that asks or changes an outside system, a model or a counter for each record"
	readGap      = "reading a file or a table for each record"
	changeGap    = "a source that uses up what it reads, such as a queue"
	patternGap   = "the function %s with %s, which Java may match in another way"
	splitGap     = "splitting a text without a separator"
)

// The reasons for which a plan is refused as a whole. FolderGap is for where Parts cannot write a result.
const (
	FolderGap = "writing at an address of the cluster's, other than as Parquet without a time of day or a decimal that has no scale, " +
		"or as JSON Lines or delimited text without floats and binary values, in UTF-8 with a header and the usual quotes"
	FolderNameGap = "writing at an address of the cluster's that is no folder of its own, or has a hidden name, a wildcard or the name of a packed file"
	OwnInputGap   = "replacing a folder from which %s reads"
	PhaseGap      = "reading the records of an earlier phase's destination"
	CacheGap      = "filling a lookup's persistent cache"
)

// Gaps lists those reasons in general words, for the docs.
func Gaps() []string {
	return []string{
		nestedGap, callGap, readGap, changeGap, splitGap, CacheGap, PhaseGap, FolderGap, FolderNameGap, fmt.Sprintf(OwnInputGap, "the flow"),
		fmt.Sprintf(statisticGap, "sum, average, median, variance or concatenation", column.Float),
		fmt.Sprintf(statisticGap, "variance", "unscaled or very fine decimal"), fmt.Sprintf(statisticGap, "standard deviation", "any"),
		fmt.Sprintf(formatGap, "`dd MMM yyyy`, and others like it"), fmt.Sprintf(patternGap, "`Matches` and its kin", "a pattern that is not fixed, or that repeats a group"),
	}
}

// Gap names what Spark cannot do alike in a node, given the columns that are read of its main output. It is empty if there is nothing.
func Gap(n *plan.Node, read []int) string {
	out := Shape{Types: n.Outputs[0], Columns: read}
	var in Relation
	if len(n.Inputs) > 0 {
		in.Types = n.Inputs[0].Types()
	}
	var gap string
	switch op := n.Op.(type) {
	case plan.Scan:
		if _, usesUp := op.Source.(interface{ UsesUp() }); usesUp || op.Effect != plan.Reads {
			return changeGap
		}
	case plan.Call:
		return callGap
	case plan.Read:
		return readGap
	case plan.Split:
		if op.Separator == "" {
			return splitGap
		}
	case plan.Compute:
		read = slices.Clone(read)
		for i, formula := range slices.Backward(op.Formulas) {
			if formula.Value.CanFail() || slices.Contains(read, len(in.Types)+i) {
				formula.Value.EachColumn(func(c int) { read = append(read, c) })
				gap = cmp.Or(ExpressionGap(formula.Value), gap)
			}
		}
	case plan.Aggregate:
		_, gap = aggregate(op, in, out)
	case plan.Running:
		_, gap = running(op, in, out)
	}
	return gap
}

// ExpressionGap is Gap for an expression.
func ExpressionGap(e *expr.Expr) string {
	s := newSheet()
	s.translate(e, name)
	return s.gap
}
