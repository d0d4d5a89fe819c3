package ui

// This file has the tables of counts that Job Progress and the history share.

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/dustin/go-humanize"

	"sluice/assets"
	"sluice/dataflow/history"
	"sluice/dataflow/job"
	"sluice/preview"
	"sluice/ui/kit"
)

// A figure is one cell of a table of counts.
type figure struct {
	text      string
	standsOut bool
}

// figureTable makes a heading and rows, each of a name and then of figures.
func figureTable(gap float32, captions []string, rows [][]figure) fyne.CanvasObject {
	widths := make([]float32, len(captions))
	for i, caption := range captions {
		widths[i] = kit.NewCaption(strings.ToUpper(caption)).MinSize().Width
		for _, figures := range rows {
			widths[i] = max(widths[i], fyne.MeasureText(figures[i].text, assets.SmallSize, fyne.TextStyle{Bold: true}).Width)
		}
	}
	row := func(texts []*kit.Text) *fyne.Container {
		row := kit.Row(gap, kit.Grow(texts[0].Shrinking()))
		for i, text := range texts[1:] {
			row.Add(kit.Sized(widths[i+1], 0, text.Trailing()))
		}
		return row
	}
	var heading []*kit.Text
	for _, caption := range captions {
		heading = append(heading, kit.NewCaption(strings.ToUpper(caption)))
	}
	list := kit.Column(0)
	for _, figures := range rows {
		var texts []*kit.Text
		fill := assets.Clear
		for i, f := range figures {
			text := kit.NewText(f.text, assets.Ink)
			if i > 0 {
				text.TextSize = assets.SmallSize
			}
			if f.standsOut {
				text.Tone, text.Style.Bold, fill = assets.Warning, true, assets.WarningSoft
			} else if f.text == "0" || f.text == "same" {
				text.Tone = assets.Muted
			}
			texts = append(texts, text)
		}
		list.Add(kit.NewBox(fill, kit.Pad(14, 3, row(texts))))
	}
	return kit.Column(0, kit.NewBox(assets.Panel, kit.Pad(14, 7, row(heading))), kit.NewRule(), kit.Grow(container.NewVScroll(list)))
}

func accountsTable(accounts []job.Account) fyne.CanvasObject {
	captions := []string{"Object"}
	for _, entry := range preview.Entries(job.Account{}) {
		captions = append(captions, entry.Name)
	}
	rows := make([][]figure, len(accounts))
	for i, account := range accounts {
		rows[i] = []figure{{text: account.Object}}
		for _, entry := range preview.Entries(account) {
			rows[i] = append(rows[i], figure{humanize.Comma(entry.Records), entry.Suspect && entry.Records > 0})
		}
	}
	return figureTable(18, captions, rows)
}

func changesTable(changes []history.Change, earlier string) fyne.CanvasObject {
	rows := make([][]figure, len(changes))
	for i, c := range changes {
		was := humanize.Comma(c.Was)
		if c.New {
			was = ""
		}
		rows[i] = []figure{{text: c.Port}, {text: humanize.Comma(c.Now)}, {text: was}, {c.String(), c.StandsOut()}}
	}
	return figureTable(36, []string{"Output", "Records", earlier, "Change"}, rows)
}
