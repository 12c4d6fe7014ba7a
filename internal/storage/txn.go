package storage

import (
	"context"
	"runtime/debug"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/lock"
)

// catalogLock is held for DDL. No table has its id.
const catalogLock lock.ID = 0

// Txn is a transaction, for one goroutine at a time. It holds the lock of each
// table that it writes until it ends, and no other sees its changes before they
// are durable. After an error it is good only for Rollback.
type Txn struct {
	db    *Database
	owner lock.Owner
	// changes has one entry for each table that is locked or was created.
	changes []change
	// before and after are the catalog, once it is locked.
	before, after *catalog.Database
	// read is the group of the newest commit that the transaction builds on.
	read *group
	// segments holds a reference to each that the transaction has written.
	segments []*part
}

// Begin starts a transaction. It takes nothing until it is used.
func (db *Database) Begin() *Txn { return &Txn{db: db} }

// Snapshot pins the latest durable state, with the transaction's own changes so
// far. It may outlive the transaction.
func (txn *Txn) Snapshot() (*Snapshot, error) {
	if err := txn.Settle(); err != nil {
		return nil, err
	}
	durable := txn.db.acquireDurable()
	if len(txn.changes) == 0 && txn.after == nil {
		return txn.db.snapshotOf(durable), nil
	}
	defer durable.release()
	return txn.db.snapshotOf(durable.with(txn.after, txn.changes)), nil
}

// Settle waits until all that the transaction has read is durable. A writer
// builds on commits that are only queued, so nothing that it has learnt may reach
// a client before. Snapshot, Commit and Rollback settle by themselves.
func (txn *Txn) Settle() error { return inherited(txn.db.await(txn.read)) }

// Lock takes a table's write lock, and with it the table's newest state.
func (txn *Txn) Lock(ctx context.Context, def *catalog.Table) error {
	_, err := txn.lock(ctx, def)
	return err
}

// lock returns a change that is valid until the next one is added.
func (txn *Txn) lock(ctx context.Context, def *catalog.Table) (*change, error) {
	if txn.change(def.ID) == nil {
		pending, err := txn.acquire(ctx, lock.ID(def.ID))
		if err != nil {
			return nil, err
		}
		t := pending.table(def.ID)
		txn.changes = append(txn.changes, change{id: def.ID, before: t, after: t})
	}
	c := txn.change(def.ID)
	if c.after == nil {
		return nil, pgerr.New(pgerr.UndefinedTable, "relation \"%s\" does not exist", def.Name)
	}
	return c, nil
}

// acquire takes a lock and returns the pending version. Of that, only what the
// lock covers may be used, as no other holder of the lock can retire it.
func (txn *Txn) acquire(ctx context.Context, id lock.ID) (*version, error) {
	if err := txn.db.locks.Acquire(ctx, &txn.owner, id); err != nil {
		return nil, err
	}
	txn.db.mu.Lock()
	defer txn.db.mu.Unlock()
	if err := txn.read.failure(); err != nil {
		return nil, inherited(err)
	}
	txn.read = txn.db.pending.group
	return txn.db.pending, nil
}

func (txn *Txn) change(id catalog.TableID) *change {
	for i := range txn.changes {
		if txn.changes[i].id == id {
			return &txn.changes[i]
		}
	}
	return nil
}

// Alter gives alter the newest catalog, and creates and drops tables to match
// the one that it returns. One transaction at a time can alter a database.
func (txn *Txn) Alter(ctx context.Context, alter func(*catalog.Database) (*catalog.Database, error)) error {
	if txn.before == nil {
		pending, err := txn.acquire(ctx, catalogLock)
		if err != nil {
			return err
		}
		txn.before, txn.after = pending.catalog, pending.catalog
	}
	next, err := alter(txn.after)
	if err != nil {
		return err
	}
	created, dropped := next.TablesNotIn(txn.after), txn.after.TablesNotIn(next)
	for _, def := range dropped {
		c, err := txn.lock(ctx, def)
		if err != nil {
			return err
		}
		c.after = nil
	}
	for _, def := range created {
		txn.changes = append(txn.changes, change{id: def.ID, after: newTable(def, nil, 0)})
	}
	txn.after = next
	return nil
}

// Altered reports whether the transaction has changed the catalog.
func (txn *Txn) Altered() bool { return txn.after != txn.before }

// Rollback ends the transaction, unless it has ended, and undoes its changes.
func (txn *Txn) Rollback() {
	// A failure of what was read cannot spoil a transaction that leaves nothing.
	_ = txn.db.await(txn.end())
}

// end lets go of everything, and returns the group that the transaction read.
func (txn *Txn) end() *group {
	txn.db.locks.Release(&txn.owner)
	releaseSegments(txn.segments)
	read := txn.read
	*txn = Txn{db: txn.db}
	return read
}

// guarded runs work that reads cached columns or draws on the memory pool, both
// of which fail by panicking.
func (db *Database) guarded(work func() error) (err error) {
	defer db.store.cache.Pin().Release()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer pgerr.Recover(&err)
	return work()
}
