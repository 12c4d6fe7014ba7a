// Package storage owns the rows of all databases: snapshots to read them,
// transactions to change them, and the files that keep them. docs/storage.md
// describes the whole.
//
// Every write resolves its keys, so a snapshot holds at most one live row for a
// key. Callers have cast each value to its column's type and checked NOT NULL.
package storage

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/cache"
)

// Options configure a Store.
type Options struct {
	// Memory is what loads and merges draw on. It must be set.
	Memory *memory.Pool
	// ChunkRows, if not zero, is the most rows of a chunk.
	ChunkRows int
}

// Store is all the databases of a data directory, or one node's view of those of a
// cluster. It is safe for concurrent use.
type Store struct {
	// files has the logs, manifests and segments. It is local, or else bucket.
	files blob.Files
	// local is the data directory, whose path is dir.
	local blob.Disk
	dir   string
	// bucket and cluster are nil on a single machine.
	bucket  blob.Bucket
	cluster Cluster
	meta    meta.Store
	cache   *cache.Cache
	memory  *memory.Pool
	limits  limits
	// ends are those that the start has found.
	ends logEnds
	// builders has a slot for each segment that is being built, which bounds
	// the memory of all merges together.
	builders chan struct{}
	// chunkBytes counts the durable chunks of all databases, and relieving is set
	// while a task flushes some for that reason.
	chunkBytes atomic.Int64
	relieving  atomic.Bool
	tasks      tasks
	watcher    atomic.Pointer[Watcher]
	// owned is closed last, in order.
	owned []io.Closer
	// merges, mergedRows and mergeTime are what Activity reports.
	merges, mergedRows, mergeTime atomic.Int64

	mu        sync.Mutex
	databases map[uint64]*Database
}

func newStore(local blob.Disk, metadata meta.Store, pool *memory.Pool, limits limits) (*Store, error) {
	columns, err := cache.Open(local, cacheDir, limits.cache)
	if err != nil {
		return nil, err
	}
	s := &Store{
		files: local, local: local, meta: metadata, cache: columns, memory: pool, limits: limits,
		builders:  make(chan struct{}, limits.builders(pool)),
		owned:     []io.Closer{columns},
		databases: map[uint64]*Database{},
	}
	s.tasks.allow()
	return s, nil
}

// open recovers every database. Nothing is written or deleted unless all are sound.
func open(files blob.Disk, metadata meta.Store, pool *memory.Pool, limits limits) (*Store, error) {
	if err := metadata.View(CheckFormat); err != nil {
		return nil, err
	}
	pointers, err := readPointers(files, metadata)
	if err != nil {
		return nil, err
	}
	stored, err := files.List(databasesDir)
	if err := cmp.Or(err, checkStrays(stored, pointers)); err != nil {
		return nil, err
	}
	s, err := newStore(files, metadata, pool, limits)
	if err != nil {
		return nil, err
	}
	if s.ends, err = readEnds(metadata); err == nil {
		err = s.recoverAll(stored, pointers)
	}
	if err == nil {
		err = s.sweep(stored, pointers)
	}
	if err != nil {
		return nil, errors.Join(err, s.cache.Close())
	}
	for _, db := range s.databases {
		db.resume()
	}
	return s, nil
}

// Meta returns the store's metadata, for others to keep theirs in.
func (s *Store) Meta() meta.Store { return s.meta }

// CacheDir returns the path of the column cache.
func (s *Store) CacheDir() string { return filepath.Join(s.dir, cacheDir) }

// Database returns the database with an id, which it creates on first use. On a
// node it reads nothing, and leaves that to the first writer.
func (s *Store) Database(id uint64) (*Database, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.databases == nil {
		return nil, errClosed
	}
	if db := s.databases[id]; db != nil {
		return db, nil
	}
	if s.cluster != nil {
		s.databases[id] = s.newFollower(id)
		return s.databases[id], nil
	}
	db, err := s.createDatabase(id)
	if err == nil {
		s.databases[id] = db
	}
	return db, err
}

// known returns the database with an id, or nil if it has not been used.
func (s *Store) known(id uint64) *Database {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.databases[id]
}

// existing is Database, but on a single machine it returns nil rather than create one.
func (s *Store) existing(id uint64) (*Database, error) {
	if s.cluster == nil {
		return s.known(id), nil
	}
	return s.Database(id)
}

// DatabaseIDs returns the ids of all databases, in order. A node lacks those that
// were created since its start, until it uses them.
func (s *Store) DatabaseIDs() []uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.databases))
}

// DropDatabase deletes a database, if there is one with that id. Its snapshots
// and transactions must have ended.
func (s *Store) DropDatabase(id uint64) error {
	if s.cluster != nil {
		return s.dropShared(id)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	db := s.databases[id]
	if db == nil {
		return nil
	}
	// A checkpoint would put the pointer back.
	db.stop(errClosed)
	if err := s.putPointer(id, dropped); err != nil {
		return err
	}
	delete(s.databases, id)
	db.dropAllCached()
	return errors.Join(db.term.Load().log.Close(), s.files.Remove(db.dir))
}

// Close ends all background work and gives up the data directory. Snapshots and
// transactions must have ended.
func (s *Store) Close() error {
	s.tasks.stop(errClosed)
	s.mu.Lock()
	databases, owned := s.databases, s.owned
	s.databases, s.owned = nil, nil
	s.mu.Unlock()
	var errs []error
	for _, db := range databases {
		errs = append(errs, db.close())
	}
	if s.cluster == nil && databases != nil {
		errs = append(errs, s.putEnds(databases))
	}
	for _, closer := range owned {
		errs = append(errs, closer.Close())
	}
	return errors.Join(errs...)
}

var errClosed = pgerr.New(pgerr.AdminShutdown, "the database is closed")
