package ship

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/types"
)

func (f *fixture) randomScan(r *rand.Rand) *plan.Node {
	var conditions []condition
	for position, most := range []int64{tenant: 11, id: 6000, amount: 100} {
		if r.IntN(3) == 0 {
			conditions = append(conditions, compare(position, plan.CompareOp(r.IntN(6)), r.Int64N(most)))
		}
	}
	n := f.scan(conditions...)
	op := opOf(n)
	if op.Divided = r.IntN(2) == 0; r.IntN(2) == 0 {
		op.Direction, op.OrderedBy = plan.Direction(1+r.IntN(2)), 2
	} else if r.IntN(2) == 0 {
		op.Index = byAmount
	}
	return n
}

func TestWorkersAnswerAsTheBroker(t *testing.T) {
	for name, connect := range map[string]func(*fixture){
		"subprocess": func(*fixture) {},
		"no cache":   func(f *fixture) { f.connect(storage.NewBorrower(blob.Dir(f.dir), f.TempDir()), true) },
		"node":       func(f *fixture) { f.connect(f.store.Borrower(), false) },
	} {
		t.Run(name, func(t *testing.T) {
			f, r := newFixture(t), rand.New(rand.NewPCG(1, 2))
			connect(f)
			f.upsert(0, 6000, func(int64) int64 { return r.Int64N(100) })
			for step := range 40 {
				if step%13 == 2 {
					f.check(f.db.Checkpoint(t.Context()))
				}
				if step == 20 {
					f.alter(func(d *catalog.Database) (*catalog.Database, error) {
						def := f.def.Clone()
						def.Columns = append(def.Columns, catalog.Column{ID: def.NextColumnID(), Name: "added", Type: bigint, Missing: types.IntValue(42)})
						return d.AlterTable(def)
					})
				}
				txn, from := f.db.Begin(), r.Int64N(6000)
				f.write(txn, from, from+1+r.Int64N(300), func(int64) int64 { return r.Int64N(100) })
				own, err := txn.Latest(t.Context())
				f.check(err)
				bit := r.IntN(64)
				order := Order{Snapshot: own, Share: func(part uint64, _ bool) bool { return part>>bit&1 == 0 }}
				f.ship(f.union(f.randomScan(r), f.randomScan(r)), order)
				own.Release()
				if step%3 == 0 {
					txn.Rollback()
				} else {
					f.check(txn.Commit())
				}
				f.ship(f.randomScan(r), Order{})
			}
		})
	}
}

func TestSharesCoverEachPartOnce(t *testing.T) {
	f := newFixture(t)
	f.upsert(0, 5000, itself)
	f.check(f.db.Checkpoint(t.Context()))
	f.upsert(5000, 5100, itself)
	divided := f.scan()
	opOf(divided).Divided = true
	fragment := f.union(divided, f.scan(compare(id, plan.Ge, 5090)))
	for takesChunks, want := range map[bool][2]int{true: {100, 110}, false: {10, 5010}} {
		counts, rows := f.ship(fragment, Order{Share: func(_ uint64, isChunk bool) bool { return isChunk == takesChunks }})
		if got := [2]int{int(counts.Shipped), len(rows)}; got != want {
			t.Errorf("taking chunks %v: got %v shipped and read, want %v", takesChunks, got, want)
		}
	}
}

func TestOnlyNewDeletesGo(t *testing.T) {
	f := newFixture(t)
	f.upsert(0, 20000, itself)
	f.check(f.db.Checkpoint(t.Context()))
	f.upsert(0, 3000, func(int64) int64 { return -1 })
	old := f.db.Snapshot()
	defer old.Release()
	bytes := func(fragment *plan.Node, order Order) int64 {
		counts, _ := f.ship(fragment, order)
		return counts.Bytes
	}
	segment := f.scan(compare(amount, plan.Ge, 0))
	first, again := bytes(segment, Order{}), bytes(segment, Order{})
	f.upsert(10000, 10001, func(int64) int64 { return -1 })
	later, earlier := bytes(segment, Order{}), bytes(segment, Order{Snapshot: old})
	if first < again+3000/8 || later > again+12 || earlier > again+12 {
		t.Errorf("got %d bytes, then %d, %d after a delete, and %d before it", first, again, later, earlier)
	}
	if pruned := bytes(f.scan(compare(tenant, plan.Eq, 11)), Order{}); pruned > 12 {
		t.Errorf("a pruned segment took %d bytes", pruned)
	}
	for nothing := f.scan(compare(tenant, plan.Eq, 11)); f.sender.shipments <= 2*maxAge; {
		bytes(nothing, Order{})
	}
	if len(f.sender.remembered)+len(f.receiver.remembered) > 0 || bytes(segment, Order{}) < first {
		t.Error("a segment that is no longer read was not forgotten")
	}
}

