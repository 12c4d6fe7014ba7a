package session

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/tenant"
)

func (p *Portal) alterOwner(alter *parse.AlterOwner) (Tag, error) {
	s := p.session
	switch alter.Kind {
	case parse.DatabaseObject:
		return s.register("ALTER DATABASE", func(e *tenant.Edit) error { return e.SetDatabaseOwner(alter.Object.Name, alter.Owner) })
	case parse.SchemaObject:
		return p.change("ALTER SCHEMA", s.setSchemaOwner(alter))
	case parse.TypeObject:
		return p.change("ALTER TYPE", p.setEnumOwner(alter))
	}
	return p.change(commandOn("ALTER", alter.Kind), p.setTableOwner(alter))
}

func (s *Session) setSchemaOwner(alter *parse.AlterOwner) change {
	return func(database *catalog.Database) (*catalog.Database, error) {
		schema, err := schemaNamed(database, alter.Object.Name)
		if err != nil {
			return nil, err
		}
		owner, err := s.standing.roles.Owner(alter.Owner)
		if err := cmp.Or(s.role().CheckOwns(schema.Access, alter.Kind, schema.Name), err, s.checkDatabase(catalog.Create)); err != nil {
			return nil, err
		}
		return database.SetSchemaAccess(schema, schema.OwnedBy(owner.ID)), nil
	}
}

func (s *Session) checkDatabase(privilege catalog.Privilege) error {
	return s.role().CheckCan(s.standing.database.Access, privilege, parse.DatabaseObject, s.database.Name)
}

func (p *Portal) setTableOwner(alter *parse.AlterOwner) change {
	s := p.session
	return func(database *catalog.Database) (*catalog.Database, error) {
		env := p.binder(p.Statement, database)
		table, err := env.Relation(alter.Object)
		if alter.IfExists && pgerr.Is(err, pgerr.UndefinedTable) {
			s.skip(pgerr.SuccessfulCompletion, err)
			return database, nil
		}
		if err != nil {
			return nil, err
		}
		owner, err := s.standing.roles.Owner(alter.Owner)
		if err := cmp.Or(s.role().CheckOwns(table.Access, parse.ObjectKind(table.Kind()), table.Name), err); err != nil {
			return nil, err
		}
		if alter.Kind != parse.TableObject && string(alter.Kind) != table.Kind() {
			return nil, pgerr.New(pgerr.WrongObjectType, "\"%s\" is not a %s", table.Name, alter.Kind)
		}
		if err := env.CheckIndependent(table); err != nil && table.Owner != owner.ID {
			return nil, err
		}
		return s.giveTable(database, table, owner)
	}
}

func (p *Portal) setEnumOwner(alter *parse.AlterOwner) change {
	return func(database *catalog.Database) (*catalog.Database, error) {
		enum, err := p.binder(p.Statement, database).OwnEnum(alter.Object)
		if err != nil {
			return nil, err
		}
		owner, err := p.session.standing.roles.Owner(alter.Owner)
		if err != nil {
			return nil, err
		}
		return p.session.giveEnum(database, enum, owner)
	}
}

// checkMayReceive requires that a new owner could have created an object in its schema.
func (s *Session) checkMayReceive(owner *tenant.Role, object catalog.Access, schema *catalog.Schema) error {
	if object.Owner == owner.ID || s.role().Superuser {
		return nil
	}
	return owner.CheckCan(schema.Access, catalog.Create, parse.SchemaObject, schema.Name)
}

func (s *Session) giveEnum(database *catalog.Database, enum catalog.Enum, owner *tenant.Role) (*catalog.Database, error) {
	if err := s.checkMayReceive(owner, enum.Access, database.Schema(enum.Schema)); err != nil {
		return nil, err
	}
	enum.Access = enum.OwnedBy(owner.ID)
	return database.PutEnum(enum)
}

func (s *Session) giveTable(database *catalog.Database, old *catalog.Table, owner *tenant.Role) (*catalog.Database, error) {
	if err := s.checkMayReceive(owner, old.Access, database.Schema(old.Schema)); err != nil {
		return nil, err
	}
	table := old.Clone()
	table.Access = table.OwnedBy(owner.ID)
	for i, column := range table.Columns {
		table.Columns[i].ACL = column.ACL.OwnedBy(owner.ID)
	}
	return database.AlterTable(table)
}

