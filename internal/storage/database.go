package storage

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/lock"
	"github.com/terrace/terrace/internal/storage/wal"
)

// Database is one catalog with its tables and its log. It is safe for concurrent
// use. When idle it has no goroutine and no open file.
type Database struct {
	store *Store
	id    uint64
	dir   string
	locks lock.Manager
	// tasks run only while this process is the writer.
	tasks tasks
	// term is nil on a follower. It changes only under mu.
	term atomic.Pointer[term]
	follower
	known segmentFiles
	// durable is what readers see. It changes only under mu.
	durable atomic.Pointer[version]

	// logTurn is held, by filling it, to use the log.
	logTurn chan struct{}
	// doubtful are failed versions that a recovery could still find, so that
	// their segments must stay. The log's turn guards it.
	doubtful []*version

	// manifestTurn is held, by filling it, to write a manifest.
	manifestTurn chan struct{}

	mu sync.Mutex
	// pending is durable with all queued commits; writers build on it.
	pending *version
	queue   *group
	jobs    map[catalog.TableID][]*job
	// retired has the table of each file that only older snapshots still need.
	retired map[*segmentFile]catalog.TableID
	// chunkBytes is what the database has added to the store's.
	chunkBytes int64
	// logged counts the bytes of log since the last manifest was begun, and
	// manifestBytes those of that manifest.
	logged, manifestBytes int64
	// pause holds back new background merges while it is set.
	pause *time.Timer
	// expiry is set while a table has a retention.
	expiry       *time.Timer
	expiryPeriod time.Duration
	// vacuuming has a table once for each vacuum that waits for its merges to end.
	vacuuming []catalog.TableID
}

func (s *Store) newDatabase(id uint64) *Database {
	db := &Database{
		store: s, id: id, dir: databaseDir(id),
		logTurn:      make(chan struct{}, 1),
		manifestTurn: make(chan struct{}, 1),
		known:        segmentFiles{byID: map[uint64]*segmentFile{}},
		jobs:         map[catalog.TableID][]*job{},
		retired:      map[*segmentFile]catalog.TableID{},
	}
	db.tasks.allow()
	return db
}

// createDatabase writes the files first: without its pointer they are swept.
func (s *Store) createDatabase(id uint64) (*Database, error) {
	db := s.newDatabase(id)
	if err := wal.Create(s.files, logDir(db.id), firstGeneration); err != nil {
		return nil, err
	}
	if _, err := db.putManifest(firstGeneration, &version{catalog: catalog.New()}); err != nil {
		return nil, err
	}
	if err := s.putPointer(id, firstGeneration); err != nil {
		return nil, err
	}
	return s.recoverNew(id)
}

// resume starts the background work of a database that has been recovered.
func (db *Database) resume() {
	db.dropTemporary()
	if slices.ContainsFunc(db.durable.Load().tables, db.hasMergeDue) {
		db.mergeLater()
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	db.scheduleExpiry()
	db.announce()
	db.countChunks(db.durable.Load().heap)
}

// stop ends the background work. From then on no commit is taken.
func (db *Database) stop(cause error) {
	db.tasks.stop(cause)
	db.mu.Lock()
	defer db.mu.Unlock()
	for _, timer := range []*time.Timer{db.pause, db.expiry} {
		if timer != nil {
			timer.Stop()
		}
	}
	db.pause, db.expiry = nil, nil
	db.announce()
	db.countChunks(0)
}

// close spares the next start a long log. A node hands over at once instead.
func (db *Database) close() error {
	db.releaseReserves()
	if db.store.cluster != nil {
		db.resign()
		return nil
	}
	db.stop(errClosed)
	db.mu.Lock()
	long := db.logged > db.store.limits.log/32
	db.mu.Unlock()
	var err error
	if long {
		err = db.writeManifest(context.Background())
	}
	return errors.Join(err, db.term.Load().log.Close())
}
