// Package canvas is the diagram of a flow. Geometry, gestures and automatic
// layout are plain Go; View is the one widget that draws them. It shows a
// Diagram, and knows nothing of documents or checks.
package canvas

import "sluice/assets"

// A Diagram is all that the canvas shows.
type Diagram struct {
	Boxes  []Box
	Links  []Link
	Notes  []Note
	Groups []Group
	// ByName has the fields that get the name of the field that feeds them, and not its value.
	ByName map[Anchor]bool
}

// A Box is an object.
type Box struct {
	Name     string
	Icon     string
	Tone     assets.Tone
	At       Point
	Expanded bool
	Summary  string
	Comments string
	Pinned   bool     // an output has an expected result
	Inputs   []string // an only input has no name
	Outputs  []string // the main output has no name; a collapsed box shows the others only if linked
	Leading  int      // how many of the first outputs show even if they are not linked
	Spare    string   // one more input, which linking adds
	Groups   []string // inputs that take only fields; when expanded, they are headings among Fields
	Phase    int
	Fields   []Field // shown when expanded
	Problems []string
	Mild     bool // the problems are only warnings
}

// A Field is a row of an expanded box.
type Field struct {
	Name, Type string
	Heading    bool   // the row names the fields below it; it may have the port of their group or their output
	In, Out    bool   // whether it has a port on that side
	Input      string // the input that it belongs to, if In
	Output     string // and the output, if Out
	Depth      int    // within members and collections
	Label      string // what it shows, if not its name
	Vacant     bool   // nothing feeds it yet
}

// An Anchor is an end of a link: a port of an object, or one field of that port.
type Anchor struct {
	Object, Port, Field string
}

// A Link leads from an output to an input. One between fields is a mapping.
type Link struct {
	From, To Anchor
}

// IsMapping reports whether the link carries a single field.
func (l Link) IsMapping() bool { return l.To.Field != "" }
