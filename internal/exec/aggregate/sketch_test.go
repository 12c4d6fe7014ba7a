package aggregate

import (
	"math"
	"testing"

	"github.com/terrace/terrace/internal/exec/group"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Group 0 is given all values. Groups 1 and 2 share them, and are merged into 3.
func TestSketchesEstimateAndMerge(t *testing.T) {
	bigint := types.Of(types.Int8)
	fn, err := function.ResolveAggregate("approx_count_distinct", []types.Type{bigint})
	if err != nil {
		t.Fatal(err)
	}
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	all := func(id uint32, rows int) *group.Groups {
		g := &group.Groups{Total: 4}
		g.Reset(rows)
		g.Runs = []group.Run{{ID: id, To: rows}}
		return g
	}
	for _, n := range []int{1, 384, 385, 700, 3000, 12_000, 300_000} {
		r, values := NewReducer(fn, []types.Type{bigint}, bigint, nil), vector.New(types.IntegerClass, nil)
		for from := 0; from < n; from += 100 {
			ints := vector.Make[int64](values, min(100, n-from))
			for i := range ints {
				ints[i] = int64(from+i) << 20
			}
			must(r.Add(all(0, len(ints)), []*vector.Vector{values}))
			must(r.Add(all(uint32(1+from/100%2), len(ints)), []*vector.Vector{values}))
		}
		partials := vector.NewBatch(r.Classes(), nil)
		must(r.Export(partials, 1, 3))
		must(r.Merge(all(3, 2), partials))
		must(r.Export(partials, 0, 4))
		counts, err := r.Finish(nil, partials)
		must(err)
		if got := int(counts.Int(0)); got != int(counts.Int(3)) || n <= 384 && got != n || math.Abs(float64(got-n)) > 0.05*float64(n) {
			t.Errorf("%d values count as %d, and merged as %d", n, got, counts.Int(3))
		}
	}
}
