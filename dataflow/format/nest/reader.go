package nest

import (
	"cmp"
	"io"
	"slices"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
)

// A Reader hands on the blocks that a format cuts from its window.
type Reader struct {
	*Window
	// Records is the path to them.
	Records   string
	BlockSize int
	// Omissions are those that are found while cutting. Each block has its own.
	Omissions Omissions
	// Warnings go with the next block.
	Warnings []column.Message
	// Done says that nothing is left to cut.
	Done bool

	cut Cut
}

// A Cut moves the next whole records into a buffer. Its error is of what follows them.
type Cut func(text *[]byte) (Block, error)

// A Block is some whole records.
type Block interface {
	Decode(*column.Arena) (format.Records, error)
	Survey(*Survey) error
}

// NewReader makes the blocks smaller for a layout of very many fields.
func NewReader(w *Window, blockSize int, layout column.Layout, cut Cut) *Reader {
	return &Reader{Window: w, BlockSize: max(min(blockSize, 1<<25/max(countFields(layout), 1)), 1), cut: cut}
}

// Next cuts a block. Any damage below its records is reported after them.
func (r *Reader) Next(a *column.Arena) (format.Block, error) {
	if r.Done {
		return nil, io.EOF
	}
	block, damage := r.next(a)
	warnings := slices.Concat(r.Text.Warnings, r.Warnings)
	r.Text.Warnings, r.Warnings = nil, nil
	return func() (format.Records, error) {
		records, err := block.Decode(a)
		records.Warnings = warnings
		return records, cmp.Or(err, damage)
	}, nil
}

func (r *Reader) next(a *column.Arena) (Block, error) {
	block, damage := r.cut(a.Buffer())
	r.Done = r.Done || damage != nil
	return block, damage
}

func (r *Reader) path() string { return r.Records }

// An opened is a format's reader, which embeds a Reader.
type opened interface {
	format.Reader
	path() string
}

// Open is a source's Open, given its reader or why there is none.
func Open(r opened, err error) (format.Reader, error) {
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Inspect closes a reader that was just opened, and returns the path to its records.
func Inspect(r opened, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return r.path(), r.Close()
}
