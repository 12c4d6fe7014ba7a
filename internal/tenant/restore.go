package tenant

import "github.com/terrace/terrace/internal/pgerr"

// RestoreDatabase adds a database of an earlier state under a new id and name.
// It gets the name only after fill has stored its data under that id, so nobody
// sees it half done.
func (r *Registry) RestoreDatabase(from *State, old *Database, name string, fill func(id uint64) error) error {
	database := *old
	database.Name = name
	err := r.edit(func(e *Edit) error {
		database.ID = e.newID()
		e.setReserved(database.ID, true)
		return e.checkNameIsFree(name)
	})
	if err != nil {
		return err
	}
	if err := fill(database.ID); err != nil {
		// A reservation that stays does no harm.
		_, _ = r.Abandon(database.ID)
		return err
	}
	return r.edit(func(e *Edit) error {
		if err := e.checkNameIsFree(name); err != nil {
			return err
		}
		if !e.header.Reserved[database.ID] {
			return pgerr.New(pgerr.SerializationFailure, "another node has discarded the restored data").WithHint("Restore the database again.")
		}
		e.setReserved(database.ID, false)
		e.PutDatabase(database)
		if _, set := e.quotas.items[name]; !set {
			e.PutQuotas(name, from.Quotas(old.Name))
		}
		for id, then := range from.roles.items {
			if role := e.roles.items[id]; role != nil && then.Settings[old.ID] != nil {
				e.PutRole(role.WithSettings(database.ID, then.Settings[old.ID]))
			}
		}
		return nil
	})
}

// Abandon reports whether stored data may be deleted, as no database has its id
// and none ever will. A restore that was about to name it fails instead.
func (r *Registry) Abandon(id uint64) (abandoned bool, err error) {
	err = r.edit(func(e *Edit) error {
		abandoned = !e.databaseIDs.items[id]
		if e.header.Reserved[id] {
			e.setReserved(id, false)
		}
		return nil
	})
	return abandoned && err == nil, err
}

func (e *Edit) setReserved(id uint64, reserved bool) {
	e.header.Reserved = With(e.header.Reserved, id, reserved)
	put(e, headerKey, e.header)
}
