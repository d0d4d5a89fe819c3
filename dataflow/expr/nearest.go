package expr

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Unknown words a name that is not among the known ones, and suggests the nearest.
func Unknown(what, name string, known []string) string {
	text := fmt.Sprintf("there is no %s %s", what, strconv.Quote(name))
	if nearest := Nearest(name, known); nearest != "" {
		return fmt.Sprintf("%s; did you mean %s?", text, strconv.Quote(nearest))
	}
	if len(known) == 0 || len(known) > 15 {
		return text
	}
	return text + "; choose from " + strings.Join(known, ", ")
}

// Nearest returns the one among some names that name is most likely a slip for,
// or "" if none is near. Letter case, spaces, hyphens and underscores do not count.
func Nearest(name string, among []string) string {
	const longest = 200
	want := essence(name)
	if len(want) > longest {
		return ""
	}
	// Distances are doubled, so that two swapped letters can come between one edit and two.
	nearest, least := "", 2*min((len(want)+1)/3, 3)+2
	for _, candidate := range among {
		have := essence(candidate)
		if len(have) > longest {
			continue
		}
		distance := 2 * levenshtein.ComputeDistance(string(want), string(have))
		if distance == 4 && slices.Equal(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(have))) {
			distance = 3
		}
		if len(want) >= 4 && strings.Contains(string(have), string(want)) {
			distance = min(distance, 2*min((len(want)+1)/3, 3)+1)
		}
		if distance < least || distance == least && nearest != "" && len(have) > len(essence(nearest)) { // letters are most often left out
			nearest, least = candidate, distance
		}
	}
	return nearest
}

func essence(name string) []rune {
	return slices.DeleteFunc([]rune(strings.ToLower(name)), func(r rune) bool { return r == '_' || r == '-' || unicode.IsSpace(r) })
}

func didYouMean(name string) string {
	if name == "" {
		return ""
	}
	return "; did you mean " + name + "?"
}
