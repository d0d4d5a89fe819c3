package job

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sluice/dataflow/component"
	"sluice/dataflow/connect/database"
	"sluice/dataflow/plan"
)

// Emptied is Overwritten for tables: it lists, in words, those that a run would read, and then empty or replace rows of.
func (j *Job) Emptied() (parts []string) {
	for o := range j.all() {
		node := o.own().File
		if node == nil {
			continue
		}
		call, _ := node.Op.(plan.Call)
		if load, loads := call.Service.(database.Load); loads && load.Clear && j.reads(load, o.Phase) && !slices.Contains(parts, call.Part) {
			parts = append(parts, call.Part)
		}
	}
	return parts
}

// reads reports whether a source reads a load's table as it was before the run. A query does if it has the table's name as a word.
func (j *Job) reads(load database.Load, phase int) (reads bool) {
	name := regexp.MustCompile(`(?i)(^|[^\pL\pN_])` + regexp.QuoteMeta(load.Table[strings.LastIndex(load.Table, ".")+1:]) + `($|[^\pL\pN_])`)
	for o := range j.all() {
		node := o.own().File
		if node == nil || o.Kind.Group != component.Sources || o.Phase > phase {
			continue
		}
		scan, _ := node.Op.(plan.Scan)
		selection, selects := scan.Source.(database.Selection)
		isFilledBefore := slices.ContainsFunc(j.env.Changed, func(c component.Changed) bool {
			return c.Phase < o.Phase && c.System == scan.System && c.Part == scan.Part
		})
		if selects && selection.System() == load.System() && !isFilledBefore {
			reads = reads || name.MatchString(selection.Table+" "+o.written.Settings.Get("query").Text)
		}
	}
	return reads
}

// checkLocks refuses a reader that cannot go before a change which shuts it out, and so would wait for its own run.
func (c *checker) checkLocks() {
	if !slices.ContainsFunc(c.env.Changed, func(change component.Changed) bool { return change.Locks }) {
		return
	}
	nodes := plan.Order(c.ends()...)
	waits := plan.Waits(nodes)
	for o := range c.all() {
		for _, read := range o.nodes() {
			if use := read.Use(); use.System == "" || use.Effect != plan.Reads || !slices.Contains(nodes, read) {
				continue
			}
			if i := slices.IndexFunc(nodes, func(n *plan.Node) bool {
				return n.Phase == read.Phase && component.ShutsOut(n, read.Use()) && !slices.Contains(waits[n], read)
			}); i >= 0 {
				c.report(o, Problem{Level: component.Unwritable, Setting: "phase", Line: o.written.Line, Cause: fmt.Sprintf(
					"it can only read after %s has begun to write, which locks the database until this phase commits; give %[1]s phase: %d, and this object phase: %d", nodes[i].Object, read.Phase, read.Phase+1)})
				break
			}
		}
	}
}
