package session

import (
	"context"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

// Statement is a prepared statement. It holds no plan: each execution takes
// one from the plan cache, and so follows DDL. Its fields are only to be read.
type Statement struct {
	Text       string
	Parameters []types.Type
	// Columns describes the result, if HasRows.
	Columns []Column
	HasRows bool

	// prepared is false for the statements of Query, which promise no columns
	// and can have no parameters.
	prepared bool
	// start and end bound the statement within Text.
	start, end  int
	fingerprint []byte
	head        int
	literals    []string
	// syntax is nil until it is needed.
	syntax parse.Statement
	// keptBytes is what it counts for in its session, while it has a name.
	keptBytes int
}

// take makes st the statement that a scanner of text is on. It borrows the
// scanner's fingerprint.
func (st *Statement) take(scanner *parse.Scanner, text string) {
	*st = Statement{
		Text: text, start: scanner.Start, end: min(scanner.End+1, len(text)),
		fingerprint: scanner.Fingerprint, head: min(scanner.Head, len(scanner.Fingerprint)), literals: st.literals[:0],
	}
	for i := range scanner.Literals {
		st.literals = append(st.literals, scanner.Literals[i].Text)
	}
}

func (st *Statement) isEmpty() bool { return len(st.fingerprint) == 0 }

var controlWords = []string{"begin", "start", "commit", "end", "rollback", "abort", "savepoint", "release", "set", "reset", "show", "discard", "deallocate", "close", "unlisten"}

func (st *Statement) startsWith(word string) bool {
	tokens := st.fingerprint[st.head:]
	return len(tokens) >= len(word) && string(tokens[:len(word)]) == word
}

// isControl reports whether st is about the transaction or the settings. Such a
// statement must not take the transaction's snapshot.
func (st *Statement) isControl() bool {
	// The statements that matter most are known without parsing.
	if st.startsWith("select") || !slices.ContainsFunc(controlWords, st.startsWith) {
		return false
	}
	switch st.peek().(type) {
	case *parse.Begin, *parse.Commit, *parse.Rollback, *parse.Savepoint, *parse.Release, *parse.RollbackTo,
		*parse.SetTransaction, *parse.Set, *parse.Reset, *parse.Show, *parse.Discard, *parse.Deallocate, *parse.Close, *parse.Unlisten:
		return true
	}
	return false
}

// peek returns the syntax tree, or nil for a statement that will fail when it is parsed to run.
func (st *Statement) peek() parse.Statement {
	syntax, _ := st.parse(context.Background())
	return syntax
}

// parse returns the syntax tree. It reads a copy of the statement alone, since
// the names in plans and catalogs keep what it read alive.
func (st *Statement) parse(ctx context.Context) (syntax parse.Statement, err error) {
	if st.syntax == nil {
		if syntax, err = parse.ParseContext(ctx, strings.Clone(st.own()), 0); err != nil {
			return nil, err
		}
		st.syntax = syntax
	}
	return st.syntax, nil
}

// locate moves an error's position from the statement into the whole text.
func (st *Statement) locate(err error) error { return shift(err, st.start) }

// Prepare names the one statement of text. Parameters of kind Unknown, and
// those past the end, get their types from their use. The empty name may be
// used again without being closed.
func (s *Session) Prepare(name, text string, parameters []types.Type) error {
	defer s.dropScratch(text)
	return s.call(func() error {
		if name == "" {
			s.CloseStatement(name)
		} else if err := s.checkNewStatement(name); err != nil {
			return err
		}
		if s.startTimeout() {
			defer s.stopTimeout()
		}
		count, err := s.scan(text)
		if err != nil {
			return err
		}
		if count > 1 {
			return pgerr.New(pgerr.SyntaxError, "cannot insert multiple commands into a prepared statement")
		}
		st := preparedOf(&s.scanner, text, parameters)
		if err := s.describe(st); err != nil {
			return st.locate(err)
		}
		return s.nameStatement(strings.Clone(name), st)
	})
}

// preparedOf returns the statement that a scanner of text is on, to be kept.
func preparedOf(scanner *parse.Scanner, text string, parameters []types.Type) *Statement {
	st := &Statement{literals: make([]string, 0, len(scanner.Literals))}
	st.take(scanner, text)
	st.prepared, st.fingerprint, st.Parameters = true, slices.Clone(st.fingerprint), slices.Clone(parameters)
	return st
}

// Statement returns a prepared statement. Its parameters' enums have their present labels.
func (s *Session) Statement(name string) (*Statement, error) {
	st := s.statements[name]
	switch {
	case st == nil:
		s.Fail()
		return nil, undefinedStatement(name)
	case st.takesEnum():
		return st, s.call(func() error { return st.locate(s.followEnums(st)) })
	}
	return st, nil
}

func (st *Statement) takesEnum() bool {
	return slices.ContainsFunc(st.Parameters, func(t types.Type) bool { return t.Enum != nil })
}

// followEnums renews a statement's parameters. Its columns have been promised, and stay.
func (s *Session) followEnums(st *Statement) error {
	again := *st
	err := s.describe(&again)
	st.Parameters = again.Parameters
	return err
}

func undefinedStatement(name string) error {
	if name == "" {
		return pgerr.New(pgerr.InvalidSQLStatementName, "unnamed prepared statement does not exist")
	}
	return pgerr.New(pgerr.InvalidSQLStatementName, "prepared statement \"%s\" does not exist", name)
}
