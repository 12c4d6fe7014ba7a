package storage

import (
	"context"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
)

// Vacuum is Checkpoint with each of some tables, or of all if none is given,
// rid of its expired rows and merged into one run. It spares a large run that has
// few changes, unless full is set. Then it also waits until no file holds a deleted
// row of those tables, and so for older snapshots.
// The caller must hold no snapshot and no lock.
func (db *Database) Vacuum(ctx context.Context, tables []catalog.TableID, full bool) error {
	chosen := func(id catalog.TableID) bool { return len(tables) == 0 || slices.Contains(tables, id&^tombstonesBit) }
	for _, t := range db.durable.Load().tables {
		if !chosen(t.def.ID) {
			continue
		}
		if err := db.expire(ctx, t, 0); err != nil {
			return err
		}
		if err := db.compact(ctx, t.def, full); err != nil {
			return err
		}
	}
	if err := db.Checkpoint(ctx); err != nil || !full {
		return err
	}
	return db.removeRetired(ctx, chosen)
}

// compact waits for the table's other jobs, and then for its own.
func (db *Database) compact(ctx context.Context, def *catalog.Table, full bool) error {
	own, err := db.startCompaction(ctx, def, full)
	if own == nil || err != nil {
		return err
	}
	if err := wait(ctx, own.done); err != nil {
		return err
	}
	return own.err
}

// startCompaction returns no job if there is nothing to do.
func (db *Database) startCompaction(ctx context.Context, def *catalog.Table, full bool) (own *job, err error) {
	// A steady writer would otherwise always have started another job.
	db.mu.Lock()
	db.vacuuming = append(db.vacuuming, def.ID)
	db.mu.Unlock()
	defer func() {
		db.mu.Lock()
		defer db.mu.Unlock()
		i := slices.Index(db.vacuuming, def.ID)
		db.vacuuming = slices.Delete(db.vacuuming, i, i+1)
	}()
	for {
		var others []*job
		err := db.withTable(ctx, def.ID, 0, func(t *Table) {
			others = db.jobs[def.ID]
			if from := db.firstToCompact(t, full); len(others) == 0 && from < len(t.runs) {
				own = db.startJob(t, from, len(t.runs), cap(db.store.builders))
			}
		})
		if err != nil || len(others) == 0 {
			return own, err
		}
		if err := wait(ctx, others[0].done); err != nil {
			return nil, err
		}
	}
}

// firstToCompact returns the first of the runs that a vacuum merges.
func (db *Database) firstToCompact(t *Table, full bool) int {
	from := 0
	if len(t.runs) > 0 && !full {
		oldest := t.runs[0].size()
		changes := t.runs[0].deletedRows() + sizeOf(t.runs[1:]).rows
		if !oldest.within(db.store.limits.segment) && changes < oldest.rows/32 {
			from = 1
		}
	}
	if rest := t.runs[from:]; len(rest) == 1 && !rest[0].inMemory() && !slices.ContainsFunc(rest[0].Parts, Part.isOutdated) {
		return len(t.runs)
	}
	return from
}
