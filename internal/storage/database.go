package storage

import (
	"context"
	"errors"
	"log/slog"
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
	tasks tasks
	// durable is what readers see. It changes only under mu.
	durable atomic.Pointer[version]

	// logTurn is held, by filling it, to use the log.
	logTurn chan struct{}
	log     *wal.Log
	// doubtful are failed versions that a recovery could still find, so that
	// their segments must stay. The log's turn guards it.
	doubtful []*version

	// manifestTurn is held, by filling it, to write a manifest.
	manifestTurn chan struct{}
	// generation is the oldest that may still have files.
	generation uint64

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
		jobs:         map[catalog.TableID][]*job{},
		retired:      map[*segmentFile]catalog.TableID{},
	}
	db.tasks.ctx, db.tasks.cancel = context.WithCancelCause(context.Background())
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
	return s.recoverNew(id)
}

// resume starts the background work of a database that has been recovered.
func (db *Database) resume() {
	if err := db.dropTemporary(); err != nil {
		slog.Warn("temporary tables stay until the next start", "error", err)
	}
	if slices.ContainsFunc(db.durable.Load().tables, db.hasMergeDue) {
		db.mergeLater()
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	db.scheduleExpiry()
	db.countChunks(db.durable.Load().heap)
}

// stop ends the background work. From then on no commit is taken.
func (db *Database) stop() {
	db.tasks.stop()
	db.mu.Lock()
	defer db.mu.Unlock()
	db.countChunks(0)
	for _, timer := range []*time.Timer{db.pause, db.expiry} {
		if timer != nil {
			timer.Stop()
		}
	}
}

// close spares the next start a long log.
func (db *Database) close() error {
	db.stop()
	db.mu.Lock()
	long := db.logged > db.store.limits.log/32
	db.mu.Unlock()
	var err error
	if long {
		err = db.writeManifest(context.Background())
	}
	return errors.Join(err, db.log.Close())
}

// tasks are the goroutines of a database, or of a store.
type tasks struct {
	// ctx ends when they are told to stop.
	ctx    context.Context
	cancel context.CancelCauseFunc

	mu      sync.Mutex
	running sync.WaitGroup
}

// start runs task in a goroutine, unless the tasks have been stopped.
func (t *tasks) start(task func()) (started bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ctx.Err() != nil {
		return false
	}
	t.running.Go(task)
	return true
}

func (t *tasks) stop() {
	t.mu.Lock()
	t.cancel(errClosed)
	t.mu.Unlock()
	t.running.Wait()
}

// wait returns when done is closed, or else with the cause of the context's end.
func wait(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// take fills a slot of a channel, as wait waits.
func take(ctx context.Context, slots chan<- struct{}) error {
	select {
	case slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
