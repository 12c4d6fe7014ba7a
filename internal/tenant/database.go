package tenant

import (
	"cmp"
	"maps"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/tenant/quota"
)

// Database names a database. Its data is stored under its ID.
type Database struct {
	ID      uint64 `json:"id"`
	Name    string `json:"name"`
	Comment string `json:"comment,omitempty"`
	catalog.Access
	Limits Limits `json:"limits,omitzero"`
	// Settings are those that its sessions start with.
	Settings Settings `json:"settings,omitempty"`
	// Subscribed is set before its first subscription is made, and stays.
	Subscribed bool `json:"subscribed,omitempty"`
}

// newDatabase gives PUBLIC no CONNECT, since a database is a tenant's.
func newDatabase(id uint64, name string, owner catalog.RoleID) Database {
	acl := catalog.ACL{{Grantee: catalog.Public, Privileges: catalog.Temporary}}
	return Database{ID: id, Name: name, Access: catalog.Access{Owner: owner, ACL: acl}}
}

// Database returns the database that has a name.
func (s *State) Database(name string) (*Database, error) {
	if database := s.databases.items[name]; database != nil {
		return database, nil
	}
	return nil, pgerr.New(pgerr.InvalidCatalogName, "database \"%s\" does not exist", name)
}

// Databases returns all databases, in the order of their names.
func (s *State) Databases() []*Database {
	return slices.SortedFunc(maps.Values(s.databases.items), func(a, b *Database) int { return cmp.Compare(a.Name, b.Name) })
}

func (s *State) checkNameIsFree(name string) error {
	if s.databases.items[name] != nil {
		return pgerr.New(pgerr.DuplicateDatabase, "database \"%s\" already exists", name)
	}
	return nil
}

// OwnedDatabase returns the database with a name, if the current role owns it.
func (r *Roles) OwnedDatabase(name string) (*Database, error) {
	database, err := r.state.Database(name)
	if err != nil {
		return nil, err
	}
	return database, r.Current.CheckOwns(database.Access, parse.DatabaseObject, name)
}

// CreateDatabase gives a name to a new id.
func (e *Edit) CreateDatabase(create *parse.CreateDatabase) error {
	if me := e.Roles.Current; !me.Superuser && !me.CreateDB {
		return Denied("to create database")
	}
	owner, err := e.Roles.Owner(create.Owner)
	if err := cmp.Or(err, e.checkNameIsFree(create.Name)); err != nil {
		return err
	}
	e.PutDatabase(newDatabase(e.newID(), create.Name, owner.ID))
	return nil
}

// SetDatabaseOwner gives a database to another role.
func (e *Edit) SetDatabaseOwner(name string, spec parse.RoleSpec) error {
	old, err := e.Roles.OwnedDatabase(name)
	if err != nil {
		return err
	}
	owner, err := e.Roles.Owner(spec)
	if err != nil {
		return err
	}
	if me := e.Roles.Current; !me.Superuser && !me.CreateDB {
		return Denied("to change owner of database")
	}
	database := *old
	database.Access = old.OwnedBy(owner.ID)
	e.PutDatabase(database)
	return nil
}

// RenameDatabase gives a database, with its quotas, another name.
func (e *Edit) RenameDatabase(from, to string) error {
	old, err := e.Roles.OwnedDatabase(from)
	if err := cmp.Or(err, e.checkNameIsFree(to)); err != nil {
		return err
	}
	if me := e.Roles.Current; !me.Superuser && !me.CreateDB {
		return Denied("to rename database")
	}
	database := *old
	database.Name = to
	if quotas, ok := e.quotas.items[from]; ok {
		e.PutQuotas(to, quotas)
	}
	e.unname(from)
	e.PutDatabase(database)
	return nil
}

// unname frees a database's name.
func (e *Edit) unname(name string) {
	e.removeDatabase(name)
	e.changed[databasePrefix+name] = nil
	e.PutQuotas(name, quota.Settings{})
}

// DropDatabase forgets a database with its quotas and settings. Its data
// is the caller's to remove.
func (e *Edit) DropDatabase(name string) error {
	database, err := e.Roles.OwnedDatabase(name)
	if err != nil {
		return err
	}
	e.unname(name)
	for _, role := range e.roles.items {
		if role.Settings[database.ID] != nil {
			e.PutRole(role.WithSettings(database.ID, nil))
		}
	}
	return nil
}
