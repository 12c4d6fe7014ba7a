package storage

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
	"github.com/terrace/terrace/internal/vector/vectortest"
)

// Keys of any type and layout must meet their equals, in chunks and in segments,
// and values must come back exactly.
func TestEveryTypeAsKeyAndAsValue(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		keyType, valueType := types.Of(vectortest.Kind(random)), types.Of(vectortest.Kind(random))
		f := start(t, newDisk(), tiny)
		txn := f.Begin()
		check(t, txn.Alter(t.Context(), func(d *catalog.Database) (*catalog.Database, error) {
			return d.CreateTable(catalog.DefaultSchema, catalog.Table{
				Name: "t", Columns: []catalog.Column{{Name: "k", Type: keyType}, {Name: "v", Type: valueType}},
				Key: []catalog.ColumnID{1}, SortKey: []catalog.ColumnID{catalog.ColumnID(1 + seed%2)},
			})
		}), txn.Commit())
		def := f.durable.Load().tables[0].def

		var want [][2]types.Value
		for range 10 {
			rows := 1 + random.IntN(5<<random.IntN(6))
			keys, values := vectortest.Random(random, keyType.Kind, rows), vectortest.Random(random, valueType.Kind, rows)
			batch := vector.NewBatch([]types.Class{keyType.Class(), valueType.Class()}, nil)
			for i := range rows {
				pair := [2]types.Value{keys.Value(i), values.Value(i)}
				if len(want) > 0 && random.IntN(3) == 0 {
					pair[0] = want[random.IntN(len(want))][0]
				}
				if !pair[0].IsNull() {
					want = append(slices.DeleteFunc(want, func(old [2]types.Value) bool { return types.Compare(old[0], pair[0]) == 0 }), pair)
					batch.Columns[0].AppendValue(pair[0])
					batch.Columns[1].AppendValue(pair[1])
					batch.Rows++
				}
			}
			w := txn.Write(t.Context(), def, Replace)
			check(t, w.Append(batch))
			_, err := w.Finish()
			w.Close()
			check(t, err, txn.Commit())
		}
		f.stop()
		check(t, f.files.Remove(cacheDir))
		f = start(t, f.disk, tiny)
		byKey := func(a, b [2]types.Value) int { return types.Compare(a[0], b[0]) }
		got := f.pairs(def)
		slices.SortFunc(got, byKey)
		if slices.SortFunc(want, byKey); !slices.Equal(got, want) {
			t.Fatalf("seed %d, %s and %s: got\n%v\nwant\n%v", seed, keyType, valueType, got, want)
		}
		f.stop()
	}
}

func (f *fixture) pairs(def *catalog.Table) (pairs [][2]types.Value) {
	s := f.Snapshot()
	defer s.Release()
	for _, run := range s.Table(def.ID).Runs() {
		for _, p := range run.Parts {
			columns, err := columnsOf(p)
			check(f.t, err, checkOrders(run))
			for i := range p.Rows() {
				if !p.deleted.Has(i) {
					pairs = append(pairs, [2]types.Value{columns[0].Value(i), columns[1].Value(i)})
				}
			}
		}
	}
	return pairs
}
