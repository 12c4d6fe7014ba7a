package cluster

import (
	"context"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

// revokeTime is how long Close tries to end the lease, which else ends by itself.
const revokeTime = 2 * time.Second

// Health returns why clients should go to another node, or nil.
func (n *Node) Health() error {
	switch {
	case n.Self().Draining || n.ctx.Err() != nil:
		return errClosed
	case !n.term.Load().trusted():
		return pgerr.New(pgerr.CannotConnectNow, "the node has no lease, since it cannot reach etcd")
	}
	return nil
}

// Begin starts some work for a peer, which Drain waits for. It reports false if the
// node is draining, and otherwise End must follow.
func (n *Node) Begin() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.Self().Draining {
		return false
	}
	n.serving++
	return true
}

// End ends what Begin started.
func (n *Node) End() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.serving--
}

// Drain tells the others to send no more work, hands the node's databases over if
// any node stays, and waits for the work in flight, until ctx ends. The node can
// still run statements of its own.
func (n *Node) Drain(ctx context.Context) {
	n.announcing.Lock()
	self := n.Self()
	self.Draining = true
	n.self.Store(&self)
	_, err := n.announce(n.term.Load().lease)
	n.announcing.Unlock()
	if err != nil {
		n.config.Logger.Warn("the node cannot tell the others that it drains", "error", err)
	}
	_ = n.await(ctx, func() (done bool) {
		done = n.serving == 0
		for database, c := range n.claims {
			if n.heir(database) != 0 {
				c.cancel()
				done = false
			}
		}
		return done
	})
}

// Close stops writing, leaves the cluster, and cuts the connections to all peers.
func (n *Node) Close() {
	n.cancel(errClosed)
	_ = n.await(context.Background(), func() bool { return len(n.claims) == 0 })
	n.rpc.Close()
	n.config.Listener.Close()
	n.tasks.Wait()
	if t := n.term.Load(); t != nil {
		ctx, cancel := context.WithTimeout(context.Background(), revokeTime)
		defer cancel()
		if err := n.config.Meta.Revoke(ctx, t.lease); err != nil {
			n.config.Logger.Warn("the node stays a member until its lease ends", "error", err)
		}
	}
}
