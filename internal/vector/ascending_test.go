package vector_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/vector"
)

func TestCountBelowNeedsNoEvenValues(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		values, shift := make([]int64, r.IntN(400)), r.IntN(64)
		for i := range values {
			values[i] = int64(r.Uint64()) >> max(shift, r.IntN(64)*r.IntN(2))
		}
		slices.Sort(values)
		for range 10 {
			limit := int64(r.Uint64()) >> r.IntN(64)
			if len(values) > 0 && r.IntN(2) == 0 {
				limit = values[r.IntN(len(values))]
			}
			if want, _ := slices.BinarySearch(values, limit); vector.CountBelow(values, limit) != want {
				t.Fatalf("%d of %v are below %d, not %d", want, values, limit, vector.CountBelow(values, limit))
			}
		}
	}
}
