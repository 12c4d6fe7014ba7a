package storage

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/wal"
)

// A group is the commits that share one frame of the log, and so one fsync or put.
// Groups become durable in order, and one that fails takes the next with it.
type group struct {
	term    *term
	records [][]byte
	// err is set under Database.mu, before done is closed.
	err  error
	done chan struct{}
}

// failure returns the error of a group that has failed. The caller holds
// Database.mu. A nil group is one that has long been durable.
func (g *group) failure() error {
	if g == nil {
		return nil
	}
	return g.err
}

// Commit ends the transaction, and returns once its changes are durable and
// visible. After any error but 08007 it has left nothing.
func (txn *Txn) Commit() error {
	changes := txn.changes
	if err := txn.commit(); err != nil {
		return err
	}
	for _, c := range changes {
		txn.db.holdBack(c)
	}
	return nil
}

// commit lets go of the locks as soon as it is queued, so that the next writer
// can join the same group.
func (txn *Txn) commit() error {
	own, err := txn.enqueue()
	read := txn.end()
	if own != nil {
		return txn.db.await(own)
	}
	if failure := txn.db.await(read); failure != nil {
		return inherited(failure)
	}
	return err
}

// enqueue returns the transaction's group, or nil if it has nothing to write.
func (txn *Txn) enqueue() (own *group, err error) {
	db := txn.db
	if err := txn.checkDeferred(db.tasks.context(), func(catalog.Referrer) bool { return true }); err != nil {
		return nil, err
	}
	txn.changes = slices.DeleteFunc(txn.changes, func(c change) bool { return c.before == c.after })
	if len(txn.changes) == 0 && !txn.Altered() {
		return nil, nil
	}
	record, err := appendChanges(nil, txn.before, txn.after, txn.changes)
	if err != nil {
		return nil, err
	}
	// Merging chunks changes nothing that the log names, so it is not logged.
	for i := range txn.changes {
		if c := &txn.changes[i]; c.after != nil {
			if c.after, err = db.mergeChunks(c.after); err != nil {
				return nil, err
			}
		}
	}

	db.mu.Lock()
	defer db.mu.Unlock()
	if _, err := txn.readPending(); err != nil {
		return nil, err
	}
	if err := cmp.Or(txn.checkReads(), txn.checkEpochs(), context.Cause(db.tasks.context())); err != nil {
		return nil, err
	}
	next := db.pending.with(txn.after, txn.changes)
	if txn.Altered() {
		next.counters = maps.Clone(next.counters)
		forgetCounters(next.counters, next.catalog)
	}
	own = db.push(txn.term, record, next)
	for _, c := range txn.changes {
		if c.after != nil {
			db.startMerges(c.after)
		}
	}
	return own, nil
}

// push queues the record that leads to a version, and takes over a reference to
// that. The caller holds db.mu.
func (db *Database) push(t *term, record []byte, next *version) *group {
	if db.queue == nil {
		db.queue = &group{term: t, done: make(chan struct{})}
	}
	db.queue.records = append(db.queue.records, record)
	db.pending.release()
	db.pending, next.group = next, db.queue
	return db.queue
}

// await returns when a group is durable or has failed. The first to find the log
// free writes the queue for all.
func (db *Database) await(g *group) error {
	if g == nil {
		return nil
	}
	select {
	case <-g.done:
		return g.err
	default:
	}
	select {
	case <-g.done:
	case db.logTurn <- struct{}{}:
		db.flush(g)
		<-db.logTurn
	}
	return g.err
}

// flush writes g, unless that has been done. The caller has the log's turn.
func (db *Database) flush(g *group) {
	db.mu.Lock()
	if db.queue != g {
		db.mu.Unlock()
		return
	}
	db.queue = nil
	v := db.pending.acquire()
	db.mu.Unlock()

	err := g.term.append(g.records)
	// A full disk would otherwise refuse even the commit that drops a table.
	if pgerr.Is(err, pgerr.DiskFull) && !errors.Is(err, wal.ErrUncertain) && db.store.cache.Trim() {
		err = g.term.append(g.records)
	}
	if err != nil {
		err = db.logFailed(g.term, err)
	}

	db.mu.Lock()
	defer db.mu.Unlock()
	if err == nil {
		v.position = g.term.log.Position()
		db.publish(g, v)
	} else {
		db.fail(g, v, err)
	}
	g.records = nil
	close(g.done)
}

// publish shows v to readers, and takes over a reference to it.
func (db *Database) publish(g *group, v *version) {
	previous := db.durable.Swap(v)
	db.retire(previous.segments, v.segments)
	db.countChunks(v.heap)
	if previous.catalog != v.catalog {
		db.hastenExpiry(previous.catalog, v.catalog)
		db.announce()
		forgetCounters(g.term.counters, v.catalog)
	}
	previous.release()
	db.releaseDoubtful()
	var bytes int64
	for _, record := range g.records {
		bytes += int64(len(record))
	}
	db.logged += max(bytes, db.store.leastFrame())
	db.startManifest()
}

func (db *Database) releaseDoubtful() {
	for _, failed := range db.doubtful {
		failed.release()
	}
	db.doubtful = nil
}

// fail undoes v and all that was built on it, and takes over a reference to it.
func (db *Database) fail(g *group, v *version, err error) {
	g.err = err
	if errors.Is(err, wal.ErrUncertain) {
		g.err = pgerr.New(pgerr.TransactionResolutionUnknown, "it is not known whether the commit will last: %w", err)
		db.doubtful = append(db.doubtful, v)
	} else {
		v.release()
	}
	db.failQueue(inherited(err))
}

// failQueue undoes the commits that are queued. The caller holds db.mu.
func (db *Database) failQueue(err error) {
	if behind := db.queue; behind != nil {
		behind.err, behind.records, db.queue = err, nil, nil
		close(behind.done)
	}
	db.pending.release()
	db.pending = db.durable.Load().acquire()
}

// inherited returns the error of those who built on a group that failed with err.
// Their own outcome is certain.
func inherited(err error) error {
	if err == nil || errors.Is(err, ErrNotWriter) {
		return err
	}
	code := pgerr.IOError
	if pgerr.Is(err, pgerr.DiskFull) {
		code = pgerr.DiskFull
	}
	return pgerr.New(code, "a commit that this transaction depends on has failed: %v", err)
}
