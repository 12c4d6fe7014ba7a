package session

import (
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// A change returns the catalog after a statement. It is given the newest one,
// which may be later than the statement's snapshot.
type change = func(*catalog.Database) (*catalog.Database, error)

func (p *Portal) alter(command string, change change) (Tag, error) {
	s := p.session
	txn, err := s.writer(command)
	if err != nil {
		return Tag{}, err
	}
	if err := txn.Alter(s.Context(), change); err != nil {
		return Tag{}, err
	}
	return Tag{Command: command}, s.settle()
}

func (p *Portal) createTable(create *parse.CreateTable) change {
	return func(database *catalog.Database) (*catalog.Database, error) {
		schema, table, err := p.binder(p.Statement, database).CreateTable(create)
		if err != nil {
			return nil, err
		}
		next, err := database.CreateTable(schema.Name, *table)
		if create.IfNotExists && pgerr.Is(err, pgerr.DuplicateTable) {
			p.session.skip(pgerr.DuplicateTable, err)
			return database, nil
		}
		return next, err
	}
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
		next, err := database.CreateSchema(create.Name)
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
