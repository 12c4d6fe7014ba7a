package storage

import (
	"context"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// Shared is what the nodes of a cluster have in common. A Store closes none of it.
type Shared struct {
	Files   blob.Bucket
	Meta    meta.Store
	Cluster Cluster
}

// Cluster carries a store's messages to the stores of other nodes.
type Cluster interface {
	// AskWriter returns the result of Store.Answer on the node that writes a
	// database, which may be this one. If none does, it has one Lead. It waits
	// through a hand-over, for a bounded time.
	AskWriter(ctx context.Context, id uint64, question []byte) ([]byte, error)
	// AskOthers returns the results of Store.Reply on all other live nodes, and
	// fails if one of them gives none.
	AskOthers(ctx context.Context, id uint64, notice []byte) ([][]byte, error)
}

// Lease is a node's claim to be the one writer of a database.
type Lease interface {
	// Epoch is higher than that of any earlier claim.
	Epoch() uint64
	// Valid reports whether, by the local clock, no other node can have a claim yet.
	// Every read calls it.
	Valid() bool
	// Guard fails unless the claim stands, within a transaction of the metadata.
	Guard(meta.Reader) error
	// Release gives the claim up. A store calls it when it has stopped writing of
	// its own accord, with no lock held.
	Release()
}

// ErrNotWriter is the error of work that only a database's writer may do, on a node
// that is not that, or has not been throughout. The work has left nothing.
var ErrNotWriter = pgerr.New(pgerr.SerializationFailure, "this node does not write the database now").
	WithHint("The transaction might succeed if retried.")

// soleLease is that of a single machine.
type soleLease struct{}

func (soleLease) Epoch() uint64           { return 0 }
func (soleLease) Valid() bool             { return true }
func (soleLease) Guard(meta.Reader) error { return nil }
func (soleLease) Release()                {}
