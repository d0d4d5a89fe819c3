package ui

// This file is where the window's checks get their options, and so their trust.

import (
	"fmt"
	"slices"

	"sluice/dataflow/connect"
	"sluice/dataflow/job"
	"sluice/dataflow/trust"
	"sluice/properties"
)

// ownOptions are those of sluice test: the flow by itself, with its parameters' defaults. All others
// start from these. A subflow's tab may also do what its caller may, as that does the same.
func (e *editor) ownOptions() job.Options {
	var all []*trust.Grants
	for at := e; ; at = at.caller().editor {
		if all = append(all, at.grants); at.caller() == nil {
			break
		}
	}
	return job.Options{Folder: e.folder, Path: e.doc.Path(), Proposals: e.proposals, Trusts: func(act string) bool {
		return slices.ContainsFunc(all, func(g *trust.Grants) bool { return g.Trusts(act) })
	}}
}

func (e *editor) setup() properties.Setup {
	return properties.Setup{Options: e.options(), Grant: e.grant, Recheck: e.designer.recheckAll}
}

func (e *editor) grant(acts ...string) {
	e.grants.Grant(acts...)
	if e.keepGrants(); slices.Contains(e.designer.editors, e) {
		e.recheck()
	}
}

// keepGrants leaves those of a flow without a file to its first save.
func (e *editor) keepGrants() {
	if path := e.doc.Path(); path != "" {
		inBackground(func() (any, error) { return nil, e.grants.Keep(path) }, func(_ any, err error) {
			if err != nil {
				e.Refused(fmt.Errorf("the trust holds only until the flow is closed: %w", err))
			}
		})
	}
}

func (e *editor) askTrust(asking []job.Problem, verb string, then func()) {
	properties.AskTrust(e.designer.window, asking, verb, func(acts []string) {
		e.grant(acts...)
		then()
	})
}

func (e *editor) showTrust() {
	inBackground(func() ([]string, error) { return e.grants.Acts(), nil }, func(acts []string, _ error) {
		properties.ShowTrust(e.designer.window, e.title(), acts, func() {
			e.grants.Revoke()
			e.grant()
		})
	})
}

// offerModel goes on, if then is set, once there is a model or the user has chosen the verb for doing without.
func (e *editor) offerModel(missing job.Problem, verb string, then func(without bool)) {
	offer := properties.ModelOffer{Model: missing.Model, Verb: verb, Without: func() { then(true) }}
	if then == nil {
		offer.Without, then = nil, func(bool) {}
	}
	offer.Downloaded = func() {
		e.designer.recheckAll()
		then(false)
	}
	if object := e.flow().Object(missing.Object); object != nil && missing.Inside == "" {
		offer.InFolder = func(path string) {
			e.commit("Properties", e.flow().WithSettings(object.Name, properties.WithModelFolder(object.Settings, e.folder, path)))
			then(false)
		}
	}
	properties.OfferModel(e.designer.window, offer)
}

// offerConsent keeps the banner above the canvas in step with the problems.
func (e *editor) offerConsent() {
	before := e.consent.Visible()
	properties.OfferConsent(e.consent, e.job.Problems,
		func(asking []job.Problem) { e.askTrust(asking, "Trust", func() {}) }, func(missing job.Problem) { e.offerModel(missing, "", nil) })
	if before != e.consent.Visible() {
		if e.content.Refresh(); before && e.consent.HasKeys() {
			e.designer.afterDialogs(e.view.TakeFocus)
		}
	}
}

// askConsentFor asks for what the preview of an object is known to lack.
func (e *editor) askConsentFor(object string) {
	upstream := e.flow().Upstream(object)
	problems := slices.DeleteFunc(slices.Clone(e.panels.listed), func(p job.Problem) bool { return !upstream[p.Object] })
	if asking := properties.Asking(problems); len(asking) > 0 {
		e.askTrust(asking, "Trust and Preview", func() {})
	} else if missing, lacks := properties.MissingModel(problems); lacks {
		e.offerModel(missing, "", nil)
	}
}

// toolSetup is that of the flow in front, if there is one.
func (d *designer) toolSetup() properties.Setup {
	if d.current != nil {
		return d.current.setup()
	}
	return properties.Setup{Recheck: d.recheckAll}
}

func (d *designer) showSequences() { properties.ShowSequences(d.window, d.toolSetup()) }

// showConnections lets the open flows that may use a connection use it as the user has changed it.
func (d *designer) showConnections() {
	properties.ShowConnections(d.window, d.toolSetup(), func(from, to connect.Connection) {
		for _, e := range d.editors {
			uses := e.job != nil && from.Name == to.Name && slices.Contains(e.job.Acts(), from.Act())
			if uses && !slices.ContainsFunc(e.job.Problems, func(p job.Problem) bool { return p.Asks == from.Act() }) {
				e.grant(to.Act())
			}
		}
	})
}
