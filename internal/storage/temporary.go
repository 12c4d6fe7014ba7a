package storage

import (
	"log/slog"

	"github.com/terrace/terrace/internal/catalog"
)

// dropTemporary drops the schemas that the sessions of an earlier writer have left. A
// node does so in the background, as a transaction of its last term may hold a lock.
func (db *Database) dropTemporary() {
	var names []string
	for name, schema := range db.durable.Load().catalog.Schemas {
		if schema.Temporary {
			names = append(names, name)
		}
	}
	drop := func() {
		if err := db.dropSchemas(names); err != nil {
			slog.Warn("temporary tables stay until the next start or hand-over", "error", err)
		}
	}
	switch {
	case len(names) == 0:
	case db.store.cluster == nil:
		drop()
	default:
		db.tasks.start(drop)
	}
}

func (db *Database) dropSchemas(names []string) error {
	txn := db.Begin()
	defer txn.Rollback()
	err := txn.Alter(db.tasks.context(), func(d *catalog.Database) (_ *catalog.Database, err error) {
		for _, name := range names {
			if d.Schemas[name] != nil {
				if d, err = d.DropSchema(name); err != nil {
					return nil, err
				}
			}
		}
		return d, nil
	})
	if err != nil {
		return err
	}
	return txn.Commit()
}
