package format

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow/column"
)

// A Listing is a source with a record for each file of a folder; see Walk.
type Listing struct {
	Folder, Pattern string
	// Server is that of a folder that IsRemote.
	Server Server
	// Except, if set, leaves some files out.
	Except func(path string) bool
}

// ListingLayout is that of a Listing.
var ListingLayout = column.Layout{
	{Name: "FullPath", Type: column.Text.Type()}, {Name: "Name", Type: column.Text.Type()},
	{Name: "Folder", Type: column.Text.Type()}, {Name: "Extension", Type: column.Text.Type()},
	{Name: "Size", Type: column.Integer.Type()}, {Name: "Modified", Type: column.Instant.Type()},
}

// Check says why the folder cannot be listed.
func (l Listing) Check() error {
	info, err := serverOr(l.Server).Stat(l.Folder)
	if err != nil && l.Server != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if folder := absolute(l.Folder); err != nil || !info.IsDir() {
		return File{Path: folder}.Errorf(0, "there is no folder %s", folder)
	}
	return nil
}

// Open lists the files.
func (l Listing) Open(context.Context, int) (Reader, error) {
	if err := l.Check(); err != nil {
		return nil, err
	}
	folder := absolute(l.Folder)
	files, err := walk(l.Server, folder, l.Pattern)
	if err != nil {
		return nil, File{Path: folder}.Errorf(0, "the files cannot be listed: %v", err)
	} else if len(files) > MaxFiles {
		return nil, File{Path: folder}.Errorf(0, "more than %d files match, which is the most that are listed", MaxFiles)
	}
	return &listingReader{files: slices.DeleteFunc(files, func(f File) bool { return l.Except != nil && l.Except(f.Path) })}, nil
}

type listingReader struct {
	files []File
	done  int
}

func (r *listingReader) Next(a *column.Arena) (Block, error) {
	const atOnce = 1024
	files := r.files[r.done:min(r.done+atOnce, len(r.files))]
	if r.done += len(files); len(files) == 0 {
		return nil, io.EOF
	}
	return func() (Records, error) {
		b := column.Batch{Len: len(files)}
		for _, field := range ListingLayout {
			b.Columns = append(b.Columns, a.Vector(field.Type, b.Len))
		}
		for i, file := range files {
			for c, text := range [...]string{file.Path, filepath.Base(file.Path), folderOf(file.Path), strings.TrimPrefix(filepath.Ext(file.Path), ".")} {
				b.Columns[c].SetText(i, []byte(strings.ToValidUTF8(text, "\uFFFD")))
			}
			b.Columns[4].Values[i], b.Columns[5].Values[i] = file.Size, file.Changed.UnixMicro()
		}
		return Records{Batch: b}, nil
	}, nil
}

func (r *listingReader) Progress() float64 { return float64(r.done) / float64(max(len(r.files), 1)) }
func (r *listingReader) Close() error      { return nil }
