package group_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/vectortest"
)

// seen is the first row of a group.
type seen struct {
	keys *vector.Batch
	row  int
	hash uint64
}

func (s seen) equals(keys *vector.Batch, row int) bool {
	for i, column := range keys.Columns {
		if vector.Compare(column, row, s.keys.Columns[i], s.row) != 0 {
			return false
		}
	}
	return true
}

// randomKeys returns a block with repeats, which sometimes come in runs.
func randomKeys(r *rand.Rand, kinds []types.Kind) *vector.Batch {
	pool := &vector.Batch{Rows: 1 + r.IntN(20)}
	for _, kind := range kinds {
		pool.Columns = append(pool.Columns, vectortest.Random(r, kind, pool.Rows))
	}
	rows := make([]uint32, 1+r.IntN(400))
	for i := range rows {
		rows[i] = uint32(r.IntN(pool.Rows))
	}
	if r.IntN(2) == 0 {
		slices.Sort(rows)
	}
	keys := vector.NewBatch(pool.Classes(), nil)
	keys.Gather(pool, rows)
	return keys
}

func TestEqualKeysShareAGroupAndAHash(t *testing.T) {
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 0))
		kinds := make([]types.Kind, 1+r.IntN(3))
		for i := range kinds {
			kinds[i] = vectortest.Kind(r)
		}
		classes := randomKeys(r, kinds).Classes()
		table, set := group.NewTable(classes, nil), group.NewSet(classes, nil)
		table.Reset(0)
		set.Reset(0)
		var groups []seen
		var hasher group.Hasher
		for range 6 {
			keys := randomKeys(r, kinds)
			found, hashes := table.Add(keys), hasher.Hash(keys)
			var fresh []uint32
			for row, id := range found.IDs() {
				want := slices.IndexFunc(groups, func(s seen) bool { return s.equals(keys, row) })
				if want < 0 {
					want, groups, fresh = len(groups), append(groups, seen{keys, row, hashes[row]}), append(fresh, uint32(row))
				}
				if int(id) != want || hashes[row] != groups[want].hash {
					t.Fatalf("seed %d: row %d is in group %d, want %d with its hash", seed, row, id, want)
				}
			}
			if got := set.Add(keys).Fresh; !slices.Equal(found.Fresh, fresh) || !slices.Equal(got, fresh) {
				t.Fatalf("seed %d: new rows %v and %v, want %v", seed, found.Fresh, got, fresh)
			}
		}
		table.Seal()
		out := vector.NewBatch(classes, nil)
		table.Keys(out.Columns, 0, table.Len())
		for id, s := range groups {
			if !s.equals(out, id) {
				t.Fatalf("seed %d: group %d has the wrong key", seed, id)
			}
		}
	}
}
