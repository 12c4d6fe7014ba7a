package sort

import (
	"math"

	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// grade gives each value an integer that is less than another only if the value comes
// first, whichever vectors hold the two.
func grade(grades []int64, v *vector.Vector, key plan.SortKey) []int64 {
	switch {
	case v.Class() == types.IntegerClass:
		vector.CopyInts(grades, v)
	case dividesExactly(v):
		vector.CopyInts(grades, v)
		unit := float64(types.Pow10[v.Scale()])
		for row, coefficient := range grades {
			grades[row] = vector.FloatOrder(float64(coefficient) / unit)
		}
	default:
		for row := range grades {
			grades[row] = gradeOf(v, row)
		}
	}
	if key.Descending {
		for row := range grades {
			grades[row] = ^grades[row]
		}
	}
	for row := range v.Nulls().All() {
		if grades[row] = math.MaxInt64; key.NullsFirst {
			grades[row] = math.MinInt64
		}
	}
	return grades
}

func gradeOf(v *vector.Vector, row int) int64 {
	switch v.Class() {
	case types.FloatClass:
		return vector.FloatOrder(v.Float(row))
	case types.DecimalClass:
		return vector.FloatOrder(v.Decimal(row).Float64())
	case types.IntervalClass:
		total := v.Span(row).Total()
		return total.Hi<<48 | int64(total.Lo>>16)
	}
	var head uint64
	text := v.Text(row)
	for i := range min(len(text), 8) {
		head |= uint64(text[i]) << (56 - 8*i)
	}
	return int64(head ^ 1<<63)
}

// dividesExactly reports whether a vector holds numerics whose nearest floats are each
// one division away.
func dividesExactly(v *vector.Vector) bool {
	if v.Class() != types.DecimalClass || !v.Layout().IsInt() || int(v.Scale()) >= len(types.Pow10) {
		return false
	}
	lo, hi := v.Bounds()
	return lo >= -1<<53 && hi <= 1<<53
}
