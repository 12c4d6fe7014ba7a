package storage

import (
	"context"
	"errors"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/storage/wal"
)

// lateUploads is how long after a take-over the bucket is swept again.
const lateUploads = time.Minute

// Lead makes this node the writer of a database, which it creates if need be. When
// it returns, the node has every commit and no earlier writer can add one.
func (s *Store) Lead(ctx context.Context, id uint64, lease Lease) error {
	db, err := s.Database(id)
	if err != nil {
		return err
	}
	if err := take(ctx, db.stateTurn); err != nil {
		return err
	}
	defer func() { <-db.stateTurn }()
	if s.known(id) != db {
		return errClosed
	}
	db.stepDown()
	generation, err := db.ensurePointer(lease)
	if err != nil {
		return err
	}
	confirm := func() error { return s.meta.View(lease.Guard) }
	r, log, err := db.takeLog(ctx, generation, wal.Writer{Epoch: lease.Epoch(), Confirm: confirm})
	if err != nil {
		// A successor's deletions look like damage.
		if lost := confirm(); lost != nil {
			return lost
		}
		return err
	}
	if err := db.installReplay(r, log.Position()); err != nil {
		return err
	}
	db.tasks.allow()
	db.mu.Lock()
	db.term.Store(&term{lease: lease, log: log, objects: log})
	db.logged = max(r.logged, int64(log.Position().Number-generation)*s.leastFrame())
	db.mu.Unlock()
	db.resume()
	db.reapLater()
	// An earlier writer's uploads may still arrive.
	time.AfterFunc(lateUploads, db.reapLater)
	return nil
}

// ensurePointer returns the generation, which only this writer can change. It gives
// a new database its files first.
func (db *Database) ensurePointer(lease Lease) (generation uint64, err error) {
	s, found := db.store, false
	read := func(r meta.Reader) (err error) {
		if err = lease.Guard(r); err == nil {
			generation, found, err = getPointer(r, db.id)
		}
		return err
	}
	if err := s.meta.View(read); err != nil || found {
		return generation, err
	}
	if err := wal.CreateObjects(s.bucket, logDir(db.id), firstGeneration); err != nil {
		return 0, err
	}
	if _, err := db.putManifest(firstGeneration, &version{catalog: catalog.New()}); err != nil {
		return 0, err
	}
	err = s.meta.Update(func(tx meta.Tx) error {
		if err := read(tx); err != nil || found {
			return err
		}
		generation = firstGeneration
		return setPointer(tx, db.id, generation)
	})
	return generation, err
}

// takeLog goes on from the follower's state, if the log after that is all there.
func (db *Database) takeLog(ctx context.Context, generation uint64, writer wal.Writer) (r *replay, log *wal.Objects, err error) {
	var reader *wal.Reader
	if v := db.durable.Load(); v.loaded() && v.position.Number+1 >= generation {
		r = newReplay(v)
		reader = db.newReader(r, v.position)
	} else if r, reader, err = db.startReplay(generation); err != nil {
		return nil, nil, err
	}
	if log, err = reader.Take(ctx, writer); errors.Is(err, wal.ErrFenced) {
		err = ErrNotWriter
	}
	return r, log, err
}

// Resign makes this node a follower of a database. When it returns, the node writes
// none of its files, but for the segments of transactions that cannot commit.
func (s *Store) Resign(id uint64) {
	if db := s.known(id); db != nil {
		db.releaseReserves()
		db.resign()
	}
}

func (db *Database) resign() {
	db.stateTurn <- struct{}{}
	defer func() { <-db.stateTurn }()
	db.stepDown()
}

// abdicate ends a term, unless that has been done, and gives up its lease.
func (db *Database) abdicate(t *term) {
	db.stateTurn <- struct{}{}
	defer func() { <-db.stateTurn }()
	if db.term.Load() == t {
		db.depose()
	}
}

// depose is stepDown for a cluster that has not asked for it.
func (db *Database) depose() {
	if t := db.term.Load(); t != nil {
		db.stepDown()
		db.store.tasks.start(t.lease.Release)
	}
}

// stepDown ends the term, if there is one. A frame on its way still gets its answer.
// The caller has the state's turn.
func (db *Database) stepDown() {
	t := db.term.Load()
	if t == nil {
		return
	}
	t.over.Store(true)
	db.stop(ErrNotWriter)
	db.logTurn <- struct{}{}
	defer func() { <-db.logTurn }()
	_ = t.log.Close() // Objects hold only memory.
	db.mu.Lock()
	defer db.mu.Unlock()
	db.term.Store(nil)
	db.failQueue(ErrNotWriter)
	db.releaseDoubtful()
	db.countChunks(db.durable.Load().heap)
}
