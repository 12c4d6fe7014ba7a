package session

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/tenant"
)

func grantCommand(revoke bool) string {
	if revoke {
		return "REVOKE"
	}
	return "GRANT"
}

func (p *Portal) grant(statement *parse.Grant) (Tag, error) {
	s, command := p.session, grantCommand(statement.Revoke)
	if statement.Kind == parse.DatabaseObject {
		return s.register(command, func(e *tenant.Edit) error { return grantOnDatabases(e, statement) })
	}
	return p.change(command, func(database *catalog.Database) (*catalog.Database, error) {
		statement := p.withImpliedKind(database, statement)
		g, err := s.standing.roles.Granting(statement)
		if err != nil {
			return nil, err
		}
		if statement.Kind == parse.SchemaObject {
			database, err = grantOnSchemas(g, database, statement.Names)
		} else {
			database, err = p.grantOnTables(g, database, statement)
		}
		for _, warning := range g.Warnings {
			s.warn(warning)
		}
		return database, err
	})
}

// withImpliedKind supplies the word SEQUENCE to a grant of USAGE that names only sequences.
func (p *Portal) withImpliedKind(database *catalog.Database, statement *parse.Grant) *parse.Grant {
	isUsage := func(spec parse.PrivilegeSpec) bool { return catalog.PrivilegeNamed(spec.Name) == catalog.Usage }
	if statement.Kind != parse.TableObject || statement.Tables == nil || !slices.ContainsFunc(statement.Privileges, isUsage) {
		return statement
	}
	implied := *statement
	implied.Kind = parse.SequenceObject
	if _, err := p.grantedTables(database, &implied); pgerr.Is(err, pgerr.WrongObjectType) {
		return statement
	}
	return &implied
}

func grantOnDatabases(e *tenant.Edit, statement *parse.Grant) error {
	g, err := e.Roles.Granting(statement)
	if err != nil {
		return err
	}
	for _, name := range statement.Names {
		old, err := e.Database(name)
		if err != nil {
			return err
		}
		database := *old
		if database.Access, err = g.Object(old.Access, name); err != nil {
			return err
		}
		e.PutDatabase(database)
	}
	e.Notices = g.Warnings
	return nil
}

func grantOnSchemas(g *tenant.Granting, database *catalog.Database, names []string) (*catalog.Database, error) {
	for _, name := range names {
		schema, err := schemaNamed(database, name)
		if err != nil {
			return nil, err
		}
		access, err := g.Object(schema.Access, name)
		if err != nil {
			return nil, err
		}
		database = database.SetSchemaAccess(schema, access)
	}
	return database, nil
}

func (p *Portal) grantOnTables(g *tenant.Granting, database *catalog.Database, statement *parse.Grant) (*catalog.Database, error) {
	tables, err := p.grantedTables(database, statement)
	if err != nil {
		return nil, err
	}
	for _, named := range tables {
		table, err := g.Table(database.Table(named.ID))
		if err != nil {
			return nil, err
		}
		if database, err = database.AlterTable(table); err != nil {
			return nil, err
		}
	}
	return database, nil
}

func (p *Portal) grantedTables(database *catalog.Database, statement *parse.Grant) (tables []*catalog.Table, err error) {
	env, sequences := p.binder(p.Statement, database), statement.Kind == parse.SequenceObject
	for _, name := range statement.Tables {
		table, err := env.Relation(name)
		if err == nil && sequences && table.Sequence == nil {
			err = pgerr.New(pgerr.WrongObjectType, "\"%s\" is not a sequence", table.Name)
		}
		if err != nil {
			return nil, err
		}
		tables = append(tables, table)
	}
	for _, name := range statement.Names {
		schema, err := schemaNamed(database, name)
		if err == nil {
			err = p.session.role().CheckCan(schema.Access, catalog.Usage, parse.SchemaObject, name)
		}
		if err != nil {
			return nil, err
		}
		for _, table := range database.Relations() {
			if table.Schema == schema.ID && sequences == (table.Sequence != nil) {
				tables = append(tables, table)
			}
		}
	}
	return tables, nil
}

// schemaNamed returns a schema that is not a temporary one.
func schemaNamed(database *catalog.Database, name string) (*catalog.Schema, error) {
	if schema := database.Schemas[name]; schema != nil && !schema.Temporary {
		return schema, nil
	}
	return nil, pgerr.New(pgerr.InvalidSchemaName, "schema \"%s\" does not exist", name)
}

func (s *Session) alterDefaults(alter *parse.AlterDefaultPrivileges) change {
	return func(database *catalog.Database) (*catalog.Database, error) {
		g, err := s.standing.roles.Granting(alter.Grant)
		if err != nil {
			return nil, err
		}
		schemas, err := defaultedSchemas(database, alter)
		if err != nil {
			return nil, err
		}
		specs := alter.Roles
		if specs == nil {
			specs = []parse.RoleSpec{{}}
		}
		owners, err := s.heldRoles(specs, "change default privileges")
		if err != nil {
			return nil, err
		}
		for _, owner := range owners {
			for _, schema := range schemas {
				defaults := database.DefaultsFor(owner, string(alter.Grant.Kind), schema)
				if defaults.Access, err = g.Defaults(defaults.Access); err != nil {
					return nil, err
				}
				database = database.SetDefaults(defaults)
			}
		}
		return database, nil
	}
}

// defaultedSchemas returns those that a statement is for, or zero for all.
func defaultedSchemas(database *catalog.Database, alter *parse.AlterDefaultPrivileges) (ids []catalog.SchemaID, err error) {
	if alter.Schemas == nil {
		return []catalog.SchemaID{0}, nil
	}
	if alter.Grant.Kind == parse.SchemaObject {
		return nil, pgerr.New(pgerr.InvalidGrantOperation, "cannot use IN SCHEMA clause when using GRANT/REVOKE ON SCHEMAS")
	}
	for _, name := range alter.Schemas {
		schema, err := schemaNamed(database, name)
		if err != nil {
			return nil, err
		}
		ids = append(ids, schema.ID)
	}
	return ids, nil
}

// heldRoles resolves roles whose privileges the current one needs for an action.
func (s *Session) heldRoles(specs []parse.RoleSpec, action string) (ids []catalog.RoleID, err error) {
	for _, spec := range specs {
		role, err := s.standing.roles.Resolve(spec)
		if err != nil {
			return nil, err
		}
		if !s.role().Has(role.ID) {
			return nil, tenant.Denied("to %s", action).WithDetail("Only roles with privileges of role \"%s\" may.", role.Name)
		}
		ids = append(ids, role.ID)
	}
	return ids, nil
}
