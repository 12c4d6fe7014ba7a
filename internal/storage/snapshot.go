package storage

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/storage/wal"
)

// Snapshot is one unchanging state of a database, pinned. It is safe for
// concurrent use until it is released.
type Snapshot struct {
	version *version
	pin     cache.Pin
	// share is nil unless the snapshot is read by one of several workers.
	share Share
}

var snapshots = sync.Pool{New: func() any { return new(Snapshot) }}

// Latest pins a state with every commit that was acknowledged, on any node, before
// the call. On the writer it takes no lock.
func (db *Database) Latest(ctx context.Context) (*Snapshot, error) {
	v, err := db.acquireLatest(ctx)
	if err != nil {
		return nil, err
	}
	return db.snapshotOf(v), nil
}

// Snapshot pins the durable state that this process has. On a single machine that is
// the latest; a follower may have an older one, or an empty one.
func (db *Database) Snapshot() *Snapshot { return db.snapshotOf(db.acquireDurable()) }

// snapshotOf takes over a reference to v.
func (db *Database) snapshotOf(v *version) *Snapshot {
	s := snapshots.Get().(*Snapshot)
	s.version, s.pin = v, db.store.cache.Pin()
	return s
}

// Release ends the use of s and of all columns got from it. Call it exactly once.
func (s *Snapshot) Release() {
	s.pin.Release()
	s.version.release()
	*s = Snapshot{}
	snapshots.Put(s)
}

// Catalog returns the description of the database.
func (s *Snapshot) Catalog() *catalog.Database { return s.version.catalog }

// Table returns the table with an id, or nil.
func (s *Snapshot) Table(id catalog.TableID) *Table { return s.version.table(id) }

// A version is the immutable state that snapshots share. While it has a
// reference, its segments' files exist.
type version struct {
	references atomic.Int64
	catalog    *catalog.Database
	// tables are in the order of their ids.
	tables   []*Table
	segments *segmentSet
	counters positions
	// heap is the sum of the tables'.
	heap int64
	// group is the one that makes this version durable, or nil if none is needed.
	group *group
	// position is where the log in a bucket made it durable.
	position wal.Position
}

// A change is what a transaction does to a table. Before is nil if it creates
// the table, and after if it drops it.
type change struct {
	id            catalog.TableID
	before, after *Table
	// The runs from this serial on are the transaction's own, and it may merge them.
	mergeable uint64
}

func (db *Database) acquireDurable() *version {
	for {
		v := db.durable.Load()
		if n := v.references.Load(); n > 0 && v.references.CompareAndSwap(n, n+1) {
			return v
		}
	}
}

// acquire adds a reference to a version that is known to have one.
func (v *version) acquire() *version {
	v.references.Add(1)
	return v
}

func (v *version) release() {
	if v.references.Add(-1) == 0 {
		v.segments.release()
	}
}

func (v *version) search(id catalog.TableID) (int, bool) {
	// A new table usually comes last.
	if n := len(v.tables); n > 0 && v.tables[n-1].def.ID < id {
		return n, false
	}
	return slices.BinarySearchFunc(v.tables, id, func(t *Table, id catalog.TableID) int { return cmp.Compare(t.def.ID, id) })
}

func (v *version) table(id catalog.TableID) *Table {
	if i, found := v.search(id); found {
		return v.tables[i]
	}
	return nil
}

// with returns v with changed tables and, unless it is nil, another catalog.
// The caller has the one reference to the result.
func (v *version) with(description *catalog.Database, changes []change) *version {
	next := &version{catalog: cmp.Or(description, v.catalog), tables: v.tables, counters: v.counters, heap: v.heap}
	if len(changes) > 0 {
		next.tables = append(make([]*Table, 0, len(v.tables)+len(changes)), v.tables...)
	}
	same := true
	for _, c := range changes {
		var old *Table
		switch i, found := next.search(c.id); {
		case found && c.after != nil:
			old, next.tables[i] = next.tables[i], c.after
		case found:
			old = next.tables[i]
			next.tables = slices.Delete(next.tables, i, i+1)
		case c.after != nil:
			next.tables = slices.Insert(next.tables, i, c.after)
		}
		same = same && sameSegments(old, c.after)
		next.heap += c.after.heapBytes() - old.heapBytes()
	}
	if same {
		next.segments = v.segments.acquire()
	} else {
		next.segments = newSegmentSet(v.segments.db, next.tables)
	}
	return next.acquire()
}

// sameSegments reports whether two tables, either of which may be nil, have the
// same runs of segments.
func sameSegments(a, b *Table) bool {
	var first, second [16]uint64
	return slices.Equal(a.appendStoredRuns(first[:0]), b.appendStoredRuns(second[:0]))
}

func (t *Table) appendStoredRuns(ids []uint64) []uint64 {
	if t != nil {
		for _, run := range t.runs {
			if !run.inMemory() {
				ids = append(ids, run.id)
			}
		}
	}
	return ids
}

// A segmentSet holds one reference to each segment of the versions that share
// it, so that a commit need not count them all.
type segmentSet struct {
	references atomic.Int64
	db         *Database
	parts      []*part
}

func newSegmentSet(db *Database, tables []*Table) *segmentSet {
	s := &segmentSet{db: db}
	for _, t := range tables {
		for p := range t.segments() {
			p.file.references.Add(1)
			s.parts = append(s.parts, p)
		}
	}
	return s.acquire()
}

func (s *segmentSet) acquire() *segmentSet {
	s.references.Add(1)
	return s
}

// release deletes files in the background, as the last reader should not wait
// for that. What a closing database leaves is swept at the next start. Files in a
// bucket are only counted down.
func (s *segmentSet) release() {
	switch {
	case s.references.Add(-1) > 0:
	case s.db.store.cluster != nil:
		releaseSegments(s.parts)
	default:
		s.db.tasks.start(func() { releaseSegments(s.parts) })
	}
}
