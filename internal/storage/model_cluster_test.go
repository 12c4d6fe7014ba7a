package storage

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/wal"
)

// A clusterHistory is a history on three nodes, which take the database from each
// other, pause and restart, while the bucket fails and loses answers.
type clusterHistory struct {
	history
	cluster *testCluster
	held    []heldSnapshot
	// unfenced deletes fences, as if they were like the rest of the log.
	unfenced bool
	// lost counts the commits that a deposed writer has acknowledged.
	lost int
}

type heldSnapshot struct {
	node     *testNode
	snapshot *Snapshot
	model    model
}

func TestClusterModel(t *testing.T) {
	for seed := range uint64(*histories / 3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			if lost := runClusterHistory(t, seed, false); lost > 0 {
				t.Fatalf("a deposed writer has acknowledged %d commits", lost)
			}
		})
	}
}

func TestClusterModelFailsWithoutFences(t *testing.T) {
	for seed := range uint64(20) {
		if runClusterHistory(t, seed, true) > 0 {
			return
		}
	}
	t.Fatal("no history has lost a commit")
}

func runClusterHistory(t *testing.T, seed uint64, unfenced bool) (lost int) {
	h := &clusterHistory{unfenced: unfenced}
	h.random, h.faults = rand.New(rand.NewPCG(seed, 3)), rand.New(rand.NewPCG(seed, 4))
	h.limits, h.model = tinyShared(), model{}
	if seed%3 == 0 {
		h.limits.idle = 0
	}
	if seed%5 == 0 {
		h.limits.heap = 256
	}
	for _, i := range h.random.Perm(len(shapes))[:2] {
		h.tables = append(h.tables, slices.Sorted(maps.Keys(shapes))[i])
	}
	h.cluster = newCluster(t, h.limits, 0)
	for range 3 {
		h.join(&blobtest.Store{})
	}
	for i := 0; i < 50 && h.lost == 0; i++ {
		h.step()
	}
	if h.releaseHeld(nil); h.lost == 0 {
		h.expectNoLeftovers()
	}
	h.cluster.stop()
	return h.lost
}

func (h *clusterHistory) join(cache *blobtest.Store) {
	h.cluster.join(cache).bucket.SetHook(func(blobtest.Action, string) error {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.faults.Float64() < h.failing {
			return syscall.EIO
		}
		return nil
	})
}

func (h *clusterHistory) anyNode() *testNode { return h.cluster.members()[h.random.IntN(3)] }

// findWriter makes that the node which takes the next statements.
func (h *clusterHistory) findWriter() *testNode {
	for {
		writer, err := h.anyNode().writer()
		if h.tolerate(err); err == nil {
			h.fixture = writer.fixture
			return writer
		}
	}
}

// tolerate also lets through the failures of background work, which can surface
// later and can cost a writer its term.
func (h *clusterHistory) tolerate(err error) {
	if err != nil && !errors.Is(err, ErrNotWriter) && !strings.Contains(err.Error(), syscall.EIO.Error()) &&
		!pgerr.Is(err, pgerr.TransactionResolutionUnknown) && !strings.Contains(err.Error(), "lease ran out") &&
		!pgerr.Is(err, pgerr.SerializationFailure) {
		h.cluster.t.Fatal(err)
	}
}

func (h *clusterHistory) step() {
	writer, faulty := h.findWriter(), h.random.IntN(6) == 0
	if faulty {
		h.setFailing(h.random.Float64() / 3)
	}
	switch n := h.random.IntN(100); {
	case n < 4:
		h.tolerate(h.Checkpoint(h.t.Context()))
	case n < 8:
		if n < 6 {
			h.setFailing(0)
			h.releaseHeld(nil)
		}
		h.tolerate(h.Vacuum(h.t.Context(), nil, n < 6))
	case n < 12:
		writer.store.Resign(writer.id)
		h.tolerate(h.anyNode().takeOver())
	case n < 16:
		h.tolerate(h.anyNode().takeOver())
	case n < 20 && !faulty:
		h.pause(writer)
	case n < 23 && !faulty:
		node := h.anyNode()
		h.releaseHeld(node)
		h.cluster.leave(node)
		h.join([]*blobtest.Store{node.files, {}}[h.random.IntN(2)])
	default:
		h.tolerate(h.transaction(faulty))
	}
	if faulty {
		if s, err := h.anyNode().Latest(h.t.Context()); err == nil {
			s.Release()
		} else {
			h.tolerate(err)
		}
	}
	h.setFailing(0)
	h.settle()
	h.readSomewhere()
}

