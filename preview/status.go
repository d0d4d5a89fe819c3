package preview

import (
	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/ui/kit"
)

// status is the strip beside the panel's tab: a summary, a chip for messages, and Cancel.
type status struct {
	content  *fyne.Container
	summary  *kit.Text
	cancel   *kit.Button
	chip     *kit.Box
	chipText *kit.Text
}

func newStatus(cancel, showMessages func()) *status {
	s := &status{
		summary:  kit.NewText("", assets.Muted).Sized(assets.SmallSize),
		cancel:   kit.NewButton("Cancel", kit.Outlined, cancel),
		chipText: kit.NewText("", assets.Error).Sized(assets.SmallSize).Bold(),
	}
	tile := kit.NewTile(kit.Pad(14, 0, kit.Sized(0, 22, s.chipText)), showMessages)
	s.chip = kit.NewBox(assets.ErrorSoft, tile)
	s.cancel.Small, s.chip.Radius, tile.Radius = true, 11, 11
	s.content = kit.Row(14, s.summary, s.chip, s.cancel)
	return s
}

func (s *status) set(summary string, busy bool, errors, warnings int64) {
	s.summary.Text, s.cancel.Hidden, s.chip.Hidden = summary, !busy, errors+warnings == 0
	s.chipText.Text, s.chipText.Tone = worst(errors, warnings)
	s.chipText.Text += ": show"
	if s.chip.Fill = assets.WarningSoft; errors > 0 {
		s.chip.Fill = assets.ErrorSoft
	}
	s.content.Refresh()
}

// worst counts the errors or, without any, the warnings.
func worst(errors, warnings int64) (string, assets.Tone) {
	if errors > 0 {
		return kit.Count(errors, "error"), assets.Error
	}
	return kit.Count(warnings, "warning"), assets.Warning
}
