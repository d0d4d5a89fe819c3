package format

import (
	"fmt"
	"strings"
	"unicode"

	"sluice/dataflow/column"
	"sluice/dataflow/lazy"
)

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
