package properties

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/database"
	"sluice/dataflow/job"
	"sluice/preview"
	"sluice/ui/kit"
)

// sequences is Tools > Sequences.
type sequences struct {
	*form
	setup  Setup
	picked dataflow.Value

	db       database.DB
	counters []database.Counter
	objects  []string
	known    bool // those are the database's
	work     kit.Latest
	status   *note
	sections *fyne.Container
	adder    *kit.Button
}

// ShowSequences lists and changes the sequences of a database that the user picks.
func ShowSequences(win fyne.Window, setup Setup) {
	s := &sequences{form: newToolDesk(win, setup).newForm(), setup: setup, status: newHint("Choose the database that keeps the sequences."), sections: kit.Column(16)}
	s.adder = kit.NewButton("New sequence…", kit.Outlined, func() { s.edit(database.Counter{Next: 1, Step: 1}) }).WithIcon("add")
	var vouched *connect.Connection
	s.vouch = func(_ string, c connect.Connection) { vouched = &c }
	picker := slot{
		Setting: component.Setting{Key: "connection", Label: "Connection", Editor: component.ConnectionEditor, Family: connect.Database},
		get:     func() dataflow.Value { return s.picked }, store: func(value dataflow.Value) {
			s.picked = value
			s.choose(vouched)
			vouched = nil
		},
	}
	s.add(s.labelled(picker))
	s.add(editor{kit.Column(12, s.status, s.sections), s.list})
	s.showTool("Sequences", s.adder, s.work.Cancel)
	s.focus(s.body)
}

// choose reads the picked database. Unless the user has seen where that leads, it asks first.
func (s *sequences) choose(vouched *connect.Connection) {
	s.work.Cancel()
	entry, known := s.lookUp(s.picked.Text)
	if vouched != nil {
		entry, known = connect.Entry{Connection: *vouched}, true
	}
	read := func() {
		s.db = database.At(entry.Connection)
		s.reload(func(context.Context) error { return nil })
	}
	switch _, err := connect.Parse(s.picked.Text); {
	case !known && connect.IsAddress(s.picked.Text) && err != nil:
		s.tell(err.Error(), assets.Error)
	case !known:
		s.tell("there is no such connection", assets.Error)
	case entry.Err != nil:
		s.tell(entry.Err.Error(), assets.Error)
	case entry.Family != connect.Database:
		s.tell("that is no database", assets.Error)
	case vouched != nil:
		read()
	default:
		s.tell("not connected", assets.Muted)
		showActs(s.window, "Connect to "+entry.Name+"?", "This connection is kept beside the flow, and reads a secret of yours.", []fyne.CanvasObject{actCard(entry.Act(), nil)}, "Not Now", "Connect", read)
	}
}

func (s *sequences) tell(text string, tone assets.Tone) {
	s.known = false
	s.status.set(preview.InWindow(kit.Sentence(text)), tone)
	s.sync()
}

// reload makes a change, and then reads all anew.
func (s *sequences) reload(change func(context.Context) error) {
	db := s.db
	s.tell(fmt.Sprintf("reading %v…", db), assets.Muted)
	s.work.Go(func(ctx context.Context, post func(func())) {
		refused := change(ctx)
		counters, err := db.Counters(ctx)
		var objects []string
		if err == nil {
			objects, err = db.AnySequenceObjects(ctx)
		}
		post(func() {
			if s.setup.Recheck(); err != nil {
				s.tell(err.Error(), assets.Error)
				return
			}
			if s.status.set("", assets.Muted); refused != nil {
				s.status.set(kit.Sentence(refused.Error()), assets.Error)
			}
			s.counters, s.objects, s.known = counters, objects, true
			s.sync()
		})
	})
}

func (s *sequences) list() {
	s.adder.SetEnabled(s.known)
	if s.sections.Objects = nil; !s.known {
		return
	}
	var rows []fyne.CanvasObject
	for _, c := range s.counters {
		rows = append(rows, toolRow("sequence", c.Name, fmt.Sprintf("Next value %d  ·  step %d", c.Next, c.Step), assets.Muted,
			kit.NewLink("Change…", func() { s.edit(c) }), kit.NewLink("Remove", func() { s.remove(c) })))
	}
	s.sections.Add(toolSection("In a table", database.SequenceTable, "None yet. The first one creates the table.", rows))
	if len(s.objects) > 0 {
		s.sections.Add(toolSection("Sequence objects", "The database's own, which its SQL changes", "", []fyne.CanvasObject{kit.Pad(4, 0, kit.NewParagraph(strings.Join(s.objects, ", ")))}))
	}
}

