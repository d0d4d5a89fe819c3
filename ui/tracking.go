package ui

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/dustin/go-humanize"

	"sluice/assets"
	"sluice/dataflow/job"
	"sluice/ui/kit"
)

// tracking is the log of a run: each phase, and below it the figures of each of its ports.
type tracking struct {
	content fyne.CanvasObject
	rows    *fyne.Container
	// Rows are kept while the same ones are listed, since figures come a few times a second.
	listed []trackedRow
	cells  [][]*kit.Text
}

type trackedRow struct {
	name string
	look trackedLook
}

type trackedLook uint8

const (
	phaseRow trackedLook = iota
	mainOutputRow
	namedOutputRow
)

func newTracking() *tracking {
	t := &tracking{rows: kit.Column(0)}
	var captions []*kit.Text
	for _, caption := range []string{"RECORDS", "BYTES", "RECORDS/S", "BYTES/S"} {
		captions = append(captions, kit.NewCaption(caption))
	}
	heading := kit.NewBox(assets.Panel, kit.Pad(14, 7, figures(kit.NewCaption("OUTPUT"), captions)))
	t.content = kit.Column(0, heading, kit.NewRule(), kit.Grow(container.NewVScroll(kit.Pad(14, 2, t.rows))))
	return t
}

func figures(name *kit.Text, cells []*kit.Text) fyne.CanvasObject {
	row := kit.Row(4, kit.Grow(name.Shrinking()))
	for _, cell := range cells {
		row.Add(kit.Sized(78, 0, cell.Trailing().Shrinking()))
	}
	return row
}

func (t *tracking) show(report *job.Report) {
	var rows []trackedRow
	var texts [][]string
	for _, phase := range report.Phases {
		state := string(phase.Status)
		if phase.Status != job.Waiting {
			state += kit.Dot + kit.Seconds(phase.Seconds) + kit.Dot + kit.Bytes(phase.Memory) + " of memory"
		}
		rows, texts = append(rows, trackedRow{fmt.Sprint("Phase ", phase.Number), phaseRow}), append(texts, []string{state})
		for _, count := range report.Ports {
			if count.Phase != phase.Number || phase.Status == job.Waiting {
				continue
			}
			row := trackedRow{count.Object, mainOutputRow}
			if count.Output != "" {
				row = trackedRow{count.Object + " / " + count.Output, namedOutputRow}
			}
			rows = append(rows, row)
			texts = append(texts, []string{humanize.Comma(count.Records), kit.Bytes(count.Bytes), humanize.Comma(count.RecordsPerSecond), kit.Bytes(count.BytesPerSecond)})
		}
	}
	if !slices.Equal(rows, t.listed) {
		t.listed, t.cells, t.rows.Objects = rows, nil, nil
		for i, row := range rows {
			t.add(row, len(texts[i]))
		}
	}
	for i, cells := range t.cells {
		for j, cell := range cells {
			cell.Text = texts[i][j]
		}
	}
}

func (t *tracking) add(row trackedRow, columns int) {
	name, cells := kit.NewText(row.name, assets.Ink), make([]*kit.Text, columns)
	for i := range cells {
		cells[i] = kit.NewText("", assets.Muted).Sized(assets.SmallSize)
	}
	t.cells = append(t.cells, cells)
	if row.look == phaseRow {
		t.rows.Objects = append(t.rows.Objects, kit.Inset(7, 0, 3, 0, kit.Row(10, name.Bold(), kit.Grow(cells[0].Shrinking()))))
		return
	}
	if cells[0].Tone = assets.Ink; row.look == namedOutputRow {
		name.Tone = assets.Muted
	}
	t.rows.Objects = append(t.rows.Objects, kit.Pad(0, 3, figures(name, cells)))
}
