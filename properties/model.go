package properties

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/dataflow/meaning"
	"sluice/ui/kit"
)

// This file asks whether to download a model, and then does.

// MissingModel returns the first problem that is a model yet to be downloaded.
func MissingModel(problems []job.Problem) (job.Problem, bool) {
	if i := slices.IndexFunc(problems, func(p job.Problem) bool { return p.Model != "" }); i >= 0 {
		return problems[i], true
	}
	return job.Problem{}, false
}

func sizeOf(model meaning.Model) string { return kit.Bytes(model.Size()) }

// A ModelOffer is the choices for a model that is missing. Only Downloaded must be set.
type ModelOffer struct {
	Model      string
	Downloaded func()
	// InFolder gets the folder of a model that the user has already.
	InFolder func(path string)
	// Without goes on without the model, under the label Verb.
	Without func()
	Verb    string
}

// WithModelFolder returns the settings of an AI Match that uses the model in a folder.
func WithModelFolder(settings dataflow.Value, flowFolder, path string) dataflow.Value {
	return settings.With("model", absent).With("model_folder", component.LiteralValue(NearPath(flowFolder, path)))
}

// OfferModel says what would be fetched, and fetches it once the user agrees.
func OfferModel(win fyne.Window, offer ModelOffer) {
	model, _ := meaning.Find(offer.Model)
	facts := kit.Column(6)
	for _, fact := range [][2]string{{"Model", model.Name}, {"For", model.About}, {"Size", sizeOf(model)}, {"From", model.Address()}, {"Kept in", model.Folder()}} {
		facts.Add(kit.Row(8, kit.Sized(60, 0, kit.NewCaption(fact[0])), kit.Grow(kit.NewText(fact[1], assets.Ink).Shrinking())))
	}
	var modal *kit.Modal
	var work kit.Latest
	end := func(then func()) {
		work.Cancel()
		modal.Close()
		then()
	}
	bar, status := kit.NewMeter(0, assets.Accent, assets.Rule), newNote()
	folder := kit.NewButton("Use a folder…", kit.Linked, func() {
		PickFile(win, Pick{Title: "Choose the folder of a sentence-transformers model", Folder: true}, func(path string) { end(func() { offer.InFolder(path) }) })
	})
	without, download := kit.NewButton(offer.Verb, kit.Outlined, func() { end(offer.Without) }), kit.NewButton("Download", kit.Primary, nil)
	bar.Hidden, folder.Hidden, without.Hidden = true, offer.InFolder == nil, offer.Without == nil
	tell := func(busy bool, done int64, text string, tone assets.Tone) {
		bar.Layout, bar.Hidden = kit.Meter(float32(done)/float32(model.Size())), !busy
		status.set(text, tone)
		for _, button := range []*kit.Button{folder, without, download} {
			button.SetEnabled(!busy)
		}
		modal.Refresh()
	}
	download.OnTapped = func() {
		win.Canvas().Focus(modal)
		tell(true, 0, "Connecting…", assets.Muted)
		work.Go(func(ctx context.Context, post func(func())) {
			var told time.Time
			err := model.Download(ctx, func(done int64) {
				if time.Since(told) >= 100*time.Millisecond {
					told = time.Now()
					post(func() { tell(true, done, kit.Bytes(done)+" of "+sizeOf(model), assets.Muted) })
				}
			})
			post(func() {
				if err == nil {
					end(offer.Downloaded)
					return
				}
				download.Label = "Try Again"
				tell(false, 0, kit.Sentence(err.Error()), assets.Error)
			})
		})
	}
	cancel := func() { end(func() {}) }
	modal = kit.ShowModal(win, kit.Column(0, title("Download the model for AI Match?"),
		kit.Inset(2, 16, 2, 16, kit.NewParagraph("It is fetched once, and then runs on this machine. None of your data leaves the machine, now or later.")),
		kit.Grow(kit.Inset(0, 24, 16, 24, kit.Column(10, kit.NewCard(assets.Panel, kit.Pad(12, 10, facts)), bar, status))),
		kit.Footer(folder, without, kit.NewButton("Cancel", kit.Outlined, cancel), download),
	), fyne.NewSize(720, 0))
	modal.OnCancel = cancel // and Enter, which may have been meant for something else, starts no download
}
