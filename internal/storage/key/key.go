// Package key owns the ways to find a row by its key: comparison, binary
// search, a filter, and a hash index that is plain enough to be mapped from a file.
package key

import (
	"sort"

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

// Search returns the row of c, which ascends, that has the key in a row of probe,
// or else where that belongs. It is quickest if that is at or just after a hint,
// such as the result for the key before.
func (c Columns) Search(probe Columns, row, hint int) (int, bool) {
	lo, hi := 0, hint
	if hint == 0 || Compare(probe, row, c, hint-1) > 0 {
		step := 1
		for lo = hint; lo+step < c.Len() && Compare(probe, row, c, lo+step-1) > 0; step *= 8 {
			lo += step
		}
		hi = min(lo+step, c.Len())
	}
	at, found := sort.Find(hi-lo, func(i int) int { return Compare(probe, row, c, lo+i) })
	return lo + at, found
}
