package database

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/lazy"
)

// A Scope is what SQL can use.
type Scope struct {
	// Parameter returns the value for a ${name}.
	Parameter func(name string) (*column.Vector, error)
	// Record says that :name and :[a name] stand for its fields.
	Record bool
}

// Script reads statements between semicolons, or batches between lines of GO.
func (db DB) Script(text string, scope Scope) ([]SQL, error) { return db.cut(text, scope, db.batches) }

var restOfLine = lazy.Regexp(`^[ \t\r]*(\n|$)`)

func (db DB) cut(text string, scope Scope, inBatches bool) (statements []SQL, err error) {
	if strings.Contains(text, slot) {
		return nil, errors.New("it holds a NUL character")
	}
	var current SQL
	var written strings.Builder
	var nest nesting
	end := func() {
		if current.text = written.String(); len(nest.words) > 0 {
			statements = append(statements, current)
		}
		current, nest = SQL{}, nesting{}
		written.Reset()
	}
	rest := text
	for kind, token := range db.tokens(text) {
		rest = rest[len(token):]
		if inBatches && strings.EqualFold(token, "GO") && restOfLine().MatchString(rest) && strings.HasSuffix(strings.TrimRight(written.String(), " \t"), "\n") {
			end()
			continue
		}
		switch nest.see(kind, token); {
		case token == ";" && !inBatches && nest.isClosed(db.declaresFirst):
			if nest.isBlock() && db.declaresFirst { // where it is part of the block
				written.WriteString(token)
			}
			end()
			continue
		case nest.brackets < 0:
			return nil, errors.New("it has a ) that closes nothing")
		case kind == other && (token == "'" || token == `"`):
			return nil, fmt.Errorf("it has a %s that is never closed", token)
		case kind == parameter:
			isList := strings.HasPrefix(strings.Join(nest.words[max(len(nest.words)-3, 0):], " "), "IN ( ") && strings.HasPrefix(strings.TrimSpace(rest), ")")
			args, err := db.argsFor(token, scope, isList)
			if token, current.args = strings.TrimPrefix(strings.Repeat(", "+slot, len(args)), ", "), append(current.args, args...); err != nil {
				return nil, err
			}
		case kind == field && scope.Record:
			token, current.args = slot, append(current.args, arg{field: fieldName(token)})
		case kind == quoted && parameterInside().MatchString(token):
			name := parameterInside().FindStringSubmatch(token)[1]
			return nil, fmt.Errorf("%s is a value, which goes neither in quotes nor into a name; write it bare, as in: country = %[1]s", name)
		}
		written.WriteString(token)
	}
	end()
	return statements, nil
}

// argsFor returns a parameter's value or, where it stands for a list, each of the texts between its commas.
func (db DB) argsFor(token string, scope Scope, isList bool) (args []arg, err error) {
	value, err := scope.Parameter(token[2 : len(token)-1])
	if err != nil || value.Type.Kind != column.Text || value.IsNull(0) {
		return []arg{{Vector: value}}, cmp.Or(err, db.Takes(token, value))
	}
	texts := []string{value.String(0)}
	if isList {
		texts = commas().Split(strings.TrimSpace(texts[0]), -1)
	}
	for _, text := range texts {
		// SQLite would take any text for larger than any number, but makes text again of a number that meets a column of text.
		if number, same := asNumber(text); same && db.untyped {
			args = append(args, arg{Vector: number})
		} else {
			args = append(args, arg{Vector: textArg(text).Vector})
		}
	}
	return args, nil
}

// Takes says why values like some cannot be bound, if they cannot.
func (db DB) Takes(name string, v *column.Vector) error {
	if db.lacksInstants && v != nil && v.Type.Kind == column.Instant {
		return fmt.Errorf("%s is an instant, but in %s no time has a zone; make it a datetime", name, db.Title)
	}
	return nil
}

var commas = lazy.Regexp(`\s*,\s*`)

