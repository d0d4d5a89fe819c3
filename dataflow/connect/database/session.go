package database

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"sluice/dataflow/column"
	"sluice/dataflow/connect"
)

// A link is a driver's connection. The end of a call's context stops it on the server.
type link interface {
	exec(ctx context.Context, text string, args []arg) error
	query(ctx context.Context, text string, args []arg) (rows, error)
	// describe lists the columns of a query's result, with as little work as it can.
	describe(ctx context.Context, text string, args []arg) ([]Column, error)
	// encode readies values for a table, on any goroutine. They have the types of its columns.
	encode(a *column.Arena, table string, columns []Column, values []*column.Vector) inserter
	io.Closer
}

// An inserter adds some rows of what was encoded, by the database's bulk path, and says how many it has kept.
type inserter func(ctx context.Context, rows []int32) (int64, error)

type rows interface {
	names() []string
	// next returns a row until the next call, or io.EOF. A null is nil, binary is itself, and any other value is text.
	next() ([][]byte, error)
	io.Closer
}

// A mode is what a session is for.
type mode uint8

const (
	reading mode = iota
	changing
	creating // and a file that is missing is made
)

// A session is a connection in a transaction. Each of its calls has the time limit.
type session struct {
	DB
	link     link
	shielded bool
}

func (db DB) open(ctx context.Context, mode mode) (*session, error) {
	if db.lacksFile() && mode != creating {
		return nil, fmt.Errorf("%s: %w in %s", filepath.Base(db.Path), ErrNoFile, filepath.Dir(db.Path))
	}
	s := &session{DB: db}
	err := db.Dial(ctx, func(ctx context.Context, password string) (err error) {
		if s.link, err = db.dial(ctx, db, password, mode); err == nil {
			return nil
		} else if cause, verdict := db.explain(err); verdict == badPassword {
			return fmt.Errorf("%w (%s)", connect.ErrLogin, cause)
		}
		return db.worded(err)
	})
	if err != nil {
		return nil, err
	}
	begin := db.begin
	if mode == reading {
		begin = db.beginReading
	}
	if err := s.do(ctx, begin...); err != nil {
		s.Close()
		return nil, fmt.Errorf("%v: %w", db, err)
	}
	return s, nil
}

// read does something in a transaction that can change nothing.
func (db DB) read(ctx context.Context, do func(*session) error) error {
	s, err := db.open(ctx, reading)
	if err != nil {
		return err
	}
	defer s.Close()
	return do(s)
}

// patienceAtEnd is how long a rollback is waited for. The server goes on with it by itself.
const patienceAtEnd = 5 * time.Second

// Close rolls back what was not committed.
func (s *session) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), min(s.Limit(), patienceAtEnd))
	defer cancel()
	_ = s.link.exec(ctx, "ROLLBACK", nil) // or else the server does, once the connection is gone
	return s.link.Close()
}

// A serverError is an error in the server's own words.
type serverError struct {
	cause string
	verdict
}

func (e serverError) Error() string { return e.cause }

func (db DB) worded(err error) error {
	if err == nil || errors.As(err, new(serverError)) {
		return err
	} else if cause, verdict := db.explain(err); verdict != unanswered {
		return serverError{cause, verdict}
	}
	return err
}

func verdictOf(err error) verdict {
	var e serverError
	errors.As(err, &e)
	return e.verdict
}

func (s *session) call(ctx context.Context, call func(context.Context) error) error {
	return s.Call(ctx, func(ctx context.Context) error { return s.lost(s.worded(call(ctx))) })
}

// lost words the error of a connection that has broken.
func (s *session) lost(err error) error {
	if err == nil || verdictOf(err) != unanswered || s.IsLocal() || !isBroken(err) {
		return err
	}
	return fmt.Errorf("the connection to %v was lost: %w", s.DB, err)
}

func (s *session) exec(ctx context.Context, sql SQL) error {
	err := s.call(ctx, func(ctx context.Context) error { return s.link.exec(ctx, s.marked(sql), sql.args) })
	if err == nil && sql.hasTexts() {
		return s.misread(ctx)
	}
	return err
}

// warning returns the last statement's of some code, if it had one.
func (s *session) warning(ctx context.Context, code string) (string, error) {
	if s.showWarnings == "" {
		return "", nil
	}
	all, err := s.texts(ctx, statement(s.showWarnings))
	for _, row := range all {
		if textOf(row[1]) == code {
			return textOf(row[2]), nil
		}
	}
	return "", err
}

// misread is the error for a text that the last statement has compared as a number or a time, though it is none.
func (s *session) misread(ctx context.Context) error {
	warning, err := s.warning(ctx, takenForZero)
	if warning != "" {
		return serverError{"a text was compared with values of another type: " + warning, badRecord}
	}
	return err
}

// do executes statements that have no arguments, and passes over empty ones.
func (s *session) do(ctx context.Context, texts ...string) error {
	for _, text := range texts {
		if text == "" {
			continue
		} else if err := s.exec(ctx, statement(text)); err != nil {
			return err
		}
	}
	return nil
}

// texts returns a small result whole. A null is nil.
func (s *session) texts(ctx context.Context, sql SQL) (all [][]*string, err error) {
	err = s.call(ctx, func(ctx context.Context) error {
		rows, err := s.link.query(ctx, s.marked(sql), sql.args)
		if err != nil {
			return err
		}
		defer rows.Close()
		for {
			cells, err := rows.next()
			if err == io.EOF { //nolint:errorlint // a wrapped EOF is a broken connection
				return nil
			} else if err != nil {
				return err
			}
			row := make([]*string, len(cells))
			for i, cell := range cells {
				if cell != nil {
					row[i] = new(string(cell))
				}
			}
			all = append(all, row)
		}
	})
	return all, err
}

func textOf(cell *string) string {
	if cell == nil {
		return ""
	}
	return *cell
}

// Test connects, and says what answered.
func Test(ctx context.Context, c connect.Connection) (description string, err error) {
	db := At(c)
	err = db.read(ctx, func(s *session) error {
		version, err := s.texts(ctx, statement(db.version))
		if err != nil {
			return err
		}
		tables, err := s.tables(ctx)
		description = fmt.Sprintf("%s; tables and views: %d", textOf(version[0][0]), len(tables.names()))
		return err
	})
	return description, err
}
