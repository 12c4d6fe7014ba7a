package storage

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/meta"
)

// tinyShared is tiny for the nodes of a cluster.
func tinyShared() limits {
	l := tiny
	l.objects, l.idle, l.reap = 16, time.Hour, 2*time.Millisecond
	return l
}

// A testCluster is stores that share a bucket and metadata, and have one database.
type testCluster struct {
	t      testing.TB
	bucket *blobtest.Bucket
	meta   *memoryMeta
	limits limits
	// questions counts those to the writer.
	questions atomic.Int64

	// electing is held to choose a writer.
	electing sync.Mutex
	epoch    uint64
	claim    atomic.Pointer[testLease]

	mu    sync.Mutex
	nodes []*testNode
}

// A testNode's disk is its cache.
type testNode struct {
	*fixture
	cluster *testCluster
	bucket  *blobtest.Bucket
	// away keeps notices from a node that counts as dead.
	away atomic.Bool
}

type testLease struct {
	node  *testNode
	epoch uint64
	// frozen stops the holder's clock, as a pause does just after it has looked.
	frozen atomic.Bool
}

func (l *testLease) stands() bool  { return l.node.cluster.claim.Load() == l }
func (l *testLease) Epoch() uint64 { return l.epoch }
func (l *testLease) Valid() bool   { return l.stands() || l.frozen.Load() }
func (l *testLease) Release()      { l.node.cluster.claim.CompareAndSwap(l, nil) }

func (l *testLease) Guard(meta.Reader) error {
	if !l.stands() {
		return ErrNotWriter
	}
	return nil
}

func newCluster(t testing.TB, limits limits, nodes int) *testCluster {
	c := &testCluster{t: t, bucket: blobtest.NewBucket(), meta: newDisk().meta, limits: limits}
	for range nodes {
		c.join(&blobtest.Store{})
	}
	return c
}

func (c *testCluster) join(cache *blobtest.Store) *testNode {
	n := &testNode{cluster: c, bucket: c.bucket.Connect()}
	store, err := openShared(cache, Shared{Files: n.bucket, Meta: c.meta, Cluster: n}, memory.NewPool(256<<20), c.limits)
	check(c.t, err)
	db, err := store.Database(7)
	check(c.t, err)
	n.fixture = &fixture{disk: disk{cache, c.meta}, Database: db, t: c.t}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.nodes = append(c.nodes, n)
	return n
}

func (c *testCluster) members() []*testNode {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.nodes)
}

func (c *testCluster) leave(n *testNode) {
	c.mu.Lock()
	c.nodes = slices.DeleteFunc(c.nodes, func(other *testNode) bool { return other == n })
	c.mu.Unlock()
	n.stop()
	if lease := c.claim.Load(); lease != nil && lease.node == n {
		lease.Release()
	}
}

func (c *testCluster) stop() {
	for _, n := range c.members() {
		c.leave(n)
	}
	if handles := c.bucket.Handles(); handles != 0 {
		c.t.Fatalf("%d objects are still open", handles)
	}
}

// stored returns the names in the bucket under a directory.
func (c *testCluster) stored(dir string) (names []string) {
	files, err := c.bucket.List(dir)
	check(c.t, err)
	for _, f := range files {
		names = append(names, f.Name)
	}
	return names
}

// takeOver makes n the writer, and does not tell the old one.
func (n *testNode) takeOver() error {
	n.cluster.electing.Lock()
	defer n.cluster.electing.Unlock()
	return n.lead()
}

func (n *testNode) lead() error {
	c := n.cluster
	c.epoch++
	lease := &testLease{node: n, epoch: c.epoch}
	// The claim changes between transactions of the metadata.
	check(c.t, c.meta.Update(func(meta.Tx) error { c.claim.Store(lease); return nil }))
	err := n.store.Lead(context.Background(), n.id, lease)
	if err != nil {
		lease.Release()
	}
	return err
}

// writer makes that n, if there is none.
func (n *testNode) writer() (*testNode, error) {
	n.cluster.electing.Lock()
	defer n.cluster.electing.Unlock()
	if lease := n.cluster.claim.Load(); lease != nil && lease.node.IsWriter() {
		return lease.node, nil
	}
	return n, n.lead()
}

func (n *testNode) AskWriter(ctx context.Context, id uint64, question []byte) ([]byte, error) {
	n.cluster.questions.Add(1)
	for {
		writer, err := n.writer()
		if err != nil {
			return nil, err
		}
		if answer, err := writer.store.Answer(ctx, id, question); !errors.Is(err, ErrNotWriter) {
			return answer, err
		}
	}
}

func (n *testNode) AskOthers(ctx context.Context, id uint64, notice []byte) (replies [][]byte, _ error) {
	for _, other := range n.cluster.members() {
		if other == n || other.away.Load() {
			continue
		}
		reply, err := other.store.Reply(ctx, id, notice)
		if errors.Is(err, errClosed) {
			continue
		} else if err != nil {
			return nil, err
		}
		replies = append(replies, reply)
	}
	return replies, nil
}

func (n *testNode) latest() *Snapshot {
	n.t.Helper()
	s, err := n.Latest(n.t.Context())
	check(n.t, err)
	return s
}

// expectRows reads the latest state of the database's one table.
func (n *testNode) expectRows(want []row) {
	n.t.Helper()
	s := n.latest()
	defer s.Release()
	got, err := scan(s.version.tables[0])
	if check(n.t, err); !slices.Equal(got, sortRows(slices.Clone(want))) {
		n.t.Fatalf("got %v, want %v", got, want)
	}
}
