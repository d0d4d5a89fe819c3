package format

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sluice/dataflow/column"
)

// MaxFiles is the most files that one path may stand for.
const MaxFiles = 1_000_000

const maxFolderDepth = 200

// A Selection is the files that a path stands for. In its names, * is any
// characters and ? any one, in any letter case, and ** is any folders. A zip
// archive stands for the files in it, and a path may go on into one.
type Selection struct {
	Path string
	// Server is that of a path that IsRemote.
	Server Server
	// Literal says that the path has no wildcards, whatever it holds.
	Literal bool
	// Newest takes only the match that was changed last.
	Newest bool
	// Extensions say which files of a whole archive to take: those with the first that any has.
	Extensions []string
	// Except, if set, leaves out some matches of a wildcard.
	Except func(path string) bool
	// Listings, if set, is shared by selections that name files one by one.
	Listings *Listings
}

// HasWildcard reports whether a path stands for any number of files. One that exists never does.
func HasWildcard(path string) bool {
	if !strings.ContainsAny(path, "*?") {
		return false
	}
	_, err := os.Stat(path)
	return err != nil
}

// List returns the files by name, and warnings about those that it left out. There is at least one.
func (s Selection) List() (files []File, warnings []column.Message, err error) {
	outer, inner := splitAtArchive(s.Path)
	onDisk, err := s.onDisk(outer)
	if err != nil {
		return nil, nil, err
	}
	for _, file := range onDisk {
		if !isArchive(file.Path) {
			files = append(files, file)
			continue
		}
		members, left, err := s.inArchive(file, inner)
		if err != nil {
			return nil, nil, err
		} else if left != nil {
			warnings = append(warnings, file.Warningf(0, "only the %s files in the archive are read, and not %s", members[0].Extension(), List(left)))
		}
		files = append(files, members...)
	}
	if len(files) > MaxFiles {
		return nil, nil, File{Path: s.Path}.Errorf(0, "more than %d files match, which is the most that a source reads", MaxFiles)
	}
	return files, warnings, nil
}

func isArchive(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }

// splitAtArchive returns the path of the files on disk, and that within them.
func splitAtArchive(path string) (outer, inner string) {
	for outer = folderOf(path); outer != folderOf(outer); outer = folderOf(outer) {
		if info, err := os.Stat(outer); isArchive(outer) && (err != nil || !info.IsDir()) {
			inner, _ = filepath.Rel(outer, path)
			return outer, filepath.ToSlash(inner)
		}
	}
	return path, ""
}

// splitAtWildcard returns the folder that a pattern starts in, and the rest of it.
func splitAtWildcard(pattern string) (folder, rest string) {
	for folder = folderOf(pattern); HasWildcard(folder) && folder != folderOf(folder); {
		folder = folderOf(folder)
	}
	rest, _ = filepath.Rel(folder, pattern)
	return folder, filepath.ToSlash(rest)
}

