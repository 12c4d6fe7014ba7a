package session

import (
	"context"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

var indirectWords = []string{"prepare", "execute", "explain", "declare", "fetch", "move"}

// isIndirect reports whether st only leads to another statement, which decides
// where it runs and what it may do.
func (st *Statement) isIndirect(ctx context.Context) bool {
	if st.startsWith("select") || !slices.ContainsFunc(indirectWords, st.startsWith) {
		return false
	}
	switch syntax, _ := st.parse(ctx); syntax := syntax.(type) {
	case *parse.Prepare, *parse.Execute, *parse.Declare, *parse.Fetch:
		return true
	case *parse.Explain:
		_, is := syntax.Statement.(*parse.Execute)
		return is
	}
	return false
}

// own returns the statement's own text, to which the positions of its syntax refer.
func (st *Statement) own() string { return st.Text[st.start:st.end] }

// inner returns the statement that runs from a position to the end of st.
func (st *Statement) inner(from parse.Pos) *Statement {
	inner := statementOf(st.own()[from:], st.Parameters)
	inner.prepared = st.prepared
	return inner
}

// statementOf returns the prepared statement of a text that is known to parse.
func statementOf(text string, parameters []types.Type) *Statement {
	var scanner parse.Scanner
	text = strings.Clone(text)
	scanner.Reset(text)
	_, _ = scanner.Next()
	return preparedOf(&scanner, text, parameters)
}

// shift moves the position of an inner statement's error into the outer one.
func shift(err error, by int) error {
	if err == nil {
		return nil
	}
	shifted := *pgerr.From(err)
	if shifted.Position > 0 {
		shifted.Position += by
	}
	return &shifted
}

func (s *Session) describeIndirect(st *Statement) (err error) {
	switch syntax := st.syntax.(type) {
	case *parse.Explain:
		st.Columns, st.HasRows = explainColumns, true
	case *parse.Execute:
		if target := s.statements[syntax.Name]; target != nil {
			st.Columns, st.HasRows = target.Columns, target.HasRows
		}
	case *parse.Declare:
		query := st.inner(syntax.Body)
		err = shift(s.describe(query), int(syntax.Body))
		st.Parameters = query.Parameters
	case *parse.Fetch:
		if cursor := s.portals[syntax.Name]; cursor != nil && !syntax.Move {
			st.Columns, st.HasRows = cursor.Statement.Columns, true
		}
	}
	if err != nil {
		return err
	}
	return checkTyped(st.Parameters)
}

func (p *Portal) startIndirect() error {
	switch syntax := p.Statement.syntax.(type) {
	case *parse.Prepare:
		p.tag = Tag{Command: "PREPARE"}
		return p.prepare(syntax)
	case *parse.Execute:
		return p.execute(syntax, "")
	case *parse.Explain:
		execute := syntax.Statement.(*parse.Execute)
		return p.execute(execute, p.Statement.own()[:execute.Pos])
	case *parse.Declare:
		p.tag = Tag{Command: "DECLARE CURSOR"}
		return p.declare(syntax)
	default:
		return p.fetch(syntax.(*parse.Fetch))
	}
}

func (p *Portal) prepare(prepare *parse.Prepare) error {
	s := p.session
	if err := s.checkNewStatement(prepare.Name); err != nil {
		return err
	}
	if err := p.look(); err != nil {
		return err
	}
	parameters, err := p.binder(p.Statement, p.snapshot.Catalog()).Parameters(prepare)
	if err != nil {
		return err
	}
	st := statementOf(p.Statement.own()[prepare.Body:], parameters)
	if err := s.describe(st); err != nil {
		return shift(err, int(prepare.Body))
	}
	return s.nameStatement(prepare.Name, st)
}

// execute makes the portal that of a prepared statement, with some words before it.
func (p *Portal) execute(execute *parse.Execute, prefix string) error {
	target := p.session.statements[execute.Name]
	if target == nil {
		return undefinedStatement(execute.Name)
	}
	if target.isEmpty() || target.isIndirect(p.session.Context()) {
		return pgerr.Unsupported("EXECUTE of a statement that is empty, or runs another")
	}
	if target.takesEnum() {
		if err := p.session.followEnums(target); err != nil {
			return pgerr.Unplaced(err)
		}
	}
	arguments, err := p.evaluate(execute, target.Parameters)
	if err != nil {
		return err
	}
	if prefix != "" {
		target = statementOf(prefix+target.own(), target.Parameters)
	}
	p.Statement, p.arguments = target, arguments
	if err := p.startOwn(); err != nil {
		return pgerr.Unplaced(err)
	}
	return nil
}

func (p *Portal) evaluate(execute *parse.Execute, parameters []types.Type) (values []types.Value, err error) {
	if len(parameters) == 0 {
		return nil, nil
	}
	e, st := &p.session.describer, p.Statement
	defer e.stop()
	if err := e.look(); err != nil {
		return nil, err
	}
	env := e.binder(st, e.snapshot.Catalog())
	arguments, err := env.Arguments(execute, parameters)
	if err == nil {
		e.env.Slots, err = env.Slots.Fill(e.env.Slots[:0], st.literals, nil, e.env.Zone, e.env.Now)
	}
	for i := 0; i < len(arguments) && err == nil; i++ {
		var value types.Value
		value, err = eval.NewConstant(arguments[i]).Value(&e.env)
		if value.Class() == types.TextClass {
			value = types.TextValue(strings.Clone(value.Text()))
		}
		values = append(values, value)
	}
	return values, err
}
