package ui

import (
	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/ui/kit"
)

var gestures = [][2]string{
	{"Read a file", "Drop it on the canvas, or press Ctrl+I"},
	{"Add an object", "Drag it from the toolbox, or double-click it there"},
	{"Set it up", "Double-click its body, or press Enter"},
	{"Rename it", "Double-click its header, or press F2"},
	{"Link all fields", "Drag from an output's port to another object"},
	{"Map one field", "Expand the objects, and drag from field to field"},
	{"Link another output", "Expand the object to see all its outputs"},
	{"Fill a mapping group", "Drop a field on its heading, or on a grey row"},
	{"Open a subflow", "Double-click its body"},
	{"Build with the keyboard", "Type on the canvas to add an object after the selected one"},
	{"Link with the keyboard", "Press Menu or Shift+F10, and choose Link From"},
	{"Map with the keyboard", "Select a field with Ctrl+Shift+], and press Ctrl+M"},
	{"Insert an object", "Drop it on a link"},
	{"Follow a field", "Click its row; F2 renames it everywhere"},
	{"Trace a row, or act on a column", "Right-click it in the preview"},
	{"Select several", "Drag over the background, or click with Shift"},
	{"Move", "Drag, or press the arrow keys"},
	{"Pan", "Turn the wheel, or drag with Space or the middle button"},
	{"Zoom", "Turn the wheel with Ctrl"},
}

func (d *designer) showHelp() {
	rows := kit.Column(9, kit.Inset(0, 0, 4, 0, kit.NewTitle("Pointer and keys")))
	for _, gesture := range gestures {
		rows.Add(kit.Row(0, kit.Sized(210, 0, kit.NewText(gesture[0], assets.Ink)), kit.NewText(gesture[1], assets.Muted)))
	}
	kit.ShowReport(d.window, kit.Pad(20, 20, rows), fyne.Size{})
}

func (d *designer) showAbout() {
	kit.Tell(d.window, "About Sluice", "Sluice is a designer for dataflows, and the engine that runs them. It is free software under the MIT licence.\n\n"+
		"The window is drawn with Fyne, in the typeface Inter (SIL Open Font License).")
}
