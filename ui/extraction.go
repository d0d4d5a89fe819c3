package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/dataflow/staged"
	"sluice/preview/act"
)

// An extraction is a flow in two: some of its objects as a subflow, and the rest, which calls that.
type extraction struct {
	inner, outer *dataflow.Flow
	call         string
}

// extract splits a placed flow, unless that would change its work. The subflow is meant for a path, which the call has as written.
func extract(ctx context.Context, flow *dataflow.Flow, options job.Options, names []string, path, written string) (extraction, error) {
	options.Sample = true
	before := job.Check(ctx, flow, options)
	if err := checkMovable(before, names, path); err != nil {
		return extraction{}, err
	}
	x, err := divide(flow, names, nameAfter(path, "Subflow"), written)
	if err != nil {
		return x, err
	}
	if slices.ContainsFunc(names, func(name string) bool { return !flow.Object(name).Settings.Get("phase").IsAbsent() }) {
		phase := dataflow.Text(fmt.Sprint(before.Object(names[0]).Phase))
		x.outer = x.outer.WithSettings(x.call, x.outer.Object(x.call).Settings.With("phase", phase))
	}
	for _, object := range x.inner.Objects { // the value comes from the caller, but would be meant from the subflow's folder
		if strings.HasPrefix(object.Settings.Get("path").Text, "${") && filepath.Dir(path) != options.Folder {
			return x, fmt.Errorf("the path of %s starts with a parameter, so the subflow must be in %s", object.Name, options.Folder)
		}
	}
	x.inner = withPaths(x.inner, movedBetween(options.Folder, filepath.Dir(path)))
	return x, x.verify(ctx, before, options, names[0], path)
}

// namersOfObjects are the kinds with a field for the object that a message comes from, which a subflow changes.
var namersOfObjects = []string{"record-log", "messages"}

func checkMovable(checked *job.Job, names []string, path string) error {
	if slices.Contains(checked.Files(), staged.Resolve(path)) {
		return fmt.Errorf("this flow uses %s already; choose another name", filepath.Base(path))
	}
	for _, name := range names {
		switch o := checked.Object(name); {
		case o == nil:
			return fmt.Errorf("%s is gone", name)
		case o.Kind.Group == component.SubflowEnds:
			return fmt.Errorf("%s is a port of this flow, and must stay in it", name)
		case len(component.VariablesOf(checked.Flow.Object(name))) > 0:
			return fmt.Errorf("a run could no longer set the variables of %s; leave it out", name)
		case o.Phase != checked.Object(names[0]).Phase:
			return fmt.Errorf("%s and %s run in different phases; extract each phase by itself", names[0], name)
		}
	}
	for _, reader := range checked.Flow.Objects {
		if slices.Contains(namersOfObjects, reader.Kind) && checked.Object(reader.Name).Output("").Layout.Index("object") >= 0 {
			upstream := checked.Flow.Upstream(reader.Name)
			if i := slices.IndexFunc(names, func(name string) bool { return upstream[name] && name != reader.Name }); i >= 0 {
				return fmt.Errorf("%s lists the objects that messages come from, and %s would get another name there; leave it out", reader.Name, names[i])
			}
		}
		for _, mapping := range reader.Map {
			if beside := mapping.From.Object; beside != "" && slices.Contains(names, beside) != slices.Contains(names, reader.Name) {
				return fmt.Errorf("%s stands beside a link into %s; select both or neither", beside, reader.Name)
			}
		}
	}
	return nil
}

