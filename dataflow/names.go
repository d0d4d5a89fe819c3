package dataflow

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

const maxNameLength = 200

func checkName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("an object needs a name")
	case strings.Contains(name, "/"):
		return fmt.Errorf(`the name %q holds a "/", which stands between an object and its output`, name)
	case strings.Contains(name+" ", " > "):
		return fmt.Errorf(`the name %q holds a " > ", which stands between a subflow and an object inside it`, name)
	case utf8.RuneCountInString(name) > maxNameLength:
		return fmt.Errorf("a name has at most %d characters", maxNameLength)
	}
	return nil
}

// ParameterName is the pattern of the name in ${name}.
const ParameterName = `[\pL_][\pL\pN_]*`

var parameterName = regexp.MustCompile(`^` + ParameterName + `$`)

func checkParameterName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("a parameter needs a name")
	case !parameterName.MatchString(name):
		return fmt.Errorf("no setting could use the parameter %q; start its name with a letter, and keep to letters, digits and _", name)
	}
	return nil
}

var trailingNumber = regexp.MustCompile(` [0-9]+$`)

// UniqueName returns the name if no object has it, and otherwise numbers it: Filter 2, Filter 3.
func (f *Flow) UniqueName(name string) string {
	return uniqueName(name, f.takenNames())
}

// takenNames includes the missing objects that links name, which a new object must not stand in for unasked.
func (f *Flow) takenNames() map[string]bool {
	taken := make(map[string]bool, len(f.Objects))
	for _, object := range f.Objects {
		taken[object.Name] = true
		for _, port := range object.Sources() {
			taken[port.Object] = true
		}
	}
	return taken
}

func uniqueName(name string, taken map[string]bool) string {
	if checkName(name) != nil {
		name = "Object"
	}
	stem := []rune(trailingNumber.ReplaceAllString(name, ""))
	stem = stem[:min(len(stem), maxNameLength-10)]
	for n := 2; taken[name]; n++ {
		name = string(stem) + " " + strconv.Itoa(n)
	}
	return name
}
