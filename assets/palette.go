// Package assets is how Sluice looks: its colours, fonts and icons, and the
// theme that gives them to Fyne's own widgets.
package assets

import (
	"fmt"
	"image/color"
)

// A Tone is a colour by its purpose, with a value for light and one for dark.
type Tone uint8

// The zero Tone is Clear.
const (
	Clear Tone = iota

	Ink    // text
	Muted  // captions, types, hints
	Faint  // what is disabled
	OnFill // text on Accent, Error or an object's header

	Surface // cards, grids, dialogs
	Panel   // side bars, headers of grids
	Canvas  // behind the diagram
	Border  // around inputs and cards
	Rule    // between rows
	Hover   // laid over whatever the pointer is on
	Shadow
	Scrim // behind a dialog
	Veil  // over a panel whose figures are out of date

	Accent
	AccentSoft // behind what is selected
	Error
	ErrorSoft
	Warning
	WarningSoft
	WarningTrack // the unfilled part of a bar
	Success

	Source
	Transformation
	Destination
	Link
	FieldLink
	GridDot
)

// palette holds each tone as 0xRRGGBBAA, for light and for dark.
var palette = [...][2]uint32{
	Ink:    {0x1D2433FF, 0xE6E9F0FF},
	Muted:  {0x687185FF, 0x9AA3B5FF},
	Faint:  {0xA9B0BEFF, 0x636C7EFF},
	OnFill: {0xFFFFFFFF, 0xFFFFFFFF},

	Surface: {0xFFFFFFFF, 0x222733FF},
	Panel:   {0xF8F9FBFF, 0x1C202AFF},
	Canvas:  {0xF4F6F9FF, 0x15181FFF},
	Border:  {0xDCE1E9FF, 0x394152FF},
	Rule:    {0xE9ECF1FF, 0x2E3442FF},
	Hover:   {0x1D243310, 0xFFFFFF14},
	Shadow:  {0x1D243326, 0x00000070},
	Scrim:   {0x1D243359, 0x000000A0},
	Veil:    {0xF8F9FBB0, 0x1C202AB0},

	Accent:       {0x2F6FEDFF, 0x5089F5FF},
	AccentSoft:   {0xE8EFFDFF, 0x263757FF},
	Error:        {0xD5333BFF, 0xF2686EFF},
	ErrorSoft:    {0xFDEEEEFF, 0x40272EFF},
	Warning:      {0xB26A00FF, 0xE5A43BFF},
	WarningSoft:  {0xFCF3E1FF, 0x3D3322FF},
	WarningTrack: {0xF0D7ABFF, 0x75592AFF},
	Success:      {0x1A8754FF, 0x43C088FF},

	Source:         {0x1F9D63FF, 0x239A65FF},
	Transformation: {0x7451D6FF, 0x8868E4FF},
	Destination:    {0x2474D8FF, 0x3582E0FF},
	Link:           {0x98A1B3FF, 0x707A8FFF},
	FieldLink:      {0xB7A6E8FF, 0x7565ABFF},
	GridDot:        {0xDBE0E8FF, 0x2A303CFF},
}

// Color returns the tone's value in the present theme. Ask again in Refresh.
func (t Tone) Color() color.NRGBA { return t.in(IsDark()) }

// Alpha returns the tone's value, with another opacity.
func (t Tone) Alpha(alpha uint8) color.NRGBA { return withAlpha(t.Color(), alpha) }

// Hex returns the tone's value as SVG writes it, without its opacity.
func (t Tone) Hex() string {
	value := t.Color()
	return fmt.Sprintf("#%02x%02x%02x", value.R, value.G, value.B)
}

func withAlpha(value color.NRGBA, alpha uint8) color.NRGBA {
	value.A = alpha
	return value
}

func (t Tone) in(dark bool) color.NRGBA {
	value := palette[t][0]
	if dark {
		value = palette[t][1]
	}
	return color.NRGBA{R: uint8(value >> 24), G: uint8(value >> 16), B: uint8(value >> 8), A: uint8(value)}
}
