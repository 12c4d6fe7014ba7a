package vector

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/types"
)

func TestSelectAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		rows, spread := 1+random.IntN(1<<random.IntN(14)), 1+random.IntN(1<<random.IntN(20))
		v := New(types.FloatClass, nil)
		floats := Make[float64](v, rows)
		for row := range floats {
			if floats[row] = float64(random.IntN(spread)); floats[row] == 3 {
				floats[row] = math.NaN()
			}
		}
		from := random.IntN(rows)
		sorted := slices.Clone(floats)
		slices.SortFunc(sorted[from:], func(a, b float64) int { return cmp.Compare(FloatOrder(a), FloatOrder(b)) })
		wanted := []int{from + random.IntN(rows-from), from + random.IntN(rows-from), rows - 1}
		slices.Sort(wanted)
		v.Select(from, rows, wanted)
		for _, row := range append(wanted, from/2) {
			if (row < from || slices.Contains(wanted, row)) && FloatOrder(floats[row]) != FloatOrder(sorted[row]) {
				t.Fatalf("row %d of %d holds %v, and %v when sorted", row, rows, floats[row], sorted[row])
			}
		}
	}
}
