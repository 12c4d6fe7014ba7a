// Package kernel owns the tight loops over slices that queries spend their
// time in. It knows nothing of SQL, vectors or NULLs, and allocates nothing.
//
// A mask holds row i in bit i%64 of word i/64. A kernel that takes a mask
// clears the bits of the rows that fail its test and leaves the others as they
// are; bits past the last row must already be zero.
//
// Every kernel is portable Go. The hottest also have an AVX2 twin (AVX-512 for
// Compress), which takes the leading whole words of rows and leaves the rest to
// the portable loop.
package kernel

import "sync/atomic"

// Integer is an integer of one of the widths that vectors have.
type Integer interface {
	int8 | int16 | int32 | int64
}

// wordRows is the number of rows in a word of a mask.
const wordRows = 64

var forcePortable atomic.Bool

// UsePortable forces the portable kernels, or with false goes back to the
// fastest that the processor runs. Both give the same results.
func UsePortable(portable bool) { forcePortable.Store(portable) }

// bit compiles to a flag instruction, not to a branch.
func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// word returns the values that word w of a mask covers.
func word[T Integer](values []T, w int) []T {
	return values[w*wordRows : min((w+1)*wordRows, len(values))]
}

// words returns the number of words that cover n rows.
func words(n int) int { return (n + wordRows - 1) / wordRows }
