package component

import (
	"cmp"
	"fmt"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// A Builder lowers one object. It applies the object's rule for errors to the
// operations that a kind adds through it, so no kind has to.
type Builder struct {
	env    *Environment
	kind   *Kind
	object *dataflow.Object
	ports  Ports
	// quiet and others are Request.Copy and Request.Others.
	others  []string
	quiet   bool
	phase   int
	general general
	layout  []layoutField
	// shaped says that the kind has applied the layout itself, as sources do.
	shaped bool
	// awaited is what an earlier phase writes to the path of a source.
	awaited column.Layout
	// lookedUp is the query that a lookup has prepared.
	lookedUp described
	inputs   map[string]Stream
	// divert says that records with errors are left out; caught holds them.
	divert bool
	caught []Stream
	result *Lowered
	// reported is the problems of result, each of which stands once.
	reported map[Problem]bool
	// presorted is given to the operations that follow a promise of order.
	presorted *plan.Presorted
}

// fullName is the object's name, behind those of the objects that called its flow.
func (b *Builder) fullName() string { return b.env.Prefix + b.object.Name }

// Input returns the records of an input or a mapping group. "" is the first input.
func (b *Builder) Input(name string) Stream {
	if name == "" && len(b.ports.Inputs) > 0 {
		name = b.ports.Inputs[0]
	}
	return b.inputs[name]
}

// Output hands records on. The main output is called "".
func (b *Builder) Output(name string, s Stream) {
	if b.distinctNames(s.Fields) {
		b.result.Outputs[name] = Stream{Port: s.Port, Fields: s.Fields}
	}
}

// distinctNames reports a problem, and false, if two fields have one name.
func (b *Builder) distinctNames(fields []Field) bool {
	seen := map[string]bool{}
	for _, field := range fields {
		if seen[field.Name] {
			b.Problem("", "two fields would be named %s; give one another name", column.Quote(field.Name))
			return false
		}
		seen[field.Name] = true
	}
	return true
}

// Problem reports a setting that keeps the object from running.
func (b *Builder) Problem(setting, cause string, args ...any) {
	b.report(Problem{Level: Invalid, Setting: setting, Cause: fmt.Sprintf(cause, args...), Lacks: LackIn(args...)})
}

// refuse reports an error, if there is one, as a setting's problem.
func (b *Builder) refuse(setting string, err error) {
	if err != nil {
		b.Problem(setting, "%v", err)
	}
}

// Notice reports something that the user should know, but that stops nothing.
func (b *Builder) Notice(setting, cause string, args ...any) {
	b.report(Problem{Level: Notice, Setting: setting, Cause: fmt.Sprintf(cause, args...)})
}

// Failed reports whether there is a problem so far.
func (b *Builder) Failed() bool { return b.result.Failed() }

func (b *Builder) report(p Problem) {
	p.Object = b.object.Name
	p.Line = cmp.Or(p.Line, b.object.Settings.Get(p.Setting).Line, b.object.Line)
	if b.reported == nil {
		b.reported = map[Problem]bool{}
	}
	if !b.reported[p] {
		b.reported[p], b.result.Problems = true, append(b.result.Problems, p)
	}
}

// Propose tells the wizard what a setting comes to, or should be, if it is left out.
func (b *Builder) Propose(setting string, value dataflow.Value) {
	b.result.Proposed = b.result.Proposed.With(setting, value)
}

// Offer tells the wizard the values that a text setting can have, such as a workbook's sheets.
// For a column of a table, the setting is TABLE.COLUMN.
func (b *Builder) Offer(setting string, values []string) { b.result.Offers[setting] = values }

// Add adds an operation at which no record error can arise.
func (b *Builder) Add(op plan.Op, inputs ...plan.Port) *plan.Node {
	node := plan.New(op, inputs...)
	node.Object, node.KeepErrors = b.fullName(), b.divert || b.general.KeepErrors
	node.Phase, node.Quiet, node.Presorted = max(node.Phase, b.phase), b.quiet, b.presorted
	return node
}

// under adds some operations under another rule for errors than the object's.
func (b *Builder) under(rule Rule, add func()) {
	divert, keep := b.divert, b.general.KeepErrors
	b.divert, b.general.KeepErrors = rule.Divert, rule.Keep
	add()
	b.divert, b.general.KeepErrors = divert, keep
}

// Screen follows an operation at which record errors can arise. If the object
// leaves such records out, they go to its errors output with the fields of s.
func (b *Builder) Screen(s Stream) Stream {
	if !b.divert {
		return s
	}
	node := b.Add(plan.Screen{Except: b.others}, s.Port)
	b.caught = append(b.caught, s.At(node.Port(plan.Rejected)))
	return s.At(node.Port(0))
}

// Compute evaluates formulas. It returns s at the new port, and a field for
// each formula, which the caller may add with Stream.With.
func (b *Builder) Compute(s Stream, formulas ...plan.Formula) (Stream, []Field) {
	var op plan.Compute
	fields, canFail := make([]Field, len(formulas)), false
	for i, formula := range formulas {
		index, isColumn := formula.Value.AsColumn()
		if !isColumn {
			index = len(s.Port.Types()) + len(op.Formulas)
			op.Formulas = append(op.Formulas, formula)
			canFail = canFail || formula.Value.CanFail()
		}
		fields[i] = Field{column.Field{Name: formula.Field, Type: formula.Value.Type}, index}
	}
	if len(op.Formulas) > 0 {
		s.Port = b.Add(op, s.Port).Port(0)
	}
	if canFail {
		s = b.Screen(s)
	}
	return s, fields
}

// Scope is what an expression on the records of s can use.
func (b *Builder) Scope(s Stream) expr.Scope {
	scope := b.env.Scope()
	for _, field := range s.Fields {
		scope.Fields = append(scope.Fields, expr.Field{Name: field.Name, Value: field.Value()})
	}
	return scope
}

// Compile compiles a setting. After a problem it returns null, which fits
// anywhere, so that the check can go on.
func (b *Builder) Compile(e Expression, scope expr.Scope) *expr.Expr {
	report := func(level Level, err error) {
		cause := err.Error()
		if e.place.row != "" {
			cause = e.place.row + ": " + cause
		}
		b.report(Problem{Level: level, Setting: e.place.setting, Line: e.place.line, Cause: cause, Lacks: LackIn(err)})
	}
	b.result.Clock = b.result.Clock || expr.ReadsClock(e.Text)
	compiled, err := expr.Compile(e.Text, scope)
	if err != nil {
		report(Invalid, err)
		return expr.Null(column.Null.Type())
	}
	for _, token := range expr.Tokens(e.Text) {
		for _, name := range ParametersIn(dataflow.Text(e.Text[token.Start:token.End])) {
			if _, err := b.env.parameter(name); err != nil && token.Kind == expr.ParameterToken {
				report(Invalid, err)
			} else if _, declared := b.env.Parameters[name]; declared && token.Kind != expr.ParameterToken {
				report(Notice, fmt.Errorf(`inside quotes ${%s} is plain text; for its value write "before" + ${%[1]s} + "after"`, name))
			}
		}
	}
	return compiled
}
