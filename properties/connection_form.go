package properties

// This file has the form that adds or changes one connection.

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/probe"
	"sluice/dataflow/job"
	"sluice/preview"
	"sluice/ui/kit"
)

// A connectionEdit says what the form starts with.
type connectionEdit struct {
	old            connect.Entry
	name, password string
	family         connect.Family // "" for any
	// inline offers to keep only the address, in the flow, and asAddress starts with that.
	inline, asAddress bool
	done              func(connect.Connection)
}

// Where a connection is kept, and where its password is.
const (
	forAll, besideFlow, inFlow        = "user", "folder", "flow"
	inKeyring, inVariable, untilClose = "keyring", "variable", "memory"
)

type connectionForm struct {
	*form
	connectionEdit
	outer     *desk
	providers []connect.Provider
	values    dataflow.Value
	settings  []component.Setting

	tester  kit.Latest
	testing bool
	test    *kit.Button
	status  *note
}

func (d *desk) editConnection(e connectionEdit) {
	if errors.Is(e.old.Err, connect.ErrPassword) { // which OK then moves out of the file
		address, password := connect.CutPassword(e.old.Book.Addresses[e.old.Name])
		found, _ := connect.Parse(address)
		found.Name = e.old.Name
		e.old.Connection, e.password = found.In(filepath.Dir(e.old.Book.Path)), password
	}
	c := &connectionForm{form: (&desk{window: d.window, folder: d.folder}).newForm(), connectionEdit: e, outer: d, status: newNote()}
	c.providers = slices.DeleteFunc(slices.Clone(connect.Providers), func(p connect.Provider) bool { return e.family != "" && p.Family != e.family })
	c.declare()
	c.start()
	before := c.values
	c.addSlots(c.settings, c.settings, func() dataflow.Value { return c.values }, func(i int) slot {
		s := c.settings[i]
		return slot{Setting: s, narrow: s.Key != "File", hidden: func() bool { return !c.needs(s.Key) }, get: func() dataflow.Value { return c.values.Get(s.Key) }, store: func(v dataflow.Value) {
			c.values, c.problems = c.values.With(s.Key, v), nil
			c.endTest("", assets.Muted)
		}}
	})
	password := focusables(c.editors["password"])[0].(*entry)
	password.Password = true
	c.syncs = slices.Insert(c.syncs, 0, c.propose)
	c.syncs = append(c.syncs, func() {
		if read, _ := c.read(); e.old.User != "" && read.User == e.old.User && read.HostPort() == e.old.HostPort() {
			password.setPlaceholder("Unchanged")
		}
	})
	help := newNote()
	help.most, c.explain = 2, func(text string) { help.set(text, assets.Muted) }
	c.test = kit.NewButton("", kit.Outlined, c.toggleTest)
	c.add(editor{CanvasObject: kit.Inset(4, 0, 0, 0, kit.Row(12, kit.Sized(140, 0, c.test), kit.Grow(c.status)))})
	c.endTest("", assets.Muted)
	var saved connect.Connection
	title := "Connection"
	if e.old.Scheme == "" {
		title = "New connection"
	}
	c.showSaving(dialog{
		title: title, verb: "OK", size: fyne.NewSize(780, 530), help: help,
		edited: func() bool { return !c.values.Equal(before) }, cancelled: c.tester.Cancel,
		accepted: func() {
			e.done(saved)
			d.shelfChanged()
		},
	}, func() func(context.Context) error {
		var ok bool
		if saved, ok = c.complete(true); !ok {
			return nil
		}
		c.endTest("Saving…", assets.Muted)
		return c.saving(saved)
	}, c.tellUnsaved)
}

// complete shows what is wrong or missing, if anything is.
func (c *connectionForm) complete(withName bool) (connect.Connection, bool) {
	read, problems := c.read()
	if withName && c.needs("name") {
		err := connect.CheckName(read.Name)
		if slices.ContainsFunc(c.outer.entries, func(e connect.Entry) bool {
			return e.Name == read.Name && e.Own == (c.text("keep") == forAll) && (e.Name != c.old.Name || e.Own != c.old.Own)
		}) {
			err = errors.New("there is one of that name already")
		} else if read.Name == "" {
			err = errors.New("it needs a name")
		}
		if err != nil {
			problems = slices.Insert(problems, 0, job.Problem{Level: component.Invalid, Setting: "name", Cause: err.Error()})
		}
	}
	if c.problems = problems; len(problems) > 0 {
		c.endTest("", assets.Muted)
		c.focus(c.editors[problems[0].Setting])
	}
	return read, len(problems) == 0
}

func (c *connectionForm) endTest(text string, tone assets.Tone) {
	c.tester.Cancel()
	c.testing, c.test.Label = false, "Test Connection"
	c.status.set(text, tone)
	c.test.Refresh()
	c.sync()
}

func (c *connectionForm) toggleTest() {
	if c.testing {
		c.endTest("The test was stopped.", assets.Muted)
		return
	}
	tested, ok := c.complete(false)
	if !ok {
		return
	}
	password := c.typedPassword()
	c.endTest("Connecting to "+tested.System()+"…", assets.Muted)
	c.testing, c.test.Label = true, "Stop"
	c.test.Refresh()
	c.tester.Go(func(ctx context.Context, post func(func())) {
		if password != "" {
			ctx = connect.Trying(ctx, password)
		}
		description, err := probe.Test(ctx, tested)
		post(func() {
			if err != nil {
				c.endTest(preview.InWindow(kit.Sentence(err.Error())), assets.Error)
			} else {
				c.endTest("Connected: "+description, assets.Success)
			}
			c.reveal(c.body.Size().Height, 1)
		})
	})
}

// saving returns the work of OK. The password comes first, as that is what may fail.
func (c *connectionForm) saving(saved connect.Connection) func(context.Context) error {
	password, secret, keep, old, folder := c.typedPassword(), c.text("secret"), c.text("keep"), c.old, c.folder
	return func(ctx context.Context) (err error) {
		if password != "" && secret == untilClose {
			saved.HoldPassword(password)
		} else if password != "" {
			err = saved.StorePassword(password)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil || keep == inFlow {
			return err
		} else if keep == forAll {
			if folder, err = connect.UserFolder(); err != nil {
				return err
			}
		}
		book, err := connect.OpenBook(folder)
		if err == nil {
			err = book.Put(saved.Name, saved)
		}
		if err == nil && old.Name == saved.Name && old.Book.Path != book.Path { // it has moved; under a new name it is a copy, as other flows use the old one
			err = old.Book.Set(old.Name, "")
		}
		return err
	}
}

func (c *connectionForm) tellUnsaved(err error) {
	if !errors.Is(err, connect.ErrNoKeyring) {
		c.endTest(kit.Sentence(err.Error()), assets.Error)
		return
	}
	c.endTest("", assets.Muted)
	switchTo := func(secret, next string) func() {
		return func() {
			c.values = c.values.With("secret", dataflow.Text(secret))
			c.sync()
			c.focus(c.editors[next])
		}
	}
	kit.Ask(c.window, "There is no keyring to keep the password in",
		"This desktop has none, or it stayed locked, so nothing was saved. Sluice can keep the password until it closes, or read it from an environment variable that you set before it starts.",
		kit.Answer{Label: "Cancel"}, kit.Answer{Label: "Use a Variable", Chosen: switchTo(inVariable, "variable")},
		kit.Answer{Label: "Keep Until Closed", Look: kit.Primary, Chosen: func() {
			switchTo(untilClose, "password")()
			c.window.Canvas().Overlays().Top().(*kit.Modal).OnAccept()
		}})
}
