package ui

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize"

	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/ui/kit"
	"sluice/ui/recovery"
)

// keepDrafts has unsaved flows kept in a folder from now on, and offers those that were left there.
func (d *designer) keepDrafts(folder string) {
	d.draftFolder = folder
	d.drafts = recovery.NewStore(folder, func(err error) {
		fyne.Do(func() {
			d.floating.refuse(d.page, fmt.Errorf("unsaved work cannot be kept for recovery, so save often: %w", err))
		})
	})
	d.offerDrafts(func() {})
}

// keepDraft follows a change of the document.
func (e *editor) keepDraft() {
	if e.doc.Unsaved() {
		e.keep(e.flow())
	} else {
		e.dropDraft()
	}
}

// keepPending keeps the edits of an open dialog or note too, whenever they differ from the last, until pending returns nil.
func (e *editor) keepPending(pending func() *dataflow.Flow, last *dataflow.Flow) {
	e.keeper.After(time.Second, func() {
		flow := pending()
		if flow == nil {
			e.keepDraft()
			return
		} else if !flow.Equal(last) {
			e.keep(flow)
		}
		e.keepPending(pending, flow)
	})
}

func (e *editor) keep(flow *dataflow.Flow) {
	if e.designer.drafts == nil {
		return
	}
	saved, path, folder, now := e.onDisk, e.doc.Path(), e.folder, time.Now()
	e.designer.drafts.Keep(e.number, func() recovery.Draft {
		if path == "" { // the next start may have another working directory
			flow = withPaths(flow, absoluteFrom(folder))
		}
		return recovery.Draft{Path: path, Text: textToKeep(flow), Saved: textToKeep(saved), Time: now}
	})
}

func (e *editor) dropDraft() {
	if e.designer.drafts != nil {
		e.designer.drafts.Keep(e.number, nil)
	}
}

func (d *designer) recoverWork() {
	d.offerDrafts(func() { kit.Tell(d.window, "Nothing to recover", "No unsaved work was left behind.") })
}

func (d *designer) offerDrafts(otherwise func()) {
	inBackground(func() ([]*recovery.Remains, error) { return recovery.Find(d.draftFolder), nil }, func(all []*recovery.Remains, _ error) {
		if len(all) == 0 {
			otherwise()
			return
		}
		var lines []string
		for _, left := range all {
			for _, draft := range left.Drafts {
				lines = append(lines, titleOf(draft.Path)+", edited "+humanize.Time(draft.Time))
			}
		}
		each := func(do func(*recovery.Remains)) func() {
			return func() {
				for _, left := range all {
					do(left)
				}
			}
		}
		later := each((*recovery.Remains).Leave)
		question := kit.Ask(d.window, "Recover unsaved work?", "Sluice ended before these were saved. Recovering opens them, and changes no file.\n\n"+strings.Join(lines, "\n"),
			kit.Answer{Label: "Discard", Look: kit.Danger, Chosen: each(d.drafts.Adopt)}, kit.Answer{Label: "Later", Chosen: later},
			kit.Answer{Label: "Recover", Look: kit.Primary, Chosen: each(d.recover)})
		question.OnCancel = func() { question.Close(); later() }
	})
}

func (d *designer) recover(left *recovery.Remains) {
	var failed error
	for _, draft := range left.Drafts {
		failed = errors.Join(failed, d.openDraft(draft))
	}
	if failed != nil {
		left.Leave()
		kit.Tell(d.window, "Cannot recover everything", kit.Sentence(failed.Error())+"\n\nThe work stays in "+d.draftFolder+".")
		return
	}
	d.drafts.Adopt(left)
}

// openDraft opens a draft as an edit of what its file held. Beside other edits of that file, it opens without one.
func (d *designer) openDraft(draft recovery.Draft) error {
	flow, err := dataflow.Parse([]byte(draft.Text))
	if err != nil {
		return fmt.Errorf("%s: %w", titleOf(draft.Path), err)
	} else if problems := job.Vet(flow); len(problems) > 0 {
		return fmt.Errorf("%s: %w", titleOf(draft.Path), job.Problems(problems))
	}
	if other := d.editorOf(draft.Path); draft.Path != "" && other != nil {
		if other.doc.Unsaved() || other.running() {
			flow, draft.Path = withPaths(flow, absoluteFrom(filepath.Dir(draft.Path))), ""
		} else {
			d.remove(other)
		}
	}
	saved, err := dataflow.Parse([]byte(draft.Saved))
	if err != nil || draft.Path == "" {
		saved = new(dataflow.Flow)
	}
	doc := dataflow.NewDocument(draft.Path, saved)
	e := d.add(doc)
	e.commit("Recover", flow)
	e.frame()
	return nil
}
