package ui

import (
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// An engineChoice is where a tab's runs and previews go. It is no part of the flow, and is never
// stored, so a flow cannot send its data to a cluster, and a token stays in memory.
type engineChoice struct {
	address string
	cluster *job.Cluster // nil for this machine
}

// onEngine is options for a run or a preview.
func (e *editor) onEngine() job.Options {
	options := e.options()
	if options.Engine = e.engine.cluster; options.Engine != nil {
		options.Results = nil // or a preview could show what this machine worked out
	}
	return options
}

func (d *designer) showEngine() {
	name := "this computer"
	if e := d.current; e != nil && e.engine.cluster != nil {
		name = "Spark at " + e.engine.cluster.String()
	}
	d.engine.SetText("Engine: " + name)
}

// chooseEngine is Flow > Engine.
func (e *editor) chooseEngine() {
	kit.AskLine(e.designer.window, kit.LineQuestion{
		Title: "Engine", Message: "Runs and previews of this tab can go to a Spark Connect server.",
		Text: e.engine.address, Placeholder: "sc://HOST:PORT", Hint: "Leave it empty for this computer.",
	}, func(address string) (err error) {
		choice := engineChoice{address: address}
		if address != "" {
			if choice.cluster, err = job.ParseCluster(address); err != nil {
				return err
			}
		}
		e.engine = choice
		e.Changed()
		return nil
	})
}
