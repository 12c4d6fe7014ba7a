package kernel

import "math/bits"

// Count returns the number of rows in a mask.
func Count(mask []uint64) int {
	n, done := fastCount(mask)
	for _, w := range mask[done:] {
		n += bits.OnesCount64(w)
	}
	return n
}

// Positions returns the rows in a mask, in order, in the memory of dst, whose
// capacity is at least 64*len(mask) and may all be overwritten.
func Positions(dst []uint32, mask []uint64) []uint32 {
	dst = dst[:len(mask)*wordRows]
	if n, ok := fastPositions(dst, mask); ok {
		return dst[:n]
	}
	n := 0
	for w, live := range mask {
		for ; live != 0; live &= live - 1 {
			dst[n] = uint32(w*wordRows + bits.TrailingZeros64(live))
			n++
		}
	}
	return dst[:n]
}

// Compress copies the rows of src that are in a mask to the front of dst, which
// is as long as src and may all be overwritten. T holds no pointer.
func Compress[T any](dst, src []T, mask []uint64) {
	n, done := fastCompress(dst[:len(src)], src, mask)
	for w := done; w < words(len(src)); w++ {
		live, rows := mask[w], src[w*wordRows:]
		if live == ^uint64(0) {
			n += copy(dst[n:], rows[:wordRows])
			continue
		}
		for ; live != 0; live &= live - 1 {
			dst[n] = rows[bits.TrailingZeros64(live)]
			n++
		}
	}
}

// Gather sets dst[i] to src[rows[i]].
func Gather[T any](dst, src []T, rows []uint32) {
	dst = dst[:len(rows)]
	i := 0
	for ; i+8 <= len(rows); i += 8 {
		d, r := (*[8]T)(dst[i:i+8]), (*[8]uint32)(rows[i:i+8])
		d[0], d[1] = src[r[0]], src[r[1]]
		d[2], d[3] = src[r[2]], src[r[3]]
		d[4], d[5] = src[r[4]], src[r[5]]
		d[6], d[7] = src[r[6]], src[r[7]]
	}
	for ; i < len(rows); i++ {
		dst[i] = src[rows[i]]
	}
}
