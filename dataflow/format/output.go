package format

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"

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
