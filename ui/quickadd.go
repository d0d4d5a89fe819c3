package ui

import (
	"cmp"
	"errors"
	"fmt"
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
				detail := strings.TrimPrefix(found.alias+separator+singular(kind.Group), separator)
				offers = append(offers, offer{kind.Name, properties.ToneOf(kind), shortTitle(kind), detail, func() { add(kind) }})
			}
		}
		return offers
	}}
	on, size := e.view.Board.Camera.ToScreen(at), e.view.Size()
	f.show(placeOf(e.view).AddXY(min(max(on.X, 8), size.Width-finderWidth), min(max(on.Y, 8), size.Height-40)), placeholder, typed)
}

func firstPorts(kind *component.Kind) component.Ports { return kind.Ports(nil, &dataflow.Object{}) }
func hasInput(kind *component.Kind) bool              { return len(firstPorts(kind).Inputs) > 0 }
func hasOutput(kind *component.Kind) bool             { return !isEnd(kind) && len(firstPorts(kind).Results()) > 0 }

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

// addInto adds an object in the middle of a link.
func (e *editor) addInto(link canvas.Link, kind *component.Kind, at canvas.Point) {
	flow, name := e.withNew(kind, at)
	e.insertIn(flow, name, link)
}

// refusesKind returns a test of whether a new object could stand in a link.
func (e *editor) refusesKind(kind *component.Kind) func(canvas.Link) error {
	return func(link canvas.Link) error {
		flow, name := e.withNew(kind, canvas.Point{})
		_, err := e.inserted(flow, name, link)
		return asSentence(err)
	}
}

func asSentence(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(kit.Sentence(err.Error()))
}

// CanInsert implements canvas.Owner.
func (e *editor) CanInsert(object string, link canvas.Link) error {
	_, err := e.inserted(e.flow(), object, link)
	return asSentence(err)
}

// Insert implements canvas.Owner.
func (e *editor) Insert(object string, link canvas.Link, at canvas.Point) {
	e.insertIn(movedTo(e.placed(), map[string]canvas.Point{object: at}), object, link)
}

func (e *editor) insertIn(flow *dataflow.Flow, object string, link canvas.Link) {
	flow, err := e.inserted(flow, object, link)
	if err != nil {
		e.draw()
		e.Refused(err)
		return
	}
	e.commit("Insert", e.withRoomFor(flow, object, link))
	e.reveal(object)
	e.view.TakeFocus()
}

// withRoomFor moves an inserted object clear of the start of its link, and all from the link's end on clear of it.
func (e *editor) withRoomFor(flow *dataflow.Flow, object string, link canvas.Link) *dataflow.Flow {
	from, to, at := pointOf(flow.Canvas[link.From.Object]), pointOf(flow.Canvas[link.To.Object]), pointOf(flow.Canvas[object])
	places := map[string]canvas.Point{}
	if to.X > from.X && (at.X < from.X+canvas.ColumnStep-3*canvas.Grid || at.X > to.X-canvas.ColumnStep+3*canvas.Grid) {
		at.X = from.X + canvas.ColumnStep
		for name, place := range flow.Canvas {
			if shift := at.X + canvas.ColumnStep - to.X; shift > 0 && float32(place.X) >= to.X {
				places[name] = pointOf(place).Add(canvas.Point{X: shift})
			}
		}
	}
	places[object] = at
	flow = movedTo(flow, places)
	return movedTo(flow, canvas.MakeRoom(diagramOf(flow, e.job), object))
}

// inserted returns the flow with an unlinked object in the middle of a link, or why that cannot be.
func (e *editor) inserted(flow *dataflow.Flow, name string, link canvas.Link) (*dataflow.Flow, error) {
	object, target := flow.Object(name), flow.Object(link.To.Object)
	if object == nil || target == nil {
		return nil, errors.New("the object is gone")
	}
	kind, ports := component.Find(object.Kind), portsOf(object, e.job)
	if len(ports.Inputs) == 0 {
		return nil, fmt.Errorf("%s has no input, so it cannot stand in a link", name)
	} else if isEnd(kind) || len(ports.Results()) == 0 {
		return nil, fmt.Errorf("%s hands nothing on, so it cannot stand in a link", name)
	}
	for _, mapping := range target.Map {
		isOnLink := trunkOf(e.ports(target.Name), mapping.Input) == link.To.Port && mapping.From.Object == ""
		if isOnLink && (!handsOn(object, mapping.Field) || e.holder(link.From, mapping.Field) != link.From.Port) {
			return nil, fmt.Errorf("the link maps %s, which %s would not hand on; choose Link All Fields on it first", mapping.Field, name)
		}
	}
	edited, err := flow.Link(portOf(link.From), name, ports.Inputs[0])
	if err == nil {
		edited, err = edited.Link(dataflow.Port{Object: name, Output: ports.Outputs[0]}, target.Name, link.To.Port)
	}
	if err != nil {
		return nil, err
	}
	for _, reader := range edited.Objects {
		for _, mapping := range reader.Map {
			if e.isBeside(flow, reader.Name, mapping) && !e.isBeside(edited, reader.Name, mapping) {
				return nil, fmt.Errorf("%s maps %s from %s, which would no longer stand beside its link", reader.Name, mapping.Field, mapping.From)
			}
		}
	}
	return edited, nil
}

// holder returns the output that has a field which a link from a port can map: its own or, for a collection, an ancestor.
func (e *editor) holder(from canvas.Anchor, field string) string {
	if e.job == nil || e.job.Object(from.Object) == nil {
		return from.Port
	}
	return e.job.Object(from.Object).Holder(from.Port, field)
}

// isBeside reports whether a mapping comes from an object that may stand beside its link.
func (e *editor) isBeside(flow *dataflow.Flow, reader string, mapping dataflow.Mapping) bool {
	if mapping.From.Object == "" {
		return false
	}
	trunk, _ := flow.Object(reader).Link(trunkOf(portsOf(flow.Object(reader), e.job), mapping.Input))
	return standsBeside(flow, mapping.From, trunk.From) || e.isAbove(mapping.From, trunk.From)
}

// handsOn reports whether an object is sure to hand on a field that arrives.
func handsOn(object *dataflow.Object, field string) bool {
	kind, layout := component.Find(object.Kind), object.Settings.Get(component.LayoutSetting.Key).Items
	isNewRename := kind.Name == renameKind && len(object.Settings.Entries) == 0 // whose new names the map will follow
	return (kind.HandsOnFields || isNewRename) &&
		(len(layout) == 0 || slices.ContainsFunc(layout, func(row dataflow.Value) bool { return row.Get("name").Text == field }))
}
