package component

import (
	"slices"
	"strings"

	"sluice/dataflow/column"
	"sluice/dataflow/connect/database"
	"sluice/dataflow/plan"
)

var _ = declare[sequence](Kind{
	Name: "sequence", Title: "Sequence Generator", Group: Transformations, Page: "Sequence",
	Help:    "Numbers the records, in their order. In memory, every run starts again at the start value. In a database, each run goes on where the last one ended, and only a run uses up numbers.",
	Aliases: []string{"row number", "counter", "id", "auto increment", "SimpleSequence", "PrimitiveSequence", "SIMPLE_SEQUENCE", "PRIMITIVE_SEQUENCE"}, RecordLevel: true,
	Example: Example{
		Inputs:   []string{"item\nbolt\nnut\n"},
		Settings: "start: 50\nstep: 5",
		Result:   "item,NextVal\nbolt,50\nnut,55\n",
	},
})

type sequence struct {
	In         sequencePlace  `key:"in" label:"Kept in" default:"memory" help:"The sequences of a database table are managed under Tools > Sequences, or with sluice sequence. A sequence object is the database's own."`
	Connection ConnectionName `key:"connection" label:"Connection" family:"database" when:"in!=memory" required:"true" help:"The database that keeps it."`
	Sequence   string         `key:"sequence" label:"Sequence" when:"in!=memory" required:"true" help:"Its name there."`
	Batch      int            `key:"batch" label:"Batch size" when:"in!=memory" default:"1" help:"The fewest numbers to take at a time. Those that are left over are not given out again."`
	InMemory   bool           `key:"preview_in_memory" label:"Use a memory sequence in previews" when:"in=table" default:"true" help:"Otherwise a preview shows the numbers that a run would take now. It takes none either way."`
	Start      string         `key:"start" label:"Start value" default:"1" help:"The first record's number, in memory."`
	Step       string         `key:"step" label:"Step" default:"1" help:"What is added for each further record, in memory. It may be negative."`
	As         string         `key:"as" label:"Output field" default:"NextVal" help:"It replaces an incoming field of that name."`
}

type sequencePlace string

func (sequencePlace) Choices() []Choice {
	return choices("memory", "Memory", "table", "Database table", "object", "Sequence object")
}

func (s sequence) summary() string {
	if s.In != "memory" {
		return s.Sequence
	}
	return "from " + s.Start + " by " + s.Step
}

// prepare offers the sequences, before one is chosen.
func (s sequence) prepare(b *Builder) {
	if s.In != "memory" && s.Sequence == "" {
		if db, ok := (onDatabase{s.Connection}).database(b); ok {
			s.find(b, db)
		}
	}
}

func (s sequence) lower(b *Builder) {
	start, step := b.literal("start", column.Integer.Type(), s.Start), b.literal("step", column.Integer.Type(), s.Step)
	if !b.Failed() && (start.Value.IsNull(0) || step.Value.Values[0] == 0) {
		b.Problem("step", "a sequence needs a start, and a step other than 0")
	}
	if s.In == "memory" {
		in, number := b.rank(b.Input(""), nil)
		out, field := b.value(in, s.As, call("+", start, call("*", step, call("-", number, integer(1)))))
		b.Output("", out.With(field))
	} else if db, ok := (onDatabase{s.Connection}).database(b); ok && !b.Failed() {
		s.draw(b, db, database.Counter{Next: start.Value.Values[0], Step: step.Value.Values[0]})
	}
}

func (s sequence) draw(b *Builder, db database.DB, inMemory database.Counter) {
	stored := s.find(b, db)
	service := database.Sequence{DB: db, Object: b.fullName(), Name: s.Sequence, IsObject: s.In == "object", Batch: s.Batch, Rehearsal: inMemory}
	if s.In == "table" && !s.InMemory {
		service.Rehearsal = stored
	}
	op := plan.Call{Service: service, Layout: column.Layout{{Name: s.As, Type: column.Integer.Type()}}}
	if service.SharesTransaction() {
		op.Use = plan.Use{System: db.System(), Effect: plan.Changes, Locks: db.Locks()}
	}
	out, fields := b.ask(b.Input(""), nil, op)
	b.Output("", out.With(fields...))
}

// find offers the database's sequences, and returns the chosen one.
func (s sequence) find(b *Builder, db database.DB) (found database.Counter) {
	var names []string
	var counters []database.Counter
	var err error
	if s.In == "object" {
		names, err = inquire(b, db.Connection, "sequences", db.SequenceObjects)
	} else {
		counters, err = inquire(b, db.Connection, "counters", db.Counters)
		names = rowValues(counters, func(c database.Counter) string { return c.Name })
	}
	at := slices.IndexFunc(names, func(name string) bool {
		return name == s.Sequence || s.In == "object" && strings.EqualFold(name, s.Sequence)
	})
	switch b.Offer("sequence", names); {
	case err != nil:
		b.unreachable("connection", err)
	case at >= 0 && counters != nil:
		return counters[at]
	case at < 0 && s.Sequence != "" && b.changesBefore(db.System()) == nil:
		advice := map[sequencePlace]string{"table": "; add it under Tools > Sequences, or with sluice sequence"}[s.In]
		b.report(Problem{Level: Unreadable, Setting: "sequence", Cause: Unknown("sequence", s.Sequence, names) + advice})
	}
	return database.Counter{Next: 1, Step: 1}
}
