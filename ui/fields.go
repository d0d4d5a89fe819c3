package ui

// This file has what the window does with a selected field: it shows its lineage, and renames it.

import (
	"context"
	"errors"
	"strings"

	"sluice/canvas"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
)

// FieldSelected implements canvas.Owner.
func (e *editor) FieldSelected(field canvas.FieldAt) {
	lit := canvas.Highlight{Fields: []canvas.FieldAt{field}}
	if e.job != nil && e.job.Flow.SameWork(e.flow()) { // or else the next check does it
		lineage := e.job.Lineage
		if field.Input {
			lineage = e.job.InputLineage
		}
		for _, at := range lineage(field.Object, field.Port, field.Field) {
			lit.Fields = append(lit.Fields, canvas.FieldAt{Anchor: canvas.Anchor{Object: at.Object, Port: at.Port, Field: at.Field}, Input: at.Input})
		}
	}
	e.view.Board.Highlight(lit)
}

// selectNextField moves along the fields of the selected object, which it expands.
func (e *editor) selectNextField(step int) {
	board, object := e.view.Board, e.selected()
	if !e.flow().Canvas[object].Expanded {
		e.expand(true, object)
	}
	chosen, _ := board.SelectedField()
	if fields := board.FieldsOf(object); len(fields) > 0 {
		next := stepAlong(fields, chosen, step)
		board.Camera.Reveal(board.NameArea(next))
		board.SelectField(next)
	}
}

func (e *editor) editName(of canvas.FieldAt, name string, rename func(to string) error) {
	e.view.Edit(func() canvas.Rect { return e.view.Board.NameArea(of) }, name, false, func(text string) bool {
		if to := strings.TrimSpace(text); to != name {
			if err := rename(to); err != nil {
				e.Refused(err)
				return false
			}
		}
		return true
	})
}

// renameMapped changes the name under which a mapped field arrives.
func (e *editor) renameMapped(field canvas.Anchor) {
	e.editName(canvas.FieldAt{Anchor: field, Input: true}, field.Field, func(to string) error {
		flow, err := withMappedName(e.flow(), e.ports(field.Object), field, to)
		if err == nil {
			e.commitAndFollow("Rename", flow, field.Object)
		}
		return err
	})
}

func withMappedName(flow *dataflow.Flow, ports component.Ports, field canvas.Anchor, to string) (renamed *dataflow.Flow, err error) {
	for _, input := range alike(ports, field.Port) {
		if flow, err = flow.RenameMapped(field.Object, input, field.Field, to); err != nil {
			return nil, err
		}
	}
	return flow, nil
}

// renameField renames any field, with all its later uses.
func (e *editor) renameField(field canvas.FieldAt) {
	e.editName(field, field.Field, func(to string) error {
		if to == "" {
			return errors.New("a field needs a name")
		}
		var renamed []job.Renamed
		e.workOut(func(ctx context.Context, flow *dataflow.Flow, options job.Options) (edited *dataflow.Flow, err error) {
			edited, renamed, err = newRenaming(ctx, flow, options, field, to).best()
			return edited, err
		}, func(edited *dataflow.Flow) {
			e.commit("Rename Field", e.withNewPlaced(edited))
			e.sayRenamed(renamed)
		})
		return nil
	})
}
