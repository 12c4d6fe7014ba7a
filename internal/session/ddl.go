package session

import (
	"cmp"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/tenant"
)

// A change returns the catalog after a statement. It is given the newest one,
// which may be later than the statement's snapshot.
type change = func(*catalog.Database) (*catalog.Database, error)

func unchanged(database *catalog.Database) (*catalog.Database, error) { return database, nil }

// definition runs a statement that defines an object, of this database or of the store.
func (p *Portal) definition(syntax parse.Statement) (Tag, error) {
	switch syntax := syntax.(type) {
	case *parse.CreateTable:
		return p.createTable(syntax)
	case *parse.CreateView:
		return p.change("CREATE VIEW", p.createView(syntax))
	case *parse.DropTable:
		return p.change("DROP "+kindOf(syntax.View), by(p, (*bind.Env).DropTables, syntax))
	case *parse.AlterTable:
		return p.alterTable(syntax)
	case *parse.CreateIndex:
		return p.createIndex(syntax)
	case *parse.DropIndex:
		return p.dropIndexes(syntax)
	case *parse.CreatePolicy:
		return p.change("CREATE POLICY", by(p, (*bind.Env).CreatePolicy, syntax))
	case *parse.AlterPolicy:
		return p.change("ALTER POLICY", by(p, (*bind.Env).AlterPolicy, syntax))
	case *parse.DropPolicy:
		return p.change("DROP POLICY", by(p, (*bind.Env).DropPolicy, syntax))
	case *parse.CreateSchema:
		return p.change("CREATE SCHEMA", p.session.createSchema(syntax))
	case *parse.DropSchema:
		return p.change("DROP SCHEMA", by(p, (*bind.Env).DropSchemas, syntax))
	}
	p.stop()
	return p.session.storeCommand(syntax)
}

func kindOf(view bool) string {
	if view {
		return "VIEW"
	}
	return "TABLE"
}

// bound returns a change that the binder makes.
func (p *Portal) bound(define func(*bind.Env) (*catalog.Database, error)) change {
	return func(database *catalog.Database) (*catalog.Database, error) {
		env := p.binder(p.Statement, database)
		next, err := define(env)
		p.session.notices(env.Notices)
		return next, err
	}
}

// by is bound for one method of the binder.
func by[S parse.Statement](p *Portal, define func(*bind.Env, S) (*catalog.Database, error), syntax S) change {
	return p.bound(func(env *bind.Env) (*catalog.Database, error) { return define(env, syntax) })
}

// change runs a command of DDL that is one change.
func (p *Portal) change(command string, change change) (Tag, error) {
	return p.define(command, func() error { return p.alter(change) })
}

// define runs a command of DDL.
func (p *Portal) define(command string, run func() error) (Tag, error) {
	if err := p.session.checkWritable(command); err != nil {
		return Tag{}, err
	}
	if err := run(); err != nil {
		return Tag{}, err
	}
	return Tag{Command: command}, p.session.settle()
}

func (p *Portal) alter(change change) error {
	return p.session.storageTxn().Alter(p.env.Context, change)
}

// alterAndLook is alter, and then a new snapshot. Since the transaction has the
// catalog's lock, no other can change what that shows of the catalog.
func (p *Portal) alterAndLook(change change) error {
	if err := p.alter(change); err != nil {
		return err
	}
	p.stop()
	return p.look()
}

func (p *Portal) createTable(create *parse.CreateTable) (Tag, error) {
	command := "CREATE TABLE"
	if create.As != nil {
		command = "CREATE TABLE AS"
	}
	var filled Tag
	tag, err := p.define(command, func() error {
		if err := p.alterAndLook(unchanged); err != nil {
			return err
		}
		table, rows, err := p.addTable(create)
		if table != nil && rows != nil && !create.As.NoData {
			filled.Command = "SELECT"
			filled.Rows, err = p.refill(table, rows)
		}
		return err
	})
	return cmp.Or(filled, tag), err
}

// addTable returns the new table, or nil if it was skipped, and any query for
// its rows.
func (p *Portal) addTable(create *parse.CreateTable) (*catalog.Table, *plan.Query, error) {
	env := p.binder(p.Statement, p.snapshot.Catalog())
	schema, table, rows, err := env.CreateTableAs(create)
	if err == nil && schema.Temporary {
		err = p.session.checkTemporary()
	}
	if err == nil && schema.Temporary && schema.Name == "" {
		if err := p.alterAndLook(p.session.withTemporarySchema); err != nil {
			return nil, nil, err
		}
		return p.addTable(create)
	}
	if p.session.notices(env.Notices); err != nil {
		return nil, nil, err
	}
	next, err := env.Catalog.CreateTable(schema.Name, *table)
	if create.IfNotExists && schema.Has(table.Name) {
		p.session.skip(pgerr.DuplicateTable, err)
		return nil, nil, nil
	}
	if err == nil {
		err = p.alter(func(*catalog.Database) (*catalog.Database, error) { return next, nil })
	}
	if err != nil {
		return nil, nil, err
	}
	table = next.Schemas[schema.Name].Tables[table.Name]
	p.session.temporary.remember(table.ID, create.OnCommit)
	return table, rows, nil
}

func (p *Portal) createView(create *parse.CreateView) change {
	s := p.session
	return p.bound(func(env *bind.Env) (*catalog.Database, error) {
		before := env.Catalog.Schemas[env.Temporary]
		next, err := env.CreateView(create)
		if err != nil || next.Schemas[env.Temporary] == before {
			return next, err
		}
		s.temporary.schema = env.Temporary
		return next, s.checkTemporary()
	})
}

func (s *Session) checkTemporary() error {
	if s.checkDatabase(catalog.Temporary) != nil {
		return tenant.Denied("to create temporary tables in database \"%s\"", s.database.Name)
	}
	return nil
}

func (s *Session) createSchema(create *parse.CreateSchema) change {
	return func(database *catalog.Database) (*catalog.Database, error) {
		owner, err := s.standing.roles.Owner(create.Owner)
		if err := cmp.Or(s.checkDatabase(catalog.Create), err); err != nil {
			return nil, err
		}
		next, err := database.CreateSchema(cmp.Or(create.Name, owner.Name), owner.ID)
		if create.IfNotExists && pgerr.Is(err, pgerr.DuplicateSchema) {
			s.skip(pgerr.DuplicateSchema, err)
			return database, nil
		}
		return next, err
	}
}
