// Package published stores the numbered versions of a flow.
//
// Version 3 of sales.flow is the folder sales.versions/3. It has version.yaml,
// and a copy of each flow that is frozen with it. A folder comes whole, by one
// rename, and never changes.
package published

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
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

// The words that stand in place of a version's number.
const (
	Draft  = "draft"
	Latest = "latest"
)

const (
	formatVersion = 1
	headName      = "version.yaml"
)

// A Version is a flow as it was published, with all the flows that it needs.
type Version struct {
	Format    int       `yaml:"sluice"`
	Number    int       `yaml:"version"`
	Published time.Time `yaml:"published"`
	Note      string    `yaml:"note,omitempty"`
	// Files has the flow itself first.
	Files []File `yaml:"files"`
	Runs  []Run  `yaml:"runs,omitempty"`
	// Checksum covers all of the above.
	Checksum string `yaml:"checksum"`

	flow string // the draft's path
}

// A File is one frozen flow. Its path, like a Run's, is whole or starts at the published flow's folder.
type File struct {
	Path     string `yaml:"path"`
	Copy     string `yaml:"copy"`
	Checksum string `yaml:"checksum"`

	data []byte
	flow *dataflow.Flow
}

// A Run says which version of a flow a workflow's object runs.
type Run struct {
	Object string `yaml:"object"`
	Path   string `yaml:"path"`
	// Number is 0 for a draft, which is among the files.
	Number int `yaml:"version,omitempty"`
	// Latest says that the object asks for the latest version, which was this one.
	Latest   bool   `yaml:"latest,omitempty"`
	Checksum string `yaml:"checksum,omitempty"`
}

func (r Run) String() string {
	if r.Number == 0 {
		return fmt.Sprintf("%s runs the draft of %s, as it is frozen here", r.Object, r.Path)
	}
	return fmt.Sprintf("%s runs %s version %d", r.Object, r.Path, r.Number)
}

// Folder is where a flow's versions are.
func Folder(flow string) string { return strings.TrimSuffix(flow, dataflow.Extension) + ".versions" }

// Numbers lists a flow's versions, the oldest first.
func Numbers(flow string) (numbers []int, err error) {
	entries, err := os.ReadDir(Folder(flow))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if n, _ := strconv.Atoi(entry.Name()); n > 0 && strconv.Itoa(n) == entry.Name() {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}

// Vet refuses a text that names neither a version nor the draft.
func Vet(which string) error {
	if n, _ := strconv.Atoi(which); n < 1 && which != Latest && which != Draft {
		return fmt.Errorf("%q is no version; give its number, %s or %s", which, Latest, Draft)
	}
	return nil
}

// Open reads a version by its number, or the Latest. It refuses one that has changed.
func Open(flow, which string) (*Version, error) {
	numbers, err := Numbers(flow)
	if err != nil {
		return nil, err
	} else if len(numbers) == 0 {
		return nil, fmt.Errorf("%s has not been published; publish it, or use its draft", flow)
	}
	number, last := 0, numbers[len(numbers)-1]
	if which == Latest {
		number = last
	} else if number, _ = strconv.Atoi(which); !slices.Contains(numbers, number) {
		return nil, fmt.Errorf("%s has no version %s; its latest is %d", flow, which, last)
	}
	return open(flow, number)
}

func open(flow string, number int) (*Version, error) {
	v := &Version{flow: flow}
	if err := v.read(number); err != nil {
		return nil, fmt.Errorf("version %d of %s %w", number, flow, err)
	}
	return v, nil
}

// List opens all versions, the latest first, and says why of each that it cannot.
func List(flow string) (versions []*Version, faults []error) {
	numbers, err := Numbers(flow)
	if err != nil {
		return nil, []error{err}
	}
	for _, number := range slices.Backward(numbers) {
		if v, err := open(flow, number); err != nil {
			faults = append(faults, err)
		} else {
			versions = append(versions, v)
		}
	}
	return versions, faults
}

func (v *Version) read(number int) error {
	folder := filepath.Join(Folder(v.flow), strconv.Itoa(number))
	changed := func(name string) error {
		return fmt.Errorf("is not as it was published: %s is changed or missing; restore it, or publish the flow again", filepath.Join(folder, name))
	}
	load := func(name string) ([]byte, error) {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, changed(name)
		} else if err != nil {
			return nil, fmt.Errorf("cannot be read: %w", err)
		}
		return data, nil
	}
	head, err := load(headName)
	if err != nil {
		return err
	}
	if err = yaml.Unmarshal(head, v); v.Format > formatVersion {
		return fmt.Errorf("is of format version %d, and needs a newer Sluice", v.Format)
	} else if err != nil || v.Number != number || v.Checksum != v.sum() || len(v.Files) == 0 {
		return changed(headName)
	}
	for i := range v.Files {
		f := &v.Files[i]
		if f.data, err = load(filepath.Base(f.Copy)); err != nil {
			return err
		} else if sumOf(f.data) != f.Checksum {
			return changed(f.Copy)
		} else if f.flow, err = dataflow.Parse(f.data); err != nil {
			return fmt.Errorf("cannot be read: %s: %w", f.Path, err)
		}
	}
	return nil
}

