package storage

import (
	"context"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
)

// Isolation says what a transaction sees of those that commit while it runs.
type Isolation uint8

// The levels. Conflicts are between whole tables, not rows.
const (
	// ReadCommitted gives each snapshot the latest state.
	ReadCommitted Isolation = iota
	// RepeatableRead gives each the state of the first. Locking a table, or the
	// catalog, that has changed since then fails with 40001.
	RepeatableRead
	// Serializable also fails the commit of a writer if a table that it has read
	// has changed. Writers then act as if at their commit, and readers as if at
	// their first snapshot.
	Serializable
)

// SetIsolation sets the level, before the first snapshot.
func (txn *Txn) SetIsolation(level Isolation) { txn.isolation = level }

// Read notes that the transaction reads a table.
func (txn *Txn) Read(id catalog.TableID) {
	if txn.isolation == Serializable && !slices.Contains(txn.tablesRead, id) {
		txn.tablesRead = append(txn.tablesRead, id)
	}
}

// Latest pins the durable state that the isolation level calls for, with the
// transaction's own changes so far. It may outlive the transaction.
func (txn *Txn) Latest(ctx context.Context) (*Snapshot, error) {
	if err := txn.Settle(); err != nil {
		return nil, err
	}
	if txn.first != nil {
		return txn.snapshotOn(txn.first.acquire()), nil
	}
	v, err := txn.acquireLatest(ctx)
	if err != nil {
		return nil, err
	}
	if txn.isolation != ReadCommitted {
		txn.first = v.acquire()
	}
	return txn.snapshotOn(v), nil
}

// acquireLatest never puts a writer's changes on top of another writer's.
func (txn *Txn) acquireLatest(ctx context.Context) (*version, error) {
	if txn.term == nil {
		return txn.db.acquireLatest(ctx)
	}
	v := txn.db.acquireDurable()
	if !txn.term.holds() {
		v.release()
		return nil, ErrNotWriter
	}
	return v, nil
}

// WriterSnapshot is Latest without the wait for the log, so that writers of one
// table can share an fsync. It may show commits that are only queued: nothing read
// from it may reach a client until the transaction has settled.
func (txn *Txn) WriterSnapshot() (*Snapshot, error) {
	if txn.isolation != ReadCommitted {
		return txn.Latest(txn.db.store.tasks.context())
	}
	pending, err := txn.acquirePending()
	if err != nil {
		return nil, err
	}
	return txn.snapshotOn(pending), nil
}

// acquirePending is readPending with a reference to the version.
func (txn *Txn) acquirePending() (*version, error) {
	txn.db.mu.Lock()
	defer txn.db.mu.Unlock()
	pending, err := txn.readPending()
	if err != nil {
		return nil, err
	}
	return pending.acquire(), nil
}

// snapshotOn takes over a reference to base.
func (txn *Txn) snapshotOn(base *version) *Snapshot {
	if len(txn.changes) == 0 && txn.after == nil {
		return txn.db.snapshotOf(base)
	}
	defer base.release()
	return txn.db.snapshotOf(txn.overlay.on(base, txn.after, txn.changes))
}

// checkReads is the test of Serializable. The caller holds db.mu.
func (txn *Txn) checkReads() error {
	for _, id := range txn.tablesRead {
		if txn.first != nil && !sameEdition(txn.first, txn.db.pending, id) {
			return serializationFailure("read/write dependencies among transactions")
		}
	}
	return nil
}

func sameEdition(a, b *version, id catalog.TableID) bool {
	x, y := a.table(id), b.table(id)
	return x == y || x != nil && y != nil && x.edition == y.edition
}

func serializationFailure(cause string) error {
	return pgerr.New(pgerr.SerializationFailure, "could not serialize access due to %s", cause).
		WithHint("The transaction might succeed if retried.")
}
