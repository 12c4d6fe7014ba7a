package storage

import (
	"math/rand/v2"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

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
	// pick returns the id of the next order to write.
	pick func() int64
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
	s := &shop{Database: db, def: db.durable.Load().tables[0].def, batch: vector.NewBatch(classes, nil), random: rand.New(rand.NewPCG(1, 2))}
	s.pick = s.newOrder
	return s
}

const shopOrders = 10_000_000

func (s *shop) newOrder() int64 {
	s.orders++
	return s.orders
}

func (s *shop) upsert(b *testing.B, rows int) {
	txn := s.Begin()
	s.write(b, txn, rows)
	check(b, txn.Commit())
}

func (s *shop) write(b *testing.B, txn *Txn, rows int) {
	w := txn.Write(b.Context(), s.def, Replace)
	defer w.Close()
	for ; rows > 0; rows -= s.batch.Rows {
		s.batch.Reset()
		for s.batch.Rows = 0; s.batch.Rows < min(rows, vector.BlockRows); s.batch.Rows++ {
			id := s.pick()
			for i, value := range []int64{id * 7919 % 1000, id, id * 3e6, s.random.Int64N(1e6), s.random.Int64N(2e4), id % 9, s.random.Int64N(1e5)} {
				s.batch.Columns[i].AppendInt(value)
			}
			s.batch.Columns[7].AppendText([]string{"placed", "paid", "shipped", "returned"}[s.random.IntN(4)])
			s.batch.Columns[8].AppendText("DEFRGBUSJPCNBRIN"[s.random.IntN(15):][:2])
		}
		check(b, w.Append(s.batch))
	}
	_, err := w.Finish()
	check(b, err)
}

func (s *shop) runs() int { return len(s.durable.Load().tables[0].runs) }

func (s *shop) storedBytes(b *testing.B) (bytes float64) {
	files, err := s.store.files.List(s.dir)
	check(b, err)
	for _, f := range files {
		bytes += float64(f.Size)
	}
	return bytes
}

// longestWait returns how long work keeps another writer from the table.
func (s *shop) longestWait(b *testing.B, work func()) time.Duration {
	var longest time.Duration
	var done atomic.Bool
	var waiter sync.WaitGroup
	waiter.Go(func() {
		for ; !done.Load(); time.Sleep(10 * time.Millisecond) {
			txn, began := s.Begin(), time.Now()
			if err := txn.Lock(b.Context(), s.def); err != nil {
				b.Error(err)
			}
			txn.Rollback()
			longest = max(longest, time.Since(began))
		}
	})
	work()
	done.Store(true)
	waiter.Wait()
	return longest
}

// BenchmarkLoad loads all orders, and then loads them all again.
func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		s := newShop(b)
		for _, unit := range []string{"s-wait-new", "s-wait-replacing"} {
			s.orders = 0
			b.ReportMetric(s.longestWait(b, func() { s.upsert(b, shopOrders) }).Seconds(), unit)
		}
	}
}

func BenchmarkDeleteAll(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		s := newShop(b)
		s.upsert(b, shopOrders)
		b.StartTimer()
		txn, block := s.Begin(), vector.New(types.IntegerClass, nil)
		check(b, txn.Lock(b.Context(), s.def))
		for _, p := range s.durable.Load().tables[0].runs[0].Parts {
			ids, err := p.values(catalog.RowID)
			check(b, err)
			for from := 0; from < p.rows; from += vector.BlockRows {
				block.Slice(ids, from, min(from+vector.BlockRows, p.rows))
				check(b, txn.Delete(b.Context(), s.def, block, true))
			}
		}
		check(b, txn.Commit())
	}
}

// BenchmarkUpsert has half of its rows replace recent orders.
func BenchmarkUpsert(b *testing.B) {
	s := newShop(b)
	s.upsert(b, shopOrders)
	s.pick = func() int64 {
		if s.random.IntN(2) == 0 {
			return s.orders - s.random.Int64N(shopOrders/20)
		}
		return s.newOrder()
	}
	for _, rows := range []int{1, 100, 1000} {
		b.Run(strconv.Itoa(rows), func(b *testing.B) {
			runs := 0
			for b.Loop() {
				s.upsert(b, rows)
				runs += s.runs()
			}
			b.ReportMetric(float64(runs)/float64(b.N), "runs")
		})
	}
}

// BenchmarkReplaceThrice replaces every order three times, in a scattered order.
func BenchmarkReplaceThrice(b *testing.B) {
	for b.Loop() {
		s := newShop(b)
		s.upsert(b, shopOrders)
		first := s.storedBytes(b)
		s.pick = func() int64 { return 1 + s.newOrder()*6_700_417%shopOrders }
		for range 3 * shopOrders / 1000 {
			s.upsert(b, 1000)
		}
		for merging := true; merging; time.Sleep(time.Second) {
			s.mu.Lock()
			merging = len(s.jobs) > 0
			s.mu.Unlock()
		}
		t := s.durable.Load().tables[0]
		b.ReportMetric(s.storedBytes(b)/first, "size-ratio")
		b.ReportMetric(float64(sizeOf(t.runs).rows)/float64(t.rows), "rows/live")
		b.ReportMetric(float64(s.runs()), "runs")
	}
}
