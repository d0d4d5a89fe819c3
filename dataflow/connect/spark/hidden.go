package spark

// Spark lists no name that starts with _ or a dot, and no empty file. But it tells whether anything fits a glob.

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/apache/arrow-go/v18/arrow"
)

// has reports whether any name in a folder fits one of some globs.
func (s *session) has(ctx context.Context, folder string, globs []string) (bool, error) {
	fitting := read("binaryFile", strings.TrimRight(folder, "/")+"/{"+strings.Join(globs, ",")+"}", "recursiveFileLookup", "true")
	err := s.eachRow(ctx, limited(fitting, 0), func(arrow.Record, int) {})
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// besides lists globs for all names with some start, but for some names, which may end in *.
func besides(start string, names ...string) (globs []string) {
	if slices.Contains(names, start+"*") {
		return nil
	} else if start != "" && !slices.Contains(names, start) {
		globs = []string{start}
	}
	next := ""
	for _, name := range names {
		if rest, goesOn := strings.CutPrefix(name, start); goesOn && rest != "" && !strings.Contains(next, rest[:1]) {
			next, globs = next+rest[:1], append(globs, besides(start+rest[:1], names...)...)
		}
	}
	if next == "" {
		return append(globs, start+"?*")
	}
	return append(globs, start+"[^"+next+"]*")
}

// Hidden refuses a wildcard that may stand for more on this machine than Spark sees. It goes by the pattern's start and its extension.
func (f files) Hidden(folder, pattern string) error {
	globs := besides("_", "_SUCCESS", "_temporary", "_sluice_*")
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if strings.IndexAny(pattern, "*?_") != 0 {
		return nil
	} else if extension := path.Ext(pattern); extension != "" && !strings.ContainsFunc(extension[1:], isOdd) {
		globs = []string{"_*."}
		for _, r := range extension[1:] {
			globs[0] += fmt.Sprintf("[%c%c]", unicode.ToLower(r), unicode.ToUpper(r))
		}
	}
	return f.with(func(s *session) error {
		found, err := s.has(f.ctx, folder, globs)
		if found {
			return fmt.Errorf("%s has a name that starts with _, which Spark would pass over; rename that, or narrow the wildcard", folder)
		}
		return err
	})
}
