package session

import (
	"cmp"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// A change returns the catalog after a statement. It is given the newest one,
// which may be later than the statement's snapshot.
type change = func(*catalog.Database) (*catalog.Database, error)

func unchanged(database *catalog.Database) (*catalog.Database, error) { return database, nil }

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

func (p *Portal) dropTables(drop *parse.DropTable) change {
	return func(database *catalog.Database) (*catalog.Database, error) {
		env := p.binder(p.Statement, database)
		for _, name := range drop.Tables {
			table, err := env.Table(name)
			if pgerr.Is(err, pgerr.UndefinedTable) {
				if err = missingTable(database, name); drop.IfExists {
					p.session.skip(pgerr.SuccessfulCompletion, err)
					continue
				}
			}
			// A table may be named twice.
			if err == nil && database.Table(table.ID) != nil {
				database, err = database.DropTable(table.ID)
			}
			if err != nil {
				return nil, err
			}
		}
		return database, nil
	}
}

func missingTable(database *catalog.Database, name parse.TableName) error {
	if name.Schema != "" && database.Schemas[name.Schema] == nil {
		return pgerr.New(pgerr.InvalidSchemaName, "schema \"%s\" does not exist", name.Schema)
	}
	return pgerr.New(pgerr.UndefinedTable, "table \"%s\" does not exist", name.Name)
}

func (s *Session) createSchema(create *parse.CreateSchema) change {
	return func(database *catalog.Database) (*catalog.Database, error) {
		next, err := database.CreateSchema(create.Name, catalog.RoleID(s.role.ID))
		if create.IfNotExists && pgerr.Is(err, pgerr.DuplicateSchema) {
			s.skip(pgerr.DuplicateSchema, err)
			return database, nil
		}
		return next, err
	}
}

func (s *Session) dropSchemas(drop *parse.DropSchema) change {
	return func(before *catalog.Database) (*catalog.Database, error) {
		database := before
		var dropped []string
		for _, name := range drop.Names {
			schema := database.Schemas[name]
			if schema == nil && before.Schemas[name] != nil {
				continue
			}
			if schema != nil && schema.Temporary {
				return nil, pgerr.Unsupported("dropping a temporary schema")
			}
			next, err := database.DropSchema(name, drop.Cascade)
			if drop.IfExists && schema == nil {
				s.skip(pgerr.SuccessfulCompletion, err)
				continue
			}
			if err != nil {
				return nil, err
			}
			for _, table := range database.Tables() {
				if table.Schema == schema.ID {
					dropped = append(dropped, "drop cascades to table "+name+"."+table.Name)
				}
			}
			database = next
		}
		s.noticeCascade(dropped)
		return database, nil
	}
}

func (s *Session) noticeCascade(lines []string) {
	if len(lines) == 1 {
		s.notice(pgerr.New(pgerr.SuccessfulCompletion, "%s", lines[0]))
	} else if len(lines) > 1 {
		s.notice(pgerr.New(pgerr.SuccessfulCompletion, "drop cascades to %d other objects", len(lines)).
			WithDetail("%s", strings.Join(lines, "\n")))
	}
}