// Matcher returns a test of whether a path, with slashes, fits a pattern.
func Matcher(pattern string) func(path string) bool {
	translated := strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`).Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?")))
	return regexp.MustCompile(`(?is)^` + translated + `$`).MatchString
}

// IsHidden reports whether a path has a name that no wildcard matches, such as a lock file's.
func IsHidden(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool {
		return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX" || name == "Thumbs.db"
	})
}

func (s Selection) onDisk(pattern string) ([]File, error) {
	if s.Literal || !HasWildcard(pattern) {
		file := File{Path: pattern, server: s.Server}
		if info, err := serverOr(s.Server).Stat(pattern); err == nil {
			file.Size, file.Changed, file.listed = info.Size(), info.ModTime(), s.Server == nil && info.Mode().IsRegular()
		} else if s.Server != nil { // to ask again may mean to wait again
			return nil, file.Unfit(nil, err)
		}
		file.folder, _ = recall(s.Listings, folderOf(pattern), func() (*folder, error) { return new(folder), nil })
		return []File{file}, nil
	}
	start, rest := splitAtWildcard(pattern)
	files, err := walk(s.Server, start, rest)
	matched := len(files)
	if s.Except != nil {
		files = slices.DeleteFunc(files, func(f File) bool { return s.Except(f.Path) })
	}
	switch start = absolute(start); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, File{Name: rest}.Errorf(0, "no file matches, as there is no folder %s", start)
	case err != nil:
		return nil, File{Name: rest}.Errorf(0, "the files cannot be listed: %v", err)
	case matched == 0:
		return nil, File{Name: rest}.Errorf(0, "no file in %s matches", start)
	case len(files) == 0:
		return nil, File{Name: rest}.Errorf(0, "no file in %s matches, but for those that the flow writes or that stand in its archive folder", start)
	case s.Newest:
		slices.SortStableFunc(files, func(a, b File) int { return a.Changed.Compare(b.Changed) })
		return files[len(files)-1:], nil
	}
	return files, nil
}

// Walk lists the files below a folder that fit a pattern, by name. It follows no link in a ** part.
func Walk(top, pattern string) ([]File, error) { return walk(nil, top, pattern) }

func walk(server Server, top, pattern string) (files []File, err error) {
	names := strings.Split(pattern, "/")
	matches, open := Matcher(pattern), slices.IndexFunc(names, func(name string) bool { return strings.Contains(name, "**") })
	var visit func(within string, depth int) error
	visit = func(within string, depth int) error {
		if depth > maxFolderDepth { // some servers show a link as a folder
			return fmt.Errorf("the folders in %s are more than %d deep", top, maxFolderDepth)
		}
		entries, err := serverOr(server).ReadDir(pathIn(top, within))
		in, deep := new(folder), open >= 0 && depth >= open
		if hider, hides := server.(Hider); hides && err == nil && deep {
			err = hider.Hidden(pathIn(top, within), "*")
		} else if hides && err == nil && depth < len(names) {
			err = hider.Hidden(pathIn(top, within), names[depth])
		}
		var leads func(string) bool
		if !deep && depth < len(names)-1 {
			leads = Matcher(names[depth])
		}
		for i := 0; i < len(entries) && err == nil && len(files) <= MaxFiles; i++ {
			entry, name := entries[i], within+entries[i].Name()
			if IsHidden(entry.Name()) && (deep || !IsHidden(names[depth])) {
				continue
			}
			if deep && entry.IsDir() {
				err = visit(name+"/", depth+1)
			} else if fits := matches(name); fits || leads != nil && leads(entry.Name()) {
				path := pathIn(top, name)
				info, broken := entry.Info()
				if entry.Type()&fs.ModeSymlink != 0 {
					info, broken = serverOr(server).Stat(path)
				}
				switch {
				case broken != nil && server != nil && !errors.Is(broken, fs.ErrNotExist):
					err = broken
				case fits && broken != nil: // reading it will say why
					files = append(files, File{Path: path, Name: name, server: server})
				case fits && info.Mode().IsRegular():
					files = append(files, File{Path: path, Name: name, Size: info.Size(), Changed: info.ModTime(), listed: server == nil, server: server, folder: in})
				case !fits && broken == nil && info.IsDir():
					err = visit(name+"/", depth+1)
				}
			}
		}
		return err
	}
	err = visit("", 0)
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return files, err
}

// inArchive returns the members that fit a pattern or else the extensions, and the names that those leave out.
func (s Selection) inArchive(disk File, pattern string) (files []File, left []string, err error) {
	a, err := recall(s.Listings, disk.Path, func() (*archive, error) { return readArchive(disk) })
	if err != nil {
		return nil, nil, err
	} else if files, err = s.members(a, pattern); err != nil {
		return nil, nil, err
	}
	for _, extension := range s.Extensions {
		if pattern == "" && slices.ContainsFunc(files, func(f File) bool { return f.Extension() == extension }) {
			files = slices.DeleteFunc(files, func(f File) bool {
				if other := f.Extension(); other != extension && slices.Contains(s.Extensions, other) {
					left = append(left, f.member.Name)
				}
				return f.Extension() != extension
			})
			break
		}
	}
	for i := 1; i < len(files); i++ {
		if name := files[i].member.Name; name == files[i-1].member.Name {
			return nil, nil, disk.Errorf(0, "the archive has several files called %s, and nothing tells whether one replaces another; pack it again with each name once", column.Quote(name))
		}
	}
	return files, left, nil
}

// members returns those that a pattern names, or else those that fit it.
func (s Selection) members(a *archive, pattern string) (files []File, err error) {
	for _, member := range a.named(pattern) {
		files = append(files, a.fileOf(member))
	}
	if files != nil {
		return files, nil
	}
	matches := func(name string) bool { return pattern == "" || strings.EqualFold(name, pattern) }
	if !s.Literal && pattern != "" {
		matches = Matcher(pattern)
	}
	var names []string
	for _, member := range a.members {
		if names = append(names, member.Name); matches(member.Name) && !IsHidden(member.Name) {
			files = append(files, a.fileOf(member))
		}
	}
	if len(names) == 0 {
		return nil, a.disk.Errorf(0, "the archive is empty")
	} else if len(files) == 0 {
		return nil, a.disk.Errorf(0, "no file in the archive matches %s; it has %s", column.Quote(pattern), List(names))
	}
	return files, nil
}
