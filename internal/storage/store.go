// Package storage owns the rows of all databases: snapshots to read them,
// transactions to change them, and the files that keep them. docs/storage.md
// describes the whole.
//
// Every write resolves its keys, so a snapshot holds at most one live row for a
// key. Callers have cast each value to its column's type and checked NOT NULL.
package storage

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/cache"
	"github.com/terrace/terrace/internal/storage/segment"
)

// Options configure a Store.
type Options struct {
	// Memory is what loads and merges draw on. It must be set.
	Memory *memory.Pool
}

// size measures rows that are, or may become, one part.
type size struct {
	rows  int
	bytes int
}

func (s size) plus(other size) size { return size{s.rows + other.rows, s.bytes + other.bytes} }

func (s size) within(limit size) bool { return s.rows <= limit.rows && s.bytes <= limit.bytes }

// limits are the thresholds of a Store.
type limits struct {
	// chunk is the most that one write logs, or that one merge keeps in memory.
	chunk size
	// segment is the most rows of a segment, and roughly the most bytes.
	segment size
	// log is the bytes of log after which a new manifest is due.
	log int64
	// heap is the bytes of all chunks at which some are flushed.
	heap  int64
	cache cache.Limits
}

func defaultLimits(pool *memory.Pool) limits {
	// Building a segment takes some tens of bytes a row besides its columns.
	budget := int(min(max(pool.Limit()/32, 1<<20), 256<<20))
	rows := min(segment.MaxRows, budget/16)
	return limits{
		chunk:   size{rows: min(1<<16, rows/2), bytes: min(16<<20, budget/2)},
		segment: size{rows: rows, bytes: budget},
		log:     int64(min(32<<20, budget)),
		heap:    max(pool.Limit()/16, 4<<20),
		cache:   cache.Limits{Bytes: 64 << 30, Files: 20_000},
	}
}

// builders returns how many segments may be built at once. Each takes a few times
// its own size.
func (l limits) builders(pool *memory.Pool) int {
	return max(2, min(runtime.NumCPU(), int(pool.Limit()/int64(6*l.segment.bytes))))
}

// Store is all the databases of a data directory. It is safe for concurrent use.
type Store struct {
	files  blob.Store
	meta   meta.Store
	cache  *cache.Cache
	memory *memory.Pool
	limits limits
	// builders has a slot for each segment that is being built, which bounds
	// the memory of all merges together.
	builders chan struct{}
	// chunkBytes counts the durable chunks of all databases, and relieving is set
	// while a task flushes some for that reason.
	chunkBytes atomic.Int64
	relieving  atomic.Bool
	tasks      tasks
	// owned is closed last, in order.
	owned []io.Closer
	// merges, mergedRows and mergeTime are what Activity reports.
	merges, mergedRows, mergeTime atomic.Int64

	mu        sync.Mutex
	databases map[uint64]*Database
}

// open recovers every database. Nothing is deleted unless all are sound.
func open(files blob.Store, metadata meta.Store, pool *memory.Pool, limits limits) (*Store, error) {
	pointers, err := readPointers(files, metadata)
	if err != nil {
		return nil, err
	}
	stored, err := files.List(databasesDir)
	if err := cmp.Or(err, checkStrays(stored, pointers)); err != nil {
		return nil, err
	}
	columns, err := cache.Open(files, cacheDir, limits.cache)
	if err != nil {
		return nil, err
	}
	s := &Store{
		files: files, meta: metadata, cache: columns, memory: pool, limits: limits,
		builders:  make(chan struct{}, limits.builders(pool)),
		owned:     []io.Closer{columns},
		databases: map[uint64]*Database{},
	}
	s.tasks.ctx, s.tasks.cancel = context.WithCancelCause(context.Background())
	if err := s.recoverAll(stored, pointers); err != nil {
		return nil, errors.Join(err, columns.Close())
	}
	if err := s.sweep(stored, pointers); err != nil {
		return nil, errors.Join(err, columns.Close())
	}
	for _, db := range s.databases {
		db.resume()
	}
	return s, nil
}

// Meta returns the store's metadata, for others to keep theirs in.
func (s *Store) Meta() meta.Store { return s.meta }

// Database returns the database with an id, which it creates on first use.
func (s *Store) Database(id uint64) (*Database, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.databases == nil {
		return nil, errClosed
	}
	if db := s.databases[id]; db != nil {
		return db, nil
	}
	db, err := s.createDatabase(id)
	if err == nil {
		s.databases[id] = db
	}
	return db, err
}

// DatabaseIDs returns the ids of all databases, in order.
func (s *Store) DatabaseIDs() []uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.databases))
}

// DropDatabase deletes a database, if there is one with that id. Its snapshots
// and transactions must have ended.
func (s *Store) DropDatabase(id uint64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	db := s.databases[id]
	if db == nil {
		return nil
	}
	// A checkpoint would put the pointer back.
	db.stop()
	if err := db.movePointer(dropped); err != nil {
		return err
	}
	delete(s.databases, id)
	for _, p := range db.durable.Load().segments.parts {
		p.file.dropCached()
	}
	for f := range db.retiredFiles() {
		f.dropCached()
	}
	return errors.Join(db.log.Close(), s.files.Remove(db.dir))
}

// Close ends all background work and gives up the data directory. Snapshots and
// transactions must have ended.
func (s *Store) Close() error {
	s.tasks.stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	for _, db := range s.databases {
		errs = append(errs, db.close())
	}
	for _, closer := range s.owned {
		errs = append(errs, closer.Close())
	}
	s.databases, s.owned = nil, nil
	return errors.Join(errs...)
}

var errClosed = pgerr.New(pgerr.AdminShutdown, "the database is closed")
