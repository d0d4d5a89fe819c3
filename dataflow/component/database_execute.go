package component

import (
	"errors"

	"sluice/dataflow"
	"sluice/dataflow/connect/database"
	"sluice/dataflow/plan"
)

var _ = declare[databaseExecute](Kind{
	Name: "database-execute", Title: "Database Execute", Group: Destinations, Page: "Statements", Inputs: []string{},
	Help:      "Runs SQL statements before or after its phase writes to that database, or once for each record, in the phase's transaction. A preview and a dry run do not run them.",
	Aliases:   []string{"sql statement", "script", "stored procedure", "ddl", "DBExecute", "DB_EXECUTE"},
	MorePorts: "With `when: each` it has an input.",
	Example: Example{
		Database: shopScript, Inputs: []string{"item,rise\nnut,0.05\n"},
		Settings: "connection: sqlite:shop.db\nwhen: each\nstatements: UPDATE items SET price = round(price + :rise, 2) WHERE name = :item",
		Result:   "id,name,price\n1,bolt,0.30\n2,nut,0.15\n3,hinge,4.00\n",
	},
})

type databaseExecute struct {
	onDatabase
	When       moment `key:"when" label:"Run them" help:"Sources read what was committed, so what they should see belongs in an earlier phase. Left out, it is each if there is a link, and else before."`
	Statements Code   `key:"statements" label:"Statements" required:"true" binds:"true" help:"In the database's SQL, between semicolons. ${name} is a parameter, and :name or :[a name] a field of the record. Both are bound as values."`
}

type moment string

func (moment) Choices() []Choice {
	return choices("", "Automatic", "before", "Before the writes", "after", "After the writes", "each", "For each record")
}

func (d databaseExecute) summary() string { return firstLine(d.Statements) }

func (d databaseExecute) ports(p *Ports, object *dataflow.Object, _ *Environment) {
	if d.When == "each" || d.When == "" && (len(object.From) > 0 || d.Statements == "") { // a new object can be linked
		p.Inputs = []string{""}
	}
}

// announce tells the phase's destinations that their tables may be yet to come.
func (d databaseExecute) announce(env *Environment) {
	if c, err := env.Connections.Find(string(d.Connection)); err == nil && d.When != "after" {
		env.Executes = append(env.Executes, c.System())
	}
}

func (d databaseExecute) lower(b *Builder) {
	db, ok := d.database(b)
	if !ok {
		return
	}
	each := len(b.ports.Inputs) > 0
	e := database.Execution{DB: db, Object: b.fullName(), Statements: sql(b, "statements", d.Statements, each, db.Script), Once: !each}
	if err := e.Check(); err != nil && !b.Failed() {
		b.Problem("statements", "%v", err)
	} else if _, err := inquire(b, db.Connection, "tables", db.Tables); err != nil && !errors.Is(err, database.ErrNoFile) {
		b.report(Problem{Level: Unwritable, Setting: "connection", Cause: err.Error()})
	}
	in, effect, fields := b.Input(""), plan.Changes, b.bound(db, "statements", e.Statements...)
	if !each {
		if in, effect = b.once(), plan.ChangesFirst; d.When == "after" {
			effect = plan.ChangesLast
		}
	}
	if b.Failed() {
		return
	}
	use := useOf(db, "the statements of "+b.object.Name, effect)
	use.Locks = e.Locks()
	b.deliverSome(in, fields, e, use)
}
