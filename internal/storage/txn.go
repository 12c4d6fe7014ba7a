package storage

import (
	"context"
	"runtime/debug"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/lock"
)

// catalogLock is held for DDL. No table has its id.
const catalogLock catalog.TableID = 0

// Txn is a transaction, for one goroutine at a time. It holds the lock of each
// table that it writes until it ends, and no other sees its changes before they
// are durable. After an error it is good only for Rollback and RollbackTo.
type Txn struct {
	// LockTimeout, if not zero, ends a wait for a lock with 55P03.
	LockTimeout time.Duration

	db    *Database
	owner lock.Owner
	progress
	// read is the group of the newest commit that the transaction builds on.
	read *group
	// term is the one in which it first read the pending version.
	term *term
	// staging makes all its rows go to segments, which unlike chunks have no serials in them.
	staging bool

	isolation Isolation
	// first is the version of its first snapshot, if the isolation keeps that.
	first      *version
	tablesRead []catalog.TableID
	overlay    overlay
}

// progress is what a transaction has done.
type progress struct {
	// changes has one entry for each table that is locked.
	changes []change
	// before and after are the catalog, once it is locked.
	before, after *catalog.Database
	// segments holds a reference to each that the transaction has written.
	segments []*part
	deferral
}

// Begin starts a transaction. It takes nothing until it is used.
func (db *Database) Begin() *Txn { return &Txn{db: db} }

// Settle waits until all that the transaction has read is durable. A writer
// builds on commits that are only queued, so nothing that it has learnt may reach
// a client before. Latest, Commit and Rollback settle by themselves.
func (txn *Txn) Settle() error { return inherited(txn.db.await(txn.read)) }

// Lock takes a table's write lock, and with it the table's newest state. Each row
// then keeps its catalog.RowID until the next call, or until the table is altered.
// It fails with 40001 if def is out of date.
func (txn *Txn) Lock(ctx context.Context, def *catalog.Table) error {
	c, err := txn.lock(ctx, def)
	if err != nil {
		return err
	}
	if c.mergeable = 0; c.before != nil {
		c.mergeable = c.before.next
	}
	err = txn.mergeOwn(ctx, c)
	c.mergeable = c.after.next
	return err
}

// lock is lockID for a table that must still be as def describes it.
func (txn *Txn) lock(ctx context.Context, def *catalog.Table) (*change, error) {
	switch c, err := txn.lockID(ctx, def.ID); {
	case err != nil:
		return nil, err
	case c.after == nil:
		return nil, pgerr.New(pgerr.UndefinedTable, "relation \"%s\" does not exist", def.Name)
	case c.after.def != def:
		return nil, serializationFailure("a concurrent change to the table's definition")
	default:
		return c, nil
	}
}

// lockID returns a change that is valid until the next one is added. The table
// need not exist.
func (txn *Txn) lockID(ctx context.Context, id catalog.TableID) (*change, error) {
	if c := txn.change(id); c != nil {
		return c, nil
	}
	pending, err := txn.acquire(ctx, id)
	if err != nil {
		return nil, err
	}
	if txn.first != nil && !sameEdition(txn.first, pending, id) {
		return nil, serializationFailure("concurrent update")
	}
	c := change{id: id, before: pending.table(id), after: pending.table(id)}
	if c.before != nil {
		c.mergeable = c.before.next
	}
	txn.changes = append(txn.changes, c)
	return txn.change(id), nil
}

// acquire takes a lock and returns the pending version. Of that, only the files of
// what the lock covers may be used, as none but its holder can retire them.
func (txn *Txn) acquire(ctx context.Context, id catalog.TableID) (*version, error) {
	if !txn.db.IsWriter() {
		return nil, ErrNotWriter
	}
	request := lock.Request{ID: lock.ID{Space: tableLocks, Number: uint64(id)}}
	if err := txn.db.awaitLock(ctx, &txn.owner, request, txn.LockTimeout); err != nil {
		return nil, err
	}
	txn.db.mu.Lock()
	defer txn.db.mu.Unlock()
	return txn.readPending()
}

var errLockTimeout = pgerr.New(pgerr.LockNotAvailable, "canceling statement due to lock timeout")

// readPending makes the transaction depend on the pending version, which it
// returns. The caller holds db.mu.
func (txn *Txn) readPending() (*version, error) {
	if err := txn.read.failure(); err != nil {
		return nil, inherited(err)
	}
	current := txn.db.term.Load()
	if !current.holds() || txn.term != nil && txn.term != current {
		return nil, ErrNotWriter
	}
	txn.term, txn.read = current, txn.db.pending.group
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

// HoldsLocks reports whether the transaction could keep another waiting. Any
// goroutine may call it.
func (txn *Txn) HoldsLocks() bool { return txn.db.locks.Held(&txn.owner) > 0 }

// Contended reports whether another transaction, or a merge, waits for this one.
// Any goroutine may call it.
func (txn *Txn) Contended() bool { return txn.db.locks.Contended(&txn.owner) }

// Savepoint is a state of a transaction.
type Savepoint struct {
	progress
	locks int
}

// Savepoint returns the present state. There is nothing to release.
func (txn *Txn) Savepoint() Savepoint {
	s := Savepoint{progress: txn.progress, locks: txn.db.locks.Held(&txn.owner)}
	s.changes = slices.Clone(s.changes)
	return s
}

// RollbackTo undoes all that came after a savepoint, and lets go of the locks taken
// since. That savepoint stays valid, and later ones do not. Writers must be closed.
func (txn *Txn) RollbackTo(s Savepoint) {
	txn.db.locks.Release(&txn.owner, s.locks)
	releaseSegments(txn.segments[len(s.segments):])
	txn.progress = s.progress
	txn.changes = slices.Clone(s.changes)
}

// Rollback ends the transaction, unless it has ended, and undoes its changes.
func (txn *Txn) Rollback() {
	// A failure of what was read cannot spoil a transaction that leaves nothing.
	_ = txn.db.await(txn.end())
}

// end lets go of everything, and returns the group that the transaction read.
func (txn *Txn) end() *group {
	txn.RollbackTo(Savepoint{})
	if txn.first != nil {
		txn.first.release()
	}
	read := txn.read
	txn.read, txn.term, txn.first, txn.tablesRead = nil, nil, nil, nil
	txn.overlay = overlay{}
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
