package session

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// start runs a statement up to its first row, or, if it has none, to its end.
func (p *Portal) start() error {
	s, st := p.session, p.Statement
	p.started = true
	if err := s.interrupt.err(); err != nil {
		return err
	}
	if err := s.checkNotFailed(st); err != nil {
		return err
	}
	s.txn.startStatement()
	if err := p.look(); err != nil {
		if !st.endsTransaction() {
			return err
		}
	} else if c := p.cached(st, optimized); c != nil && p.fill(c) == nil {
		// Where a literal does not fit its slot, binding says so with its place.
		return p.startPlan(c)
	}
	syntax, err := st.parse()
	if err != nil {
		return err
	}
	switch syntax.(type) {
	case *parse.Query, *parse.Insert:
		c, _, err := p.compile(syntax, false)
		if err != nil {
			return err
		}
		p.cache(st, optimized, c)
		return p.startPlan(c)
	}
	p.tag, err = p.command(syntax)
	return err
}

func (p *Portal) startPlan(c *compiled) (err error) {
	p.launch(c, c.takePrograms())
	if c.insert != nil {
		p.tag, err = p.insert()
		return err
	}
	p.tag, p.columns, p.source = Tag{Command: "SELECT"}, c.query.Result, p.programs.rows
	return nil
}

// command runs a statement that has no place in the plan cache.
func (p *Portal) command(syntax parse.Statement) (Tag, error) {
	s := p.session
	switch syntax := syntax.(type) {
	case *parse.Explain:
		return Tag{Command: "EXPLAIN"}, p.explain(syntax)
	case *parse.Copy:
		return p.copy(syntax)
	case *parse.CreateTable:
		return p.alter("CREATE TABLE", p.createTable(syntax))
	case *parse.DropTable:
		return p.alter("DROP TABLE", p.dropTables(syntax))
	case *parse.CreateSchema:
		return p.alter("CREATE SCHEMA", s.createSchema(syntax))
	case *parse.DropSchema:
		return p.alter("DROP SCHEMA", s.dropSchemas(syntax))
	case *parse.CreateDatabase:
		return s.administer("CREATE DATABASE", func() error { return s.engine.registry.CreateDatabase(syntax.Name) })
	case *parse.DropDatabase:
		return s.administer("DROP DATABASE", func() error { return s.dropDatabase(syntax) })
	case *parse.AlterPassword:
		return s.administer("ALTER ROLE", func() error { return s.alterPassword(syntax) })
	case *parse.Begin:
		return s.begin(syntax)
	case *parse.Commit:
		return s.finish(true)
	case *parse.Rollback:
		return s.finish(false)
	case *parse.SetTransaction:
		return Tag{Command: "SET"}, s.setTransaction(syntax)
	case *parse.Set:
		return Tag{Command: "SET"}, s.set(syntax)
	case *parse.Reset:
		return Tag{Command: "RESET"}, s.reset(syntax)
	case *parse.Show:
		columns, values, err := s.show(syntax)
		p.columns, p.source = columns, &textRows{values}
		return Tag{Command: "SHOW"}, err
	case *parse.Checkpoint:
		p.stop()
		return Tag{Command: "CHECKPOINT"}, s.data.Checkpoint(s.Context())
	case *parse.Vacuum:
		return Tag{Command: "VACUUM"}, p.vacuum(syntax)
	case *parse.Analyze:
		// Statistics are always current, so only the names are checked.
		_, err := p.tableIDs(syntax.Tables)
		return Tag{Command: "ANALYZE"}, err
	}
	return Tag{}, pgerr.Internal("no way to run a %T", syntax)
}
