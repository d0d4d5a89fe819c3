package properties

// This file tells what the user sets up in a wizard, which needs no question, from what came with the flow.

import (
	"context"
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/connect"
	"sluice/dataflow/format"
	"sluice/dataflow/job"
	"sluice/dataflow/trust"
	"sluice/ui/kit"
)

// A Setup is what a dialog has of its flow's tab. Without Options.Trusts, nothing is trusted.
type Setup struct {
	job.Options
	// Grant trusts the flow with more.
	Grant func(acts ...string)
	// Recheck hears of a change outside the flow: to a connection, a sequence or a model.
	Recheck func()
}

type vouching struct {
	setup  Setup
	banner *kit.Banner
	// vouched is what the wizard may do besides. Only OK hands any of it to the flow.
	vouched *trust.Grants
	// chosen has the act of each connection that the user has picked, by its setting.
	chosen map[string]string
	// own is what the last check was refused, though the user has typed it. wasTrusted says that the object opened in working order, and so with all the trust that it needs.
	own        []string
	wasTrusted bool
}

func (w *wizard) setUpTrust(setup Setup) {
	w.vouching = vouching{setup: setup, banner: kit.NewBanner(), vouched: trust.Of(""), chosen: map[string]string{}}
	w.banner.Radius = 6
	vouched := w.vouched
	w.options.Trusts = func(act string) bool { return vouched.Trusts(act) || setup.Trusts != nil && setup.Trusts(act) }
	w.vouch = func(key string, c connect.Connection) {
		if !c.IsLocal() {
			w.chosen[key] = c.Act()
			vouched.Grant(c.Act())
		}
	}
	w.reshelved = w.recheck
}

func (w *wizard) recheck() {
	w.options.Proposals.Forget()
	w.setup.Recheck()
	w.check(0)
}

// isOwn reports whether a problem asks for a command or a server's path that the user has typed here.
func (w *wizard) isOwn(p job.Problem) bool {
	d, key := w.draft, p.Setting
	switch {
	case p.Asks == "" || p.Object != d.object.Name || p.Inside != "":
		return false
	case key == "connection" && component.IndexOf(d.declared, key) < 0:
		server, _ := format.CutServer(d.settings.Get("path").Text)
		before, _ := format.CutServer(d.object.Settings.Get("path").Text)
		_, name, _ := strings.Cut(server, "://")
		return server != "" && server != before && !component.HasParameter(server) && w.isPlain(name)
	case key == "command" || key == "script":
		return w.wasTrusted || d.object.Settings.Get("command").Text+d.object.Settings.Get("script").Text == ""
	}
	return false
}

func (w *wizard) ownActs(checked *job.Job) []string {
	return actsOf(slices.DeleteFunc(slices.Clone(checked.Problems), func(p job.Problem) bool { return !w.isOwn(p) }))
}

// offerConsent follows a check. What the user types is tried only on request, as half a command or host is another one.
func (w *wizard) offerConsent(checked *job.Job) {
	w.wasTrusted = w.wasTrusted || !w.draft.edited() && !slices.ContainsFunc(checked.Problems, func(p job.Problem) bool { return p.Level > component.Unwritable })
	w.problems = slices.DeleteFunc(w.problems, func(p job.Problem) bool { return p.Asks != "" || p.Model != "" })
	if w.own = w.ownActs(checked); len(w.own) > 0 {
		w.banner.Offer("run", "For a result here, Sluice needs to "+w.own[0], "Try It", func() {
			w.vouched.Grant(w.own...)
			w.check(0)
		})
		return
	}
	defer func() {
		if surface := w.window.Canvas(); w.banner.Hidden && (w.banner.HasKeys() || surface.Focused() == nil) && surface.Overlays().Top() == w.modal {
			surface.Focus(w.modal)
		}
	}()
	OfferConsent(w.banner, checked.Problems, func(asking []job.Problem) {
		AskTrust(w.window, asking, "Trust", func(acts []string) {
			w.setup.Grant(acts...)
			w.check(0)
		})
	}, func(missing job.Problem) {
		offer := ModelOffer{Model: missing.Model, Downloaded: w.recheck}
		if missing.Object == w.draft.object.Name && missing.Inside == "" {
			offer.InFolder = func(path string) {
				w.draft.settings = WithModelFolder(w.draft.settings, w.folder, path)
				w.changed()
			}
		}
		OfferModel(w.window, offer)
	})
}

// grantOwn hands the flow what the user has set up, on OK. If the last edit was not checked yet, the rest follows later.
func (w *wizard) grantOwn(edited *dataflow.Flow) {
	grant := func(checked *job.Job, acts ...string) {
		if checked != nil {
			acts = slices.Concat(acts, w.ownActs(checked), slices.DeleteFunc(checked.Acts(), func(act string) bool { return !w.vouched.Trusts(act) }))
		}
		if len(acts) > 0 {
			w.setup.Grant(acts...)
		}
	}
	if chosen := slices.Collect(maps.Values(w.chosen)); w.current {
		grant(w.checked, chosen...)
	} else if grant(nil, chosen...); w.draft.edited() {
		options := w.optionsFor(edited)
		go func() {
			checked := job.Check(context.Background(), edited, options)
			fyne.Do(func() { grant(checked) })
		}()
	}
}

// holdsPassword reports whether some text in a value is an address with one.
func holdsPassword(v dataflow.Value) bool {
	return connect.Hide(v.Text) != v.Text || slices.ContainsFunc(v.Items, holdsPassword) ||
		slices.ContainsFunc(v.Entries, func(e dataflow.Entry) bool { return holdsPassword(e.Value) })
}

const noPasswords = "A flow never holds a password. Take it out of the address, and keep it with a connection under Tools > Connections."

// refusesPassword tells of one that the user has typed, and goes to it.
func (w *wizard) refusesPassword() bool {
	d := w.draft
	at := slices.IndexFunc(d.declared, func(s component.Setting) bool {
		return holdsPassword(d.written(d.settings).Get(s.Key)) && d.differs([]component.Setting{s})
	})
	if at >= 0 {
		w.showSetting(d.declared[at].Key)
		kit.Ask(w.window, d.declared[at].Label+" has a password in it", noPasswords, kit.Answer{Label: "Keep Editing", Look: kit.Primary})
	}
	return at >= 0
}
