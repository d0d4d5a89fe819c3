// Package dataflow is the document: a flow's objects, links and parameters,
// its file, and edits with undo. It keeps settings as they were written, and
// knows nothing of what a kind of object does.
package dataflow

import (
	"fmt"
	"slices"
	"strings"
)

// Version is the newest version of the flow file that this program reads.
const Version = 1

// Extension ends the name of a flow file.
const Extension = ".flow"

// A Flow is one state of a document. A flow that anyone else can see is never
// changed: edits work on a clone, so that undo, checks and runs each keep theirs.
type Flow struct {
	Parameters []Parameter
	Objects    []*Object
	// The rest is appearance only.
	Canvas map[string]Place
	Notes  []Note
	Groups []Group

	source *source // the file that the flow was read from, if any
}

// A Parameter is a value that a run may set, written ${name} in settings.
type Parameter struct {
	Name       string
	Type       string // empty means text
	Default    Value  // zero if there is none
	Expression string
	Line       int
}

// An Object is one box of a flow.
type Object struct {
	Name     string
	Kind     string
	From     []Link
	Map      []Mapping
	Settings Value // every other key of the object, in the order written
	Line     int
}

// A Port is an output of an object. The main output has no name.
type Port struct {
	Object string
	Output string
}

// A Link brings the records of a port to an input. An object's only input has no name.
type Link struct {
	Input string
	From  Port
	Line  int
}

// A Mapping feeds one field of an input.
type Mapping struct {
	To      string
	Field   string
	From    Port   // an object beside the link; zero for the link's own records
	Input   string // written "port"
	Carries string // "name" for the field's name in place of its value
	Line    int
}

// A Place is how an object appears on the canvas.
type Place struct {
	X, Y     int
	Expanded bool
}

// An Error is a mistake in a flow file.
type Error struct {
	Line  int
	Cause string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Cause
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Cause)
}

// ParsePort reads "Object" or "Object/output".
func ParsePort(text string) Port {
	object, output, _ := strings.Cut(text, "/")
	return Port{Object: object, Output: output}
}

func (p Port) String() string {
	if p.Output == "" {
		return p.Object
	}
	return p.Object + "/" + p.Output
}

// Object returns the object of that name, or nil.
func (f *Flow) Object(name string) *Object {
	if i := slices.IndexFunc(f.Objects, func(o *Object) bool { return o.Name == name }); i >= 0 {
		return f.Objects[i]
	}
	return nil
}

// Link returns the link into an input.
func (o *Object) Link(input string) (Link, bool) {
	if i := slices.IndexFunc(o.From, func(l Link) bool { return l.Input == input }); i >= 0 {
		return o.From[i], true
	}
	return Link{}, false
}

// Sources lists the ports that an object reads, by link or beside one.
func (o *Object) Sources() []Port {
	var ports []Port
	for _, link := range o.From {
		ports = append(ports, link.From)
	}
	for _, mapping := range o.Map {
		if mapping.From.Object != "" && !slices.Contains(ports, mapping.From) {
			ports = append(ports, mapping.From)
		}
	}
	return ports
}