func TestLostShipmentIsNoticed(t *testing.T) {
	f := newFixture(t)
	f.upsert(0, 100, itself)
	fragment, snapshot := f.scan(), f.db.Snapshot()
	defer snapshot.Release()
	for range 2 {
		f.receiver.Close()
		f.deliver(NewPacker(fragment, &f.columns), Order{Snapshot: snapshot})
	}
	if _, err := f.receiver.Open(ScansOf(fragment)); !pgerr.Is(err, pgerr.ProtocolViolation) {
		t.Errorf("got %v", err)
	}
	f.receiver.Close()
	f.sender.Reset()
	f.ship(fragment, Order{})
}

func TestLargeShipmentGoesInPieces(t *testing.T) {
	f := newFixture(t)
	f.upsert(0, 60000, itself)
	if counts, _ := f.ship(f.scan(), Order{}); f.pieces < 2 || int64(f.pieces) != counts.Bytes/PieceBytes+1 {
		t.Errorf("%d bytes went in %d pieces", counts.Bytes, f.pieces)
	}
}

func TestSubprocessReadsTheServersCache(t *testing.T) {
	f := newFixture(t)
	f.upsert(0, 5000, itself)
	f.check(f.db.Checkpoint(t.Context()))
	// With no files to decode, the worker has only what the broker puts in the cache.
	f.connect(storage.NewBorrower(blob.Dir(t.TempDir()), f.store.CacheDir()), true)
	before, err := os.ReadDir(f.store.CacheDir())
	f.check(err)
	indexed := f.scan(compare(amount, plan.Lt, 30))
	opOf(indexed).Index = byAmount
	f.ship(indexed, Order{})
	if after, err := os.ReadDir(f.store.CacheDir()); err != nil || len(after) != len(before)+1 {
		t.Errorf("the cache went from %v to %v (%v)", before, after, err)
	}
}

// smallQuery ships a tenant's rows from a segment with deletes and two chunks.
func smallQuery(t testing.TB) (shipOnce func()) {
	f := newFixture(t)
	f.upsert(0, 20000, itself)
	f.check(f.db.Checkpoint(t.Context()))
	f.upsert(0, 2000, itself)
	f.upsert(3000, 3100, itself)
	fragment, snapshot := f.scan(compare(tenant, plan.Eq, 3)), f.db.Snapshot()
	fragment.Output = fragment.Output[:note]
	t.Cleanup(snapshot.Release)
	packer, scans := NewPacker(fragment, &f.columns), ScansOf(fragment)
	return func() {
		f.run.Env.Renew()
		last, _, packing := packer.Pack(f.sender, Order{Snapshot: snapshot, Env: f.run.Env}, nil)
		adding := f.receiver.Add(f.run.Arena, last)
		if _, err := f.receiver.Open(scans); packing != nil || adding != nil || err != nil {
			t.Fatal(packing, adding, err)
		}
		f.receiver.Close()
	}
}

func TestSmallQueryAllocatesNothing(t *testing.T) {
	shipOnce := smallQuery(t)
	// The race detector makes pools drop some of what they are given.
	var allocations []float64
	for range 300 {
		allocations = append(allocations, testing.AllocsPerRun(1, shipOnce))
	}
	if least := slices.Min(allocations); least > 0 {
		t.Errorf("got %v allocations", least)
	}
}

func BenchmarkSmallQuery(b *testing.B) {
	shipOnce := smallQuery(b)
	b.ReportAllocs()
	for b.Loop() {
		shipOnce()
	}
}

func FuzzShipment(fuzz *testing.F) {
	f := newFixture(fuzz)
	f.upsert(0, 200, itself)
	f.check(f.db.Checkpoint(fuzz.Context()))
	f.upsert(0, 30, itself)
	f.upsert(0, 1, itself)
	fragment, snapshot := f.scan(), f.db.Snapshot()
	seed, _, err := NewPacker(fragment, &f.columns).Pack(f.sender, Order{Snapshot: snapshot, Env: f.run.Env}, nil)
	snapshot.Release()
	f.check(err)
	fuzz.Add(seed)
	scans := ScansOf(fragment)
	fuzz.Fuzz(func(t *testing.T, data []byte) {
		defer f.receiver.Close()
		if err := f.receiver.Add(nil, data); err != nil {
			t.Fatal(err)
		}
		if _, err := f.receiver.Open(scans); pgerr.Is(err, pgerr.InternalError) {
			t.Fatal(err)
		}
	})
}

func TestStreamRemembersFewSegments(t *testing.T) {
	s := NewSender(false)
	for segment := range uint64(maxAge) {
		s.begin(nil)
		if _, hasLast := s.remembered[segment-1]; len(s.remembered) > maxRemembered || segment > 0 && !hasLast {
			t.Fatalf("after %d segments it has %d, the last among them: %v", segment, len(s.remembered), hasLast)
		}
		s.remembered[segment] = remembered{shipment: s.shipments}
	}
}
