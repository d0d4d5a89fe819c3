package excel

import (
	"sync"
	"time"
	"weak"

	"sluice/dataflow/format"
)

// An openBook is a workbook with its file, which is open while any reader uses it.
type openBook struct {
	*workbook
	key bookKey

	format.SharedSection
	opening sync.Mutex
}

type bookKey struct {
	path, title string
	size        int64
	changed     time.Time
}

// shelf has the last workbook of which several sheets are read, until memory is next collected.
// Without it, each sheet would read the list of all the others again, and all their texts.
var shelf struct {
	sync.Mutex
	book weak.Pointer[openBook]
}

// openBookOf returns a workbook to be closed. Only a file's Part comes from the shelf.
func openBookOf(file format.File) (*openBook, error) {
	key := bookKey{file.Path, file.Title(), file.Size, file.Changed}
	shelf.Lock()
	b := shelf.book.Value()
	shelf.Unlock()
	if b == nil || b.key != key || file.Part == "" {
		b = &openBook{key: key}
	}
	if err := b.use(file); err != nil {
		return nil, err
	}
	shelf.Lock()
	defer shelf.Unlock()
	shelf.book = weak.Make(b)
	return b, nil
}

func (b *openBook) use(file format.File) (err error) {
	if err := b.Use(file.OpenSection); err != nil {
		return err
	}
	b.opening.Lock()
	defer b.opening.Unlock()
	if b.workbook == nil {
		if b.workbook, err = openWorkbook(b, b.Size()); err != nil {
			b.Close()
			return file.Errorf(0, "%v", err)
		}
	}
	return nil
}
