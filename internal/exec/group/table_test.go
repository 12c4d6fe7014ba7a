package group_test

import (
	"fmt"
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

func TestCodesOfLargeDictionariesShareGroupsWithOtherTexts(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	coded := func(step int) *vector.Vector {
		entries, v := vector.New(types.TextClass, nil), vector.New(types.TextClass, nil)
		for i := range 300 {
			entries.AppendText(fmt.Sprintf("a text with the number %04d", i*step))
		}
		for row, codes := 0, vector.Make[int16](v, 500); row < len(codes); row++ {
			if codes[row] = int16(r.IntN(300)); row%50 == 0 {
				v.SetNull(row)
			}
		}
		v.SetDictionary(vector.NewDictionary(entries, true))
		return v
	}
	for _, blocks := range [][]*vector.Vector{{coded(1)}, {coded(2), coded(3), coded(1)}} {
		table, ids := group.NewTable([]types.Class{types.TextClass}, nil), map[types.Value]uint32{}
		table.Reset(0)
		for _, v := range append(blocks, blocks[0]) {
			for row, id := range table.Add(&vector.Batch{Rows: v.Len(), Columns: []*vector.Vector{v}}).IDs() {
				if _, known := ids[v.Value(row)]; !known {
					ids[v.Value(row)] = uint32(len(ids))
				}
				if id != ids[v.Value(row)] {
					t.Fatalf("%v is in group %d, want %d", v.Value(row), id, ids[v.Value(row)])
				}
			}
		}
		table.Seal()
		keys := vector.New(types.TextClass, nil)
		table.Keys([]*vector.Vector{keys}, 0, table.Len())
		for value, id := range ids {
			if keys.Value(int(id)) != value {
				t.Fatalf("group %d has the key %v, want %v", id, keys.Value(int(id)), value)
			}
		}
	}
}
