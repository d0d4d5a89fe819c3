package published

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"sluice/dataflow"
	"sluice/dataflow/staged"
)

// New starts a version of a flow as it is now. It has no number until it is stored.
func New(flow string) (*Version, error) {
	v := &Version{Format: formatVersion, flow: flow}
	_, err := v.Freeze(filepath.Base(flow))
	return v, err
}

// Freeze adds a flow as it is now, unless the version has it.
func (v *Version) Freeze(path string) (*dataflow.Flow, error) {
	if flow, err := v.Flow(v.Locate(path)); err == nil {
		return flow, nil
	}
	flow, err := dataflow.Load(v.Locate(path))
	if err != nil {
		return nil, err
	}
	// A copy does not end as a flow does, since its paths would start in the wrong folder if it were opened.
	name := filepath.Base(path) + ".frozen"
	for n := 2; slices.ContainsFunc(v.Files, func(f File) bool { return strings.EqualFold(f.Copy, name) }); n++ {
		name = fmt.Sprintf("%s.%d.frozen", filepath.Base(path), n)
	}
	data := flow.Bytes()
	v.Files = append(v.Files, File{Path: filepath.ToSlash(path), Copy: name, Checksum: sumOf(data), data: data, flow: flow})
	return flow, nil
}

// Pin notes what an object runs: a version as it is now, or the Draft, which must be frozen too.
func (v *Version) Pin(object, path, which string) error {
	run := Run{Object: object, Path: filepath.ToSlash(path), Latest: which == Latest}
	if which != Draft {
		child, err := Open(v.Locate(path), which)
		if err != nil {
			return err
		}
		run.Number, run.Checksum = child.Number, child.Checksum
	}
	v.Runs = append(v.Runs, run)
	return nil
}

// Store gives the version the next number. If the latest is the same, it stores nothing and returns that one.
func (v *Version) Store(note string) (_ *Version, isNew bool, err error) {
	v.Note, v.Published = strings.Join(strings.Fields(strings.ToValidUTF8(note, "?")), " "), time.Now().UTC().Truncate(time.Second)
	for {
		numbers, err := Numbers(v.flow)
		if err != nil {
			return nil, false, err
		}
		last := slices.Max(append(numbers, 0))
		if latest, err := open(v.flow, last); err == nil && latest.SameAs(v) {
			return latest, false, nil
		}
		v.Number = last + 1
		folder := filepath.Join(Folder(v.flow), strconv.Itoa(v.Number))
		if err = v.write(folder); err == nil {
			return v, true, nil
		} else if _, missing := os.Lstat(folder); missing != nil { // or else another has just taken the number
			return nil, false, fmt.Errorf("cannot write %s: %w", folder, err)
		}
	}
}

// write fails if the folder is there, as a rename replaces none that has files.
func (v *Version) write(folder string) error {
	v.Checksum = v.sum()
	head := bytes.NewBufferString("# A published version. Sluice refuses it if any file here is changed.\n")
	encoder := yaml.NewEncoder(head)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(v), encoder.Close(), os.MkdirAll(filepath.Dir(folder), 0o777)); err != nil {
		return err
	}
	files := map[string][]byte{headName: head.Bytes()}
	for _, f := range v.Files {
		files[f.Copy] = f.data
	}
	return staged.WriteFolder(folder, files)
}