func (s *sequences) remove(c database.Counter) {
	db := s.db
	kit.Ask(s.window, "Remove "+c.Name+"?", fmt.Sprintf("It would give %d next. Flows that use it no longer run, and Undo does not bring it back.", c.Next),
		kit.Answer{Label: "Cancel", Look: kit.Primary}, kit.Answer{Label: "Remove", Look: kit.Danger, Chosen: func() {
			s.reload(func(ctx context.Context) error { return db.SetCounter(ctx, database.Counter{Name: c.Name}) })
		}})
}

var counterSettings = []component.Setting{{Key: "name", Label: "Name"}, {Key: "next", Label: "Next value"}, {Key: "step", Label: "Step"}}

// edit adds a counter that has no name yet, or changes one.
func (s *sequences) edit(old database.Counter) {
	f, db, status := (&desk{window: s.window}).newForm(), s.db, newNote()
	before := absent.With("name", textOrAbsent(old.Name)).With("next", dataflow.Text(fmt.Sprint(old.Next))).With("step", dataflow.Text(fmt.Sprint(old.Step)))
	values, settings, name := before, counterSettings, "New sequence"
	if old.Name != "" {
		settings, name = settings[1:], old.Name
	}
	read := func() (c database.Counter, problems []job.Problem) {
		var noNext, noStep error
		c.Name = strings.TrimSpace(nameOf(values))
		c.Next, noNext = strconv.ParseInt(strings.TrimSpace(values.Get("next").Text), 10, 64)
		c.Step, noStep = strconv.ParseInt(strings.TrimSpace(values.Get("step").Text), 10, 64)
		refuse := func(wrong bool, key, cause string) {
			if wrong {
				problems = append(problems, job.Problem{Level: component.Invalid, Setting: key, Cause: cause})
			}
		}
		refuse(c.Name == "", "name", "it needs a name")
		refuse(old.Name == "" && slices.ContainsFunc(s.counters, func(other database.Counter) bool { return other.Name == c.Name }), "name", "that name is taken")
		refuse(noNext != nil, "next", "write a whole number")
		refuse(noStep != nil || c.Step == 0, "step", "write a whole number, not 0")
		return c, problems
	}
	f.addSettings(settings, settings, func() dataflow.Value { return values }, func(key string, value dataflow.Value) {
		values, f.problems = values.With(key, value), nil
		status.set("", assets.Muted)
		if c, problems := read(); old.Name != "" && problems == nil && c.Next != old.Next && (c.Next < old.Next) == (old.Step > 0) {
			status.set("It may then give numbers that it has given before.", assets.Warning)
		}
		f.sync()
	})
	f.add(editor{CanvasObject: status})
	f.showSaving(dialog{
		title: name, verb: "OK", size: fyne.NewSize(620, 240), edited: func() bool { return !values.Equal(before) },
		accepted: func() { s.reload(func(context.Context) error { return nil }) },
	}, func() func(context.Context) error {
		var c database.Counter
		c, f.problems = read()
		if f.sync(); f.problems != nil {
			return nil
		}
		return func(ctx context.Context) error { return setUnlessMoved(ctx, db, old, c) }
	}, func(err error) {
		status.set(kit.Sentence(err.Error()), assets.Error)
		f.sync()
	})
}

// setUnlessMoved does not put back the numbers that a run has taken since the dialog read the counter.
func setUnlessMoved(ctx context.Context, db database.DB, old, c database.Counter) error {
	now, err := db.Counters(ctx)
	if at := slices.IndexFunc(now, func(other database.Counter) bool { return other.Name == c.Name }); at >= 0 && c.Next == old.Next {
		c.Next = now[at].Next
	}
	if err != nil {
		return err
	}
	return db.SetCounter(ctx, c)
}
