package storage

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

const never = time.Duration(math.MaxInt64)

// oldestKept returns the least value of a table's retention column that is not too old.
func oldestKept(def *catalog.Table, now time.Time) int64 {
	oldest := types.TimestampFrom(now.Add(-def.Retention))
	if def.Columns[def.Position(def.RetentionColumn)].Type.Kind == types.Date {
		oldest, _ = types.SplitTimestamp(oldest)
	}
	return oldest
}

// expiryPeriodOf returns how often old rows are deleted from a table, which may be nil.
func expiryPeriodOf(def *catalog.Table) time.Duration {
	if def == nil || def.Retention <= 0 {
		return never
	}
	return min(max(def.Retention/16, time.Second), time.Minute)
}

// scheduleExpiry sets the timer that deletes old rows, if any table has a retention.
// The caller holds db.mu.
func (db *Database) scheduleExpiry() {
	period := never
	for _, t := range db.durable.Load().tables {
		period = min(period, expiryPeriodOf(t.def))
	}
	db.expireWithin(period)
}

// hastenExpiry is scheduleExpiry for only the tables that have changed.
func (db *Database) hastenExpiry(before, after *catalog.Database) {
	period := never
	for _, def := range before.ChangedTables(after) {
		period = min(period, expiryPeriodOf(def), expiryPeriodOf(tombstonesOf(def)))
	}
	db.expireWithin(period)
}

func (db *Database) expireWithin(period time.Duration) {
	// Steady DDL must not put the timer off for ever.
	if period == never || db.tasks.context().Err() != nil || db.expiry != nil && period >= db.expiryPeriod {
		return
	}
	if db.expiry != nil && !db.expiry.Stop() {
		return
	}
	db.expiry, db.expiryPeriod = time.AfterFunc(period, func() { db.tasks.start(db.expireAll) }), period
}

func (db *Database) expireAll() {
	for _, t := range db.durable.Load().tables {
		err := db.expire(db.tasks.context(), t, patience)
		if err != nil && !errors.Is(err, errLockTimeout) && db.tasks.context().Err() == nil {
			slog.Warn("could not delete old rows", "table", t.def.Name, "error", err)
		}
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	db.expiry = nil
	db.scheduleExpiry()
}

// expire deletes the rows that are too old, if a recent state of the table may have any.
// A row stays for as long as another refers to it.
func (db *Database) expire(ctx context.Context, recent *Table, lockTimeout time.Duration) error {
	now := time.Now()
	mayExpire := func(p Part) bool {
		lo, _, ok := p.Bounds(p.def.RetentionColumn)
		return p.def.Retention > 0 && ok && lo.Int() < oldestKept(p.def, now) && p.liveRows() > 0
	}
	if !slices.ContainsFunc(recent.runs, func(r Run) bool { return slices.ContainsFunc(r.Parts, mayExpire) }) {
		return nil
	}
	txn := db.Begin()
	defer txn.Rollback()
	txn.LockTimeout = lockTimeout
	c, err := txn.lockID(ctx, recent.def.ID)
	if err != nil || c.after == nil {
		return err
	}
	t := c.before
	for i, run := range t.runs {
		for j, p := range run.Parts {
			if !mayExpire(p) {
				continue
			}
			h := hit{run: i, part: j}
			if err := db.guarded(func() error { return p.findExpired(now, &h) }); err != nil {
				return err
			}
			if h, err = txn.unreferenced(ctx, t, h); err != nil {
				return err
			}
			if c := txn.change(t.def.ID); len(h.rows) > 0 {
				c.after = c.after.without([]hit{h})
			}
		}
	}
	return txn.commit()
}

func (p Part) findExpired(now time.Time, h *hit) error {
	ages, err := p.values(p.def.RetentionColumn)
	if err != nil {
		return err
	}
	old := make(vector.Bitmap, vector.Words(p.rows)).Fill(p.rows)
	ages.KeepBetween(old, math.MinInt64, oldestKept(p.def, now)-1)
	old.AndNot(ages.Nulls())
	for row := range old.All() {
		if !p.deleted.Has(row) {
			h.rows = append(h.rows, uint32(row))
		}
	}
	return nil
}