// reassignOwned gives away the roles' objects in this database, and their databases.
func (p *Portal) reassignOwned(reassign *parse.ReassignOwned) (Tag, error) {
	s := p.session
	ids, err := s.formerOwners(slices.Concat(reassign.Roles, []parse.RoleSpec{reassign.Owner}), len(reassign.Roles), "reassign objects")
	if err != nil {
		return Tag{}, err
	}
	former, owner := ids[:len(ids)-1], s.standing.roles.Get(ids[len(ids)-1])
	inCatalog := func(database *catalog.Database) (_ *catalog.Database, err error) {
		for _, schema := range database.Schemas {
			if slices.Contains(former, schema.Owner) {
				database = database.SetSchemaAccess(schema, schema.OwnedBy(owner.ID))
			}
		}
		for _, table := range database.Relations() {
			if err == nil && slices.Contains(former, table.Owner) {
				database, err = s.giveTable(database, table, owner)
			}
		}
		if err != nil {
			return nil, err
		}
		for _, enum := range database.Enums() {
			if err == nil && slices.Contains(former, enum.Owner) {
				database, err = s.giveEnum(database, *enum, owner)
			}
		}
		if err != nil {
			return nil, err
		}
		return database.ReassignSubscriptions(former, owner.ID), nil
	}
	return p.changeEverywhere("REASSIGN OWNED", inCatalog,
		func(database *tenant.Database) bool { return slices.Contains(former, database.Owner) },
		func(e *tenant.Edit, database tenant.Database) error {
			return e.SetDatabaseOwner(database.Name, reassign.Owner)
		})
}

// dropOwned drops the roles' objects in this database, and takes back all that was
// granted to them there and on any database.
func (p *Portal) dropOwned(drop *parse.DropOwned) (Tag, error) {
	former, err := p.session.formerOwners(drop.Roles, len(drop.Roles), "drop objects")
	if err != nil {
		return Tag{}, err
	}
	inCatalog := p.bound(func(env *bind.Env) (_ *catalog.Database, err error) {
		if err := checkMayDropPolicies(env, former); err != nil {
			return nil, err
		}
		if env.Catalog, err = env.DropObjects(env.Catalog.OwnedBy(former), drop.Cascade); err != nil {
			return nil, err
		}
		schemas := &parse.DropSchema{Cascade: drop.Cascade}
		for name, schema := range env.Catalog.Schemas {
			if slices.Contains(former, schema.Owner) {
				schemas.Names = append(schemas.Names, name)
			}
		}
		if env.Catalog, err = env.DropSchemas(schemas); err != nil {
			return nil, err
		}
		return env.Catalog.Forget(former)
	})
	return p.changeEverywhere("DROP OWNED", inCatalog,
		func(database *tenant.Database) bool { return slices.ContainsFunc(former, database.ACL.Mentions) },
		func(e *tenant.Edit, database tenant.Database) error {
			database.ACL = database.ACL.Forget(former, nil)
			e.PutDatabase(database)
			return nil
		})
}

// checkMayDropPolicies keeps a role from shedding a policy that restricts it.
func checkMayDropPolicies(env *bind.Env, roles []catalog.RoleID) error {
	restricts := func(p catalog.Policy) bool {
		return p.Restrictive && slices.ContainsFunc(p.Roles, func(id catalog.RoleID) bool { return slices.Contains(roles, id) })
	}
	for _, table := range env.Catalog.Tables() {
		if slices.ContainsFunc(table.Policies, restricts) && !env.Role.Owns(table.Access) {
			return env.Role.CheckOwns(table.Access, parse.TableObject, table.Name)
		}
	}
	return nil
}

// formerOwners is heldRoles for roles of which the first few are to lose all.
func (s *Session) formerOwners(specs []parse.RoleSpec, losers int, action string) ([]catalog.RoleID, error) {
	ids, err := s.heldRoles(specs, action)
	if err == nil && (slices.Contains(ids[:losers], tenant.SuperuserID) || slices.Contains(ids[:losers], catalog.DatabaseOwner)) {
		err = pgerr.New(pgerr.DependentObjectsStillExist, "cannot %s of a role that is required by the database system", action)
	}
	return ids, err
}

// changeEverywhere changes the catalog, and then the records of the databases
// that are concerned. If there are any, the command must stand alone.
func (p *Portal) changeEverywhere(
	command string, inCatalog change, concerns func(*tenant.Database) bool, inRecord func(*tenant.Edit, tenant.Database) error,
) (Tag, error) {
	s := p.session
	tag, err := p.change(command, inCatalog)
	if err != nil || !slices.ContainsFunc(s.standing.state.Databases(), concerns) {
		return tag, err
	}
	return s.register(command, func(e *tenant.Edit) (err error) {
		for _, database := range e.Databases() {
			if err == nil && concerns(database) {
				err = inRecord(e, *database)
			}
		}
		return err
	})
}
