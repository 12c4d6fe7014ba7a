package tenant

import (
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// Database names a database. Its data is stored under its ID.
type Database struct {
	ID   uint64 `json:"id"`
	Name string `json:"name"`
}

// Database returns the database that has a name.
func (r *Registry) Database(name string) (Database, error) {
	database, found, err := view[Database](r, databasePrefix+name)
	if err == nil && !found {
		err = pgerr.New(pgerr.InvalidCatalogName, "database \"%s\" does not exist", name)
	}
	return database, err
}

// Databases returns all databases, in the order of their names.
func (r *Registry) Databases() ([]Database, error) {
	var databases []Database
	err := r.store.View(func(tx meta.Reader) error {
		entries, err := tx.List(databasePrefix)
		databases = make([]Database, len(entries))
		for i := 0; i < len(entries) && err == nil; i++ {
			databases[i], err = decode[Database](entries[i].Key, entries[i].Value)
		}
		return err
	})
	return databases, err
}

// CreateDatabase gives a name to a new id.
func (r *Registry) CreateDatabase(name string) error {
	return r.update(func(tx meta.Tx, h *header) error {
		if err := checkNameIsFree(tx, name); err != nil {
			return err
		}
		return put(tx, databasePrefix+name, Database{ID: h.newID(), Name: name})
	})
}

// DropDatabase forgets a database. Its data is the caller's to remove.
func (r *Registry) DropDatabase(name string) error {
	return r.store.Update(func(tx meta.Tx) error { return tx.Delete(databasePrefix + name) })
}