// settle finds out what became of a commit whose outcome is unknown.
func (h *clusterHistory) settle() {
	if h.doubtful == nil {
		return
	}
	if h.random.IntN(2) == 0 {
		h.tolerate(h.anyNode().takeOver())
	}
	for settled := false; !settled; {
		err := h.findWriter().Checkpoint(h.t.Context())
		h.tolerate(err)
		settled = err == nil
	}
	got := h.read(h.latest(h.anyNode()))
	if !got.equal(h.model) && !got.equal(h.doubtful) {
		h.t.Fatalf("got\n%v\nwant\n%v\nor\n%v", got, h.model, h.doubtful)
	}
	h.model, h.doubtful = got, nil
}

func (h *clusterHistory) latest(n *testNode) *Snapshot {
	for {
		s, err := n.Latest(h.t.Context())
		if h.tolerate(err); err == nil {
			return s
		}
	}
}

// readSomewhere lets nodes fall behind now and then, and keeps some snapshots.
func (h *clusterHistory) readSomewhere() {
	node := h.anyNode()
	switch h.random.IntN(8) {
	case 0:
		h.held = append(h.held, heldSnapshot{node, h.latest(node), h.model})
	case 1:
		h.releaseHeld(node)
	default:
		h.expect(h.latest(node), h.model)
	}
}

// releaseHeld reads the old snapshots of a node, or of all, from the bucket.
func (h *clusterHistory) releaseHeld(node *testNode) {
	h.held = slices.DeleteFunc(h.held, func(held heldSnapshot) bool {
		if node != nil && held.node != node {
			return false
		}
		for _, p := range held.snapshot.version.segments.parts {
			if !slices.Contains(h.cluster.stored(databasesDir), p.file.name) {
				h.t.Fatalf("%s was deleted under a snapshot", p.file.name)
			}
		}
		h.expect(held.snapshot, held.model)
		return true
	})
}

// pause stops the writer just before a commit. It goes on once another node has taken
// over, written, and deleted the old log.
func (h *clusterHistory) pause(old *testNode) {
	h.releaseHeld(old)
	txn, lease := old.Begin(), h.cluster.claim.Load()
	defer txn.Rollback()
	err := txn.Alter(h.t.Context(), func(d *catalog.Database) (*catalog.Database, error) {
		next, _ := d.CreateTemporarySchema()
		return next, nil
	})
	if h.tolerate(err); err != nil || lease == nil {
		return
	}
	lease.frozen.Store(true)
	old.away.Store(true)
	others := slices.DeleteFunc(h.cluster.members(), func(n *testNode) bool { return n == old })
	next := others[h.random.IntN(2)]
	check(h.t, next.takeOver())
	h.fixture = next.fixture
	h.tolerate(h.transaction(false))
	check(h.t, h.Checkpoint(h.t.Context()))
	if h.unfenced {
		h.deleteFences()
	}
	if h.random.IntN(3) == 0 {
		lease.frozen.Store(false)
		old.away.Store(false)
		h.expect(h.latest(old), h.model)
	}
	if txn.Commit() == nil {
		h.lost++
	} else if old.Checkpoint(h.t.Context()) == nil {
		h.t.Fatal("a deposed writer has moved the pointer")
	}
	lease.frozen.Store(false)
	old.away.Store(false)
}

func (h *clusterHistory) deleteFences() {
	files, err := h.cluster.bucket.List(logDir(h.id))
	check(h.t, err)
	for _, f := range files {
		if wal.IsFence(f) {
			check(h.t, h.cluster.bucket.Delete(f.Name))
		}
	}
}

// expectNoLeftovers checks that a full vacuum leaves only the segments in use, and
// only their columns in any cache.
func (h *clusterHistory) expectNoLeftovers() {
	for _, n := range h.cluster.members() {
		h.expect(h.latest(n), h.model)
	}
	for _, n := range h.cluster.members() {
		n.store.Resign(n.id) // Its uploads would otherwise be left to a later sweep.
	}
	check(h.t, h.anyNode().takeOver())
	check(h.t, h.findWriter().Vacuum(h.t.Context(), nil, true))
	used := map[uint64]bool{}
	for _, p := range h.durable.Load().segments.parts {
		used[p.id] = true
	}
	stored, err := listSegments(h.store, h.id)
	check(h.t, err)
	for id, file := range stored {
		if !used[id] {
			h.t.Fatalf("%s is still there, in epoch %d", file.name, h.cluster.epoch)
		}
	}
	for _, n := range h.cluster.members() {
		for _, name := range n.names(h.t, cacheDir) {
			if _, id := cachedSegment(path.Base(name)); !used[id] {
				h.t.Fatalf("%s is still cached", name)
			}
		}
		h.expect(h.latest(n), h.model)
		_, err := n.store.Check(h.t.Context(), n.id, func(fault error) { h.t.Error(fault) })
		check(h.t, err)
	}
}
