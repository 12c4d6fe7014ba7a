package meta

import (
	"context"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

// Shared is the Store that the nodes of a cluster share. Every call but Watch
// ends within a few seconds. One that could not reach the store fails with
// ConnectionFailure and has changed nothing; a transaction that may or may not
// have happened, or may yet, fails with TransactionResolutionUnknown.
//
// A transaction commits only if all that it has read still holds. So reading a
// key that is bound to a lease guards it by that lease.
type Shared interface {
	Store
	// Transact is Update with revisions and leases. It returns the revision that
	// it made or, if it wrote nothing, the one that it read.
	Transact(ctx context.Context, change func(SharedTx) error) (Revision, error)

	// Grant starts a lease, which lasts at least ttl from the call's start.
	Grant(ctx context.Context, ttl time.Duration) (Lease, error)
	// Renew makes a lease last at least its ttl from the call's start, or fails,
	// with ErrLeaseLost if the lease has ended.
	Renew(ctx context.Context, lease Lease) error
	// Revoke ends a lease, if it has not ended yet.
	Revoke(ctx context.Context, lease Lease) error

	// Watch calls apply with all the records under a prefix, and then with their
	// changes, in order, until ctx ends. It outlasts a lost connection.
	Watch(ctx context.Context, prefix string, apply func(Changes))
}

// SharedTx is a transaction of a Shared store.
type SharedTx interface {
	Tx
	// Record is Get with the key's history. Its revisions are zero if this
	// transaction has written the key.
	Record(key string) (Record, error)
	// PutLeased is Put for a key that is deleted when a lease ends, unless it is
	// put again. If the lease has ended, the transaction fails with ErrLeaseLost.
	PutLeased(key string, value []byte, lease Lease) error
}

// Revision numbers the states of a Shared store. It only grows.
type Revision int64

// Lease names a lease. Zero is none.
type Lease int64

// Record is an entry of a Shared store. Its Value is nil if the key is missing.
type Record struct {
	Entry
	// Created is when the key was last put while missing, and Modified when it
	// was last put.
	Created, Modified Revision
	Lease             Lease
}

// Changes are the writes of one or more whole transactions, in order.
type Changes struct {
	// Revision is that of the state to which they lead.
	Revision Revision
	// Reset says that Records is all there is, and replaces what came before. It
	// is set at first, and when the store has forgotten changes that were missed.
	Reset   bool
	Records []Record
}

// ErrLeaseLost says that a lease has ended.
var ErrLeaseLost error = pgerr.New(pgerr.ObjectNotInPrerequisiteState, "the node's lease has ended")
