package database

// This file reads the SQL that users write, just far enough to tell code from quoted text.

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
)

// SQL is a statement or a part of one, with a slot in its text for each argument.
type SQL struct {
	text string
	args []arg
}

const slot = "\x00"

// An arg is one value of a vector or, until a record is at hand, the name of a field.
type arg struct {
	*column.Vector
	row   int
	field string
	// isOurs says that we have put it beside a column of its own type.
	isOurs bool
}

func textArg(text string) arg {
	v := new(column.Arena).Vector(column.Text.Type(), 1)
	v.SetText(0, []byte(text))
	return arg{Vector: v, isOurs: true}
}

func statement(text string, args ...arg) SQL { return SQL{text, args} }

// around returns a template with a part at each %s.
func around(template string, parts ...SQL) (s SQL) {
	texts := make([]any, len(parts))
	for i, part := range parts {
		texts[i], s.args = part.text, append(s.args, part.args...)
	}
	s.text = fmt.Sprintf(template, texts...)
	return s
}

// IsEmpty reports whether there is no text.
func (s SQL) IsEmpty() bool { return s.text == "" }

func (s SQL) hasTexts() bool {
	return slices.ContainsFunc(s.args, func(a arg) bool { return a.Type.Kind == column.Text && !a.isOurs })
}

// Fields lists, each once, the fields of a record that some statements use.
func Fields(statements ...SQL) (names []string) {
	for _, s := range statements {
		for _, a := range s.args {
			if a.field != "" && !slices.Contains(names, a.field) {
				names = append(names, a.field)
			}
		}
	}
	return names
}

// with returns the statement for one record, whose columns are some fields.
func (s SQL) with(fields []string, columns []*column.Vector, row int) SQL {
	s.args = slices.Clone(s.args)
	for i, a := range s.args {
		if a.field != "" {
			s.args[i] = arg{Vector: columns[slices.Index(fields, a.field)], row: row}
		}
	}
	return s
}

var nullTest = regexp.MustCompile(`(?i)^\s+IS\s+(NOT\s+)?NULL\b`)

// marked returns the text as the server takes it.
func (d *dialect) marked(s SQL) string {
	var text strings.Builder
	for i, part := range strings.Split(s.text, slot) {
		if i > 0 {
			if text.WriteString(d.mark(i, s.args[i-1].Type)); d.tested != "" && nullTest.MatchString(part) {
				text.WriteString(d.tested)
			}
		}
		text.WriteString(part)
	}
	return text.String()
}

type tokenKind uint8

const (
	other tokenKind = iota
	blank           // or a comment
	word
	quoted
	parameter
	field
)

var (
	comment    = regexp.MustCompile(`^(\s+|--.*|/\*(?s:.*?)\*/)`)
	quotedText = regexp.MustCompile(`^('[^']*'|"[^"]*")`)
	dollars    = regexp.MustCompile(`^\$(?:[\pL_][\pL\d_]*)?\$`)
	tokens     = []struct {
		kind tokenKind
		*regexp.Regexp
	}{
		{blank, comment}, {quoted, quotedText},
		{parameter, regexp.MustCompile(`^\$\{` + dataflow.ParameterName + `\}`)},
		{field, regexp.MustCompile(`^:([\pL_][\pL\d_]*|\[[^\]]+\])`)},
		{word, regexp.MustCompile(`^[\pL\d_]+`)},
		{other, regexp.MustCompile(`^(::|(?s:.))`)},
	}
)

// tokens cuts a text into parts that together are all of it. A doubled quote makes two, which is as good.
func (d *dialect) tokens(text string) iter.Seq2[tokenKind, string] {
	next := func() (tokenKind, string) {
		if tag := dollars.FindString(text); tag != "" {
			if end := strings.Index(text[len(tag):], tag); end >= 0 {
				return quoted, text[:end+2*len(tag)]
			}
		}
		if d.opaque != nil {
			if token := d.opaque.FindString(text); strings.HasPrefix(token, "#") {
				return blank, token
			} else if token != "" {
				return quoted, token
			}
		}
		for _, t := range tokens {
			if token := t.FindString(text); token != "" {
				return t.kind, token
			}
		}
		return other, text
	}
	return func(yield func(tokenKind, string) bool) {
		for text != "" {
			kind, token := next()
			if text = text[len(token):]; !yield(kind, token) {
				return
			}
		}
	}
}

// keywords lists a statement's words outside any brackets, in capitals.
func (d *dialect) keywords(text string) (words []string) {
	depth := 0
	for kind, token := range d.tokens(text) {
		if depth += map[string]int{"(": 1, ")": -1}[token]; kind == word && (depth == 0 || len(words) == 0) {
			words = append(words, strings.ToUpper(token))
		}
	}
	return words
}

func fieldName(token string) string {
	return strings.TrimSuffix(strings.TrimPrefix(token[1:], "["), "]")
}