var parameterInside = lazy.Regexp(`(\$\{` + dataflow.ParameterName + `\})`)

// A nesting follows a statement, to tell the semicolon that ends it from those in the body of a trigger or a procedure.
type nesting struct {
	words            []string
	brackets, blocks int
	begun            bool
}

var (
	routine           = lazy.Regexp(`^(DECLARE|BEGIN|(CREATE|ALTER)( (OR|REPLACE|ALTER|TEMP|TEMPORARY|CONSTRAINT|(NON)?EDITIONABLE|DEFINER( \S+){2,4}))* (TRIGGER|PROCEDURE|FUNCTION|EVENT))\b`)
	beginsTransaction = lazy.Regexp(transactionStart)
)

func (n *nesting) isBlock() bool {
	start := strings.Join(n.words[:min(len(n.words), 12)], " ")
	return routine().MatchString(start) && !beginsTransaction().MatchString(start)
}

// isClosed takes the way of PL/SQL, in which declarations stand before the BEGIN.
func (n *nesting) isClosed(declaresFirst bool) bool {
	return !n.isBlock() || n.blocks <= 0 && (n.begun || !declaresFirst)
}

func (n *nesting) see(kind tokenKind, token string) {
	if n.brackets += bracketStep[token]; kind == blank || token == ";" && len(n.words) == 0 {
		return
	}
	token, afterEnd := strings.ToUpper(token), len(n.words) > 0 && n.words[len(n.words)-1] == "END"
	switch n.words = append(n.words, token); {
	case token == "BEGIN", token == "CASE" && !afterEnd:
		n.blocks, n.begun = n.blocks+1, n.begun || token == "BEGIN"
	case token == "END":
		n.blocks--
	case afterEnd && slices.Contains([]string{"IF", "LOOP", "WHILE", "REPEAT", "FOR"}, token): // whose starts are not counted
		n.blocks++
	}
}

// one reads a single statement, or a part of one.
func (db DB) one(text string, scope Scope) (SQL, error) {
	statements, err := db.cut(text, scope, false)
	if err != nil || len(statements) == 0 {
		return SQL{}, err
	} else if len(statements) > 1 {
		return SQL{}, errors.New("it takes one statement, and a ; starts another")
	}
	return around("%s\n", statements[0]), nil // the line's end closes a comment
}

// Condition reads what follows WHERE, with or without that word.
func (db DB) Condition(text string, scope Scope) (SQL, error) {
	s, err := db.one(leadingWhere().ReplaceAllString(text, ""), scope)
	if s.IsEmpty() {
		return s, err
	}
	return around("(%s)", s), err
}

var leadingWhere = lazy.Regexp(`(?i)^\s*where\b`)

// Select reads a query, or the call of a procedure.
func (db DB) Select(text string, scope Scope) (SQL, error) {
	s, err := db.one(text, scope)
	switch words := db.keywords(s.text); {
	case err != nil:
	case len(words) == 0 || !slices.Contains([]string{"SELECT", "WITH", "VALUES", "TABLE", "SHOW", "CALL", "EXEC", "EXECUTE"}, words[0]):
		err = errors.New("a query starts with SELECT, WITH or CALL; for a statement that changes data use database-execute")
	case slices.Contains(words, "INTO"), slices.Contains(words, "COMMIT"):
		err = errors.New("a query only reads, so it has no INTO or COMMIT; for that use database-execute")
	case db.batches && changesData().MatchString(strings.Join(words, " ")): // which no read-only transaction would refuse
		err = errors.New("a query only reads; for a statement that changes data or a sequence use database-execute")
	}
	return s, err
}

var changesData = lazy.Regexp(`\b(INSERT|UPDATE|DELETE|MERGE|NEXT VALUE FOR)\b`)

const transactionStart = `^(START TRANSACTION|BEGIN$|BEGIN (;|(TRAN|TRANSACTION|WORK|IMMEDIATE|EXCLUSIVE|DEFERRED|ISOLATION)\b))`
