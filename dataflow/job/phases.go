package job

import "sluice/dataflow/component"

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