// RenameFields returns SQL with each :field under the name that it has now.
func RenameFields(text string, rename func(string) string) string {
	var out strings.Builder
	for kind, token := range new(dialect).tokens(text) {
		if kind == field && rename(fieldName(token)) != fieldName(token) {
			if token = ":" + rename(fieldName(token)); tokens[3].FindString(token) != token {
				token = ":[" + token[1:] + "]"
			}
		}
		out.WriteString(token)
	}
	return out.String()
}

// A Scope is what SQL can use.
type Scope struct {
	// Parameter returns the value for a ${name}.
	Parameter func(name string) (*column.Vector, error)
	// Record says that :name and :[a name] stand for its fields.
	Record bool
}

// Script reads statements between semicolons.
func (db DB) Script(text string, scope Scope) (statements []SQL, err error) {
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
		switch nest.see(kind, token); {
		case token == ";" && nest.isClosed(db.Scheme == "oracle"):
			if nest.isBlock() && db.Scheme == "oracle" { // where it is part of the block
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
		case kind == quoted && parameterInside.MatchString(token):
			name := parameterInside.FindStringSubmatch(token)[1]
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
		texts = commas.Split(strings.TrimSpace(texts[0]), -1)
	}
	for _, text := range texts {
		// SQLite would take any text for larger than any number, but makes text again of a number that meets a column of text.
		if number, same := asNumber(text); same && db.loose {
			args = append(args, arg{Vector: number})
		} else {
			args = append(args, arg{Vector: textArg(text).Vector})
		}
	}
	return args, nil
}

// Takes says why values like some cannot be bound, if they cannot.
func (db DB) Takes(name string, v *column.Vector) error {
	if db.zoneless && v != nil && v.Type.Kind == column.Instant {
		return fmt.Errorf("%s is an instant, but in %s no time has a zone; make it a datetime", name, db.Title)
	}
	return nil
}

var commas = regexp.MustCompile(`\s*,\s*`)

var parameterInside = regexp.MustCompile(`(\$\{` + dataflow.ParameterName + `\})`)

// A nesting follows a statement, to tell the semicolon that ends it from those in the body of a trigger or a procedure.
type nesting struct {
	words            []string
	brackets, blocks int
	begun            bool
}

var (
	routine           = regexp.MustCompile(`^(DECLARE|BEGIN|(CREATE|ALTER)( \S+){0,6}? (TRIGGER|PROCEDURE|FUNCTION|EVENT))\b`)
	beginsTransaction = regexp.MustCompile(`^(START TRANSACTION|BEGIN$|BEGIN (;|(TRAN|TRANSACTION|WORK|IMMEDIATE|EXCLUSIVE|DEFERRED|ISOLATION)\b))`)
)

func (n *nesting) isBlock() bool {
	start := strings.Join(n.words[:min(len(n.words), 8)], " ")
	return routine.MatchString(start) && !beginsTransaction.MatchString(start)
}

// isClosed takes the way of PL/SQL, in which declarations stand before the BEGIN.
func (n *nesting) isClosed(declaresFirst bool) bool {
	return !n.isBlock() || n.blocks <= 0 && (n.begun || !declaresFirst)
}

func (n *nesting) see(kind tokenKind, token string) {
	if n.brackets += map[string]int{"(": 1, ")": -1}[token]; kind == blank || token == ";" && len(n.words) == 0 {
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
	statements, err := db.Script(text, scope)
	if err != nil || len(statements) == 0 {
		return SQL{}, err
	} else if len(statements) > 1 {
		return SQL{}, errors.New("it takes one statement, and a ; starts another")
	}
	return around("%s\n", statements[0]), nil // the line's end closes a comment
}

// Condition reads what follows WHERE, with or without that word.
func (db DB) Condition(text string, scope Scope) (SQL, error) {
	s, err := db.one(leadingWhere.ReplaceAllString(text, ""), scope)
	if s.IsEmpty() {
		return s, err
	}
	return around("(%s)", s), err
}

var leadingWhere = regexp.MustCompile(`(?i)^\s*where\b`)

// Select reads a query, or the call of a procedure.
func (db DB) Select(text string, scope Scope) (SQL, error) {
	s, err := db.one(text, scope)
	switch words := db.keywords(s.text); {
	case err != nil:
	case len(words) == 0 || !slices.Contains([]string{"SELECT", "WITH", "VALUES", "TABLE", "SHOW", "CALL", "EXEC", "EXECUTE"}, words[0]):
		err = errors.New("a query starts with SELECT, WITH or CALL; for a statement that changes data use database-execute")
	case slices.Contains(words, "INTO"), slices.Contains(words, "COMMIT"):
		err = errors.New("a query only reads, so it has no INTO or COMMIT; for that use database-execute")
	}
	return s, err
}
