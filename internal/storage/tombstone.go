package storage

import (
	"context"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// The tombstones of a table are a hidden table of their own, whose id has one more
// bit. Each row has a deleted key, its version and the time of its deletion.
const (
	tombstonesBit catalog.TableID  = 1 << 31
	deletedAt     catalog.ColumnID = catalog.RowID - 1
)

func keepsTombstones(def *catalog.Table) bool {
	return def != nil && def.VersionColumn != 0 && def.TombstoneRetention > 0 && len(def.Key) > 0
}

// tombstonesOf describes those of a table, or returns nil if it keeps none.
func tombstonesOf(def *catalog.Table) *catalog.Table {
	if !keepsTombstones(def) {
		return nil
	}
	t := &catalog.Table{
		ID: def.ID | tombstonesBit, Name: def.Name + " (tombstones)", Key: def.Key, SortKey: def.Key,
		Retention: def.TombstoneRetention, RetentionColumn: deletedAt,
	}
	for _, c := range def.Columns {
		if c.ID == def.VersionColumn || slices.Contains(def.Key, c.ID) {
			t.Columns = append(t.Columns, catalog.Column{ID: c.ID, Name: c.Name, Type: c.Type})
		}
	}
	t.Columns = append(t.Columns, catalog.Column{ID: deletedAt, Name: "(deleted at)", Type: types.Of(types.TimestampTZ)})
	return t
}

// tombstones locks and returns those of a table that keeps them.
func (txn *Txn) tombstones(ctx context.Context, def *catalog.Table) (*Table, error) {
	c, err := txn.lockID(ctx, def.ID|tombstonesBit)
	if err != nil {
		return nil, err
	}
	return c.after, nil
}

// Late locks a table, and returns the rows of a batch that would bring a deleted
// key back with a lower version than it had. The batch starts with the table's
// columns. A write in the mode Replace drops such rows by itself.
func (txn *Txn) Late(ctx context.Context, def *catalog.Table, batch *vector.Batch) (rows []uint32, err error) {
	if !keepsTombstones(def) {
		return nil, nil
	}
	locked, err := txn.lock(ctx, def)
	if err != nil {
		return nil, err
	}
	t := locked.after
	tombstones, err := txn.tombstones(ctx, def)
	if err != nil {
		return nil, err
	}
	err = txn.db.guarded(func() error {
		c, _ := newContest(def, Replace, func(id catalog.ColumnID) (*vector.Vector, error) { return batch.Columns[def.Position(id)], nil })
		hits, err := t.find(def.Key, c.keys, nil, nil)
		if err == nil {
			rows, err = c.buried(tombstones, def.VersionColumn, probesOf(hits))
		}
		return err
	})
	return rows, err
}

// bury writes a tombstone for each row of hits.
func (txn *Txn) bury(ctx context.Context, t *Table, hits []hit) error {
	tombstones, err := txn.tombstones(ctx, t.def)
	if err != nil {
		return err
	}
	columns := tombstones.def.Columns
	batch := vector.Batch{Columns: make([]*vector.Vector, len(columns))}
	err = txn.db.guarded(func() (err error) {
		for i := 0; i < len(columns)-1 && err == nil; i++ {
			batch.Columns[i], err = t.fetch(hits, columns[i].ID)
		}
		return err
	})
	if err != nil {
		return err
	}
	now := vector.New(types.IntegerClass, nil)
	batch.Rows, batch.Columns[len(columns)-1] = batch.Columns[0].Len(), now
	now.Fill(types.IntValue(types.TimestampFrom(time.Now())), batch.Rows)

	w := txn.Write(ctx, tombstones.def, Replace)
	defer w.Close()
	if err := w.Append(&batch); err != nil {
		return err
	}
	_, err = w.Finish()
	return err
}
