package storage

import (
	"context"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/storage/deletes"
	"github.com/terrace/terrace/internal/vector"
)

// Delete deletes rows by their catalog.RowID. With tombstones set, a table that has
// a version column remembers their keys and versions.
func (txn *Txn) Delete(ctx context.Context, def *catalog.Table, rowIDs *vector.Vector, tombstones bool) error {
	c, err := txn.lock(ctx, def)
	if err != nil {
		return err
	}
	t := c.after
	hits, err := t.locate(rowIDs, false)
	if err != nil {
		return err
	}
	c.after = t.without(hits)
	if !tombstones || !keepsTombstones(def) || len(hits) == 0 {
		return nil
	}
	return txn.bury(ctx, t, hits)
}

// locate returns a hit for each part that has some of the rows, with probes if asked.
func (t *Table) locate(rowIDs *vector.Vector, probes bool) ([]hit, error) {
	var hits []hit
	var current uint64
	at, positions := 0, map[uint64]int{}
	for i := range rowIDs.Len() {
		id := uint64(rowIDs.Int(i))
		if handle := id / deletes.MaxRows; handle != current || i == 0 {
			var seen bool
			if at, seen = positions[handle]; !seen {
				h, err := t.placeOf(handle)
				if err != nil {
					return nil, err
				}
				at, positions[handle], hits = len(hits), len(hits), append(hits, h)
			}
			current = handle
		}
		hits[at].rows = append(hits[at].rows, uint32(id%deletes.MaxRows))
		if probes {
			hits[at].probes = append(hits[at].probes, uint32(i))
		}
	}
	return hits, nil
}

func (t *Table) placeOf(handle uint64) (hit, error) {
	for i, run := range t.runs {
		for j, p := range run.Parts {
			if p.handle == handle {
				return hit{run: i, part: j}, nil
			}
		}
	}
	return hit{}, pgerr.Internal("a row of table %q was read before the table was locked", t.def.Name)
}

// Truncate deletes all rows. It also forgets the tombstones, unless the rows are
// only to be rewritten.
func (txn *Txn) Truncate(ctx context.Context, def *catalog.Table, rewrite bool) error {
	c, err := txn.lock(ctx, def)
	if err != nil {
		return err
	}
	c.after = c.after.changed(nil)
	if rewrite || !keepsTombstones(def) {
		return nil
	}
	if c, err = txn.lockID(ctx, def.ID|tombstonesBit); err == nil {
		c.after = c.after.changed(nil)
	}
	return err
}
