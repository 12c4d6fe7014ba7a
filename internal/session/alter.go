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
	return p.alterEach(commandOn("ALTER", alter.Kind), false, steps...)
}

func (p *Portal) createIndex(create *parse.CreateIndex) (Tag, error) {
	return p.alterEach("CREATE INDEX", create.Concurrently, func(env *bind.Env) (*bind.Alteration, error) { return env.CreateIndex(create) })
}

func (p *Portal) dropIndexes(drop *parse.DropIndex) (Tag, error) {
	var steps []alterer
	for _, name := range drop.Indexes {
		steps = append(steps, func(env *bind.Env) (*bind.Alteration, error) { return env.DropIndex(drop, name) })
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
	return p.define(command, func() (err error) {
		for i := 0; i < len(steps) && err == nil; i++ {
			err = p.alterBy(steps[i])
		}
		return err
	})
}

func (p *Portal) alterBy(step alterer) error {
	// Altering a table is free, though it may read the rows.
	p.admitted = true
	if err := p.alterAndLook(unchanged); err != nil {
		return err
	}
	env := p.binder(p.Statement, p.snapshot.Catalog())
	alteration, err := step(env)
	if p.session.notices(env.Notices); err != nil || alteration == nil {
		return err
	}
	return p.apply(alteration)
}

func (p *Portal) alterEnum(alter *parse.AlterEnum) (Tag, error) {
	return p.define("ALTER TYPE", func() error {
		if err := p.alterAndLook(by(p, (*bind.Env).AlterEnum, alter)); err != nil || alter.Place != "instead" {
			return err
		}
		tables, err := p.binder(p.Statement, p.snapshot.Catalog()).Relabeled(alter)
		for i := 0; i < len(tables) && err == nil; i++ {
			err = p.alterBy(func(env *bind.Env) (*bind.Alteration, error) { return env.Relabel(alter, tables[i]) })
		}
		if err != nil {
			return err
		}
		return p.alter(by(p, (*bind.Env).DropLabel, alter))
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
	next, err := a.Catalog.AlterTable(table)
	if err == nil {
		err = p.alter(func(*catalog.Database) (*catalog.Database, error) { return next, nil })
	}
	if err == nil && a.Rows != nil {
		_, err = p.refill(next.Table(table.ID), a.Rows)
	}
	if err != nil {
		return err
	}
	return p.checkAltered(a, next)
}

// checkAltered makes sure that what is there suits the new catalog.
func (p *Portal) checkAltered(a *bind.Alteration, database *catalog.Database) (err error) {
	if a.Bounded != nil {
		err = a.Bounded.Sequence.Check("RESTART", p.snapshot.Position(a.Bounded).Last)
	}
	for i := 0; i < len(a.Violations) && err == nil; i++ {
		err = p.validate(a.Violations[i])
	}
	for i := 0; i < len(a.Validations) && err == nil; i++ {
		v := a.Validations[i]
		child := database.Table(v.Table)
		r := catalog.Referrer{Child: child, ForeignKey: &child.ForeignKeys[child.ForeignKey(v.ForeignKey)]}
		err = p.session.txn.data.Validate(p.env.Context, r, v.Hidden)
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
