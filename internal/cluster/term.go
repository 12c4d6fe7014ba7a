package cluster

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/terrace/terrace/internal/meta"
)

const (
	// leaseTime is how long a silent node stays a member.
	leaseTime = 6 * time.Second
	// trustTime is how long a node relies on a renewal, from before it was sent.
	// The rest of leaseTime allows for clocks that run at different rates.
	trustTime  = 5 * time.Second
	renewEvery = time.Second
	// renewAgain is the pause after a renewal that failed.
	renewAgain = renewEvery / 4
)

// term is a node's time under one lease.
//
// It is trusted only after the registry was brought up to date. So leaseTime after
// an edit, each node has either applied it or stopped trusting its term.
type term struct {
	lease meta.Lease
	// since is the revision that made the node a member.
	since meta.Revision
	// ctx ends when the lease is known to have ended, or the node closes.
	ctx context.Context
	end context.CancelFunc
	// trust is for how long after began the lease surely lasts.
	began time.Time
	trust atomic.Int64
}

func (t *term) trusted() bool {
	return time.Since(t.began) < time.Duration(t.trust.Load()) && t.ctx.Err() == nil
}

// enrol begins a term.
func (n *Node) enrol() error {
	if err := n.checkAgreement(); err != nil {
		return err
	}
	n.announcing.Lock()
	defer n.announcing.Unlock()
	if n.Self().ID == 0 {
		if err := n.takeID(); err != nil {
			return err
		}
	}
	t := &term{began: time.Now()}
	var err error
	if t.lease, err = n.config.Meta.Grant(n.ctx, leaseTime); err != nil {
		return err
	}
	// Edits from now on wait for this node, and Sync brings the earlier ones. A
	// record that an error leaves behind ends with its lease.
	if t.since, err = n.announce(t.lease); err == nil {
		err = n.registry.Sync()
	}
	if err != nil {
		return err
	}
	t.ctx, t.end = context.WithCancel(n.ctx)
	t.trust.Store(int64(trustTime))
	n.term.Store(t)
	return nil
}

func (n *Node) renew(t *term) error {
	sent := time.Since(t.began)
	ctx, cancel := context.WithTimeout(t.ctx, 2*renewEvery)
	defer cancel()
	err := n.config.Meta.Renew(ctx, t.lease)
	if errors.Is(err, meta.ErrLeaseLost) {
		t.end()
	}
	if err == nil {
		err = n.registry.Sync()
	}
	if err == nil {
		t.trust.Store(int64(sent + trustTime))
	}
	return err
}

// keepTerm renews the lease, and joins again when it has ended. A lease that is
// renewed after its trust has run out was never lost, and neither were its claims.
func (n *Node) keepTerm() {
	var failed error
	for wait := renewEvery; pause(n.ctx, nil, wait) == nil; {
		var err error
		if t := n.term.Load(); t.ctx.Err() == nil {
			err = n.renew(t)
		} else {
			err = n.rejoin(t)
		}
		switch {
		case n.ctx.Err() != nil:
		case err != nil && failed == nil:
			n.config.Logger.Warn("the node cannot renew its lease", "error", err)
		case err == nil && failed != nil:
			n.config.Logger.Info("the node has a lease again")
		}
		if failed, wait = err, renewEvery; err != nil {
			wait = renewAgain
		}
	}
}

// rejoin first makes sure that no claim of the last term is left. Nobody has told the
// store of the databases that were dropped meanwhile.
func (n *Node) rejoin(last *term) error {
	if err := n.config.Meta.Revoke(n.ctx, last.lease); err != nil {
		return err
	}
	if err := n.enrol(); err != nil {
		return err
	}
	for _, database := range n.store.DatabaseIDs() {
		if n.registry.State().IsDropped(database) {
			n.store.Forget(database)
		}
	}
	return nil
}
