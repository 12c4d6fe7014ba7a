package session

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/exec/write"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// An alterer binds one change of a table. It returns nil for one to skip.
type alterer = func(*bind.Env) (*bind.Alteration, error)

func (p *Portal) alterTable(alter *parse.AlterTable) (Tag, error) {
	var steps []alterer
	exists := true
	for _, action := range alter.Actions {
		steps = append(steps, func(env *bind.Env) (alteration *bind.Alteration, err error) {
			if exists {
				alteration, err = env.AlterTable(alter, action)
				exists = alteration != nil
			}
			return alteration, err
		})
	}
	if alter.Index {
		return p.alterEach("ALTER INDEX", false, steps...)
	}
	return p.alterEach("ALTER "+kindOf(alter.View), false, steps...)
}

func (p *Portal) createIndex(create *parse.CreateIndex) (Tag, error) {
	return p.alterEach("CREATE INDEX", create.Concurrently, func(env *bind.Env) (*bind.Alteration, error) { return env.CreateIndex(create) })
}

func (p *Portal) dropIndexes(drop *parse.DropIndex) (Tag, error) {
	var steps []alterer
	for _, name := range drop.Indexes {
		steps = append(steps, func(env *bind.Env) (*bind.Alteration, error) { return env.DropIndex(name, drop.IfExists) })
	}
	return p.alterEach("DROP INDEX", drop.Concurrently, steps...)
}

// alterEach binds each step to what those before it have left, and applies it.
func (p *Portal) alterEach(command string, concurrently bool, steps ...alterer) (Tag, error) {
	if concurrently {
		if err := p.session.checkAlone(command + " CONCURRENTLY"); err != nil {
			return Tag{}, err
		}
	}
	// Altering a table is free, though it may read the rows.
	p.admitted = true
	return p.define(command, func() error {
		for _, step := range steps {
			if err := p.alterAndLook(unchanged); err != nil {
				return err
			}
			env := p.binder(p.Statement, p.snapshot.Catalog())
			alteration, err := step(env)
			if p.session.notices(env.Notices); err == nil && alteration != nil {
				err = p.apply(alteration)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *Portal) apply(a *bind.Alteration) error {
	txn, ctx := p.session.txn.data, p.env.Context
	old, table := p.snapshot.Catalog().Table(a.Table.ID), a.Table.Clone()
	if a.Missing != nil {
		var err error
		if table.Columns[len(table.Columns)-1].Missing, err = eval.Fold(a.Missing, &p.env.Env, nil); err != nil {
			return err
		}
	}
	if a.Rows != nil {
		// The snapshot keeps the rows that the table is about to lose.
		if err := p.lockAndLook(txn, old); err != nil {
			return err
		}
		if err := txn.Truncate(ctx, old, true); err != nil {
			return err
		}
	}
	var altered *catalog.Table
	err := p.alter(func(database *catalog.Database) (*catalog.Database, error) {
		next, err := database.Drop(a.Cascade...).AlterTable(table)
		if err == nil {
			altered = next.Table(table.ID)
		}
		return next, err
	})
	if err == nil && a.Restart != 0 {
		err = txn.RestartIdentity(ctx, altered, a.Restart)
	}
	if err == nil && a.Rows != nil {
		_, err = p.refill(altered, a.Rows)
	}
	for i := 0; i < len(a.Violations) && err == nil; i++ {
		err = p.validate(a.Violations[i])
	}
	return err
}

// refill writes the rows of a query to a table that is newer than the snapshot,
// and empty.
func (p *Portal) refill(table *catalog.Table, rows *plan.Query) (_ int64, err error) {
	txn := p.session.txn.data
	if p.newer, err = txn.Latest(p.env.Context); err != nil {
		return 0, err
	}
	if err := p.launchQuery(rows); err != nil {
		return 0, err
	}
	result, err := write.Refill(table).Write(&p.env, txn, p.programs.rows)
	return result.Rows, err
}

// validate fails if a row of the altered table breaks a new constraint.
func (p *Portal) validate(violation bind.Violation) error {
	if err := p.alterAndLook(unchanged); err != nil {
		return err
	}
	if err := p.launchQuery(violation.Query); err != nil {
		return err
	}
	batch, err := p.programs.rows.Next()
	if batch != nil {
		return violation.Err
	}
	return err
}

// launchQuery plans and starts a query that is part of a larger statement.
func (p *Portal) launchQuery(query *plan.Query) error {
	c := &compiled{slots: query.Slots, query: query}
	if _, err := p.optimize(c, false); err != nil {
		return err
	}
	if err := p.admit(c); err != nil {
		return err
	}
	p.session.notices(c.notices)
	p.launch(c, c.newPrograms(false))
	return nil
}
