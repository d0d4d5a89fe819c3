package job

import (
	"regexp"
	"slices"
	"strings"

	"sluice/dataflow/component"
	"sluice/dataflow/connect/database"
	"sluice/dataflow/plan"
)

// Emptied is Overwritten for tables: it lists, in words, those that a run would read, and then empty or replace rows of.
func (j *Job) Emptied() (parts []string) {
	j.each(func(_ *Job, o *Object) {
		node := o.lowerings[0].File
		if node == nil {
			return
		}
		call, _ := node.Op.(plan.Call)
		if load, loads := call.Service.(database.Load); loads && load.Clear && j.reads(load, o.Phase) && !slices.Contains(parts, call.Part) {
			parts = append(parts, call.Part)
		}
	})
	return parts
}

// reads reports whether a source reads a load's table as it was before the run. A query does if it has the table's name as a word.
func (j *Job) reads(load database.Load, phase int) (reads bool) {
	name := regexp.MustCompile(`(?i)(^|[^\pL\pN_])` + regexp.QuoteMeta(load.Table[strings.LastIndex(load.Table, ".")+1:]) + `($|[^\pL\pN_])`)
	j.each(func(owner *Job, o *Object) {
		node := o.lowerings[0].File
		if node == nil || o.Kind.Group != component.Sources || o.Phase > phase {
			return
		}
		scan, _ := node.Op.(plan.Scan)
		selection, selects := scan.Source.(database.Selection)
		isFilledBefore := slices.ContainsFunc(j.env.Changed, func(c component.Changed) bool {
			return c.Phase < o.Phase && c.System == scan.System && c.Part == scan.Part
		})
		if selects && selection.System() == load.System() && !isFilledBefore {
			reads = reads || name.MatchString(selection.Table+" "+owner.Flow.Object(o.Name).Settings.Get("query").Text)
		}
	})
	return reads
}
