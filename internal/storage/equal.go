package storage

import (
	"cmp"
	"context"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/vector"
)

// FindEqual locks a table, and finds for each of some rows one that is equal to it in
// some columns, where NULL equals NULL. It finds no row twice. The rows must ascend.
func (txn *Txn) FindEqual(ctx context.Context, def *catalog.Table, columns []catalog.ColumnID, rows key.Columns) (*Matches, error) {
	c, err := txn.lock(ctx, def)
	if err != nil {
		return nil, err
	}
	var hits []hit
	missing := make(vector.Bitmap, vector.Words(rows.Len())).Fill(rows.Len())
	for i, run := range slices.Backward(c.after.runs) {
		for j := 0; j < len(run.Parts) && missing.Any(); j++ {
			h := hit{run: i, part: j}
			if err := cmp.Or(context.Cause(ctx), txn.db.guarded(func() error { return h.findEqual(run.Parts[j], columns, rows, missing) })); err != nil {
				return nil, err
			}
			if len(h.rows) > 0 {
				hits = append(hits, h)
			}
		}
	}
	return txn.matches(c.after, hits), nil
}

func (h *hit) findEqual(candidate Part, columns []catalog.ColumnID, rows key.Columns, missing vector.Bitmap) (err error) {
	var sorted key.Sorted
	if sorted.Keys, err = candidate.keys(columns); err != nil {
		return err
	}
	if sorted.Order, err = candidate.Order(columns); err != nil {
		return err
	}
	first, place := 0, 0
	for position := range missing.All() {
		first = sorted.Search(rows, position, first)
		for place = max(place, first); missing.Has(position) && sorted.Has(place, rows, position); place++ {
			if row := sorted.Row(place); !candidate.deleted.Has(row) {
				h.probes, h.rows = append(h.probes, uint32(position)), append(h.rows, uint32(row))
				missing.Clear(position)
			}
		}
	}
	return nil
}
