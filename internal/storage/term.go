package storage

import (
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/storage/wal"
)

// A term is the time in which this process writes a database. A single machine has
// one for as long as it runs.
type term struct {
	lease Lease
	log   wal.Log
	// file is log on a single machine, and objects in a cluster.
	file    *wal.File
	objects *wal.Objects
	// counters holds the sequences that have been used, under Database.mu.
	counters map[uint64]*counter
	// over is set as soon as the term is known to end.
	over atomic.Bool
	// reaping is set while a deletion of unused segments is due, and yielding while
	// the writer looks for a node that can reach the bucket.
	reaping, yielding atomic.Bool
}

// holds reports whether the term, which may be nil, is the database's present one.
func (t *term) holds() bool { return t != nil && !t.over.Load() && t.lease.Valid() }

// IsWriter reports whether this process may write the database now.
func (db *Database) IsWriter() bool { return db.term.Load().holds() }

// append acknowledges nothing after its lease: a drop may have removed the fence.
func (t *term) append(records [][]byte) error {
	if !t.holds() {
		return ErrNotWriter
	}
	err := t.log.Append(records...)
	if err == nil && !t.lease.Valid() {
		t.over.Store(true)
		return fmt.Errorf("%w: the writer's lease ran out", wal.ErrUncertain)
	}
	return err
}

// logFailed draws the consequences of a failure of the log, and returns its error
// for the caller.
func (db *Database) logFailed(t *term, err error) error {
	if errors.Is(err, wal.ErrFenced) {
		t.over.Store(true)
		err = ErrNotWriter
	}
	switch s := db.store; {
	case t.over.Load():
		s.tasks.start(func() { db.abdicate(t) })
	case s.cluster != nil && t.holds() && !t.yielding.Swap(true):
		s.tasks.start(func() { db.yield(t) })
	}
	return err
}

// yield ends a term if another node reaches the bucket and this one does not. While
// none does, the writer stays, so that reads go on.
func (db *Database) yield(t *term) {
	defer t.yielding.Store(false)
	s := db.store
	if s.reachesBucket() {
		return
	}
	replies, _ := s.cluster.AskOthers(s.tasks.context(), db.id, notice{kind: noticeReach}.encode())
	for _, reply := range replies {
		if len(reply) > 0 {
			slog.Warn("handing a database over, as this node cannot reach the store", "database", db.id)
			db.abdicate(t)
			return
		}
	}
}

// reachTime is how long a bucket may take to answer, and still count as reached.
const reachTime = 2 * time.Second

func (s *Store) reachesBucket() bool {
	reached := make(chan bool, 1)
	go func() {
		_, err := blob.Get(s.bucket, identityFile)
		reached <- err == nil
	}()
	select {
	case ok := <-reached:
		return ok
	case <-time.After(reachTime):
		return false
	}
}

// checkEpochs refuses segments of an earlier term, which a sweep may have deleted.
func (txn *Txn) checkEpochs() error {
	for _, p := range txn.segments {
		if p.file.epoch != txn.term.lease.Epoch() {
			return ErrNotWriter
		}
	}
	return nil
}
