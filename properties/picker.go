package properties

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/format"
	"sluice/ui/kit"
)

// A Pick says which file to ask for.
type Pick struct {
	Title string
	// Start is a folder, or a file in the folder to start in.
	Start string
	// Extensions are those of the files to list. A name to save without one gets the first.
	Extensions []string
	// Save asks for a file that need not exist.
	Save bool
	// Folder asks for a folder. Patterns allows wildcards and archives.
	Folder, Patterns bool
}

// PickFile asks for a file, and calls done with its whole path. It never touches the file.
func PickFile(win fyne.Window, pick Pick, done func(path string)) {
	p := &picker{Pick: pick, window: win, done: done, name: kit.NewEntry("Type a name or a path"), place: kit.NewText("", assets.Ink).Shrinking(), problem: newNote()}
	p.Start, _ = filepath.Abs(pick.Start)
	p.folder = filepath.Dir(p.Start)
	p.list = newList(func(i int) { p.accept(p.listed[i].path) })
	p.list.twoClicks, p.list.onMove = true, func(i int) { p.setName(filepath.Base(p.listed[i].path)) }
	p.name.OnKey = p.list.steer
	p.name.OnChanged = func(string) { p.problem.set("", assets.Error) }
	all := newCheck("All files", false, func(on bool) { p.all = on; p.show() })
	home, _ := os.UserHomeDir()
	verb := "Choose"
	if slices.Contains(pick.Extensions, dataflow.Extension) {
		if verb = "Open"; pick.Save {
			verb = "Save"
		}
	}
	submit := func() {
		if typed := strings.TrimSpace(p.name.Text); pick.Folder && typed == "" {
			p.end(p.folder, true, nil)
		} else if pick.Folder {
			p.end(p.whole(typed), true, nil)
		} else {
			p.accept(typed)
		}
	}
	cancel := func() { p.latest.Cancel(); p.modal.Close() }
	p.modal = kit.ShowModal(win, kit.Column(0,
		kit.Grow(kit.Inset(18, 20, 8, 20, kit.Column(10,
			kit.NewTitle(pick.Title),
			kit.Row(4, kit.NewIconButton("arrow-up", func() { p.accept("..") }), kit.NewIconButton("home", func() { p.accept(home) }), kit.Grow(kit.Pad(6, 0, p.place)), all),
			kit.Grow(kit.NewCard(assets.Surface, kit.Pad(4, 4, p.list))),
			p.name, kit.Sized(0, noteLine, p.problem)))),
		kit.Footer(kit.NewButton("Cancel", kit.Outlined, cancel), kit.NewButton(verb, kit.Primary, submit)),
	), fyne.NewSize(680, 520))
	p.modal.OnAccept, p.modal.OnCancel = submit, cancel
	win.Canvas().Focus(p.name)
	p.start()
}

type picker struct {
	Pick
	window  fyne.Window
	done    func(string)
	modal   *kit.Modal
	place   *kit.Text
	list    *list
	name    *kit.Entry
	problem *note
	latest  kit.Latest

	folder        string
	files, listed []file
	all           bool
}

type file struct {
	path     string
	isFolder bool
	size     int64
}

// start opens the nearest folder that exists.
func (p *picker) start() {
	p.latest.Go(func(_ context.Context, post func(func())) {
		folder := p.Start
		for !isFolder(folder) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
		files, err := readFolder(folder)
		post(func() {
			if p.enter(folder, files, err); folder == filepath.Dir(p.Start) && strings.TrimSpace(p.name.Text) == "" {
				p.setName(filepath.Base(p.Start))
			}
		})
	})
}

// setName selects the name, so that typing replaces it.
func (p *picker) setName(name string) {
	p.name.SetText(name)
	p.window.Canvas().Focus(p.name)
	p.name.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func readFolder(folder string) ([]file, error) {
	entries, err := os.ReadDir(folder)
	var folders, files []file
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch info, err := os.Stat(path); {
		case err != nil: // a link that leads nowhere
		case info.IsDir():
			folders = append(folders, file{path: path, isFolder: true})
		default:
			files = append(files, file{path: path, size: info.Size()})
		}
	}
	byName := func(a, b file) int { return cmp.Compare(strings.ToLower(a.path), strings.ToLower(b.path)) }
	slices.SortFunc(folders, byName)
	slices.SortFunc(files, byName)
	return append(folders, files...), err
}

