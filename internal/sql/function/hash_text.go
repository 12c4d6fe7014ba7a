package function

import "math/bits"

// jenkins is the state of Bob Jenkins's hash lookup3.
type jenkins [3]uint32

// hashText gives PostgreSQL's hash of a text, which applications use as a key for advisory locks.
func hashText(s string) int64 {
	const block, seed = 12, 0x9e3779b9 + 3923095
	start := uint32(len(s)) + seed
	h := jenkins{start, start, start}
	for ; len(s) >= block; s = s[block:] {
		h.add(s[:block], 0)
		for i, turn := range [...]int{4, 6, 8, 16, 19, 4} {
			x, y, z := &h[i%3], &h[(i+1)%3], &h[(i+2)%3]
			*x = (*x - *z) ^ bits.RotateLeft32(*z, turn)
			*z += *y
		}
	}
	h.add(s, 8)
	for i, turn := range [...]int{14, 11, 25, 16, 4, 14, 24} {
		x, y := &h[(i+2)%3], h[(i+1)%3]
		*x = (*x ^ y) - bits.RotateLeft32(y, turn)
	}
	return int64(int32(h[2]))
}

// add adds bytes as little-endian words, of which the last is shifted.
func (h *jenkins) add(s string, lastShift int) {
	for i := range len(s) {
		h[i/4] += uint32(s[i]) << (i%4*8 + i/8*lastShift)
	}
}
