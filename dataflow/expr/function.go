package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow/column"
)

// A Function is all there is of a function or an operator.
type Function struct {
	Name      string
	Category  string
	Signature string
	Help      string
	Aliases   []string // its names in spreadsheets and SQL, for search and suggestions
	Examples  []Example

	takes    []param
	defaults []*Expr // of the last parameters
	repeats  bool    // the last parameter may be given again and again
	gives    column.Kind
	fails    bool // it can raise a record error

	// each computes one row in which no argument is null; other rows are null.
	each func(*row)
	// kernel computes a whole column, in place of each.
	kernel kernel
	// bind may refine a new call: check or convert its arguments, set its type
	// or its kernel, or replace it with other nodes.
	bind func(*Expr) error
	// taken reports whether a row needs an argument. Nil means always.
	taken func(s *step, arg, row int) bool
	// over is its form for a collection. If it has no other, otherwise may name the function for that.
	over      *overItems
	otherwise string
	// now makes a function of the run's moment.
	now func(moment int64) *Expr
	// sql and sqlDoubt are the templates of SQL. sqlOf makes the first where that depends on the call.
	sql, sqlDoubt string
	sqlOf         func(*Expr) string
}

// An Example is an expression and its value as it is plainly written, or "null".
type Example = struct{ Expression, Result string }

// The table is filled by init, because some functions are made of others.
var (
	functions []*Function
	byName    = map[string]*Function{}
)

// define adds functions to the table. Operators have no category, and are not listed.
func define(category string, entries []*Function) {
	for _, f := range entries {
		f.Category, byName[strings.ToLower(f.Name)] = category, f
		if f.each != nil {
			f.kernel = eachRow(f.each)
		}
		if category != "" {
			functions = append(functions, f)
		}
	}
}

// Functions lists the functions by category and name.
func Functions() []*Function {
	return slices.SortedFunc(slices.Values(functions), func(a, b *Function) int {
		return strings.Compare(a.Category+" "+a.Name, b.Category+" "+b.Name)
	})
}

// Call applies a function or an operator, with the typing of the language.
func Call(name string, args ...*Expr) (*Expr, error) { return Scope{}.Call(name, args...) }

// Must is Call for arguments that are known to fit.
func Must(name string, args ...*Expr) *Expr { return must(Call(name, args...)) }

// Call is like the function Call, with the scope's order of text and its moment.
func (scope Scope) Call(name string, args ...*Expr) (*Expr, error) {
	f := byName[strings.ToLower(name)]
	if f == nil {
		return nil, unknownFunction(name)
	}
	if f.over != nil && f.takes == nil {
		return nil, f.needsCollection()
	}
	args, err := f.accept(args)
	if err != nil {
		return nil, err
	}
	if f.now != nil {
		return f.now(scope.wallClock()), nil
	}
	e := &Expr{Type: f.gives.Type(), Op: OpCall, Function: f, Args: args, ByCodePoint: scope.ByCodePoint, kernel: f.kernel, canFail: f.fails}
	call := &written{f, slices.Clone(args), scope.ByCodePoint}
	if f.bind != nil {
		if err := f.bind(e); err != nil {
			return nil, err
		}
	}
	if e.written = call; e.kernel == nil { // bind made it a column or a literal
		return e, nil
	}
	return settle(e), nil
}

// accept checks the arguments, and returns them with their defaults and as their parameters want them.
func (f *Function) accept(given []*Expr) ([]*Expr, error) {
	missing := len(f.takes) - len(given)
	if missing > len(f.defaults) || missing < 0 && !f.repeats {
		return nil, fmt.Errorf("%s has too %s arguments; write %s", f.Name, map[bool]string{true: "few", false: "many"}[missing > 0], f.Signature)
	}
	args := slices.Concat(given, f.defaults[len(f.defaults)-max(missing, 0):])
	for i, arg := range args {
		p := f.takes[min(i, len(f.takes)-1)]
		if args[i] = p.fit(arg); args[i] == nil {
			return nil, &argumentError{i, fmt.Sprintf("%s needs %s here, not %s%s", f.Name, p.phrase, arg.Type.Kind.Phrase(), conversionHint(arg, p.kinds[0]))}
		}
	}
	return args, nil
}

// An argumentError lets Compile point at the argument that is at fault.
type argumentError struct {
	index int
	cause string
}

func (e *argumentError) Error() string { return e.cause }

// Find returns the function with a name or an alias, in any letter case, or nil.
func Find(name string) *Function {
	if f := byName[strings.ToLower(name)]; f != nil && f.Category != "" {
		return f
	}
	for _, f := range functions {
		if slices.ContainsFunc(f.Aliases, func(alias string) bool { return strings.EqualFold(alias, name) }) {
			return f
		}
	}
	return nil
}

func unknownFunction(name string) error {
	if f := Find(name); f != nil {
		return fmt.Errorf("there is no function %s; did you mean %s?", name, f.Signature)
	}
	var names []string
	for _, f := range Functions() {
		names = append(names, f.Name)
	}
	return fmt.Errorf("there is no function %s%s", name, didYouMean(Nearest(name, names)))
}

// become turns a call that is being bound into another call.
func (e *Expr) become(name string, args ...*Expr) error {
	other, err := Scope{ByCodePoint: e.ByCodePoint}.Call(name, args...)
	if err == nil {
		*e = *other
	}
	return err
}

// meaning binds a function that is short for a formula.
func meaning(formula string) func(*Expr) error {
	return func(e *Expr) error {
		other, err := Scope{ByCodePoint: e.ByCodePoint}.formula(formula, e.Args...)
		if err == nil {
			*e = *other
		}
		return err
	}
}

// formula compiles an expression whose fields a, b, c and so on are the arguments.
func (scope Scope) formula(text string, args ...*Expr) (*Expr, error) {
	for i, arg := range args {
		scope.Fields = append(scope.Fields, Field{string(rune('a' + i)), arg})
	}
	e, err := Compile(text, scope)
	if mistake, ok := errors.AsType[*Error](err); ok {
		return nil, errors.New(mistake.Cause) // its position is in a text that the user never saw
	}
	return e, err
}

// must is for calls whose types are known to fit.
func must(e *Expr, err error) *Expr {
	if err != nil {
		panic(err)
	}
	return e
}
