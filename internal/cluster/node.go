// Package cluster owns a node's place among the others: its lease, the list of
// live nodes, which of them writes each database, and the calls that keep readers
// and registries current. docs/cluster.md describes the whole.
//
// It may assume that no node's clock runs a sixth slower than that of the shared
// metadata, and that only nodes change its keys there.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/rpc"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/tenant/quota"
)

const (
	// Patience is how long a statement waits for another node. It outlasts a take-over.
	Patience = 15 * time.Second
	// retryPause is the most that Pause waits.
	retryPause = 25 * time.Millisecond
)

var errClosed = pgerr.New(pgerr.AdminShutdown, "the node is shutting down")

// Config configures a Node.
type Config struct {
	Meta meta.Shared
	// Listener is where peers connect. The node closes it.
	Listener net.Listener
	RPC      rpc.Config
	// Self describes the node, but for its ID.
	Self    Member
	Brokers *quota.Brokers
	Logger  *slog.Logger
}

// Store is what a node needs of a *storage.Store.
type Store interface {
	Lead(ctx context.Context, database uint64, lease storage.Lease) error
	Resign(database uint64)
	DatabaseIDs() []uint64
	Forget(database uint64)
	Answer(ctx context.Context, database uint64, question []byte) ([]byte, error)
	Reply(ctx context.Context, database uint64, notice []byte) ([]byte, error)
}

// Node is one process of a cluster. It is safe for concurrent use.
type Node struct {
	config   Config
	rpc      *rpc.Endpoint
	store    Store
	registry *tenant.Registry
	// ctx ends with Close, which waits for tasks.
	ctx    context.Context
	cancel context.CancelCauseFunc
	tasks  sync.WaitGroup

	// announcing is held to write the node's record, and to replace term.
	announcing sync.Mutex
	term       atomic.Pointer[term]
	self       atomic.Pointer[Member]
	lines      lines
	// claimed counts the claims that led to writing.
	claimed atomic.Int64

	mu   sync.Mutex
	view view
	// changed is closed and replaced when anything under mu changes.
	changed chan struct{}
	claims  map[uint64]*claim
	// orphans have lost their writer, at some time.
	orphans  map[uint64]time.Time
	failures map[uint64]failure
	// guests are the nodes that have a stream open for questions.
	guests map[*Member]struct{}
	// serving counts the work between Begin and End.
	serving int
}

// New returns a node that has not joined yet.
func New(config Config) (*Node, error) {
	endpoint, err := rpc.New(config.RPC)
	if err != nil {
		return nil, errors.Join(err, config.Listener.Close())
	}
	n := &Node{
		config: config, rpc: endpoint, changed: make(chan struct{}), lines: lines{idle: map[uint64][]*line{}},
		claims: map[uint64]*claim{}, orphans: map[uint64]time.Time{}, failures: map[uint64]failure{}, guests: map[*Member]struct{}{},
	}
	n.ctx, n.cancel = context.WithCancelCause(context.Background())
	n.self.Store(&config.Self)
	RegisterPeerServer(endpoint, peerServer{node: n})
	RegisterBrokerServer(endpoint, brokerServer{brokers: config.Brokers})
	return n, nil
}

// RegisterService adds a service for peers. It must come before Join.
func (n *Node) RegisterService(desc *grpc.ServiceDesc, impl any) { n.rpc.RegisterService(desc, impl) }

// Join makes the node a member, which it stays, or becomes again, until Close. It
// also keeps the registry current, and has each edit wait for all nodes.
func (n *Node) Join(store Store, registry *tenant.Registry) error {
	n.store, n.registry = store, registry
	if err := n.enrol(); err != nil {
		return fmt.Errorf("cannot join the cluster: %w", err)
	}
	registry.AfterEdit(n.publish)
	n.startDuty("follow roles and databases", func() { registry.Follow(n.ctx, n.config.Meta) })
	n.startDuty("follow the members", func() { n.config.Meta.Watch(n.ctx, prefix, n.apply) })
	n.startDuty("renew its lease", n.keepTerm)
	n.startDuty("take databases over", n.adoptOrphans)
	n.startDuty("share quotas", n.shareQuotas)
	n.startDuty("accept peers", n.serve)
	ctx, cancel := context.WithTimeoutCause(n.ctx, Patience, errors.New("cannot join the cluster: etcd reports no changes"))
	defer cancel()
	return n.await(ctx, func() bool { return n.view.revision >= n.term.Load().since })
}

func (n *Node) serve() {
	if err := n.rpc.Serve(n.config.Listener); n.ctx.Err() == nil {
		n.config.Logger.Error("the listener for peers has failed", "error", err)
	}
}

// Dial returns the connection to a node.
func (n *Node) Dial(m Member) grpc.ClientConnInterface { return n.rpc.Dial(m.Address) }

// nextChange returns a channel that is closed at the next change of members or writers.
func (n *Node) nextChange() <-chan struct{} {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.changed
}

// notify wakes all who wait for a change. The caller holds mu.
func (n *Node) notify() {
	close(n.changed)
	n.changed = make(chan struct{})
}

// Pause waits before a retry: for a moment, or until something changes.
func (n *Node) Pause(ctx context.Context) error { return pause(ctx, n.nextChange(), retryPause) }

func pause(ctx context.Context, changed <-chan struct{}, most time.Duration) error {
	select {
	case <-ctx.Done():
	case <-changed:
	case <-time.After(most):
	}
	return context.Cause(ctx)
}

// await returns once done, which runs under mu, reports true.
func (n *Node) await(ctx context.Context, done func() bool) error {
	for {
		n.mu.Lock()
		ok, changed := done(), n.changed
		n.mu.Unlock()
		if ok {
			return nil
		}
		if err := pause(ctx, changed, retryPause); err != nil {
			return err
		}
	}
}

// Stats are a node's figures.
type Stats struct {
	rpc.Traffic
	// Claimed counts each time that it became a database's writer, and Written is
	// how many it writes now.
	Claimed, Written int64
}

// Stats returns the figures so far.
func (n *Node) Stats() Stats {
	n.mu.Lock()
	defer n.mu.Unlock()
	return Stats{Traffic: n.rpc.Traffic(), Claimed: n.claimed.Load(), Written: int64(len(n.claims))}
}
