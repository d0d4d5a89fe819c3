package job

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/engine"
	"sluice/dataflow/format/delimited"
	"sluice/dataflow/plan"
	"sluice/dataflow/rowdiff"
	"sluice/dataflow/staged"
)

// MostPinned is the size of the largest result that can be pinned.
const MostPinned = 256 << 20

// A Pin is an output, and the file with the records that it is expected to have.
type Pin struct {
	Port dataflow.Port
	Path string
}

// Pins lists those of the objects that were checked.
func (j *Job) Pins() (pins []Pin) {
	for _, written := range j.Flow.Objects {
		if o := j.objects[written.Name]; o != nil && o.isLowered() {
			for _, pin := range o.own().Pins {
				pins = append(pins, Pin{dataflow.Port{Object: o.Name, Output: pin.Output}, string(pin.File)})
			}
		}
	}
	return pins
}

// WithPin returns a flow that names a file for an output's records, in a folder beside the flow's own file.
// It is the same flow if the output has one. Job.Repin writes it.
func WithPin(flow *dataflow.Flow, path string, port dataflow.Port) *dataflow.Flow {
	settings := flow.Object(port.Object).Settings
	pins := settings.Get("expected").Items
	if slices.ContainsFunc(pins, func(pin dataflow.Value) bool { return pin.Get("output").Text == port.Output }) {
		return flow
	}
	stem := strings.TrimSuffix(filepath.Base(path), dataflow.Extension) + ".expected/" + strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|$`, r) {
			return '-'
		}
		return r
	}, port.String())
	file := stem + ".csv"
	for n := 2; isPinned(flow, file); n++ {
		file = fmt.Sprintf("%s-%d.csv", stem, n)
	}
	pin := dataflow.Value{}.With("file", dataflow.Text(file))
	if port.Output != "" {
		pin = pin.With("output", dataflow.Text(port.Output))
	}
	return flow.WithSettings(port.Object, settings.With("expected", dataflow.ListOf(append(slices.Clip(pins), pin)...)))
}

func isPinned(flow *dataflow.Flow, file string) bool {
	return slices.ContainsFunc(flow.Objects, func(o *dataflow.Object) bool {
		return slices.ContainsFunc(o.Settings.Get("expected").Items, func(pin dataflow.Value) bool { return strings.EqualFold(pin.Get("file").Text, file) })
	})
}

// Repin writes the records that a pin's output has now to its file.
func (j *Job) Repin(ctx context.Context, pin Pin) error {
	if slices.ContainsFunc(slices.AppendSeq(j.Files(), maps.Keys(j.spared())), func(path string) bool { return component.Covers(path)(staged.Resolve(pin.Path)) }) {
		return fmt.Errorf("%s is one of the flow's own files, and is not replaced by a pinned result", pin.Path)
	}
	records, err := j.pinned(ctx, pin.Port)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(pin.Path), 0o777)
	}
	if err != nil {
		return err
	}
	return staged.WriteFile(pin.Path, records)
}

// Test compares the records of a pin's output with its file. It has no effects.
func (j *Job) Test(ctx context.Context, pin Pin) (rowdiff.Result, error) {
	expected, err := os.ReadFile(pin.Path)
	if errors.Is(err, os.ErrNotExist) {
		err = fmt.Errorf("%s is missing; pin the result again, or run sluice test --update", pin.Path)
	}
	if err != nil {
		return rowdiff.Result{}, err
	}
	records, err := j.pinned(ctx, pin.Port)
	return rowdiff.Compare(string(expected), string(records)), err
}

// pinned returns a port's records as CSV. An error that would stop a run stops this too.
func (j *Job) pinned(ctx context.Context, port dataflow.Port) ([]byte, error) {
	p, err := j.previewOf(ctx, port)
	if err != nil {
		return nil, err
	}
	p.eachAmong(p.Flow.Upstream(port.Object), func(o *Object) {
		if o.own().Awaits {
			err = fmt.Errorf("%s reads what an earlier phase writes, and a test writes nothing; pin the records that go into that file", o.path)
		}
	})
	if err != nil {
		return nil, err
	}
	var records bounded
	write := p.write(plan.Write{Target: delimited.Target{Layout: p.Layout()}, Stream: &records})
	_, err = p.execute(ctx, append(p.ends(), write), engine.Run, engine.Options{DryRun: true}, nil)
	return records.Bytes(), err
}

type bounded struct{ bytes.Buffer }

func (b *bounded) Write(data []byte) (int, error) {
	if b.Len()+len(data) > MostPinned {
		return 0, fmt.Errorf("a pinned result is at most %d MiB; pin a summary of these records", MostPinned>>20)
	}
	return b.Buffer.Write(data)
}
