package storage

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
)

// Checkpoint writes the rows in memory to segments, and starts a new log. It
// does not wait long for a table that a transaction has locked; the rows that
// such a table has in memory go into the manifest.
func (db *Database) Checkpoint(ctx context.Context) error { return db.checkpoint(ctx, -1) }

// checkpoint spares the tables that have no more than some bytes in memory.
func (db *Database) checkpoint(ctx context.Context, spared int) error {
	var tables []catalog.TableID
	for _, t := range db.durable.Load().tables {
		if chunks := t.inMemory(); chunks.rows > 0 && chunks.bytes > spared {
			tables = append(tables, t.def.ID)
		}
	}
	if err := db.flushTables(ctx, tables); err != nil {
		return err
	}
	return db.writeManifest(ctx)
}

// flushTables writes the chunks of those that do not stay locked to segments.
func (db *Database) flushTables(ctx context.Context, tables []catalog.TableID) error {
	var jobs []*job
	for _, id := range tables {
		err := db.withTable(ctx, id, patience, func(t *Table) { jobs = append(jobs, db.startFlushes(t)...) })
		if err != nil {
			return err
		}
	}
	for _, j := range jobs {
		if err := j.finish(ctx); err != nil {
			return err
		}
	}
	return nil
}

// startFlushes returns jobs that cover all the chunks of t. The caller holds its
// lock and db.mu.
func (db *Database) startFlushes(t *Table) []*job {
	for from := 0; from < len(t.runs); from++ {
		to := from
		for to < len(t.runs) && t.runs[to].inMemory() && !claimed(db.jobs[t.def.ID], t.runs[to]) {
			to++
		}
		if to > from {
			db.startJob(t, from, to, cap(db.store.builders))
			from = to
		}
	}
	return slices.DeleteFunc(slices.Clone(db.jobs[t.def.ID]), func(j *job) bool { return !j.flushes() })
}

// finish waits for the job, but not long for its table's lock.
func (j *job) finish(ctx context.Context) error {
	if err := wait(ctx, j.built); err != nil {
		return err
	}
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if wait(brief, j.done) != nil {
		return context.Cause(ctx)
	}
	return j.err
}

// withTable calls use with a table's pending state, its lock and db.mu. It does
// not if the table is gone, or stays locked for longer than a limit that is not
// zero.
func (db *Database) withTable(ctx context.Context, id catalog.TableID, limit time.Duration, use func(*Table)) error {
	txn := db.Begin()
	defer txn.Rollback()
	txn.LockTimeout = limit
	if _, err := txn.lockID(ctx, id); errors.Is(err, errLockTimeout) {
		return nil
	} else if err != nil {
		return err
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	if t := db.pending.table(id); t != nil {
		use(t)
	}
	return context.Cause(db.tasks.context())
}
