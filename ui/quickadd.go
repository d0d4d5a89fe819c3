package ui

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/properties"
	"sluice/ui/kit"
)

// offerKinds opens a search box at a point of the diagram, for the kinds that fit.
func (e *editor) offerKinds(at canvas.Point, placeholder, typed string, fits func(*component.Kind) bool, add func(*component.Kind)) {
	f := &finder{designer: e.designer, search: func(query string) (offers []offer) {
		all := search(query, e.designer.groups())
		if e.canWrite() { // a destination can follow the selection, and the source of the same title cannot
			slices.SortStableFunc(all, func(a, b find) int {
				return cmp.Or(a.rank-b.rank, min(len(firstPorts(b.kind).Inputs), 1)-min(len(firstPorts(a.kind).Inputs), 1))
			})
		}
		for _, found := range all {
			if kind := found.kind; fits(kind) {
				detail := strings.TrimPrefix(found.alias+kit.Dot+singular(kind.Group), kit.Dot)
				offers = append(offers, offer{kind.Name, properties.ToneOf(kind), shortTitle(kind), detail, func() { add(kind) }})
			}
		}
		return offers
	}}
	on, size := e.view.Board.Camera.ToScreen(at), e.view.Size()
	f.show(kit.PlaceOf(e.view).AddXY(min(max(on.X, 8), size.Width-finderWidth), min(max(on.Y, 8), size.Height-40)), placeholder, typed)
}

func firstPorts(kind *component.Kind) component.Ports { return kind.Ports(nil, &dataflow.Object{}) }
func hasInput(kind *component.Kind) bool              { return len(firstPorts(kind).Inputs) > 0 }
func hasOutput(kind *component.Kind) bool {
	return !kind.IsEnd() && len(firstPorts(kind).Results()) > 0
}

// Typed implements canvas.Owner: it offers to add an object after the selected one, or in the selected link.
func (e *editor) Typed(text string) {
	board := e.view.Board
	if link, isLink := board.SelectedLink(); isLink && !link.IsMapping() {
		between := canvas.Rect{Min: board.Bounds(link.From.Object).Min, Max: board.Bounds(link.To.Object).Min}.Centre()
		fits := func(kind *component.Kind) bool { return hasInput(kind) && hasOutput(kind) }
		e.offerKinds(between, "Insert in the link", text, fits, func(kind *component.Kind) { e.addInto(link, kind, between.Snapped()) })
		return
	}
	at, placeholder := e.cornerOfView(), "Add an object"
	if e.canWrite() {
		at, placeholder = board.Bounds(e.selected()).Min.Add(canvas.Point{X: canvas.ColumnStep}), "Add after "+e.selected()
	}
	e.offerKinds(at, placeholder, text, func(*component.Kind) bool { return true }, e.addNearby)
}

// LinkToNew implements canvas.Owner.
func (e *editor) LinkToNew(end canvas.FieldAt, at canvas.Point) {
	const portDepth = 43 // of a box's first ports
	place, fits, placeholder := at.Sub(canvas.Point{Y: portDepth}), hasInput, "Add after "+end.Object
	if end.Input {
		place.X, fits, placeholder = place.X-canvas.BoxWidth, hasOutput, "Add before "+end.Object
	}
	if end.Input && (end.Field != "" || slices.Contains(e.ports(end.Object).Groups, end.Port)) {
		e.Refused(errors.New("a field is fed by another field; let go on one"))
		return
	}
	e.offerKinds(at, placeholder, "", fits, func(kind *component.Kind) {
		flow, name := e.withNew(kind, e.view.Board.FreePlace(place))
		link := canvas.Link{From: end.Anchor, To: canvas.Anchor{Object: name}}
		if ports := firstPorts(kind); end.Input {
			link = canvas.Link{From: canvas.Anchor{Object: name, Port: ports.Outputs[0]}, To: end.Anchor}
		} else {
			link.To.Port = ports.Inputs[0]
		}
		flow, err := flow.UnmapAll(link.To.Object, link.To.Port).Link(portOf(link.From), link.To.Object, link.To.Port)
		if field := link.From.Field; err == nil && field != "" {
			flow, err = flow.MapField(name, dataflow.Mapping{To: field, Field: field, Input: link.To.Port})
		}
		if err != nil { // an object has gone meanwhile
			e.Refused(err)
			return
		}
		e.commit("Add", e.showingFields(flow, link))
		e.reveal(name)
	})
}
