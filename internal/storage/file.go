package storage

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/cache"
)

// A segmentFile is what all parts that read one segment share. A local one is deleted
// when its last reference is released.
type segmentFile struct {
	// epoch is that of the writer.
	epoch uint64
	bytes int64
	// fields is fieldsOf the table when the file was written.
	fields uint64
	// scratch says that the file is on a node's own disk, and can be in no commit.
	scratch bool

	references atomic.Int64
	// written, if this process has made the file, is closed once that has ended.
	written chan struct{}
	// released is closed once a local file has no reference.
	released chan struct{}
	db       *Database
	id       uint64
	table    catalog.TableID
	files    blob.Files
	name     string

	derivations derivations

	mu sync.Mutex
	// entries are all that the cache may have for the segment, by name.
	entries map[string]*cache.Entry
}

func (f *segmentFile) shared() bool { return f.db.store.cluster != nil && !f.scratch }

// cachedFormat starts the names in the cache, with a database's id and a segment's.
const cachedFormat = "%d.%016x."

// cachedSegment returns the ids that a name in the cache starts with, or zeros.
func cachedSegment(name string) (database, id uint64) {
	if _, err := fmt.Sscanf(name, cachedFormat, &database, &id); err != nil {
		return 0, 0
	}
	return database, id
}

// entry returns the cache's place for something that follows from the segment.
func (f *segmentFile) entry(name string, decode cache.Decoder) *cache.Entry {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.entries[name] == nil {
		f.entries[name] = f.db.store.cache.Entry(fmt.Sprintf(cachedFormat, f.db.id, f.id)+name, decode)
	}
	return f.entries[name]
}

// segmentFiles are those of a database that this process has used, and that are not
// known to be gone. One in a bucket stays without a reference, for its cached columns.
type segmentFiles struct {
	mu   sync.Mutex
	byID map[uint64]*segmentFile
}

// acquireFile returns a reference to the file that a new part describes.
func (db *Database) acquireFile(p *part) *segmentFile {
	db.known.mu.Lock()
	defer db.known.mu.Unlock()
	f := db.known.byID[p.id]
	if f == nil {
		f = p.file
		f.db, f.id, f.table = db, p.id, p.def.ID
		f.files, f.name = db.store.files, segmentName(db.id, f.epoch, p.id)
		if f.scratch {
			f.files, f.name = db.store.local, path.Join(scratchDir, path.Base(f.name))
		}
		f.released, f.entries = make(chan struct{}), map[string]*cache.Entry{}
		db.known.byID[p.id] = f
	}
	f.references.Add(1)
	return f
}

func (s *segmentFiles) all() map[uint64]*segmentFile {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.byID)
}

// unused returns the segments that have no reference, among some that are stored and
// those that are known and of no later epoch.
func (s *segmentFiles) unused(stored []uint64, epoch uint64) []uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	ids := slices.DeleteFunc(stored, func(id uint64) bool { return s.byID[id] != nil })
	for id, f := range s.byID {
		if f.references.Load() == 0 && f.epoch <= epoch && !f.scratch {
			ids = append(ids, id)
		}
	}
	return ids
}

// forgetFile notes that a file is gone.
func (db *Database) forgetFile(f *segmentFile) {
	db.known.mu.Lock()
	if db.known.byID[f.id] == f {
		delete(db.known.byID, f.id)
	}
	db.known.mu.Unlock()
	db.mu.Lock()
	defer db.mu.Unlock()
	delete(db.retired, f)
}

// surrender forgets segments in a bucket, with their cached columns, and returns those
// that it cannot, as they have a reference.
func (db *Database) surrender(ids []uint64) (needed []uint64) {
	gone := map[uint64]bool{}
	var files []*segmentFile
	db.known.mu.Lock()
	for _, id := range ids {
		f := db.known.byID[id]
		if f != nil && f.references.Load() > 0 {
			needed = append(needed, id)
			continue
		}
		if gone[id] = true; f != nil {
			files = append(files, f)
			delete(db.known.byID, id)
		}
	}
	db.known.mu.Unlock()
	for _, f := range files {
		f.dropCached()
		db.forgetFile(f)
	}
	// An earlier process may have cached what this one has not used.
	db.store.dropCached(db.id, func(id uint64) bool { return gone[id] })
	return needed
}

// dropAllCached deletes the cached columns of a database that is gone.
func (db *Database) dropAllCached() {
	for _, f := range db.known.all() {
		f.dropCached()
	}
	db.store.dropCached(db.id, func(uint64) bool { return true })
}

// dropCached deletes the cached columns of those segments of a database that are gone.
func (s *Store) dropCached(database uint64, gone func(id uint64) bool) {
	prefix := fmt.Sprint(database, ".")
	s.cache.DeleteFunc(func(name string) bool {
		if !strings.HasPrefix(name, prefix) {
			return false
		}
		_, id := cachedSegment(name)
		return gone(id)
	})
}