// divide gives the subflow an input for each port that it reads from the rest, and an output for each that the rest reads.
func divide(flow *dataflow.Flow, names []string, call, path string) (extraction, error) {
	var arriving, leaving []dataflow.Port
	for _, reader := range flow.Objects {
		for _, port := range reader.Sources() {
			switch inside := slices.Contains(names, reader.Name); {
			case inside && !slices.Contains(names, port.Object) && !slices.Contains(arriving, port):
				arriving = append(arriving, port)
			case !inside && slices.Contains(names, port.Object) && !slices.Contains(leaving, port):
				leaving = append(leaving, port)
			}
		}
	}
	inner, corner, right := flow.Extract(names...), flow.Canvas[names[0]], flow.Canvas[names[0]].X
	for i, object := range inner.Objects { // with their links from the rest
		place := flow.Canvas[object.Name]
		inner.Objects[i], corner.X, corner.Y, right = flow.Object(object.Name), min(corner.X, place.X), min(corner.Y, place.Y), max(right, place.X)
	}
	addEnds := func(ports []dataflow.Port, kind, word string, x int) (objects, portNames []string) {
		for i, port := range ports {
			var name string
			inner, name = inner.Add(strings.ReplaceAll(port.String(), "/", " ")+word, kind, dataflow.Place{X: x, Y: corner.Y + i*10*canvas.Grid})
			objects = append(objects, name)
		}
		if len(objects) == 1 { // an only one needs no name
			return objects, []string{""}
		}
		return objects, objects
	}
	inputs, inputNames := addEnds(arriving, component.SubflowInput, " in", corner.X-canvas.ColumnStep)
	outputs, outputNames := addEnds(leaving, component.SubflowOutput, " out", right+canvas.ColumnStep)
	inner, err := inner.Redirected(func(_ string, from dataflow.Port) dataflow.Port {
		if i := slices.Index(arriving, from); i >= 0 {
			return dataflow.Port{Object: inputs[i]}
		}
		return from
	})
	for i := 0; i < len(leaving) && err == nil; i++ {
		inner, err = inner.Link(leaving[i], outputs[i], "")
	}
	if err != nil {
		return extraction{}, err
	}

	outer, call := flow.Add(call, component.Subflow, dataflow.Place{X: flow.Canvas[names[0]].X, Y: flow.Canvas[names[0]].Y})
	// The call takes the place of the first object, since the order of destinations is that of a workbook's sheets.
	last := len(outer.Objects) - 1
	outer.Objects = slices.Insert(outer.Objects[:last:last], slices.Index(flow.Objects, flow.Object(names[0])), outer.Objects[last])
	outer, err = outer.WithSettings(call, callSettings(inner, path)).Redirected(func(reader string, from dataflow.Port) dataflow.Port {
		if i := slices.Index(leaving, from); i >= 0 && !slices.Contains(names, reader) {
			return dataflow.Port{Object: call, Output: outputNames[i]}
		}
		return from
	})
	if err != nil {
		return extraction{}, err
	}
	outer = outer.Remove(names...)
	for i, port := range arriving {
		if outer, err = outer.Link(port, call, inputNames[i]); err != nil {
			return extraction{}, fmt.Errorf("records leave the selection and come back through %s; select the objects on that way too", port.Object)
		}
	}
	shifted, _ := new(dataflow.Flow).Paste(inner, canvas.ColumnStep+2*canvas.Grid-corner.X, 6*canvas.Grid-corner.Y)
	return extraction{shifted, outer, call}, nil
}

// callSettings hands each of the subflow's parameters the caller's value of the same name.
func callSettings(inner *dataflow.Flow, path string) dataflow.Value {
	settings := dataflow.Value{}.With("path", dataflow.Text(path))
	var arguments []dataflow.Value
	for _, parameter := range inner.Parameters {
		arguments = append(arguments, dataflow.Value{}.With("name", dataflow.Text(parameter.Name)).With("value", dataflow.Text("${"+parameter.Name+"}")))
	}
	if arguments == nil {
		return settings
	}
	return settings.With("parameters", dataflow.ListOf(arguments...))
}

// verify checks the two flows together, with the subflow in a temporary file beside its path, against the one that they came from.
func (x extraction) verify(ctx context.Context, before *job.Job, options job.Options, first, path string) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".*"+dataflow.Extension)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if _, err := file.Write(x.inner.Bytes()); errors.Join(err, file.Close()) != nil {
		return fmt.Errorf("cannot write in %s", filepath.Dir(path))
	}
	options.Bindings = map[string]string{x.call: file.Name()}
	after := job.Check(ctx, x.outer, options)
	for i, p := range after.Problems {
		if p.Object == x.call && p.Inside != "" {
			after.Problems[i].Object, _, _ = strings.Cut(p.Inside, component.PathSeparator)
		}
	}
	if problem, isNew := act.NewProblem(before, after); isNew {
		return fmt.Errorf("that would break %s: %s", problem.Object, strings.ReplaceAll(problem.Cause, filepath.Base(file.Name()), filepath.Base(path)))
	}
	for _, object := range x.outer.Objects {
		was := before.Object(object.Name)
		if object.Name == x.call {
			was = before.Object(first)
		}
		if was.Phase != after.Object(object.Name).Phase {
			return errors.New(object.Name + " would run in another phase; give it a phase of its own first")
		}
	}
	return nil
}
