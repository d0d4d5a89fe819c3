package properties

import (
	"sluice/assets"
	"sluice/dataflow/component"
)

// ToneOf returns the colour of a kind's objects: that of a source if they only bring records, and of a destination if they only take them.
func ToneOf(kind *component.Kind) assets.Tone { return ToneWith(kind, component.Ports{}) }

// ToneWith is ToneOf for an object with those ports.
func ToneWith(kind *component.Kind, ports component.Ports) assets.Tone {
	switch {
	case kind.GroupWith(ports) == component.Sources, kind.Name == component.SubflowInput:
		return assets.Source
	case kind.IsEnd():
		return assets.Destination
	}
	return assets.Transformation
}
