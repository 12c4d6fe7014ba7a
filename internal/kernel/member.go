package kernel

import "math/bits"

// Member keeps the rows for which bit value-base of set is on. A value out of
// the set's range is not a member. The cost follows the rows still in the mask.
func Member[T Integer](mask []uint64, values []T, base int64, set []uint64) {
	if len(set) == 0 {
		clear(mask[:words(len(values))])
		return
	}
	// A set that reaches past the largest integer must not wrap around to the
	// smallest.
	last := min(uint64(len(set))*wordRows-1, 1<<63-1-uint64(base))
	for w := fastMember(mask, values, base, set); w < words(len(values)); w++ {
		rows := word(values, w)
		var hits uint64
		for live := mask[w]; live != 0; live &= live - 1 {
			i := bits.TrailingZeros64(live)
			at := uint64(rows[i]) - uint64(base)
			inside := bit(at <= last)
			at &= -inside
			hits |= (set[at/wordRows] >> (at % wordRows) & inside) << (i & 63)
		}
		mask[w] = hits
	}
}