func (p *picker) enter(folder string, files []file, err error) {
	if err != nil {
		p.fail(err)
		return
	}
	p.folder, p.files = folder, files
	p.place.SetText(folder)
	p.show()
}

func (p *picker) fail(err error) {
	p.problem.set(kit.Sentence(err.Error()), assets.Error)
	p.modal.Refresh()
}

func (p *picker) fits(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	if p.Patterns {
		extension = format.File{Path: path}.Extension()
	}
	return len(p.Extensions) == 0 || slices.Contains(p.Extensions, extension) || p.Patterns && !p.Save && extension == ".zip"
}

func (p *picker) show() {
	var items []item
	p.listed = nil
	for _, f := range p.files {
		it := item{label: filepath.Base(f.path), icon: "folder"}
		if p.Folder && !f.isFolder || !p.all && (strings.HasPrefix(it.label, ".") || !f.isFolder && !p.fits(f.path)) {
			continue
		}
		if !f.isFolder {
			it.icon, it.note = "file", kit.Bytes(f.size)
		}
		items, p.listed = append(items, it), append(p.listed, f)
	}
	if p.list.empty = "No " + strings.Join(p.Extensions, ", ") + " files here"; p.Folder {
		p.list.empty = "No folders here"
	}
	p.list.set(items, -1)
}

// whole returns the path that was typed, from the root.
func (p *picker) whole(typed string) string {
	path := strings.Trim(strings.TrimSpace(typed), `"`) // as a file manager copies it
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = home + path[1:]
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.folder, path)
	}
	return filepath.Clean(path)
}

// accept enters a folder, or ends with a file.
func (p *picker) accept(typed string) {
	bare := strings.Trim(strings.TrimSpace(typed), `"`)
	if bare == "" {
		return
	}
	path, wantsFolder := p.whole(typed), os.IsPathSeparator(bare[len(bare)-1])
	p.latest.Go(func(_ context.Context, post func(func())) {
		if wantsFolder || isFolder(path) {
			files, err := readFolder(path)
			post(func() {
				if name := p.name.Text; err == nil && (name == typed || name == filepath.Base(path)) {
					p.setName("")
				}
				p.enter(path, files, err)
			})
			return
		}
		path, exists, err := p.resolve(path)
		post(func() { p.end(path, exists, err) })
	})
}

// resolve adds the extension that a path lacks, and says why the path will not do.
func (p Pick) resolve(path string) (resolved string, exists bool, err error) {
	if _, err = os.Stat(path); p.Patterns && format.HasWildcard(path) {
		return path, false, nil
	}
	lacking := filepath.Ext(path) == "" || slices.Contains(p.Extensions, dataflow.Extension) && filepath.Ext(path) != dataflow.Extension
	if len(p.Extensions) > 0 && lacking && (p.Save || err != nil) {
		path += p.Extensions[0]
		_, err = os.Stat(path)
	}
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return path, err == nil, err
	case !isFolder(filepath.Dir(path)):
		return path, false, fmt.Errorf("there is no folder %s", filepath.Dir(path))
	case !p.Save:
		return path, false, fmt.Errorf("there is no file %s", path)
	}
	return path, false, nil
}

func (p *picker) end(path string, exists bool, err error) {
	finish := func() { p.modal.Close(); p.done(path) }
	switch {
	case err != nil:
		p.fail(err)
	case p.Save && exists && filepath.Ext(path) == dataflow.Extension: // a destination is only replaced by a run
		kit.AskToReplace(p.window, path, finish)
	default:
		finish()
	}
}

// NearPath returns a whole path relative to a folder, if it lies in it or close by.
func NearPath(folder, path string) string {
	const mostSteps = 2
	if folder == "" || !filepath.IsAbs(path) || component.HasParameter(path) {
		return path
	}
	folder, _ = filepath.Abs(folder)
	shared := folder
	for range mostSteps + 1 {
		if shared == filepath.Dir(shared) { // sharing the root is not being near
			break
		}
		if within, err := filepath.Rel(shared, path); err == nil && filepath.IsLocal(within) {
			relative, _ := filepath.Rel(folder, path)
			return filepath.ToSlash(relative)
		}
		shared = filepath.Dir(shared)
	}
	return path
}
