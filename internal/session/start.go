package session

import (
	"github.com/terrace/terrace/internal/sql/parse"
)

// start runs a statement up to its first row, or, if it has none, to its end.
func (p *Portal) start() error {
	s, st := p.session, p.Statement
	p.started = true
	// A cancel may leave this unknown, so one is looked for next.
	indirect := st.isIndirect(s.Context())
	if err := s.interrupt.err(); err != nil {
		return err
	}
	if err := s.checkNotFailed(st); err != nil {
		return err
	}
	s.txn.startStatement(p.began)
	if indirect {
		return p.startIndirect()
	}
	return p.startOwn()
}

// startOwn starts a statement that leads to no other.
func (p *Portal) startOwn() error {
	s, st := p.session, p.Statement
	if st.isControl() {
		var err error
		p.tag, err = p.control(st.syntax)
		return err
	}
	if err := p.occupy(); err != nil {
		return err
	}
	s.txn.queried = true
	return p.place(p.startData)
}

// startData starts a statement that uses the database, on this node.
func (p *Portal) startData() error {
	for {
		if err := p.attempt(); err == nil || !p.recover(err) {
			return err
		}
	}
}

func (p *Portal) attempt() error {
	st := p.Statement
	if err := p.look(); err != nil {
		return err
	}
	// Where a literal does not fit its slot, binding says so with its place.
	if c := p.cached(st, optimized); c != nil && p.fill(c) == nil {
		return p.startPlan(c)
	}
	syntax, err := st.parse(p.env.Context)
	if err != nil {
		return err
	}
	switch syntax.(type) {
	case *parse.Query, parse.Write:
		c, _, err := p.compile(syntax, false)
		if err != nil {
			return err
		}
		p.cache(st, optimized, c)
		st.shed()
		return p.startPlan(c)
	}
	p.tag, err = p.command(syntax)
	return err
}

func (p *Portal) startPlan(c *compiled) error {
	if err := p.admit(c); err != nil {
		return err
	}
	p.session.notices(c.notices)
	p.columns = c.columns
	if c.write == nil {
		if err := p.lockToRead(c.query.Locks); err != nil {
			return err
		}
		p.launch(c, c.takePrograms())
		p.tag, p.source = Tag{Command: "SELECT"}, p.programs.rows
		return nil
	}
	result, err := p.write(c, c.takePrograms())
	p.tag, p.source = Tag{Command: c.write.Command.String(), Rows: result.Rows}, result.Returned
	return err
}

// command runs a statement that has no place in the plan cache.
func (p *Portal) command(syntax parse.Statement) (Tag, error) {
	switch syntax := syntax.(type) {
	case *parse.Explain:
		return Tag{Command: "EXPLAIN"}, p.explain(syntax)
	case *parse.Copy:
		return p.copy(syntax)
	case *parse.Truncate:
		return Tag{Command: "TRUNCATE TABLE"}, p.truncate(syntax)
	case *parse.Lock:
		return Tag{Command: "LOCK TABLE"}, p.lock(syntax)
	case *parse.SetConstraints:
		return Tag{Command: "SET CONSTRAINTS"}, p.setConstraints(syntax)
	case *parse.Checkpoint:
		return Tag{Command: "CHECKPOINT"}, p.checkpoint()
	case *parse.Vacuum:
		return Tag{Command: "VACUUM"}, p.vacuum(syntax)
	case *parse.Analyze:
		// Statistics are always current, so only the names are checked.
		_, err := p.maintained("analyze", syntax.Tables)
		return Tag{Command: "ANALYZE"}, err
	case *parse.Grant:
		return p.grant(syntax)
	case *parse.AlterDefaultPrivileges:
		return p.change("ALTER DEFAULT PRIVILEGES", p.session.alterDefaults(syntax))
	case *parse.AlterOwner:
		return p.alterOwner(syntax)
	case *parse.ReassignOwned:
		return p.reassignOwned(syntax)
	case *parse.DropOwned:
		return p.dropOwned(syntax)
	}
	return p.definition(syntax)
}
