package cluster

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/rpc"
)

var (
	errSilent = pgerr.New(pgerr.CannotConnectNow, "another node does not answer").
			WithHint("Check that the nodes in terrace.nodes can reach each other.")
	errMisdirected = pgerr.New(pgerr.ConnectionFailure, "the node that was called has left its address")
)

// Broadcast runs call for each other live node, all at once. It repeats a call that
// was lost until the node answers or leaves, for at most Patience.
func (n *Node) Broadcast(ctx context.Context, call func(context.Context, Member) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, Patience, errSilent)
	defer cancel()
	live, err := n.liveNow()
	if err != nil {
		return err
	}
	members := make([]Member, len(live))
	for i, record := range live {
		members[i] = record.Member
	}
	n.mu.Lock()
	members = n.withGuests(members)
	n.mu.Unlock()
	group, ctx := errgroup.WithContext(ctx)
	for _, m := range members {
		if m.ID != n.Self().ID {
			group.Go(func() error { return n.insist(ctx, m, call) })
		}
	}
	return group.Wait()
}

// withGuests adds to members the nodes that have lost their lease, yet still read
// databases that this one writes. The caller holds mu.
func (n *Node) withGuests(members []Member) []Member {
	members = slices.Clip(members)
	for guest := range n.guests {
		if !slices.ContainsFunc(members, func(m Member) bool { return m.ID == guest.ID }) {
			members = append(members, *guest)
		}
	}
	return members
}

func (n *Node) insist(ctx context.Context, m Member, call func(context.Context, Member) error) (err error) {
	defer pgerr.Recover(&err)
	for {
		err := call(ctx, m)
		if !rpc.IsLost(err) && !pgerr.Is(err, errMisdirected.Code) && !pgerr.Is(err, pgerr.AdminShutdown) {
			return err
		}
		if gone, err := n.isGone(m); gone || err != nil {
			return err
		}
		if err := pause(ctx, n.nextChange(), renewAgain); err != nil {
			return err
		}
	}
}

func (n *Node) isGone(m Member) (bool, error) {
	n.mu.Lock()
	known := slices.ContainsFunc(n.withGuests(n.view.sorted), func(other Member) bool { return other.ID == m.ID })
	n.mu.Unlock()
	if known {
		return false, nil
	}
	live, err := n.liveNow()
	return !slices.ContainsFunc(live, func(r memberRecord) bool { return r.ID == m.ID }), err
}

// AskOthers implements storage.Cluster.
func (n *Node) AskOthers(ctx context.Context, database uint64, body []byte) (replies [][]byte, err error) {
	var mu sync.Mutex
	err = n.Broadcast(ctx, func(ctx context.Context, m Member) error {
		reply, err := NewPeerClient(n.Dial(m)).Tell(ctx, &Notice{Node: m.ID, Database: database, Body: body})
		if err == nil {
			mu.Lock()
			defer mu.Unlock()
			replies = append(replies, reply.Body)
		}
		return err
	})
	return replies, err
}

// publish returns once no node can begin a statement without a revision of the
// registry: when all have applied it, or else when the terms that they trusted
// before it have run out.
func (n *Node) publish(revision uint64) error {
	ctx, cancel := context.WithTimeout(n.ctx, leaseTime)
	defer cancel()
	err := n.Broadcast(ctx, func(ctx context.Context, m Member) error {
		_, err := NewPeerClient(n.Dial(m)).Apply(ctx, &Revision{Node: m.ID, Revision: revision})
		return err
	})
	if err != nil {
		if <-ctx.Done(); errors.Is(ctx.Err(), context.Canceled) {
			return pgerr.New(pgerr.TransactionResolutionUnknown, "the change was made, but other nodes may not have it yet")
		}
	}
	return nil
}
