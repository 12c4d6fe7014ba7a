package flow

import "github.com/terrace/terrace/internal/vector"

// KeyFilter tells a scan which values of an integer column a join above it can
// match. The join fills it before the scan is opened. It is only ever a
// saving: the join decides by itself.
type KeyFilter struct {
	Lo, Hi int64
	// Set, unless nil, has a bit for each value from Lo to Hi.
	Set vector.Bitmap
}

// maxSearchedWords bounds the work of asking whether a block can be skipped.
const maxSearchedWords = 256

// Overlaps reports whether a value from lo to hi could pass.
func (f *KeyFilter) Overlaps(lo, hi int64) bool {
	lo, hi = max(lo, f.Lo), min(hi, f.Hi)
	if lo > hi || f.Set == nil {
		return lo <= hi
	}
	words := f.Set[(lo-f.Lo)>>6 : (hi-f.Lo)>>6+1]
	return len(words) > maxSearchedWords || words.Any()
}
