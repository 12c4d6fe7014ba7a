package storage

import (
	"math/rand/v2"
	"testing"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// A shop writes orders that are kept by tenant and time, and found by tenant and id.
type shop struct {
	*Database
	def    *catalog.Table
	batch  *vector.Batch
	random *rand.Rand
	orders int64
}

func newShop(b *testing.B) *shop {
	store, err := Open(b.TempDir(), Options{Memory: memory.NewPool(4 << 30)})
	check(b, err)
	b.Cleanup(func() { check(b, store.Close()) })
	db, err := store.Database(1)
	check(b, err)
	def := catalog.Table{Name: "orders", Key: []catalog.ColumnID{1, 2}, SortKey: []catalog.ColumnID{1, 3}}
	var classes []types.Class
	for i, kind := range []types.Kind{types.Int4, types.Int8, types.TimestampTZ, types.Int4, types.Int4, types.Int4, types.Numeric, types.Text, types.Text} {
		def.Columns = append(def.Columns, catalog.Column{Name: string(rune('a' + i)), Type: types.Of(kind)})
		classes = append(classes, types.Of(kind).Class())
	}
	txn := db.Begin()
	check(b, txn.Alter(b.Context(), func(d *catalog.Database) (*catalog.Database, error) { return d.CreateTable(catalog.DefaultSchema, def) }), txn.Commit())
	return &shop{Database: db, def: db.durable.Load().tables[0].def, batch: vector.NewBatch(classes, nil), random: rand.New(rand.NewPCG(1, 2))}
}

// upsert commits rows, of which a share replace recent orders.
func (s *shop) upsert(b *testing.B, rows int, replacing float64) {
	txn := s.Begin()
	w := txn.Write(b.Context(), s.def, Replace)
	defer w.Close()
	for ; rows > 0; rows -= s.batch.Rows {
		s.batch.Reset()
		for s.batch.Rows = 0; s.batch.Rows < min(rows, vector.BlockRows); s.batch.Rows++ {
			id := s.orders - s.random.Int64N(500_000)
			if s.random.Float64() >= replacing {
				s.orders++
				id = s.orders
			}
			for i, value := range []int64{id * 7919 % 1000, id, id * 3e6, s.random.Int64N(1e6), s.random.Int64N(2e4), id % 9, s.random.Int64N(1e5)} {
				s.batch.Columns[i].AppendInt(value)
			}
			s.batch.Columns[7].AppendText([]string{"placed", "paid", "shipped", "returned"}[s.random.IntN(4)])
			s.batch.Columns[8].AppendText("DEFRGBUSJPCNBRIN"[s.random.IntN(15):][:2])
		}
		check(b, w.Append(s.batch))
	}
	_, err := w.Finish()
	check(b, err, txn.Commit())
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		newShop(b).upsert(b, 10_000_000, 0)
	}
}

func BenchmarkUpsert(b *testing.B) {
	s := newShop(b)
	s.upsert(b, 10_000_000, 0)
	for _, batch := range []struct {
		name string
		rows int
	}{{"1", 1}, {"100", 100}, {"1000", 1000}} {
		b.Run(batch.name, func(b *testing.B) {
			runs := 0
			for b.Loop() {
				s.upsert(b, batch.rows, 0.5)
				runs += len(s.durable.Load().tables[0].runs)
			}
			b.ReportMetric(float64(runs)/float64(b.N), "runs")
		})
	}
}
