package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/test/bufconn"

	"github.com/terrace/terrace/internal/meta/metatest"
	"github.com/terrace/terrace/internal/rpc"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/tenant/quota"
)

// world is a cluster on a fake clock and a network in memory.
type world struct {
	*testing.T
	meta metatest.Server
	// nodes maps an address to a *testNode.
	nodes sync.Map
	count int
}

func simulate(t *testing.T, test func(*world)) {
	synctest.Test(t, func(t *testing.T) { test(&world{T: t}) })
}

// testNode is also its node's Store, which answers with its address.
type testNode struct {
	*Node
	world    *world
	meta     *metatest.Client
	registry *tenant.Registry
	listener *bufconn.Listener
	// mute drops all that passes between the node and its peers.
	mute atomic.Bool
	// leases maps a database to its storage.Lease.
	leases sync.Map
	// forgotten is the last database that it was told to forget.
	forgotten atomic.Uint64
	// leadError, if it is set, is why no database can be led.
	leadError atomic.Pointer[error]
}

func (w *world) start(count int) (nodes []*testNode) {
	for range count {
		n, err := w.tryStart(func(*Config) {})
		w.must(err)
		nodes = append(nodes, n)
	}
	synctest.Wait()
	return nodes
}

func (w *world) tryStart(adjust func(*Config)) (*testNode, error) {
	w.count++
	n := &testNode{world: w, meta: w.meta.Connect(), listener: bufconn.Listen(1 << 16)}
	config := Config{
		Meta: n.meta, Listener: n.listener, Self: Member{Address: fmt.Sprintf("node%d:1", w.count)},
		RPC:     rpc.Config{Secret: "known to the nodes of a test", AllowPlaintext: true, Dial: n.dial},
		Brokers: &quota.Brokers{}, Logger: slog.New(slog.DiscardHandler),
	}
	adjust(&config)
	w.nodes.Store(config.Self.Address, n)
	var err error
	n.registry, err = tenant.Open(n.meta)
	w.must(err)
	n.Node, err = New(config)
	w.must(err)
	w.Cleanup(n.Close)
	return n, n.Join(n, n.registry)
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (n *testNode) dial(ctx context.Context, address string) (net.Conn, error) {
	found, _ := n.world.nodes.Load(address)
	to := found.(*testNode)
	conn, err := to.listener.DialContext(ctx)
	return &link{conn, n, to}, err
}

type link struct {
	net.Conn
	from, to *testNode
}

func (l *link) isMute() bool { return l.from.mute.Load() || l.to.mute.Load() }

func (l *link) Read(p []byte) (n int, err error) {
	for {
		if n, err = l.Conn.Read(p); err != nil || !l.isMute() {
			return n, err
		}
	}
}

func (l *link) Write(p []byte) (int, error) {
	if l.isMute() {
		return len(p), nil
	}
	return l.Conn.Write(p)
}

// isolate cuts a node off from everything, or mends that.
func (n *testNode) isolate(cut bool) {
	n.meta.SetCut(cut)
	n.mute.Store(cut)
}

func (n *testNode) Lead(_ context.Context, database uint64, lease storage.Lease) error {
	if err := n.leadError.Load(); err != nil {
		return *err
	}
	for _, other := range n.world.nodes.Range {
		if other.(*testNode).writes(database) {
			n.world.Errorf("database %d has two writers", database)
		}
	}
	n.leases.Store(database, lease)
	return nil
}

func (n *testNode) Resign(database uint64) { n.leases.Delete(database) }

func (n *testNode) DatabaseIDs() []uint64 { return []uint64{2, 3, 4} }

func (n *testNode) Forget(database uint64) { n.forgotten.Store(database) }

func (n *testNode) lease(database uint64) storage.Lease {
	found, _ := n.leases.Load(database)
	lease, _ := found.(storage.Lease)
	return lease
}

func (n *testNode) writes(database uint64) bool {
	lease := n.lease(database)
	return lease != nil && lease.Valid()
}

func (n *testNode) Answer(_ context.Context, database uint64, _ []byte) ([]byte, error) {
	if !n.writes(database) {
		return nil, storage.ErrNotWriter
	}
	return []byte(n.Self().Address), nil
}

func (n *testNode) Reply(context.Context, uint64, []byte) ([]byte, error) {
	return []byte(n.Self().Address), nil
}

// ask returns the node that answers for a database.
func (n *testNode) ask(database uint64) *testNode {
	n.world.Helper()
	address, err := n.AskWriter(n.world.Context(), database, nil)
	n.world.must(err)
	writer, _ := n.world.nodes.Load(string(address))
	return writer.(*testNode)
}

func (n *testNode) edit(change func(*tenant.Edit) error) {
	n.world.Helper()
	n.world.must(n.registry.Edit(n.registry.State().Roles(tenant.SuperuserID, tenant.SuperuserID, tenant.SuperuserID), change))
}

// create makes a database, and returns its id.
func (n *testNode) create(name string) uint64 {
	n.world.Helper()
	n.edit(func(e *tenant.Edit) error { return e.CreateDatabase(&parse.CreateDatabase{Name: name}) })
	database, err := n.registry.State().Database(name)
	n.world.must(err)
	return database.ID
}

func (n *testNode) drop(name string) {
	n.edit(func(e *tenant.Edit) error {
		return e.DropDatabase(name)
	})
}

func (n *testNode) knows(database string) bool {
	_, err := n.registry.State().Database(database)
	return err == nil
}

// timed returns how long some work takes on the fake clock.
func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}
