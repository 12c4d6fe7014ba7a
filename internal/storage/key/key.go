// Package key owns the ways to find a row by its key: comparison, binary
// search, a filter, and a hash index that is plain enough to be mapped from a file.
package key

import (
	"math"
	"sort"

	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// Columns holds a key for each row, in vectors of one length.
type Columns []*vector.Vector

// Len returns the number of rows. There must be a column.
func (c Columns) Len() int { return c[0].Len() }

// Compare orders row i of a and row j of b, ascending with NULLs last.
func Compare(a Columns, i int, b Columns, j int) int {
	for k := range a {
		if order := vector.Compare(a[k], i, b[k], j); order != 0 {
			return order
		}
	}
	return 0
}

// Ascends reports whether each key is greater than the one before.
func (c Columns) Ascends() bool {
	for row := 1; row < c.Len(); row++ {
		if Compare(c, row-1, c, row) >= 0 {
			return false
		}
	}
	return true
}

// Sorted is keys in ascending order.
type Sorted struct {
	Keys Columns
	// Order lists the rows of Keys in that order, or is nil if they have it.
	Order *vector.Vector
}

// Row returns the row of Keys that is at a place in the order.
func (s Sorted) Row(place int) int {
	if s.Order == nil {
		return place
	}
	return int(s.Order.Int(place))
}

// Has reports whether there is a place, with the key in a row of probe.
func (s Sorted) Has(place int, probe Columns, row int) bool {
	return place < s.Keys.Len() && Compare(probe, row, s.Keys, s.Row(place)) == 0
}

// Search returns the first place whose key is not less than that in a row of
// probe. It is quickest if that is at or just after a hint, such as the result for
// the key before.
func (s Sorted) Search(probe Columns, row, hint int) int {
	if v := s.Keys[0]; len(s.Keys) == 1 && s.Order == nil && v.Class() == types.IntegerClass && v.Nulls() == nil && !probe[0].IsNull(row) {
		return searchIntegers(v, probe[0].Int(row), hint)
	}
	less := func(place int) bool { return Compare(s.Keys, s.Row(place), probe, row) < 0 }
	lo, hi := 0, hint
	if hint == 0 || less(hint-1) {
		step := 1
		for lo = hint; lo+step < s.Keys.Len() && less(lo+step-1); step *= 8 {
			lo += step
		}
		hi = min(lo+step, s.Keys.Len())
	}
	return lo + sort.Search(hi-lo, func(i int) bool { return !less(lo + i) })
}

func searchIntegers(v *vector.Vector, least int64, hint int) int {
	const near = 8
	from, to := 0, v.Len()
	if hint > 0 && v.Int(hint-1) < least {
		from = hint
	}
	if from+near < to && v.Int(from+near) >= least {
		to = from + near
	}
	place, _ := v.Seek(from, to, least, math.MaxInt64)
	return place
}
