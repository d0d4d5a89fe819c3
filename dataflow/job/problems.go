package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/component"
)

// A Problem is something wrong with a flow, found without running it.
type Problem = component.Problem

// Vet returns the kinds and settings of a flow that are not known, for which a
// file is refused. It reads no file, so the window may call it.
func Vet(flow *dataflow.Flow) []Problem {
	var problems []Problem
	for _, object := range flow.Objects {
		if kind := component.Find(object.Kind); kind != nil {
			problems = append(problems, kind.Vet(object)...)
			continue
		}
		var kinds []string
		for _, kind := range component.Kinds() {
			kinds = append(kinds, kind.Name)
		}
		problems = append(problems, Problem{
			Level: component.Refused, Object: object.Name, Line: object.Line, Cause: component.Unknown("kind", object.Kind, kinds),
		})
	}
	return problems
}

// Problems are those that keep a job from running or previewing.
type Problems []Problem

func (p Problems) Error() string {
	errs := make([]error, len(p))
	for i, problem := range p {
		errs[i] = problem
	}
	return errors.Join(errs...).Error()
}

// Level is that of the worst problem.
func (p Problems) Level() component.Level {
	return slices.MaxFunc(p, func(a, b Problem) int { return cmp.Compare(a.Level, b.Level) }).Level
}

// Err returns the Problems that keep the job from running, or nil.
func (j *Job) Err() error { return j.blocking(func(Problem) bool { return true }) }

func (j *Job) blocking(matters func(Problem) bool) error {
	var problems Problems
	for _, p := range j.Problems {
		if p.Level > component.Notice && matters(p) {
			problems = append(problems, p)
		}
	}
	if problems == nil {
		return nil
	}
	return problems
}

func (j *Job) blockingAmong(objects map[string]bool) error {
	return j.blocking(func(p Problem) bool {
		return p.Level == component.Refused || p.Level != component.Unwritable && (p.Object == "" || objects[p.Object])
	})
}

func (o *Object) problem(setting string, line int, cause string, args ...any) {
	p := Problem{Level: component.Invalid, Object: o.Name, Setting: setting, Line: line, Cause: fmt.Sprintf(cause, args...)}
	if !slices.Contains(o.Problems, p) {
		o.Problems = append(o.Problems, p)
	}
}

// report adds a problem of an object, which may be inside a subflow.
func (c *checker) report(o *Object, p Problem) {
	p.Object = o.Name
	if outer, inside, nested := strings.Cut(o.path, component.PathSeparator); nested {
		p.Object, p.Inside, p.Line = outer, inside, c.written[outer].Line
	}
	c.objects[p.Object].Problems = append(c.objects[p.Object].Problems, p)
}
