package session

import (
	"cmp"
	"strings"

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
		return p.change("CREATE VIEW", creating(p, (*bind.Env).CreateView, syntax))
	case *parse.CreateSequence:
		return p.change("CREATE SEQUENCE", creating(p, (*bind.Env).CreateSequence, syntax))
	case *parse.CreateEnum:
		return p.change("CREATE TYPE", creating(p, (*bind.Env).CreateEnum, syntax))
	case *parse.AlterEnum:
		return p.alterEnum(syntax)
	case *parse.RenameSchema:
		return p.change("ALTER SCHEMA", p.session.renameSchema(syntax))
	case *parse.Comment:
		if !isOfStore(syntax) {
			return p.change("COMMENT", by(p, (*bind.Env).Comment, syntax))
		}
	case *parse.DropTable:
		return p.change(commandOn("DROP", syntax.Kind), by(p, (*bind.Env).DropTables, syntax))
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
	case *parse.CreateSubscription:
		return p.define("CREATE SUBSCRIPTION", func() error { return p.createSubscription(syntax) })
	case *parse.AlterSubscription:
		return p.define("ALTER SUBSCRIPTION", func() error { return p.alterSubscription(syntax) })
	case *parse.DropSubscription:
		return p.define("DROP SUBSCRIPTION", func() error { return p.dropSubscription(syntax) })
	}
	p.stop()
	return p.session.storeCommand(syntax)
}

func commandOn(verb string, kind parse.ObjectKind) string {
	return verb + " " + strings.ToUpper(string(kind))
}

func isOfStore(comment *parse.Comment) bool {
	return comment.Kind == parse.DatabaseObject || comment.Kind == "role"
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
	return p.session.storageTxn().Alter(p.env.Context, func(database *catalog.Database) (*catalog.Database, error) {
		next, err := change(database)
		if err != nil {
			return nil, err
		}
		return next, database.CheckSubscribed(next)
	})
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
	table = next.Schemas[schema.Name].Table(table.Name)
	p.session.temporary.schema = env.Temporary
	p.session.temporary.remember(table.ID, create.OnCommit)
	return table, rows, nil
}

// creating is by for an object that may be temporary.
func creating[S parse.Statement](p *Portal, define func(*bind.Env, S) (*catalog.Database, error), syntax S) change {
	s := p.session
	return p.bound(func(env *bind.Env) (*catalog.Database, error) {
		before := env.Catalog.Schemas[env.Temporary]
		next, err := define(env, syntax)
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

func (s *Session) renameSchema(rename *parse.RenameSchema) change {
	return func(database *catalog.Database) (*catalog.Database, error) {
		schema, err := schemaNamed(database, rename.From)
		if err == nil {
			err = cmp.Or(s.role().CheckOwns(schema.Access, parse.SchemaObject, schema.Name), s.checkDatabase(catalog.Create))
		}
		if err != nil {
			return nil, err
		}
		return database.RenameSchema(schema, rename.To)
	}
}
