package write

import (
	"slices"

	"github.com/terrace/terrace/internal/exec/flow"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// held is rows that a statement keeps in its arena. Its batch is nil until there is one.
type held struct{ all *vector.Batch }

func (h *held) add(j *job, columns []*vector.Vector, rows []uint32) {
	if len(rows) == 0 {
		return
	}
	batch := &vector.Batch{Rows: columns[0].Len(), Columns: columns}
	if h.all == nil {
		h.all = vector.NewBatch(batch.Classes(), j.env.Arena)
	}
	h.all.Append(new(subset).of(batch, rows))
}

func (h *held) each(use func(*vector.Batch) error) error { return flow.Each(blocksOf(h.all).Next, use) }

// loss holds the keys that a write has taken from one referrer. An updated key is
// followed by the new one, and one that may have been replaced by its row's primary key.
type loss struct{ deleted, updated, replaced held }

func allRows(n int) []uint32 { return rowsWhere(nil, n, func(int) bool { return true }) }

// differing returns the rows in which two keys differ.
func differing(before, after []*vector.Vector) []uint32 {
	return rowsWhere(nil, before[0].Len(), func(row int) bool {
		for i, v := range before {
			if vector.Compare(v, row, after[i], row) != 0 {
				return true
			}
		}
		return false
	})
}

// noteInserted notes what some new rows, if they are written, mean to foreign keys.
func (j *job) noteInserted(batch *vector.Batch) error {
	for i, k := range j.foreignKeys {
		if err := j.noteKeys(i, j.columns(batch, k.Columns)); err != nil {
			return err
		}
	}
	if len(j.referrers) == 0 || j.mode != storage.Replace && j.mode != storage.Overwrite {
		return nil
	}
	old, err := j.txn.Find(j.env.Context, j.table, j.columns(batch, j.table.Key).Columns)
	for i := 0; i < len(j.referrers) && err == nil; i++ {
		var keys []*vector.Vector
		if keys, err = old.FetchAll(slices.Concat(j.referrers[i].Referenced, j.table.Key)); err == nil {
			j.losses[i].replaced.add(j, keys, allRows(len(old.Rows())))
		}
	}
	return err
}

func (j *job) noteKeys(foreignKey int, keys *vector.Batch) error {
	unmatched, err := j.txn.Unmatched(j.env.Context, j.foreignKeys[foreignKey], keys.Columns)
	if err == nil && unmatched.Any() {
		j.unmatched[foreignKey].add(j, keys.Columns, rowsWhere(nil, keys.Rows, unmatched.Has))
	}
	return err
}

// remove deletes stored rows. Unless it is nil, updated has what each is to become.
func (j *job) remove(ids *vector.Vector, updated *vector.Batch, tombstones bool) error {
	if len(j.foreignKeys)+len(j.referrers) > 0 {
		old, err := j.txn.Locate(j.env.Context, j.table, ids)
		if err == nil {
			err = j.noteRemoved(old, updated)
		}
		if err != nil {
			return err
		}
	}
	return j.txn.Delete(j.env.Context, j.table, ids, tombstones)
}

func (j *job) noteRemoved(old *storage.Matches, updated *vector.Batch) error {
	for i, r := range j.referrers {
		keys, err := old.FetchAll(r.Referenced)
		switch {
		case err != nil:
			return err
		case updated == nil:
			j.losses[i].deleted.add(j, keys, allRows(len(old.Rows())))
		default:
			now := j.columns(updated, r.Referenced).Columns
			j.losses[i].updated.add(j, slices.Concat(keys, now), differing(keys, now))
		}
	}
	for i := 0; i < len(j.foreignKeys) && updated != nil; i++ {
		now := j.columns(updated, j.foreignKeys[i].Columns)
		keys, err := old.FetchAll(j.foreignKeys[i].Columns)
		if err != nil {
			return err
		}
		if rows := differing(keys, now.Columns); len(rows) > 0 {
			if err := j.noteKeys(i, new(subset).of(now, rows)); err != nil {
				return err
			}
		}
	}
	return nil
}

// noteReplaced finds out, once the write has finished, which of a referrer's keys it has replaced.
func (j *job) noteReplaced(r plan.Referrer, l *loss) error {
	return l.replaced.each(func(batch *vector.Batch) error {
		keys := batch.Columns[:len(r.Referenced)]
		rows, err := j.txn.Find(j.env.Context, j.table, batch.Columns[len(keys):])
		if err != nil {
			return err
		}
		now, err := rows.FetchAll(r.Referenced)
		if err == nil {
			l.updated.add(j, slices.Concat(keys, now), differing(keys, now))
		}
		return err
	})
}
