package flow

import (
	"slices"
	"sync/atomic"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/vector"
)

// KeyFilter tells a scan which values of an integer column a join above it can
// match. The join fills it before the scan is opened. It is only ever a
// saving: the join decides by itself.
type KeyFilter struct {
	Lo, Hi int64
	// Set, unless nil, has a bit for each value from Lo to Hi.
	Set vector.Bitmap
	// Few, unless nil, lists in order values that lie too far apart for a Set.
	Few []int64
}

// maxSearchedWords bounds the work of asking whether a block can be skipped.
const maxSearchedWords = 256

// Overlaps reports whether a value from lo to hi could pass.
func (f *KeyFilter) Overlaps(lo, hi int64) bool {
	lo, hi = max(lo, f.Lo), min(hi, f.Hi)
	if f.Few != nil {
		i, _ := slices.BinarySearch(f.Few, lo)
		return i < len(f.Few) && f.Few[i] <= hi
	}
	if lo > hi || f.Set == nil {
		return lo <= hi
	}
	words := f.Set[(lo-f.Lo)>>6 : (hi-f.Lo)>>6+1]
	return len(words) > maxSearchedWords || words.Any()
}

// Bar tells a scan which values of a column can still enter a top-N above it.
// The top-N raises it while the scan runs. Like a KeyFilter, it is only a saving.
type Bar struct {
	// NullsPass says that NULL is before all values.
	NullsPass bool
	// Open is nil while any value can enter. What it points to never changes.
	Open atomic.Pointer[eval.Interval]
}
