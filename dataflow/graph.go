package dataflow

import "slices"

// cycle returns the names along a cycle of links, in the direction of the
// records and with the first name again at the end, or nil if there is none.
func (f *Flow) cycle() []string {
	byName := f.byName()
	const open, done = 1, 2
	state := make(map[string]int, len(f.Objects))
	var path []string
	var visit func(name string) []string
	visit = func(name string) []string {
		if state[name] == open {
			cycle := slices.Concat(path[slices.Index(path, name):], []string{name})
			slices.Reverse(cycle)
			return cycle
		}
		if state[name] == done || byName[name] == nil {
			return nil
		}
		state[name], path = open, append(path, name)
		for _, port := range byName[name].Sources() {
			if cycle := visit(port.Object); cycle != nil {
				return cycle
			}
		}
		state[name], path = done, path[:len(path)-1]
		return nil
	}
	for _, object := range f.Objects {
		if cycle := visit(object.Name); cycle != nil {
			return cycle
		}
	}
	return nil
}

// Upstream returns the names of an object and of all that it reads, directly or not.
func (f *Flow) Upstream(name string) map[string]bool {
	byName, found := f.byName(), map[string]bool{}
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		object := byName[queue[0]]
		if object == nil || found[object.Name] {
			continue
		}
		found[object.Name] = true
		for _, port := range object.Sources() {
			queue = append(queue, port.Object)
		}
	}
	return found
}

func (f *Flow) byName() map[string]*Object {
	byName := make(map[string]*Object, len(f.Objects))
	for _, object := range f.Objects {
		byName[object.Name] = object
	}
	return byName
}
