package tenant

import (
	"strings"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// DatabasesIn returns the databases that a copy of a store's metadata lists.
func DatabasesIn(entries []meta.Entry) ([]Database, error) {
	var databases []Database
	for _, entry := range entries {
		if strings.HasPrefix(entry.Key, databasePrefix) {
			database, err := decode[Database](entry.Key, entry.Value)
			if err != nil {
				return nil, err
			}
			databases = append(databases, database)
		}
	}
	return databases, nil
}

// RestoreDatabase adds a database under a new id. It gets its name only after
// fill has stored its data under that id, so nobody sees it half done.
func (r *Registry) RestoreDatabase(database Database, fill func(id uint64) error) error {
	err := r.update(func(tx meta.Tx, h *header) error {
		database.ID = h.newID()
		return checkNameIsFree(tx, database.Name)
	})
	if err != nil {
		return err
	}
	if err := fill(database.ID); err != nil {
		return err
	}
	return r.store.Update(func(tx meta.Tx) error {
		if err := checkNameIsFree(tx, database.Name); err != nil {
			return err
		}
		return put(tx, databasePrefix+database.Name, database)
	})
}

func checkNameIsFree(tx meta.Reader, name string) error {
	_, found, err := get[Database](tx, databasePrefix+name)
	if found {
		return pgerr.New(pgerr.DuplicateDatabase, "database \"%s\" already exists", name)
	}
	return err
}

// Check reads the record of each database and role.
func (r *Registry) Check() error {
	if _, err := r.Databases(); err != nil {
		return err
	}
	return r.store.View(func(tx meta.Reader) error {
		entries, err := tx.List(rolePrefix)
		for i := 0; i < len(entries) && err == nil; i++ {
			_, err = decode[Role](entries[i].Key, entries[i].Value)
		}
		return err
	})
}
