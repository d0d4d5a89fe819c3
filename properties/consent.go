package properties

// This file asks whether to trust a flow.

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/dataflow/component"
	"sluice/dataflow/job"
	"sluice/dataflow/meaning"
	"sluice/ui/kit"
)

// Asking returns those of some problems that are only a lack of trust.
func Asking(problems []job.Problem) []job.Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p job.Problem) bool { return p.Asks == "" })
}

func actsOf(asking []job.Problem) (acts []string) {
	for _, p := range asking {
		if !slices.Contains(acts, p.Asks) {
			acts = append(acts, p.Asks)
		}
	}
	return acts
}

// OfferConsent shows in a banner what some problems need of the user, trust first, or hides it.
func OfferConsent(banner *kit.Banner, problems []job.Problem, review func(asking []job.Problem), download func(job.Problem)) {
	asking := Asking(problems)
	switch missing, lacks := MissingModel(problems); {
	case len(asking) > 0:
		wish := asking[0].Asks
		if more := len(actsOf(asking)) - 1; more > 0 {
			wish += fmt.Sprintf(", and %d more", more)
		}
		banner.Offer("lock", "This flow needs your trust to "+wish, "Review…", func() { review(asking) })
	case lacks:
		model, _ := meaning.Find(missing.Model)
		banner.Offer("ai-match", fmt.Sprintf("%s needs a model of %s, which is not on this machine yet", missing.Object, sizeOf(model)), "Download…", func() { download(missing) })
	default:
		banner.Hide()
	}
}

// actCard shows an act in full, below the objects that want it, if any are named.
func actCard(act string, objects []string) fyne.CanvasObject {
	text := kit.NewParagraph(act)
	text.TextStyle.Monospace = true
	wants := " want to"
	if len(objects) == 1 {
		wants = " wants to"
	}
	who := kit.Inset(8, 8, 0, 8, kit.NewCaption(strings.Join(objects, ", ")+wants).Shrinking())
	who.Hidden = len(objects) == 0
	return kit.NewCard(assets.Panel, kit.Pad(4, 0, kit.Column(0, who, text)))
}

// showActs asks something about some acts. Enter and Escape say no.
func showActs(win fyne.Window, heading, about string, cards []fyne.CanvasObject, no, yes string, agreed func()) {
	const width, mostHeight = 640, 300
	list := kit.Column(8, cards...)
	for range 2 { // text that wraps knows its height only once it has its width
		list.Resize(fyne.NewSize(width-48, list.MinSize().Height))
		list.Refresh()
	}
	scroll := container.NewVScroll(list)
	scroll.SetMinSize(fyne.NewSize(0, min(list.MinSize().Height, mostHeight)))
	more := kit.NewText("Scroll to see all of it.", assets.Warning).Sized(assets.SmallSize).Bold()
	more.Hidden = list.MinSize().Height <= mostHeight
	agree, decline := kit.NewButton(yes, kit.Danger, nil), kit.NewButton(no, kit.Primary, nil)
	modal := kit.ShowModal(win, kit.Column(0,
		title(heading), kit.Inset(2, 16, 2, 16, kit.NewParagraph(about)), kit.Grow(kit.Inset(0, 24, 16, 24, kit.Column(6, kit.Grow(scroll), more))), kit.Footer(agree, decline),
	), fyne.NewSize(width, 0))
	modal.OnAccept, decline.OnTapped, agree.OnTapped = modal.Close, modal.Close, func() {
		modal.Close()
		agreed()
	}
}

// AskTrust shows exactly what some problems ask for. trusted is called only if the user agrees.
func AskTrust(win fyne.Window, asking []job.Problem, verb string, trusted func(acts []string)) {
	var cards []fyne.CanvasObject
	acts := actsOf(asking)
	for _, act := range acts {
		var objects []string
		for _, p := range asking {
			if name := strings.TrimSuffix(p.Object+component.PathSeparator+p.Inside, component.PathSeparator); p.Asks == act && name != "" && !slices.Contains(objects, name) {
				objects = append(objects, name)
			}
		}
		cards = append(cards, actCard(act, objects))
	}
	showActs(win, "Trust this flow?", "It would act with your rights and passwords, so trust it only if you know where it comes from. "+
		"Nothing of this has happened yet. Sluice asks again if the flow wants anything else.", cards, "Not Now", verb, func() { trusted(acts) })
}

// ShowTrust lists what a flow is trusted with, and offers to take that back.
func ShowTrust(win fyne.Window, flow string, acts []string, revoke func()) {
	var cards []fyne.CanvasObject
	for _, act := range acts {
		cards = append(cards, actCard(act, nil))
	}
	if len(acts) == 0 {
		kit.Ask(win, flow+" has no trust", "Sluice asks before it connects anywhere, reads a password or runs a command.", kit.Answer{Label: "OK", Look: kit.Primary})
		return
	}
	showActs(win, "What "+flow+" may do", "You have set this up, or agreed to it. For anything else Sluice asks first.", cards, "Close", "Take Back", revoke)
}
