package job

import (
	"fmt"
	"slices"

	"sluice/dataflow/component"
	"sluice/dataflow/plan"
	"sluice/dataflow/staged"
)

// settlePhases gives an object without a phase the last of those that it reads
// or, where none of them has one, the first of those that read it.
func (c *checker) settlePhases() {
	c.phases = map[string]int{}
	readers, tried := map[string][]string{}, map[string]bool{}
	var fromInputs, fromReaders func(name string) (int, bool)
	fromInputs = func(name string) (int, bool) {
		if object := c.written[name]; object != nil && !tried[name] {
			tried[name] = true
			phase, own := component.PhaseOf(c.env, object)
			known := own
			for _, port := range object.Sources() {
				readers[port.Object] = append(readers[port.Object], name)
				if before, ok := fromInputs(port.Object); ok && !own {
					phase, known = max(phase, before), true
				}
			}
			if known {
				c.phases[name] = max(phase, c.firstPhase)
			}
		}
		phase, known := c.phases[name]
		return phase, known
	}
	fromReaders = func(name string) (int, bool) {
		if _, known := c.phases[name]; !known {
			c.phases[name] = c.firstPhase
			for i, reader := range readers[name] {
				if phase, _ := fromReaders(reader); i == 0 || phase < c.phases[name] {
					c.phases[name] = phase
				}
			}
		}
		return c.phases[name], true
	}
	for _, settle := range []func(string) (int, bool){fromInputs, fromReaders} {
		for _, object := range c.Flow.Objects {
			settle(object.Name)
		}
	}
}

// followInputs moves an object on to the phase in which its records come, which a subflow may have raised.
func (c *checker) followInputs(o *Object) {
	for _, input := range o.Ports.Inputs {
		if s := o.inputs[input]; s.Known() && s.Port.Node.Phase > o.Phase {
			if _, own := component.PhaseOf(c.env, o.written); own {
				o.problem("phase", o.written.Line, "it runs in phase %d, but its records come in phase %d", o.Phase, s.Port.Node.Phase)
			}
			o.Phase = s.Port.Node.Phase
		}
	}
}

// missedAWrite reports whether some object was checked without knowing that an earlier phase writes its file.
func (c *checker) missedAWrite() (missed bool) {
	for o := range c.all() {
		if lowered := o.own(); lowered.Reads != "" && !lowered.Awaits {
			missed = missed || slices.ContainsFunc(c.env.WrittenTo(lowered.Reads), func(w component.Written) bool { return w.Phase < o.Phase })
		}
	}
	return missed
}

// checkStaleReads finds the sources that read a file while another branch of their phase writes it.
func (c *checker) checkStaleReads() {
	writes := map[string][]*plan.Node{}
	for o := range c.all() {
		if path, ok := o.file(); ok && o.Kind.Group == component.Destinations {
			writes[staged.Resolve(path)] = append(writes[staged.Resolve(path)], o.own().File)
		}
	}
	for o := range c.all() {
		lowered := o.own()
		if lowered.Reads == "" || lowered.File == nil || lowered.Awaits {
			continue
		}
		for _, write := range writes[staged.Resolve(lowered.Reads)] {
			if write.Phase != o.Phase || slices.Contains(plan.Order(write), lowered.File) {
				continue
			}
			written := o.written
			p := Problem{Level: component.Notice, Setting: "phase", Line: written.Line, Cause: fmt.Sprintf(
				"%s writes %s in this phase, so it reads the content from before the run; for the new content give it phase: %d", write.Object, lowered.Reads, o.Phase+1)}
			if _, own := component.PhaseOf(o.job.env, written); own {
				continue // the flow says so
			} else if c.feedsLaterPhase(lowered.File) {
				p.Level, p.Cause = component.Invalid, fmt.Sprintf("%s, or for the old phase: %d", p.Cause, o.Phase)
			}
			c.report(o, p)
		}
	}
}

func (c *checker) feedsLaterPhase(scan *plan.Node) bool {
	later := slices.DeleteFunc(c.ends(), func(n *plan.Node) bool { return n.Phase <= scan.Phase })
	return slices.Contains(plan.Order(later...), scan)
}