// sumOf does not mind line ends, which git may change, and which mean the same in a flow.
func sumOf(data []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
}

// content is all that a run depends on, in a spelling that is part of the format.
func (v *Version) content() (text string) {
	for _, f := range v.Files {
		text += fmt.Sprintf("file %x %x %s\n", f.Path, f.Copy, f.Checksum)
	}
	for _, r := range v.Runs {
		text += fmt.Sprintf("run %x %x %d %t %s\n", r.Object, r.Path, r.Number, r.Latest, r.Checksum)
	}
	return text
}

// SameAs reports whether two versions differ in nothing but their numbers, times and notes.
func (v *Version) SameAs(other *Version) bool { return v.content() == other.content() }

func (v *Version) sum() string {
	return sumOf(fmt.Appendf(nil, "%d %d %d %x\n%s", v.Format, v.Number, v.Published.Unix(), v.Note, v.content()))
}

// Locate returns where the draft of a file or of a run is.
func (v *Version) Locate(path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(v.flow), path)
}

// is compares by spelling, as the drafts need not be there any more.
func (v *Version) is(own, path string) bool {
	a, _ := filepath.Abs(v.Locate(own))
	b, _ := filepath.Abs(path)
	return a == b
}

// Root is the published flow itself.
func (v *Version) Root() *dataflow.Flow { return v.Files[0].flow }

// Flow returns the frozen flow that stands for a file.
func (v *Version) Flow(path string) (*dataflow.Flow, error) {
	if i := slices.IndexFunc(v.Files, func(f File) bool { return v.is(f.Path, path) }); i >= 0 {
		return v.Files[i].flow, nil
	}
	return nil, v.lacks(path)
}

func (v *Version) lacks(what string) error {
	return fmt.Errorf("%s is no part of version %d of %s, which uses only the flows that it was published with", what, v.Number, filepath.Base(v.flow))
}

// Open is the function Open for a flow that this version runs. Latest is what it was at publishing.
func (v *Version) Open(flow, which string) (*Version, error) {
	i := slices.IndexFunc(v.Runs, func(r Run) bool {
		return v.is(r.Path, flow) && (r.Latest && which == Latest || strconv.Itoa(r.Number) == which)
	})
	if i < 0 && which == Latest {
		return nil, v.lacks("the latest version of " + flow)
	} else if i < 0 {
		return Open(flow, which)
	}
	child, err := Open(flow, strconv.Itoa(v.Runs[i].Number))
	if err == nil && child.Checksum != v.Runs[i].Checksum {
		return nil, fmt.Errorf("version %d of %s is not the one that version %d of %s was published with; restore it, or publish again", child.Number, flow, v.Number, filepath.Base(v.flow))
	}
	return child, err
}

// Paths lists the files that hold the version.
func (v *Version) Paths() []string {
	folder := filepath.Join(Folder(v.flow), strconv.Itoa(v.Number))
	paths := []string{staged.Resolve(filepath.Join(folder, headName))}
	for _, f := range v.Files {
		paths = append(paths, staged.Resolve(filepath.Join(folder, f.Copy)))
	}
	return paths
}
