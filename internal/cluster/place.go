package cluster

import (
	"context"
	"encoding/binary"
	"errors"
	"maps"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/pgerr"
)

// A database goes to the node that first needs it, where its clients are. When it
// loses its writer it is an orphan, which is adopted even if nobody needs it, so
// that its background work goes on. After a start of the whole cluster only one with
// feeds is an orphan, or the first node would take them all.
const (
	// heirTime is how long an orphan is left to its heir, who may not know of it.
	heirTime = time.Second
	// maxAdoptions is the most databases that a node recovers at once unasked.
	maxAdoptions = 8

	firstBackoff, lastBackoff = 100 * time.Millisecond, 3 * time.Second
)

var errDropped = pgerr.New(pgerr.InvalidCatalogName, "the database has been dropped")

var errNoWriter = pgerr.New(pgerr.CannotConnectNow, "no node that writes this database can be reached").
	WithHint("Check that etcd and the object store are up, and that the nodes can reach them and each other.")

// failure is a node's last attempt to write a database.
type failure struct {
	err     error
	at      time.Time
	backoff time.Duration
}

func (f failure) recent() bool { return time.Since(f.at) < f.backoff }

// lasting reports whether the fault is the database's, so that waiting is no use.
func (f failure) lasting() bool {
	return pgerr.Is(f.err, pgerr.DataCorrupted) || pgerr.Is(f.err, pgerr.FeatureNotSupported) || pgerr.Is(f.err, pgerr.InvalidCatalogName)
}

// Writer returns the node that writes a database, as far as this one knows. If
// there is none it claims the database, and waits for at most Patience.
func (n *Node) Writer(ctx context.Context, database uint64) (writer Member, err error) {
	var last failure
	began := time.Now()
	interrupted := n.await(ctx, func() (found bool) {
		if writer, found = n.findWriter(database); found {
			return true
		}
		switch last = n.failures[database]; {
		case n.ctx.Err() != nil:
			err = errClosed
		case n.registry.State().IsDropped(database):
			err = errDropped
		case last.recent() && last.lasting():
			err = last.err
		case time.Since(began) >= Patience:
			err = noWriter(last.err)
		case n.mayClaim(database):
			n.claim(database)
		}
		return err != nil
	})
	if interrupted != nil {
		return Member{}, interrupted
	}
	return writer, err
}

// WantWriter has a database adopted, unless it has a writer.
func (n *Node) WantWriter(database uint64) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.orphan(database)
	n.notify()
}

func noWriter(cause error) error {
	if cause == nil {
		return errNoWriter
	}
	return errNoWriter.WithDetail("The last attempt failed: %v.", cause)
}

// The caller holds mu for all methods from here to adopt, which takes it.

func (n *Node) findWriter(database uint64) (Member, bool) {
	self := n.Self()
	if c := n.claims[database]; c != nil && c.leading.Load() && c.ctx.Err() == nil && c.Valid() {
		return self, true
	}
	writer, live := n.view.members[n.view.writers[database]]
	return writer, live && writer.ID != self.ID
}

func (n *Node) mayClaim(database uint64) bool {
	if n.claims[database] != nil || n.failures[database].recent() || !n.term.Load().trusted() {
		return false
	}
	_, orphaned := n.orphans[database]
	return !n.Self().Draining || !orphaned || n.heir(database) == 0
}

// heir returns the node that should adopt a database, or zero if all are draining.
// Each node ranks them alike, and the orphans of one are spread over the rest.
func (n *Node) heir(database uint64) (heir uint64) {
	var best uint64
	self := n.Self()
	for _, m := range n.view.sorted {
		if m.Draining || m.ID == self.ID && self.Draining {
			continue
		}
		if rank := xxh3.HashSeed(binary.LittleEndian.AppendUint64(nil, database), m.ID); rank >= best {
			heir, best = m.ID, rank
		}
	}
	return heir
}

// orphan notes a database that may have no writer.
func (n *Node) orphan(database uint64) { n.orphans[database] = time.Now() }

func (n *Node) noteAttempt(c *claim, err error) {
	switch {
	case err == nil:
		c.leading.Store(true)
		n.claimed.Add(1)
		delete(n.failures, c.database)
		n.config.Logger.Info("the node writes a database", "database_id", c.database, "epoch", c.epoch)
	case !errors.Is(err, errTaken) && c.ctx.Err() == nil:
		backoff := min(max(2*n.failures[c.database].backoff, firstBackoff), lastBackoff)
		n.failures[c.database] = failure{err, time.Now(), backoff}
		n.config.Logger.Warn("the node cannot write a database", "database_id", c.database, "error", err)
	}
}

// adopt claims the orphans that are this node's to claim, and forgets the
// databases that have a writer or were dropped. It returns the next change.
func (n *Node) adopt() <-chan struct{} {
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.failures, func(_ uint64, f failure) bool { return time.Since(f.at) > Patience })
	self, state, adopting := n.Self(), n.registry.State(), 0
	var due []uint64
	for database, since := range n.orphans {
		switch _, found := n.findWriter(database); {
		case found || state.IsDropped(database):
			delete(n.orphans, database)
		case n.claims[database] != nil:
			adopting++
		case len(due) == maxAdoptions || self.Draining:
		case n.mayClaim(database) && (time.Since(since) >= heirTime || n.heir(database) == self.ID):
			due = append(due, database)
		}
	}
	for _, database := range due[:min(max(maxAdoptions-adopting, 0), len(due))] {
		n.claim(database)
	}
	return n.changed
}

func (n *Node) adoptOrphans() {
	for n.ctx.Err() == nil {
		_ = pause(n.ctx, n.adopt(), heirTime/2)
	}
}
