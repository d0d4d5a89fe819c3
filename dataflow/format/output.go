package format

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode"

	"github.com/klauspost/compress/gzip"

	"sluice/dataflow/column"
	"sluice/dataflow/lazy"
	"sluice/dataflow/staged"
)

// An Output is a writer with the file that it fills, which is not yet in place.
type Output struct {
	Writer
	Path   string
	Staged *staged.File // nil if nothing is kept

	old      io.Closer
	packer   io.Closer
	finished bool
}

// Create starts the next content of a file, packed if its name ends in .gz. With discard, nothing is kept.
func Create(target Target, path string, discard bool) (o *Output, err error) {
	if err := staged.Probe(path); err != nil {
		return nil, err
	}
	o = &Output{Path: path}
	old, to := io.NewSectionReader(nil, 0, 0), io.Discard
	if !discard {
		if o.Staged, err = staged.Create(path); err != nil {
			return nil, err
		} else if to = o.Staged; keeps(target) {
			o.Staged.Guard()
		}
	}
	if _, missing := os.Stat(path); keeps(target) && !errors.Is(missing, fs.ErrNotExist) {
		var previous Section
		if previous, err = (File{Path: path}).OpenSection(); err == nil {
			old, o.old = previous.SectionReader, previous
		}
	}
	if err == nil && strings.HasSuffix(strings.ToLower(path), ".gz") {
		packer := gzip.NewWriter(to)
		to, o.packer = packer, packer
	}
	if err == nil {
		o.Writer, err = target.Create(to, old)
	}
	if err != nil {
		o.Writer = nil
		o.Close()
		return nil, err
	}
	return o, nil
}

func keeps(target Target) bool {
	keeper, ok := target.(Keeper)
	return ok && keeper.KeepsOld()
}

// Finish ends the content, and lets go of all but the staged file. It may be called again.
func (o *Output) Finish() error {
	if o.finished {
		return nil
	}
	err := o.Writer.Finish()
	if o.packer != nil && err == nil {
		err = o.packer.Close()
	}
	if o.Staged != nil && err == nil {
		err = o.Staged.Seal()
	}
	o.release()
	return err
}

func (o *Output) release() {
	if o.Writer != nil {
		o.Writer.Close()
	}
	if o.old != nil { // some systems cannot replace an open file
		o.old.Close()
	}
	o.finished, o.Writer, o.packer, o.old = true, nil, nil, nil
}

// Close drops the content, unless it has been put in place.
func (o *Output) Close() error {
	if o.release(); o.Staged != nil {
		o.Staged.Discard()
	}
	return nil
}

// Names makes values into names for files or sheets. No name leads to another folder,
// is refused by some system, or differs from another only in letter case.
type Names struct{ taken map[string]bool }

var reservedName = lazy.Regexp(`(?i)^(con|prn|aux|nul|com\d|lpt\d|history)(\.|$)`)

// Of returns a new name, of at most that many characters, for value i.
func (n *Names) Of(v *column.Vector, i, longest int) string {
	name := []rune(strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:*?"<>|[]`, r) || !unicode.IsGraphic(r) {
			return '_'
		}
		return r
	}, v.String(i)))
	for len(name) > longest || len(string(name)) > 2*longest+40 {
		name = name[:min(len(name)-1, longest)]
	}
	switch {
	case v.IsNull(i):
		name = []rune("(null)")
	case len(name) == 0:
		name = []rune("(empty)")
	case reservedName().MatchString(string(name)):
		name = append([]rune{'_'}, name[:min(len(name), longest-1)]...)
	}
	for _, end := range []int{0, len(name) - 1} {
		if strings.ContainsRune(". '~", name[end]) {
			name[end] = '_'
		}
	}
	if n.taken == nil {
		n.taken = map[string]bool{}
	}
	unused := string(name)
	for number := 2; n.taken[strings.ToLower(unused)]; number++ {
		suffix := fmt.Sprintf(" (%d)", number)
		unused = string(name[:min(len(name), longest-len(suffix))]) + suffix
	}
	n.taken[strings.ToLower(unused)] = true
	return unused
}
