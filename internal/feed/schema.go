package feed

import (
	"maps"
	"slices"
	"strconv"

	"github.com/terrace/terrace/internal/catalog"
)

// Catalog returns the newest, with the feed's own changes.
func (f *Feed) Catalog() (d *catalog.Database, err error) {
	err = f.inOrder(func(a *applier) (err error) {
		d, err = a.catalog()
		return err
	})
	return d, err
}

// Alter changes the catalog, as storage.Txn.Alter does, and so locks it until the next
// mark is committed. A table whose columns have changed must be opened again.
func (f *Feed) Alter(alter func(*catalog.Database) (*catalog.Database, error)) error {
	return f.inOrder(func(a *applier) error { return a.txn.Alter(a.ctx, alter) })
}

// Create creates a table, and its schema if need be, for the subscription's owner. Its
// rows are kept in the order of its key, unless def says otherwise.
func (f *Feed) Create(schema string, def catalog.Table) (created *catalog.Table, err error) {
	def.Owner = f.Subscription().Owner
	if def.SortKey == nil {
		def.SortKey = def.Key
	}
	def.Columns = slices.Clone(def.Columns)
	for _, id := range def.Key {
		def.Columns[id-1].NotNull = true
	}
	err = f.Alter(func(d *catalog.Database) (_ *catalog.Database, err error) {
		if d.Schemas[schema] == nil {
			if d, err = d.CreateSchema(schema, def.Owner); err != nil {
				return nil, err
			}
		}
		if len(def.Key) > 0 && def.KeyName == "" {
			def.KeyName = def.Name + "_pkey"
			for n := 1; d.Schemas[schema].Has(def.KeyName); n++ {
				def.KeyName = def.Name + "_pkey" + strconv.Itoa(n)
			}
		}
		if d, err = d.CreateTable(schema, def); err == nil {
			created = d.Schemas[schema].Table(def.Name)
		}
		return d, err
	})
	return created, err
}

// Open returns the way to change a table, which becomes one of the subscription's. The
// fields of its changes are the named columns, or with nil, all that are not generated.
// Any other column keeps the value of a row that is replaced, and else has its default.
func (f *Feed) Open(id catalog.TableID, columns []string) (*Table, error) {
	var to *target
	err := f.inOrder(func(a *applier) error {
		d, err := a.catalog()
		if err != nil {
			return err
		}
		if to, err = newTarget(d, id, columns); err != nil {
			return err
		}
		a.opened[id] = to.def
		if s := d.Subscription(f.Subscription().ID); s != nil && s.Writes(id) {
			return nil
		}
		return a.listTables(func(ids []catalog.TableID) []catalog.TableID { return append(ids, id) })
	})
	if err != nil {
		return nil, err
	}
	return newTable(f, to), nil
}

// IsEmpty reports whether a table has no row, after all changes so far.
func (f *Feed) IsEmpty(id catalog.TableID) (empty bool, err error) {
	err = f.inOrder(func(a *applier) error {
		snapshot, err := a.txn.WriterSnapshot()
		if err != nil {
			return err
		}
		defer snapshot.Release()
		empty = snapshot.Table(id) == nil || snapshot.Table(id).Rows() == 0
		return nil
	})
	return empty, err
}

// Forget makes a table none of the subscription's. It keeps its rows.
func (f *Feed) Forget(id catalog.TableID) error {
	return f.inOrder(func(a *applier) error {
		err := a.listTables(func(ids []catalog.TableID) []catalog.TableID {
			return slices.DeleteFunc(ids, func(other catalog.TableID) bool { return other == id })
		})
		if err == nil {
			a.states[id] = TableState{}
		}
		return err
	})
}

// States returns those of the subscription's tables, with the feed's own changes.
func (f *Feed) States() (states map[catalog.TableID]TableState, err error) {
	err = f.inOrder(func(a *applier) error {
		progress, err := progressIn(a.txn, f.Subscription().ID)
		if err != nil {
			return err
		}
		states = progress.Tables
		maps.Copy(states, a.states)
		maps.DeleteFunc(states, func(_ catalog.TableID, s TableState) bool { return s == TableState{} })
		return nil
	})
	return states, err
}

// SetState gives a table a state, as one more change.
func (f *Feed) SetState(id catalog.TableID, state TableState) error {
	return f.inOrder(func(a *applier) error {
		a.states[id] = state
		return nil
	})
}

// listTables changes the list of the subscription's tables.
func (a *applier) listTables(change func([]catalog.TableID) []catalog.TableID) error {
	return a.txn.Alter(a.ctx, func(d *catalog.Database) (*catalog.Database, error) {
		s := d.Subscription(a.Subscription.ID)
		if s == nil {
			return nil, errAltered
		}
		next := *s
		next.Tables = change(slices.Clone(s.Tables))
		return d.PutSubscription(next)
	})
}
