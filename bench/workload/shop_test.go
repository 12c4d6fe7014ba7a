package workload

import (
	"math"
	"testing"
)

func TestTenantsFollowZipf(t *testing.T) {
	s := shop{rows: 200_000}
	sizes := map[int64]float64{}
	for id := range s.rows {
		sizes[s.order(id+1).tenant]++
	}
	if len(sizes) != tenants {
		t.Errorf("%d tenants have orders", len(sizes))
	}
	for _, rank := range []int64{2, 5, 10} {
		if ratio := sizes[1] / sizes[rank]; math.Abs(ratio/float64(rank)-1) > 0.1 {
			t.Errorf("the largest tenant is %.2f times tenant %d", ratio, rank)
		}
	}
}

func TestBatchIsHalfNewAndHalfRecent(t *testing.T) {
	for _, s := range []shop{{rows: MinRows}, {rows: 10_000_000}} {
		for n := range int64(200) {
			latest, fresh, ids := s.rows+n*batchHalf, 0, map[int64]bool{}
			for _, o := range s.batch(n) {
				ids[o.id] = true
				if o.id > latest {
					fresh++
				}
				if first := s.order(o.id); o.tenant != first.tenant || o.placedAt != first.placedAt || o.placedAt < present-7*day {
					t.Fatalf("batch %d turns %+v into %+v", n, first, o)
				}
			}
			if fresh != batchHalf || len(ids) != 2*batchHalf {
				t.Fatalf("batch %d has %d new orders and %d keys", n, fresh, len(ids))
			}
		}
	}
}
