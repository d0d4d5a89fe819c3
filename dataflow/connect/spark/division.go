package spark

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/engine"
	"sluice/dataflow/expr"
	"sluice/dataflow/format"
	"sluice/dataflow/plan"
	"sluice/dataflow/sqlgen"
	"sluice/dataflow/staged"
)

// A division says which nodes of a plan Spark runs.
type division struct {
	nodes   []*plan.Node
	needs   map[plan.Port][]int
	readers map[plan.Port][]*plan.Node
	// here has the destinations and what follows them, which the engine runs at the end of each phase.
	here    map[*plan.Node]bool
	preview bool
}

func divide(ends []*plan.Node, preview bool) *division {
	d := &division{plan.Order(ends...), engine.Needs(ends), map[plan.Port][]*plan.Node{}, map[*plan.Node]bool{}, preview}
	for _, n := range d.nodes {
		d.here[n] = delivers(n)
		for _, input := range n.Inputs {
			d.readers[input], d.here[n] = append(d.readers[input], n), d.here[n] || d.here[input.Node]
		}
	}
	return d
}

// delivers reports whether a node writes records, or checks that they can be written.
func delivers(n *plan.Node) bool {
	switch op := n.Op.(type) {
	case plan.Write:
		return true
	case plan.Call:
		return op.Effect != plan.Reads
	case plan.Compute:
		return slices.ContainsFunc(op.Formulas, func(f plan.Formula) bool { return f.Value.Op == expr.OpVet })
	}
	return false
}

func (d *division) phaseOf(n *plan.Node) int {
	if d.preview {
		return 0
	}
	return n.Phase
}

func (d *division) shape(port plan.Port) sqlgen.Shape {
	return sqlgen.Shape{Types: port.Types(), Columns: d.needs[port]}
}

// Gaps lists, with the object and the reason, what Spark cannot do alike in a run or a preview.
func Gaps(ends []*plan.Node, preview bool) []column.Message { return divide(ends, preview).gaps() }

// folderGap is for a result at an address of the cluster's, which nothing but Spark can write.
func (d *division) folderGap(n *plan.Node, write plan.Write) string {
	_, rest := format.CutServer(write.Path)
	if _, can := sqlgen.Parts(write.Target, write.Columns, sqlgen.Relation{Shape: d.shape(n.Inputs[0])}, ""); !can || write.Split != nil || d.here[n.Inputs[0].Node] {
		return sqlgen.FolderGap
	} else if strings.Trim(rest, "/") == "" || !sqlgen.CanName(write.Path) {
		return sqlgen.FolderNameGap
	}
	for _, other := range d.nodes {
		if scan, _ := other.Op.(plan.Scan); scan.Path != "" && other.Phase <= n.Phase && strings.HasPrefix(asAddress(scan.Path), strings.TrimRight(write.Path, "/")+"/") {
			return fmt.Sprintf(sqlgen.OwnInputGap, other.Object)
		}
	}
	return ""
}

// keepsCopy reports whether a source writes a file as it is read. Sources are read without effects, long before their phase commits.
func keepsCopy(n *plan.Node) bool {
	scan, _ := n.Op.(plan.Scan)
	_, keeps := scan.Source.(interface{ KeepsCopy() })
	return keeps
}

// replacer returns a destination that replaces a scan's file while a later phase is yet to read its records, if there is one.
func (d *division) replacer(scan *plan.Node, file string) *plan.Node {
	last, follows := 0, map[*plan.Node]bool{scan: true}
	for _, n := range d.nodes {
		if slices.ContainsFunc(n.Inputs, func(p plan.Port) bool { return follows[p.Node] }) {
			follows[n], last = true, max(last, d.phaseOf(n))
		}
	}
	resolved := func(path string) string { return filepath.ToSlash(staged.Resolve(strings.TrimPrefix(path, "file://"))) }
	for _, n := range d.nodes {
		write, _ := n.Op.(plan.Write)
		if write.Path != "" && d.phaseOf(n) >= d.phaseOf(scan) && d.phaseOf(n) < last && format.Matcher(resolved(write.Path))(resolved(file)) {
			return n
		}
	}
	return nil
}

func (d *division) gaps() (gaps []column.Message) {
	for _, n := range d.nodes {
		var gap string
		if !d.here[n] {
			gap = sqlgen.Gap(n, d.needs[n.Port(0)])
		} else if slices.ContainsFunc(n.Inputs, func(p plan.Port) bool { return d.here[p.Node] && d.phaseOf(p.Node) != d.phaseOf(n) }) {
			gap = sqlgen.PhaseGap
		}
		if write, _ := n.Op.(plan.Write); format.IsOnCluster(write.Path) {
			gap = d.folderGap(n, write)
		} else if keepsCopy(n) && !d.preview {
			gap = sqlgen.CacheGap
		}
		if m := (column.Message{Object: n.Object, Cause: "this cannot run on Spark with the same result: " + gap}); gap != "" && !slices.Contains(gaps, m) {
			gaps = append(gaps, m)
		}
	}
	return gaps
}
