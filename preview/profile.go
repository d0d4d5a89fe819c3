package preview

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/dustin/go-humanize"

	"sluice/assets"
	"sluice/dataflow/column"
	"sluice/dataflow/job"
	"sluice/dataflow/profile"
	"sluice/ui/kit"
)

func cellOf(value profile.Value) job.Cell { return job.Cell{Text: value.Text} }

// ShowProfile opens all that is known of a selected column. evenOut is offered for its lookalikes.
func ShowProfile(window fyne.Window, s Selection, evenOut func()) {
	var modal *kit.Modal
	of, body := *s.Profile, kit.Column(14)
	body.Add(kit.Row(28, figure("Rows", humanize.Comma(of.Records)), figure("Null", humanize.Comma(of.Nulls)+"  ("+share(of.Nulls, of.Records)+")"),
		figure("Distinct", approximately(of)+humanize.Comma(of.Distinct))))
	if s.Field.Type.Kind == column.Text && of.Nulls < of.Records {
		body.Objects[0].(*fyne.Container).Add(figure("Length", lengths(of)))
	}
	if of.Least != "" || of.Greatest != "" {
		body.Add(figure("Range", spelled(of.Least, s.Field)+"  to  "+spelled(of.Greatest, s.Field)))
	}
	if len(of.Lookalikes) > 0 {
		fix := kit.NewButton("Even Out the Spelling", kit.Outlined, func() { modal.Close(); evenOut() }).Smaller()
		sets := kit.Column(4, kit.Row(8, kit.NewIcon("warning", assets.Warning), kit.Grow(kit.NewText("These differ only in case, spaces or accents", assets.Ink).Bold().Shrinking()), fix))
		for _, set := range of.Lookalikes {
			var words []string
			for _, value := range set {
				words = append(words, spelled(value.Text, s.Field)+" ("+humanize.Comma(value.Records)+")")
			}
			sets.Add(kit.NewText(strings.Join(words, kit.Dot), assets.Ink).Sized(assets.SmallSize).Shrinking())
		}
		card := kit.NewBox(assets.WarningSoft, kit.Pad(12, 10, sets))
		card.Radius = 8
		body.Add(card)
	}
	body.Add(bars(of, s.Field))

	scope := "all rows"
	if s.Cut {
		scope = "the first " + kit.Count(of.Records, "row") + " only"
	}
	name := kit.NewTitle(kit.Fit(s.Field.Name, 300, assets.TitleSize, bold))
	heading := kit.Row(10, name, kit.Grow(kit.NewText(s.Field.Type.Kind.String()+kit.Dot+s.Port.String()+kit.Dot+scope, assets.Muted).Shrinking()))
	content := kit.Inset(0, 24, 16, 24, body)
	modal = kit.ShowReport(window, kit.Column(0, kit.Inset(18, 24, 14, 24, heading), kit.Grow(container.NewVScroll(content))), fyne.NewSize(620, content.MinSize().Height+114))
}

func figure(caption, value string) fyne.CanvasObject {
	return kit.Column(2, kit.NewCaption(caption), kit.NewText(kit.Fit(value, 560, assets.TextSize, plain), assets.Ink))
}

// spelled puts text in quotes, which show its outer spaces.
func spelled(value string, field column.Field) string {
	if field.Type.Kind == column.Text {
		return column.Quote(value)
	}
	return value
}

// bars lists the commonest values, or the parts of the range.
func bars(of profile.Profile, field column.Field) fyne.CanvasObject {
	list := kit.Column(2)
	add := func(label string, records, most int64) {
		text := func(text string, width float32, tone assets.Tone) fyne.CanvasObject {
			return kit.Sized(width, 0, kit.NewText(text, tone).Sized(assets.SmallSize).Trailing())
		}
		list.Add(kit.Row(10, kit.Sized(250, 0, kit.NewText(label, assets.Ink).Sized(assets.SmallSize).Shrinking()),
			kit.Grow(kit.NewMeter(float32(records)/float32(most), assets.Accent, assets.Clear)),
			text(humanize.Comma(records), 70, assets.Ink), text(share(records, of.Records), 36, assets.Muted)))
	}
	if len(of.Commonest) > 0 {
		list.Add(kit.NewCaption("Commonest values"))
	} else if len(of.Histogram) > 0 {
		list.Add(kit.NewCaption("Values by size"))
	}
	for _, value := range of.Commonest {
		add(spelled(value.Text, field), value.Records, of.Commonest[0].Records)
	}
	for _, bin := range of.Histogram {
		if bin.Records > 0 && bin.Least == bin.Greatest {
			add(bin.Least, bin.Records, fullest(of.Histogram))
		} else if bin.Records > 0 {
			add(bin.Least+" to "+bin.Greatest, bin.Records, fullest(of.Histogram))
		}
	}
	return list
}
