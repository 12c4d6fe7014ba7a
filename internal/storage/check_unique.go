package storage

import (
	"context"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/storage/key"
	"github.com/terrace/terrace/internal/vector"
)

// unique reports a key that two live rows have. It trusts no index: it sorts the
// keys' hashes, in as many passes as keep them within an eighth of the memory.
func (c *tableCheck) unique(ctx context.Context, name string, ids []catalog.ColumnID) error {
	if len(ids) == 0 {
		return nil
	}
	const hashBytes = 8
	passes := uint64(1 + int64(sizeOf(c.runs).rows)*hashBytes/(c.db.store.memory.Limit()/8))
	var buffer memory.Buffer[uint64]
	defer buffer.Free()
	for pass := range passes {
		hashes := buffer.Make(c.arena, 0)
		err := c.eachKey(ctx, ids, func(_ key.Columns, _ int, hash uint64) {
			if hash%passes == pass {
				hashes = buffer.Resize(c.arena, len(hashes)+1)
				hashes[len(hashes)-1] = hash
			}
		})
		if err != nil {
			return err
		}
		slices.Sort(hashes)
		for i := 1; i < len(hashes); i++ {
			if hashes[i] != hashes[i-1] {
				continue
			}
			if repeated, err := c.repeats(ctx, ids, hashes[i]); err != nil || repeated {
				if repeated {
					c.report(broken("two rows have the same key of %q", name))
				}
				return err
			}
		}
	}
	return nil
}

// repeats reports whether two of the keys that have a hash are equal.
func (c *tableCheck) repeats(ctx context.Context, ids []catalog.ColumnID, suspect uint64) (repeated bool, err error) {
	type place struct {
		keys key.Columns
		row  int
	}
	var seen []place
	err = c.eachKey(ctx, ids, func(keys key.Columns, row int, hash uint64) {
		if hash == suspect && !repeated {
			repeated = slices.ContainsFunc(seen, func(p place) bool { return key.Compare(p.keys, p.row, keys, row) == 0 })
			seen = append(seen, place{keys, row})
		}
	})
	return repeated, err
}

// eachKey visits the live rows that have no NULL in some columns.
func (c *tableCheck) eachKey(ctx context.Context, ids []catalog.ColumnID, visit func(keys key.Columns, row int, hash uint64)) error {
	for _, run := range c.runs {
		for _, p := range run.Parts {
			keys, err := p.keys(ids)
			if err != nil {
				return err
			}
			for first, hashes := range keys.Hashes() {
				for i, hash := range hashes {
					row := first + i
					if !p.deleted.Has(row) && !slices.ContainsFunc(keys, func(v *vector.Vector) bool { return v.IsNull(row) }) {
						visit(keys, row, hash)
					}
				}
			}
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
		}
	}
	return nil
}
